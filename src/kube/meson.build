# On its own, because cpp-httplib is slow to compile.
kube_channel_lib = static_library(
  'kube_channel',
  files('client/channel.cpp'),
  include_directories: headers,
  cpp_args: strict + no_compression,
  dependencies: [httplib, openssl],
)

kube_dep = declare_dependency(
  dependencies: [manifest_dep, workload_dep],
  link_with: static_library(
    'kube',
    files(
      'auth/credentials.cpp',
      'auth/exec_credentials.cpp',
      'auth/exec_plugin.cpp',
      'auth/kubeconfig.cpp',
      'client/api.cpp',
      'client/client.cpp',
      'client/discovery.cpp',
      'client/endpoint.cpp',
      'client/json_splitter.cpp',
      'client/pooled_client.cpp',
      'client/tls.cpp',
      'lease/lease.cpp',
      'watch/watch_stream.cpp',
      'watch/watcher.cpp',
    ),
    cpp_args: strict,
    dependencies: [manifest_dep, workload_dep, openssl],
    link_with: kube_channel_lib,
  ),
)

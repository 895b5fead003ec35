# On its own, because cpp-httplib is slow to compile.
kube_channel_lib = static_library(
  'kube_channel',
  files('channel.cpp'),
  include_directories: headers,
  cpp_args: strict + no_compression,
  dependencies: [httplib, openssl],
)

kube_dep = declare_dependency(
  dependencies: [manifest_dep, workload_dep],
  link_with: static_library(
    'kube',
    files(
      'api.cpp',
      'client.cpp',
      'credentials.cpp',
      'discovery.cpp',
      'endpoint.cpp',
      'exec_credentials.cpp',
      'exec_plugin.cpp',
      'json_splitter.cpp',
      'kubeconfig.cpp',
      'lease.cpp',
      'pooled_client.cpp',
      'tls.cpp',
      'trouble.cpp',
      'wakeup.cpp',
      'watch_stream.cpp',
      'watcher.cpp',
    ),
    cpp_args: strict,
    dependencies: [manifest_dep, workload_dep, openssl],
    link_with: kube_channel_lib,
  ),
)

kube_dep = declare_dependency(
  dependencies: [manifest_dep, net_dep, workload_dep],
  link_with: static_library(
    'kube',
    files(
      'auth/credentials.cpp',
      'auth/exec_credentials.cpp',
      'auth/exec_plugin.cpp',
      'auth/kubeconfig.cpp',
      'client/api.cpp',
      'client/channel.cpp',
      'client/client.cpp',
      'client/discovery.cpp',
      'client/endpoint.cpp',
      'client/json_splitter.cpp',
      'client/pooled_client.cpp',
      'lease/lease.cpp',
      'watch/watch_stream.cpp',
      'watch/watcher.cpp',
    ),
    cpp_args: strict,
    dependencies: [manifest_dep, net_dep, workload_dep],
  ),
)

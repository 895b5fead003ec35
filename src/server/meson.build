# On its own, because httplib.h is slow to compile.
http_lib = static_library(
  'http',
  files('http.cpp'),
  include_directories: headers,
  cpp_args: strict + no_compression,
  dependencies: [fmt, json, httplib],
  override_options: ['unity=off'],
)

# Connections and certificates, which know nothing of reviews.
transport_lib = static_library(
  'transport',
  files(
    'certificate_files.cpp',
    'certificate_keeper.cpp',
    'certificate_renewal.cpp',
    'certificate_secret.cpp',
    'connection.cpp',
    'forwarder.cpp',
    'listener.cpp',
    'socket.cpp',
    'tls.cpp',
    'x509.cpp',
  ),
  cpp_args: strict,
  dependencies: [kube_dep, openssl],
  link_with: http_lib,
)

server_dependencies = [admission_dep, report_dep, sync_dep]

server_dep = declare_dependency(
  dependencies: server_dependencies,
  link_with: static_library(
    'server',
    files(
      'caller.cpp',
      'exposition.cpp',
      'gate.cpp',
      'large_reviews.cpp',
      'metrics.cpp',
      'policy_api.cpp',
      'replica_metrics.cpp',
      'reviews.cpp',
      'server.cpp',
      'usage_metrics.cpp',
    ),
    cpp_args: strict + version_define,
    dependencies: [server_dependencies, openssl],
    link_with: transport_lib,
  ),
)

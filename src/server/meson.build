# On its own, because httplib.h is slow to compile.
http_lib = static_library(
  'http',
  files('http.cpp'),
  include_directories: headers,
  cpp_args: strict,
  dependencies: [fmt, json, httplib],
  override_options: ['unity=off'],
)

server_dependencies = [base_dep, httplib, openssl]

server_dep = declare_dependency(
  dependencies: server_dependencies,
  link_with: static_library(
    'server',
    files(
      'connection.cpp',
      'forwarder.cpp',
      'listener.cpp',
      'socket.cpp',
      'tls.cpp',
      'x509.cpp',
    ),
    cpp_args: strict,
    dependencies: server_dependencies,
    link_with: http_lib,
  ),
)

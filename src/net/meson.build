# On its own, because httplib.h is slow to compile.
http_lib = static_library(
  'http',
  files('http.cpp'),
  include_directories: headers,
  cpp_args: strict + no_compression,
  dependencies: [fmt, json, httplib],
  override_options: ['unity=off'],
)

net_dep = declare_dependency(
  dependencies: base_dep,
  link_with: static_library(
    'net',
    files('connection.cpp', 'listener.cpp', 'socket.cpp', 'tls.cpp', 'x509.cpp'),
    cpp_args: strict,
    dependencies: [base_dep, openssl],
    link_with: http_lib,
  ),
)

# On its own, because the two JSON libraries are slow to compile.
json_lib = static_library(
  'json',
  files('json.cpp', 'json_dump.cpp', 'json_parse.cpp', 'json_patch.cpp'),
  include_directories: headers,
  cpp_args: strict,
  dependencies: [json, simdjson],
)

base_dep = declare_dependency(
  include_directories: headers,
  dependencies: [fmt, json, threads],
  link_with: static_library(
    'base',
    files(
      'base64.cpp',
      'clock.cpp',
      'finding.cpp',
      'log.cpp',
      'money.cpp',
      'pointer.cpp',
      'quantity.cpp',
      'resources.cpp',
      'text.cpp',
      'time.cpp',
    ),
    include_directories: headers,
    cpp_args: strict,
    dependencies: [fmt, json, openssl],
    link_with: json_lib,
  ),
)

# On its own, because the two JSON libraries are slow to compile.
json_lib = static_library(
  'json',
  files('json_convert.cpp', 'json_dump.cpp', 'json_parse.cpp'),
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
      'arena.cpp',
      'base64.cpp',
      'clock.cpp',
      'finding.cpp',
      'json_node.cpp',
      'json_patch.cpp',
      'json_value.cpp',
      'log.cpp',
      'money.cpp',
      'name.cpp',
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

# On its own, because yaml-cpp and nlohmann/json are slow to compile.
parsers_lib = static_library(
  'parsers',
  files('encoding.cpp', 'json_events.cpp', 'scalars.cpp', 'tree_builder.cpp', 'yaml_events.cpp'),
  cpp_args: strict,
  dependencies: [base_dep, yaml],
)

manifest_dep = declare_dependency(
  dependencies: [base_dep],
  link_with: static_library(
    'manifest',
    files(
      'chunks.cpp',
      'defaults.cpp',
      'document.cpp',
      'files.cpp',
      'yaml_writer.cpp',
    ),
    cpp_args: strict,
    dependencies: [base_dep],
    link_with: parsers_lib,
  ),
)

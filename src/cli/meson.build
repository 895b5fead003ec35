# On its own, because CLI11 is slow to compile.
parser_lib = static_library(
  'parser',
  files('parser.cpp'),
  cpp_args: strict + ['-DQUEUEGATE_VERSION="@0@"'.format(meson.project_version())],
  dependencies: [base_dep, cli11],
)

cli_dependencies = [
  base_dep,
  import_dep,
  manifest_dep,
  server_dep,
  policy_dep,
]

cli_dep = declare_dependency(
  dependencies: cli_dependencies,
  link_with: static_library(
    'cli',
    files(
      'commands.cpp',
      'completion.cpp',
      'import.cpp',
      'lint.cpp',
      'run.cpp',
      'serve.cpp',
      'schema.cpp',
      'terminal.cpp',
    ),
    cpp_args: strict,
    dependencies: cli_dependencies,
    link_with: parser_lib,
  ),
)

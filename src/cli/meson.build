# On its own, because CLI11 is slow to compile.
parser_lib = static_library(
  'parser',
  files('parser.cpp'),
  cpp_args: strict + version_define,
  dependencies: [base_dep, cli11],
)

cli_dependencies = [
  base_dep,
  import_dep,
  manifest_dep,
  report_dep,
  server_dep,
  policy_dep,
]

cli_dep = declare_dependency(
  dependencies: cli_dependencies,
  link_with: static_library(
    'cli',
    files(
      'audit.cpp',
      'check.cpp',
      'check_output.cpp',
      'check_server.cpp',
      'commands.cpp',
      'completion.cpp',
      'import.cpp',
      'lint.cpp',
      'offline_inputs.cpp',
      'run.cpp',
      'serve.cpp',
      'schema.cpp',
      'terminal.cpp',
      'test.cpp',
    ),
    cpp_args: strict,
    dependencies: cli_dependencies,
    link_with: parser_lib,
  ),
)

# On its own, because CLI11 is slow to compile.
parser_lib = static_library(
  'parser',
  files('parser.cpp'),
  cpp_args: strict + version_define,
  dependencies: [base_dep, cli11],
)

configure_file(
  input: 'ui_assets.hpp.in',
  output: 'ui_assets.hpp',
  configuration: {
    'PAGE': fs.read('ui/page.html'),
    'SCRIPT': fs.read('ui/page.js'),
    'STYLE': fs.read('ui/page.css'),
  },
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
      'cluster_view.cpp',
      'commands.cpp',
      'completion.cpp',
      'dry_run.cpp',
      'import.cpp',
      'lint.cpp',
      'live_inputs.cpp',
      'offline_inputs.cpp',
      'queues.cpp',
      'run.cpp',
      'schema.cpp',
      'serve.cpp',
      'terminal.cpp',
      'test.cpp',
      'ui.cpp',
      'why.cpp',
    ),
    cpp_args: strict,
    dependencies: cli_dependencies,
    link_with: parser_lib,
  ),
)

accounting_dep = declare_dependency(
  dependencies: ledger_dep,
  link_with: static_library(
    'accounting',
    files(
      'csv.cpp',
      'open_run.cpp',
      'recorder.cpp',
      'report.cpp',
      'run.cpp',
      'run_files.cpp',
      'stored.cpp',
      'totals.cpp',
    ),
    cpp_args: strict,
    dependencies: [ledger_dep, zstd],
  ),
)

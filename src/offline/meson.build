offline_dep = declare_dependency(
  dependencies: [manifest_dep, engine_dep],
  link_with: static_library(
    'offline',
    files(
      'audit/audit.cpp',
      'audit/creator_groups.cpp',
      'audit/output.cpp',
      'check.cpp',
      'edits.cpp',
      'formats/formats.cpp',
      'formats/github.cpp',
      'formats/junit.cpp',
      'formats/sarif.cpp',
      'formats/text.cpp',
      'offline_cluster.cpp',
      'policy_tests/read.cpp',
      'policy_tests/run.cpp',
      'result.cpp',
    ),
    cpp_args: strict + version_define,
    dependencies: [manifest_dep, engine_dep],
  ),
)

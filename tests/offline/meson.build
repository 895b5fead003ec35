test_sources = files(
  'audit_test.cpp',
  'check_test.cpp',
  'edits_test.cpp',
  'text_test.cpp',
)
test_dependencies = [offline_dep]

test_sources = files(
  'check_test.cpp',
  'edits_test.cpp',
)
test_dependencies = [offline_dep]

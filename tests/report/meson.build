test_sources = files(
  'check_test.cpp',
  'edits_test.cpp',
  'queue_status_test.cpp',
  'site_kinds_test.cpp',
  'why_test.cpp',
)
test_dependencies = [report_dep]

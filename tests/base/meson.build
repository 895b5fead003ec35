test_sources = files(
  'calendar_test.cpp',
  'json_property_test.cpp',
  'json_test.cpp',
  'money_test.cpp',
  'name_test.cpp',
  'quantity_test.cpp',
  'resources_test.cpp',
  'shared_list_test.cpp',
  'text_test.cpp',
  'time_test.cpp',
  'unicode_test.cpp',
)
test_dependencies = [base_dep]

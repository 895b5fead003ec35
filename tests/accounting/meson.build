test_sources = files('files_test.cpp', 'open_run_test.cpp', 'recorder_test.cpp', 'usage_test.cpp')
test_dependencies = [controller_dep]

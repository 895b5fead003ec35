test_sources = files('json_test.cpp', 'money_test.cpp', 'quantity_test.cpp', 'text_test.cpp', 'time_test.cpp')
test_dependencies = [base_dep]

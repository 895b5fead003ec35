test_sources = files('budget_test.cpp', 'line_test.cpp', 'messages_test.cpp', 'nodes_test.cpp', 'simulation_test.cpp')
test_dependencies = [engine_dep]

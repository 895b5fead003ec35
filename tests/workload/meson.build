test_sources = files('node_demands_test.cpp', 'pod_request_test.cpp', 'workload_test.cpp')
test_dependencies = [manifest_dep, workload_dep]

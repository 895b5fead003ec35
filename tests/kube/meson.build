test_sources = files('api_test.cpp', 'kubeconfig_test.cpp', 'lease_test.cpp', 'watch_test.cpp')
test_dependencies = [kube_dep]

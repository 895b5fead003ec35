test_sources = files('listener_test.cpp', 'socket_test.cpp', 'tls_test.cpp')
test_dependencies = [net_dep, openssl]

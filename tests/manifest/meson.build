test_sources = files('defaults_test.cpp', 'document_test.cpp', 'yaml_writer_test.cpp')
test_dependencies = [manifest_dep]

test_sources = files('messages_test.cpp', 'review_test.cpp')
test_dependencies = [admission_dep, engine_dep]

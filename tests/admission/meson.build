test_sources = files('review_test.cpp')
test_dependencies = [admission_dep, engine_dep]

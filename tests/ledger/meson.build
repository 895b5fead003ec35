test_sources = files('checkpoint_test.cpp')
test_dependencies = [ledger_dep]

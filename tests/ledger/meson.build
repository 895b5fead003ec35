test_sources = files('ledger_test.cpp', 'checkpoint_test.cpp')
test_dependencies = [ledger_dep]

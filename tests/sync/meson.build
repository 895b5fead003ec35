test_sources = files(
  'kueue_test.cpp',
  'leadership_test.cpp',
  'ledger_feed_test.cpp',
  'policy_keeper_test.cpp',
  'spend_keeper_test.cpp',
)
test_dependencies = [sync_dep]

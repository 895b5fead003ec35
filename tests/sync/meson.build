test_sources = files(
  'held_events_test.cpp',
  'kueue_test.cpp',
  'leadership_test.cpp',
  'ledger_feed_test.cpp',
  'policy_keeper_test.cpp',
  'spend_keeper_test.cpp',
  'status_writer_test.cpp',
)
test_dependencies = [sync_dep]

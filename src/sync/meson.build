sync_sources = files(
  'dispatcher.cpp',
  'drain_keeper.cpp',
  'election.cpp',
  'file_changes.cpp',
  'gated_namespaces.cpp',
  'held_events.cpp',
  'kueue_mirror.cpp',
  'ledger_feed.cpp',
  'ledger_source.cpp',
  'node_feed.cpp',
  'policy_keeper.cpp',
  'releaser.cpp',
  'replica.cpp',
  'served_kinds.cpp',
  'site.cpp',
  'spend_keeper.cpp',
  'status_writer.cpp',
  'stored_map.cpp',
  'term.cpp',
)
sync_dependencies = [kube_dep, report_dep]

sync_dep = declare_dependency(
  dependencies: sync_dependencies,
  link_with: static_library('sync', sync_sources, cpp_args: strict, dependencies: sync_dependencies),
)

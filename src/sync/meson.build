sync_sources = files(
  'drain_keeper.cpp',
  'election.cpp',
  'file_changes.cpp',
  'kueue_mirror.cpp',
  'ledger_feed.cpp',
  'policy_keeper.cpp',
  'replica.cpp',
  'served_kinds.cpp',
  'site.cpp',
  'spend_keeper.cpp',
  'stored_map.cpp',
  'term.cpp',
)
sync_dependencies = [decide_dep, kube_dep]

sync_dep = declare_dependency(
  dependencies: sync_dependencies,
  link_with: static_library('sync', sync_sources, cpp_args: strict, dependencies: sync_dependencies),
)

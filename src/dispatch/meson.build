dispatch_dep = declare_dependency(
  dependencies: get_variable('decide_dep', disabler()),
  link_with: static_library(
    'dispatch',
    files(
      'budget_rooms.cpp',
      'candidate.cpp',
      'dispatch.cpp',
      'landing.cpp',
      'limit_rooms.cpp',
      'node_book.cpp',
      'node_line.cpp',
      'node_rooms.cpp',
      'node_table.cpp',
      'node_words.cpp',
      'packing.cpp',
      'plan.cpp',
      'room.cpp',
      'soonest_nodes.cpp',
    ),
    cpp_args: strict,
    dependencies: get_variable('decide_dep', disabler()),
  ),
)

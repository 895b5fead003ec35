import_dep = declare_dependency(
  dependencies: manifest_dep,
  link_with: static_library(
    'import',
    files(
      'draft.cpp',
      'kbatch.cpp',
      'qmgr.cpp',
      'qmgr_access.cpp',
      'qmgr_bounds.cpp',
      'qmgr_features.cpp',
      'qmgr_queue.cpp',
      'qmgr_resources.cpp',
      'qmgr_text.cpp',
    ),
    cpp_args: strict,
    dependencies: manifest_dep,
  ),
)

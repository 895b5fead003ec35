import_dep = declare_dependency(
  dependencies: manifest_dep,
  link_with: static_library(
    'import',
    files(
      'draft.cpp',
      'kbatch/kbatch.cpp',
      'qmgr/access.cpp',
      'qmgr/bounds.cpp',
      'qmgr/features.cpp',
      'qmgr/qmgr.cpp',
      'qmgr/queue.cpp',
      'qmgr/resources.cpp',
      'qmgr/text.cpp',
    ),
    cpp_args: strict,
    dependencies: manifest_dep,
  ),
)

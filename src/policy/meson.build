configure_file(
  input: 'load/built_in_kinds_text.hpp.in',
  output: 'built_in_kinds_text.hpp',
  configuration: {'TEXT': fs.read('../../charts/queuegate/files/built-in-kinds.json')},
)

policy_dep = declare_dependency(
  dependencies: [manifest_dep, workload_dep],
  link_with: static_library(
    'policy',
    files(
      'kueue/quota.cpp',
      'kueue/read.cpp',
      'lint/condition_logic.cpp',
      'lint/fields.cpp',
      'lint/lint.cpp',
      'lint/routes.cpp',
      'load/files.cpp',
      'load/load.cpp',
      'load/read_documents.cpp',
      'load/read_fields.cpp',
      'load/read_kinds.cpp',
      'load/references.cpp',
      'model/conditions.cpp',
      'model/derive.cpp',
      'model/policy.cpp',
      'model/variables.cpp',
      'schema/check_shape.cpp',
      'schema/cursor.cpp',
      'schema/format.cpp',
      'schema/scalars.cpp',
      'schema/schema.cpp',
      'schema/vocabulary.cpp',
    ),
    cpp_args: strict,
    dependencies: [manifest_dep, workload_dep],
    override_options: ['unity_size=32'],
  ),
)

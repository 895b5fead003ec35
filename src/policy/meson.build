configure_file(
  input: 'built_in_kinds_text.hpp.in',
  output: 'built_in_kinds_text.hpp',
  configuration: {'TEXT': fs.read('built_in_kinds.json')},
)

policy_dep = declare_dependency(
  dependencies: [manifest_dep, workload_dep],
  link_with: static_library(
    'policy',
    files(
      'check_shape.cpp',
      'condition_logic.cpp',
      'cursor.cpp',
      'derive.cpp',
      'files.cpp',
      'format.cpp',
      'kueue_quota.cpp',
      'lint.cpp',
      'lint_fields.cpp',
      'lint_routes.cpp',
      'load.cpp',
      'policy.cpp',
      'read_documents.cpp',
      'read_fields.cpp',
      'read_kinds.cpp',
      'read_kueue.cpp',
      'references.cpp',
      'scalars.cpp',
      'schema.cpp',
      'variables.cpp',
      'vocabulary.cpp',
    ),
    cpp_args: strict,
    dependencies: [manifest_dep, workload_dep],
    override_options: ['unity_size=32'],
  ),
)

ledger_dep = declare_dependency(
  dependencies: policy_dep,
  link_with: static_library(
    'ledger',
    files(
      'ledger.cpp',
      'ownership/entries.cpp',
      'quota/accounts.cpp',
      'quota/assessment.cpp',
      'quota/charges.cpp',
      'quota/pending_charges.cpp',
      'spend/account.cpp',
      'spend/checkpoint.cpp',
      'workload_record.cpp',
    ),
    cpp_args: strict,
    dependencies: policy_dep,
  ),
)

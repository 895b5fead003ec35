ledger_dep = declare_dependency(
  dependencies: policy_dep,
  link_with: static_library(
    'ledger',
    files(
      'accounts.cpp',
      'assessment.cpp',
      'charges.cpp',
      'checkpoint.cpp',
      'entries.cpp',
      'facts.cpp',
      'ledger.cpp',
      'reservations.cpp',
      'spend_account.cpp',
    ),
    cpp_args: strict,
    dependencies: policy_dep,
  ),
)

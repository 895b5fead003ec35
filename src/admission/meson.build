admission_dep = declare_dependency(
  dependencies: decide_dep,
  link_with: static_library(
    'admission',
    files('answer.cpp', 'review.cpp'),
    cpp_args: strict,
    dependencies: decide_dep,
  ),
)

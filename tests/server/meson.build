test_sources = files(
  'certificate_files_test.cpp',
  'certificate_renewal_test.cpp',
  'certificate_secret_test.cpp',
  'forwarder_test.cpp',
  'large_reviews_test.cpp',
  'metrics_test.cpp',
  'reviews_test.cpp',
)
test_dependencies = [server_dep, openssl]

catch2 = dependency('catch2-with-main', version: '>=3', include_type: 'system')
test_headers = include_directories('.')
test_env = {'QUEUEGATE_SOURCE_DIR': meson.project_source_root()}

foreach module : modules + ['fuzz']
  if fs.exists(module / 'meson.build')
    subdir(module)
    test(
      module,
      executable(
        module + '_test',
        test_sources,
        include_directories: test_headers,
        dependencies: [catch2, test_dependencies],
        override_options: ['optimization=0'],
      ),
      env: test_env,
      timeout: 600,
    )
  endif
endforeach

# A library, so that the model is optimised whenever the engine is. The tests themselves never are.
model = static_library(
  'model',
  files(
    'api_server.cpp',
    'census.cpp',
    'fault_steps.cpp',
    'job_controller.cpp',
    'meter.cpp',
    'nodes.cpp',
    'object.cpp',
    'oracle.cpp',
    'policy_steps.cpp',
    'release_loop.cpp',
    'replica.cpp',
    'replicas.cpp',
    'scenario.cpp',
    'site.cpp',
    'workload_steps.cpp',
    'world.cpp',
  ),
  cpp_args: strict,
  dependencies: engine_dep,
)
test_sources = files('model_test.cpp')
test_dependencies = [declare_dependency(link_with: model, dependencies: engine_dep)]

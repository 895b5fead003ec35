# The peers that scripts/bench compares with. They are installed apart from the toolchain.
name: queuegate-bench
channels:
  - conda-forge
dependencies:
  - opa=1.17
  - conftest=0.68

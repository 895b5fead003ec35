# The toolchain, the libraries and the programs that the tests run.
name: queuegate
channels:
  - conda-forge
dependencies:
  - gxx=14
  - meson=1.12
  - ninja=1.13
  - cmake=4
  - pkg-config=0.29
  - ccache=4.14
  - cpp-httplib=0.43
  - openssl=3.6
  - nlohmann_json=3.12
  - simdjson=4.6
  - yaml-cpp=0.8
  - zlib=1.3
  - fmt=12
  - cli11=2.7
  - libpq=18
  - zstd=1.5
  - catch2=3.16
  - clang-format=22.1
  - clang-tools=22.1
  # These three make the release build. clang-tidy needs clang's headers too.
  - clang-22=22.1
  - lld=22.1
  - llvm-tools=22.1
  - shellcheck=0.11
  - ruff=0.16
  - python=3.13
  - pytest=9
  - pyyaml=6
  - jsonschema=4
  - junitparser=4
  - pre-commit=4
  - kubernetes-server=1.34.3
  - kubernetes-client=1.34.3
  - kubernetes-helm=4.2
  - etcd=3.4
  - postgresql=18
  - patchelf=0.19
  - crane=0.21

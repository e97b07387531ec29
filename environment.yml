# Everything that builds and tests schemacheck on a machine without apt.
name: schemacheck
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - ccache
  - cmake
  - ninja
  - pkg-config
  - cli11
  - fmt
  - libboost-devel
  - libutf8proc
  - nlohmann_json
  - tomlplusplus
  - yaml
  # Only for the tests.
  - benchmark
  - gtest
  - python
  - rapidcheck

# All that the build needs, on any Linux or a Mac, without root. See docs/installing.md.
name: ulmus
channels:
  - conda-forge
  - nodefaults
variables:
  ULMUS_CONDA: "1"  # Keeps the build from the system's packages.
dependencies:
  - c-compiler
  - cxx-compiler
  - llvm-openmp
  - ccache
  - cmake>=3.26
  - git
  - make
  - ninja
  - python=3.13  # The newest Python often has no wheel of ONNX Runtime yet.
  # The libraries. CMake fetches libcsv, which conda-forge lacks.
  - cli11
  - fmt
  - howardhinnant_date
  - libhwy
  - libiconv
  - libmatio
  - libutf8proc
  - nlohmann_json
  - openblas
  - zlib
  # For the C++ tests and benchmarks.
  - benchmark
  - gtest

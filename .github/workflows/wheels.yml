# Builds and tests the wheels on the systems themselves. pyproject.toml has cibuildwheel's settings.
name: Wheels

on:
  workflow_dispatch:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5

      - name: Install MinGW-w64's g++
        if: runner.os == 'Windows'
        id: msys2
        uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: mingw-w64-ucrt-x86_64-gcc mingw-w64-ucrt-x86_64-libiconv
      - name: Put it on the path
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          MSYS2: ${{ steps.msys2.outputs.msys2-location }}
        run: |
          Add-Content $env:GITHUB_PATH "$env:MSYS2\ucrt64\bin"
          Add-Content $env:GITHUB_ENV "CMAKE_PREFIX_PATH=$env:MSYS2\ucrt64"

      # Apple's own compiler lacks OpenMP, and its libc++ parses floats only from macOS 26.
      - name: Install conda-forge's Clang
        if: runner.os == 'macOS'
        uses: mamba-org/setup-micromamba@v2
        with:
          environment-name: compilers
          create-args: clangxx libcxx-devel llvm-openmp
          condarc: "channels: [conda-forge]"
      - name: Choose it
        if: runner.os == 'macOS'
        shell: bash -el {0}
        run: |
          {
            echo "CONDA_PREFIX=$CONDA_PREFIX"
            echo "CC=$CONDA_PREFIX/bin/clang"
            echo "CXX=$CONDA_PREFIX/bin/clang++"
            echo "LDFLAGS=-L$CONDA_PREFIX/lib -Wl,-rpath,$CONDA_PREFIX/lib"
          } >>"$GITHUB_ENV"

      - uses: pypa/cibuildwheel@v3.2.1
      - uses: actions/upload-artifact@v4
        with:
          name: wheels-${{ matrix.runner }}
          path: wheelhouse/*.whl

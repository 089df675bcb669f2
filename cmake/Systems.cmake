# What the compiler and the linker need on each system.

if(WIN32)
  set(other_system posix)
  add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN)
  # g++ does not align Windows' stack for AVX (GCC bug 54412).
  add_compile_options(-Wa,-muse-unaligned-vector-move -Wa,-mbig-obj)
else()
  set(other_system windows)
endif()

if(APPLE)
  set(own_folder @loader_path)
else()
  set(own_folder $ORIGIN)
endif()

# conda-forge's compilers cannot mix the system's headers with their own.
if(DEFINED ENV{ULMUS_CONDA})
  list(APPEND CMAKE_PREFIX_PATH $ENV{CONDA_PREFIX})
  set(CMAKE_FIND_USE_CMAKE_SYSTEM_PATH OFF)
endif()

# conda-forge's g++ comes with no plain `ar`.
if(NOT CMAKE_AR)
  set(CMAKE_AR ${CMAKE_CXX_COMPILER_AR})
  set(CMAKE_RANLIB ${CMAKE_CXX_COMPILER_RANLIB})
endif()

# conda-forge's libc++ is newer than the system's, whatever the version of macOS.
if(APPLE AND DEFINED ENV{CONDA_PREFIX})
  add_compile_definitions(_LIBCPP_DISABLE_AVAILABILITY)
endif()

if(ULMUS_SELF_CONTAINED AND NOT APPLE)
  # The runtime stays hidden, as a process may load another version of it.
  add_link_options(-static-libstdc++ -static-libgcc LINKER:--exclude-libs,ALL)
endif()

# The kernels are written for vectors of a fixed length, so ARM gets NEON and not SVE. They use
# AVX-512's later extensions themselves. A lower bit stands for a later instruction set.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
  add_compile_definitions("HWY_DISABLED_TARGETS=(HWY_NEON-1)")
else()
  add_compile_definitions("HWY_DISABLED_TARGETS=((HWY_AVX3-1)|HWY_SSSE3)")
endif()

# Finds the libraries, and gathers those of the core in the target ulmus_dependencies.

function(ulmus_require found name)
  if(NOT ${found})
    message(FATAL_ERROR "${name} is missing. On Debian or Ubuntu, scripts/install-deps.sh "
                        "installs everything that the build needs.")
  endif()
endfunction()

macro(ulmus_find_package name)
  find_package(${name} QUIET ${ARGN})
  ulmus_require(${name}_FOUND ${name})
endmacro()

# For a library that ships no CMake package.
function(ulmus_link_library name header)
  find_library(ULMUS_${name}_LIBRARY ${name})
  find_path(ULMUS_${name}_INCLUDE_DIR ${header})
  ulmus_require(ULMUS_${name}_LIBRARY lib${name})
  ulmus_require(ULMUS_${name}_INCLUDE_DIR ${header})
  target_link_libraries(ulmus_dependencies INTERFACE ${ULMUS_${name}_LIBRARY})
  target_include_directories(ulmus_dependencies SYSTEM INTERFACE ${ULMUS_${name}_INCLUDE_DIR})
endfunction()

# Debian can hold several builds of OpenBLAS. Only the OpenMP one shares our threads.
list(APPEND CMAKE_LIBRARY_PATH /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp)

ulmus_find_package(OpenMP)
ulmus_find_package(BLAS)
ulmus_find_package(LAPACK)
ulmus_find_package(ZLIB)
ulmus_find_package(Iconv)
ulmus_find_package(fmt)
ulmus_find_package(nlohmann_json)
ulmus_find_package(date)
ulmus_find_package(CLI11)

add_library(ulmus_dependencies INTERFACE)
target_link_libraries(
  ulmus_dependencies INTERFACE OpenMP::OpenMP_CXX LAPACK::LAPACK BLAS::BLAS ZLIB::ZLIB
                               Iconv::Iconv fmt::fmt nlohmann_json::nlohmann_json date::date)
ulmus_link_library(hwy hwy/highway.h)
ulmus_link_library(csv csv.h)
ulmus_link_library(utf8proc utf8proc.h)
if(ULMUS_WITH_MATIO)
  ulmus_link_library(matio matio.h)
endif()

# Finds the libraries, and gathers those of the core in the target ulmus_dependencies.
include(cmake/SmallLibraries.cmake)

function(ulmus_require found name)
  if(NOT ${found})
    message(FATAL_ERROR "${name} is missing. docs/installing.md says how to get all that the "
                        "build needs, with or without root.")
  endif()
endfunction()

macro(ulmus_find_package name)
  find_package(${name} QUIET ${ARGN})
  ulmus_require(${name}_FOUND ${name})
endmacro()

ulmus_find_package(Iconv)

add_library(ulmus_dependencies INTERFACE)
target_link_libraries(
  ulmus_dependencies INTERFACE Iconv::Iconv ${CMAKE_DL_LIBS} ulmus_csv ulmus_date
                               ulmus_fmt ulmus_hwy ulmus_nlohmann_json ulmus_utf8proc ulmus_ZLIB)

if(WIN32)  # system/machine.hpp says why it does without OpenMP's library.
  target_compile_options(ulmus_dependencies INTERFACE -fopenmp-simd)
else()
  ulmus_find_package(OpenMP COMPONENTS CXX)
  target_link_libraries(ulmus_dependencies INTERFACE OpenMP::OpenMP_CXX)
endif()

if(ULMUS_SCIPY_OPENBLAS)
  cmake_path(ABSOLUTE_PATH ULMUS_SCIPY_OPENBLAS)
  find_library(ULMUS_BLAS_LIBRARY scipy_openblas PATHS ${ULMUS_SCIPY_OPENBLAS}/lib NO_DEFAULT_PATH
               NO_CMAKE_FIND_ROOT_PATH REQUIRED)
  target_link_libraries(ulmus_dependencies INTERFACE ${ULMUS_BLAS_LIBRARY})
  # That build puts scipy_ before the name of each routine.
  file(READ src/linalg/fortran.hpp declarations)
  string(REGEX MATCHALL "void [a-z]+_" routines "${declarations}")
  list(TRANSFORM routines REPLACE "void (.+)" "\\1=scipy_\\1")
  target_compile_definitions(ulmus_dependencies INTERFACE ULMUS_SCIPY_OPENBLAS ${routines})
else()
  # Of Debian's builds of OpenBLAS, this one starts no threads of its own.
  list(APPEND CMAKE_LIBRARY_PATH /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/openblas-openmp)
  ulmus_find_package(BLAS)
  ulmus_find_package(LAPACK)
  target_link_libraries(ulmus_dependencies INTERFACE LAPACK::LAPACK BLAS::BLAS)
endif()

if(ULMUS_WITH_MATIO)
  ulmus_find_library(matio matio.h)
  ulmus_require(matio_FOUND libmatio)
  target_link_libraries(ulmus_dependencies INTERFACE ulmus_matio)
endif()

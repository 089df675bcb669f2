cmake_minimum_required(VERSION 3.25)
project(ulmus VERSION 0.2.0 LANGUAGES C CXX)

option(ULMUS_WITH_MATIO "Read MATLAB files with libmatio" ON)
option(ULMUS_BUILD_TESTS "Build the tests" OFF)
option(ULMUS_BUILD_BENCHMARKS "Build the benchmarks" OFF)
option(ULMUS_BUILD_PYTHON "Build the Python module, and install as a wheel" OFF)
option(ULMUS_SELF_CONTAINED "Compile in the small libraries and the C++ runtime, as for a wheel" OFF)
set(ULMUS_SCIPY_OPENBLAS "" CACHE PATH "The folder of scipy_openblas32, to use as the BLAS")

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
# Square roots vectorise only if they need not set errno.
add_compile_options(-fno-math-errno)
# Bytes compare on ARM as they do on x86-64.
add_compile_options(-fsigned-char)
# g++ 12 warns falsely of overlap inside std::string (GCC bug 105329).
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict>)
# __FILE__ leaves out the checkout's path, so that all checkouts share ccache's objects.
add_compile_options(-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=)

include(GNUInstallDirs)
include(cmake/Systems.cmake)
include(cmake/Dependencies.cmake)

# Tests and benchmarks link these objects, to reach what the shared library hides.
file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX /src/system/${other_system}/)
add_library(ulmus_objects OBJECT ${library_sources})
target_include_directories(ulmus_objects PUBLIC include src)
target_link_libraries(ulmus_objects PUBLIC ulmus_dependencies)
set_property(SOURCE src/core/version.cpp
             PROPERTY COMPILE_DEFINITIONS ULMUS_VERSION="${PROJECT_VERSION}")
# The wheel has no libmatio. Only this file differs there, and ccache supplies the other objects.
set_property(SOURCE src/io/mat/matio.cpp
             PROPERTY COMPILE_DEFINITIONS $<$<BOOL:${ULMUS_WITH_MATIO}>:ULMUS_WITH_MATIO>)

# g++ 12 forgets the pragmas by which a precompiled <string> silences false warnings. Only the
# optimiser gives those, so an optimised build reads the headers afresh.
if(CMAKE_BUILD_TYPE STREQUAL Debug)
  target_precompile_headers(
    ulmus_objects PRIVATE <algorithm> <chrono> <cmath> <filesystem> <functional> <map> <memory>
    <mutex> <numeric> <optional> <set> <span> <string> <thread> <variant> <vector> <fmt/format.h>)
endif()

# Most of the compiler's time goes on other libraries' headers and templates, so it reads each top
# folder of src/ as one file.
set_target_properties(ulmus_objects PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
foreach(source IN LISTS library_sources)
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR}/src ${source})
  string(REGEX MATCH "^[^/]+" folder ${path})
  set_property(SOURCE ${source} PROPERTY UNITY_GROUP ${folder})
endforeach()
# Highway includes these files again for each instruction set.
set_property(SOURCE src/linalg/kernels.cpp src/linalg/panels.cpp src/linalg/relaxation.cpp
             src/linalg/quantized_rows.cpp src/linalg/small_systems.cpp
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)

if(ULMUS_BUILD_PYTHON OR ULMUS_SELF_CONTAINED OR WIN32)
  add_library(ulmus STATIC)
else()
  add_library(ulmus SHARED)
endif()
add_library(ulmus::ulmus ALIAS ulmus)
target_link_libraries(ulmus PRIVATE ulmus_objects)
target_compile_features(ulmus PUBLIC cxx_std_20)
target_include_directories(ulmus PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The Python module runs the same command.
file(GLOB command_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER command_sources EXCLUDE REGEX /main.cpp$)
add_library(ulmus_cli OBJECT ${command_sources})
set_target_properties(ulmus_cli PROPERTIES UNITY_BUILD ON)
target_include_directories(ulmus_cli PUBLIC cli src)  # src/ for what check_layers.py allows.
target_link_libraries(ulmus_cli PUBLIC ulmus ulmus_CLI11 ulmus_fmt ulmus_nlohmann_json)
add_executable(ulmus_command cli/main.cpp)
set_target_properties(ulmus_command PROPERTIES OUTPUT_NAME ulmus)
target_link_libraries(ulmus_command PRIVATE ulmus_cli)

if(ULMUS_BUILD_PYTHON)
  add_subdirectory(python)
else()
  include(cmake/Install.cmake)
endif()

if(ULMUS_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(ULMUS_BUILD_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()

ulmus_small_library(
  GTest TARGET GTest::gtest_main ARCHIVE g/googletest/googletest_1.16.0.orig.tar.gz
  SHA256 2f54382b5d13d6cd0be2afc524f1e510d37f8ba78c2d439c5bea64ef37e30d01
  SOURCES googletest/src/gtest-all.cc googletest/src/gtest_main.cc
  INCLUDE googletest googletest/include)
ulmus_small_library(
  rapidcheck TARGET rapidcheck ARCHIVE r/rapidcheck/rapidcheck_0~1048-a5724ea.orig.tar.xz
  SHA256 a56df6c2fc91ae1a49092666e8115e71801fc2976543b822a616561c8b49a4b7
  SOURCES src/*.cpp src/*/*.cpp src/*/*/*.cpp INCLUDE include)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(ulmus_tests ${test_sources})
set_target_properties(ulmus_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_include_directories(ulmus_tests PRIVATE .)
target_link_libraries(ulmus_tests PRIVATE ulmus_objects ulmus_GTest ulmus_rapidcheck)
# The plain versions need no speed, and build much faster without it.
target_compile_options(ulmus_tests PRIVATE $<$<CONFIG:Release>:-O1>)
# GoogleTest deals the tests into shards, which CTest runs side by side.
set(n_shards 8)
math(EXPR last_shard "${n_shards} - 1")
foreach(shard RANGE ${last_shard})
  add_test(NAME library_${shard} COMMAND ulmus_tests --gtest_brief=1
           WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_property(TEST library_${shard} PROPERTY ENVIRONMENT RC_PARAMS=seed=1
               GTEST_TOTAL_SHARDS=${n_shards} GTEST_SHARD_INDEX=${shard})
endforeach()

add_library(ulmus_fuzz_entry OBJECT fuzz/entry.cpp)
target_include_directories(ulmus_fuzz_entry PRIVATE .)
target_link_libraries(ulmus_fuzz_entry PRIVATE ulmus_objects)
if(CMAKE_CXX_FLAGS_DEBUG MATCHES "fuzzer-no-link")
  add_executable(ulmus_fuzzer)
  target_link_libraries(ulmus_fuzzer PRIVATE ulmus_fuzz_entry ulmus_objects -fsanitize=fuzzer)
endif()

# Built here too, so that the compiler's warnings and clang-tidy cover it.
add_executable(label_table ../examples/cpp/label_table.cpp)
target_link_libraries(label_table PRIVATE ulmus)

add_executable(pinned_program releases/format-2/program.cpp)
target_link_libraries(pinned_program PRIVATE ulmus)

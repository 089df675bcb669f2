ulmus_find_package(GTest)
ulmus_find_package(rapidcheck)

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(ulmus_tests ${test_sources})
target_include_directories(ulmus_tests PRIVATE .)
target_compile_definitions(ulmus_tests PRIVATE ULMUS_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
target_link_libraries(ulmus_tests PRIVATE ulmus_objects GTest::gtest_main rapidcheck)
# The plain versions need no speed, and build much faster without it.
target_compile_options(ulmus_tests PRIVATE $<$<CONFIG:Release>:-O1>)
add_test(NAME library COMMAND ulmus_tests --gtest_brief=1)
set_tests_properties(library PROPERTIES ENVIRONMENT RC_PARAMS=seed=1)

# Built here too, so that the compiler's warnings and clang-tidy cover it.
add_executable(label_table ../examples/cpp/label_table.cpp)
target_link_libraries(label_table PRIVATE ulmus)

ulmus_find_package(benchmark)

add_executable(ulmus_benchmarks EXCLUDE_FROM_ALL core.cpp)
target_link_libraries(ulmus_benchmarks PRIVATE ulmus_objects benchmark::benchmark)

cmake_minimum_required(VERSION 3.25)
project(label_table LANGUAGES CXX)

find_package(ulmus REQUIRED)
add_executable(label_table label_table.cpp)
target_link_libraries(label_table PRIVATE ulmus::ulmus)

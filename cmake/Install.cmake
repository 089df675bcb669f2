# The library, its headers, the command and the package that find_package(ulmus) reads.
include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/ulmus)
set_target_properties(ulmus PROPERTIES VERSION ${PROJECT_VERSION}
                                       SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
                                       INSTALL_RPATH_USE_LINK_PATH ON)
set_target_properties(ulmus_command PROPERTIES INSTALL_RPATH ${own_folder}/../${CMAKE_INSTALL_LIBDIR}
                                               INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS ulmus_command)
get_target_property(library_type ulmus TYPE)
if(library_type STREQUAL STATIC_LIBRARY)
  return()
endif()
install(TARGETS ulmus EXPORT ulmus_targets)
install(DIRECTORY include/ulmus TYPE INCLUDE)
install(EXPORT ulmus_targets NAMESPACE ulmus:: FILE ulmusConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(ulmusConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/ulmusConfigVersion.cmake DESTINATION ${package_dir})

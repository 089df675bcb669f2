# The extension module, with the library linked into it.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module
             ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
# The linker keeps one copy of each template, so one compiled for size would slow the library too.
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS bindings.cpp)
get_property(targets DIRECTORY PROPERTY BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM targets _core)
target_compile_options(${targets} PRIVATE -w)  # nanobind's own library.
target_link_libraries(_core PRIVATE ulmus_cli)
set_target_properties(_core PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS _core DESTINATION ulmus)

# Writing the stub imports the module. For a wheel, `make python` has left one with the sources.
if(ULMUS_SELF_CONTAINED)
  install(FILES ulmus/_core.pyi DESTINATION ulmus OPTIONAL)
else()
  nanobind_add_stub(_core_stub MODULE _core OUTPUT _core.pyi DEPENDS _core
                    PYTHON_PATH $<TARGET_FILE_DIR:_core>)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION ulmus)
endif()

# The terms of what is compiled in. OpenBLAS's also have those of GCC's runtime libraries.
set(licenses ulmus/licenses)
install(FILES ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h DESTINATION ${licenses})
file(GLOB nanobind_license ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_license} DESTINATION ${licenses} RENAME nanobind)
if(ULMUS_SCIPY_OPENBLAS)
  file(GLOB blas_license ${ULMUS_SCIPY_OPENBLAS}-*.dist-info/licenses/LICENSE.txt)
  install(FILES ${blas_license} DESTINATION ${licenses} RENAME OpenBLAS)
endif()
install(FILES bundled-libraries.txt DESTINATION ${licenses})

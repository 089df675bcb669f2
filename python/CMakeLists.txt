# The extension module. In a wheel it sits beside the library.
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS bindings.cpp)
set_property(TARGET _core nanobind-static PROPERTY COMPILE_WARNING_AS_ERROR OFF)
target_link_libraries(_core PRIVATE ulmus_cli)
target_include_directories(_core PRIVATE ../src)  # For the headers that check_layers.py allows.

nanobind_add_stub(_core_stub MODULE _core OUTPUT _core.pyi DEPENDS _core
                  PYTHON_PATH $<TARGET_FILE_DIR:_core>)

set_target_properties(_core PROPERTIES INSTALL_RPATH $ORIGIN)
install(TARGETS _core ulmus DESTINATION ulmus)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi DESTINATION ulmus)

# The terms of what is compiled in, and of what auditwheel adds.
set(licenses ulmus/licenses)
install(FILES ${nanobind_ROOT}/../ext/robin_map/include/tsl/robin_map.h DESTINATION ${licenses})
file(GLOB nanobind_license ${nanobind_ROOT}/../../nanobind-*.dist-info/licenses/LICENSE)
install(FILES ${nanobind_license} DESTINATION ${licenses} RENAME nanobind)
foreach(package libopenblas0-openmp libgomp1 libgfortran5 libquadmath0 libhwy1 libcsv3 libfmt9
                libutf8proc2 libcli11-dev nlohmann-json3-dev libhowardhinnant-date-dev)
  install(FILES /usr/share/doc/${package}/copyright DESTINATION ${licenses} RENAME ${package} OPTIONAL)
endforeach()
foreach(license Apache-2.0 GPL-3 LGPL-2.1)
  install(FILES /usr/share/common-licenses/${license} DESTINATION ${licenses} OPTIONAL)
endforeach()

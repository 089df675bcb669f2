# Makes a target ulmus_NAME of each small library: the system's if it has one, and otherwise, or
# for a self-contained build, one compiled from a pinned copy in Debian's archive of sources.
include(FetchContent)

# For a library that ships no CMake package.
function(ulmus_find_library name header)
  find_library(ULMUS_${name}_LIBRARY ${name})
  find_path(ULMUS_${name}_INCLUDE_DIR ${header})
  if(ULMUS_${name}_LIBRARY AND ULMUS_${name}_INCLUDE_DIR)
    add_library(ulmus_${name} INTERFACE)
    target_link_libraries(ulmus_${name} INTERFACE ${ULMUS_${name}_LIBRARY})
    target_include_directories(ulmus_${name} SYSTEM INTERFACE ${ULMUS_${name}_INCLUDE_DIR})
    set(${name}_FOUND TRUE PARENT_SCOPE)
  endif()
endfunction()

# The system's is found by its HEADER, or else as a package with that TARGET. The other arguments
# describe the ARCHIVE.
function(ulmus_small_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "HEADER;TARGET;ARCHIVE;SHA256;TERMS"
                        "SOURCES;INCLUDE;DEFINITIONS")
  if(NOT ULMUS_SELF_CONTAINED AND arg_HEADER)
    ulmus_find_library(${name} ${arg_HEADER})
  elseif(NOT ULMUS_SELF_CONTAINED)
    find_package(${name} QUIET GLOBAL)
    if(${name}_FOUND)
      add_library(ulmus_${name} INTERFACE)
      target_link_libraries(ulmus_${name} INTERFACE ${arg_TARGET})
    endif()
  endif()
  if(TARGET ulmus_${name})
    return()
  endif()

  message(STATUS "Fetching the source of ${name}")
  # A release moves to the second host when it is no longer maintained.
  FetchContent_Declare(
    ${name} URL https://deb.debian.org/debian/pool/main/${arg_ARCHIVE}
                https://archive.debian.org/debian/pool/main/${arg_ARCHIVE}
    URL_HASH SHA256=${arg_SHA256} SOURCE_SUBDIR without-its-own-build)
  FetchContent_MakeAvailable(${name})
  FetchContent_GetProperties(${name} SOURCE_DIR source)
  if(arg_SOURCES)
    list(TRANSFORM arg_SOURCES PREPEND ${source}/)
    file(GLOB sources ${arg_SOURCES})
    add_library(ulmus_${name} STATIC ${sources})
    target_compile_options(ulmus_${name} PRIVATE -w)
    set(scope PUBLIC)
  else()
    add_library(ulmus_${name} INTERFACE)
    set(scope INTERFACE)
  endif()
  list(TRANSFORM arg_INCLUDE PREPEND ${source}/)
  target_include_directories(ulmus_${name} SYSTEM ${scope} ${arg_INCLUDE})
  target_compile_definitions(ulmus_${name} ${scope} ${arg_DEFINITIONS})
  if(ULMUS_BUILD_PYTHON AND arg_TERMS)
    install(FILES ${source}/${arg_TERMS} DESTINATION ulmus/licenses RENAME ${name})
  endif()
endfunction()

ulmus_small_library(
  CLI11 TARGET CLI11::CLI11 ARCHIVE c/cli11/cli11_2.4.1+ds.orig.tar.xz
  SHA256 0b8fbf2398875f15f30a675c7f412123a2aaa38df2863e991de72004fd5f1292
  INCLUDE include TERMS LICENSE)
ulmus_small_library(
  csv HEADER csv.h ARCHIVE libc/libcsv/libcsv_3.0.3+dfsg.orig.tar.gz
  SHA256 06fddfaca720a4be7603bad63eb1833bca5b6c5a69b42b1c518a02cda2a73aef
  SOURCES libcsv.c INCLUDE . TERMS COPYING.LESSER)
ulmus_small_library(
  date TARGET date::date ARCHIVE h/howardhinnant-date/howardhinnant-date_3.0.3+ds.orig.tar.xz
  SHA256 8c3a3ec7721f0c81601fa823314063d1a73afc1067a3c8da0afddd5da4f6ddf2
  INCLUDE include TERMS LICENSE.txt)
ulmus_small_library(
  fmt TARGET fmt::fmt ARCHIVE f/fmtlib/fmtlib_10.1.1+ds1.orig.tar.gz
  SHA256 7000f214d2628f04174822f8048c573f1608194408d7931121595a03f1c18a17
  SOURCES src/format.cc INCLUDE include TERMS LICENSE.rst)
ulmus_small_library(
  hwy HEADER hwy/highway.h ARCHIVE h/highway/highway_1.2.0.orig.tar.gz
  SHA256 7e0be78b8318e8bdbf6fa545d2ecb4c90f947df03f7aadc42c1967f019e63343
  SOURCES hwy/abort.cc hwy/per_target.cc hwy/targets.cc INCLUDE . DEFINITIONS HWY_STATIC_DEFINE
  TERMS LICENSE-BSD3)
ulmus_small_library(
  nlohmann_json TARGET nlohmann_json::nlohmann_json
  ARCHIVE n/nlohmann-json3/nlohmann-json3_3.11.3.orig.tar.gz
  SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406
  INCLUDE include TERMS LICENSE.MIT)
ulmus_small_library(
  utf8proc HEADER utf8proc.h ARCHIVE u/utf8proc/utf8proc_2.9.0.orig.tar.gz
  SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1
  SOURCES utf8proc.c INCLUDE . DEFINITIONS UTF8PROC_STATIC TERMS LICENSE.md)
ulmus_small_library(
  ZLIB TARGET ZLIB::ZLIB ARCHIVE z/zlib/zlib_1.3.dfsg+really1.3.1.orig.tar.gz
  SHA256 60dd315c07f616887caa029408308a018ace66e3d142726a97db164b3b8f69fb
  SOURCES adler32.c crc32.c deflate.c gzclose.c gzlib.c gzread.c gzwrite.c inffast.c inflate.c
          inftrees.c trees.c zutil.c
  INCLUDE . DEFINITIONS HAVE_UNISTD_H TERMS LICENSE)

# Recent versions of Clang reject this fmt's check of its own format strings.
set_property(TARGET ulmus_fmt APPEND PROPERTY COMPILE_DEFINITIONS FMT_CONSTEVAL=)

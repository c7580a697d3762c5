# Finds system libraries on first use, so that a partial build asks only for what it needs.

set(skillc_header_archive archive.h)
set(skillc_header_cmocka cmocka.h)
set(skillc_header_git2 git2.h)
set(skillc_header_jansson jansson.h)
set(skillc_header_lmdb lmdb.h)
set(skillc_header_md4c md4c.h)
set(skillc_header_nettle nettle/sha2.h)
set(skillc_header_sqlite3 sqlite3.h)
set(skillc_header_utf8proc utf8proc.h)
set(skillc_header_xxhash xxhash.h)
set(skillc_header_yaml yaml.h)
set(skillc_header_zstd zstd.h)

# Whatever is linked in the end chooses the form: a target with SKILLC_PREFERS_ARCHIVES takes the
# archive that lies beside the library, if there is one.
function(skillc_link target scope name)
  find_library(SKILLC_${name}_LIBRARY ${name} REQUIRED)
  set(library ${SKILLC_${name}_LIBRARY})
  cmake_path(REPLACE_FILENAME library lib${name}.a OUTPUT_VARIABLE archive)
  if(EXISTS ${archive})
    set(library $<IF:$<BOOL:$<TARGET_PROPERTY:SKILLC_PREFERS_ARCHIVES>>,${archive},${library}>)
  endif()
  target_link_libraries(${target} ${scope} ${library})
endfunction()

function(skillc_use target scope)
  foreach(name ${ARGN})
    find_path(SKILLC_${name}_INCLUDE ${skillc_header_${name}} REQUIRED)
    target_include_directories(${target} SYSTEM ${scope} ${SKILLC_${name}_INCLUDE})
    if(name STREQUAL xxhash) # its header-only mode spares every process a shared library
      target_compile_definitions(${target} ${scope} XXH_INLINE_ALL)
    else()
      skillc_link(${target} ${scope} ${name})
    endif()
  endforeach()
endfunction()

# What the compiler needs to know about its libraries, and their headers do not say.
function(skillc_probe_libraries target)
  find_package(PkgConfig QUIET)
  if(PKG_CONFIG_FOUND)
    pkg_check_modules(SKILLC_MD4C QUIET md4c)
  endif()
  if(NOT SKILLC_MD4C_VERSION)
    set(SKILLC_MD4C_VERSION unknown)
  endif()
  target_compile_definitions(${target} PRIVATE MD4C_VERSION="${SKILLC_MD4C_VERSION}")

  # zstd calls its fast dictionary trainer unstable, and a build of it may leave that out.
  include(CheckFunctionExists)
  set(CMAKE_REQUIRED_LIBRARIES ${SKILLC_zstd_LIBRARY})
  set(CMAKE_REQUIRED_QUIET ON)
  check_function_exists(ZDICT_trainFromBuffer_fastCover HAVE_ZDICT_FASTCOVER)
  if(HAVE_ZDICT_FASTCOVER)
    target_compile_definitions(${target} PRIVATE HAVE_ZDICT_FASTCOVER)
  endif()
endfunction()

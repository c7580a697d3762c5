# How every target is compiled.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# -O3 only makes the code larger: the hot loops are vectorised explicitly.
string(REPLACE -O3 -O2 CMAKE_C_FLAGS_RELEASE "${CMAKE_C_FLAGS_RELEASE}")

add_library(skillc_settings INTERFACE)
target_include_directories(skillc_settings INTERFACE ${PROJECT_SOURCE_DIR})
target_compile_definitions(skillc_settings INTERFACE
  _XOPEN_SOURCE=700 _DEFAULT_SOURCE _DARWIN_C_SOURCE _FILE_OFFSET_BITS=64
  SKILLC_VERSION="${PROJECT_VERSION}")
# Fused multiply-add rounds differently, and artifacts must not depend on the processor.
target_compile_options(skillc_settings INTERFACE -Wall -Wextra -Wconversion -ffp-contract=off
  -fno-math-errno)
# That warning is for C++. In C an enumerator is an int, and here it names a number.
target_compile_options(skillc_settings INTERFACE
  $<$<C_COMPILER_ID:Clang,AppleClang>:-Wno-enum-float-conversion>)
target_link_libraries(skillc_settings INTERFACE m)

if(SKILLC_WERROR)
  target_compile_options(skillc_settings INTERFACE -Werror)
endif()
if(SKILLC_SANITIZE)
  target_compile_options(skillc_settings INTERFACE
    -fsanitize=${SKILLC_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  target_link_options(skillc_settings INTERFACE -fsanitize=${SKILLC_SANITIZE})
endif()

# For the code that reads artifacts, which may come from strangers.
include(CheckPIESupported)
check_pie_supported(LANGUAGES C)
function(skillc_harden target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(${target} PRIVATE -fstack-protector-strong)
  if(NOT SKILLC_SANITIZE AND NOT CMAKE_C_FLAGS MATCHES _FORTIFY_SOURCE)
    target_compile_options(${target} PRIVATE
      "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-U_FORTIFY_SOURCE;-D_FORTIFY_SOURCE=2>")
  endif()
  if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
    target_compile_options(${target} PRIVATE -fstack-clash-protection)
    target_link_options(${target} PRIVATE LINKER:-z,relro,-z,now,-z,noexecstack)
  endif()
endfunction()

# Every C file under the given folders.
function(skillc_sources result)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/\\0/*.c")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# The alias is the name that the installed package gives it too.
function(skillc_add_program program)
  add_executable(${program} ${ARGN})
  add_executable(skillc::${program} ALIAS ${program})
endfunction()

# A target that only writes another's generated sources, which is all that a linter needs built.
function(skillc_generated_sources name target)
  get_target_property(sources ${target} SOURCES)
  list(FILTER sources INCLUDE REGEX "\\.inc$")
  add_custom_target(${name} DEPENDS ${sources})
endfunction()

# libskillrt, shared and static. Neither lets any symbol out but those of skillrt.h.

set(skillrt_libraries zstd utf8proc)

skillc_sources(runtime_sources formats runtime/artifact runtime/search runtime/bundle runtime/api)
add_library(skillrt_objects OBJECT ${runtime_sources})
skillc_harden(skillrt_objects)
target_compile_options(skillrt_objects PRIVATE -ffunction-sections -fdata-sections)
target_link_libraries(skillrt_objects PUBLIC skillc_settings)
skillc_use(skillrt_objects PUBLIC ${skillrt_libraries} xxhash)

add_library(skillrt SHARED $<TARGET_OBJECTS:skillrt_objects>)
set_target_properties(skillrt PROPERTIES VERSION 1.0.0 SOVERSION 1)
skillc_harden(skillrt)
include(CheckLinkerFlag)
set(CMAKE_REQUIRED_QUIET ON)
check_linker_flag(C LINKER:--gc-sections SKILLC_HAVE_GC_SECTIONS)
if(SKILLC_HAVE_GC_SECTIONS)
  target_link_options(skillrt PRIVATE LINKER:--gc-sections)
endif()
# Symbols and unwind tables would be a sixth of a release. The library calls no code of its host,
# so no exception passes through it; RelWithDebInfo keeps both for debuggers and profilers.
if(CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  target_compile_options(skillrt_objects PRIVATE $<$<CONFIG:Release>:-fno-asynchronous-unwind-tables>)
  target_link_options(skillrt PRIVATE $<$<CONFIG:Release>:-s>)
endif()

# In an archive a hidden symbol still clashes with the host's own. Once the objects are linked into
# one, nothing outside it needs such symbols, and they can be made local.
if(CMAKE_OBJCOPY AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF AND NOT CMAKE_INTERPROCEDURAL_OPTIMIZATION
   AND NOT CMAKE_C_FLAGS MATCHES -flto AND NOT CMAKE_CROSSCOMPILING)
  set(whole ${PROJECT_BINARY_DIR}/skillrt${CMAKE_C_OUTPUT_EXTENSION})
  add_custom_command(OUTPUT ${whole} DEPENDS skillrt_objects $<TARGET_OBJECTS:skillrt_objects>
    COMMAND ${CMAKE_LINKER} -r -o ${whole} $<TARGET_OBJECTS:skillrt_objects>
    COMMAND ${CMAKE_OBJCOPY} --localize-hidden ${whole}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(skillrt_static STATIC ${whole})
else()
  add_library(skillrt_static STATIC $<TARGET_OBJECTS:skillrt_objects>)
endif()

# A copy, so that the runtime's own folders stay off a host's include path.
configure_file(runtime/skillrt.h include/skillrt.h COPYONLY)

foreach(target skillrt skillrt_static)
  add_library(skillc::${target} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME skillrt LINKER_LANGUAGE C)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
  foreach(name ${skillrt_libraries})
    target_link_libraries(${target} PRIVATE
      $<BUILD_INTERFACE:${SKILLC_${name}_LIBRARY}> $<INSTALL_INTERFACE:${name}>)
  endforeach()
  target_link_libraries(${target} PRIVATE m)
  if(SKILLC_SANITIZE)
    target_link_options(${target} PUBLIC -fsanitize=${SKILLC_SANITIZE})
  endif()
endforeach()

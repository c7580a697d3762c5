# skillc_add_artifact(NAME SOURCE dir [OUTPUT file] [REV rev] [ROOT dir] [PROFILE profile]
#                     [ENCODER dir] [EMBED_MODEL dir] [RELEASE] [SKIP_INVALID] [WERROR]
#                     [EXCLUDE_FROM_ALL]
#                     [DEPENDS target-or-file...] [OPTIONS argument...])
#
# Adds the target NAME, which compiles a tree of skills whenever something in it has changed. OUTPUT
# defaults to NAME.skb in the current binary folder; NAME_ARTIFACT is set to its full path.

cmake_policy(PUSH)
cmake_policy(VERSION 3.21) # a function keeps the policies of its definition, and depfiles need these

function(skillc_add_artifact name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "RELEASE;SKIP_INVALID;WERROR;EXCLUDE_FROM_ALL"
    "SOURCE;OUTPUT;REV;ROOT;PROFILE;ENCODER;EMBED_MODEL" "DEPENDS;OPTIONS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "skillc_add_artifact(${name}): unknown argument: ${arg_UNPARSED_ARGUMENTS}")
  elseif(NOT DEFINED arg_SOURCE)
    message(FATAL_ERROR "skillc_add_artifact(${name}): SOURCE is missing")
  elseif(NOT TARGET skillc::skillc)
    message(FATAL_ERROR "skillc_add_artifact(${name}): this installation has the runtime only")
  endif()

  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${name}.skb)
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR} NORMALIZE)
  cmake_path(GET arg_OUTPUT PARENT_PATH folder)
  foreach(key SOURCE ROOT ENCODER EMBED_MODEL)
    if(DEFINED arg_${key})
      cmake_path(ABSOLUTE_PATH arg_${key} NORMALIZE)
    endif()
  endforeach()

  set(private ${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name})
  set(depfile ${private}.skb.d)
  set(options -MF ${depfile} ${arg_OPTIONS})
  foreach(key REV ROOT PROFILE ENCODER EMBED_MODEL RELEASE SKIP_INVALID)
    string(TOLOWER --${key} option)
    string(REPLACE _ - option ${option})
    if(key MATCHES "RELEASE|SKIP_INVALID")
      if(arg_${key})
        list(APPEND options ${option})
      endif()
    elseif(DEFINED arg_${key})
      list(APPEND options ${option} ${arg_${key}})
    endif()
  endforeach()
  if(arg_WERROR)
    list(APPEND options -Werror)
  endif()
  if(CMAKE_GENERATOR MATCHES Ninja)
    list(APPEND options --keep-mtime)
  endif()

  add_custom_command(OUTPUT ${arg_OUTPUT} DEPFILE ${depfile} DEPENDS skillc::skillc ${arg_DEPENDS}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${folder}
    COMMAND skillc::skillc build ${arg_SOURCE} -o ${arg_OUTPUT} ${options}
    # For make, CMake adds each depfile to this record, where a deleted file would stay for ever.
    COMMAND ${CMAKE_COMMAND} -E rm -f ${private}.dir/compiler_depend.internal
    COMMENT "Compiling skills for ${name}" VERBATIM)
  if(arg_EXCLUDE_FROM_ALL)
    add_custom_target(${name} DEPENDS ${arg_OUTPUT})
  else()
    add_custom_target(${name} ALL DEPENDS ${arg_OUTPUT})
  endif()
  set(${name}_ARTIFACT ${arg_OUTPUT} PARENT_SCOPE)
endfunction()

cmake_policy(POP)

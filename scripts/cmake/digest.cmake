# Gives the compiler a digest of its own sources, so that a cache never serves another build of it.
# Include it for skillc_digest(); the rule then runs it as a script.

if(CMAKE_SCRIPT_MODE_FILE)
  file(GLOB_RECURSE sources compiler/*.[ch] formats/*.[ch])
  set(digests "")
  foreach(source IN LISTS sources)
    file(SHA256 ${source} digest)
    string(APPEND digests ${digest})
  endforeach()
  string(SHA256 digest ${digests})
  file(WRITE ${OUTPUT} "#define COMPILER_DIGEST \"${digest}\"\n")
  return()
endif()

function(skillc_digest target)
  set(output ${PROJECT_BINARY_DIR}/generated/compiler_digest.inc)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/compiler/*.[ch] ${PROJECT_SOURCE_DIR}/formats/*.[ch])
  add_custom_command(OUTPUT ${output} DEPENDS ${sources}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${output} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMENT "Digesting the compiler's sources" VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()

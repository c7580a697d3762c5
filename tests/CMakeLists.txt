# Each file in unit/ is one cmocka program; support/ is what they share.

skillc_sources(support_sources tests/support)
add_library(test_support STATIC ${support_sources})
target_link_libraries(test_support PUBLIC skillc_compiler)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
skillc_use(test_support PUBLIC cmocka)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/*.c)
foreach(source ${unit_sources})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND ${name})
  # The thread sanitizer is slow, and the end-to-end tests already put the compiler's pool under it.
  file(STRINGS ${source} starts_threads REGEX pthread_create)
  if(SKILLC_SANITIZE STREQUAL thread AND NOT starts_threads)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endforeach()
skillc_use(container_test PRIVATE lmdb)

add_subdirectory(fuzz)
add_subdirectory(bench)

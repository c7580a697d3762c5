# What scripts/bench runs. These are built on request only, as they need SQLite.

find_path(SKILLC_sqlite3_INCLUDE sqlite3.h)
if(NOT SKILLC_sqlite3_INCLUDE)
  return()
endif()

add_executable(measure EXCLUDE_FROM_ALL measure.c)
target_link_libraries(measure PRIVATE skillc_compiler)
skillc_use(measure PRIVATE lmdb sqlite3)
add_executable(empty EXCLUDE_FROM_ALL empty.c)
set_target_properties(measure empty PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

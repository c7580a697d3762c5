# For comparing models with other implementations.
add_executable(embed_texts embed_texts.c)
target_link_libraries(embed_texts PRIVATE skillc_compiler)
set_target_properties(embed_texts PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# What fit_confidence.py runs.
add_executable(print_signs EXCLUDE_FROM_ALL print_signs.c)
target_link_libraries(print_signs PRIVATE skillc_compiler)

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

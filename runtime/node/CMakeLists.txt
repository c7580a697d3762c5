# The Node-API addon, with the runtime compiled in. build.cjs runs this, and sets TOP and NODE_HEADERS.
cmake_minimum_required(VERSION 3.21)
project(skillrt_node LANGUAGES C)

set(SKILLC_COMPILER OFF)
set(SKILLC_SKILLQ OFF)
add_subdirectory(${TOP} skillc EXCLUDE_FROM_ALL)

add_library(addon MODULE addon.c
  ${TOP}/runtime/host/extract.c ${TOP}/runtime/host/materialize.c ${TOP}/runtime/host/target.c)
set_target_properties(addon PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden
  PREFIX "" OUTPUT_NAME skillrt SUFFIX .node)
target_include_directories(addon SYSTEM PRIVATE ${NODE_HEADERS})
target_link_libraries(addon PRIVATE skillrt_objects)
skillc_harden(addon)
if(APPLE) # Node-API's functions come from the process that loads the addon
  target_link_options(addon PRIVATE -undefined dynamic_lookup)
endif()

# The Python extension, with the runtime compiled in. pip runs this through scikit-build-core.
cmake_minimum_required(VERSION 3.21)
project(skillrt_python LANGUAGES C)

set(SKILLC_COMPILER OFF)
set(SKILLC_SKILLQ OFF)
if(EXISTS ${PROJECT_SOURCE_DIR}/skillc/CMakeLists.txt) # in a source distribution
  set(top skillc)
else()
  set(top ../..)
endif()
add_subdirectory(${top} skillc EXCLUDE_FROM_ALL)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
python_add_library(_native MODULE WITH_SOABI
  native/handle.c native/lease.c native/module.c native/query.c native/records.c
  ${top}/runtime/host/extract.c ${top}/runtime/host/materialize.c ${top}/runtime/host/target.c)
set_target_properties(_native PROPERTIES C_STANDARD 11 C_VISIBILITY_PRESET hidden)
target_link_libraries(_native PRIVATE skillrt_objects)
skillc_harden(_native)
install(TARGETS _native DESTINATION skillrt COMPONENT python)

# What `cmake --install` gives. The installed tree can be moved.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(staged ${PROJECT_BINARY_DIR}/generated/install)
file(MAKE_DIRECTORY ${staged})

install(TARGETS skillrt skillrt_static EXPORT skillc INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES runtime/skillrt.h TYPE INCLUDE)
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR} RENAME copyright)
install(DIRECTORY docs/ TYPE DOC)

# Each program prints its own man page and completions, from the tables that it parses by.
function(skillc_install_help program format name folder)
  set(file ${staged}/${format}/${name})
  file(MAKE_DIRECTORY ${staged}/${format})
  add_custom_command(OUTPUT ${file} DEPENDS ${program}
    COMMAND ${program} help --format ${format} > ${file} VERBATIM)
  add_custom_target(${program}_${format} ALL DEPENDS ${file})
  install(FILES ${file} DESTINATION ${folder})
endfunction()

set(SKILLC_ZSH_FOLDER ${CMAKE_INSTALL_DATADIR}/zsh/site-functions CACHE STRING
  "Where zsh's completions are installed")
foreach(program skillc skillq)
  if(TARGET ${program})
    install(TARGETS ${program} EXPORT skillc)
  endif()
  if(TARGET ${program} AND (NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR))
    skillc_install_help(${program} man ${program}.1 ${CMAKE_INSTALL_MANDIR}/man1)
    skillc_install_help(${program} bash ${program} ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
    skillc_install_help(${program} zsh _${program} ${SKILLC_ZSH_FOLDER})
  endif()
endforeach()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skillc)
install(EXPORT skillc NAMESPACE skillc:: FILE skillc-targets.cmake DESTINATION ${package_folder})
write_basic_package_version_file(${staged}/skillc-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES scripts/cmake/skillc-config.cmake scripts/cmake/add_artifact.cmake
  ${staged}/skillc-config-version.cmake
  DESTINATION ${package_folder})

file(RELATIVE_PATH prefix_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" prefix_from_pkgconfig ${prefix_from_pkgconfig})
foreach(folder LIBDIR INCLUDEDIR)
  set(pkgconfig_${folder} "\${prefix}")
  cmake_path(APPEND pkgconfig_${folder} ${CMAKE_INSTALL_${folder}}) # an absolute one replaces it
endforeach()
list(TRANSFORM skillrt_libraries PREPEND -l OUTPUT_VARIABLE private_libraries)
list(JOIN private_libraries " " private_libraries)
if(APPLE)
  set(begin_as_needed -Wl,-dead_strip_dylibs)
else()
  set(begin_as_needed -Wl,--push-state,--as-needed)
  set(end_as_needed -Wl,--pop-state)
endif()
foreach(package skillrt skillrt-shared)
  configure_file(scripts/cmake/${package}.pc.in ${staged}/${package}.pc @ONLY)
  install(FILES ${staged}/${package}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

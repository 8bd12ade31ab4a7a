# The installation. Its files find each other by relative paths, so it can be moved as a whole.

set(package "${PROJECT_BINARY_DIR}/package")

install(CODE [[list(LENGTH CMAKE_INSTALL_MANIFEST_FILES spvmend_first_file)]])

install(TARGETS ${programs} ${libraries}
        RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
if(compat_libraries)
  install(TARGETS ${compat_libraries} DESTINATION lib/spvmend-compat)
endif()
install(FILES ${public_headers} DESTINATION include)
install(FILES packaging/notices/NOTICES.txt packaging/notices/Apache-2.0.txt
        DESTINATION share/doc/spvmend)
if(tools_files)
  install(PROGRAMS ${tools_files} DESTINATION lib/spvmend-tools)
endif()

# --- pkg-config and CMake packages ---

# What a client of the static library links besides it, with @LIB@ for the installed lib folder.
set(static_libraries ${tools_libraries} ${system_libraries})
if(TARGET spvmend-bridge)
  list(REMOVE_ITEM static_libraries spvmend-bridge)
  list(PREPEND static_libraries "\@LIB\@/spvmend-tools/$<TARGET_FILE_NAME:spvmend-bridge>"
       "-Wl,-rpath,\@LIB\@/spvmend-tools")
endif()
if(NOT MSVC)
  list(TRANSFORM static_libraries PREPEND -l REGEX "^[a-z]")
endif()
list(JOIN static_libraries " " static_libraries)

# Fills in a template from packaging/, in which `lib` stands for the installed lib folder.
function(spvmend_install_template name lib destination)
  string(REPLACE "\@LIB\@" "${lib}" STATIC_LIBS "${static_libraries}")
  file(READ packaging/${name}.in template)
  string(CONFIGURE "${template}" text @ONLY)
  file(GENERATE OUTPUT "${package}/$<CONFIG>/${name}" CONTENT "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS packaging/${name}.in)
  install(FILES "${package}/$<CONFIG>/${name}" DESTINATION ${destination})
endfunction()

spvmend_install_template(spvmend.pc [[${libdir}]] lib/pkgconfig)
spvmend_install_template(spvmendConfig.cmake [[${spvmend_PREFIX}/lib]] lib/cmake/spvmend)
spvmend_install_template(spvmendConfigVersion.cmake "" lib/cmake/spvmend)
install(FILES packaging/spvmendShaders.cmake DESTINATION lib/cmake/spvmend)

# --- Man pages and completion ---

if(NOT WIN32)
  file(GLOB man_pages CONFIGURE_DEPENDS man/spvmend-*.1)
  # The list of flags comes from the program, so it cannot go stale. A cross build cannot run it.
  if(NOT CMAKE_CROSSCOMPILING)
    add_custom_command(OUTPUT "${package}/spvmend.1"
      COMMAND spvmend --help | awk -f scripts/help-to-man.awk - man/spvmend.1 > "${package}/spvmend.1"
      DEPENDS spvmend man/spvmend.1 scripts/help-to-man.awk
      WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
      VERBATIM)
    add_custom_target(spvmend-man ALL DEPENDS "${package}/spvmend.1")
    list(APPEND man_pages "${package}/spvmend.1")
  endif()
  install(FILES ${man_pages} DESTINATION share/man/man1)

  foreach(program spvmend spvmend-compare spvmend-reduce)
    install(FILES packaging/completion.bash DESTINATION share/bash-completion/completions
            RENAME ${program})
  endforeach()
endif()

# --- The list that `make uninstall` reads, which needs no build ---

install(CODE [[
  set(spvmend_list lib/cmake/spvmend/installed-files.txt)
  list(SUBLIST CMAKE_INSTALL_MANIFEST_FILES ${spvmend_first_file} -1 spvmend_files)
  string(JOIN "\n" spvmend_files "" ${spvmend_files} ${spvmend_list} "")
  string(REPLACE "\n${CMAKE_INSTALL_PREFIX}/" "\n" spvmend_files "${spvmend_files}")
  string(SUBSTRING "${spvmend_files}" 1 -1 spvmend_files)
  file(WRITE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/${spvmend_list}" "${spvmend_files}")
  list(APPEND CMAKE_INSTALL_MANIFEST_FILES "${CMAKE_INSTALL_PREFIX}/${spvmend_list}")
]])

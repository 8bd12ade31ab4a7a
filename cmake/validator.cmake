# The bridge to SPIRV-Tools. The programs and the libraries each link one of the finders in
# src/tools/bridge. The target spvmend-tools fills the folder that they load at run time.

file(GLOB tools_sources CONFIGURE_DEPENDS src/tools/*.c)
set(program_finder src/tools/bridge/find_absent.c)
set(library_finder src/tools/bridge/find_absent.c)
set(program_tools)
set(tools_libraries)
set(tools_files)
set(tools_copy)

if(NOT SPVMEND_VALIDATOR)
  add_custom_target(spvmend-tools)
  return()
endif()

enable_language(CXX)
set(tools_folder "${output_folder}/spvmend-tools")
set(tools_library "${SPVMEND_SPIRV_TOOLS_FILE}")

# A shared SPIRV-Tools from outside the system travels with us, so .deps/ can be deleted.
if(NOT tools_library MATCHES "^/usr/lib|\\.(a|lib)$")
  get_filename_component(tools_copy "${tools_library}" NAME)
  set(tools_library "${tools_folder}/${tools_copy}")
  add_custom_command(OUTPUT "${tools_library}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${tools_folder}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${SPVMEND_SPIRV_TOOLS_FILE}" "${tools_library}"
    DEPENDS "${SPVMEND_SPIRV_TOOLS_FILE}"
    VERBATIM)
  set(tools_files "${tools_library}")
endif()
add_custom_target(spvmend-tools-copy DEPENDS ${tools_files})
add_custom_target(spvmend-tools)

set(library_finder src/tools/bridge/find_linked.c src/tools/bridge/bridge.cpp)
set(tools_libraries "${tools_library}" stdc++)
set_source_files_properties(src/tools/bridge/bridge.cpp PROPERTIES
  INCLUDE_DIRECTORIES "${SPVMEND_SPIRV_TOOLS}/include")

if(WIN32)
  set(program_finder ${library_finder})
  set(program_tools ${tools_libraries})
  return()
endif()

set(program_finder src/tools/bridge/find_plugin.c)
add_library(spvmend-bridge MODULE src/tools/bridge/bridge.cpp)
target_compile_definitions(spvmend-bridge PRIVATE BRIDGE_IS_PLUGIN)
target_link_libraries(spvmend-bridge PRIVATE spvmend-settings "${tools_library}")
set_target_properties(spvmend-bridge PROPERTIES PREFIX "" OUTPUT_NAME bridge
  LIBRARY_OUTPUT_DIRECTORY "${tools_folder}" BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
add_dependencies(spvmend-bridge spvmend-tools-copy)
add_dependencies(spvmend-tools spvmend-bridge)
list(APPEND tools_files $<TARGET_FILE:spvmend-bridge>)

# The bridge to SPIRV-Tools, in src/tools/bridge. This sets:
#   program_finder, library_finder  the sources with which each of those reaches SPIRV-Tools
#   tools_archive                   a static SPIRV-Tools, which becomes part of the libraries
#   tools_libraries                 what else the libraries link for it
#   tools_files                     what goes in spvmend-tools/, which the target of that name fills

set(bridge src/tools/bridge)
file(GLOB tools_sources CONFIGURE_DEPENDS src/tools/*.c)
set(program_finder ${bridge}/find_absent.c)
set(library_finder ${bridge}/find_absent.c)
set(tools_archive)
set(tools_libraries)
set(tools_files)
add_custom_target(spvmend-tools)

if(NOT SPVMEND_VALIDATOR)
  return()
endif()

# As with SPIRV-Headers, a copy keeps the rest of its include folder out of the build.
configure_file("${SPVMEND_SPIRV_TOOLS}/include/spirv-tools/libspirv.h"
               "${generated}/khronos/spirv-tools/libspirv.h" COPYONLY)

if(WIN32)
  set(library_finder ${bridge}/find_linked.c ${bridge}/calls.c ${bridge}/windows.c)
  set(program_finder ${library_finder})
  return()
endif()

enable_language(CXX)
set(tools_folder "${output_folder}/spvmend-tools")
set(bridge_sources ${bridge}/calls.c ${bridge}/posix.cpp)
set_source_files_properties(${bridge}/calls.c PROPERTIES COMPILE_OPTIONS -fexceptions)

# Builds the bridge as a file in spvmend-tools/.
macro(spvmend_add_bridge name kind)
  add_library(${name} ${kind} ${bridge_sources})
  target_compile_definitions(${name} PRIVATE BRIDGE_IS_SHARED)
  target_link_libraries(${name} PRIVATE spvmend-settings ${tools_archive})
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${tools_folder}")
  if(tools_archive AND NOT APPLE)
    target_link_options(${name} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  add_dependencies(spvmend-tools ${name})
  list(APPEND tools_files $<TARGET_FILE:${name}>)
endmacro()

if(SPVMEND_SPIRV_TOOLS_FILE MATCHES "\\.a$")
  set(tools_archive "${SPVMEND_SPIRV_TOOLS_FILE}")
  set(tools_libraries $<IF:$<BOOL:${APPLE}>,-lc++,-lstdc++>)
  set(library_finder ${bridge}/find_linked.c ${bridge_sources})
else()
  # A shared SPIRV-Tools travels with us. The bridge finds it beside itself, so the libraries too
  # have their bridge in a file of that folder.
  set(copy_name validator${CMAKE_SHARED_LIBRARY_SUFFIX})
  add_custom_command(OUTPUT "${tools_folder}/${copy_name}"
    COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/scripts/copy_spirv_tools.py"
            "${SPVMEND_SPIRV_TOOLS_FILE}" "${tools_folder}/${copy_name}"
    DEPENDS scripts/copy_spirv_tools.py "${SPVMEND_SPIRV_TOOLS_FILE}"
    VERBATIM)
  add_custom_target(spvmend-tools-copy DEPENDS "${tools_folder}/${copy_name}")
  add_dependencies(spvmend-tools spvmend-tools-copy)
  list(APPEND tools_files "${tools_folder}/${copy_name}")
  set_source_files_properties(${bridge}/posix.cpp PROPERTIES
                              COMPILE_DEFINITIONS SPIRV_TOOLS_FILE="${copy_name}")

  spvmend_add_bridge(spvmend-bridge SHARED)
  set(tools_libraries spvmend-bridge)
  set(library_finder ${bridge}/find_linked.c)
endif()

set(program_finder ${bridge}/find_plugin.c)
spvmend_add_bridge(spvmend-plugin MODULE)
set_target_properties(spvmend-plugin PROPERTIES PREFIX "" OUTPUT_NAME bridge)
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(spvmend-plugin PRIVATE ${bridge}/allocator.cpp)
  include(cmake/quick_runtime.cmake)
endif()

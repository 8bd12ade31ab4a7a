# spirv-opt's library, on our engine. It has the original's file names, so it gets a folder of its
# own, here and in an installation, where no linker or loader looks unasked.

if(NOT SPVMEND_VALIDATOR OR NOT EXISTS "${SPVMEND_SPIRV_TOOLS}/include/spirv-tools/optimizer.hpp")
  return()
endif()

# It must come from the host's own C++ compiler, which a cross build for Windows seldom has.
if(WIN32 AND CMAKE_CROSSCOMPILING)
  return()
endif()
enable_language(CXX)

spvmend_sources(compat_sources compat)
spvmend_objects(spvmend-compat-objects ${compat_sources})
target_include_directories(spvmend-compat-objects SYSTEM PRIVATE "${SPVMEND_SPIRV_TOOLS}/include")
# spirv-opt's header marks no pass factory for export, so compat/exports.map chooses.
set_target_properties(spvmend-compat-objects PROPERTIES CXX_STANDARD 17
                      CXX_VISIBILITY_PRESET default VISIBILITY_INLINES_HIDDEN ON)
set(compat_objects $<TARGET_OBJECTS:spvmend-compat-objects>)

# Each holds the engine too, so that it can take the place of one file.
get_target_property(engine_sources spvmend-static SOURCES)
add_library(spvmend-compat-static STATIC ${compat_objects} ${engine_sources})
add_dependencies(spvmend-compat-static spvmend-static)
target_link_libraries(spvmend-compat-static INTERFACE ${system_libraries})
if(TARGET spvmend-bridge)
  # Its host links SPIRV-Tools anyway, and should need no more than it did for the original.
  spvmend_objects(spvmend-compat-bridge ${bridge_sources})
  target_compile_definitions(spvmend-compat-bridge PRIVATE BRIDGE_CALLS_HOST)
  target_sources(spvmend-compat-static PRIVATE $<TARGET_OBJECTS:spvmend-compat-bridge>)
endif()
add_library(spvmend::compat-static ALIAS spvmend-compat-static)
set(compat_libraries spvmend-compat-static)

if(NOT WIN32 AND NOT APPLE)
  add_library(spvmend-compat SHARED ${compat_objects})
  target_link_libraries(spvmend-compat PRIVATE spvmend-settings spvmend-static)
  target_link_options(spvmend-compat PRIVATE
                      "LINKER:--version-script,${PROJECT_SOURCE_DIR}/compat/exports.map")
  # The second place serves a copy that has replaced the original in its own folder.
  set_target_properties(spvmend-compat PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                        INSTALL_RPATH "$ORIGIN/../spvmend-tools;$ORIGIN/spvmend-tools")
  add_library(spvmend::compat ALIAS spvmend-compat)
  list(APPEND compat_libraries spvmend-compat)
endif()

set_target_properties(${compat_libraries} PROPERTIES OUTPUT_NAME SPIRV-Tools-opt LINKER_LANGUAGE CXX
  LIBRARY_OUTPUT_DIRECTORY "${output_folder}/compat"
  ARCHIVE_OUTPUT_DIRECTORY "${output_folder}/compat")

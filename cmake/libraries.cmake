# libspvmend, shared and static. Both offer only what the public headers declare.

file(GLOB public_headers CONFIGURE_DEPENDS include/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${public_headers})
set(exports)
foreach(header IN LISTS public_headers)
  file(READ "${header}" text)
  string(REGEX MATCHALL "\nSPVMEND_API [^(]*" declarations "${text}")
  list(TRANSFORM declarations REPLACE ".*[ *\n]" "")
  list(APPEND exports ${declarations})
endforeach()

spvmend_objects(spvmend-finder ${library_finder})
set(library_objects ${core_objects} $<TARGET_OBJECTS:spvmend-finder>)

# --- Shared ---

add_library(spvmend-shared SHARED ${library_objects})
target_link_libraries(spvmend-shared PRIVATE spvmend-settings ${tools_archive} ${tools_libraries})
set_target_properties(spvmend-shared PROPERTIES OUTPUT_NAME spvmend LINKER_LANGUAGE C
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} BUILD_WITH_INSTALL_RPATH ON)
if(TARGET spvmend-bridge)
  set_target_properties(spvmend-shared PROPERTIES
                        INSTALL_RPATH $<IF:$<BOOL:${APPLE}>,@loader_path,$ORIGIN>/spvmend-tools)
endif()

if(WIN32)
  list(JOIN exports "\n" export_lines)
  file(CONFIGURE OUTPUT exports.def CONTENT "EXPORTS\n${export_lines}\n")
  target_sources(spvmend-shared PRIVATE "${PROJECT_BINARY_DIR}/exports.def")
  set_target_properties(spvmend-shared PROPERTIES PREFIX lib
                        RUNTIME_OUTPUT_NAME spvmend-${PROJECT_VERSION_MAJOR})
elseif(APPLE)
  target_link_options(spvmend-shared PRIVATE LINKER:-exported_symbol,_spvmend_*)
else()
  target_link_options(spvmend-shared PRIVATE
                      "LINKER:--version-script,${PROJECT_SOURCE_DIR}/packaging/exports.map")
endif()

# --- Static ---

if(MSVC)
  # Microsoft's linker cannot merge objects, so here the names that our files share stay visible.
  add_library(spvmend-static STATIC ${library_objects})
else()
  # One merged object, so that those names can be made local. Apple's linker does that by itself.
  set(merged "${PROJECT_BINARY_DIR}/spvmend${CMAKE_C_OUTPUT_EXTENSION}")
  set(merge_flags)
  set(hide)
  if(NOT APPLE)
    list(TRANSFORM exports PREPEND --keep-global-symbol= OUTPUT_VARIABLE kept)
    set(hide COMMAND "${CMAKE_OBJCOPY}" ${kept} "${merged}")
  endif()
  if(tools_archive AND NOT APPLE)
    # GCC marks the statics of C++ inline functions as unique, and only weak ones can be made local.
    list(PREPEND hide COMMAND "${CMAKE_OBJCOPY}" --wildcard --weaken-symbol=_ZZ*
         --weaken-symbol=_ZGV* "${merged}")
  endif()
  if(NOT APPLE AND NOT WIN32)
    # Drops the system calls that only the programs use, and dissolves the C++ section groups,
    # which could otherwise be merged with a client's after their symbols are hidden.
    list(TRANSFORM exports PREPEND -Wl,-u, OUTPUT_VARIABLE roots)
    set(merge_flags -Wl,--gc-sections,--force-group-allocation ${roots})
  endif()
  add_custom_command(OUTPUT "${merged}"
    COMMAND ${merge_objects} ${merge_flags} ${library_objects} ${tools_archive} -o "${merged}"
    ${hide}
    DEPENDS spvmend-finder ${library_objects}
    COMMAND_EXPAND_LISTS VERBATIM)
  add_library(spvmend-static STATIC "${merged}")
  set_target_properties(spvmend-static PROPERTIES OUTPUT_NAME spvmend)
endif()
set_target_properties(spvmend-static PROPERTIES LINKER_LANGUAGE C)
target_link_libraries(spvmend-static INTERFACE ${tools_libraries} ${system_libraries})

set(libraries spvmend-shared spvmend-static)
foreach(library IN LISTS libraries)
  add_dependencies(${library} spvmend-core-objects spvmend-tools)
  target_include_directories(${library} INTERFACE "${PROJECT_SOURCE_DIR}/include")
endforeach()
add_library(spvmend::spvmend ALIAS spvmend-shared)
add_library(spvmend::static ALIAS spvmend-static)

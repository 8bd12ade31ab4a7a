# Loading libstdc++.so takes as long as validating a small shader. Where the compiler has a static
# libstdc++, the programs' plug-in therefore holds the few parts of it that SPIRV-Tools uses.
#
# A shared SPIRV-Tools asks the loader for libstdc++.so.6, so the plug-in takes that name and
# exports those parts in the versions asked for. src/tools/bridge/find_plugin.c keeps it out of a
# process that has the real one.

set(runtime_flags -static-libstdc++ -Wl,-Bsymbolic)
set(imports "")
if(NOT tools_archive)
  execute_process(COMMAND "${CMAKE_NM}" --dynamic --undefined-only --with-symbol-versions
                          "${SPVMEND_SPIRV_TOOLS_FILE}" OUTPUT_VARIABLE imports ERROR_QUIET)
  if(NOT imports MATCHES "@GLIBCXX_")
    return()
  endif()
  list(APPEND runtime_flags -Wl,-soname,libstdc++.so.6)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${SPVMEND_SPIRV_TOOLS_FILE}")
endif()
# All the frames that an exception passes must agree on one unwinder.
if(NOT imports MATCHES "_Unwind_")
  list(APPEND runtime_flags -static-libgcc)
endif()

string(REGEX MATCHALL "[^ \n]+@(GLIBCXX|CXXABI)_[0-9.]+" needs "${imports}")
set(version_script "SPVMEND { global: spvmend_bridge; local: *; };\n")
set(versions ${needs})
list(TRANSFORM versions REPLACE ".*@" "")
list(REMOVE_DUPLICATES versions)
foreach(version IN LISTS versions)
  set(names ${needs})
  list(FILTER names INCLUDE REGEX "@${version}$")
  list(TRANSFORM names REPLACE "@.*" "")
  string(APPEND version_script "${version} { ${names}; };\n")
  list(TRANSFORM names PREPEND -Wl,--require-defined=)
  list(APPEND runtime_flags ${names})
endforeach()
file(CONFIGURE OUTPUT plugin.map CONTENT "${version_script}")

# The static library may be missing, or older than the one that SPIRV-Tools was built for.
include(CheckLinkerFlag)
string(MD5 key "${runtime_flags}")
set(CMAKE_REQUIRED_QUIET ON)
check_linker_flag(CXX "-shared;${runtime_flags}" SPVMEND_RUNTIME_LINKS_${key})
unset(CMAKE_REQUIRED_QUIET)

if(SPVMEND_RUNTIME_LINKS_${key})
  target_link_options(spvmend-plugin PRIVATE ${runtime_flags}
                      "LINKER:--version-script,${PROJECT_BINARY_DIR}/plugin.map")
  set_property(TARGET spvmend-plugin PROPERTY LINK_DEPENDS "${PROJECT_BINARY_DIR}/plugin.map")
endif()

# Finds SPIRV-Headers and SPIRV-Tools, or installs the pinned conda-forge builds.

# The two packages conflict, so each gets a prefix of its own.
set(spirv_headers_package spirv-headers=1.4.350.0)
set(spirv_tools_package spirv-tools=2026.4)

if(PROJECT_IS_TOP_LEVEL)
  set(default_deps "${PROJECT_SOURCE_DIR}/.deps")
else()
  set(default_deps "${PROJECT_BINARY_DIR}/deps")
endif()
set(SPVMEND_DEPS "${default_deps}" CACHE PATH "Where fetched dependencies go")

find_package(Python3 REQUIRED COMPONENTS Interpreter)

# Sets `result` to the first of the files under `prefix` that knows descriptor heaps.
function(spvmend_find_recent result prefix)
  foreach(name IN LISTS ARGN)
    if(EXISTS "${prefix}/${name}")
      file(STRINGS "${prefix}/${name}" mention REGEX DescriptorHeapEXT LIMIT_COUNT 1)
      if(mention)
        set(${result} "${prefix}/${name}" PARENT_SCOPE)
        return()
      endif()
    endif()
  endforeach()
endfunction()

# Caches in `variable` the prefix that holds `header` and one of the remaining arguments, and that
# file in `variable`_FILE. The choice stands until the file has gone.
function(spvmend_find_dependency variable folder package header)
  if(EXISTS "${${variable}_FILE}")
    return()
  endif()
  set(private "${SPVMEND_DEPS}/${folder}")
  set(found "")
  foreach(prefix IN LISTS ${variable} named_prefixes CMAKE_PREFIX_PATH ITEMS /usr/local /usr "${private}")
    if(EXISTS "${prefix}/${header}")
      spvmend_find_recent(found "${prefix}" ${ARGN})
    endif()
    if(found)
      set(chosen "${prefix}")
      break()
    endif()
  endforeach()
  if(NOT found AND NOT CMAKE_HOST_WIN32)
    execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/conda-install.sh" "${private}" ${package})
    spvmend_find_recent(found "${private}" ${ARGN})
    set(chosen "${private}")
  endif()
  if(NOT found)
    message(FATAL_ERROR "The build needs ${package} or later. The Vulkan SDK 1.4.350 has it: "
                        "set VULKAN_SDK, or set SPIRV_PREFIX to another copy.")
  endif()
  set(${variable} "${chosen}" CACHE PATH "The prefix of ${package} or later" FORCE)
  set(${variable}_FILE "${found}" CACHE INTERNAL "")
endfunction()

file(TO_CMAKE_PATH "$ENV{SPIRV_PREFIX}" named_prefix)
file(TO_CMAKE_PATH "$ENV{VULKAN_SDK}" sdk_prefix)
set(named_prefixes ${named_prefix} ${sdk_prefix})

set(grammar include/spirv/unified1/spirv.core.grammar.json)
spvmend_find_dependency(SPVMEND_SPIRV_HEADERS headers ${spirv_headers_package} ${grammar} ${grammar})

if(SPVMEND_VALIDATOR)
  set(candidates)
  foreach(name libSPIRV-Tools.a libSPIRV-Tools-shared.so libSPIRV-Tools-shared.dylib)
    list(APPEND candidates lib/${name} lib64/${name} lib/${CMAKE_LIBRARY_ARCHITECTURE}/${name})
  endforeach()
  # A build for Windows takes only the header, so a copy for any system will do.
  if(WIN32)
    list(APPEND candidates bin/SPIRV-Tools-shared.dll)
  endif()
  spvmend_find_dependency(SPVMEND_SPIRV_TOOLS tools ${spirv_tools_package}
                          include/spirv-tools/libspirv.h ${candidates})
endif()

# How spvmend's sources are compiled, and the functions that make targets of them.

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Debug, Release, RelWithDebInfo or MinSizeRel" FORCE)
endif()

# These hold for this folder's targets alone, whatever a project that includes us has chosen.
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 11)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD OFF)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF) # see core.cmake

# The programs and libraries find spvmend-tools/ beside them.
set(output_folder "${PROJECT_BINARY_DIR}")
if(CMAKE_CONFIGURATION_TYPES)
  string(APPEND output_folder "/$<CONFIG>")
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${output_folder}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${output_folder}")
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY "${output_folder}")

# --- The grammar's tables ---

set(generated "${PROJECT_BINARY_DIR}/generated")
file(GLOB grammar_inputs CONFIGURE_DEPENDS scripts/generate_*.py src/spirv/*.txt)
# The copy of spirv/ keeps the rest of a system's include folder out of a cross build.
add_custom_command(OUTPUT "${generated}/grammar_kinds.h"
  COMMAND "${CMAKE_COMMAND}" -E copy_directory "${SPVMEND_SPIRV_HEADERS}/include/spirv"
          "${generated}/khronos/spirv"
  COMMAND Python3::Interpreter "${PROJECT_SOURCE_DIR}/scripts/generate_grammar.py"
          "${SPVMEND_SPIRV_HEADERS}/include" "${generated}"
  DEPENDS ${grammar_inputs} "${SPVMEND_SPIRV_HEADERS_FILE}"
  VERBATIM)
add_custom_target(spvmend-grammar DEPENDS "${generated}/grammar_kinds.h")

# --- Flags ---

set(include_folders . include src passes)
list(TRANSFORM include_folders PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE include_paths)
# passes/debug/debug.h would hide a header of GCC's C++ library.
list(TRANSFORM include_paths REPLACE ".*/passes$" "$<$<COMPILE_LANGUAGE:C>:\\0>")

# Every target of ours links this privately.
add_library(spvmend-settings INTERFACE)
add_dependencies(spvmend-settings spvmend-grammar)
target_include_directories(spvmend-settings INTERFACE ${include_paths} "${generated}")
target_include_directories(spvmend-settings SYSTEM INTERFACE "${generated}/khronos")

# Folding must round as the shader would, so the compiler may not fuse or regroup operations.
if(MSVC)
  target_compile_options(spvmend-settings INTERFACE /W3 /utf-8 /fp:precise
    $<$<C_COMPILER_ID:Clang>:/clang:-ffp-contract=off>)
  target_compile_definitions(spvmend-settings INTERFACE _CRT_SECURE_NO_WARNINGS
                             _CRT_NONSTDC_NO_WARNINGS)
else()
  set(warnings -Wall -Wextra)
  set(code_flags -fno-fast-math -ffp-contract=off -ffunction-sections -fdata-sections)
  target_compile_options(spvmend-settings INTERFACE ${warnings} ${code_flags})
  target_link_options(spvmend-settings INTERFACE
                      LINKER:$<IF:$<BOOL:${APPLE}>,-dead_strip,--gc-sections>)
endif()

if(WIN32)
  set(system_libraries shell32)
elseif(APPLE)
  set(system_libraries iconv)
else()
  set(system_libraries m ${CMAKE_DL_LIBS} -pthread)
endif()
target_link_libraries(spvmend-settings INTERFACE ${system_libraries})

# The command that links objects into one object.
separate_arguments(compiler_arguments NATIVE_COMMAND "${CMAKE_C_COMPILER_ARG1}")
set(merge_objects "${CMAKE_C_COMPILER}" ${compiler_arguments} -r -nostdlib)

# --- Targets ---

# spvmend_sources(<variable> <folder>...) lists the sources in and below the folders. Each build
# looks again, so that it finds a new file.
function(spvmend_sources variable)
  list(TRANSFORM ARGN APPEND /*.c OUTPUT_VARIABLE c_patterns)
  list(TRANSFORM ARGN APPEND /*.cpp OUTPUT_VARIABLE cxx_patterns)
  file(GLOB_RECURSE sources RELATIVE "${PROJECT_SOURCE_DIR}" CONFIGURE_DEPENDS
       ${c_patterns} ${cxx_patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# spvmend_objects(<name> <source>...) compiles sources once for the targets that link <name>.
function(spvmend_objects name)
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${ARGN})
  target_link_libraries(${name} PRIVATE spvmend-settings)
endfunction()

# spvmend_executable(<name> <source>...) links sources with all of spvmend but its programs.
function(spvmend_executable name)
  add_executable(${name} ${ARGN} ${core_objects})
  target_link_libraries(${name} PRIVATE spvmend-settings spvmend-console)
  add_dependencies(${name} spvmend-core-objects spvmend-tools)
endfunction()

# spvmend_program(<name> <folder>...) is an executable that users get. `programs` lists them.
macro(spvmend_program name)
  spvmend_sources(program_sources ${ARGN})
  spvmend_executable(${name} ${program_sources})
  list(APPEND programs ${name})
endmacro()
set(programs)

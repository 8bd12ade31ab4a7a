# Compiles core_sources. A target that uses them takes `core_objects` among its sources, and
# depends on spvmend-core-objects.

# With link-time optimization the core becomes one ordinary object. So it is optimized once for all
# that link it, and a client of the static library needs no particular compiler.
set(lto_compile_flags -flto)
set(lto_link_flags -flto)
if(CMAKE_C_COMPILER_ID STREQUAL GNU)
  set(lto_link_flags -flto=auto -flinker-output=nolto-rel)
endif()

if(SPVMEND_LTO AND CMAKE_EXECUTABLE_FORMAT STREQUAL ELF)
  include(CheckSourceCompiles)
  set(CMAKE_REQUIRED_FLAGS ${lto_compile_flags})
  set(CMAKE_REQUIRED_LINK_OPTIONS -r -nostdlib ${lto_link_flags})
  check_source_compiles(C "int main(void) { return 0; }" SPVMEND_LTO_WORKS)
  unset(CMAKE_REQUIRED_FLAGS)
  unset(CMAKE_REQUIRED_LINK_OPTIONS)
endif()

spvmend_objects(spvmend-core ${core_sources})

if(NOT SPVMEND_LTO OR NOT SPVMEND_LTO_WORKS)
  set(core_objects $<TARGET_OBJECTS:spvmend-core>)
  add_custom_target(spvmend-core-objects)
  add_dependencies(spvmend-core-objects spvmend-core)
  return()
endif()

target_compile_options(spvmend-core PRIVATE ${lto_compile_flags})

set(core_objects "${PROJECT_BINARY_DIR}/core${CMAKE_C_OUTPUT_EXTENSION}")
separate_arguments(user_flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
add_custom_command(OUTPUT "${core_objects}"
  COMMAND ${merge_objects} ${user_flags} ${code_flags} -fPIC ${lto_link_flags}
          $<TARGET_OBJECTS:spvmend-core> -o "${core_objects}"
  DEPENDS spvmend-core $<TARGET_OBJECTS:spvmend-core>
  COMMENT "Optimizing the core as a whole"
  COMMAND_EXPAND_LISTS VERBATIM)
add_custom_target(spvmend-core-objects DEPENDS "${core_objects}")

# Targets for work on spvmend itself. Their plain names would clash in a project that includes us.

add_custom_target(programs)
add_dependencies(programs ${programs})
add_custom_target(libraries)
add_dependencies(libraries ${libraries} ${compat_libraries})

# --- Fuzzing, with the flags that `make fuzzer` gives ---

set(fuzz_target test/fuzz/target.c test/fuzz/mutator.c)
spvmend_executable(fuzzer EXCLUDE_FROM_ALL ${fuzz_target})
target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
spvmend_executable(sweep EXCLUDE_FROM_ALL ${fuzz_target} test/fuzz/sweep.c)

# --- Benchmarks ---

if(SPVMEND_VALIDATOR AND NOT WIN32)
  add_executable(measure EXCLUDE_FROM_ALL bench/measure.c)
  target_link_libraries(measure PRIVATE spvmend-settings)

  get_filename_component(peer_folder "${SPVMEND_SPIRV_TOOLS_FILE}" DIRECTORY)
  spvmend_executable(in-process EXCLUDE_FROM_ALL bench/in_process.c)
  target_compile_options(in-process PRIVATE "-idirafter${SPVMEND_SPIRV_TOOLS}/include")
  target_link_directories(in-process PRIVATE "${peer_folder}")
  target_link_libraries(in-process PRIVATE -lSPIRV-Tools-opt -lSPIRV-Tools)
  set_target_properties(in-process PROPERTIES LINKER_LANGUAGE CXX)

  spvmend_executable(variant EXCLUDE_FROM_ALL bench/variant.c)

  set_target_properties(measure in-process variant PROPERTIES RUNTIME_OUTPUT_DIRECTORY bench)
  add_custom_target(bench-tools)
  add_dependencies(bench-tools programs measure in-process variant)
endif()

if(SPVMEND_TESTS)
  include(cmake/tests.cmake)
endif()

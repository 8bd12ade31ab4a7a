# The programs that test/run.py needs. The target test-tools builds them all, into test/.

set(test_prefix "${SPVMEND_DEPS}/test")
execute_process(COMMAND_ERROR_IS_FATAL ANY
  COMMAND "${PROJECT_SOURCE_DIR}/scripts/find-test-tools.sh" "${test_prefix}"
          ${spirv_tools_package} glslang=16.6 mesa-lavapipe=26.2 check=0.15.2
          libvulkan-loader=1.4.341 libvulkan-headers=1.4.341 json-c=0.18)

set(test_roots "${test_prefix}" ${sdk_prefix})
list(TRANSFORM test_roots APPEND /include OUTPUT_VARIABLE test_includes)
list(TRANSFORM test_roots APPEND /lib OUTPUT_VARIABLE test_libraries)
add_library(test-settings INTERFACE)
target_include_directories(test-settings SYSTEM INTERFACE ${test_includes})
target_link_directories(test-settings INTERFACE ${test_libraries})

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/test")
add_custom_target(test-tools)
add_dependencies(test-tools programs libraries)

# A test program finds SPIRV-Tools as the real ones do.
file(MAKE_DIRECTORY "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
file(CREATE_LINK ../spvmend-tools "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/spvmend-tools" SYMBOLIC)

# --- Unit tests: a program for each test/unit/*_test.c ---

if(EXISTS "${test_prefix}/include/check.h")
  set(check_LDFLAGS -lcheck)
else()
  # Debian ships Check only as a static library, whose needs pkg-config knows.
  find_package(PkgConfig REQUIRED)
  pkg_check_modules(check REQUIRED check)
endif()

spvmend_sources(unit_helpers test/unit)
set(unit_suites ${unit_helpers})
list(FILTER unit_suites INCLUDE REGEX "_test\\.c$")
list(REMOVE_ITEM unit_helpers ${unit_suites})
spvmend_objects(unit-helpers ${unit_helpers})
target_link_libraries(unit-helpers PUBLIC test-settings ${check_LDFLAGS})

foreach(suite IN LISTS unit_suites)
  get_filename_component(name ${suite} NAME_WE)
  spvmend_executable(${name} EXCLUDE_FROM_ALL ${suite})
  target_link_libraries(${name} PRIVATE unit-helpers)
  add_dependencies(test-tools ${name})
endforeach()

spvmend_executable(specialize EXCLUDE_FROM_ALL test/tools/specialize.c)
spvmend_sources(generator_sources test/generate)
spvmend_executable(generate EXCLUDE_FROM_ALL ${generator_sources})
add_dependencies(test-tools specialize generate)

# --- Programs that run shaders ---

# They are built without sanitizers, which would report on the driver.
function(spvmend_vulkan_program name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all)
  target_link_libraries(${name} PRIVATE spvmend-settings test-settings -lvulkan)
  add_dependencies(test-tools ${name})
endfunction()

spvmend_vulkan_program(run-shader test/tools/run_shader.c)
spvmend_vulkan_program(draw test/tools/draw.c)
spvmend_vulkan_program(gpu-compile test/tools/gpu_compile.c)

spvmend_sources(demo_sources examples/vulkan)
spvmend_vulkan_program(demo-vulkan ${demo_sources})
target_link_libraries(demo-vulkan PRIVATE -ljson-c)

# --- Hosts of the compatibility library ---

# Other builds of these compilers hold spirv-opt's code themselves. Their tests skip without them.
if(NOT EXISTS "${SPVMEND_DEPS}/compilers/bin/glslc")
  execute_process(COMMAND "${PROJECT_SOURCE_DIR}/scripts/conda-install.sh"
                  "${SPVMEND_DEPS}/compilers" ${spirv_tools_package} glslang=16.6 shaderc=2026.3)
endif()

set(host_tools "${SPVMEND_DEPS}/compilers/lib/libSPIRV-Tools.so")
if(TARGET spvmend-compat AND EXISTS "${host_tools}")
  spvmend_objects(compat-host-objects test/compat/host.cpp)
  target_include_directories(compat-host-objects SYSTEM PRIVATE "${SPVMEND_SPIRV_TOOLS}/include")
  set_target_properties(compat-host-objects PROPERTIES CXX_STANDARD 17)
  foreach(kind "" -static)
    add_executable(compat-host${kind} EXCLUDE_FROM_ALL $<TARGET_OBJECTS:compat-host-objects>)
    target_link_libraries(compat-host${kind} PRIVATE spvmend-compat${kind} "${host_tools}" -ldl)
    # The C flags name the sanitizers that the engine was compiled for.
    set_target_properties(compat-host${kind} PROPERTIES LINKER_LANGUAGE C)
    add_dependencies(test-tools compat-host${kind})
  endforeach()
endif()

# --- The flags for `make tidy` ---

# .clang-tidy picks our headers by their relative paths.
list(TRANSFORM include_folders PREPEND -I OUTPUT_VARIABLE own_includes)
list(TRANSFORM test_includes PREPEND -isystem OUTPUT_VARIABLE other_includes)
string(JOIN "\"\n\"" tidy_flags -std=c11 ${warnings} ${own_includes} "-I${generated}"
       "-isystem${generated}/khronos" ${other_includes} "-idirafter${SPVMEND_SPIRV_TOOLS}/include")
file(WRITE "${PROJECT_BINARY_DIR}/tidy-flags" "\"${tidy_flags}\"\n")

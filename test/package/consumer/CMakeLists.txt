# A project that uses spvmend, installed or as a source tree. scripts/check-package.sh builds it.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

if(SPVMEND_SOURCE)
  include(FetchContent)
  FetchContent_Declare(spvmend SOURCE_DIR "${SPVMEND_SOURCE}")
  FetchContent_MakeAvailable(spvmend)
else()
  find_package(spvmend 1.0 REQUIRED)
endif()

add_executable(shared embed.c)
target_link_libraries(shared spvmend::spvmend)

# As C++, which the header must serve too.
configure_file(embed.c embed.cpp COPYONLY)
add_executable(static embed.cpp)
target_link_libraries(static spvmend::static)

spvmend_add_shader(shaders SOURCE raw.spv OUTPUT shaders/shader.spv HEAP_REPORT shaders/report.json
                   FLAGS --legalize-hlsl --descriptor-heap -O)

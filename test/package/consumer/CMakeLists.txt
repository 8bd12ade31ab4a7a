# A project that uses the installed package. scripts/check-package.sh builds it.
cmake_minimum_required(VERSION 3.21)
project(consumer C CXX)

find_package(spvmend 1.0 REQUIRED)

add_executable(shared embed.c)
target_link_libraries(shared spvmend::spvmend)

# As C++, which the header must serve too.
configure_file(embed.c embed.cpp COPYONLY)
add_executable(static embed.cpp)
target_link_libraries(static spvmend::static)

spvmend_add_shader(shaders SOURCE raw.spv OUTPUT shaders/shader.spv HEAP_REPORT shaders/report.json
                   FLAGS --legalize-hlsl --descriptor-heap -O)

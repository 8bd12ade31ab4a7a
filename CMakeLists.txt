# The one description of the build. docs/building.md explains the targets and options.
cmake_minimum_required(VERSION 3.21)

if(CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_CURRENT_BINARY_DIR)
  message(FATAL_ERROR "A build here would overwrite the Makefile. Run: cmake -B build")
endif()

file(STRINGS include/spvmend.h version_line REGEX "define SPVMEND_VERSION ")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(spvmend VERSION ${version} LANGUAGES C)

option(SPVMEND_VALIDATOR "Validate, assemble and disassemble with SPIRV-Tools" ON)
option(SPVMEND_LTO "Optimize at link time, where the compiler can" ${PROJECT_IS_TOP_LEVEL})
option(SPVMEND_INSTALL "Add spvmend to the installation" ${PROJECT_IS_TOP_LEVEL})
option(SPVMEND_TESTS "Add the test programs, and fetch what they need" OFF)

include(cmake/dependencies.cmake)
include(cmake/compiling.cmake)
include(cmake/validator.cmake)

# A folder brings all the sources in and below it, so a new file needs no line here.
spvmend_sources(core_sources
  driver passes src/analysis src/eval src/ir check src/spirv src/input src/text src/support src/os)
list(APPEND core_sources ${tools_sources})
include(cmake/core.cmake)

# What the programs have besides the library's code.
spvmend_sources(console_sources src/console)
spvmend_objects(spvmend-console ${console_sources} ${program_finder})

include(cmake/libraries.cmake)
include(cmake/compat.cmake)

# Each line builds and installs a program, from the folders that it names.
spvmend_program(spvmend src/cli)
spvmend_program(spvmend-reduce reduce)
spvmend_program(spvmend-compare compare)
spvmend_program(spvmend-dxc dxc)

add_executable(spvmend::command ALIAS spvmend)
add_executable(spvmend::dxc ALIAS spvmend-dxc)
include(packaging/spvmendShaders.cmake)

if(SPVMEND_INSTALL)
  include(cmake/install.cmake)
endif()
if(PROJECT_IS_TOP_LEVEL)
  include(cmake/development.cmake)
endif()

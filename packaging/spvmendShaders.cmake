# spvmend_add_shader(<target> SOURCE <file> [OUTPUT <file>] [FLAGS <flag>...]
#                    [HEAP_REPORT <file>] [PROFILE <profile> [DXC_FLAGS <flag>...]])
#
# Builds a shader before <target>, which becomes a target of the default build if there is none of
# that name. With PROFILE, SOURCE is HLSL and goes through DXC (SPVMEND_DXC) first; without, it is
# SPIR-V in any form. OUTPUT defaults to the source's name with .spv, in the current binary folder.
# FLAGS default to --legalize-hlsl -O.
cmake_policy(VERSION 3.21) # for depfiles in every generator

function(spvmend_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 shader "" "SOURCE;OUTPUT;HEAP_REPORT;PROFILE"
                        "FLAGS;DXC_FLAGS")
  if(NOT shader_SOURCE OR shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: spvmend_add_shader(<target> SOURCE <file> [OUTPUT <file>] ...)")
  endif()
  if(NOT shader_OUTPUT)
    get_filename_component(stem "${shader_SOURCE}" NAME_WLE)
    set(shader_OUTPUT "${stem}.spv")
  endif()
  if(NOT shader_FLAGS)
    set(shader_FLAGS --legalize-hlsl -O)
  endif()
  get_filename_component(source "${shader_SOURCE}" ABSOLUTE)
  get_filename_component(output "${shader_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(source STREQUAL output)
    message(FATAL_ERROR "spvmend_add_shader would overwrite ${source}; give it an OUTPUT")
  endif()
  get_filename_component(folder "${output}" DIRECTORY)
  set(folders "${folder}")

  set(report)
  if(shader_HEAP_REPORT)
    get_filename_component(report "${shader_HEAP_REPORT}" ABSOLUTE
                           BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(folder "${report}" DIRECTORY)
    list(APPEND folders "${folder}")
    list(APPEND shader_FLAGS "--heap-report=${report}")
  endif()

  set(module "${source}")
  set(compile)
  set(depfile)
  if(shader_PROFILE)
    find_program(SPVMEND_DXC dxc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
    if(NOT SPVMEND_DXC)
      message(FATAL_ERROR "${shader_SOURCE} needs DXC; put it on PATH or set SPVMEND_DXC")
    endif()
    if(NOT shader_DXC_FLAGS MATCHES "-fspv-target-env")
      list(APPEND shader_DXC_FLAGS -fspv-target-env=vulkan1.3)
    endif()
    set(module "${output}.raw")
    set(dxc "${SPVMEND_DXC}" -spirv -fcgl -Vd -T ${shader_PROFILE} ${shader_DXC_FLAGS} "${source}")
    # With -MF, DXC lists what the source includes and compiles nothing.
    set(compile COMMAND ${dxc} -MF "${output}.d" -Fo "${output}" COMMAND ${dxc} -Fo "${module}")
    set(depfile DEPFILE "${output}.d")
  endif()

  add_custom_command(OUTPUT "${output}" ${report}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    ${compile}
    COMMAND spvmend::command ${shader_FLAGS} "${module}" -o "${output}"
    DEPENDS "${source}" "$<TARGET_FILE:spvmend::command>"
    ${depfile}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
    COMMENT "Building shader ${shader_OUTPUT}"
    VERBATIM)

  # A target of its own, because a custom command is visible only within its folder.
  string(MD5 key "${output}")
  add_custom_target(spvmend_shader_${key} DEPENDS "${output}")
  if(NOT TARGET ${target})
    add_custom_target(${target} ALL)
  endif()
  add_dependencies(${target} spvmend_shader_${key})
endfunction()

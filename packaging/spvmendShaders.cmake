# spvmend_add_shader(<target> SOURCE <file> [OUTPUT <file>] [FLAGS <flag>...] [HEAP_REPORT <file>]
#                    [PROFILE <profile> [DXC_FLAGS <flag>...]] [GLSL_FLAGS <flag>...])
#
# Builds a shader before <target>, which becomes a target of the default build if there is none of
# that name. SOURCE is one of:
#
#   HLSL    with PROFILE. It goes through spvmend-dxc and DXC (SPVMEND_DXC), with DXC_FLAGS, and
#           FLAGS add to what those ask for.
#   GLSL    by its extension, such as .frag or .glsl. It goes through glslang (SPVMEND_GLSLANG),
#           with GLSL_FLAGS, and FLAGS default to -O.
#   SPIR-V  in any form. FLAGS default to --legalize-hlsl -O.
#
# HLSL and GLSL are compiled and validated for Vulkan 1.3, unless their flags name another target.
# OUTPUT defaults to the source's name with .spv, in the current binary folder; GLSL keeps its stage
# in that name.
cmake_policy(VERSION 3.21) # for depfiles in every generator

# Each of these three sets `commands`, from the variables of spvmend_add_shader.

function(_spvmend_hlsl_commands)
  find_program(SPVMEND_DXC dxc HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
  if(NOT SPVMEND_DXC)
    message(FATAL_ERROR "${shader_SOURCE} needs DXC; put it on PATH or set SPVMEND_DXC")
  endif()
  if(NOT shader_DXC_FLAGS MATCHES "-fspv-target-env")
    list(APPEND shader_DXC_FLAGS -fspv-target-env=vulkan1.3)
  endif()
  set(dxc "${CMAKE_COMMAND}" -E env "SPVMEND_DXC=${SPVMEND_DXC}" "$<TARGET_FILE:spvmend::dxc>"
          -spirv -T ${shader_PROFILE} ${shader_DXC_FLAGS} "${source}" -Fo "${output}")
  # With -MF, DXC lists what the source includes and compiles nothing.
  set(commands COMMAND ${dxc} -MF "${output}.d" COMMAND ${dxc} ${shader_FLAGS} ${report_flag}
      PARENT_SCOPE)
endfunction()

function(_spvmend_glsl_commands)
  find_program(SPVMEND_GLSLANG NAMES glslang glslangValidator HINTS ENV VULKAN_SDK PATH_SUFFIXES bin)
  if(NOT SPVMEND_GLSLANG)
    message(FATAL_ERROR "${shader_SOURCE} needs glslang; put it on PATH or set SPVMEND_GLSLANG")
  endif()
  if(NOT shader_FLAGS)
    set(shader_FLAGS -O)
  endif()
  # glslang takes a Vulkan version, a SPIR-V version, or both.
  if(NOT shader_GLSL_FLAGS MATCHES "--target-env")
    list(APPEND shader_GLSL_FLAGS --target-env vulkan1.3)
  endif()
  set(minor 0)
  if(shader_GLSL_FLAGS MATCHES "--target-env;vulkan1\\.([0-9])")
    set(minor ${CMAKE_MATCH_1})
  endif()
  set(target_env vulkan1.${minor})
  if(shader_GLSL_FLAGS MATCHES "--target-env;opengl")
    set(target_env opengl4.5)
  elseif(shader_GLSL_FLAGS MATCHES "--target-env;spirv1\\.([1-6])")
    # The first Vulkan to take each version of SPIR-V.
    set(firsts vulkan1.0 vulkan1.1 vulkan1.1 vulkan1.1 vulkan1.1spv1.4 vulkan1.2 vulkan1.3)
    list(GET firsts ${CMAKE_MATCH_1} first)
    if(first STRGREATER target_env)
      set(target_env ${first})
    endif()
  endif()
  set(client -V)
  if(target_env MATCHES "^opengl")
    set(client -G)
  endif()
  # In GLSL each block names its own layout, and scalar is the loosest that one can name.
  set(commands
      COMMAND "${SPVMEND_GLSLANG}" ${client} --quiet ${shader_GLSL_FLAGS} "${source}" -o "${output}.raw"
              --depfile "${output}.d"
      COMMAND spvmend::command --target-env=${target_env} --scalar-block-layout ${shader_FLAGS}
              ${report_flag} "${output}.raw" -o "${output}"
      PARENT_SCOPE)
endfunction()

function(_spvmend_spirv_commands)
  if(NOT shader_FLAGS)
    set(shader_FLAGS --legalize-hlsl -O)
  endif()
  set(commands COMMAND spvmend::command ${shader_FLAGS} ${report_flag} "${source}" -o "${output}"
      PARENT_SCOPE)
endfunction()

function(spvmend_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 shader "" "SOURCE;OUTPUT;HEAP_REPORT;PROFILE"
                        "FLAGS;DXC_FLAGS;GLSL_FLAGS")
  if(NOT shader_SOURCE OR shader_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: spvmend_add_shader(<target> SOURCE <file> [OUTPUT <file>] ...)")
  endif()
  set(is_glsl FALSE)
  if(NOT shader_PROFILE AND shader_SOURCE MATCHES
     "\\.(glsl|vert|tesc|tese|geom|frag|comp|task|mesh|rgen|rint|rahit|rchit|rmiss|rcall)$")
    set(is_glsl TRUE)
  endif()
  if(NOT shader_OUTPUT)
    get_filename_component(stem "${shader_SOURCE}" NAME_WLE)
    if(is_glsl AND NOT shader_SOURCE MATCHES "\\.glsl$")
      get_filename_component(stem "${shader_SOURCE}" NAME)
    endif()
    set(shader_OUTPUT "${stem}.spv")
  endif()
  get_filename_component(source "${shader_SOURCE}" ABSOLUTE)
  get_filename_component(output "${shader_OUTPUT}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
  if(source STREQUAL output)
    message(FATAL_ERROR "spvmend_add_shader would overwrite ${source}; give it an OUTPUT")
  endif()
  get_filename_component(folder "${output}" DIRECTORY)
  set(folders "${folder}")

  set(report)
  set(report_flag)
  if(shader_HEAP_REPORT)
    get_filename_component(report "${shader_HEAP_REPORT}" ABSOLUTE
                           BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")
    get_filename_component(folder "${report}" DIRECTORY)
    list(APPEND folders "${folder}")
    set(report_flag "--heap-report=${report}")
  endif()

  set(outputs "${output}" ${report})
  set(depfile DEPFILE "${output}.d")
  set(program spvmend::command)
  if(shader_PROFILE)
    _spvmend_hlsl_commands()
    set(program spvmend::dxc)
  elseif(is_glsl)
    _spvmend_glsl_commands()
    list(PREPEND outputs "${output}.raw") # the target in glslang's depfile
  else()
    _spvmend_spirv_commands()
    set(depfile)
  endif()

  add_custom_command(OUTPUT ${outputs}
    COMMAND "${CMAKE_COMMAND}" -E make_directory ${folders}
    ${commands}
    DEPENDS "${source}" ${program} "$<TARGET_FILE:${program}>"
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

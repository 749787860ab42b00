# pka_add_kernels(<name> SOURCES <file>... [OUTPUT <file>] [TARGETS <target>...] [REQUIRED] [DEFINES <macro>...]
#                 [INCLUDE_DIRS <folder>...] [COMPILER <nvcc>] [OPTIONS <flag>...] [EMBED <target>])
#
# Adds the target <name>, which builds a bundle with `pka build`. Its property PKA_BUNDLE is the bundle's path.
# docs/kernels.md describes the arguments.
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.21...3.25)

set(PKA_KERNEL_TARGETS "" CACHE STRING "Targets of the bundles that name none; empty for those of `pka build`")
set(PKA_KERNEL_TOOL "" CACHE FILEPATH "A pka command to build bundles with, in place of this package's own")

function(pka_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "REQUIRED" "OUTPUT;EMBED" "SOURCES;TARGETS;DEFINES;INCLUDE_DIRS;COMPILER;OPTIONS")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_SOURCES)
    message(FATAL_ERROR "pka_add_kernels(${name}) needs SOURCES, and does not take '${arg_UNPARSED_ARGUMENTS}'")
  endif()
  if(arg_EMBED AND NOT TARGET "${arg_EMBED}")
    message(FATAL_ERROR "pka_add_kernels(${name} EMBED ${arg_EMBED}) must come after the command that defines "
                        "${arg_EMBED}, such as add_executable(${arg_EMBED} ...)")
  endif()
  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.pka")
  endif()
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE bundle)
  cmake_path(GET bundle PARENT_PATH bundle_folder)
  if(NOT arg_TARGETS)
    set(arg_TARGETS ${PKA_KERNEL_TARGETS})
  endif()

  set(sources)
  foreach(source IN LISTS arg_SOURCES)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    list(APPEND sources "${source}")
  endforeach()
  set(flags ${arg_OPTIONS})
  foreach(folder IN LISTS arg_INCLUDE_DIRS)
    cmake_path(ABSOLUTE_PATH folder NORMALIZE)
    list(APPEND flags -I "${folder}")
  endforeach()
  list(TRANSFORM arg_COMPILER PREPEND "--compiler=")
  list(TRANSFORM arg_DEFINES PREPEND "--define=")
  list(TRANSFORM arg_TARGETS PREPEND "--target=")
  list(APPEND flags ${arg_COMPILER} ${arg_DEFINES} ${arg_TARGETS})
  if(NOT arg_REQUIRED)
    list(APPEND flags --skip-missing)
  endif()

  # Naming the tool only in COMMAND orders it first, without rebuilding every bundle each time that it is relinked.
  # In pka's own tree, the compiler and its libraries are dependencies instead.
  set(tool pka::cli)
  if(PKA_KERNEL_TOOL)
    set(tool "${PKA_KERNEL_TOOL}")
  endif()
  get_property(tool_sources GLOBAL PROPERTY PKA_KERNEL_TOOL_SOURCES)
  set(depfile "${CMAKE_CURRENT_BINARY_DIR}/${name}.pka.d")
  add_custom_command(
    OUTPUT "${bundle}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${bundle_folder}"
    COMMAND "${tool}" build ${sources} -o "${bundle}" --depfile "${depfile}" ${flags}
    DEPENDS ${sources} ${tool_sources}
    DEPFILE "${depfile}"
    COMMENT "Building kernel bundle ${name}"
    VERBATIM)

  set(outputs "${bundle}")
  if(arg_EMBED)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${name}_embedded")
    set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/PkaKernelsEmbed.cmake")
    string(MAKE_C_IDENTIFIER "${name}_pka" symbol)
    get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
    if("C" IN_LIST languages)
      set(definition "${folder}/${name}.pka.c")
    elseif("CXX" IN_LIST languages)
      set(definition "${folder}/${name}.pka.cpp")
    else()
      message(FATAL_ERROR "pka_add_kernels(${name} EMBED) needs the C language; add enable_language(C)")
    endif()
    file(CONFIGURE OUTPUT "${folder}/${name}.pka.h" @ONLY CONTENT [[
/* The bundle @name@, for pkaModuleLoadData. Made by pka_add_kernels. */
#pragma once
#include <stddef.h>
#ifdef __cplusplus
extern "C" {
#endif
extern const unsigned char @symbol@[] __attribute__((visibility("hidden")));
extern const size_t @symbol@_size __attribute__((visibility("hidden")));
#ifdef __cplusplus
}
#endif
]])
    add_custom_command(
      OUTPUT "${definition}"
      COMMAND "${CMAKE_COMMAND}" "-DBUNDLE=${bundle}" "-DNAME=${name}" "-DSYMBOL=${symbol}" "-DOUTPUT=${definition}"
              -P "${script}"
      DEPENDS "${bundle}" "${script}"
      VERBATIM)
    list(APPEND outputs "${definition}")
    target_sources(${arg_EMBED} PRIVATE "${definition}")
    target_include_directories(${arg_EMBED} PRIVATE "${folder}")
  endif()

  add_custom_target(${name} ALL DEPENDS ${outputs})
  set_target_properties(${name} PROPERTIES PKA_BUNDLE "${bundle}")
  if(arg_EMBED)
    add_dependencies(${arg_EMBED} ${name})
  endif()
endfunction()

cmake_policy(POP)

# The driver is part of the pka command. The rest is the program pka-compiler, which alone needs LLVM.
set(folder "${PKA_PLUGIN_BUILD_DIR}/compiler")
set(installed "${PKA_PLUGIN_INSTALL_DIR}/compiler")

file(GLOB driver_sources CONFIGURE_DEPENDS driver/*.cpp)
add_library(pka_compiler_driver STATIC ${driver_sources})
target_link_libraries(pka_compiler_driver PUBLIC pka_image Threads::Threads PRIVATE nlohmann_json::nlohmann_json)
# The time goes to the programs that it runs.
target_compile_options(pka_compiler_driver PRIVATE -O0)
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE installed_in_full)
file(RELATIVE_PATH bin_to_compiler "${CMAKE_INSTALL_FULL_BINDIR}" "${installed_in_full}")
set_source_files_properties(driver/toolchain.cpp PROPERTIES COMPILE_DEFINITIONS
                            "PKA_BIN_TO_COMPILER=\"${bin_to_compiler}\";PKA_LLVM=\"${PKA_LLVM}\"")

if(NOT PKA_SANITIZE)  # such a build has no compiler to test it with
  add_subdirectory(run_time)
endif()

# The compiler finds its headers and libraries beside itself, in the build tree as in an installation.
set(products)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" include/*)
foreach(header IN LISTS headers)
  add_custom_command(OUTPUT "${folder}/${header}" DEPENDS ${header} COMMENT ""
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/${header}" "${folder}/${header}" VERBATIM)
  list(APPEND products "${folder}/${header}")
endforeach()
install(DIRECTORY include DESTINATION "${installed}" COMPONENT runtime)
add_custom_target(pka_compiler_headers DEPENDS ${products})
add_custom_target(pka_compiler_files ALL)
add_dependencies(pka_compiler_files pka_compiler_headers)

if(NOT PKA_BUILD_COMPILER)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS main.cpp ir/*.cpp frontend/*.cpp passes/*.cpp ptx/*.cpp nvidia/*.cpp amd/*.cpp
                                    program/*.cpp spirv/*.cpp host/*.cpp host/check/*.cpp host/vector/*.cpp)
add_executable(pka_compiler ${sources})
set_target_properties(pka_compiler PROPERTIES OUTPUT_NAME pka-compiler RUNTIME_OUTPUT_DIRECTORY "${folder}"
                      INSTALL_RPATH_USE_LINK_PATH ON)
# clang finds the front end's attribute in a registry that must be one and the same in both.
set_source_files_properties(frontend/declarations.cpp PROPERTIES COMPILE_OPTIONS -fvisibility=default)
set_source_files_properties(ir/machine.cpp PROPERTIES COMPILE_DEFINITIONS "PKA_LLVM_TOOLS=\"${PKA_LLVM}/bin\"")
target_include_directories(pka_compiler SYSTEM PRIVATE "${PKA_LLVM}/include" "${PKA_SPIRV_HEADERS}")
target_link_libraries(pka_compiler PRIVATE pka_compiler_driver "${PKA_LIBCLANG}" "${PKA_LIBLLVM}" "${PKA_SPIRV_TOOLS}")
# The time goes to LLVM, and its headers take twice as long to compile with optimisation.
target_compile_options(pka_compiler PRIVATE -O0)
target_precompile_headers(pka_compiler PRIVATE <llvm/Analysis/LoopInfo.h> <llvm/Analysis/ValueTracking.h> <llvm/IR/Dominators.h>
  <llvm/IR/IRBuilder.h> <llvm/IR/InstIterator.h> <llvm/IR/IntrinsicInst.h> <llvm/IR/Module.h> <llvm/Target/TargetMachine.h>
  <charconv> <map> <set> <span> <unordered_map>)
install(TARGETS pka_compiler RUNTIME DESTINATION "${installed}" COMPONENT runtime)

set(preludes)
foreach(standard c++14 c++17 c++20)
  set(files "${folder}/prelude.${standard}.pch" "${folder}/prelude.${standard}.conditions")
  add_custom_command(OUTPUT ${files} COMMAND pka_compiler --prelude ${standard} DEPENDS pka_compiler ${products}
    COMMENT "Precompiling the prelude for ${standard}" VERBATIM)
  list(APPEND preludes ${files})
endforeach()

set(families nvidia amd spirv host)
set(family_targets sm_90 gfx942 spirv64 host)
set(libraries)
foreach(family target IN ZIP_LISTS families family_targets)
  add_custom_command(OUTPUT "${folder}/${family}.bc"
    COMMAND pka_compiler --library ${target} "${CMAKE_CURRENT_SOURCE_DIR}/library/library.cu" "${folder}/${family}.bc"
    DEPENDS pka_compiler library/library.cu ${products} ${preludes} DEPFILE "${folder}/${family}.bc.d"
    COMMENT "Building the device library for ${family}" VERBATIM)
  list(APPEND libraries "${folder}/${family}.bc")
endforeach()
add_custom_target(pka_device_libraries DEPENDS ${libraries})
add_dependencies(pka_device_libraries pka_compiler_headers)
add_dependencies(pka_compiler_files pka_device_libraries)
install(FILES ${libraries} ${preludes} DESTINATION "${installed}" COMPONENT runtime)

# Bundles in this tree are rebuilt when one of these changes.
set_property(GLOBAL PROPERTY PKA_KERNEL_TOOL_SOURCES pka_compiler pka_device_libraries ${libraries})

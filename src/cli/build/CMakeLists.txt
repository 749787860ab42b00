add_library(pka_cli_build OBJECT
  command.cpp compile_amd.cpp compile_host.cpp compile_nvidia.cpp compile_spirv.cpp cpp_tokens.cpp host_rewrite.cpp
  host_shared_memory.cpp host_index_hint.cpp interruption.cpp job.cpp llvm_text.cpp spirv_instructions.cpp
  spirv_lockstep.cpp spirv_rewrite.cpp system.cpp toolchain.cpp)
target_link_libraries(pka_cli_build PUBLIC pka_image Threads::Threads)
# The time goes to the compilers that it runs.
target_compile_options(pka_cli_build PRIVATE -Og)
file(RELATIVE_PATH bin_to_include "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
set_source_files_properties(toolchain.cpp PROPERTIES COMPILE_DEFINITIONS "PKA_BIN_TO_INCLUDE=\"${bin_to_include}\"")
target_link_libraries(pka_cli PRIVATE pka_cli_build)

# The command finds the dialect's headers relative to itself, in the build tree as in an installation.
set(source_include "${PROJECT_SOURCE_DIR}/include")
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE "${source_include}" "${source_include}/pka/kernel/*.h")
foreach(header pka/kernel.h ${headers})
  configure_file("${source_include}/${header}" "${PROJECT_BINARY_DIR}/include/${header}" COPYONLY)
endforeach()
install(FILES "${source_include}/pka/kernel.h" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pka" COMPONENT runtime)
install(DIRECTORY "${source_include}/pka/kernel" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pka" COMPONENT runtime)
install(FILES "${PROJECT_SOURCE_DIR}/cmake/PkaKernels.cmake" "${PROJECT_SOURCE_DIR}/cmake/PkaKernelsEmbed.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/pka" COMPONENT development)

# Bundles in this tree are rebuilt when one of these changes.
file(GLOB tool_sources *.cpp "${PROJECT_SOURCE_DIR}/src/image/packing/*.cpp"
                             "${PROJECT_SOURCE_DIR}/src/image/formats/bundle*.cpp")
set_property(GLOBAL PROPERTY PKA_KERNEL_TOOL_SOURCES ${tool_sources})

add_library(pka_cli_cc OBJECT architectures.cpp command.cpp command_line.cpp flags.cpp job.cpp options.cpp words.cpp)
target_link_libraries(pka_cli_cc PRIVATE pka_compiler_driver pka)
# The time goes to the programs that it runs.
target_compile_options(pka_cli_cc PRIVATE -O0)
target_link_libraries(pka_cli PRIVATE pka_cli_cc)

# These make the compiler's folder look like a CUDA toolkit, for makefiles and CMake.
set(home "${PKA_PLUGIN_BUILD_DIR}/compiler")
set(installed "${PKA_PLUGIN_INSTALL_DIR}/compiler")
cmake_path(ABSOLUTE_PATH installed BASE_DIRECTORY "${CMAKE_INSTALL_PREFIX}" OUTPUT_VARIABLE installed_in_full)

set(to_bin ../../../../bin)
configure_file(nvcc.in "${home}/bin/nvcc" @ONLY)
file(RELATIVE_PATH to_bin "${installed_in_full}/bin" "${CMAKE_INSTALL_FULL_BINDIR}")
configure_file(nvcc.in nvcc @ONLY)
install(PROGRAMS "${CMAKE_CURRENT_BINARY_DIR}/nvcc" DESTINATION "${installed}/bin" COMPONENT development)

foreach(library libcudart.so libcudart_static.a libcudadevrt.a libcuda.so)
  file(CONFIGURE OUTPUT "${home}/lib64/${library}" CONTENT "INPUT(../../../libpka_cudart.so)\n")
endforeach()
configure_file(toolchain.cmake.in "${home}/toolchain.cmake" @ONLY)
install(DIRECTORY "${home}/lib64" DESTINATION "${installed}" COMPONENT development)
install(FILES "${home}/toolchain.cmake" DESTINATION "${installed}" COMPONENT development)

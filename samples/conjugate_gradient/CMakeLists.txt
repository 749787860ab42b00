if(NOT TARGET pka_fortran)
  message(STATUS "pka: leaving out the conjugate_gradient sample: it needs Fortran")
  return()
endif()

# The kernels are embedded in the program, and their typed stubs are generated again whenever they change.
add_executable(conjugate_gradient cg.f90 cg_stubs.f90 kernels.c)
target_link_libraries(conjugate_gradient PRIVATE pka::fortran pka::pka)
add_dependencies(conjugate_gradient pka_plugins)
pka_add_kernels(cg_kernels SOURCES cg.cu EMBED conjugate_gradient)
get_target_property(bundle cg_kernels PKA_BUNDLE)
add_custom_command(OUTPUT cg_stubs.f90 COMMAND pka::cli stubs "${bundle}" --lang fortran --module cg_stubs -o cg_stubs.f90
                   DEPENDS pka::cli cg_kernels "${bundle}" VERBATIM)
pka_add_test_on_devices(samples.conjugate_gradient DEVICES host cuda COMMAND conjugate_gradient 24)

if(CUDAToolkit_NVCC_EXECUTABLE)
  set(plain "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/conjugate_gradient_cuda")
  add_custom_command(OUTPUT "${plain}" DEPENDS cg_cuda.cu cg.cu VERBATIM
    COMMAND "${CUDAToolkit_NVCC_EXECUTABLE}" -O2 -arch=sm_75 "${CMAKE_CURRENT_SOURCE_DIR}/cg_cuda.cu" -o "${plain}")
  add_custom_target(conjugate_gradient_on_cuda ALL DEPENDS "${plain}")
  pka_add_test_on_devices(samples.conjugate_gradient_cuda DEVICES cuda COMMAND "${plain}" 24)
endif()

# Each subfolder is one sample, and uses the public headers alone.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/samples")

foreach(sample conjugate_gradient cublas heat_mpi mandelbrot solver transformer vector_add)
  add_subdirectory(${sample} ${sample}.dir)  # leaves the name itself free for the program
endforeach()

# scripts/benchmark measures these.
foreach(measured conjugate_gradient conjugate_gradient_on_cuda transformer_kernels)
  if(TARGET ${measured} AND TARGET pka_benchmarks)
    add_dependencies(pka_benchmarks ${measured})
  endif()
endforeach()

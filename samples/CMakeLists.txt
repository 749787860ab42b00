# Each subfolder is one sample, and uses the public headers alone.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/samples")

foreach(sample cublas heat_mpi mandelbrot solver vector_add)
  add_subdirectory(${sample} ${sample}.dir)  # leaves the name itself free for the program
endforeach()

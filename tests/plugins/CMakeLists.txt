# Each subfolder tests what one kind of plugin promises beyond the conformance suite.
find_package(Python3 REQUIRED COMPONENTS Interpreter)

foreach(folder cuda_like hip_nvidia intel_gpu level_zero opencl third_party)
  add_subdirectory(${folder})
endforeach()

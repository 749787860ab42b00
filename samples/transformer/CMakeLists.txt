if(NOT TARGET pka_python)
  message(STATUS "pka: leaving out the transformer sample: it needs the Python binding")
  return()
endif()

set(bundle "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/transformer.pka")
pka_add_kernels(transformer_kernels SOURCES transformer.cu OUTPUT "${bundle}")

get_target_property(python Python::Interpreter LOCATION)
pka_add_test_on_devices(samples.transformer DEVICES host cuda
  COMMAND "${python}" -B "${CMAKE_CURRENT_SOURCE_DIR}/generate.py" "${bundle}" --layers 2 --tokens 20
  ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python")

target_sources(pka_cli PRIVATE
  array_file.cpp bench.cpp built_in.cpp check.cpp info.cpp machine.cpp run.cpp run_arguments.cpp
  run_shape.cpp guarded_array.cpp data_formats.cpp kernel_indices.cpp scalars.cpp self_tests.cpp)

# nlohmann's JSON takes several times as long to compile with optimisation.
add_library(pka_cli_machine_json OBJECT machine_json.cpp)
target_compile_options(pka_cli_machine_json PRIVATE -O0)
target_link_libraries(pka_cli_machine_json PRIVATE pka_cpp pka_support nlohmann_json::nlohmann_json)
target_link_libraries(pka_cli PRIVATE pka_cli_machine_json pka_cpp ${CMAKE_DL_LIBS})

# The command builds this bundle, so it cannot embed it.
if(PKA_CAN_BUILD_KERNELS)
  pka_add_kernels(pka_self_test SOURCES built_in.cu OUTPUT "${PKA_PLUGIN_BUILD_DIR}/self_test.pka")
  install(FILES "${PKA_PLUGIN_BUILD_DIR}/self_test.pka" DESTINATION "${PKA_PLUGIN_INSTALL_DIR}" COMPONENT runtime)
endif()

add_library(pka_plugin_common STATIC boundary.cpp clang_options.cpp vendor_library.cpp)
target_link_libraries(pka_plugin_common PUBLIC pka_support Threads::Threads ${CMAKE_DL_LIBS})

# For the plugins that build SPIR-V.
add_library(pka_plugin_spirv STATIC intel_gpu.cpp spirv_module.cpp)
target_link_libraries(pka_plugin_spirv PUBLIC pka_image pka_plugin_common)

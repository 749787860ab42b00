add_library(pka_plugin_common STATIC boundary.cpp clang_options.cpp vendor_library.cpp)
target_link_libraries(pka_plugin_common PUBLIC pka_support Threads::Threads ${CMAKE_DL_LIBS})

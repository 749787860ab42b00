find_path(PKA_LEVEL_ZERO_INCLUDE_DIR level_zero/ze_api.h)
if(PKA_LEVEL_ZERO_INCLUDE_DIR)
  file(STRINGS "${PKA_LEVEL_ZERO_INCLUDE_DIR}/level_zero/ze_api.h" recent_enough REGEX "ZE_PCI_PROPERTIES_EXT_NAME")
endif()
if(NOT recent_enough)
  message(STATUS "pka: leaving out the Level Zero plugin: it needs the Level Zero headers, 1.3 or later (libze-dev)")
  return()
endif()

pka_add_plugin(level_zero adapter.cpp api.cpp device.cpp event.cpp kernel.cpp kernel_output.cpp module.cpp plugin.cpp
               queue.cpp signal_pool.cpp teardown.cpp)
target_link_libraries(pka_level_zero PRIVATE pka_plugin_spirv)
target_include_directories(pka_level_zero SYSTEM PRIVATE "${PKA_LEVEL_ZERO_INCLUDE_DIR}")

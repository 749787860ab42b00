# libpka's own copy and fill kernels. Without them it falls back to the drivers' calls.
if(PKA_CAN_BUILD_KERNELS)
  pka_add_kernels(pka_transfer_kernels SOURCES transfer.cu OUTPUT "${PKA_PLUGIN_BUILD_DIR}/transfer.pka")
  pka_add_kernels(pka_post_kernel SOURCES post.cu OUTPUT "${PKA_PLUGIN_BUILD_DIR}/post.pka")
  add_dependencies(pka_transfer_kernels pka_post_kernel)
  install(FILES "${PKA_PLUGIN_BUILD_DIR}/transfer.pka" "${PKA_PLUGIN_BUILD_DIR}/post.pka"
          DESTINATION "${PKA_PLUGIN_INSTALL_DIR}" COMPONENT runtime)
endif()

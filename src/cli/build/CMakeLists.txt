target_sources(pka_cli PRIVATE command.cpp)
target_link_libraries(pka_cli PRIVATE pka_compiler_driver)

install(FILES "${PROJECT_SOURCE_DIR}/cmake/PkaKernels.cmake" "${PROJECT_SOURCE_DIR}/cmake/PkaKernelsEmbed.cmake"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/pka" COMPONENT development)

# CUDA's runtime API over pka.h. Its headers are in src/compiler/include, since kernels' sources include them too.
file(GLOB sources CONFIGURE_DEPENDS api/*.cpp state/*.cpp)
add_library(pka_cudart SHARED ${sources})
add_library(pka::cudart ALIAS pka_cudart)
target_link_libraries(pka_cudart PRIVATE pka Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(pka_cudart PRIVATE .)
target_include_directories(pka_cudart PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src/compiler/include>"
                                             "$<INSTALL_INTERFACE:${PKA_PLUGIN_INSTALL_DIR}/compiler/include>")
# Programs pass any number as an enumeration, and get an error for it.
target_compile_options(pka_cudart PRIVATE -fno-semantic-interposition -fno-sanitize=enum)
# nodelete: exit handlers and pending host functions outlive a dlclose.
target_link_options(pka_cudart PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libpka_cudart.map"
                                       "LINKER:-z,nodelete" "LINKER:-Bsymbolic" "LINKER:--no-undefined-version")
set_target_properties(pka_cudart PROPERTIES EXPORT_NAME cudart VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  CXX_VISIBILITY_PRESET default INSTALL_RPATH "$ORIGIN" LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/libpka_cudart.map")

install(TARGETS pka_cudart EXPORT pkaTargets LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)

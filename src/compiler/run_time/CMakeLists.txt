# libpka_compile runs pka-compiler, and so links no LLVM. It is built even where that program is not, and then says so.
add_library(pka_compile SHARED api.cpp cache.cpp cache_folder.cpp compile.cpp compiler_process.cpp device_target.cpp
                               options.cpp)
add_library(pka::compile ALIAS pka_compile)
target_link_libraries(pka_compile PUBLIC pka PRIVATE pka_compiler_driver ${CMAKE_DL_LIBS})
target_link_options(pka_compile PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/libpka_compile.map"
                                        "LINKER:--as-needed")
# The time goes to the file system and to the compiler.
target_compile_options(pka_compile PRIVATE -O0)
set_target_properties(pka_compile PROPERTIES EXPORT_NAME compile INSTALL_RPATH "$ORIGIN" VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR} LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/libpka_compile.map")
install(TARGETS pka_compile EXPORT pkaTargets LIBRARY COMPONENT runtime NAMELINK_COMPONENT development)

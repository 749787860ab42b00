find_package(CLI11 2 REQUIRED)

add_executable(pka_cli files.cpp main.cpp outputs.cpp)
add_executable(pka::cli ALIAS pka_cli)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(pka_cli PROPERTIES OUTPUT_NAME pka EXPORT_NAME cli INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
target_link_libraries(pka_cli PRIVATE pka_image CLI11::CLI11)
# Parsing a command line is never hot, and CLI11 takes four times as long to compile with optimisation.
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
install(TARGETS pka_cli EXPORT pkaTargets RUNTIME COMPONENT runtime)

# Each folder adds its subcommands to pka_cli.
foreach(folder images build cc stubs devices)
  add_subdirectory(${folder})
endforeach()

# The static library comes first, so that an installation does not depend on one version of Boost. Some systems have
# only the shared one, and Boost's CMake package is often missing, so the files are looked for directly.
find_path(PKA_BOOST_INCLUDE_DIR boost/context/detail/fcontext.hpp HINTS ${Boost_ROOT} PATH_SUFFIXES include)
find_library(PKA_BOOST_CONTEXT NAMES libboost_context.a boost_context HINTS ${Boost_ROOT} PATH_SUFFIXES lib)
if(NOT PKA_BOOST_INCLUDE_DIR OR NOT PKA_BOOST_CONTEXT)
  message(STATUS "pka: leaving out the host plugin: Boost.Context was not found (install libboost-context-dev)")
  return()
endif()

add_library(pka_host_engine STATIC
  all_at_once.cpp block_state.cpp fiber_stacks.cpp grid.cpp machine.cpp memory.cpp module.cpp polling_blocks.cpp
  pool.cpp private_library.cpp spin.cpp system_library.cpp vector_code.cpp workspace.cpp)
target_link_libraries(pka_host_engine PUBLIC pka_image Threads::Threads
                                      PRIVATE "${PKA_BOOST_CONTEXT}" pka_hardware ${CMAKE_DL_LIBS})
target_include_directories(pka_host_engine SYSTEM PRIVATE "${PKA_BOOST_INCLUDE_DIR}")
# Kernels are not instrumented. If the code that switches between their stacks is not either, a sanitizer sees one
# ordinary thread, and needs no state for each of a block's thousand fibers.
if(PKA_SANITIZE)
  # Optimised, or the linker takes its uninstrumented copies of inline functions, atomics too, for the other files.
  set_source_files_properties(grid.cpp PROPERTIES COMPILE_OPTIONS "-fno-sanitize=all;-O2")
endif()

file(GLOB check_sources CONFIGURE_DEPENDS check/*.cpp)
pka_add_plugin(host ${check_sources} commands.cpp device.cpp plugin.cpp queue.cpp)
target_link_libraries(pka_host PRIVATE pka_host_engine)
# The pool's threads outlive any dlclose.
target_link_options(pka_host PRIVATE "LINKER:-z,nodelete")

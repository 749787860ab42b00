# Small pieces with no knowledge of devices or images, which every other folder may use.
add_library(pka_support STATIC cgroup.cpp cpus.cpp system_files.cpp thread.cpp)
target_include_directories(pka_support PUBLIC "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/src")
target_link_libraries(pka_support PRIVATE Threads::Threads ${CMAKE_DL_LIBS})

# Apart from the rest, so that only its users need hwloc.
add_library(pka_hardware STATIC hardware.cpp)
target_link_libraries(pka_hardware PUBLIC pka_support PkgConfig::hwloc)

# Libraries that more than one folder needs. A plugin looks for its vendor's headers itself.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc>=2)
find_package(CUDAToolkit QUIET)

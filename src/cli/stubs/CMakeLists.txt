target_sources(pka_cli PRIVATE c_stubs.cpp command.cpp fortran_stubs.cpp identifiers.cpp stubs.cpp)

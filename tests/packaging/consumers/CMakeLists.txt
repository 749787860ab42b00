# A project that knows pka only as an installed package.
cmake_minimum_required(VERSION 3.25)
project(consumers LANGUAGES C CXX)
if(WITH_FORTRAN)
  enable_language(Fortran)
  find_package(pka 1.0 REQUIRED COMPONENTS fortran)
  add_executable(from_fortran consumer.f90)
  target_link_libraries(from_fortran PRIVATE pka::fortran)
endif()
find_package(pka 1.0 REQUIRED COMPONENTS cli compile cpp)

pka_add_kernels(vector_add SOURCES vector_add.cu TARGETS host)

add_executable(from_c vector_add.c)
target_link_libraries(from_c PRIVATE pka::pka)

add_executable(from_cpp consumer.cpp)
target_link_libraries(from_cpp PRIVATE pka::cpp)

add_executable(compiling compiling.c)
target_link_libraries(compiling PRIVATE pka::compile)

add_custom_target(version COMMAND pka::cli --version)

find_package(Python3 REQUIRED COMPONENTS Interpreter)
set(drift_path "${CMAKE_CURRENT_SOURCE_DIR}:${PROJECT_SOURCE_DIR}/scripts/lib")  # for declared.py

add_subdirectory(cpp)
add_subdirectory(fortran)
add_subdirectory(python)

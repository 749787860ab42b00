# The package is laid out in <build>/python. It is installed only into a wheel, whose pka/ folder is the prefix.
if(PKA_SANITIZE)
  return()  # a sanitized library cannot be loaded into a plain interpreter
endif()

set(Python_FIND_UNVERSIONED_NAMES FIRST)
find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module GLOBAL)
if(Python_FOUND AND NOT nanobind_DIR)
  execute_process(COMMAND "${Python_EXECUTABLE}" -m nanobind --cmake_dir
    OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(Python_FOUND)
  find_package(nanobind CONFIG QUIET)
endif()
if(NOT nanobind_FOUND OR nanobind_VERSION VERSION_LESS 2.5)
  set(missing "Python 3.10 or later with its headers, and nanobind 2.5 or later")
  if(SKBUILD)
    message(FATAL_ERROR "The wheel needs ${missing}")
  endif()
  message(STATUS "pka: leaving out the Python binding: it needs ${missing}")
  return()
endif()

set(package_dir "${PROJECT_BINARY_DIR}/python/pka")
nanobind_add_module(pka_python NOMINSIZE NB_SUPPRESS_WARNINGS NB_DOMAIN pka
  src/arguments.cpp src/array_stream.cpp src/callbacks.cpp src/dlpack.cpp src/functions.cpp src/launches.cpp
  src/compile.cpp src/module.cpp src/objects.cpp src/waits.cpp)
target_link_libraries(pka_python PRIVATE pka_cpp pka_compile ${CMAKE_DL_LIBS})
set_target_properties(pka_python PROPERTIES
  OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package_dir}" INSTALL_RPATH "$ORIGIN/${CMAKE_INSTALL_LIBDIR}")
if(TARGET nanobind-static)
  target_compile_options(nanobind-static PRIVATE -w)
endif()

file(GLOB_RECURSE package_files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/pka"
  pka/*.py pka/*.pyi pka/py.typed)
foreach(file IN LISTS package_files)
  add_custom_command(OUTPUT "${package_dir}/${file}" DEPENDS "pka/${file}"
    COMMAND "${CMAKE_COMMAND}" -E copy "${CMAKE_CURRENT_SOURCE_DIR}/pka/${file}" "${package_dir}/${file}" VERBATIM)
endforeach()
list(TRANSFORM package_files PREPEND "${package_dir}/")
add_custom_target(pka_python_files DEPENDS ${package_files})
add_dependencies(pka_python pka_python_files)

if(SKBUILD)
  install(TARGETS pka_python LIBRARY DESTINATION . COMPONENT python)
  # A wheel holds no symbolic links, so each library's one file bears its soname.
  get_target_property(soversion pka SOVERSION)
  set_target_properties(pka pka_compile PROPERTIES VERSION "${soversion}")
endif()

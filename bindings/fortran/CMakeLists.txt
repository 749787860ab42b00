# Joins the parts into one pka.f90, which users can compile with any compiler, and builds it if there is one here.
function(pka_read_part variable file)
  file(READ "${file}" text)
  string(CONFIGURE "${text}" text @ONLY)
  set(${variable} "${${variable}}${text}\n" PARENT_SCOPE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
endfunction()

foreach(variable pka_c types interfaces procedures string_cases)
  set(${variable} "")
endforeach()
pka_read_part(pka_c pka_c.f90)
pka_read_part(types types.inc)
foreach(rank RANGE 15)
  pka_read_part(string_cases string_case.inc.in)
endforeach()
foreach(part results numbers layouts devices queues buffers copies modules kernels arguments launches graphs interop)
  pka_read_part(procedures ${part}.inc)
endforeach()

# Fortran has no templates, an array of assumed type does not tell the size of its elements, and gfortran 12 and 13
# pass the wrong elements of some sections to class(*). So each type of array has procedures of its own.
set(array_types "integer(int8)" "integer(int16)" "integer(int32)" "integer(int64)" "real(real32)" "real(real64)"
                "complex(real32)" "complex(real64)" "logical" "logical(c_bool)")
set(element_types PKA_ARG_I8 PKA_ARG_I16 PKA_ARG_I32 PKA_ARG_I64 PKA_ARG_F32 PKA_ARG_F64
                  PKA_ARG_F32 PKA_ARG_F64 logical_element PKA_ARG_BOOL)
foreach(pair IN ZIP_LISTS array_types element_types)
  set(type "${pair_0}")
  set(element "${pair_1}")
  string(REGEX REPLACE "\\((.*)\\)" "_\\1" name "${type}")
  pka_read_part(interfaces array_interfaces.inc.in)
  pka_read_part(procedures arrays.inc.in)
endforeach()

# Likewise each mixture of kinds in a launch's shape. Only a cluster of default kind may be absent, or the procedures
# would be ambiguous.
set(kinds int8 int16 default_int other_int)
foreach(grid IN LISTS kinds)
  set(kind ${grid})
  pka_read_part(procedures extents.inc.in)
  string(APPEND interfaces "  private :: extents_${kind}\n")
  foreach(block IN LISTS kinds)
    foreach(cluster IN LISTS kinds)
      set(name config_${grid}_${block}_${cluster})
      set(optional "")
      set(if_present "")
      if(cluster STREQUAL "default_int")
        set(optional ", optional")
        set(if_present "if (present(cluster)) ")
      endif()
      pka_read_part(interfaces config_interfaces.inc.in)
      pka_read_part(procedures configs.inc.in)
    endforeach()
  endforeach()
endforeach()

set(source "${PROJECT_BINARY_DIR}/include/pka/pka.f90")
configure_file(pka.f90.in "${source}" @ONLY)
configure_file(pka_compile.f90 "${PROJECT_BINARY_DIR}/include/pka" COPYONLY)
install(FILES "${source}" pka_compile.f90 DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/pka" COMPONENT development)

if(NOT CMAKE_Fortran_COMPILER_LOADED)
  return()
endif()
set(modules "${PROJECT_BINARY_DIR}/lib/${PKA_FORTRAN_MODULE_SUBDIR}")
add_library(pka_fortran STATIC "${source}" pka_compile.f90)
add_library(pka::fortran ALIAS pka_fortran)
set_target_properties(pka_fortran PROPERTIES
  Fortran_MODULE_DIRECTORY "${modules}" ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib")
target_include_directories(pka_fortran INTERFACE "${modules}")
target_link_libraries(pka_fortran PUBLIC pka::pka)
install(TARGETS pka_fortran ARCHIVE COMPONENT development)
install(FILES "${modules}/pka.mod" "${modules}/pka_c.mod" "${modules}/pka_compile.mod"
        DESTINATION "${CMAKE_INSTALL_LIBDIR}/${PKA_FORTRAN_MODULE_SUBDIR}" COMPONENT development)

# The pkg-config files, the CMake package and CPack. No installed file names the prefix, so an installation can move.
include(CMakePackageConfigHelpers)

# Writes pkgconfig/ and cmake/pka/ into `output`, for a pka whose folders are the other arguments, all absolute.
function(pka_write_package output prefix bindir libdir includedir extra_cflags)
  file(RELATIVE_PATH up "${libdir}/pkgconfig" "${prefix}")
  string(REGEX REPLACE "/$" "" pc_prefix "\${pcfiledir}/${up}")
  foreach(folder bindir libdir includedir)
    file(RELATIVE_PATH down "${prefix}" "${${folder}}")
    set(pc_${folder} "\${prefix}/${down}")
  endforeach()
  configure_file(pkgconfig/pka.pc.in "${output}/pkgconfig/pka.pc" @ONLY)
  configure_file(pkgconfig/pka-compile.pc.in "${output}/pkgconfig/pka-compile.pc" @ONLY)

  # Where pka is built without a Fortran compiler, the file gives only the binding's source.
  if(TARGET pka_fortran)
    set(pc_fortran_cflags "-I\${libdir}/${PKA_FORTRAN_MODULE_SUBDIR}")
    set(pc_fortran_libs "-L\${libdir} -lpka_fortran")
  endif()
  configure_file(pkgconfig/pka-fortran.pc.in "${output}/pkgconfig/pka-fortran.pc" @ONLY)

  configure_package_config_file(cmake/pkaConfig.cmake.in "${output}/cmake/pka/pkaConfig.cmake"
    INSTALL_PREFIX "${prefix}" INSTALL_DESTINATION "${libdir}/cmake/pka" PATH_VARS includedir NO_SET_AND_CHECK_MACRO)
  write_basic_package_version_file("${output}/cmake/pka/pkaConfigVersion.cmake" COMPATIBILITY SameMajorVersion)
endfunction()

# The build tree is a package too, with its headers in the source tree.
set(tree "${PROJECT_BINARY_DIR}")
file(RELATIVE_PATH to_source "${tree}" "${PROJECT_SOURCE_DIR}")
string(REGEX REPLACE "/$" "" to_source "${to_source}")
pka_write_package("${tree}/lib" "${tree}" "${tree}/bin" "${tree}/lib" "${tree}/include"
                  " -I\${prefix}/${to_source}/include -I\${prefix}/${to_source}/bindings/cpp/include")
export(EXPORT pkaTargets NAMESPACE pka:: FILE "${tree}/lib/cmake/pka/pkaTargets.cmake")
foreach(file PkaKernels.cmake PkaKernelsEmbed.cmake)
  configure_file(cmake/${file} "${tree}/lib/cmake/pka/${file}" COPYONLY)
endforeach()

pka_write_package("${tree}/package" "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_BINDIR}"
                  "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}" "")
install(DIRECTORY "${tree}/package/pkgconfig" "${tree}/package/cmake" TYPE LIB COMPONENT development)
install(EXPORT pkaTargets NAMESPACE pka:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/pka" COMPONENT development)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT runtime)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_VENDOR "The pka authors")
  set(CPACK_PACKAGE_CONTACT "The pka authors")
  set(CPACK_PACKAGE_DESCRIPTION "A runtime with one small C ABI for CUDA, HIP, Level Zero, OpenCL and the CPU.")
  set(CPACK_PACKAGE_FILE_NAME "pka-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}")
  set(CPACK_RESOURCE_FILE_LICENSE "${PROJECT_SOURCE_DIR}/LICENSE")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_VERBATIM_VARIABLES ON)
  # The Python package is pip's to install.
  set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};pka;runtime;/;${PROJECT_BINARY_DIR};pka;development;/")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-22, lld-22")
  include(CPack)
endif()

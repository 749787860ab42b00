# The images that the conformance and reliability tests load, in <build>/tests/kernels. One that needs a compiler which
# is missing is left out, and its tests report a skip.
add_custom_target(pka_test_kernels ALL)
set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(data "${PROJECT_SOURCE_DIR}/tests/data")
set(tool $<TARGET_FILE:pka_cli>)
if(PKA_KERNEL_TOOL)
  set(tool "${PKA_KERNEL_TOOL}")
endif()
set(not_spirv host sm_70 ${PKA_SIMULATED_AMD_GPUS})

function(add_bundle name source)
  pka_add_kernels(pka_test_${name} SOURCES ${source} OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/${name}.pka" TARGETS ${ARGN})
  add_dependencies(pka_test_kernels pka_test_${name})
endfunction()

# add_image(<file> <arguments of add_custom_command>...)
function(add_image file)
  add_custom_command(OUTPUT ${file} ${ARGN} VERBATIM)
  target_sources(pka_test_kernels PRIVATE ${file})
endfunction()

foreach(name basic fault grids huge_symbol names spin tiny typed variables)
  add_bundle(${name} ${name}.cu ${not_spirv} spirv64)
endforeach()
add_image(aliased.pka DEPENDS pka_test_tiny tiny.pka
  COMMAND ${tool} pack -o aliased.pka tiny.pka --name increase=addTo --name add_to=add*)
add_image(fallback.pka DEPENDS pka_test_tiny tiny.pka "${here}/broken.ptx"
  COMMAND ${tool} pack -o fallback.pka tiny.pka "${here}/broken.ptx")
add_image(supplied.pka DEPENDS pka_test_basic basic.pka
  COMMAND ${tool} pack -o supplied.pka basic.pka --zero appendDigit=1)

foreach(unit 1 2)
  add_bundle(unit${unit} unit.cu ${not_spirv} spirv64 DEFINES UNIT=${unit})
  # nvcc gives a static kernel the symbol that others give a plain one, and the stand-in drivers go by symbols.
  add_bundle(plain_unit${unit} unit.cu host DEFINES UNIT=${unit} LINKAGE=)
endforeach()
add_bundle(host_unit2 unit.cu host DEFINES UNIT=2)
add_image(units.pka DEPENDS pka_test_unit1 unit1.pka pka_test_unit2 unit2.pka
  COMMAND ${tool} pack -o units.pka unit1.pka unit2.pka)
add_image(unit_for_host.pka DEPENDS pka_test_unit1 unit1.pka pka_test_host_unit2 host_unit2.pka
  COMMAND ${tool} pack -o unit_for_host.pka unit1.pka host_unit2.pka)
add_image(unit_broken.pka DEPENDS pka_test_unit1 unit1.pka "${here}/broken.ptx"
  COMMAND ${tool} pack -o unit_broken.pka unit1.pka "${here}/broken.ptx")

add_bundle(stir stir.cu ${not_spirv})
add_bundle(relay relay.cu host sm_70)
add_bundle(dropped_first dropped.cu ${not_spirv})
set(dropped dropped_first.pka --drop combine=1@dropped_first.pka)
if(PKA_KERNEL_CLANG)
  add_bundle(dropped_second dropped.cu spirv64)
  list(APPEND dropped dropped_second.pka --drop combine=2@dropped_second.pka)
  set(second pka_test_dropped_second dropped_second.pka)
endif()
add_image(dropped.pka DEPENDS pka_test_dropped_first dropped_first.pka ${second}
  COMMAND ${tool} pack -o dropped.pka ${dropped})

foreach(file broken.ptx "${data}/saxpy.spv" "${data}/sycl_saxpy_dead.prop")
  configure_file("${file}" . COPYONLY)
endforeach()
add_image(sycl_saxpy_dead.pka
  COMMAND ${tool} pack -o sycl_saxpy_dead.pka "${data}/sycl_saxpy_dead.spv" "${data}/sycl_saxpy_dead.prop")

if(PKA_KERNEL_CLANG)
  foreach(format ptx hsaco)
    add_image(basic.${format} DEPENDS pka_test_basic basic.pka
      COMMAND sh -c "cp $($0 unpack basic.pka -o basic_${format} | grep -E '(sm_70|gfx942).${format}$') basic.${format}"
              ${tool})
  endforeach()
  add_image(opencl_features.spv DEPENDS opencl_features.cl
    COMMAND "${PKA_KERNEL_CLANG}" --target=spirv64 -cl-std=CL2.0 -O2 -c "${here}/opencl_features.cl" -o opencl_features.spv)
endif()

find_program(PKA_SPIRV_AS spirv-as)
if(PKA_SPIRV_AS)
  foreach(name spec_constants unlinked)
    add_image(${name}.spv DEPENDS ${name}.spvasm
      COMMAND "${PKA_SPIRV_AS}" --target-env spv1.1 "${here}/${name}.spvasm" -o ${name}.spv)
  endforeach()
endif()

if(CUDAToolkit_NVCC_EXECUTABLE AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.0)
  set(nvcc "${CUDAToolkit_NVCC_EXECUTABLE}" -std=c++17)
  add_image(nvcc.ptx DEPENDS basic.cu parameters.h COMMAND ${nvcc} -arch=compute_75 -ptx "${here}/basic.cu" -o nvcc.ptx)
  add_image(nvcc.cubin DEPENDS nvcc.ptx COMMAND ${nvcc} -arch=sm_90 -cubin nvcc.ptx -o nvcc.cubin)
  add_image(nvcc.fatbin DEPENDS nvcc.ptx
    COMMAND ${nvcc} -arch=compute_75 -code=compute_75,sm_80,sm_90 -Xfatbin -compress-all -fatbin nvcc.ptx -o nvcc.fatbin)
  add_image(relocatable.fatbin DEPENDS basic.cu parameters.h
    COMMAND ${nvcc} -arch=compute_75 -code=compute_75,sm_90 -rdc=true -fatbin "${here}/basic.cu" -o relocatable.fatbin)
  foreach(unit 1 2)
    add_image(unit${unit}.o DEPENDS unit.cu
      COMMAND ${nvcc} -arch=compute_75 -code=compute_75,sm_90 -Xcompiler -fPIC -diag-suppress 177 -DUNIT=${unit}
              -c "${here}/unit.cu" -o unit${unit}.o)
  endforeach()
  add_image(units.so DEPENDS unit1.o unit2.o COMMAND ${nvcc} -arch=sm_90 -shared unit1.o unit2.o -o units.so)
  add_image(units.a DEPENDS unit1.o unit2.o COMMAND ${nvcc} -arch=sm_90 -lib unit1.o unit2.o -o units.a)
  add_bundle(relay_cubin relay.cu sm_90-real)
  add_image(grids.cubin DEPENDS grids.cu COMMAND ${nvcc} -arch=sm_90 -cubin "${here}/grids.cu" -o grids.cubin)
endif()

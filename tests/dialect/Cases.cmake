# The small kernel tests under cases/, which cases.py describes. The target pka_cases_<topic> builds one folder of them.
set(build_cases "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/cases.py" $<TARGET_FILE:pka_cli>)
get_property(tool_sources GLOBAL PROPERTY PKA_KERNEL_TOOL_SOURCES)
string(JOIN "," targets ${cpus} sm_70 spirv64 ${PKA_SIMULATED_AMD_GPUS})
pka_add_test_program(pka_dialect_cases test_cases.cpp)
target_link_libraries(pka_dialect_cases PRIVATE pka_test_support)

file(GLOB shared_headers CONFIGURE_DEPENDS cases/*.h)
file(GLOB topics CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/cases" cases/*)
list(FILTER topics EXCLUDE REGEX "\\.h$")
foreach(topic IN LISTS topics)
  file(GLOB files CONFIGURE_DEPENDS cases/${topic}/*)
  add_custom_command(OUTPUT "${bundles}/cases/${topic}.txt" COMMAND ${build_cases} "${bundles}/cases" ${topic} -t ${targets}
    DEPENDS cases.py ${files} ${shared_headers} ${tool_sources} COMMENT "Building the cases of ${topic}" VERBATIM)
  add_custom_target(pka_cases_${topic} ALL DEPENDS "${bundles}/cases/${topic}.txt")
  add_dependencies(pka_cases_${topic} pka_dialect_cases pka_cli pka_plugins)
  pka_add_test_on_devices(cases.${topic} DEVICES host host_avx2 host_baseline pocl intel_cpu cuda COMMAND pka_dialect_cases
                          ENVIRONMENT DIALECT_TOPIC=${topic})
  pka_add_test_on_amd_simulator(cases.${topic} COMMAND pka_dialect_cases ENVIRONMENT DIALECT_TOPIC=${topic})

  # nvcc takes a second for each case, so it builds them only where a GPU can run them.
  if(CUDAToolkit_NVCC_EXECUTABLE)
    pka_add_test_on_devices(cases.${topic}.build_with_nvcc DEVICES cuda
      COMMAND ${build_cases} "${bundles}/nvcc_cases" ${topic} -t sm_80 --compiler "${CUDAToolkit_NVCC_EXECUTABLE}")
    pka_add_test_on_devices(cases.${topic}.nvcc DEVICES cuda COMMAND pka_dialect_cases
                            ENVIRONMENT DIALECT_TOPIC=${topic} DIALECT_CASES=dialect/nvcc_cases)
    set_tests_properties(cases.${topic}.nvcc.cuda PROPERTIES DEPENDS cases.${topic}.build_with_nvcc.cuda)
  endif()
endforeach()

# Unoptimised host code must give the same answers.
set(lists)
foreach(topic undefined warps)
  file(GLOB files cases/${topic}/*)
  add_custom_command(OUTPUT "${bundles}/debug_cases/${topic}.txt"
    COMMAND ${build_cases} "${bundles}/debug_cases" ${topic} -t host -g DEPENDS cases.py ${files} ${tool_sources} VERBATIM)
  list(APPEND lists "${bundles}/debug_cases/${topic}.txt")
endforeach()
add_custom_target(pka_debug_cases ALL DEPENDS ${lists})
add_dependencies(pka_debug_cases pka_cli)
pka_add_test_on_devices(cases.debug DEVICES host COMMAND pka_dialect_cases ENVIRONMENT DIALECT_CASES=dialect/debug_cases)

# The differential test, which random_kernels/generate.py describes.
file(GLOB generator random_kernels/*.py)
add_custom_command(OUTPUT "${bundles}/random/random0.txt"
  COMMAND Python3::Interpreter -B "${CMAKE_CURRENT_SOURCE_DIR}/random_kernels/generate.py" $<TARGET_FILE:pka_cli>
          "${bundles}/random" 0 50 -t ${targets}
  DEPENDS ${generator} ${tool_sources} COMMENT "Building random kernels" VERBATIM)
add_custom_target(pka_random_kernels ALL DEPENDS "${bundles}/random/random0.txt")
add_dependencies(pka_random_kernels pka_dialect_cases pka_cli pka_plugins)
set(run_random COMMAND pka_dialect_cases ENVIRONMENT DIALECT_CASES=dialect/random)
pka_add_test_on_devices(random_kernels DEVICES host host_avx2 host_baseline pocl intel_cpu cuda ${run_random})
pka_add_test_on_amd_simulator(random_kernels ${run_random})

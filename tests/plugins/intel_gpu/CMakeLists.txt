# The Level Zero and OpenCL plugins on Intel's real GPU driver. In its capture mode that driver needs no GPU: it checks
# each call and compiles each kernel, but executes nothing.
if(NOT TARGET pka_level_zero OR NOT TARGET pka_opencl OR PKA_SANITIZE)  # a sanitizer refuses to load this driver
  return()
endif()
set(icd /etc/OpenCL/vendors/intel.icd)
find_library(PKA_INTEL_GPU_DRIVER libze_intel_gpu.so.1)
if(NOT PKA_INTEL_GPU_DRIVER OR NOT EXISTS "${icd}" OR NOT PKA_KERNEL_CLANG)
  pka_add_skipped_test(intel_gpu "it needs clang-22, and intel-opencl-icd with its Level Zero driver")
  return()
endif()

pka_add_kernels(pka_intel_gpu_kernels SOURCES doubles.cu OUTPUT "${PROJECT_BINARY_DIR}/tests/doubles.pka" TARGETS spirv64)
pka_add_test_program(pka_intel_gpu_tests calls.cpp compiler.cpp)
target_link_libraries(pka_intel_gpu_tests PRIVATE pka_test_support)
add_dependencies(pka_intel_gpu_tests pka_plugins pka_intel_gpu_kernels pka_test_kernels pka_dialect_kernels)

# Nothing writes the timestamps that OpenCL would otherwise wait for.
set(capture_mode NEOReadDebugKeys=1 SetCommandStreamReceiver=1 UseAubStream=0 AUBDumpCaptureFileName=/dev/null
                 HardwareInfoOverride=2x4x8 EnableTimestampWaitForQueues=0 EnableTimestampWaitForEvents=0)
# The made-up dg2 has no compute engine, so a low-priority queue must use its render engine.
set(dg2_engine NodeOrdinal=0)
foreach(backend level_zero opencl)
  foreach(gpu pvc dg2)
    set(name intel_gpu.${backend}_${gpu})
    set(setup DEVICE ${backend} ENVIRONMENT ${capture_mode} ProductFamilyOverride=${gpu} ${${gpu}_engine}
              "OCL_ICD_VENDORS=${icd}" ZE_ENABLE_VALIDATION_LAYER=1 ZE_ENABLE_PARAMETER_VALIDATION=1 PKA_LOG=warning)
    pka_add_device_test(${name} ${setup} COMMAND pka_intel_gpu_tests --test-suite=calls,compiler,${backend})
    # The compiler reads the variables that make it list its code only once in a process.
    pka_add_device_test(${name}_code ${setup} COMMAND pka_intel_gpu_tests --test-suite=code)
    # A call whose failure no caller hears of is logged.
    set_property(TEST ${name} ${name}_code APPEND PROPERTY FAIL_REGULAR_EXPRESSION "failed with|driver says")
  endforeach()
endforeach()

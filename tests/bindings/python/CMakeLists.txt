if(NOT TARGET pka_python)
  return()
endif()

pka_add_kernels(pka_python_kernels SOURCES python.cu OUTPUT "${PROJECT_BINARY_DIR}/tests/kernels/python.pka"
  TARGETS host sm_70 spirv64)

set(environment "PYTHONPATH=${PROJECT_BINARY_DIR}/python:${CMAKE_CURRENT_SOURCE_DIR}:${drift_path}"
                PYTHONDONTWRITEBYTECODE=1)
get_target_property(python Python::Interpreter LOCATION)
set(unittest "${python}" -m unittest)

pka_add_test_on_devices(python
  COMMAND ${unittest} test_runtime test_buffers test_arguments test_types test_read_only test_graphs
    test_host_functions ENVIRONMENT ${environment})
pka_add_device_test(python.host_arrays DEVICE host COMMAND ${unittest} test_host_arrays ENVIRONMENT ${environment})
pka_add_test_on_devices(python.interrupts COMMAND ${unittest} test_interrupts.Waits ENVIRONMENT ${environment})
pka_add_device_test(python.interrupts.kernels DEVICE host COMMAND ${unittest} test_interrupts.Kernels
  ENVIRONMENT ${environment})
pka_add_device_test(python.drift DEVICE host COMMAND ${unittest} test_drift ENVIRONMENT ${environment})
if(PKA_HAVE_POCL AND PKA_KERNEL_CLANG)
  pka_add_test_on_devices(python.spirv DEVICES pocl COMMAND ${unittest} test_spirv ENVIRONMENT ${environment})
endif()
if(cuda13 IN_LIST PKA_STAND_INS)
  pka_add_device_test(python.streams DEVICE ${PKA_STAND_IN_cuda13_DEVICE} COMMAND ${unittest} test_streams
    test_interrupts.Waits
    ENVIRONMENT ${environment} ${PKA_STAND_IN_cuda13_ENVIRONMENT})
endif()
foreach(library torch cupy jax numba)
  pka_add_test_on_devices(python.${library} DEVICES cuda
    COMMAND "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/gpu/test_${library}.py" ENVIRONMENT ${environment})
endforeach()
# ccache tells compilers apart by name.
pka_add_device_test(python.wheel DEVICE host COMMAND "${python}" "${CMAKE_CURRENT_SOURCE_DIR}/test_wheel.py"
  ENVIRONMENT "CC=${CMAKE_C_COMPILER}" "CXX=${CMAKE_CXX_COMPILER}" LABELS slow)
set_tests_properties(python.wheel PROPERTIES TIMEOUT 1800 PROCESSORS 2)

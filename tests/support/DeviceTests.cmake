# Registers tests together with the environment that their device needs.

# Two PoCL devices, and no other OpenCL platform. The kernel cache spares later runs the compilation.
set(pocl_vendors "${PKA_DEPS}/runtime/etc/OpenCL/vendors")
set(PKA_POCL_ENVIRONMENT
  "OCL_ICD_VENDORS=${pocl_vendors}" "POCL_DEVICES=cpu cpu" "POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache"
  CACHE INTERNAL "")
if(EXISTS "${pocl_vendors}/pocl.icd")
  set(PKA_HAVE_POCL TRUE CACHE INTERNAL "")
else()
  set(PKA_HAVE_POCL FALSE CACHE INTERNAL "")
endif()

# Intel's runtime for CPUs, and no other OpenCL platform. It needs the C++ library of its own environment.
set(PKA_INTEL_CPU_ENVIRONMENT
  "OCL_ICD_VENDORS=${PKA_DEPS}/intel/etc/OpenCL/vendors" "LD_LIBRARY_PATH=${PKA_DEPS}/intel/lib" CACHE INTERNAL "")

# Intel's installed drivers use RTLD_DEEPBIND, at which a sanitizer ends the process. And ThreadSanitizer's pause at exit
# is too dear for the tests that fork a hundred times. GCC 12's sanitizers misread a plugin's thread-local storage, and
# crash, unless told to leave it be. A thread that is about to be detached when the process exits is no leak.
if(PKA_SANITIZE)
  set(leave_tls intercept_tls_get_addr=0)
  set(suppressions "suppressions='${CMAKE_CURRENT_LIST_DIR}/tsan.supp'")
  set(sanitizer_environment OCL_ICD_VENDORS=/nonexistent ZE_ENABLE_ALT_DRIVERS=/nonexistent ASAN_OPTIONS=${leave_tls}
                            "TSAN_OPTIONS=${leave_tls}:atexit_sleep_ms=0:report_thread_leaks=0:${suppressions}")
endif()
set(PKA_SANITIZER_ENVIRONMENT "${sanitizer_environment}" CACHE INTERNAL "")
# The label for long tests in which ThreadSanitizer would find little.
if(PKA_SANITIZE MATCHES "address")
  set(PKA_ASAN_ONLY sanitize CACHE INTERNAL "")
else()
  set(PKA_ASAN_ONLY "" CACHE INTERNAL "")
endif()

# Stands in for tests that cannot be built here, so that the summary shows their absence.
function(pka_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND sh -c "echo \"skipped: $0\"; exit 77" "${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# pka_add_device_test(<name> DEVICE <selector> [OPTIONAL] COMMAND ... [ENVIRONMENT ...] [LABELS ...])
# Runs the command with PKA_DEVICE set. With OPTIONAL, a missing device skips the test; otherwise it fails it.
function(pka_add_device_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "OPTIONAL" "DEVICE" "COMMAND;ENVIRONMENT;LABELS")
  list(POP_FRONT arg_COMMAND program)
  if(TARGET "${program}")
    set(program "$<TARGET_FILE:${program}>")
  endif()
  if(arg_OPTIONAL)
    list(PREPEND program "${PROJECT_BINARY_DIR}/tests/pka_if_device")
  endif()
  add_test(NAME ${name} COMMAND ${program} ${arg_COMMAND})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 LABELS "${arg_LABELS}"
    FAIL_REGULAR_EXPRESSION "test cases: +0 ")  # doctest passes when its filter matches nothing
  set_property(TEST ${name} PROPERTY ENVIRONMENT "PKA_DEVICE=${arg_DEVICE}" ${PKA_SANITIZER_ENVIRONMENT} ${arg_ENVIRONMENT})
endfunction()

# pka_add_test_on_devices(<name> [DEVICES host pocl intel_cpu cuda] COMMAND ... [ENVIRONMENT ...] [LABELS ...])
# Registers <name>.<device> for each device, by default host, pocl and cuda. The last needs a GPU, and is labelled so.
# The devices host_baseline and host_avx2 are the host with narrower instructions than it may have.
function(pka_add_test_on_devices name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "DEVICES;COMMAND;ENVIRONMENT;LABELS")
  if(NOT arg_DEVICES)
    set(arg_DEVICES host pocl cuda)
  endif()
  foreach(device IN LISTS arg_DEVICES)
    if(device STREQUAL "host")
      set(setup DEVICE host)
      if(NOT PKA_SANITIZE)  # a second backend for the tests that want one; a sanitizer cannot see into it
        list(APPEND setup ENVIRONMENT ${PKA_POCL_ENVIRONMENT})
      endif()
    elseif(device STREQUAL "pocl")
      set(setup DEVICE opencl ENVIRONMENT ${PKA_POCL_ENVIRONMENT})
      if(NOT PKA_HAVE_POCL)
        list(APPEND setup OPTIONAL)
      endif()
    elseif(device STREQUAL "host_avx2" AND NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
      continue()
    elseif(device MATCHES "^host_(baseline|avx2)$")
      set(setup DEVICE host ENVIRONMENT PKA_HOST_ISA=${CMAKE_MATCH_1})
    elseif(device STREQUAL "intel_cpu")
      set(setup DEVICE opencl ENVIRONMENT ${PKA_INTEL_CPU_ENVIRONMENT})
      if(NOT EXISTS "${PKA_DEPS}/intel/etc/OpenCL/vendors")
        list(APPEND setup OPTIONAL)
      endif()
    elseif(device STREQUAL "cuda")
      set(setup DEVICE cuda OPTIONAL LABELS gpu)
    else()
      message(FATAL_ERROR "${name}: no test device is called ${device}")
    endif()
    pka_add_device_test(${name}.${device} ${setup}
      COMMAND ${arg_COMMAND} ENVIRONMENT ${arg_ENVIRONMENT} LABELS ${arg_LABELS})
  endforeach()
endfunction()

# pka_add_conformance_test(<name> DEVICE <selector> [OPTIONAL] [ENVIRONMENT ...] [LABELS ...] [ARGS <doctest flags>...])
function(pka_add_conformance_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "ARGS")  # so ARGS comes last
  pka_add_device_test(${name} ${arg_UNPARSED_ARGUMENTS}
    COMMAND "${PROJECT_BINARY_DIR}/tests/pka_conformance" ${arg_ARGS})
endfunction()

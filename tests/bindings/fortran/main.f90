! Calls the whole binding on the device that PKA_DEVICE selects: PROGRAM BUNDLE [stop | any_kind].
! With any_kind, it runs only the tests that hold whatever the default kind of integer is.
program main
  use testing
  use device_tests
  use memory_tests
  use launch_tests
  use array_tests
  use integer_tests
  implicit none
  type(pka_kernel) :: kernel
  character(8) :: mode
  integer :: stat

  call get_command_argument(1, bundle)
  call pka_device_select(device)
  call pka_queue_create(queue, device)
  call pka_module_load(kernels, device, bundle)
  call get_command_argument(2, mode)
  if (mode == "stop") then
    call pka_module_get_kernel(kernel, kernels, "saxpi")
    stop
  end if

  call test_array_names()
  call test_odd_strides()
  call test_array_ranks()
  call test_array_sizes()
  call test_patterns()
  call test_module_data()
  call test_shape_kinds()
  call test_shape_limits()
  call test_number_kinds()
  call test_number_limits()
  call test_negative_sizes()

  if (mode /= "any_kind") then
    call test_devices()
    call test_queues_and_events()
    call test_sections()
    call test_types()
    call test_buffers()
    call test_boxes()
    call test_modules()
    call test_arguments()
    call test_argument_types()
    call test_shapes()
    call test_launches()
    call test_interop()
  end if

  call pka_device_reset(device)
  call pka_queue_synchronize(queue, stat)
  call expect(stat == PKA_ERROR_INVALID_HANDLE, "a reset ends the queue")
  call summarise()
end program

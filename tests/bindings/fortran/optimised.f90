! An optimising compiler must see that a call may change the variable whose address it is given, at once or later.
! Each case has a variable of its own, since one escape of an address would cover for all. It needs the host device.
program optimised
  use, intrinsic :: iso_c_binding
  use testing
  implicit none
  type(pka_buffer) :: sevens
  type(pka_kernel) :: saxpy
  type(c_ptr) :: source

  call get_command_argument(1, bundle)
  call pka_device_select(device, "host")
  call pka_queue_create(queue, device)
  call pka_module_load(kernels, device, bundle)
  call pka_module_get_kernel(saxpy, kernels, "saxpy")
  call pka_buffer_create(sevens, device, 4)
  call pka_buffer_fill(sevens, 7.0, queue)
  call pka_buffer_get_pointer(source, sevens)

  block
    real, target :: x
    x = 0
    call pka_buffer_read(c_loc(x), sevens, 4_c_size_t, queue)
    call expect(x == 7, "a read to an address")
  end block
  block
    real, target :: x
    x = 0
    call pka_memory_copy(c_loc(x), source, 4_c_size_t, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a copy")
  end block
  block
    real, target :: x
    x = 0
    call pka_memory_fill(c_loc(x), 4_c_size_t, 7.0, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a fill")
  end block
  block
    real, target :: x
    x = 0
    call pka_memory_copy_box(pka_region(pointer=c_loc(x)), pka_region(sevens), [4_c_size_t], queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a copy to a region")
  end block
  block
    real, target :: x
    x = 0
    call pka_memory_fill_box(pka_region(pointer=c_loc(x)), [4_c_size_t], 7.0, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a fill of a region")
  end block
  block
    real, target :: x
    type(pka_buffer) :: registered
    x = 0
    call pka_buffer_register(registered, device, c_loc(x), 4_c_size_t)
    call pka_buffer_copy(registered, sevens, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "registered memory")
    call pka_buffer_destroy(registered)
    call pka_device_trim_memory(device)
  end block
  block
    real, target :: x
    x = 0
    call pka_launch_kernel(saxpy, pka_launch_config(1, 1), [pka_arg(1), pka_arg(1.0), pka_arg(sevens), &
                                                            pka_arg(c_loc(x))], queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a kernel's argument")
  end block
  block
    real, target :: x, a
    type(pka_launch) :: launch
    x = 0
    a = 1
    call pka_launch_create(launch, saxpy, pka_launch_config(1, 1), [pka_arg(1), pka_arg(0.0), pka_arg(sevens), &
                                                                    pka_arg(sevens)])
    call pka_launch_set_arg(launch, 2, pka_arg(c_loc(a), c_sizeof(a)))
    call pka_launch_set_arg(launch, 4, pka_arg(c_loc(x)))
    call pka_launch_submit(launch, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a launch's replaced arguments")
  end block
  block
    real, target :: x
    type(pka_graph) :: graph
    x = 0
    call pka_queue_begin_capture(queue)
    call pka_launch_kernel(saxpy, pka_launch_config(1, 1), [pka_arg(1), pka_arg(1.0), pka_arg(sevens), &
                                                            pka_arg(sevens)], queue)
    call pka_queue_end_capture(graph, queue)
    call pka_graph_set_arg(graph, 1, 4, pka_arg_of(pka_arg(c_loc(x)), PKA_ARG_F32))
    call pka_graph_submit(graph, queue)
    call pka_queue_synchronize(queue)
    call expect(x == 7, "a graph's replaced argument")
  end block
  call summarise()
end program

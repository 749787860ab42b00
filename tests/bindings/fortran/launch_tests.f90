module launch_tests
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use testing
  implicit none
contains

  subroutine test_modules()
    type(pka_module) :: loaded
    type(pka_kernel) :: kernel
    type(pka_device) :: owner
    type(pka_param_info) :: param
    integer(int8), allocatable :: image(:)
    character(:), allocatable :: text
    integer(int64) :: params
    integer :: count, blocks, width, stat

    call read_bundle(image)
    call pka_module_load_data(loaded, device, image)
    call pka_module_get_kernel_count(count, loaded)
    call expect(count == 4, "the kernel count")
    call pka_module_get_kernel_by_index(kernel, loaded, count)
    call pka_kernel_get_device(owner, kernel)
    call expect(c_associated(owner%handle, device%handle), "kernels count from 1")
    call pka_module_get_string(text, loaded, PKA_MODULE_FORMAT)
    call expect(any(text == ["host ", "spirv", "ptx  ", "cubin"]), "the format")
    call pka_module_destroy(loaded)

    call pka_module_load_data(loaded, device, "program source", stat=stat)
    call expect(stat == PKA_ERROR_INVALID_IMAGE, "text that is no image")
    call pka_module_load(loaded, device, "absent.pka  ", stat=stat)
    call expect_error(stat, PKA_ERROR_NOT_FOUND, "absent.pka")
    call pka_module_load(loaded, device, bundle, [pka_spec_constant(12345, pka_arg(1))], stat=stat)
    call expect(stat /= PKA_SUCCESS, "a specialization constant that the kernels lack is refused")
    call pka_module_load_data(loaded, device, image, build_options="--no-such-option", stat=stat)
    call expect(stat /= PKA_SUCCESS, "an unknown build option is refused")
    call pka_module_load(loaded, device, bundle, build_options=" ", stat=stat)
    call expect(stat == PKA_SUCCESS, "blank build options are none")

    call pka_module_get_kernel(kernel, kernels, "saxpi", stat)
    call expect_error(stat, PKA_ERROR_NOT_FOUND, "saxpy")
    call pka_module_get_kernel(kernel, kernels, "saxpy  ")
    call pka_kernel_get_string(text, kernel, PKA_KERNEL_SIGNATURE)
    call expect(text == "saxpy(i32, f32, ptr, ptr)", "the signature")
    call pka_kernel_get_attribute(params, kernel, PKA_KERNEL_PARAM_COUNT)
    call pka_kernel_get_param(param, kernel, 2)
    call expect(params == 4 .and. param%kind == PKA_PARAM_FLOAT .and. param%size == 4, "parameters count from 1")
    call pka_kernel_get_param(param, kernel, 3)
    call expect(param%type_name == "float const*" .and. param%element_type == PKA_ARG_F32 .and. &
                iand(param%flags, PKA_PARAM_CONST) /= 0, "what a pointer parameter holds")
    call pka_kernel_get_occupancy(blocks, kernel, 64)
    call pka_kernel_get_vector_width(width, kernel, 1)
    call expect(blocks >= 1 .and. width == 1, "occupancy and vector width")
  end subroutine

  subroutine test_arguments()
    type, bind(c) :: pair
      integer(c_int) :: count
      real(c_double) :: weight
    end type
    type(pair), target :: struct
    type(pka_kernel) :: echo
    type(pka_buffer) :: out
    type(pka_argument) :: args(14)
    type(c_ptr) :: address
    real(real64) :: values(16)
    integer :: stat

    struct = pair(12, 11.5_c_double)
    call pka_module_get_kernel(echo, kernels, "echo")
    call pka_buffer_create(out, device, pka_sizeof(values))
    call pka_buffer_get_pointer(address, out)
    args = [pka_arg(-1_int8), pka_arg(-2_int16), pka_arg(-3), pka_arg(-2_int64**40), pka_arg(-5.5), &
            pka_arg(-6.25_real64), pka_arg(.true.), pka_arg(.false._c_bool), pka_arg((7.0, 8.0)), &
            pka_arg((9.0_real64, 10.0_real64)), pka_arg(c_loc(struct), c_sizeof(struct)), &
            pka_arg_half(int(z'3E00', int16)), pka_arg(-1_int16), pka_arg(address)]
    call pka_launch_kernel(echo, pka_launch_config(1, 1), args, queue)
    call pka_buffer_read(values, out, queue)
    call expect(all(values == [real(real64) :: -1, -2, -3, -2.0**40, -5.5, -6.25, 1, 0, 7, 8, 9, 10, 11.5, 12, 1.5, &
                               65535]), "every kind of argument")

    args(5) = pka_arg(5.5_real64)
    call pka_launch_kernel(echo, pka_launch_config(1, 1), args, queue, stat)
    call expect_error(stat, PKA_ERROR_ARGUMENT_MISMATCH, "f64")
    args(5) = pka_arg_bfloat16(0_int16)
    call pka_launch_kernel(echo, pka_launch_config(1, 1), args, queue, stat)
    call expect_error(stat, PKA_ERROR_ARGUMENT_MISMATCH, "bf16")
    args(5) = pka_arg_local_memory(4)
    call pka_launch_kernel(echo, pka_launch_config(1, 1), args, queue, stat)
    call expect_error(stat, PKA_ERROR_ARGUMENT_MISMATCH, "local")
  end subroutine

  subroutine test_argument_types()
    type(pka_kernel) :: kernel
    type(pka_launch) :: launch
    type(pka_buffer) :: out
    real(real64), target :: doubles(2)
    real(real32) :: singles(2, 2)

    doubles = 0
    singles = 0
    call pka_module_get_kernel(kernel, kernels, "typed")
    call pka_buffer_create(out, device, 64)
    call pka_launch_create(launch, kernel, pka_launch_config(1, 1), &
                           [pka_arg(1.0_real64), pka_arg(1_int64), pka_arg((1.0, 2.0)), pka_arg(.true.), &
                            pka_arg_half(0_int16), pka_arg(out)])
    call try(1, pka_arg((2.0, 1.0)), .false., "a complex for a double")
    call try(2, pka_arg((2.0, 1.0)), .false., "a complex for an integer")
    call try(6, pka_arg((2.0, 1.0)), .false., "a complex for a pointer")
    call try(3, pka_arg(1.0_real64), .false., "a double for a float2")
    call try(3, pka_arg(out), .false., "a buffer for a float2")
    call try(3, pka_arg_of(pka_arg((2.0, 1.0)), PKA_ARG_I32), .false., "two integers for a float2")
    call try(4, pka_arg(2_int8), .false., "2 for a bool")
    call try(5, pka_arg_bfloat16(0_int16), .false., "a bfloat16 for a half")
    call try(1, pka_arg(c_loc(doubles), 8_c_size_t), .true., "raw bytes for a double")
    call try(1, pka_arg_derived(c_loc(doubles), 8_c_size_t), .false., "a struct for a double")
    call try(3, pka_arg_derived(c_loc(doubles), 8_c_size_t), .true., "a struct for a float2")
    call try(6, pka_arg_like(out, singles), .true., "floats for float*")
    call try(6, pka_arg_like(out, (0.0, 0.0), offset=8), .true., "complex floats for float*")
    call try(6, pka_arg_like(out, doubles), .false., "doubles for float*")
    call try(6, pka_arg_like(out, doubles, 8_c_size_t), .false., "doubles at an offset for float*")
    call try(6, pka_arg_like(out, 0), .false., "integers for float*")
    call try(6, pka_arg_like(out, .true.), .false., "logicals for float*")
    call try(6, pka_arg_of(pka_arg(c_null_ptr), PKA_ARG_F16), .false., "an address of halves for float*")
    call pka_launch_destroy(launch)
    call pka_buffer_destroy(out)
  contains
    subroutine try(position, arg, fits, what)
      integer, intent(in) :: position
      type(pka_argument), intent(in) :: arg
      logical, intent(in) :: fits
      character(*), intent(in) :: what
      integer :: stat
      call pka_launch_set_arg(launch, position, arg, stat)
      call expect(stat == merge(PKA_SUCCESS, PKA_ERROR_ARGUMENT_MISMATCH, fits), what)
    end subroutine
  end subroutine

  subroutine test_shapes()
    type(pka_kernel) :: kernel
    type(pka_buffer) :: out, counter
    type(pka_launch_config) :: config
    integer :: values(7), stat

    call pka_module_get_kernel(kernel, kernels, "shape")
    call pka_module_get_variable(counter, kernels, "counter")
    call pka_buffer_write(counter, 99, queue)
    call pka_buffer_create(out, device, pka_sizeof(values))
    config = pka_launch_config([2, 3, 4], [5, 6], shared_bytes=4, label="a label")
    call pka_launch_kernel(kernel, config, [pka_arg(out)], queue)
    call pka_buffer_read(values, out, queue)
    call expect(all(values == [2, 3, 4, 5, 6, 1, 99]), "a shape in three dimensions, and a variable")
    call pka_launch_kernel(kernel, pka_launch_config(1, [1, 0]), [pka_arg(out)], queue, stat)
    call expect(stat == PKA_ERROR_INVALID_LAUNCH_CONFIG, "an empty block")
    call pka_launch_kernel(kernel, pka_launch_config(1, 1, sub_group_size=3), [pka_arg(out)], queue, stat)
    call expect(stat /= PKA_SUCCESS, "a sub-group size that no device has")
    call pka_launch_kernel(kernel, pka_launch_config(1, 1, cluster=[1, 2]), [pka_arg(out)], queue, stat)
    call expect(stat /= PKA_SUCCESS, "a cluster larger than the grid")
    call pka_kernel_suggest_launch(config, kernel, 100000, shared_bytes=8)
    call expect(config%grid(1) * config%block(1) >= 100000 .and. config%shared_bytes == 8, "a suggested shape")
  end subroutine

  subroutine test_launches()
    type, bind(c) :: saxpy_block
      integer(c_int) :: n
      real(c_float) :: a
      type(c_ptr) :: x, y
    end type
    type(saxpy_block), target :: block
    type(pka_kernel) :: saxpy
    type(pka_buffer) :: x, y
    type(pka_launch) :: launch
    type(pka_graph) :: graph, source
    type(pka_queue) :: side, origin
    type(pka_event) :: event
    type(pka_launch_config) :: config
    character(:), allocatable :: dot
    integer :: count, stat

    call pka_module_get_kernel(saxpy, kernels, "saxpy")
    call pka_buffer_create(x, device, 16)
    call pka_buffer_create(y, device, 16)
    call pka_buffer_write(x, [1.0, 2.0, 3.0, 4.0], queue)
    call pka_buffer_fill(y, 0.0, queue)
    config = pka_launch_config(1, 4)

    call pka_launch_kernel(saxpy, config, [pka_arg(2), pka_arg(1.0), pka_arg(x, 8), pka_arg(y, 4_int64)], queue)
    call expect_y([0, 3, 4, 0], "buffers with offsets")
    call pka_launch_kernel(saxpy, config, [pka_arg(2), pka_arg(1.0), pka_arg(x, 4), pka_arg(y, 17)], queue, stat)
    call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, "17")
    call pka_launch_kernel(saxpy, config, [pka_arg(2), pka_arg(1.0), pka_arg(pka_buffer(), 4), pka_arg(y)], queue, stat)
    call expect(stat == PKA_ERROR_INVALID_HANDLE, "an offset into no buffer")

    block = saxpy_block(4, 10, c_null_ptr, c_null_ptr)
    call pka_buffer_get_pointer(block%x, x)
    call pka_buffer_get_pointer(block%y, y)
    call pka_launch_kernel_raw(saxpy, config, c_loc(block), c_sizeof(block), queue)
    call expect_y([10, 20, 30, 40], "a raw block")

    call pka_queue_begin_capture(queue)
    call pka_launch_kernel(saxpy, config, [pka_arg(4), pka_arg(1.0), pka_arg(x), pka_arg(y)], queue)
    call pka_queue_end_capture(graph, queue)
    call pka_graph_get_launch_count(count, graph)
    call pka_graph_set_arg(graph, count, 2, pka_arg(3.0))
    call pka_graph_submit(graph, queue)
    call expect_y([3, 6, 9, 12], "a graph with a replaced argument")

    call pka_queue_create(side, device)
    call pka_event_create(event, device)
    call pka_queue_begin_capture_with_flags(queue, PKA_CAPTURE_BRANCHES + PKA_CAPTURE_LAZY)
    call pka_event_record(event, queue)
    call pka_queue_wait_event(side, event)
    call pka_queue_get_capture(origin, side)
    call expect(c_associated(origin%handle, queue%handle), "a branch knows its capture")
    call pka_launch_kernel(saxpy, config, [pka_arg(4), pka_arg(2.0), pka_arg(x), pka_arg(y)], side)
    call pka_event_record(event, side)
    call pka_queue_wait_event(queue, event)
    call pka_queue_end_capture(source, queue)
    call pka_graph_update(graph, source, PKA_UPDATE_SAME_SHAPE)
    call pka_graph_set_config(graph, 1, pka_launch_config(1, 3))
    call pka_graph_submit(graph, queue)
    call expect_y([2, 4, 6, 0], "a graph that was updated from a branch")
    call pka_graph_get_string(dot, graph, PKA_GRAPH_DOT)
    call expect(index(dot, "grid 1, block 3") > 0, "a graph's drawing")
    call pka_graph_destroy(graph)
    call pka_graph_destroy(source)
    call pka_event_destroy(event)
    call pka_queue_destroy(side)

    call pka_launch_create(launch, saxpy, config, [pka_arg(3), pka_arg(1.0), pka_arg(x), pka_arg(y)])
    call pka_launch_set_arg(launch, 3, pka_arg(x, 4))
    call pka_buffer_destroy(x)
    call pka_device_trim_memory(device)
    call pka_launch_submit(launch, queue)
    call expect_y([2, 3, 4, 0], "a launch handle keeps a buffer with an offset alive")
    call pka_launch_set_config(launch, pka_launch_config(1, 1))
    call pka_launch_submit(launch, queue)
    call expect_y([2, 0, 0, 0], "a replaced shape")
    call pka_launch_destroy(launch)
  contains
    subroutine expect_y(expected, what)
      integer, intent(in) :: expected(4)
      character(*), intent(in) :: what
      real :: values(4)
      call pka_buffer_read(values, y, queue)
      call expect(all(values == expected), what)
      call pka_buffer_fill(y, 0.0, queue)
    end subroutine
  end subroutine

end module

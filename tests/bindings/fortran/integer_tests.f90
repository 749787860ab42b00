! An integer of any kind arrives as it is, or is refused. These tests hold with any default kind.
module integer_tests
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use testing
  implicit none
  private
  public :: test_shape_kinds, test_shape_limits, test_number_kinds, test_number_limits, test_negative_sizes

  ! Cut to 32 bits, it would be 1.
  integer(int64), parameter :: too_large = 2_int64**32 + 1
  character(*), parameter :: is_too_large = " is 4294967297, but must be at most 4294967295"
  character(*), parameter :: is_negative = " is -4, but must be at least 0"

contains

  subroutine expect_shape(config, expected, what)
    type(pka_launch_config), intent(in) :: config
    integer, intent(in) :: expected(6)
    character(*), intent(in) :: what
    type(pka_kernel) :: kernel
    type(pka_buffer) :: out
    integer(int32) :: values(7)
    call pka_module_get_kernel(kernel, kernels, "shape")
    call pka_buffer_create(out, device, pka_sizeof(values))
    call pka_launch_kernel(kernel, config, [pka_arg(out)], queue)
    call pka_buffer_read(values, out, queue)
    call pka_buffer_destroy(out)
    call expect(all(values(:6) == expected), what)
  end subroutine

  subroutine test_shape_kinds()
    type :: axis
      integer(int8) :: tag
      integer(int64) :: blocks
    end type
    type(axis) :: axes(3)
    type(pka_launch_config) :: config
    integer(c_size_t) :: n
    integer(int16) :: sizes(5)

    n = 16
    call expect_shape(pka_launch_config((n + 7) / 8, 8, 4), [2, 1, 1, 8, 1, 1], "a grid from a size")
    call expect_shape(pka_launch_config(2, 8, pka_sizeof(n)), [2, 1, 1, 8, 1, 1], "shared_bytes from a size")
    call expect_shape(pka_launch_config(2_int8, 3_int64, 4_int16), [2, 1, 1, 3, 1, 1], "int8 and int64")
    call expect_shape(pka_launch_config(2_int16, 3_int8, 4_int8), [2, 1, 1, 3, 1, 1], "int16 and int8")
    call expect_shape(pka_launch_config(2_int32, 3_int16, 4_int32), [2, 1, 1, 3, 1, 1], "int32 and int16")
    call expect_shape(pka_launch_config([n, 2_c_size_t], 3_int32, n), [16, 2, 1, 3, 1, 1], "a list and a number")
    call expect_shape(pka_launch_config(2, [1_int8, 2_int8, 3_int8], 4), [2, 1, 1, 1, 2, 3], "a number and a list")
    axes = [axis(9, 2), axis(9, 3), axis(9, 4)]
    sizes = [5_int16, 9_int16, 6_int16, 9_int16, 1_int16]
    call expect_shape(pka_launch_config(axes%blocks, sizes(::2), 4), [2, 3, 4, 5, 6, 1], "sections")
    associate (grid => axes%blocks, block => sizes(5:1:-2))
      call expect_shape(pka_launch_config(grid, block, 4), [2, 3, 4, 1, 6, 5], "associated sections")
    end associate

    config = pka_launch_config(4, 1, cluster=2_int64, flags=1_int8, sub_group_size=32_int64)
    call expect(all([config%cluster, config%flags, config%sub_group_size] == [2, 1, 1, 1, 32]), "the other numbers")
    config = pka_launch_config(4_int64, 1_int8, cluster=[1_int16, 2_int16])
    call expect(all(config%cluster == [1, 2, 1]), "a cluster of int16")
    config = pka_launch_config(4, 1, cluster=2_int8)
    call expect(all(config%cluster == [2, 1, 1]), "a cluster of int8")
    config = pka_launch_config(4, 1, cluster=2_int32)
    call expect(all(config%cluster == [2, 1, 1]), "a cluster of int32")
  end subroutine

  subroutine test_shape_limits()
    type(pka_kernel) :: kernel
    type(pka_buffer) :: out
    type(pka_launch) :: launch
    type(pka_launch_config) :: config
    integer :: stat

    call pka_module_get_kernel(kernel, kernels, "shape")
    call pka_buffer_create(out, device, 28)
    call pka_launch_create(launch, kernel, pka_launch_config(1, 1, 4), [pka_arg(out)])
    call expect_refusal(pka_launch_config(too_large, 1), "grid x" // is_too_large)
    call expect_refusal(pka_launch_config([1, -4], 1), "grid y" // is_negative)
    call expect_refusal(pka_launch_config(1, [1_int64, 1_int64, too_large]), "block z" // is_too_large)
    call expect_refusal(pka_launch_config(1, -4_int8), "block x" // is_negative)
    call expect_refusal(pka_launch_config(1, 1, too_large), "shared_bytes" // is_too_large)
    call expect_refusal(pka_launch_config(1, 1, cluster=too_large), "cluster x" // is_too_large)
    call expect_refusal(pka_launch_config(1, 1, flags=too_large), "flags" // is_too_large)
    call expect_refusal(pka_launch_config(1, 1, sub_group_size=-4), "sub_group_size" // is_negative)
    call expect_refusal(pka_launch_config(1, 2_int64**31 + 5), "2147483653")
    config = pka_launch_config(1, 1)
    config%grid(1) = too_large
    call expect_refusal(config, "grid x" // is_too_large)
    call pka_launch_destroy(launch)
    call pka_buffer_destroy(out)
  contains
    subroutine expect_refusal(shape, words)
      type(pka_launch_config), intent(in) :: shape
      character(*), intent(in) :: words
      type(pka_launch) :: other
      type(c_ptr), target :: address
      call pka_launch_kernel(kernel, shape, [pka_arg(out)], queue, stat)
      call expect_error(stat, PKA_ERROR_INVALID_LAUNCH_CONFIG, words)
      call pka_buffer_get_pointer(address, out)
      call pka_launch_kernel_raw(kernel, shape, c_loc(address), 8_c_size_t, queue, stat)
      call expect_error(stat, PKA_ERROR_INVALID_LAUNCH_CONFIG, words)
      call pka_launch_create(other, kernel, shape, [pka_arg(out)], stat)
      call expect_error(stat, PKA_ERROR_INVALID_LAUNCH_CONFIG, words)
      call pka_launch_set_config(launch, shape, stat)
      call expect_error(stat, PKA_ERROR_INVALID_LAUNCH_CONFIG, words)
    end subroutine
  end subroutine

  subroutine test_number_kinds()
    type(pka_kernel) :: kernel
    type(pka_buffer) :: pinned
    type(pka_param_info) :: param
    type(pka_launch_config) :: config
    integer(int64) :: flags
    integer :: blocks(2), width

    call pka_module_get_kernel(kernel, kernels, "saxpy")
    call pka_kernel_get_param(param, kernel, 2_int8)
    call expect(param%kind == PKA_PARAM_FLOAT, "an index of int8")
    call pka_kernel_get_param(param, kernel, 3_int64)
    call expect(param%kind == PKA_PARAM_POINTER, "an index of int64")
    call pka_kernel_get_occupancy(blocks(1), kernel, 64_int32, 16_int16)
    call pka_kernel_get_occupancy(blocks(2), kernel, 64_int64, 16_c_size_t)
    call pka_kernel_get_vector_width(width, kernel, 1_int64)
    call expect(blocks(1) >= 1 .and. blocks(1) == blocks(2) .and. width == 1, "occupancy and vector width")
    call pka_kernel_suggest_launch(config, kernel, too_large, 8_int8)
    call expect(config%grid(1) * config%block(1) >= too_large .and. config%shared_bytes == 8, "items beyond 32 bits")
    call pka_buffer_create(pinned, device, 4, PKA_BUFFER_PINNED)
    call pka_buffer_get_attribute(flags, pinned, PKA_BUFFER_FLAGS)
    call pka_buffer_destroy(pinned)
    call pka_buffer_create(pinned, device, 4_c_size_t, flags)
    call pka_buffer_get_attribute(flags, pinned, PKA_BUFFER_FLAGS)
    call pka_buffer_destroy(pinned)
    call expect(flags == PKA_BUFFER_PINNED, "flags of two kinds")
    call expect(pka_get_error_name(too_large) == "PKA_UNKNOWN_RESULT", "the name of no result")
  end subroutine

  subroutine test_number_limits()
    type(pka_kernel) :: kernel, other_kernel
    type(pka_buffer) :: buffer, other_buffer
    type(pka_device) :: other_device
    type(pka_queue) :: other_queue
    type(pka_event) :: event
    type(pka_module) :: loaded
    type(pka_launch) :: launch
    type(pka_graph) :: graph
    type(pka_plugin_info) :: plugin
    type(pka_param_info) :: param
    type(pka_launch_config) :: config
    integer(c_size_t) :: pitch
    integer(int64), target :: eight_bytes
    integer :: number, stat

    call pka_module_get_kernel(kernel, kernels, "shape")
    call pka_buffer_create(buffer, device, 28)
    call pka_launch_create(launch, kernel, pka_launch_config(1, 1, 4), [pka_arg(buffer)])
    call pka_queue_begin_capture(queue)
    call pka_launch_submit(launch, queue)
    call pka_queue_end_capture(graph, queue)

    call pka_plugin_get_info(plugin, too_large, stat)
    call expect_refusal("index" // is_too_large)
    call pka_device_get(other_device, too_large, stat)
    call expect_refusal("index" // is_too_large)
    call pka_module_get_kernel_by_index(other_kernel, kernels, 1 - 2_int64**32, stat)
    call expect_refusal("index is -4294967295, but must be at least 1")
    call pka_kernel_get_param(param, kernel, too_large, stat)
    call expect_refusal("index" // is_too_large)
    call pka_launch_set_arg(launch, too_large, pka_arg(buffer), stat)
    call expect_refusal("index" // is_too_large)
    call pka_graph_set_arg(graph, too_large, 1, pka_arg(buffer), stat)
    call expect_refusal("launch_index" // is_too_large)
    call pka_graph_set_arg(graph, 1, 0_int16, pka_arg(buffer), stat)
    call expect_refusal("arg_index is 0, but must be at least 1")

    call pka_queue_create(other_queue, device, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_queue_import(other_queue, device, c_null_ptr, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_event_create(event, device, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_buffer_create(other_buffer, device, 4, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_buffer_create_on_queue(other_buffer, 4_c_size_t, queue, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_buffer_create_pitched(other_buffer, pitch, device, [4_c_size_t], too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_buffer_import(other_buffer, device, c_null_ptr, 0_c_size_t, too_large, stat=stat)
    call expect_refusal("flags" // is_too_large)
    call pka_memory_copy_box(pka_region(buffer), pka_region(buffer, 8), [4_c_size_t], queue, too_large, stat)
    call expect_refusal("flags" // is_too_large)
    call pka_memory_fill_box(pka_region(buffer), [4_c_size_t], 0_int8, queue, too_large, stat)
    call expect_refusal("flags" // is_too_large)

    call pka_kernel_get_occupancy(number, kernel, too_large, stat=stat)
    call expect_refusal("threads_per_block" // is_too_large)
    call pka_kernel_get_occupancy(number, kernel, 1, too_large, stat)
    call expect_refusal("shared_bytes" // is_too_large)
    call pka_kernel_get_vector_width(number, kernel, -4, stat)
    call expect_refusal("requested" // is_negative)
    call pka_kernel_suggest_launch(config, kernel, -4, stat=stat)
    call expect_refusal("items" // is_negative)
    call pka_kernel_suggest_launch(config, kernel, 1, too_large, stat)
    call expect_refusal("shared_bytes" // is_too_large)
    call pka_module_load(loaded, device, bundle, [pka_spec_constant(too_large, pka_arg(1))], stat=stat)
    call expect_refusal("id" // is_too_large)
    call pka_launch_set_arg(launch, 1, pka_arg_local_memory(too_large), stat)
    call expect_refusal("size" // is_too_large)
    eight_bytes = 0
    call pka_launch_set_arg(launch, 1, pka_arg(c_loc(eight_bytes), 8 - 2_c_size_t**32), stat)
    call expect_refusal("size is -4294967288")
    call pka_launch_set_arg(launch, 1, pka_arg(buffer, -4), stat)
    call expect_refusal("offset" // is_negative)
    call pka_launch_set_arg(launch, 1, pka_arg_of(pka_arg(buffer), 256_int32 + PKA_ARG_I32), stat)
    call expect_error(stat, PKA_ERROR_INVALID_VALUE, "unknown type")

    call pka_graph_destroy(graph)
    call pka_launch_destroy(launch)
    call pka_buffer_destroy(buffer)
  contains
    subroutine expect_refusal(words)
      character(*), intent(in) :: words
      call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, words)
    end subroutine
  end subroutine

  subroutine test_negative_sizes()
    integer(c_size_t), parameter :: minus = -4, four = 4
    type(pka_buffer) :: buffer, other
    integer(int32), target :: host(4)
    type(c_ptr) :: middle
    integer(c_size_t) :: pitch
    integer :: stat

    host = 0
    middle = c_loc(host(3))
    call pka_buffer_create(buffer, device, 16)
    call pka_buffer_create(other, device, -4_int32, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_create_on_queue(other, minus, queue, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_create_pitched(other, pitch, device, [four, minus], stat=stat)
    call expect_refusal("extent")
    call pka_buffer_create_view(other, buffer, minus, four, stat)
    call expect_refusal("offset")
    call pka_buffer_create_view(other, buffer, four, minus, stat)
    call expect_refusal("bytes")
    call pka_buffer_register(other, device, middle, minus, stat)
    call expect_refusal("bytes")
    call pka_buffer_import(other, device, middle, minus, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_write(buffer, middle, minus, queue, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_write(buffer, host(1), queue, minus, stat)
    call expect_refusal("offset")
    call pka_buffer_read(middle, buffer, minus, queue, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_read(host(1), buffer, queue, minus, stat)
    call expect_refusal("offset")
    call pka_buffer_copy(buffer, buffer, queue, dst_offset=minus, stat=stat)
    call expect_refusal("dst_offset")
    call pka_buffer_copy(buffer, buffer, queue, src_offset=minus, stat=stat)
    call expect_refusal("src_offset")
    call pka_buffer_copy(buffer, buffer, queue, bytes=minus, stat=stat)
    call expect_refusal("bytes")
    call pka_buffer_fill(buffer, 0_int8, queue, offset=minus, stat=stat)
    call expect_refusal("offset")
    call pka_buffer_fill(buffer, 0_int8, queue, bytes=minus, stat=stat)
    call expect_refusal("bytes")
    call pka_memory_copy(middle, middle, minus, queue, stat)
    call expect_refusal("bytes")
    call pka_memory_fill(middle, minus, 0_int8, queue, stat)
    call expect_refusal("bytes")
    call pka_memory_copy_box(pka_region(offset=-4_int8, pointer=middle), pka_region(buffer), [four], queue, stat=stat)
    call expect_refusal("offset")
    call pka_memory_copy_box(pka_region(buffer), pka_region(row_pitch=-4, pointer=middle), [four], queue, stat=stat)
    call expect_refusal("row_pitch")
    call pka_memory_fill_box(pka_region(buffer, slice_pitch=minus), [four], 0_int8, queue, stat=stat)
    call expect_refusal("slice_pitch")
    call pka_memory_fill_box(pka_region(buffer), [four, four, four, four], 0_int8, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, "the length of extent is 4, but must be at most 3")
    call pka_buffer_destroy(buffer)
  contains
    subroutine expect_refusal(name)
      character(*), intent(in) :: name
      call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, name // is_negative)
    end subroutine
  end subroutine

end module

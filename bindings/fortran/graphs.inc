  subroutine pka_queue_begin_capture(queue, stat)
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueBeginCapture(queue%handle), stat)
  end subroutine

  subroutine pka_queue_begin_capture_with_flags(queue, flags, stat)
    type(pka_queue), intent(in) :: queue
    class(*), intent(in) :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaQueueBeginCaptureWithFlags(queue%handle, raw_flags), stat)
  end subroutine

  subroutine pka_queue_get_capture(origin, queue, stat)
    type(pka_queue), intent(out) :: origin
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueGetCapture(origin%handle, queue%handle), stat)
  end subroutine

  subroutine pka_queue_end_capture(graph, queue, stat)
    type(pka_graph), intent(out) :: graph
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueEndCapture(graph%handle, queue%handle), stat)
  end subroutine

  subroutine pka_graph_get_launch_count(count, graph, stat)
    integer, intent(out) :: count
    type(pka_graph), intent(in) :: graph
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaGraphGetLaunchCount(value, graph%handle), stat)
    count = value
  end subroutine

  subroutine pka_graph_set_arg(graph, launch_index, arg_index, arg, stat)
    type(pka_graph), intent(in) :: graph
    class(*), intent(in) :: launch_index, arg_index
    type(pka_argument), intent(in) :: arg
    integer, intent(out), optional :: stat
    type(pka_argument), target :: args(1)
    type(pkaArg_t) :: raw(1)
    integer(c_int32_t) :: raw_launch_index, raw_arg_index, result
    if (.not. to_index(raw_launch_index, launch_index, "launch_index", stat)) return
    if (.not. to_index(raw_arg_index, arg_index, "arg_index", stat)) return
    args(1) = arg
    result = resolve(raw, args)
    if (result == PKA_SUCCESS) result = pkaGraphSetArg(graph%handle, raw_launch_index, raw_arg_index, raw(1))
    call release(raw, args)
    call check(result, stat)
  end subroutine

  subroutine pka_graph_set_config(graph, launch_index, config, stat)
    type(pka_graph), intent(in) :: graph
    class(*), intent(in) :: launch_index
    type(pka_launch_config), intent(in) :: config
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: shape
    character(:), allocatable, target :: label
    integer(c_int32_t) :: raw_launch_index
    if (.not. to_index(raw_launch_index, launch_index, "launch_index", stat)) return
    if (.not. to_config(shape, label, config, stat)) return
    call check(pkaGraphSetConfig(graph%handle, raw_launch_index, shape), stat)
  end subroutine

  subroutine pka_graph_update(graph, source, flags, stat)
    type(pka_graph), intent(in) :: graph, source
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaGraphUpdate(graph%handle, source%handle, raw_flags), stat)
  end subroutine

  subroutine pka_graph_get_string(value, graph, key, stat)
    character(:), allocatable, intent(out) :: value
    type(pka_graph), intent(in) :: graph
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    type(c_ptr) :: address
    integer(c_int32_t) :: result
    result = pkaGraphGetString(address, graph%handle, key)
    call copy_string(value, address, result)
    call check(result, stat)
  end subroutine

  subroutine pka_graph_submit(graph, queue, stat)
    type(pka_graph), intent(in) :: graph
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaGraphSubmit(graph%handle, queue%handle), stat)
  end subroutine

  subroutine pka_graph_destroy(graph, stat)
    type(pka_graph), intent(in) :: graph
    integer, intent(out), optional :: stat
    call check(pkaGraphDestroy(graph%handle), stat)
  end subroutine

  subroutine pka_queue_create(queue, device, flags, stat)
    type(pka_queue), intent(out) :: queue
    type(pka_device), intent(in) :: device
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaQueueCreate(queue%handle, device%handle, raw_flags), stat)
  end subroutine

  subroutine pka_queue_get_device(device, queue, stat)
    type(pka_device), intent(out) :: device
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueGetDevice(device%handle, queue%handle), stat)
  end subroutine

  subroutine pka_queue_wait_event(queue, event, stat)
    type(pka_queue), intent(in) :: queue
    type(pka_event), intent(in) :: event
    integer, intent(out), optional :: stat
    call check(pkaQueueWaitEvent(queue%handle, event%handle), stat)
  end subroutine

  subroutine pka_launch_host_function(function, user_data, queue, stat)
    procedure(pka_host_function) :: function
    type(c_ptr), intent(in) :: user_data
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaLaunchHostFunction(c_funloc(function), user_data, queue%handle), stat)
  end subroutine

  subroutine pka_queue_query(done, queue, stat)
    logical, intent(out) :: done
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check_query(pkaQueueQuery(queue%handle), done, stat)
  end subroutine

  subroutine pka_queue_synchronize(queue, stat)
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueSynchronize(queue%handle), stat)
  end subroutine

  subroutine pka_queue_destroy(queue, stat)
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueDestroy(queue%handle), stat)
  end subroutine

  subroutine pka_event_create(event, device, flags, stat)
    type(pka_event), intent(out) :: event
    type(pka_device), intent(in) :: device
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaEventCreate(event%handle, device%handle, raw_flags), stat)
  end subroutine

  subroutine pka_event_record(event, queue, stat)
    type(pka_event), intent(in) :: event
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaEventRecord(event%handle, queue%handle), stat)
  end subroutine

  subroutine pka_event_query(done, event, stat)
    logical, intent(out) :: done
    type(pka_event), intent(in) :: event
    integer, intent(out), optional :: stat
    call check_query(pkaEventQuery(event%handle), done, stat)
  end subroutine

  subroutine pka_event_synchronize(event, stat)
    type(pka_event), intent(in) :: event
    integer, intent(out), optional :: stat
    call check(pkaEventSynchronize(event%handle), stat)
  end subroutine

  subroutine pka_event_get_elapsed_time(milliseconds, start, end, stat)
    real(real64), intent(out) :: milliseconds
    type(pka_event), intent(in) :: start, end
    integer, intent(out), optional :: stat
    call check(pkaEventGetElapsedTime(milliseconds, start%handle, end%handle), stat)
  end subroutine

  subroutine pka_event_destroy(event, stat)
    type(pka_event), intent(in) :: event
    integer, intent(out), optional :: stat
    call check(pkaEventDestroy(event%handle), stat)
  end subroutine

  subroutine pka_range_push(label, stat)
    character(*), intent(in) :: label
    integer, intent(out), optional :: stat
    call check(pkaRangePush(trim(label) // c_null_char), stat)
  end subroutine

  subroutine pka_range_pop(stat)
    integer, intent(out), optional :: stat
    call check(pkaRangePop(), stat)
  end subroutine

module device_tests
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use testing
  implicit none
contains

  subroutine test_devices()
    type(pka_device) :: other
    type(pka_plugin_info) :: plugin
    character(:), allocatable :: selector, backend
    character(40) :: padded
    integer(c_size_t) :: free_bytes, total_bytes, limit
    integer :: version, count, i, matches, stat
    logical :: can_access

    call pka_get_version(version)
    call expect(version == PKA_VERSION, "the version")

    call pka_device_get_string(selector, device, PKA_DEVICE_SELECTOR)
    call pka_device_get_string(backend, device, PKA_DEVICE_BACKEND)
    call expect(index(selector, backend // ":") == 1 .and. len(selector) == len(backend) + 2, "a string's length")
    padded = selector
    call pka_device_select(other, padded)
    call expect(c_associated(other%handle, device%handle), "trailing blanks are ignored")

    call pka_device_get_count(count)
    matches = 0
    do i = 1, count
      call pka_device_get(other, i)
      if (c_associated(other%handle, device%handle)) matches = matches + 1
    end do
    call expect(matches == 1, "devices count from 1")
    call pka_device_get(other, 0, stat)
    call expect(stat == PKA_ERROR_OUT_OF_RANGE .and. .not. c_associated(other%handle), "there is no device 0")

    call pka_plugin_get_count(count)
    matches = 0
    do i = 1, count
      call pka_plugin_get_info(plugin, i)
      if (plugin%backend == backend .and. plugin%loaded .and. index(plugin%path, "libpka_") > 0) matches = matches + 1
    end do
    call expect(matches == 1, "the device's plugin is listed")
    call pka_plugin_get_info(plugin, count + 1, stat)
    call expect(stat == PKA_ERROR_OUT_OF_RANGE .and. len(plugin%reason) == 0, "a failure leaves empty strings")

    call pka_device_trim_memory(device)
    call pka_device_get_memory_info(free_bytes, total_bytes, device)
    call expect(0 < free_bytes .and. free_bytes <= total_bytes, "free and total memory")

    call pka_device_get_limit(limit, device, PKA_LIMIT_STACK_BYTES, stat)
    call expect(merge(limit > 0, stat == PKA_ERROR_NOT_SUPPORTED, stat == PKA_SUCCESS), "a limit, if the driver has one")
    call pka_device_set_limit(device, PKA_DEVICE_TYPE, limit, stat)
    call expect_error(stat, PKA_ERROR_INVALID_VALUE, "PKA_LIMIT_")

    call pka_device_can_access_peer(can_access, device, pka_device(), stat)
    call expect(stat == PKA_ERROR_INVALID_HANDLE .and. .not. can_access, "a null peer")
    call pka_device_enable_peer_access(device, pka_device(), stat)
    call expect(stat == PKA_ERROR_INVALID_HANDLE, "enabling a null peer")
  end subroutine

  subroutine count_call(user_data, status) bind(c)
    type(c_ptr), value :: user_data
    integer(c_int32_t), value :: status
    if (status == PKA_SUCCESS) call count_release(user_data)
  end subroutine

  subroutine count_release(user_data) bind(c)
    type(c_ptr), value :: user_data
    integer, pointer :: calls
    call c_f_pointer(user_data, calls)
    calls = calls + 1
  end subroutine

  subroutine test_queues_and_events()
    type(pka_queue) :: second
    type(pka_device) :: owner
    type(pka_event) :: start, finish, untimed
    integer, target, volatile :: calls
    real(real64) :: milliseconds
    logical :: done
    integer :: stat

    call pka_queue_create(second, device, PKA_QUEUE_HIGH_PRIORITY)
    call pka_queue_get_device(owner, second)
    call expect(c_associated(owner%handle, device%handle), "a queue's device")
    call pka_event_create(start, device)
    call pka_event_create(finish, device)
    call pka_event_create(untimed, device, PKA_EVENT_NO_TIMING)

    calls = 0
    call pka_event_record(start, queue)
    call pka_launch_host_function(count_call, c_loc(calls), queue)
    call pka_event_record(finish, queue)
    call pka_queue_wait_event(second, finish)
    call pka_event_record(untimed, second)
    call pka_event_synchronize(untimed)
    call expect(calls == 1, "the host function ran before the other queue's event")
    call pka_event_query(done, finish)
    call expect(done, "the event is complete")
    call pka_event_get_elapsed_time(milliseconds, start, finish)
    call expect(milliseconds >= 0 .and. milliseconds < 6e5_real64, "elapsed time")
    call pka_event_get_elapsed_time(milliseconds, start, untimed, stat)
    call expect(stat > PKA_NOT_READY, "the event's flags arrive")

    call pka_queue_synchronize(second)
    call pka_queue_query(done, second)
    call expect(done, "the queue is idle")
    call pka_queue_destroy(second)
    call pka_queue_query(done, second, stat)
    call expect(stat == PKA_ERROR_INVALID_HANDLE .and. .not. done, "a destroyed queue")
    call pka_event_destroy(start)
    call pka_event_destroy(start, stat)
    call expect(stat == PKA_ERROR_INVALID_HANDLE, "a destroyed event")

    call pka_range_push("from Fortran")
    call pka_range_pop()
    call pka_range_pop(stat)
    call expect(stat == PKA_ERROR_INVALID_STATE, "ranges nest")
  end subroutine

  subroutine test_interop()
    type(pka_buffer) :: owned, borrowed
    type(pka_device) :: same_device
    type(pka_queue) :: same_queue
    type(pka_event) :: event, same_event
    type(c_ptr) :: address, native, context
    character(:), allocatable :: backend
    integer, target, volatile :: calls
    integer :: value, stat

    call pka_buffer_create(owned, device, 4)
    call pka_buffer_fill(owned, 42, queue)
    call pka_buffer_get_pointer(address, owned)
    calls = 0
    call pka_buffer_import(borrowed, device, address, 4_c_size_t, release=count_release, user_data=c_loc(calls))
    call pka_buffer_read(value, borrowed, queue)
    call pka_buffer_destroy(borrowed)
    call pka_device_synchronize(device)
    call pka_device_trim_memory(device)
    call expect(value == 42 .and. calls == 1, "an imported buffer is read and released")

    if (.not. supports(PKA_DEVICE_SUPPORT_INTEROP)) then
      call pka_queue_get_native(native, queue, stat)
      call expect(stat == PKA_ERROR_NOT_SUPPORTED, "no native queue")
      return
    end if
    call pka_device_get_string(backend, device, PKA_DEVICE_BACKEND)
    call pka_device_get_native(native, device=device)
    call pka_device_import(same_device, backend, native)
    call expect(c_associated(same_device%handle, device%handle), "an imported device")
    call pka_device_get_native(native, context, device)
    call pka_device_import(same_device, backend, native, context)
    call expect(c_associated(context) .and. c_associated(same_device%handle, device%handle), "an imported context")
    call pka_device_destroy(same_device)

    call pka_queue_get_native(native, queue)
    call pka_queue_import(same_queue, device, native)
    call pka_buffer_fill(owned, 43, same_queue)
    call pka_event_create(event, device)
    call pka_event_record(event, same_queue)
    call pka_event_get_native(native, event)
    call pka_event_import(same_event, device, native)
    call pka_event_synchronize(same_event)
    call pka_buffer_read(value, owned, queue)
    call expect(value == 43, "an imported queue and event")
    call pka_event_destroy(same_event)
    call pka_queue_destroy(same_queue)
  end subroutine

end module

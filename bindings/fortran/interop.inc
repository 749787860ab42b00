  subroutine pka_device_import(device, backend, native_device, native_context, stat)
    type(pka_device), intent(out) :: device
    character(*), intent(in) :: backend
    type(c_ptr), intent(in) :: native_device
    type(c_ptr), intent(in), optional :: native_context
    integer, intent(out), optional :: stat
    type(c_ptr) :: context
    context = c_null_ptr
    if (present(native_context)) context = native_context
    call check(pkaDeviceImport(device%handle, trim(backend) // c_null_char, native_device, context), stat)
  end subroutine

  ! Asking for the context makes it.
  subroutine pka_device_get_native(native_device, native_context, device, stat)
    type(c_ptr), intent(out) :: native_device
    type(c_ptr), intent(out), optional :: native_context
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceGetNative(native_device, native_context, device%handle), stat)
  end subroutine

  subroutine pka_device_destroy(device, stat)
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceDestroy(device%handle), stat)
  end subroutine

  subroutine pka_queue_import(queue, device, native_queue, flags, stat)
    type(pka_queue), intent(out) :: queue
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: native_queue
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaQueueImport(queue%handle, device%handle, native_queue, raw_flags), stat)
  end subroutine

  subroutine pka_queue_get_native(native_queue, queue, stat)
    type(c_ptr), intent(out) :: native_queue
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaQueueGetNative(native_queue, queue%handle), stat)
  end subroutine

  subroutine pka_event_import(event, device, native_event, stat)
    type(pka_event), intent(out) :: event
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: native_event
    integer, intent(out), optional :: stat
    call check(pkaEventImport(event%handle, device%handle, native_event), stat)
  end subroutine

  subroutine pka_event_get_native(native_event, event, stat)
    type(c_ptr), intent(out) :: native_event
    type(pka_event), intent(in) :: event
    integer, intent(out), optional :: stat
    call check(pkaEventGetNative(native_event, event%handle), stat)
  end subroutine

  subroutine pka_buffer_import(buffer, device, pointer, bytes, flags, release, user_data, stat)
    type(pka_buffer), intent(out) :: buffer
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: pointer
    integer(c_size_t), intent(in) :: bytes
    class(*), intent(in), optional :: flags
    procedure(pka_release_function), optional :: release
    type(c_ptr), intent(in), optional :: user_data
    integer, intent(out), optional :: stat
    type(c_funptr) :: callback
    type(c_ptr) :: data
    integer(c_int32_t) :: raw_flags
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    callback = c_null_funptr
    if (present(release)) callback = c_funloc(release)
    data = c_null_ptr
    if (present(user_data)) data = user_data
    call check(pkaBufferImport(buffer%handle, device%handle, pointer, bytes, raw_flags, callback, data), stat)
  end subroutine

  subroutine buffer_create32(buffer, device, bytes, flags, stat)
    type(pka_buffer), intent(out) :: buffer
    type(pka_device), intent(in) :: device
    integer(int32), intent(in) :: bytes
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    call buffer_create64(buffer, device, int(bytes, c_size_t), flags, stat)
  end subroutine

  subroutine buffer_create64(buffer, device, bytes, flags, stat)
    type(pka_buffer), intent(out) :: buffer
    type(pka_device), intent(in) :: device
    integer(c_size_t), intent(in) :: bytes
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaBufferCreate(buffer%handle, device%handle, bytes, raw_flags), stat)
  end subroutine

  subroutine pka_buffer_create_on_queue(buffer, bytes, queue, flags, stat)
    type(pka_buffer), intent(out) :: buffer
    integer(c_size_t), intent(in) :: bytes
    type(pka_queue), intent(in) :: queue
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaBufferCreateOnQueue(buffer%handle, bytes, raw_flags, queue%handle), stat)
  end subroutine

  subroutine pka_buffer_create_pitched(buffer, row_pitch, device, extent, flags, stat)
    type(pka_buffer), intent(out) :: buffer
    integer(c_size_t), intent(out) :: row_pitch
    type(pka_device), intent(in) :: device
    integer(c_size_t), intent(in) :: extent(:)
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_flags
    integer(c_size_t) :: box(3)
    row_pitch = 0
    if (.not. to_extent(box, extent, stat)) return
    if (.not. to_uint32(raw_flags, flags, "flags", stat)) return
    call check(pkaBufferCreatePitched(buffer%handle, row_pitch, device%handle, box(1), box(2), box(3), raw_flags), stat)
  end subroutine

  subroutine pka_buffer_create_view(view, parent, offset, bytes, stat)
    type(pka_buffer), intent(out) :: view
    type(pka_buffer), intent(in) :: parent
    integer(c_size_t), intent(in) :: offset, bytes
    integer, intent(out), optional :: stat
    if (.not. is_size(offset, "offset", stat)) return
    if (.not. is_size(bytes, "bytes", stat)) return
    call check(pkaBufferCreateView(view%handle, parent%handle, offset, bytes), stat)
  end subroutine

  subroutine pka_buffer_register(buffer, device, host_memory, bytes, stat)
    type(pka_buffer), intent(out) :: buffer
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: host_memory
    integer(c_size_t), intent(in) :: bytes
    integer, intent(out), optional :: stat
    if (.not. is_size(bytes, "bytes", stat)) return
    call check(pkaBufferRegister(buffer%handle, device%handle, host_memory, bytes), stat)
  end subroutine

  subroutine pka_buffer_get_pointer(pointer, buffer, stat)
    type(c_ptr), intent(out) :: pointer
    type(pka_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    call check(pkaBufferGetPointer(pointer, buffer%handle), stat)
  end subroutine

  subroutine pka_buffer_get_host_pointer(pointer, buffer, stat)
    type(c_ptr), intent(out) :: pointer
    type(pka_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    call check(pkaBufferGetHostPointer(pointer, buffer%handle), stat)
  end subroutine

  subroutine pka_buffer_get_device(device, buffer, stat)
    type(pka_device), intent(out) :: device
    type(pka_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    call check(pkaBufferGetDevice(device%handle, buffer%handle), stat)
  end subroutine

  subroutine pka_buffer_get_attribute(value, buffer, key, stat)
    integer(int64), intent(out) :: value
    type(pka_buffer), intent(in) :: buffer
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    call check(pkaBufferGetAttribute(value, buffer%handle, key), stat)
  end subroutine

  subroutine pka_buffer_from_pointer(buffer, offset, device, pointer, stat)
    type(pka_buffer), intent(out) :: buffer
    integer(c_size_t), intent(out) :: offset
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: pointer
    integer, intent(out), optional :: stat
    call check(pkaBufferFromPointer(buffer%handle, offset, device%handle, pointer), stat)
  end subroutine

  subroutine pka_buffer_destroy(buffer, stat)
    type(pka_buffer), intent(in) :: buffer
    integer, intent(out), optional :: stat
    call check(pkaBufferDestroy(buffer%handle), stat)
  end subroutine

  ! The bytes from offset to the buffer's end. It is 0 for a bad handle or offset, which the call that follows reports.
  integer(c_size_t) function bytes_of(buffer, offset)
    type(c_ptr), intent(in) :: buffer
    integer(c_size_t), intent(in) :: offset
    integer(c_int64_t) :: total
    bytes_of = 0
    if (pkaBufferGetAttribute(total, buffer, PKA_BUFFER_BYTES) /= PKA_SUCCESS) return
    if (offset >= 0 .and. offset < total) bytes_of = total - offset
  end function

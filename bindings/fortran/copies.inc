  ! c_loc takes no empty array.
  type(c_ptr) function address_of(array)
    type(*), intent(in), target :: array(..)
    address_of = c_null_ptr
    if (size(array, kind=c_size_t) /= 0) address_of = c_loc(array)
  end function

  logical function to_region(raw, region, stat)
    type(pkaRegion_t), intent(out) :: raw
    type(pka_region), intent(in) :: region
    integer, intent(out), optional :: stat
    raw = pkaRegion_t(region%buffer%handle, region%pointer, region%offset, region%row_pitch, region%slice_pitch)
    to_region = is_size(region%offset, "a region's offset", stat)
    if (to_region) to_region = is_size(region%row_pitch, "a region's row_pitch", stat)
    if (to_region) to_region = is_size(region%slice_pitch, "a region's slice_pitch", stat)
  end function

  subroutine write_address(dst, src, bytes, queue, offset, stat)
    type(pka_buffer), intent(in) :: dst
    type(c_ptr), intent(in) :: src
    integer(c_size_t), intent(in) :: bytes
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: offset
    integer, intent(out), optional :: stat
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. is_size(offset, "offset", stat)) return
    call check(pkaBufferWrite(dst%handle, size_or_zero(offset), src, bytes, queue%handle), stat)
  end subroutine

  subroutine read_address(dst, src, bytes, queue, offset, stat)
    type(c_ptr), intent(in) :: dst
    type(pka_buffer), intent(in) :: src
    integer(c_size_t), intent(in) :: bytes
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: offset
    integer, intent(out), optional :: stat
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. is_size(offset, "offset", stat)) return
    call check(pkaBufferRead(dst, src%handle, size_or_zero(offset), bytes, queue%handle), stat)
  end subroutine

  subroutine write_array(dst, src, queue, offset, stat)
    type(pka_buffer), intent(in) :: dst
    type(array_layout), intent(in) :: src
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: offset
    integer, intent(out), optional :: stat
    integer(int8), allocatable, target :: packed(:)
    type(c_ptr) :: address
    if (gather(address, packed, src, stat)) call write_address(dst, address, src%bytes, queue, offset, stat)
  end subroutine

  subroutine read_array(dst, src, queue, offset, stat)
    type(array_layout), intent(in) :: dst
    type(pka_buffer), intent(in) :: src
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: offset
    integer, intent(out), optional :: stat
    integer(int8), allocatable, target :: packed(:)
    type(c_ptr) :: address
    integer :: result
    if (.not. make_room(address, packed, dst, stat)) return
    call read_address(address, src, dst%bytes, queue, offset, result)
    if (result == PKA_SUCCESS .and. allocated(packed)) call copy_runs(packed, dst, to_array=.true.)
    call check(int(result, c_int32_t), stat)
  end subroutine

  ! Without bytes, copies all of src after its offset.
  subroutine pka_buffer_copy(dst, src, queue, dst_offset, src_offset, bytes, stat)
    type(pka_buffer), intent(in) :: dst, src
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: dst_offset, src_offset, bytes
    integer, intent(out), optional :: stat
    integer(c_size_t) :: count
    if (.not. is_size(dst_offset, "dst_offset", stat)) return
    if (.not. is_size(src_offset, "src_offset", stat)) return
    if (.not. is_size(bytes, "bytes", stat)) return
    count = size_or_zero(bytes)
    if (.not. present(bytes)) count = bytes_of(src%handle, size_or_zero(src_offset))
    call check(pkaBufferCopy(dst%handle, size_or_zero(dst_offset), src%handle, size_or_zero(src_offset), count, &
                             queue%handle), stat)
  end subroutine

  subroutine pka_memory_copy(dst, src, bytes, queue, stat)
    type(c_ptr), intent(in) :: dst, src
    integer(c_size_t), intent(in) :: bytes
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    if (.not. is_size(bytes, "bytes", stat)) return
    call check(pkaMemoryCopy(dst, src, bytes, queue%handle), stat)
  end subroutine

  subroutine pka_memory_copy_box(dst, src, extent, queue, flags, stat)
    type(pka_region), intent(in) :: dst, src
    integer(c_size_t), intent(in) :: extent(:)
    type(pka_queue), intent(in) :: queue
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    type(pkaCopyDesc_t) :: copy
    copy%structSize = int(c_sizeof(copy), c_int32_t)
    if (.not. to_region(copy%dst, dst, stat)) return
    if (.not. to_region(copy%src, src, stat)) return
    if (.not. to_extent(copy%extent, extent, stat)) return
    if (.not. to_uint32(copy%flags, flags, "flags", stat)) return
    call check(pkaMemoryCopyBox(copy, queue%handle), stat)
  end subroutine

  ! Without bytes, fills all of dst after the offset.
  subroutine fill_buffer(dst, pattern, queue, offset, bytes, stat)
    type(pka_buffer), intent(in) :: dst
    type(array_layout), intent(in) :: pattern
    type(pka_queue), intent(in) :: queue
    integer(c_size_t), intent(in), optional :: offset, bytes
    integer, intent(out), optional :: stat
    integer(c_size_t) :: count
    integer(int8), allocatable, target :: packed(:)
    type(c_ptr) :: address
    if (.not. is_size(offset, "offset", stat)) return
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. gather(address, packed, pattern, stat)) return
    count = size_or_zero(bytes)
    if (.not. present(bytes)) count = bytes_of(dst%handle, size_or_zero(offset))
    call check(pkaBufferFill(dst%handle, size_or_zero(offset), count, address, pattern%bytes, queue%handle), stat)
  end subroutine

  subroutine fill_memory(dst, bytes, pattern, queue, stat)
    type(c_ptr), intent(in) :: dst
    integer(c_size_t), intent(in) :: bytes
    type(array_layout), intent(in) :: pattern
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    integer(int8), allocatable, target :: packed(:)
    type(c_ptr) :: address
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. gather(address, packed, pattern, stat)) return
    call check(pkaMemoryFill(dst, bytes, address, pattern%bytes, queue%handle), stat)
  end subroutine

  subroutine fill_box(dst, extent, pattern, queue, flags, stat)
    type(pka_region), intent(in) :: dst
    integer(c_size_t), intent(in) :: extent(:)
    type(array_layout), intent(in) :: pattern
    type(pka_queue), intent(in) :: queue
    class(*), intent(in), optional :: flags
    integer, intent(out), optional :: stat
    type(pkaFillDesc_t) :: fill
    integer(int8), allocatable, target :: packed(:)
    fill%structSize = int(c_sizeof(fill), c_int32_t)
    if (.not. to_region(fill%dst, dst, stat)) return
    if (.not. to_extent(fill%extent, extent, stat)) return
    if (.not. to_uint32(fill%flags, flags, "flags", stat)) return
    if (.not. gather(fill%pattern, packed, pattern, stat)) return
    fill%patternBytes = pattern%bytes
    call check(pkaMemoryFillBox(fill, queue%handle), stat)
  end subroutine

  subroutine pka_memory_advise(pointer, bytes, advice, queue, stat)
    type(c_ptr), intent(in) :: pointer
    integer(c_size_t), intent(in) :: bytes
    integer(int32), intent(in) :: advice
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    if (is_size(bytes, "bytes", stat)) call check(pkaMemoryAdvise(pointer, bytes, advice, queue%handle), stat)
  end subroutine

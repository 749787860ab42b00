  ! Fortran's integers are signed and of any kind, and C's are unsigned. These refuse what would not arrive as it is.

  ! An absent value is 0.
  pure integer(int64) function widen(value, name)
    class(*), intent(in), optional :: value
    character(*), intent(in) :: name
    character(:), allocatable :: message
    widen = 0
    if (.not. present(value)) return
    select type (value)
    type is (integer(int8))
      widen = value
    type is (integer(int16))
      widen = value
    type is (integer(int32))
      widen = value
    type is (integer(int64))
      widen = value
    class default
      message = "PKA_ERROR_INVALID_VALUE: " // name // " must be an integer of 1 to 8 bytes"
      error stop message
    end select
  end function

  pure function decimal(value) result(text)
    integer(int64), intent(in) :: value
    character(20) :: text
    write(text, '(i0)') value
  end function

  ! Unless result already holds a failure, makes it the failure given if value is outside its range.
  subroutine require_range(result, value, name, least, most, failure)
    integer(c_int32_t), intent(inout) :: result
    integer(int64), intent(in) :: value, least, most
    character(*), intent(in) :: name
    integer(c_int32_t), intent(in) :: failure
    character(26) :: limit
    if (result /= PKA_SUCCESS) return
    if (value < least) then
      limit = "least " // decimal(least)
    else if (value > most) then
      limit = "most " // decimal(most)
    else
      return
    end if
    result = report(failure, trim(name) // " is " // trim(decimal(value)) // ", but must be at " // limit)
  end subroutine

  ! This and the functions that follow it fail as any call does, through stat or by stopping.
  logical function is_within(value, name, least, most, stat)
    integer(int64), intent(in) :: value, least, most
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: result
    result = PKA_SUCCESS
    call require_range(result, value, name, least, most, PKA_ERROR_OUT_OF_RANGE)
    call check(result, stat)
    is_within = result == PKA_SUCCESS
  end function

  logical function is_size(value, name, stat)
    integer(c_size_t), intent(in), optional :: value
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    is_size = is_within(size_or_zero(value), name, 0_int64, huge(0_int64), stat)
  end function

  logical function to_uint32(raw, value, name, stat)
    integer(c_int32_t), intent(out) :: raw
    class(*), intent(in), optional :: value
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    to_uint32 = is_within(widen(value, name), name, 0_int64, most_uint32, stat)
    raw = low_bits(widen(value, name))
  end function

  ! C counts from 0.
  logical function to_index(raw, value, name, stat)
    integer(c_int32_t), intent(out) :: raw
    class(*), intent(in) :: value
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    to_index = is_within(widen(value, name), name, 1_int64, most_uint32, stat)
    raw = 0
    if (to_index) raw = low_bits(widen(value, name) - 1)
  end function

  ! A box's bytes, rows and slices. Those left out are 1.
  logical function to_extent(raw, extent, stat)
    integer(c_size_t), intent(out) :: raw(3)
    integer(c_size_t), intent(in) :: extent(:)
    integer, intent(out), optional :: stat
    raw = 1
    to_extent = is_within(size(extent, kind=int64), "the length of extent", 1_int64, 3_int64, stat)
    if (.not. to_extent) return
    raw(:size(extent)) = extent
    to_extent = is_size(minval(raw), "an element of extent", stat)
  end function

  elemental integer(c_int32_t) function low_bits(value)
    integer(int64), intent(in) :: value
    low_bits = int(ibits(value, 0, 31), c_int32_t)
    if (btest(value, 31)) low_bits = ibset(low_bits, 31)
  end function

  elemental integer(int64) function from_uint32(raw)
    integer(c_int32_t), intent(in) :: raw
    from_uint32 = iand(int(raw, int64), most_uint32)
  end function

  pure integer(c_size_t) function size_or_zero(value)
    integer(c_size_t), intent(in), optional :: value
    size_or_zero = 0
    if (present(value)) size_or_zero = value
  end function

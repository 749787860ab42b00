  pure type(pka_argument) function scalar(type, size, bits)
    integer(c_int32_t), intent(in) :: type
    integer, intent(in) :: size
    integer(int64), intent(in) :: bits
    scalar = sized(type, int(size, int64), iand(bits, maskr(8 * size, int64)))
  end function

  pure type(pka_argument) function sized(type, size, value)
    integer(c_int32_t), intent(in) :: type
    integer(int64), intent(in) :: size, value
    sized%raw = pkaArg_t(type, 0, value)
    sized%size = size
  end function

  pure type(pka_argument) function complex_number(part_type, bytes)
    integer(c_int32_t), intent(in) :: part_type
    integer(int64), intent(in) :: bytes(:)
    complex_number = pka_arg_of(sized(PKA_ARG_STRUCT, 8 * size(bytes, kind=int64), 0_int64), part_type)
    complex_number%holds_bytes = .true.
    complex_number%bytes(:size(bytes)) = bytes
  end function

  pure type(pka_argument) function arg_int8(value)
    integer(int8), intent(in) :: value
    arg_int8 = scalar(PKA_ARG_I8, 1, int(value, int64))
  end function

  pure type(pka_argument) function arg_int16(value)
    integer(int16), intent(in) :: value
    arg_int16 = scalar(PKA_ARG_I16, 2, int(value, int64))
  end function

  pure type(pka_argument) function arg_int32(value)
    integer(int32), intent(in) :: value
    arg_int32 = scalar(PKA_ARG_I32, 4, int(value, int64))
  end function

  pure type(pka_argument) function arg_int64(value)
    integer(int64), intent(in) :: value
    arg_int64 = scalar(PKA_ARG_I64, 8, value)
  end function

  pure type(pka_argument) function arg_real32(value)
    real(real32), intent(in) :: value
    arg_real32 = scalar(PKA_ARG_F32, 4, int(transfer(value, 0_int32), int64))
  end function

  pure type(pka_argument) function arg_real64(value)
    real(real64), intent(in) :: value
    arg_real64 = scalar(PKA_ARG_F64, 8, transfer(value, 0_int64))
  end function

  pure type(pka_argument) function arg_complex32(value)
    complex(real32), intent(in) :: value
    arg_complex32 = complex_number(PKA_ARG_F32, transfer(value, 0_int64, 1))
  end function

  pure type(pka_argument) function arg_complex64(value)
    complex(real64), intent(in) :: value
    arg_complex64 = complex_number(PKA_ARG_F64, transfer(value, 0_int64, 2))
  end function

  ! A C++ bool, of one byte.
  pure type(pka_argument) function arg_logical(value)
    logical, intent(in) :: value
    arg_logical = scalar(PKA_ARG_BOOL, 1, merge(1_int64, 0_int64, value))
  end function

  pure type(pka_argument) function arg_bool(value)
    logical(c_bool), intent(in) :: value
    arg_bool = arg_logical(logical(value))
  end function

  pure type(pka_argument) function arg_buffer(buffer)
    type(pka_buffer), intent(in) :: buffer
    arg_buffer = scalar(PKA_ARG_BUFFER, 8, transfer(buffer%handle, 0_c_intptr_t))
  end function

  pure type(pka_argument) function arg_buffer_at32(buffer, offset)
    type(pka_buffer), intent(in) :: buffer
    integer(int32), intent(in) :: offset
    arg_buffer_at32 = arg_buffer_at64(buffer, int(offset, c_size_t))
  end function

  pure type(pka_argument) function arg_buffer_at64(buffer, offset)
    type(pka_buffer), intent(in) :: buffer
    integer(c_size_t), intent(in) :: offset
    arg_buffer_at64 = arg_buffer(buffer)
    arg_buffer_at64%offset = offset
  end function

  pure type(pka_argument) function arg_pointer(pointer)
    type(c_ptr), intent(in) :: pointer
    arg_pointer = scalar(PKA_ARG_POINTER, 8, transfer(pointer, 0_c_intptr_t))
  end function

  ! These bytes, whatever their type. They are read when the argument is used, not now.
  pure type(pka_argument) function arg_bytes(address, bytes)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: bytes
    arg_bytes = sized(PKA_ARG_BYTES, bytes, transfer(address, 0_c_intptr_t))
  end function

  ! Likewise, but fits no number and no pointer.
  pure type(pka_argument) function pka_arg_derived(address, bytes)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: bytes
    pka_arg_derived = sized(PKA_ARG_STRUCT, bytes, transfer(address, 0_c_intptr_t))
  end function

  pure type(pka_argument) function pka_arg_half(bits)
    integer(int16), intent(in) :: bits
    pka_arg_half = scalar(PKA_ARG_F16, 2, int(bits, int64))
  end function

  pure type(pka_argument) function pka_arg_bfloat16(bits)
    integer(int16), intent(in) :: bits
    pka_arg_bfloat16 = scalar(PKA_ARG_BF16, 2, int(bits, int64))
  end function

  pure type(pka_argument) function pka_arg_local_memory(bytes)
    class(*), intent(in) :: bytes
    pka_arg_local_memory = sized(PKA_ARG_LOCAL, widen(bytes, "bytes"), 0_int64)
  end function

  ! Says what a buffer or an address holds, or what all members of a struct are, as a PKA_ARG_* constant.
  pure type(pka_argument) function pka_arg_of(arg, element_type)
    type(pka_argument), intent(in) :: arg
    integer(c_int32_t), intent(in) :: element_type
    pka_arg_of = pka_argument(arg%raw, arg%size, arg%offset, arg%holds_bytes, arg%bytes)
    ! A number that does not fit its 8 bits becomes 255, which the library refuses.
    call mvbits(merge(element_type, 255_c_int32_t, shiftr(element_type, 8) == 0), 0, 8, pka_arg_of%raw%type, 8)
  end function

  ! Gives the arguments as C takes them; they point into args. A buffer with an offset becomes a view, so that the
  ! library checks it and keeps it alive like any other buffer. Call release afterwards, whatever the result.
  integer(c_int32_t) function resolve(raw, args) result(result)
    type(pkaArg_t), intent(out) :: raw(:)
    type(pka_argument), intent(in), target :: args(:)
    type(c_ptr) :: parent, view
    integer :: i
    result = PKA_SUCCESS
    do i = 1, size(args)
      raw(i) = args(i)%raw
      raw(i)%size = low_bits(args(i)%size)
      call require_range(result, args(i)%size, "an argument's size", 0_int64, most_uint32, PKA_ERROR_OUT_OF_RANGE)
      if (args(i)%holds_bytes) raw(i)%value = transfer(c_loc(args(i)%bytes), 0_c_intptr_t)
      if (args(i)%offset == 0) cycle
      parent = transfer(raw(i)%value, c_null_ptr)
      view = c_null_ptr
      call require_range(result, args(i)%offset, "an argument's offset", 0_int64, huge(0_int64), PKA_ERROR_OUT_OF_RANGE)
      if (result == PKA_SUCCESS) then
        result = pkaBufferCreateView(view, parent, args(i)%offset, bytes_of(parent, args(i)%offset))
      end if
      raw(i)%value = transfer(view, 0_c_intptr_t)
    end do
  end function

  subroutine release(raw, args)
    type(pkaArg_t), intent(in) :: raw(:)
    type(pka_argument), intent(in) :: args(:)
    integer(c_int32_t) :: ignored
    integer :: i
    do i = 1, size(args)
      if (args(i)%offset /= 0 .and. raw(i)%value /= 0) ignored = pkaBufferDestroy(transfer(raw(i)%value, c_null_ptr))
    end do
  end subroutine

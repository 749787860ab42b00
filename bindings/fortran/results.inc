  subroutine check(result, stat)
    integer(c_int32_t), intent(in) :: result
    integer, intent(out), optional :: stat
    character(:), allocatable :: message
    if (present(stat)) then
      stat = result
    else if (result == PKA_NOT_READY) then
      error stop "PKA_NOT_READY: the work has not finished"
    else if (result /= PKA_SUCCESS) then
      message = pka_get_error_name(result) // ": " // pka_get_last_error_message()
      error stop message
    end if
  end subroutine

  subroutine check_query(result, done, stat)
    integer(c_int32_t), intent(in) :: result
    logical, intent(out) :: done
    integer, intent(out), optional :: stat
    done = result == PKA_SUCCESS
    call check(merge(PKA_SUCCESS, result, result == PKA_NOT_READY), stat)
  end subroutine

  ! A failure that the binding finds itself.
  integer(c_int32_t) function report(failure, message)
    integer(c_int32_t), intent(in) :: failure
    character(*), intent(in) :: message
    report = pkaReportError(failure, trim(message) // c_null_char)
  end function

  ! Gives "" if the call that should have set address failed.
  subroutine copy_string(text, address, result)
    character(:), allocatable, intent(out) :: text
    type(c_ptr), intent(in) :: address
    integer(c_int32_t), intent(in) :: result
    character(kind=c_char), pointer :: characters(:)
    integer :: i
    interface
      integer(c_size_t) function strlen(string) bind(c, name="strlen")
        import :: c_ptr, c_size_t
        type(c_ptr), value :: string
      end function
    end interface
    if (result /= PKA_SUCCESS) then
      text = ""
      return
    end if
    call c_f_pointer(address, characters, [strlen(address)])
    allocate(character(size(characters)) :: text)
    do i = 1, len(text)
      text(i:i) = characters(i)
    end do
  end subroutine

  function pka_get_error_name(stat) result(name)
    class(*), intent(in) :: stat
    character(:), allocatable :: name
    integer(int64) :: code
    code = max(-1_int64, min(widen(stat, "stat"), most_uint32))
    call copy_string(name, pkaGetErrorName(low_bits(code)), PKA_SUCCESS)
  end function

  function pka_get_last_error_message() result(message)
    character(:), allocatable :: message
    call copy_string(message, pkaGetLastErrorMessage(), PKA_SUCCESS)
  end function

  subroutine pka_get_version(version, stat)
    integer, intent(out) :: version
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaGetVersion(value), stat)
    version = value
  end subroutine

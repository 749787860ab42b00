! Checks, and the objects that every test shares.
module testing
  use, intrinsic :: iso_fortran_env, only: int8, int32, int64
  use pka
  implicit none

  type(pka_device) :: device
  type(pka_queue) :: queue
  type(pka_module) :: kernels
  character(4096) :: bundle
  integer :: passed = 0, failed = 0

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) then
      passed = passed + 1
    else
      failed = failed + 1
      print '(4a)', "FAILED: ", what, "; pka's last message: ", pka_get_last_error_message()
    end if
  end subroutine

  subroutine expect_error(stat, code, words)
    integer, intent(in) :: stat
    integer(int32), intent(in) :: code
    character(*), intent(in) :: words
    character(:), allocatable :: message
    message = pka_get_last_error_message()
    call expect(stat == code .and. index(message, words) > 0, &
                pka_get_error_name(code) // " about '" // words // "', not " // pka_get_error_name(stat))
  end subroutine

  logical function supports(key)
    integer(int32), intent(in) :: key
    integer(int64) :: support
    call pka_device_get_attribute(support, device, key)
    supports = support /= PKA_SUPPORT_NONE
  end function

  subroutine read_bundle(image)
    integer(int8), allocatable, intent(out) :: image(:)
    integer :: unit, bytes
    open(newunit=unit, file=bundle, access="stream", action="read")
    inquire(unit, size=bytes)
    allocate(image(bytes))
    read(unit) image
    close(unit)
  end subroutine

  subroutine summarise()
    print '(i0, " checks hold, ", i0, " do not")', passed, failed
    if (failed > 0) error stop 1
  end subroutine

end module

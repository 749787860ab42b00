! Each way to name an array moves its own elements, and no others.
module array_tests
  use, intrinsic :: iso_c_binding
  use, intrinsic :: iso_fortran_env
  use testing
  implicit none
  private
  public :: test_array_names, test_odd_strides, test_array_ranks, test_array_sizes, test_patterns, test_module_data

  type :: particle
    real(real32) :: charge, mass, speed(2)
  end type
  type, extends(particle) :: ion
    real(real32) :: age
  end type

  ! Every number in these is different.
  real(real32), target :: u(4, 4)
  type(particle), target :: particles(3)
  type(ion), target :: ions(2)
  complex(real32), target :: z(3)
  type(pka_buffer) :: buffer

contains

  subroutine reset()
    integer :: i
    u = reshape([(i, i = 1, 16)], shape(u))
    particles = [(particle(20 + i, 30 + i, [40 + i, 50 + i]), i = 1, 3)]
    ions = [(ion(60 + i, 70 + i, [80 + i, 90 + i], 100 + i), i = 1, 2)]
    z = [(cmplx(110 + i, 120 + i, real32), i = 1, 3)]
  end subroutine

  function everything() result(values)
    real(real32), allocatable :: values(:)
    values = [u, transfer(particles, u), transfer(ions, u), transfer(z, u)]
  end function

  ! Checks what was written, and leaves its negative in the buffer.
  subroutine expect_written(expected, bytes, what)
    integer, intent(in) :: expected(:)
    integer(c_size_t), intent(in) :: bytes
    character(*), intent(in) :: what
    real(real32) :: values(size(expected))
    call pka_buffer_read(values, buffer, queue)
    call expect(all(values == expected), what // " is written")
    call expect(bytes == 4 * size(expected), what // " is measured")
    call pka_buffer_write(buffer, -real(expected, real32), queue)
  end subroutine

  subroutine expect_read(expected, what)
    integer, intent(in) :: expected(:)
    character(*), intent(in) :: what
    real(real32), allocatable :: before(:), after(:)
    integer :: i
    allocate(after, source=everything())
    call reset()
    allocate(before, source=everything())
    call expect(all([(after(i) == merge(-1, 1, any(expected == before(i))) * before(i), i = 1, size(before))]), &
                what // " is read, and nothing else changes")
  end subroutine

  subroutine test_array_names()
    real(real32), pointer :: p(:)
    class(*), pointer :: anything(:)
    class(particle), pointer :: some(:)
    real(real32), allocatable :: shifted(:, :)

    call reset()
    call pka_buffer_create(buffer, device, pka_sizeof(u))

    associate (x => u(2:3, 2:3))
      call pka_buffer_write(buffer, x, queue)
      call expect_written([6, 7, 10, 11], pka_sizeof(x), "an associated section")
      call pka_buffer_read(x, buffer, queue)
      call expect_read([6, 7, 10, 11], "an associated section")
    end associate
    associate (x => u(4:1:-1, 2))
      call pka_buffer_write(buffer, x, queue)
      call expect_written([8, 7, 6, 5], pka_sizeof(x), "an associated reversal")
      call pka_buffer_read(x, buffer, queue)
      call expect_read([8, 7, 6, 5], "an associated reversal")
    end associate
    associate (x => particles%mass)
      call pka_buffer_write(buffer, x, queue)
      call expect_written([31, 32, 33], pka_sizeof(x), "an associated component")
      call pka_buffer_read(x(2:), buffer, queue, offset=4_c_size_t)
      call expect_read([32, 33], "a section of an associated component")
    end associate
    associate (x => particles(1:3:2))
      call pka_buffer_write(buffer, x%speed(2), queue)
      call expect_written([51, 53], pka_sizeof(x%speed(2)), "a component of an associated section")
      call pka_buffer_read(x%speed(2), buffer, queue)
      call expect_read([51, 53], "a component of an associated section")
    end associate

    p => u(2, :)
    call pka_buffer_write(buffer, p, queue)
    call expect_written([2, 6, 10, 14], pka_sizeof(p), "a pointer to a row")
    call pka_buffer_read(p, buffer, queue)
    call expect_read([2, 6, 10, 14], "a pointer to a row")
    p => particles%mass
    call pka_buffer_write(buffer, p, queue)
    call expect_written([31, 32, 33], pka_sizeof(p), "a pointer to a component")
    call pka_buffer_read(p, buffer, queue)
    call expect_read([31, 32, 33], "a pointer to a component")
    call through_pointer(p, [31, 32, 33])
    call pka_buffer_write(buffer, masses(), queue)
    call expect_written([31, 32, 33], pka_sizeof(masses()), "a function's pointer to a component")
    call pka_buffer_read(masses(), buffer, queue)
    call expect_read([31, 32, 33], "a function's pointer to a component")

    call pka_buffer_write(buffer, z%re, queue)
    call expect_written([111, 112, 113], pka_sizeof(z%re), "the real part")
    call pka_buffer_read(z%re, buffer, queue)
    call expect_read([111, 112, 113], "the real part")
    associate (x => z%im)
      call pka_buffer_write(buffer, x, queue)
      call expect_written([121, 122, 123], pka_sizeof(x), "the imaginary part")
      call pka_buffer_read(x, buffer, queue)
      call expect_read([121, 122, 123], "the imaginary part")
    end associate

    some => ions
    call pka_buffer_write(buffer, some%mass, queue)
    call expect_written([71, 72], pka_sizeof(some%mass), "a component of a polymorphic array")
    call pka_buffer_read(some%mass, buffer, queue)
    call expect_read([71, 72], "a component of a polymorphic array")
    anything => u(3, 1:3)
    select type (anything)
    type is (real(real32))
      call pka_buffer_write(buffer, anything, queue)
      call expect_written([3, 7, 11], pka_sizeof(anything), "a name of select type")
      call pka_buffer_read(anything, buffer, queue)
    end select
    call expect_read([3, 7, 11], "a name of select type")

    call through_assumed_shape(u(1:3:2, 4:1:-2), [13, 15, 5, 7])
    call through_assumed_rank(u(1:3:2, 4:1:-2), [13, 15, 5, 7])

    call pka_buffer_write(buffer, u([3, 1], 2), queue)
    call expect_written([7, 5], pka_sizeof(u([3, 1], 2)), "a vector subscript")
    call pka_buffer_write(buffer, 2 * particles%mass, queue)
    call expect_written([62, 64, 66], pka_sizeof(2 * particles%mass), "an expression")
    call pka_buffer_write(buffer, transpose(u(:2, :2)), queue)
    call expect_written([1, 5, 2, 6], pka_sizeof(transpose(u(:2, :2))), "a transpose")
    call pka_buffer_write(buffer, matmul(u(:2, :2), u(:2, :2)), queue)
    call expect_written([11, 14, 35, 46], pka_sizeof(matmul(u(:2, :2), u(:2, :2))), "an intrinsic's result")
    allocate(shifted(-3:-2, 0:1), source=u(:2, :2))
    call pka_buffer_write(buffer, shifted, queue)
    call expect_written([1, 2, 5, 6], pka_sizeof(shifted), "an array with other bounds")
    call pka_buffer_destroy(buffer)
  end subroutine

  function masses()
    real(real32), pointer :: masses(:)
    masses => particles%mass
  end function

  subroutine through_pointer(x, expected)
    real(real32), pointer :: x(:)
    integer, intent(in) :: expected(:)
    call pka_buffer_write(buffer, x, queue)
    call expect_written(expected, pka_sizeof(x), "a pointer argument")
    call pka_buffer_read(x, buffer, queue)
    call expect_read(expected, "a pointer argument")
  end subroutine

  ! The elements lie 12 bytes apart, which is no multiple of their size.
  subroutine test_odd_strides()
    type :: wave
      real(real32) :: frequency
      complex(real32) :: amplitude
    end type
    type(wave), target :: waves(3, 2)
    complex(real32), pointer :: amplitudes(:, :)
    integer :: i
    waves = reshape([(wave(i, cmplx(10 + i, 20 + i, real32)), i = 1, 6)], shape(waves))
    amplitudes => waves%amplitude
    call pka_buffer_create(buffer, device, pka_sizeof(amplitudes))
    call transfer_both_ways(amplitudes)
    call expect(all([waves%amplitude] == [(cmplx(-10 - i, -20 - i), i = 1, 6)]) .and. &
                all([waves%frequency] == [(i, i = 1, 6)]), "a complex component is read")
    call pka_buffer_destroy(buffer)
  contains
    subroutine transfer_both_ways(x)
      complex(real32), pointer :: x(:, :)
      call pka_buffer_write(buffer, x, queue)
      call expect_written([(10 + i, 20 + i, i = 1, 6)], pka_sizeof(x), "a complex component")
      call pka_buffer_read(x, buffer, queue)
    end subroutine
  end subroutine

  subroutine through_assumed_shape(x, expected)
    real(real32), intent(inout), target :: x(0:, :)
    integer, intent(in) :: expected(:)
    call pka_buffer_write(buffer, x, queue)
    call expect_written(expected, pka_sizeof(x), "an assumed shape")
    call pka_buffer_read(x, buffer, queue)
    call expect_read(expected, "an assumed shape")
  end subroutine

  subroutine through_assumed_rank(x, expected)
    real(real32), intent(inout), target :: x(..)
    integer, intent(in) :: expected(:)
    call pka_buffer_write(buffer, x, queue)
    call expect_written(expected, pka_sizeof(x), "an assumed rank")
    call pka_buffer_read(x, buffer, queue)
    call expect_read(expected, "an assumed rank")
    select rank (x)
    rank (2)
      call pka_buffer_write(buffer, x, queue)
      call expect_written(expected, pka_sizeof(x), "a name of select rank")
      call pka_buffer_read(x, buffer, queue)
    end select
    call expect_read(expected, "a name of select rank")
  end subroutine

  subroutine test_array_ranks()
    integer(int16) :: deep(3, 1, 2, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 2), line(16)
    integer(int16) :: original(3, 1, 2, 1, 1, 1, 3, 1, 1, 1, 1, 1, 1, 1, 2)
    integer :: i
    original = reshape([(int(i, int16), i = 1, size(deep))], shape(deep))
    deep = original
    call pka_buffer_create(buffer, device, pka_sizeof(line))
    associate (x => deep(:2, :, :, :, :, :, 3:1:-2, :, :, :, :, :, :, :, :))
      call pka_buffer_write(buffer, x, queue)
      call pka_buffer_read(line, buffer, queue)
      call expect(all(line == [13, 14, 16, 17, 1, 2, 4, 5, 31, 32, 34, 35, 19, 20, 22, 23]), "rank 15 is written")
      x = 0
      call pka_buffer_read(x, buffer, queue)
    end associate
    call expect(all(deep == original), "rank 15 is read")
    call pka_buffer_destroy(buffer)
  end subroutine

  subroutine test_array_sizes()
    character(5) :: words(3), table(2, 3)
    real(real32), pointer :: vast(:, :)
    integer :: none, stat

    call reset()
    words = "x"
    table = "x"
    call expect(all([pka_sizeof(words), pka_sizeof(words(1)), pka_sizeof(words(::2)), pka_sizeof(table), &
                     pka_sizeof(words(:)(2:3)), pka_sizeof("abc")] == [15, 5, 10, 30, 6, 3]), "pka_sizeof of strings")
    call c_f_pointer(c_loc(u), vast, [2_int64**32, 3_int64])
    call expect(pka_sizeof(vast) == 12 * 2_int64**32, "pka_sizeof beyond 32 bits")

    call pka_buffer_create(buffer, device, 16)
    call pka_buffer_fill(buffer, 0_int8, queue)
    call pka_buffer_write(buffer, vast, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, "51539607552")
    none = min(passed, 0)
    associate (x => u(1:none, ::2), y => u(::2, 4:none), w => u(2:none, 4:none))
      call expect(all([pka_sizeof(x), pka_sizeof(y), pka_sizeof(w)] == 0), "pka_sizeof of empty sections")
      call pka_buffer_write(buffer, x, queue)
      call pka_buffer_read(y, buffer, queue)
      call pka_buffer_read(w, buffer, queue)
    end associate
    call expect_read([integer ::], "an empty section")
    call pka_buffer_read(u(::2, :), buffer, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_OUT_OF_RANGE, "32")
    call expect_read([integer ::], "no part of a section that is too large")
    call through_assumed_size(u)
    call pka_buffer_destroy(buffer)
  end subroutine

  subroutine through_assumed_size(x)
    real(real32), intent(inout), target :: x(4, *)
    integer :: stat
    call pka_buffer_write(buffer, x, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_INVALID_VALUE, "size is assumed")
    call pka_buffer_read(x, buffer, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_INVALID_VALUE, "size is assumed")
    call pka_buffer_fill(buffer, x, queue, stat=stat)
    call expect_error(stat, PKA_ERROR_INVALID_VALUE, "size is assumed")
    call pka_buffer_write(buffer, x(2, 1:3), queue)
    call expect_written([2, 6, 10], pka_sizeof(x(2, 1:3)), "a section of an assumed size")
  end subroutine

  subroutine test_patterns()
    integer(c_size_t) :: extents(6)
    type(c_ptr) :: address
    call reset()
    extents = [8, 99, 2, 99, 1, 99]
    call pka_buffer_create(buffer, device, 16)
    call pka_buffer_get_pointer(address, buffer)
    associate (x => u(2, 1:2), y => particles(2:)%mass, w => u(4:3:-1, 1), extent => extents(::2))
      call pka_buffer_fill(buffer, x, queue)
      call expect_written([2, 6, 2, 6], 2 * pka_sizeof(x), "a buffer's pattern")
      call pka_memory_fill(address, 16_c_size_t, y, queue)
      call expect_written([32, 33, 32, 33], 2 * pka_sizeof(y), "an address's pattern")
      call pka_memory_fill_box(pka_region(buffer), extent, w, queue)
      call expect_written([4, 3, 4, 3], 2 * pka_sizeof(w), "a box's pattern")
    end associate
    call pka_buffer_destroy(buffer)
  end subroutine

  subroutine test_module_data()
    integer(int8), allocatable :: image(:), spread_out(:, :)
    type(pka_module) :: loaded
    integer :: stat
    call read_bundle(image)
    allocate(spread_out(2, size(image)), source=0_int8)
    spread_out(2, :) = image
    associate (row => spread_out(2, :))
      call pka_module_load_data(loaded, device, row, stat=stat)
    end associate
    call expect(stat == PKA_SUCCESS, "an image in an associated section")
    call pka_module_destroy(loaded, stat)
  end subroutine

end module

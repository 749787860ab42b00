  ! The binding packs sections itself. gfortran does not pack every section for a contiguous dummy argument, and its
  ! is_contiguous and select rank overlook the gaps between the components of an array of derived type.

  ! The bytes of a scalar or an array of any type. Unlike c_sizeof, it takes sections and assumed shapes.
  pure integer(c_size_t) function pka_sizeof(array)
    class(*), intent(in) :: array(..)
    integer(c_size_t) :: bits
    integer :: d
    bits = storage_size(array, c_size_t)
    ! gfortran 12 leaves a string's length out, until it is told that this is a string.
    select rank (array)
@string_cases@    end select
    pka_sizeof = count_bytes([(size(array, d, c_size_t), d = 1, rank(array))], bits / 8)
    if (pka_sizeof == unknown_size) error stop "PKA_ERROR_INVALID_VALUE: pka_sizeof: " // unknown_size_message
  end function

  pure integer(c_size_t) function count_bytes(extents, element_bytes)
    integer(c_size_t), intent(in) :: extents(:), element_bytes
    count_bytes = element_bytes * product(max(extents, 0_c_size_t))
    if (size(extents) == 0) return
    if (extents(size(extents)) == -1 .and. all(extents(:size(extents) - 1) > 0)) count_bytes = unknown_size
  end function

  ! The address of an element. Subscripts count from 0.
  integer(c_intptr_t) function locate(array, subscripts)
    type(*), intent(in), target :: array(..)
    integer(c_intptr_t), intent(in) :: subscripts(most_ranks)
    abstract interface
      function find_element(array, subscripts) result(address) bind(c)
        import :: c_intptr_t
        type(*), intent(in), target :: array(..)
        integer(c_intptr_t), intent(in) :: subscripts(*)
        integer(c_intptr_t) :: address
      end function
    end interface
    ! The standard puts this function in every compiler's library, where Intel gives it a prefix.
    character(*), parameter :: prefix = trim(merge("for_", "    ", index(compiler_version(), "Intel") > 0))
    procedure(find_element), bind(c, name=prefix // "CFI_address") :: cfi_address
    ! Keep this the only call: gfortran passes the wrong descriptor in a second one.
    locate = cfi_address(array, subscripts)
  end function

  type(array_layout) function layout_of(array, element_bits) result(layout)
    type(*), intent(in), target :: array(..)
    integer, intent(in) :: element_bits
    integer(c_size_t) :: extents(rank(array))
    integer(c_intptr_t) :: subscripts(most_ranks), step
    integer :: d
    do d = 1, rank(array)
      extents(d) = size(array, d, c_size_t)
    end do
    layout%run_bytes = element_bits / 8
    layout%bytes = count_bytes(extents, layout%run_bytes)
    if (layout%bytes <= 0) return

    subscripts = 0
    layout%first = locate(array, subscripts)
    do d = 1, rank(array)
      if (extents(d) == 1) cycle
      subscripts(d) = 1
      step = locate(array, subscripts) - layout%first
      subscripts(d) = 0
      if (layout%rank == 0 .and. step == layout%run_bytes) then
        layout%run_bytes = layout%run_bytes * extents(d)
      else
        layout%rank = layout%rank + 1
        layout%extents(layout%rank) = extents(d)
        layout%steps(layout%rank) = step
      end if
    end do
  end function

  ! Gives the address of room for the elements without gaps: the array itself if it has none, or else packed.
  logical function make_room(address, packed, layout, stat)
    type(c_ptr), intent(out) :: address
    integer(int8), allocatable, intent(out), target :: packed(:)
    type(array_layout), intent(in) :: layout
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: result
    integer :: failed
    result = PKA_SUCCESS
    address = transfer(layout%first, c_null_ptr)
    if (layout%bytes == unknown_size) then
      result = report(PKA_ERROR_INVALID_VALUE, unknown_size_message)
    else if (layout%rank > 0) then
      allocate(packed(layout%bytes), stat=failed)
      if (failed == 0) then
        address = c_loc(packed)
      else
        result = report(PKA_ERROR_OUT_OF_MEMORY, "the host has no room to pack a section of " // &
                        trim(decimal(layout%bytes)) // " bytes; pass it in parts")
      end if
    end if
    call check(result, stat)
    make_room = result == PKA_SUCCESS
  end function

  ! As make_room, with the elements in it.
  logical function gather(address, packed, layout, stat)
    type(c_ptr), intent(out) :: address
    integer(int8), allocatable, intent(out), target :: packed(:)
    type(array_layout), intent(in) :: layout
    integer, intent(out), optional :: stat
    gather = make_room(address, packed, layout, stat)
    if (allocated(packed)) call copy_runs(packed, layout, to_array=.false.)
  end function

  subroutine copy_runs(packed, layout, to_array)
    integer(int8), intent(inout), target :: packed(*)
    type(array_layout), intent(in) :: layout
    logical, intent(in) :: to_array
    integer(c_size_t) :: done, place(layout%rank)
    integer(c_intptr_t) :: run
    integer :: d
    place = 1
    run = layout%first
    do done = 0, layout%bytes - 1, layout%run_bytes
      if (to_array) then
        call copy_bytes(transfer(run, c_null_ptr), c_loc(packed(done + 1)), layout%run_bytes)
      else
        call copy_bytes(c_loc(packed(done + 1)), transfer(run, c_null_ptr), layout%run_bytes)
      end if
      do d = 1, layout%rank
        if (place(d) < layout%extents(d)) then
          place(d) = place(d) + 1
          run = run + layout%steps(d)
          exit
        end if
        run = run - (place(d) - 1) * layout%steps(d)
        place(d) = 1
      end do
    end do
  end subroutine

  ! A single number is copied without a call, which would take longer than the copy.
  subroutine copy_bytes(dst, src, bytes)
    type(c_ptr), value :: dst, src
    integer(c_size_t), value :: bytes
    character(4), pointer :: to4, from4
    character(8), pointer :: to8, from8
    type(c_ptr) :: ignored
    interface
      type(c_ptr) function memcpy(dst, src, bytes) bind(c, name="memcpy")
        import :: c_ptr, c_size_t
        type(c_ptr), value :: dst, src
        integer(c_size_t), value :: bytes
      end function
    end interface
    select case (bytes)
    case (4)
      call c_f_pointer(dst, to4)
      call c_f_pointer(src, from4)
      to4 = from4
    case (8)
      call c_f_pointer(dst, to8)
      call c_f_pointer(src, from8)
      to8 = from8
    case default
      ignored = memcpy(dst, src, bytes)
    end select
  end subroutine

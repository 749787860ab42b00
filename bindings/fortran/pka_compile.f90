! Compiles CUDA source while a program runs. Compile this file after pka.f90, and link to libpka_compile.
module pka_compile
  use, intrinsic :: iso_c_binding, only: c_char, c_f_pointer, c_funptr, c_int32_t, c_loc, c_null_char, c_null_funptr, &
      c_null_ptr, c_ptr, c_sizeof
  use pka, only: PKA_SUCCESS, pka_device, pka_get_error_name, pka_get_last_error_message, pka_module
  implicit none
  private
  public :: pka_module_compile, pka_get_compile_warnings

  type, bind(c) :: pkaCompileDesc_t
    integer(c_int32_t) :: structSize = 0, flags = 0, nameCount = 0, optionCount = 0
    type(c_ptr) :: names = c_null_ptr, options = c_null_ptr, fileName = c_null_ptr
    type(c_funptr) :: cancel = c_null_funptr
    type(c_ptr) :: userData = c_null_ptr
  end type

  type :: c_strings
    character(:), allocatable :: text  ! all of them, each with its NUL
    type(c_ptr), allocatable :: addresses(:)
  end type

  interface
    integer(c_int32_t) function pkaModuleCompile(module, device, source, desc) bind(c, name="pkaModuleCompile")
      import :: c_char, c_int32_t, c_ptr, pkaCompileDesc_t
      type(c_ptr), intent(out) :: module
      type(c_ptr), value :: device
      character(kind=c_char), intent(in) :: source(*)
      type(pkaCompileDesc_t), intent(in) :: desc
    end function
    type(c_ptr) function pkaGetCompileWarnings() bind(c, name="pkaGetCompileWarnings")
      import :: c_ptr
    end function
  end interface

contains

  ! address points into copies. Trailing blanks are dropped, since all strings of an array have one length.
  subroutine to_c(address, count, copies, strings)
    type(c_ptr), intent(inout) :: address
    integer(c_int32_t), intent(out) :: count
    type(c_strings), intent(out), target :: copies
    character(*), intent(in) :: strings(:)
    integer :: i, start
    count = size(strings, kind=c_int32_t)
    allocate(character(count * (len(strings) + 1)) :: copies%text)
    allocate(copies%addresses(count))
    do i = 1, count
      start = (i - 1) * (len(strings) + 1) + 1
      copies%text(start:start + len(strings)) = trim(strings(i)) // c_null_char
      copies%addresses(i) = c_loc(copies%text(start:start))
    end do
    if (count > 0) address = c_loc(copies%addresses)
  end subroutine

  ! Without stat, a failure stops the program with the compiler's diagnostics.
  subroutine pka_module_compile(module, device, source, names, options, file_name, stat)
    type(pka_module), intent(out) :: module
    type(pka_device), intent(in) :: device
    character(*), intent(in) :: source
    character(*), intent(in), optional :: names(:), options(:), file_name
    integer, intent(out), optional :: stat
    type(c_strings), target :: c_names, c_options
    character(:), allocatable, target :: c_file_name
    character(:), allocatable :: message
    type(pkaCompileDesc_t) :: desc
    integer(c_int32_t) :: result
    desc%structSize = int(c_sizeof(desc), c_int32_t)
    if (present(names)) call to_c(desc%names, desc%nameCount, c_names, names)
    if (present(options)) call to_c(desc%options, desc%optionCount, c_options, options)
    if (present(file_name)) then
      c_file_name = trim(file_name) // c_null_char
      desc%fileName = c_loc(c_file_name)
    end if
    result = pkaModuleCompile(module%handle, device%handle, trim(source) // c_null_char, desc)
    if (present(stat)) then
      stat = result
    else if (result /= PKA_SUCCESS) then
      message = pka_get_error_name(result) // ": " // pka_get_last_error_message()
      error stop message
    end if
  end subroutine

  ! The warnings of this thread's last pka_module_compile.
  function pka_get_compile_warnings() result(warnings)
    character(:), allocatable :: warnings
    character(kind=c_char), pointer :: characters(:)
    integer :: length
    call c_f_pointer(pkaGetCompileWarnings(), characters, [huge(length)])
    length = 0
    do while (characters(length + 1) /= c_null_char)
      length = length + 1
    end do
    allocate(character(length) :: warnings)
    if (length > 0) warnings = transfer(characters(:length), warnings)
  end function
end module pka_compile

  ! options points into constants and text.
  logical function to_options(options, constants, text, spec_constants, build_options, stat)
    type(pkaModuleOptions_t), intent(out) :: options
    type(pkaSpecConstant_t), allocatable, intent(out), target :: constants(:)
    character(:), allocatable, intent(out), target :: text
    type(pka_spec_constant), intent(in), optional :: spec_constants(:)
    character(*), intent(in), optional :: build_options
    integer, intent(out), optional :: stat
    type(pka_argument) :: value
    integer :: i
    to_options = .true.
    options%structSize = int(c_sizeof(options), c_int32_t)
    if (present(spec_constants)) then
      allocate(constants(size(spec_constants)))
      do i = 1, size(constants)
        to_options = to_uint32(constants(i)%id, spec_constants(i)%id, "a specialization constant's id", stat)
        if (.not. to_options) return
        value = spec_constants(i)%value
        constants(i)%value = value%raw%value
        ! Anything but a number or a logical keeps a size of 0, which the library refuses.
        if (value%raw%type <= PKA_ARG_F64 .or. value%raw%type == PKA_ARG_BOOL) constants(i)%size = low_bits(value%size)
      end do
      options%specConstantCount = size(constants, kind=c_int32_t)
      options%specConstants = address_of(constants)
    end if
    if (present(build_options)) then
      text = trim(build_options) // c_null_char
      if (len(text) > 1) options%buildOptions = c_loc(text)
    end if
  end function

  subroutine pka_module_load(module, device, path, spec_constants, build_options, stat)
    type(pka_module), intent(out) :: module
    type(pka_device), intent(in) :: device
    character(*), intent(in) :: path
    type(pka_spec_constant), intent(in), optional :: spec_constants(:)
    character(*), intent(in), optional :: build_options
    integer, intent(out), optional :: stat
    type(pkaModuleOptions_t) :: options
    type(pkaSpecConstant_t), allocatable, target :: constants(:)
    character(:), allocatable, target :: text
    if (.not. to_options(options, constants, text, spec_constants, build_options, stat)) return
    call check(pkaModuleLoadWithOptions(module%handle, device%handle, trim(path) // c_null_char, options), stat)
  end subroutine

  subroutine load_image(module, device, image, bytes, spec_constants, build_options, stat)
    type(pka_module), intent(out) :: module
    type(pka_device), intent(in) :: device
    type(c_ptr), intent(in) :: image
    integer(c_size_t), intent(in) :: bytes
    type(pka_spec_constant), intent(in), optional :: spec_constants(:)
    character(*), intent(in), optional :: build_options
    integer, intent(out), optional :: stat
    type(pkaModuleOptions_t) :: options
    type(pkaSpecConstant_t), allocatable, target :: constants(:)
    character(:), allocatable, target :: text
    if (.not. to_options(options, constants, text, spec_constants, build_options, stat)) return
    call check(pkaModuleLoadDataWithOptions(module%handle, device%handle, image, bytes, options), stat)
  end subroutine

  subroutine load_bytes(module, device, image, spec_constants, build_options, stat)
    type(pka_module), intent(out) :: module
    type(pka_device), intent(in) :: device
    integer(int8), intent(in), target :: image(:)
    type(pka_spec_constant), intent(in), optional :: spec_constants(:)
    character(*), intent(in), optional :: build_options
    integer, intent(out), optional :: stat
    integer(int8), allocatable, target :: packed(:)
    type(c_ptr) :: address
    if (.not. gather(address, packed, layout_of(image, storage_size(image)), stat)) return
    call load_image(module, device, address, size(image, kind=c_size_t), spec_constants, build_options, stat)
  end subroutine

  subroutine load_text(module, device, image, spec_constants, build_options, stat)
    type(pka_module), intent(out) :: module
    type(pka_device), intent(in) :: device
    character(*), intent(in), target :: image
    type(pka_spec_constant), intent(in), optional :: spec_constants(:)
    character(*), intent(in), optional :: build_options
    integer, intent(out), optional :: stat
    call load_image(module, device, address_of(image), len(image, kind=c_size_t), spec_constants, build_options, stat)
  end subroutine

  subroutine pka_module_get_kernel(kernel, module, name, stat)
    type(pka_kernel), intent(out) :: kernel
    type(pka_module), intent(in) :: module
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call check(pkaModuleGetKernel(kernel%handle, module%handle, trim(name) // c_null_char), stat)
  end subroutine

  subroutine pka_module_get_kernel_count(count, module, stat)
    integer, intent(out) :: count
    type(pka_module), intent(in) :: module
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaModuleGetKernelCount(value, module%handle), stat)
    count = value
  end subroutine

  subroutine pka_module_get_kernel_by_index(kernel, module, index, stat)
    type(pka_kernel), intent(out) :: kernel
    type(pka_module), intent(in) :: module
    class(*), intent(in) :: index
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_index
    if (.not. to_index(raw_index, index, "index", stat)) return
    call check(pkaModuleGetKernelByIndex(kernel%handle, module%handle, raw_index), stat)
  end subroutine

  subroutine pka_module_get_variable(buffer, module, name, stat)
    type(pka_buffer), intent(out) :: buffer
    type(pka_module), intent(in) :: module
    character(*), intent(in) :: name
    integer, intent(out), optional :: stat
    call check(pkaModuleGetVariable(buffer%handle, module%handle, trim(name) // c_null_char), stat)
  end subroutine

  subroutine pka_module_get_string(value, module, key, stat)
    character(:), allocatable, intent(out) :: value
    type(pka_module), intent(in) :: module
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    type(c_ptr) :: address
    integer(c_int32_t) :: result
    result = pkaModuleGetString(address, module%handle, key)
    call copy_string(value, address, result)
    call check(result, stat)
  end subroutine

  subroutine pka_module_destroy(module, stat)
    type(pka_module), intent(in) :: module
    integer, intent(out), optional :: stat
    call check(pkaModuleDestroy(module%handle), stat)
  end subroutine

  subroutine set_launch_options(config, shared_bytes, label, flags, sub_group_size)
    type(pka_launch_config), intent(inout) :: config
    class(*), intent(in), optional :: shared_bytes, flags, sub_group_size
    character(*), intent(in), optional :: label
    config%shared_bytes = widen(shared_bytes, "shared_bytes")
    if (present(label)) config%label = label
    config%flags = widen(flags, "flags")
    config%sub_group_size = widen(sub_group_size, "sub_group_size")
  end subroutine

  ! raw points into label.
  logical function to_config(raw, label, config, stat)
    type(pkaLaunchConfig_t), intent(out) :: raw
    character(:), allocatable, intent(out), target :: label
    type(pka_launch_config), intent(in) :: config
    integer, intent(out), optional :: stat
    character(*), parameter :: names(12) = [character(14) :: "grid x", "grid y", "grid z", "block x", "block y", &
        "block z", "cluster x", "cluster y", "cluster z", "shared_bytes", "flags", "sub_group_size"]
    integer(int64) :: values(size(names))
    integer(c_int32_t) :: result
    integer :: i
    values = [config%grid, config%block, config%cluster, config%shared_bytes, config%flags, config%sub_group_size]
    result = PKA_SUCCESS
    if (shiftr(iany(values), 32) /= 0) then
      do i = 1, size(values)
        call require_range(result, values(i), names(i), 0_int64, most_uint32, PKA_ERROR_INVALID_LAUNCH_CONFIG)
      end do
    end if
    call check(result, stat)
    to_config = result == PKA_SUCCESS

    raw%structSize = int(c_sizeof(raw), c_int32_t)
    raw%grid = low_bits(config%grid)
    raw%block = low_bits(config%block)
    raw%sharedBytes = low_bits(config%shared_bytes)
    raw%cluster = low_bits(config%cluster)
    raw%flags = low_bits(config%flags)
    raw%subGroupSize = low_bits(config%sub_group_size)
    if (allocated(config%label)) then
      label = trim(config%label) // c_null_char
      raw%label = c_loc(label)
    end if
  end function

  subroutine pka_launch_kernel(kernel, config, args, queue, stat)
    type(pka_kernel), intent(in) :: kernel
    type(pka_launch_config), intent(in) :: config
    type(pka_argument), intent(in), target :: args(:)
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: shape
    character(:), allocatable, target :: label
    type(pkaArg_t) :: raw(size(args))
    integer(c_int32_t) :: result
    if (.not. to_config(shape, label, config, stat)) return
    result = resolve(raw, args)
    if (result == PKA_SUCCESS) then
      result = pkaLaunchKernel(kernel%handle, shape, raw, size(raw, kind=c_int32_t), queue%handle)
    end if
    call release(raw, args)
    call check(result, stat)
  end subroutine

  subroutine pka_launch_kernel_raw(kernel, config, block, bytes, queue, stat)
    type(pka_kernel), intent(in) :: kernel
    type(pka_launch_config), intent(in) :: config
    type(c_ptr), intent(in) :: block
    integer(c_size_t), intent(in) :: bytes
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: shape
    character(:), allocatable, target :: label
    if (.not. is_size(bytes, "bytes", stat)) return
    if (.not. to_config(shape, label, config, stat)) return
    call check(pkaLaunchKernelRaw(kernel%handle, shape, block, bytes, queue%handle), stat)
  end subroutine

  subroutine pka_launch_create(launch, kernel, config, args, stat)
    type(pka_launch), intent(out) :: launch
    type(pka_kernel), intent(in) :: kernel
    type(pka_launch_config), intent(in) :: config
    type(pka_argument), intent(in), target :: args(:)
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: shape
    character(:), allocatable, target :: label
    type(pkaArg_t) :: raw(size(args))
    integer(c_int32_t) :: result
    if (.not. to_config(shape, label, config, stat)) return
    result = resolve(raw, args)
    if (result == PKA_SUCCESS) then
      result = pkaLaunchCreate(launch%handle, kernel%handle, shape, raw, size(raw, kind=c_int32_t))
    end if
    call release(raw, args)
    call check(result, stat)
  end subroutine

  subroutine pka_launch_set_arg(launch, index, arg, stat)
    type(pka_launch), intent(in) :: launch
    class(*), intent(in) :: index
    type(pka_argument), intent(in) :: arg
    integer, intent(out), optional :: stat
    type(pka_argument), target :: args(1)
    type(pkaArg_t) :: raw(1)
    integer(c_int32_t) :: raw_index, result
    if (.not. to_index(raw_index, index, "index", stat)) return
    args(1) = arg
    result = resolve(raw, args)
    if (result == PKA_SUCCESS) result = pkaLaunchSetArg(launch%handle, raw_index, raw(1))
    call release(raw, args)
    call check(result, stat)
  end subroutine

  subroutine pka_launch_set_config(launch, config, stat)
    type(pka_launch), intent(in) :: launch
    type(pka_launch_config), intent(in) :: config
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: shape
    character(:), allocatable, target :: label
    if (.not. to_config(shape, label, config, stat)) return
    call check(pkaLaunchSetConfig(launch%handle, shape), stat)
  end subroutine

  subroutine pka_launch_submit(launch, queue, stat)
    type(pka_launch), intent(in) :: launch
    type(pka_queue), intent(in) :: queue
    integer, intent(out), optional :: stat
    call check(pkaLaunchSubmit(launch%handle, queue%handle), stat)
  end subroutine

  subroutine pka_launch_destroy(launch, stat)
    type(pka_launch), intent(in) :: launch
    integer, intent(out), optional :: stat
    call check(pkaLaunchDestroy(launch%handle), stat)
  end subroutine

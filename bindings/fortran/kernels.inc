  subroutine pka_kernel_get_device(device, kernel, stat)
    type(pka_device), intent(out) :: device
    type(pka_kernel), intent(in) :: kernel
    integer, intent(out), optional :: stat
    call check(pkaKernelGetDevice(device%handle, kernel%handle), stat)
  end subroutine

  subroutine pka_kernel_get_attribute(value, kernel, key, stat)
    integer(int64), intent(out) :: value
    type(pka_kernel), intent(in) :: kernel
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    call check(pkaKernelGetAttribute(value, kernel%handle, key), stat)
  end subroutine

  subroutine pka_kernel_get_string(value, kernel, key, stat)
    character(:), allocatable, intent(out) :: value
    type(pka_kernel), intent(in) :: kernel
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    type(c_ptr) :: address
    integer(c_int32_t) :: result
    result = pkaKernelGetString(address, kernel%handle, key)
    call copy_string(value, address, result)
    call check(result, stat)
  end subroutine

  subroutine pka_kernel_get_param(info, kernel, index, stat)
    type(pka_param_info), intent(out) :: info
    type(pka_kernel), intent(in) :: kernel
    class(*), intent(in) :: index
    integer, intent(out), optional :: stat
    type(pkaParamInfo_t) :: raw
    integer(c_int32_t) :: raw_index, result
    info = pka_param_info(name="", type_name="")
    if (.not. to_index(raw_index, index, "index", stat)) return
    raw%structSize = int(c_sizeof(raw), c_int32_t)
    result = pkaKernelGetParam(raw, kernel%handle, raw_index)
    info%kind = raw%kind
    info%size = raw%size
    info%flags = raw%flags
    info%element_type = raw%elementType
    call copy_string(info%name, raw%name, result)
    call copy_string(info%type_name, raw%typeName, result)
    call check(result, stat)
  end subroutine

  subroutine pka_kernel_get_occupancy(blocks_per_unit, kernel, threads_per_block, shared_bytes, stat)
    integer, intent(out) :: blocks_per_unit
    type(pka_kernel), intent(in) :: kernel
    class(*), intent(in) :: threads_per_block
    class(*), intent(in), optional :: shared_bytes
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_threads_per_block, raw_shared_bytes, value
    blocks_per_unit = 0
    if (.not. to_uint32(raw_threads_per_block, threads_per_block, "threads_per_block", stat)) return
    if (.not. to_uint32(raw_shared_bytes, shared_bytes, "shared_bytes", stat)) return
    value = 0
    call check(pkaKernelGetOccupancy(value, kernel%handle, raw_threads_per_block, raw_shared_bytes), stat)
    blocks_per_unit = value
  end subroutine

  subroutine pka_kernel_get_vector_width(width, kernel, requested, stat)
    integer, intent(out) :: width
    type(pka_kernel), intent(in) :: kernel
    class(*), intent(in), optional :: requested
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_requested, value
    width = 0
    if (.not. to_uint32(raw_requested, requested, "requested", stat)) return
    value = 0
    call check(pkaKernelGetVectorWidth(value, kernel%handle, raw_requested), stat)
    width = value
  end subroutine

  subroutine pka_kernel_suggest_launch(config, kernel, items, shared_bytes, stat)
    type(pka_launch_config), intent(out) :: config
    type(pka_kernel), intent(in) :: kernel
    class(*), intent(in) :: items
    class(*), intent(in), optional :: shared_bytes
    integer, intent(out), optional :: stat
    type(pkaLaunchConfig_t) :: raw
    integer(c_int32_t) :: raw_shared_bytes
    if (.not. is_size(widen(items, "items"), "items", stat)) return
    if (.not. to_uint32(raw_shared_bytes, shared_bytes, "shared_bytes", stat)) return
    raw%structSize = int(c_sizeof(raw), c_int32_t)
    call check(pkaKernelSuggestLaunch(raw, kernel%handle, widen(items, "items"), raw_shared_bytes), stat)
    config%grid = from_uint32(raw%grid)
    config%block = from_uint32(raw%block)
    config%shared_bytes = from_uint32(raw%sharedBytes)
    config%cluster = from_uint32(raw%cluster)
    config%flags = from_uint32(raw%flags)
    config%sub_group_size = from_uint32(raw%subGroupSize)
  end subroutine

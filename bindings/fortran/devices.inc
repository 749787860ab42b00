  subroutine pka_plugin_get_count(count, stat)
    integer, intent(out) :: count
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaPluginGetCount(value), stat)
    count = value
  end subroutine

  subroutine pka_plugin_get_info(info, index, stat)
    type(pka_plugin_info), intent(out) :: info
    class(*), intent(in) :: index
    integer, intent(out), optional :: stat
    type(pkaPluginInfo_t) :: raw
    integer(c_int32_t) :: raw_index, result
    info = pka_plugin_info(backend="", path="", reason="")
    if (.not. to_index(raw_index, index, "index", stat)) return
    raw%structSize = int(c_sizeof(raw), c_int32_t)
    result = pkaPluginGetInfo(raw, raw_index)
    info%loaded = raw%loaded /= 0
    call copy_string(info%backend, raw%backend, result)
    call copy_string(info%path, raw%path, result)
    call copy_string(info%reason, raw%reason, result)
    call check(result, stat)
  end subroutine

  subroutine pka_device_select(device, selector, stat)
    type(pka_device), intent(out) :: device
    character(*), intent(in), optional :: selector
    integer, intent(out), optional :: stat
    if (present(selector)) then
      call check(pkaDeviceSelect(device%handle, trim(selector) // c_null_char), stat)
    else
      call check(pkaDeviceSelect(device%handle, c_null_char), stat)
    end if
  end subroutine

  subroutine pka_device_get_count(count, stat)
    integer, intent(out) :: count
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaDeviceGetCount(value), stat)
    count = value
  end subroutine

  subroutine pka_device_get(device, index, stat)
    type(pka_device), intent(out) :: device
    class(*), intent(in) :: index
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: raw_index
    if (.not. to_index(raw_index, index, "index", stat)) return
    call check(pkaDeviceGet(device%handle, raw_index), stat)
  end subroutine

  subroutine pka_device_get_attribute(value, device, key, stat)
    integer(int64), intent(out) :: value
    type(pka_device), intent(in) :: device
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    call check(pkaDeviceGetAttribute(value, device%handle, key), stat)
  end subroutine

  subroutine pka_device_get_string(value, device, key, stat)
    character(:), allocatable, intent(out) :: value
    type(pka_device), intent(in) :: device
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    type(c_ptr) :: address
    integer(c_int32_t) :: result
    result = pkaDeviceGetString(address, device%handle, key)
    call copy_string(value, address, result)
    call check(result, stat)
  end subroutine

  subroutine pka_device_get_memory_info(free_bytes, total_bytes, device, stat)
    integer(c_size_t), intent(out) :: free_bytes, total_bytes
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceGetMemoryInfo(free_bytes, total_bytes, device%handle), stat)
  end subroutine

  subroutine pka_device_synchronize(device, stat)
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceSynchronize(device%handle), stat)
  end subroutine

  subroutine pka_device_trim_memory(device, stat)
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceTrimMemory(device%handle), stat)
  end subroutine

  subroutine pka_device_get_limit(value, device, key, stat)
    integer(c_size_t), intent(out) :: value
    type(pka_device), intent(in) :: device
    integer(int32), intent(in) :: key
    integer, intent(out), optional :: stat
    value = 0
    call check(pkaDeviceGetLimit(value, device%handle, key), stat)
  end subroutine

  subroutine pka_device_set_limit(device, key, value, stat)
    type(pka_device), intent(in) :: device
    integer(int32), intent(in) :: key
    integer(c_size_t), intent(in) :: value
    integer, intent(out), optional :: stat
    if (is_size(value, "value", stat)) call check(pkaDeviceSetLimit(device%handle, key, value), stat)
  end subroutine

  subroutine pka_device_reset(device, stat)
    type(pka_device), intent(in) :: device
    integer, intent(out), optional :: stat
    call check(pkaDeviceReset(device%handle), stat)
  end subroutine

  subroutine pka_device_can_access_peer(can_access, device, peer, stat)
    logical, intent(out) :: can_access
    type(pka_device), intent(in) :: device, peer
    integer, intent(out), optional :: stat
    integer(c_int32_t) :: value
    value = 0
    call check(pkaDeviceCanAccessPeer(value, device%handle, peer%handle), stat)
    can_access = value /= 0
  end subroutine

  subroutine pka_device_enable_peer_access(device, peer, stat)
    type(pka_device), intent(in) :: device, peer
    integer, intent(out), optional :: stat
    call check(pkaDeviceEnablePeerAccess(device%handle, peer%handle), stat)
  end subroutine

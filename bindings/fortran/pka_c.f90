! pka.h as it is: its constants, structs and functions. scripts/generate writes this module from the header.
module pka_c
  use, intrinsic :: iso_c_binding, only: c_char, c_double, c_funptr, c_int32_t, c_int64_t, c_null_ptr, c_ptr, c_size_t
  implicit none
  private :: c_char, c_double, c_funptr, c_int32_t, c_int64_t, c_null_ptr, c_ptr, c_size_t

  integer(c_int32_t), parameter :: PKA_SUCCESS = 0
  integer(c_int32_t), parameter :: PKA_NOT_READY = 1
  integer(c_int32_t), parameter :: PKA_ERROR_INVALID_VALUE = 2
  integer(c_int32_t), parameter :: PKA_ERROR_INVALID_HANDLE = 3
  integer(c_int32_t), parameter :: PKA_ERROR_INVALID_STATE = 4
  integer(c_int32_t), parameter :: PKA_ERROR_OUT_OF_RANGE = 5
  integer(c_int32_t), parameter :: PKA_ERROR_OUT_OF_MEMORY = 6
  integer(c_int32_t), parameter :: PKA_ERROR_NO_DEVICE = 7
  integer(c_int32_t), parameter :: PKA_ERROR_NOT_FOUND = 8
  integer(c_int32_t), parameter :: PKA_ERROR_NOT_SUPPORTED = 9
  integer(c_int32_t), parameter :: PKA_ERROR_INVALID_IMAGE = 10
  integer(c_int32_t), parameter :: PKA_ERROR_NO_IMAGE_FOR_DEVICE = 11
  integer(c_int32_t), parameter :: PKA_ERROR_ARGUMENT_MISMATCH = 12
  integer(c_int32_t), parameter :: PKA_ERROR_INVALID_LAUNCH_CONFIG = 13
  integer(c_int32_t), parameter :: PKA_ERROR_DEVICE_LOST = 14
  integer(c_int32_t), parameter :: PKA_ERROR_FORKED = 15
  integer(c_int32_t), parameter :: PKA_ERROR_DRIVER = 16
  integer(c_int32_t), parameter :: PKA_ERROR_INTERNAL = 17
  integer(c_int32_t), parameter :: PKA_VERSION_MAJOR = 1
  integer(c_int32_t), parameter :: PKA_VERSION_MINOR = 1
  integer(c_int32_t), parameter :: PKA_VERSION_PATCH = 0
  integer(c_int32_t), parameter :: PKA_VERSION = (PKA_VERSION_MAJOR * 1000000 + PKA_VERSION_MINOR * 1000 + &
        PKA_VERSION_PATCH)
  integer(c_int32_t), parameter :: PKA_DEVICE_TYPE_GPU = 1
  integer(c_int32_t), parameter :: PKA_DEVICE_TYPE_CPU = 2
  integer(c_int32_t), parameter :: PKA_DEVICE_TYPE_OTHER = 3
  integer(c_int32_t), parameter :: PKA_FORMAT_PTX = 1
  integer(c_int32_t), parameter :: PKA_FORMAT_CUBIN = 2
  integer(c_int32_t), parameter :: PKA_FORMAT_HSACO = 4
  integer(c_int32_t), parameter :: PKA_FORMAT_SPIRV = 8
  integer(c_int32_t), parameter :: PKA_FORMAT_ZEBIN = 16
  integer(c_int32_t), parameter :: PKA_FORMAT_HOST = 32
  integer(c_int32_t), parameter :: PKA_SUPPORT_NONE = 0
  integer(c_int32_t), parameter :: PKA_SUPPORT_EMULATED = 1
  integer(c_int32_t), parameter :: PKA_SUPPORT_NATIVE = 2
  integer(c_int32_t), parameter :: PKA_FAULT_NONE = 0
  integer(c_int32_t), parameter :: PKA_FAULT_UNKNOWN = 1
  integer(c_int32_t), parameter :: PKA_FAULT_ASSERTION = 2
  integer(c_int32_t), parameter :: PKA_FAULT_ILLEGAL_ADDRESS = 3
  integer(c_int32_t), parameter :: PKA_FAULT_MISALIGNED_ADDRESS = 4
  integer(c_int32_t), parameter :: PKA_FAULT_ILLEGAL_INSTRUCTION = 5
  integer(c_int32_t), parameter :: PKA_FAULT_TIMEOUT = 6
  integer(c_int32_t), parameter :: PKA_DEVICE_TYPE = 1
  integer(c_int32_t), parameter :: PKA_DEVICE_USABLE = 2
  integer(c_int32_t), parameter :: PKA_DEVICE_ORDINAL = 3
  integer(c_int32_t), parameter :: PKA_DEVICE_IMAGE_FORMATS = 4
  integer(c_int32_t), parameter :: PKA_DEVICE_MEMORY_BYTES = 5
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_BUFFER_BYTES = 6
  integer(c_int32_t), parameter :: PKA_DEVICE_COMPUTE_UNITS = 7
  integer(c_int32_t), parameter :: PKA_DEVICE_CLOCK_KHZ = 8
  integer(c_int32_t), parameter :: PKA_DEVICE_CACHE_BYTES = 9
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_THREADS_PER_BLOCK = 10
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_THREADS_PER_UNIT = 11
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_BLOCK_X = 12
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_BLOCK_Y = 13
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_BLOCK_Z = 14
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_GRID_X = 15
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_GRID_Y = 16
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_GRID_Z = 17
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_SHARED_BYTES = 18
  integer(c_int32_t), parameter :: PKA_DEVICE_MAX_SUB_GROUP_SIZE = 19
  integer(c_int32_t), parameter :: PKA_DEVICE_NUMA_NODE = 20
  integer(c_int32_t), parameter :: PKA_DEVICE_CACHED_BYTES = 21
  integer(c_int32_t), parameter :: PKA_DEVICE_MEMORY_CLOCK_KHZ = 22
  integer(c_int32_t), parameter :: PKA_DEVICE_MEMORY_BUS_BITS = 23
  integer(c_int32_t), parameter :: PKA_DEVICE_FAULT = 24
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_PINNED_MEMORY = 32
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_HOST_REGISTER = 33
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_MANAGED_MEMORY = 34
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_BOX_COPY = 35
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_FILL = 36
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_HOST_FUNCTIONS = 37
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_GRAPHS = 38
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES = 39
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH = 40
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_CLUSTERS = 41
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_VARIABLES = 42
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_FREE_MEMORY = 43
  integer(c_int32_t), parameter :: PKA_DEVICE_SUPPORT_INTEROP = 44
  integer(c_int32_t), parameter :: PKA_DEVICE_NAME = 101
  integer(c_int32_t), parameter :: PKA_DEVICE_VENDOR = 102
  integer(c_int32_t), parameter :: PKA_DEVICE_BACKEND = 103
  integer(c_int32_t), parameter :: PKA_DEVICE_SELECTOR = 104
  integer(c_int32_t), parameter :: PKA_DEVICE_ARCHITECTURE = 105
  integer(c_int32_t), parameter :: PKA_DEVICE_DRIVER_VERSION = 106
  integer(c_int32_t), parameter :: PKA_DEVICE_UUID = 107
  integer(c_int32_t), parameter :: PKA_DEVICE_PCI_ADDRESS = 108
  integer(c_int32_t), parameter :: PKA_DEVICE_NEAREST_CPUS = 109
  integer(c_int32_t), parameter :: PKA_DEVICE_UNUSABLE_REASON = 110
  integer(c_int32_t), parameter :: PKA_LIMIT_STACK_BYTES = 601
  integer(c_int32_t), parameter :: PKA_LIMIT_PRINT_BYTES = 602
  integer(c_int32_t), parameter :: PKA_LIMIT_HEAP_BYTES = 603
  integer(c_int32_t), parameter :: PKA_QUEUE_BLOCKING = 1
  integer(c_int32_t), parameter :: PKA_QUEUE_HIGH_PRIORITY = 2
  integer(c_int32_t), parameter :: PKA_QUEUE_LOW_PRIORITY = 4
  integer(c_int32_t), parameter :: PKA_QUEUE_BATCHED = 8
  integer(c_int32_t), parameter :: PKA_EVENT_NO_TIMING = 1
  integer(c_int32_t), parameter :: PKA_BUFFER_PINNED = 1
  integer(c_int32_t), parameter :: PKA_BUFFER_MANAGED = 2
  integer(c_int32_t), parameter :: PKA_BUFFER_BYTES = 201
  integer(c_int32_t), parameter :: PKA_BUFFER_FLAGS = 202
  integer(c_int32_t), parameter :: PKA_BUFFER_KERNEL_ACCESSIBLE = 203
  integer(c_int32_t), parameter :: PKA_TRANSFER_BLOCKING = 1
  integer(c_int32_t), parameter :: PKA_ADVICE_MOVE_TO_DEVICE = 1
  integer(c_int32_t), parameter :: PKA_ADVICE_MOVE_TO_HOST = 2
  integer(c_int32_t), parameter :: PKA_ADVICE_READ_MOSTLY = 3
  integer(c_int32_t), parameter :: PKA_ADVICE_NOT_READ_MOSTLY = 4
  integer(c_int32_t), parameter :: PKA_ADVICE_PREFER_DEVICE = 5
  integer(c_int32_t), parameter :: PKA_ADVICE_PREFER_HOST = 6
  integer(c_int32_t), parameter :: PKA_ADVICE_PREFER_NEITHER = 7
  integer(c_int32_t), parameter :: PKA_ADVICE_MAP_ON_DEVICE = 8
  integer(c_int32_t), parameter :: PKA_ADVICE_MAP_ON_HOST = 9
  integer(c_int32_t), parameter :: PKA_ADVICE_UNMAP_ON_DEVICE = 10
  integer(c_int32_t), parameter :: PKA_ADVICE_UNMAP_ON_HOST = 11
  integer(c_int32_t), parameter :: PKA_MODULE_FORMAT = 301
  integer(c_int32_t), parameter :: PKA_MODULE_TARGET = 302
  integer(c_int32_t), parameter :: PKA_ARG_I8 = 1
  integer(c_int32_t), parameter :: PKA_ARG_U8 = 2
  integer(c_int32_t), parameter :: PKA_ARG_I16 = 3
  integer(c_int32_t), parameter :: PKA_ARG_U16 = 4
  integer(c_int32_t), parameter :: PKA_ARG_I32 = 5
  integer(c_int32_t), parameter :: PKA_ARG_U32 = 6
  integer(c_int32_t), parameter :: PKA_ARG_I64 = 7
  integer(c_int32_t), parameter :: PKA_ARG_U64 = 8
  integer(c_int32_t), parameter :: PKA_ARG_F16 = 9
  integer(c_int32_t), parameter :: PKA_ARG_BF16 = 10
  integer(c_int32_t), parameter :: PKA_ARG_F32 = 11
  integer(c_int32_t), parameter :: PKA_ARG_F64 = 12
  integer(c_int32_t), parameter :: PKA_ARG_BUFFER = 13
  integer(c_int32_t), parameter :: PKA_ARG_POINTER = 14
  integer(c_int32_t), parameter :: PKA_ARG_BYTES = 15
  integer(c_int32_t), parameter :: PKA_ARG_LOCAL = 16
  integer(c_int32_t), parameter :: PKA_ARG_BOOL = 17
  integer(c_int32_t), parameter :: PKA_ARG_STRUCT = 18
  integer(c_int32_t), parameter :: PKA_LAUNCH_COOPERATIVE = 1
  integer(c_int32_t), parameter :: PKA_KERNEL_PARAM_COUNT = 401
  integer(c_int32_t), parameter :: PKA_KERNEL_MAX_THREADS_PER_BLOCK = 402
  integer(c_int32_t), parameter :: PKA_KERNEL_REQUIRED_BLOCK_X = 403
  integer(c_int32_t), parameter :: PKA_KERNEL_REQUIRED_BLOCK_Y = 404
  integer(c_int32_t), parameter :: PKA_KERNEL_REQUIRED_BLOCK_Z = 405
  integer(c_int32_t), parameter :: PKA_KERNEL_SUB_GROUP_SIZE = 406
  integer(c_int32_t), parameter :: PKA_KERNEL_STATIC_SHARED_BYTES = 407
  integer(c_int32_t), parameter :: PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES = 408
  integer(c_int32_t), parameter :: PKA_KERNEL_REGISTERS = 409
  integer(c_int32_t), parameter :: PKA_KERNEL_PRIVATE_BYTES = 410
  integer(c_int32_t), parameter :: PKA_KERNEL_NAME = 501
  integer(c_int32_t), parameter :: PKA_KERNEL_SYMBOL = 502
  integer(c_int32_t), parameter :: PKA_KERNEL_SIGNATURE = 503
  integer(c_int32_t), parameter :: PKA_PARAM_BYTES = 0
  integer(c_int32_t), parameter :: PKA_PARAM_POINTER = 1
  integer(c_int32_t), parameter :: PKA_PARAM_LOCAL = 2
  integer(c_int32_t), parameter :: PKA_PARAM_INT = 3
  integer(c_int32_t), parameter :: PKA_PARAM_FLOAT = 4
  integer(c_int32_t), parameter :: PKA_PARAM_DROPPED = 1
  integer(c_int32_t), parameter :: PKA_PARAM_NOT_FLOAT = 2
  integer(c_int32_t), parameter :: PKA_PARAM_STRUCT = 4
  integer(c_int32_t), parameter :: PKA_PARAM_CONST = 8
  integer(c_int32_t), parameter :: PKA_CAPTURE_BRANCHES = 1
  integer(c_int32_t), parameter :: PKA_CAPTURE_LAZY = 2
  integer(c_int32_t), parameter :: PKA_UPDATE_SAME_SHAPE = 1
  integer(c_int32_t), parameter :: PKA_GRAPH_DOT = 701

  type, bind(c) :: pkaPluginInfo_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: loaded = 0
    type(c_ptr) :: backend = c_null_ptr
    type(c_ptr) :: path = c_null_ptr
    type(c_ptr) :: reason = c_null_ptr
  end type

  type, bind(c) :: pkaRegion_t
    type(c_ptr) :: buffer = c_null_ptr
    type(c_ptr) :: pointer = c_null_ptr
    integer(c_size_t) :: offset = 0
    integer(c_size_t) :: rowPitch = 0
    integer(c_size_t) :: slicePitch = 0
  end type

  type, bind(c) :: pkaCopyDesc_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: flags = 0
    type(pkaRegion_t) :: dst = pkaRegion_t()
    type(pkaRegion_t) :: src = pkaRegion_t()
    integer(c_size_t) :: extent(3) = 0
  end type

  type, bind(c) :: pkaFillDesc_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: flags = 0
    type(pkaRegion_t) :: dst = pkaRegion_t()
    integer(c_size_t) :: extent(3) = 0
    type(c_ptr) :: pattern = c_null_ptr
    integer(c_size_t) :: patternBytes = 0
  end type

  type, bind(c) :: pkaSpecConstant_t
    integer(c_int32_t) :: id = 0
    integer(c_int32_t) :: size = 0
    integer(c_int64_t) :: value = 0
  end type

  type, bind(c) :: pkaModuleOptions_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: specConstantCount = 0
    type(c_ptr) :: specConstants = c_null_ptr
    type(c_ptr) :: buildOptions = c_null_ptr
  end type

  type, bind(c) :: pkaArg_t
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: size = 0
    integer(c_int64_t) :: value = 0
  end type

  type, bind(c) :: pkaLaunchConfig_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: grid(3) = 0
    integer(c_int32_t) :: block(3) = 0
    integer(c_int32_t) :: sharedBytes = 0
    type(c_ptr) :: label = c_null_ptr
    integer(c_int32_t) :: cluster(3) = 0
    integer(c_int32_t) :: flags = 0
    integer(c_int32_t) :: subGroupSize = 0
    integer(c_int32_t) :: reserved = 0
  end type

  type, bind(c) :: pkaParamInfo_t
    integer(c_int32_t) :: structSize = 0
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: size = 0
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: typeName = c_null_ptr
    integer(c_int32_t) :: elementType = 0
    integer(c_int32_t) :: reserved = 0
  end type

  interface
    function pkaGetVersion(version) bind(c, name="pkaGetVersion")
      import
      integer(c_int32_t), intent(inout) :: version
      integer(c_int32_t) :: pkaGetVersion
    end function
    function pkaGetErrorName(result) bind(c, name="pkaGetErrorName")
      import
      integer(c_int32_t), value :: result
      type(c_ptr) :: pkaGetErrorName
    end function
    function pkaGetLastErrorMessage() bind(c, name="pkaGetLastErrorMessage")
      import
      type(c_ptr) :: pkaGetLastErrorMessage
    end function
    function pkaReportError(result, message) bind(c, name="pkaReportError")
      import
      integer(c_int32_t), value :: result
      character(kind=c_char), intent(in) :: message(*)
      integer(c_int32_t) :: pkaReportError
    end function
    function pkaPluginGetCount(count) bind(c, name="pkaPluginGetCount")
      import
      integer(c_int32_t), intent(inout) :: count
      integer(c_int32_t) :: pkaPluginGetCount
    end function
    function pkaPluginGetInfo(info, index) bind(c, name="pkaPluginGetInfo")
      import
      type(pkaPluginInfo_t), intent(inout) :: info
      integer(c_int32_t), value :: index
      integer(c_int32_t) :: pkaPluginGetInfo
    end function
    function pkaDeviceSelect(device, selector) bind(c, name="pkaDeviceSelect")
      import
      type(c_ptr), intent(inout) :: device
      character(kind=c_char), intent(in) :: selector(*)
      integer(c_int32_t) :: pkaDeviceSelect
    end function
    function pkaDeviceGetCount(count) bind(c, name="pkaDeviceGetCount")
      import
      integer(c_int32_t), intent(inout) :: count
      integer(c_int32_t) :: pkaDeviceGetCount
    end function
    function pkaDeviceGet(device, index) bind(c, name="pkaDeviceGet")
      import
      type(c_ptr), intent(inout) :: device
      integer(c_int32_t), value :: index
      integer(c_int32_t) :: pkaDeviceGet
    end function
    function pkaDeviceGetAttribute(value, device, key) bind(c, name="pkaDeviceGetAttribute")
      import
      integer(c_int64_t), intent(inout) :: value
      type(c_ptr), value :: device
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaDeviceGetAttribute
    end function
    function pkaDeviceGetString(value, device, key) bind(c, name="pkaDeviceGetString")
      import
      type(c_ptr), intent(inout) :: value
      type(c_ptr), value :: device
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaDeviceGetString
    end function
    function pkaDeviceGetLimit(value, device, key) bind(c, name="pkaDeviceGetLimit")
      import
      integer(c_size_t), intent(inout) :: value
      type(c_ptr), value :: device
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaDeviceGetLimit
    end function
    function pkaDeviceSetLimit(device, key, value) bind(c, name="pkaDeviceSetLimit")
      import
      type(c_ptr), value :: device
      integer(c_int32_t), value :: key
      integer(c_size_t), value :: value
      integer(c_int32_t) :: pkaDeviceSetLimit
    end function
    function pkaDeviceGetMemoryInfo(freeBytes, totalBytes, device) bind(c, name="pkaDeviceGetMemoryInfo")
      import
      integer(c_size_t), intent(inout) :: freeBytes
      integer(c_size_t), intent(inout) :: totalBytes
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceGetMemoryInfo
    end function
    function pkaDeviceSynchronize(device) bind(c, name="pkaDeviceSynchronize")
      import
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceSynchronize
    end function
    function pkaDeviceTrimMemory(device) bind(c, name="pkaDeviceTrimMemory")
      import
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceTrimMemory
    end function
    function pkaDeviceReset(device) bind(c, name="pkaDeviceReset")
      import
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceReset
    end function
    function pkaDeviceCanAccessPeer(canAccess, device, peer) bind(c, name="pkaDeviceCanAccessPeer")
      import
      integer(c_int32_t), intent(inout) :: canAccess
      type(c_ptr), value :: device
      type(c_ptr), value :: peer
      integer(c_int32_t) :: pkaDeviceCanAccessPeer
    end function
    function pkaDeviceEnablePeerAccess(device, peer) bind(c, name="pkaDeviceEnablePeerAccess")
      import
      type(c_ptr), value :: device
      type(c_ptr), value :: peer
      integer(c_int32_t) :: pkaDeviceEnablePeerAccess
    end function
    function pkaQueueCreate(queue, device, flags) bind(c, name="pkaQueueCreate")
      import
      type(c_ptr), intent(inout) :: queue
      type(c_ptr), value :: device
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaQueueCreate
    end function
    function pkaQueueGetDevice(device, queue) bind(c, name="pkaQueueGetDevice")
      import
      type(c_ptr), intent(inout) :: device
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueGetDevice
    end function
    function pkaQueueWaitEvent(queue, event) bind(c, name="pkaQueueWaitEvent")
      import
      type(c_ptr), value :: queue
      type(c_ptr), value :: event
      integer(c_int32_t) :: pkaQueueWaitEvent
    end function
    function pkaLaunchHostFunction(function, userData, queue) bind(c, name="pkaLaunchHostFunction")
      import
      type(c_funptr), value :: function
      type(c_ptr), value :: userData
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaLaunchHostFunction
    end function
    function pkaQueueQuery(queue) bind(c, name="pkaQueueQuery")
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueQuery
    end function
    function pkaQueueSynchronize(queue) bind(c, name="pkaQueueSynchronize")
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueSynchronize
    end function
    function pkaQueueDestroy(queue) bind(c, name="pkaQueueDestroy")
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueDestroy
    end function
    function pkaEventCreate(event, device, flags) bind(c, name="pkaEventCreate")
      import
      type(c_ptr), intent(inout) :: event
      type(c_ptr), value :: device
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaEventCreate
    end function
    function pkaEventRecord(event, queue) bind(c, name="pkaEventRecord")
      import
      type(c_ptr), value :: event
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaEventRecord
    end function
    function pkaEventQuery(event) bind(c, name="pkaEventQuery")
      import
      type(c_ptr), value :: event
      integer(c_int32_t) :: pkaEventQuery
    end function
    function pkaEventSynchronize(event) bind(c, name="pkaEventSynchronize")
      import
      type(c_ptr), value :: event
      integer(c_int32_t) :: pkaEventSynchronize
    end function
    function pkaEventGetElapsedTime(milliseconds, start, end) bind(c, name="pkaEventGetElapsedTime")
      import
      real(c_double), intent(inout) :: milliseconds
      type(c_ptr), value :: start
      type(c_ptr), value :: end
      integer(c_int32_t) :: pkaEventGetElapsedTime
    end function
    function pkaEventDestroy(event) bind(c, name="pkaEventDestroy")
      import
      type(c_ptr), value :: event
      integer(c_int32_t) :: pkaEventDestroy
    end function
    function pkaBufferCreate(buffer, device, bytes, flags) bind(c, name="pkaBufferCreate")
      import
      type(c_ptr), intent(inout) :: buffer
      type(c_ptr), value :: device
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaBufferCreate
    end function
    function pkaBufferCreateOnQueue(buffer, bytes, flags, queue) bind(c, name="pkaBufferCreateOnQueue")
      import
      type(c_ptr), intent(inout) :: buffer
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: flags
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaBufferCreateOnQueue
    end function
    function pkaBufferCreatePitched(buffer, rowPitch, device, widthBytes, height, depth, flags) bind(c, &
        name="pkaBufferCreatePitched")
      import
      type(c_ptr), intent(inout) :: buffer
      integer(c_size_t), intent(inout) :: rowPitch
      type(c_ptr), value :: device
      integer(c_size_t), value :: widthBytes
      integer(c_size_t), value :: height
      integer(c_size_t), value :: depth
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaBufferCreatePitched
    end function
    function pkaBufferCreateView(view, parent, offset, bytes) bind(c, name="pkaBufferCreateView")
      import
      type(c_ptr), intent(inout) :: view
      type(c_ptr), value :: parent
      integer(c_size_t), value :: offset
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: pkaBufferCreateView
    end function
    function pkaBufferRegister(buffer, device, hostMemory, bytes) bind(c, name="pkaBufferRegister")
      import
      type(c_ptr), intent(inout) :: buffer
      type(c_ptr), value :: device
      type(c_ptr), value :: hostMemory
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: pkaBufferRegister
    end function
    function pkaBufferGetPointer(pointer, buffer) bind(c, name="pkaBufferGetPointer")
      import
      type(c_ptr), intent(inout) :: pointer
      type(c_ptr), value :: buffer
      integer(c_int32_t) :: pkaBufferGetPointer
    end function
    function pkaBufferGetHostPointer(pointer, buffer) bind(c, name="pkaBufferGetHostPointer")
      import
      type(c_ptr), intent(inout) :: pointer
      type(c_ptr), value :: buffer
      integer(c_int32_t) :: pkaBufferGetHostPointer
    end function
    function pkaBufferGetDevice(device, buffer) bind(c, name="pkaBufferGetDevice")
      import
      type(c_ptr), intent(inout) :: device
      type(c_ptr), value :: buffer
      integer(c_int32_t) :: pkaBufferGetDevice
    end function
    function pkaBufferGetAttribute(value, buffer, key) bind(c, name="pkaBufferGetAttribute")
      import
      integer(c_int64_t), intent(inout) :: value
      type(c_ptr), value :: buffer
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaBufferGetAttribute
    end function
    function pkaBufferFromPointer(buffer, offset, device, pointer) bind(c, name="pkaBufferFromPointer")
      import
      type(c_ptr), intent(inout) :: buffer
      integer(c_size_t), intent(inout) :: offset
      type(c_ptr), value :: device
      type(c_ptr), value :: pointer
      integer(c_int32_t) :: pkaBufferFromPointer
    end function
    function pkaBufferDestroy(buffer) bind(c, name="pkaBufferDestroy")
      import
      type(c_ptr), value :: buffer
      integer(c_int32_t) :: pkaBufferDestroy
    end function
    function pkaBufferWrite(dst, offset, src, bytes, queue) bind(c, name="pkaBufferWrite")
      import
      type(c_ptr), value :: dst
      integer(c_size_t), value :: offset
      type(c_ptr), value :: src
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaBufferWrite
    end function
    function pkaBufferRead(dst, src, offset, bytes, queue) bind(c, name="pkaBufferRead")
      import
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_size_t), value :: offset
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaBufferRead
    end function
    function pkaBufferCopy(dst, dstOffset, src, srcOffset, bytes, queue) bind(c, name="pkaBufferCopy")
      import
      type(c_ptr), value :: dst
      integer(c_size_t), value :: dstOffset
      type(c_ptr), value :: src
      integer(c_size_t), value :: srcOffset
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaBufferCopy
    end function
    function pkaBufferFill(dst, offset, bytes, pattern, patternBytes, queue) bind(c, name="pkaBufferFill")
      import
      type(c_ptr), value :: dst
      integer(c_size_t), value :: offset
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: pattern
      integer(c_size_t), value :: patternBytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaBufferFill
    end function
    function pkaMemoryCopyBox(copy, queue) bind(c, name="pkaMemoryCopyBox")
      import
      type(pkaCopyDesc_t), intent(in) :: copy
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaMemoryCopyBox
    end function
    function pkaMemoryFillBox(fill, queue) bind(c, name="pkaMemoryFillBox")
      import
      type(pkaFillDesc_t), intent(in) :: fill
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaMemoryFillBox
    end function
    function pkaMemoryCopy(dst, src, bytes, queue) bind(c, name="pkaMemoryCopy")
      import
      type(c_ptr), value :: dst
      type(c_ptr), value :: src
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaMemoryCopy
    end function
    function pkaMemoryFill(dst, bytes, pattern, patternBytes, queue) bind(c, name="pkaMemoryFill")
      import
      type(c_ptr), value :: dst
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: pattern
      integer(c_size_t), value :: patternBytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaMemoryFill
    end function
    function pkaMemoryAdvise(pointer, bytes, advice, queue) bind(c, name="pkaMemoryAdvise")
      import
      type(c_ptr), value :: pointer
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: advice
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaMemoryAdvise
    end function
    function pkaModuleLoad(module, device, path) bind(c, name="pkaModuleLoad")
      import
      type(c_ptr), intent(inout) :: module
      type(c_ptr), value :: device
      character(kind=c_char), intent(in) :: path(*)
      integer(c_int32_t) :: pkaModuleLoad
    end function
    function pkaModuleLoadData(module, device, image, bytes) bind(c, name="pkaModuleLoadData")
      import
      type(c_ptr), intent(inout) :: module
      type(c_ptr), value :: device
      type(c_ptr), value :: image
      integer(c_size_t), value :: bytes
      integer(c_int32_t) :: pkaModuleLoadData
    end function
    function pkaModuleLoadWithOptions(module, device, path, options) bind(c, name="pkaModuleLoadWithOptions")
      import
      type(c_ptr), intent(inout) :: module
      type(c_ptr), value :: device
      character(kind=c_char), intent(in) :: path(*)
      type(pkaModuleOptions_t), intent(in) :: options
      integer(c_int32_t) :: pkaModuleLoadWithOptions
    end function
    function pkaModuleLoadDataWithOptions(module, device, image, bytes, options) bind(c, &
        name="pkaModuleLoadDataWithOptions")
      import
      type(c_ptr), intent(inout) :: module
      type(c_ptr), value :: device
      type(c_ptr), value :: image
      integer(c_size_t), value :: bytes
      type(pkaModuleOptions_t), intent(in) :: options
      integer(c_int32_t) :: pkaModuleLoadDataWithOptions
    end function
    function pkaModuleGetKernel(kernel, module, name) bind(c, name="pkaModuleGetKernel")
      import
      type(c_ptr), intent(inout) :: kernel
      type(c_ptr), value :: module
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: pkaModuleGetKernel
    end function
    function pkaModuleGetKernelCount(count, module) bind(c, name="pkaModuleGetKernelCount")
      import
      integer(c_int32_t), intent(inout) :: count
      type(c_ptr), value :: module
      integer(c_int32_t) :: pkaModuleGetKernelCount
    end function
    function pkaModuleGetKernelByIndex(kernel, module, index) bind(c, name="pkaModuleGetKernelByIndex")
      import
      type(c_ptr), intent(inout) :: kernel
      type(c_ptr), value :: module
      integer(c_int32_t), value :: index
      integer(c_int32_t) :: pkaModuleGetKernelByIndex
    end function
    function pkaModuleGetVariable(buffer, module, name) bind(c, name="pkaModuleGetVariable")
      import
      type(c_ptr), intent(inout) :: buffer
      type(c_ptr), value :: module
      character(kind=c_char), intent(in) :: name(*)
      integer(c_int32_t) :: pkaModuleGetVariable
    end function
    function pkaModuleGetString(value, module, key) bind(c, name="pkaModuleGetString")
      import
      type(c_ptr), intent(inout) :: value
      type(c_ptr), value :: module
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaModuleGetString
    end function
    function pkaModuleDestroy(module) bind(c, name="pkaModuleDestroy")
      import
      type(c_ptr), value :: module
      integer(c_int32_t) :: pkaModuleDestroy
    end function
    function pkaLaunchKernel(kernel, config, args, argCount, queue) bind(c, name="pkaLaunchKernel")
      import
      type(c_ptr), value :: kernel
      type(pkaLaunchConfig_t), intent(in) :: config
      type(pkaArg_t), intent(in) :: args(*)
      integer(c_int32_t), value :: argCount
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaLaunchKernel
    end function
    function pkaLaunchKernelRaw(kernel, config, block, bytes, queue) bind(c, name="pkaLaunchKernelRaw")
      import
      type(c_ptr), value :: kernel
      type(pkaLaunchConfig_t), intent(in) :: config
      type(c_ptr), value :: block
      integer(c_size_t), value :: bytes
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaLaunchKernelRaw
    end function
    function pkaLaunchCreate(launch, kernel, config, args, argCount) bind(c, name="pkaLaunchCreate")
      import
      type(c_ptr), intent(inout) :: launch
      type(c_ptr), value :: kernel
      type(pkaLaunchConfig_t), intent(in) :: config
      type(pkaArg_t), intent(in) :: args(*)
      integer(c_int32_t), value :: argCount
      integer(c_int32_t) :: pkaLaunchCreate
    end function
    function pkaLaunchSetArg(launch, index, arg) bind(c, name="pkaLaunchSetArg")
      import
      type(c_ptr), value :: launch
      integer(c_int32_t), value :: index
      type(pkaArg_t), intent(in) :: arg
      integer(c_int32_t) :: pkaLaunchSetArg
    end function
    function pkaLaunchSetConfig(launch, config) bind(c, name="pkaLaunchSetConfig")
      import
      type(c_ptr), value :: launch
      type(pkaLaunchConfig_t), intent(in) :: config
      integer(c_int32_t) :: pkaLaunchSetConfig
    end function
    function pkaLaunchSubmit(launch, queue) bind(c, name="pkaLaunchSubmit")
      import
      type(c_ptr), value :: launch
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaLaunchSubmit
    end function
    function pkaLaunchDestroy(launch) bind(c, name="pkaLaunchDestroy")
      import
      type(c_ptr), value :: launch
      integer(c_int32_t) :: pkaLaunchDestroy
    end function
    function pkaKernelGetDevice(device, kernel) bind(c, name="pkaKernelGetDevice")
      import
      type(c_ptr), intent(inout) :: device
      type(c_ptr), value :: kernel
      integer(c_int32_t) :: pkaKernelGetDevice
    end function
    function pkaKernelGetAttribute(value, kernel, key) bind(c, name="pkaKernelGetAttribute")
      import
      integer(c_int64_t), intent(inout) :: value
      type(c_ptr), value :: kernel
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaKernelGetAttribute
    end function
    function pkaKernelGetString(value, kernel, key) bind(c, name="pkaKernelGetString")
      import
      type(c_ptr), intent(inout) :: value
      type(c_ptr), value :: kernel
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaKernelGetString
    end function
    function pkaKernelGetParam(info, kernel, index) bind(c, name="pkaKernelGetParam")
      import
      type(pkaParamInfo_t), intent(inout) :: info
      type(c_ptr), value :: kernel
      integer(c_int32_t), value :: index
      integer(c_int32_t) :: pkaKernelGetParam
    end function
    function pkaKernelGetOccupancy(blocksPerUnit, kernel, threadsPerBlock, sharedBytes) bind(c, &
        name="pkaKernelGetOccupancy")
      import
      integer(c_int32_t), intent(inout) :: blocksPerUnit
      type(c_ptr), value :: kernel
      integer(c_int32_t), value :: threadsPerBlock
      integer(c_int32_t), value :: sharedBytes
      integer(c_int32_t) :: pkaKernelGetOccupancy
    end function
    function pkaKernelGetVectorWidth(width, kernel, requested) bind(c, name="pkaKernelGetVectorWidth")
      import
      integer(c_int32_t), intent(inout) :: width
      type(c_ptr), value :: kernel
      integer(c_int32_t), value :: requested
      integer(c_int32_t) :: pkaKernelGetVectorWidth
    end function
    function pkaKernelSuggestLaunch(config, kernel, items, sharedBytes) bind(c, name="pkaKernelSuggestLaunch")
      import
      type(pkaLaunchConfig_t), intent(inout) :: config
      type(c_ptr), value :: kernel
      integer(c_int64_t), value :: items
      integer(c_int32_t), value :: sharedBytes
      integer(c_int32_t) :: pkaKernelSuggestLaunch
    end function
    function pkaQueueBeginCapture(queue) bind(c, name="pkaQueueBeginCapture")
      import
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueBeginCapture
    end function
    function pkaQueueBeginCaptureWithFlags(queue, flags) bind(c, name="pkaQueueBeginCaptureWithFlags")
      import
      type(c_ptr), value :: queue
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaQueueBeginCaptureWithFlags
    end function
    function pkaQueueGetCapture(origin, queue) bind(c, name="pkaQueueGetCapture")
      import
      type(c_ptr), intent(inout) :: origin
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueGetCapture
    end function
    function pkaQueueEndCapture(graph, queue) bind(c, name="pkaQueueEndCapture")
      import
      type(c_ptr), intent(inout) :: graph
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueEndCapture
    end function
    function pkaGraphGetLaunchCount(count, graph) bind(c, name="pkaGraphGetLaunchCount")
      import
      integer(c_int32_t), intent(inout) :: count
      type(c_ptr), value :: graph
      integer(c_int32_t) :: pkaGraphGetLaunchCount
    end function
    function pkaGraphSetArg(graph, launchIndex, argIndex, arg) bind(c, name="pkaGraphSetArg")
      import
      type(c_ptr), value :: graph
      integer(c_int32_t), value :: launchIndex
      integer(c_int32_t), value :: argIndex
      type(pkaArg_t), intent(in) :: arg
      integer(c_int32_t) :: pkaGraphSetArg
    end function
    function pkaGraphSetConfig(graph, launchIndex, config) bind(c, name="pkaGraphSetConfig")
      import
      type(c_ptr), value :: graph
      integer(c_int32_t), value :: launchIndex
      type(pkaLaunchConfig_t), intent(in) :: config
      integer(c_int32_t) :: pkaGraphSetConfig
    end function
    function pkaGraphUpdate(graph, source, flags) bind(c, name="pkaGraphUpdate")
      import
      type(c_ptr), value :: graph
      type(c_ptr), value :: source
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaGraphUpdate
    end function
    function pkaGraphGetString(value, graph, key) bind(c, name="pkaGraphGetString")
      import
      type(c_ptr), intent(inout) :: value
      type(c_ptr), value :: graph
      integer(c_int32_t), value :: key
      integer(c_int32_t) :: pkaGraphGetString
    end function
    function pkaGraphSubmit(graph, queue) bind(c, name="pkaGraphSubmit")
      import
      type(c_ptr), value :: graph
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaGraphSubmit
    end function
    function pkaGraphDestroy(graph) bind(c, name="pkaGraphDestroy")
      import
      type(c_ptr), value :: graph
      integer(c_int32_t) :: pkaGraphDestroy
    end function
    function pkaDeviceImport(device, backend, nativeDevice, nativeContext) bind(c, name="pkaDeviceImport")
      import
      type(c_ptr), intent(inout) :: device
      character(kind=c_char), intent(in) :: backend(*)
      type(c_ptr), value :: nativeDevice
      type(c_ptr), value :: nativeContext
      integer(c_int32_t) :: pkaDeviceImport
    end function
    function pkaDeviceGetNative(nativeDevice, nativeContext, device) bind(c, name="pkaDeviceGetNative")
      import
      type(c_ptr), intent(inout) :: nativeDevice
      type(c_ptr), intent(inout), optional :: nativeContext
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceGetNative
    end function
    function pkaDeviceDestroy(device) bind(c, name="pkaDeviceDestroy")
      import
      type(c_ptr), value :: device
      integer(c_int32_t) :: pkaDeviceDestroy
    end function
    function pkaQueueImport(queue, device, nativeQueue, flags) bind(c, name="pkaQueueImport")
      import
      type(c_ptr), intent(inout) :: queue
      type(c_ptr), value :: device
      type(c_ptr), value :: nativeQueue
      integer(c_int32_t), value :: flags
      integer(c_int32_t) :: pkaQueueImport
    end function
    function pkaQueueGetNative(nativeQueue, queue) bind(c, name="pkaQueueGetNative")
      import
      type(c_ptr), intent(inout) :: nativeQueue
      type(c_ptr), value :: queue
      integer(c_int32_t) :: pkaQueueGetNative
    end function
    function pkaEventImport(event, device, nativeEvent) bind(c, name="pkaEventImport")
      import
      type(c_ptr), intent(inout) :: event
      type(c_ptr), value :: device
      type(c_ptr), value :: nativeEvent
      integer(c_int32_t) :: pkaEventImport
    end function
    function pkaEventGetNative(nativeEvent, event) bind(c, name="pkaEventGetNative")
      import
      type(c_ptr), intent(inout) :: nativeEvent
      type(c_ptr), value :: event
      integer(c_int32_t) :: pkaEventGetNative
    end function
    function pkaBufferImport(buffer, device, pointer, bytes, flags, release, userData) bind(c, name="pkaBufferImport")
      import
      type(c_ptr), intent(inout) :: buffer
      type(c_ptr), value :: device
      type(c_ptr), value :: pointer
      integer(c_size_t), value :: bytes
      integer(c_int32_t), value :: flags
      type(c_funptr), value :: release
      type(c_ptr), value :: userData
      integer(c_int32_t) :: pkaBufferImport
    end function
    function pkaRangePush(label) bind(c, name="pkaRangePush")
      import
      character(kind=c_char), intent(in) :: label(*)
      integer(c_int32_t) :: pkaRangePush
    end function
    function pkaRangePop() bind(c, name="pkaRangePop")
      import
      integer(c_int32_t) :: pkaRangePop
    end function
  end interface
end module pka_c

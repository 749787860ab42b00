/* The ABI between libpka and a backend, libpka_<backend>.so. A plugin is a thin translation: libpka checks every
 * argument, defers destruction, caches memory and emulates whatever is marked optional here.
 *
 * Rules that hold for every function:
 * - It may be called on any thread, never from inside a host call, and leaves the thread's current context or device as
 *   it found it. No exception leaves it.
 * - Before it returns a failure it gives the reason, with the vendor's code, to pkaPluginHost_t.setError.
 *   PKA_ERROR_DEVICE_LOST is only for failures that leave the device unusable.
 * - Calls that enqueue on one queue never overlap; queueQuery and queueSynchronize may overlap them. Anything else may
 *   overlap, launches of one kernel on several queues too.
 * - A queue runs in order, and enqueued work starts without a later call. What a call's arguments point to is
 *   valid only during the call, except for the memory that a copy, fill or kernel works on.
 * - Nothing may break a stream capture that another library has open.
 * - Structs start with their size and only grow. libpka zeroes those that a plugin fills. */
#ifndef PKA_PLUGIN_H
#define PKA_PLUGIN_H

#include <pka/pka.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes only if the table could not simply grow. */
#define PKA_PLUGIN_ABI_VERSION 1

/* The plugin's own objects; each plugin casts them to what it likes. Never NULL. */
typedef struct pkaPluginDevice_st* pkaPluginDevice_t;
typedef struct pkaPluginQueue_st* pkaPluginQueue_t;
typedef struct pkaPluginEvent_st* pkaPluginEvent_t;
typedef struct pkaPluginGate_st* pkaPluginGate_t;
typedef struct pkaPluginModule_st* pkaPluginModule_t;
typedef struct pkaPluginKernel_st* pkaPluginKernel_t;
typedef struct pkaPluginGraph_st* pkaPluginGraph_t;

/* Levels for pkaPluginHost_t.log. */
enum { PKA_LOG_DEBUG = 1, PKA_LOG_INFO = 2, PKA_LOG_WARNING = 3 };

/* What libpka offers a plugin. It lasts as long as the process. */
typedef struct pkaPluginHost_st {
  uint32_t structSize;
  uint32_t abiVersion;                   /* the newest that libpka speaks; it speaks every older one too */
  void (*setError)(const char* message); /* copied, and kept for this thread */
  void (*log)(uint32_t level, const char* message);
} pkaPluginHost_t;

/* Bits of pkaPluginDeviceInfo_t.features. An optional function is called only on a device with its bit. */
enum {
  PKA_FEATURE_PINNED_MEMORY = 1 << 0,   /* memoryAllocate takes PKA_MEMORY_PINNED */
  PKA_FEATURE_MANAGED_MEMORY = 1 << 1,  /* memoryAllocate takes PKA_MEMORY_MANAGED */
  PKA_FEATURE_HOST_REGISTER = 1 << 2,   /* hostRegister, hostUnregister */
  PKA_FEATURE_HOST_ADDRESSES = 1 << 3,  /* a CPU: all its memory is host memory, and kernels can use any host memory */
  PKA_FEATURE_BOX_COPY = 1 << 4,        /* copy takes more than one row */
  PKA_FEATURE_BOX_FILL = 1 << 5,        /* fill takes more than one row */
  PKA_FEATURE_REUSABLE_EVENTS = 1 << 6, /* an event can be recorded again, and earlier waits keep what they saw */
  PKA_FEATURE_GRAPHS = 1 << 7,          /* graphBegin to graphDestroy */
  PKA_FEATURE_QUEUE_PRIORITIES = 1 << 8,
  PKA_FEATURE_COOPERATIVE_LAUNCH = 1 << 9,
  PKA_FEATURE_CLUSTERS = 1 << 10,
  PKA_FEATURE_VARIABLES = 1 << 11,       /* moduleGetVariable */
  PKA_FEATURE_FREE_MEMORY = 1 << 12,     /* deviceGetFreeMemory */
  PKA_FEATURE_RAW_ARGUMENTS = 1 << 13,   /* launch takes rawArguments */
  PKA_FEATURE_PEER_COPY = 1 << 14,       /* copy reaches the device memory of the plugin's other devices */
  PKA_FEATURE_STAGED_TRANSFERS = 1 << 15 /* pageable copies gain from libpka's staging through pinned memory */
};

/* A device, described without making a context. Zero or NULL means unknown. Strings last as long as the process. */
typedef struct pkaPluginDeviceInfo_st {
  uint32_t structSize;
  uint32_t type; /* PKA_DEVICE_TYPE_* */
  const char* name;
  const char* vendor;
  const char* architecture; /* "sm_90", "gfx942:sramecc+:xnack-", "pvc", "x86_64" */
  const char* driverVersion;
  const char* ptxVersion;     /* the newest that the driver compiles, such as "9.0" */
  const char* pciAddress;     /* "0000:3b:00.0" */
  const char* unusableReason; /* if set, the device is listed and never opened */
  const char* imageAdvice;    /* added to the message when no image fits: what to install */
  void* nativeDevice;
  uint8_t uuid[16];
  uint64_t features;
  uint64_t memoryBytes;
  uint64_t maxBufferBytes;
  uint64_t cacheBytes;
  uint64_t maxThreadsPerAxis; /* a limit on grid times block, on each axis */
  uint32_t formats;           /* PKA_FORMAT_* bits */
  uint32_t fillPatternSizes;  /* the sum of the sizes, among 1, 2, 4, 8 and 16, that fill takes */
  uint32_t computeUnits;
  uint32_t clockKhz;
  uint32_t maxThreadsPerBlock; /* this and the next two must be known */
  uint32_t maxBlock[3];
  uint32_t maxGrid[3];
  uint32_t maxThreadsPerUnit;
  uint32_t maxSharedBytes; /* for one block, with any opt-in */
  uint32_t maxSubGroupSize;
} pkaPluginDeviceInfo_t;

/* Kinds of memory. */
enum {
  PKA_MEMORY_DEVICE = 0,
  PKA_MEMORY_PINNED = 1,
  PKA_MEMORY_MANAGED = 2,
  PKA_MEMORY_PAGEABLE = 3, /* ordinary host memory */
  PKA_MEMORY_UNKNOWN = 4   /* a raw pointer from the user: any of these */
};

/* One side of a copy or fill. The pitches are always set, and rows and slices never overlap. Those that are contiguous
 * on every side come merged, and a box has several slices only if it has several rows. */
typedef struct pkaPluginRegion_st {
  void* pointer;
  uint64_t rowPitch;
  uint64_t slicePitch; /* need not be a multiple of rowPitch */
  uint32_t memory;     /* PKA_MEMORY_* */
  uint32_t reserved;
} pkaPluginRegion_t;

/* A copy, in any direction. No extent is zero, and the two sides share no byte. */
typedef struct pkaPluginCopy_st {
  uint32_t structSize;
  uint32_t reserved;
  pkaPluginRegion_t dst;
  pkaPluginRegion_t src;
  uint64_t extent[3]; /* width in bytes, rows, slices */
} pkaPluginCopy_t;

/* A fill of memory that kernels can write. The pointer, the pitches and the width are multiples of patternBytes. */
typedef struct pkaPluginFill_st {
  uint32_t structSize;
  uint32_t patternBytes; /* one of fillPatternSizes */
  pkaPluginRegion_t dst;
  uint64_t extent[3];
  uint8_t pattern[16];
} pkaPluginFill_t;

/* One bare image, never a container, with its bounds checked. A NUL follows the last byte of PTX. */
typedef struct pkaPluginImage_st {
  uint32_t structSize;
  uint32_t format; /* one PKA_FORMAT_* bit */
  const void* data;
  uint64_t bytes;
  const char* buildOptions;               /* NULL if there are none; never blank */
  const pkaSpecConstant_t* specConstants; /* for SPIR-V only; ids and sizes are checked */
  uint64_t specConstantCount;
} pkaPluginImage_t;

/* One of the image's own parameters. */
typedef struct pkaPluginParam_st {
  uint32_t kind; /* PKA_PARAM_* */
  uint32_t size;
} pkaPluginParam_t;

/* A kernel, as libpka read it from the image. */
typedef struct pkaPluginKernelDesc_st {
  uint32_t structSize;
  uint32_t paramCount;
  const pkaPluginParam_t* params;
  const char* symbol;
} pkaPluginKernelDesc_t;

/* A kernel's limits on its device. Zero means unknown, and libpka then uses the image's or the device's. */
typedef struct pkaPluginKernelInfo_st {
  uint32_t structSize;
  uint32_t maxThreadsPerBlock;
  uint32_t subGroupSize; /* the largest that it runs with */
  uint32_t staticSharedBytes;
  uint32_t registers;
  uint32_t privateBytes;
} pkaPluginKernelInfo_t;

/* A checked launch. No extent of grid or block is zero. */
typedef struct pkaPluginLaunch_st {
  uint32_t structSize;
  uint32_t flags; /* PKA_LAUNCH_* */
  pkaPluginKernel_t kernel;
  uint32_t grid[3]; /* in blocks */
  uint32_t block[3];
  uint32_t cluster[3];  /* all zero for none */
  uint32_t sharedBytes; /* dynamic shared memory that no local parameter took; the plugin opts in to large sizes */
  /* The address of each parameter's value, not necessarily aligned. A local parameter's value is a uint64_t count of
   * bytes, at least 1. */
  void* const* params;
  const void* rawArguments; /* if not NULL, used in place of params */
  uint64_t rawBytes;
} pkaPluginLaunch_t;

/* A plugin's functions. An optional one may be NULL. A function that returns void cannot fail, even on a lost device.
 */
typedef struct pkaPluginApi_st {
  uint32_t structSize;
  uint32_t abiVersion; /* at most the host's */

  /* Opens the vendor's library. Called once. A driver without devices is a success with a count of 0. */
  pkaResult_t (*initialize)(uint32_t* deviceCount);
  pkaResult_t (*deviceGetInfo)(pkaPluginDeviceInfo_t* info, uint32_t ordinal);
  /* With a null nativeContext, makes or shares the backend's default; otherwise borrows that one. */
  pkaResult_t (*deviceOpen)(pkaPluginDevice_t* device, uint32_t ordinal, void* nativeContext);
  /* Called after all of its objects are gone; never for a listed device. */
  void (*deviceClose)(pkaPluginDevice_t device);
  /* Optional. */
  pkaResult_t (*deviceGetContext)(void** nativeContext, pkaPluginDevice_t device);
  pkaResult_t (*deviceGetFreeMemory)(uint64_t* bytes, pkaPluginDevice_t device);
  /* Optional, with queueIsCapturing. Waits for every library's work; the last resort for work that no event covers. */
  pkaResult_t (*deviceSynchronize)(pkaPluginDevice_t device);
  /* Optional, as a pair. Enabling twice succeeds. */
  pkaResult_t (*deviceCanAccessPeer)(uint32_t* canAccess, pkaPluginDevice_t device, pkaPluginDevice_t peer);
  pkaResult_t (*deviceEnablePeerAccess)(pkaPluginDevice_t device, pkaPluginDevice_t peer);

  /* priority is 1 for high, -1 for low, or 0. */
  pkaResult_t (*queueCreate)(pkaPluginQueue_t* queue, pkaPluginDevice_t device, int32_t priority);
  /* Optional, with queueGetNative, eventImport and eventGetNative. */
  pkaResult_t (*queueImport)(pkaPluginQueue_t* queue, pkaPluginDevice_t device, void* nativeQueue);
  pkaResult_t (*queueGetNative)(void** nativeQueue, pkaPluginQueue_t queue);
  /* Optional. Whether another library is capturing the queue, or would be disturbed by an event on it: 0 or 1. */
  pkaResult_t (*queueIsCapturing)(uint32_t* capturing, pkaPluginQueue_t queue);
  /* PKA_SUCCESS or PKA_NOT_READY. */
  pkaResult_t (*queueQuery)(pkaPluginQueue_t queue);
  pkaResult_t (*queueSynchronize)(pkaPluginQueue_t queue);
  /* Enqueues. The event is a recorded or imported one of the same pkaPluginDevice_t; with PKA_FEATURE_PEER_COPY, of any
   * of the plugin's devices. */
  pkaResult_t (*queueWaitEvent)(pkaPluginQueue_t queue, pkaPluginEvent_t event);
  /* A created queue is idle by now. An imported one may be busy: do not wait, and keep its events and gates working. */
  void (*queueDestroy)(pkaPluginQueue_t queue);

  /* A plugin has queueHostCall, or else the three gate functions.
   * Enqueues a call that later work waits for. It is made exactly once, on another thread, even on a lost device. It
   * may block for long, so it should not hold up other queues. */
  pkaResult_t (*queueHostCall)(pkaPluginQueue_t queue, pkaHostFunction_t function, void* userData);
  /* Enqueues a closed gate that later work waits at. */
  pkaResult_t (*gateCreate)(pkaPluginGate_t* gate, pkaPluginQueue_t queue);
  /* Waits until the work before the gate has finished or failed. */
  pkaResult_t (*gateWait)(pkaPluginGate_t gate);
  /* Lets later work go, and frees the gate. Neither this nor gateWait may wait for a call that enqueues. */
  void (*gateOpen)(pkaPluginGate_t gate);

  /* flags are those of pkaEventCreate. */
  pkaResult_t (*eventCreate)(pkaPluginEvent_t* event, pkaPluginDevice_t device, uint32_t flags);
  pkaResult_t (*eventImport)(pkaPluginEvent_t* event, pkaPluginDevice_t device, void* nativeEvent);
  pkaResult_t (*eventGetNative)(void** nativeEvent, pkaPluginEvent_t event);
  /* Enqueues. Without PKA_FEATURE_REUSABLE_EVENTS an event is recorded once, before any other use. */
  pkaResult_t (*eventRecord)(pkaPluginEvent_t event, pkaPluginQueue_t queue);
  /* PKA_SUCCESS or PKA_NOT_READY. */
  pkaResult_t (*eventQuery)(pkaPluginEvent_t event);
  pkaResult_t (*eventSynchronize)(pkaPluginEvent_t event);
  /* Both are complete, timed and of one device. Negative if end came first. */
  pkaResult_t (*eventGetElapsedTime)(double* milliseconds, pkaPluginEvent_t start, pkaPluginEvent_t end);
  /* Its record, and waits for it, may still be pending. Does not block. */
  void (*eventDestroy)(pkaPluginEvent_t event);

  /* bytes is not 0. The address is a multiple of 128, and kernels can reach it through any pointer. */
  pkaResult_t (*memoryAllocate)(void** pointer, pkaPluginDevice_t device, uint32_t memory, uint64_t bytes);
  /* No work uses it any more. */
  void (*memoryFree)(pkaPluginDevice_t device, uint32_t memory, void* pointer);
  pkaResult_t (*hostRegister)(void** devicePointer, pkaPluginDevice_t device, void* hostMemory, uint64_t bytes);
  void (*hostUnregister)(pkaPluginDevice_t device, void* hostMemory);
  /* These enqueue. For more than one row they may return PKA_ERROR_NOT_SUPPORTED, having enqueued nothing and with no
   * message; libpka then splits the box into slices, and those into rows. fill is optional. */
  pkaResult_t (*copy)(pkaPluginQueue_t queue, const pkaPluginCopy_t* copy);
  pkaResult_t (*fill)(pkaPluginQueue_t queue, const pkaPluginFill_t* fill);

  /* A failed build gives PKA_ERROR_INVALID_IMAGE with its log, an image for another device or a newer driver
   * PKA_ERROR_NO_IMAGE_FOR_DEVICE, and an option that cannot be honoured PKA_ERROR_NOT_SUPPORTED. */
  pkaResult_t (*moduleLoad)(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image);
  /* An address that copy, fill and kernels can use. */
  pkaResult_t (*moduleGetVariable)(void** pointer, uint64_t* bytes, pkaPluginModule_t module, const char* symbol);
  /* Its kernels are gone, and no work uses it. */
  void (*moduleDestroy)(pkaPluginModule_t module);
  pkaResult_t (*kernelCreate)(pkaPluginKernel_t* kernel, pkaPluginKernelInfo_t* info, pkaPluginModule_t module,
                              const pkaPluginKernelDesc_t* desc);
  /* Optional; may also return PKA_ERROR_NOT_SUPPORTED. */
  pkaResult_t (*kernelGetOccupancy)(uint32_t* blocksPerUnit, pkaPluginKernel_t kernel, uint32_t threadsPerBlock,
                                    uint32_t sharedBytes);
  /* Optional, for drivers on which it depends on the block's three extents. */
  pkaResult_t (*kernelGetSubGroupSize)(uint32_t* size, pkaPluginKernel_t kernel, const uint32_t* block);
  void (*kernelDestroy)(pkaPluginKernel_t kernel);
  /* Enqueues. This is the hot path: no allocation, and no lock that other queues' kernels need. */
  pkaResult_t (*launch)(pkaPluginQueue_t queue, const pkaPluginLaunch_t* launch);

  /* Makes a queue that records launch, copy and fill, all called on this thread, and runs nothing. */
  pkaResult_t (*graphBegin)(pkaPluginQueue_t* recorder, pkaPluginDevice_t device);
  /* Frees the recorder, also after a failure. With a null graph the recording is dropped. */
  pkaResult_t (*graphEnd)(pkaPluginGraph_t* graph, pkaPluginQueue_t recorder);
  /* Replaces the arguments of the recording's index-th launch, for later submits only. If it fails, libpka records the
   * graph anew. Calls on one graph never overlap. */
  pkaResult_t (*graphSetLaunch)(pkaPluginGraph_t graph, uint32_t index, const pkaPluginLaunch_t* launch);
  /* Enqueues. */
  pkaResult_t (*graphSubmit)(pkaPluginGraph_t graph, pkaPluginQueue_t queue);
  /* No work uses it any more. */
  void (*graphDestroy)(pkaPluginGraph_t graph);

  /* Optional, as a pair: ranges for the vendor's profiler. libpka wraps each launch in one, unless rangesWanted is
   * there and returns 0 when a device is opened. */
  void (*rangePush)(const char* label);
  void (*rangePop)(void);
  uint32_t (*rangesWanted)(void);

  /* Optional. Gives the idle driver objects that the plugin has pooled back to the driver. */
  void (*deviceTrim)(pkaPluginDevice_t device);
} pkaPluginApi_t;

/* The one function that a plugin exports. It does not touch the driver. The table lasts as long as the process. */
PKA_API pkaResult_t pkaPluginGetApi(const pkaPluginApi_t** api, const pkaPluginHost_t* host);
typedef pkaResult_t (*pkaPluginGetApiFunction_t)(const pkaPluginApi_t** api, const pkaPluginHost_t* host);

#ifdef __cplusplus
}
#endif

#endif

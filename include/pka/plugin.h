/* The ABI between libpka and a plugin, which is the library libpka_<backend>.so that implements one backend. pka.h
 * defines the terms queue, image, bundle, box, sub-group and local parameter.
 *
 * A plugin only translates calls for its driver. libpka checks every argument, delays destroying an object until its
 * work has finished, caches memory, and emulates the features that are marked optional here.
 *
 * These rules hold for every function of a plugin:
 * - libpka may call it on any thread, but never from inside a host function.
 * - It must leave the thread's current context or device unchanged, and must not let an exception escape.
 * - Before it returns an error, it must pass the reason, with the vendor's error code, to pkaPluginHost_t.setError. It
 *   returns PKA_ERROR_DEVICE_LOST only if the error leaves the device unusable.
 * - libpka never makes two calls that enqueue work on the same queue at the same time. Any other calls may run at the
 *   same time, including queueQuery or queueSynchronize with a call that enqueues, and launches of one kernel on
 *   several queues.
 * - A queue must run its work in order, and enqueued work must start without a later call to flush it.
 * - The data that a call's arguments point to is valid only during the call. The exception is the memory that a copy, a
 *   fill or a kernel works on.
 * - It must not break a stream capture that another library has in progress.
 * - Later versions only add fields to the end of a struct that starts with structSize. libpka zeroes the structs that a
 *   plugin fills in. */
#ifndef PKA_PLUGIN_H
#define PKA_PLUGIN_H

#include <pka/pka.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The version of this ABI. It changes only for a change that cannot be made by adding to the end of pkaPluginApi_t. */
#define PKA_PLUGIN_ABI_VERSION 1

/* Handles to the plugin's own objects. A plugin casts them to and from its own types. They are never NULL. */
typedef struct pkaPluginDevice_st* pkaPluginDevice_t;
typedef struct pkaPluginQueue_st* pkaPluginQueue_t;
typedef struct pkaPluginEvent_st* pkaPluginEvent_t;
typedef struct pkaPluginGate_st* pkaPluginGate_t;
typedef struct pkaPluginModule_st* pkaPluginModule_t;
typedef struct pkaPluginKernel_st* pkaPluginKernel_t;
typedef struct pkaPluginGraph_st* pkaPluginGraph_t;

/* Levels for pkaPluginHost_t.log. */
enum { PKA_LOG_DEBUG = 1, PKA_LOG_INFO = 2, PKA_LOG_WARNING = 3 };

/* The functions that libpka provides to a plugin. The struct is valid for the life of the process. */
typedef struct pkaPluginHost_st {
  uint32_t structSize;
  /* The newest ABI version that libpka supports. It supports every older version too. */
  uint32_t abiVersion;
  /* Stores a copy of `message` as the reason for the error that this thread is about to return. */
  void (*setError)(const char* message);
  /* Writes a message to pka's log, at a PKA_LOG_* level. */
  void (*log)(uint32_t level, const char* message);
} pkaPluginHost_t;

/* Bits of pkaPluginDeviceInfo_t.features. libpka calls a feature's functions only for a device that has its bit. */
enum {
  PKA_FEATURE_PINNED_MEMORY = 1 << 0,   /* memoryAllocate accepts PKA_MEMORY_PINNED */
  PKA_FEATURE_MANAGED_MEMORY = 1 << 1,  /* memoryAllocate accepts PKA_MEMORY_MANAGED */
  PKA_FEATURE_HOST_REGISTER = 1 << 2,   /* hostRegister and hostUnregister work */
  PKA_FEATURE_HOST_ADDRESSES = 1 << 3,  /* a CPU: all its memory is host memory, and kernels can use any host memory */
  PKA_FEATURE_BOX_COPY = 1 << 4,        /* copy accepts more than one row */
  PKA_FEATURE_BOX_FILL = 1 << 5,        /* fill accepts more than one row */
  PKA_FEATURE_REUSABLE_EVENTS = 1 << 6, /* an event can be recorded again, without affecting earlier waits */
  PKA_FEATURE_GRAPHS = 1 << 7,          /* graphBegin, graphEnd, graphSetLaunch, graphSubmit and graphDestroy work */
  PKA_FEATURE_QUEUE_PRIORITIES = 1 << 8,
  PKA_FEATURE_COOPERATIVE_LAUNCH = 1 << 9,
  PKA_FEATURE_CLUSTERS = 1 << 10,
  PKA_FEATURE_VARIABLES = 1 << 11,        /* moduleGetVariable works */
  PKA_FEATURE_FREE_MEMORY = 1 << 12,      /* deviceGetFreeMemory works */
  PKA_FEATURE_RAW_ARGUMENTS = 1 << 13,    /* launch accepts rawArguments */
  PKA_FEATURE_PEER_COPY = 1 << 14,        /* copy can access the device memory of the plugin's other devices */
  PKA_FEATURE_STAGED_TRANSFERS = 1 << 15, /* pageable copies are faster if libpka stages them in pinned memory */
  /* A queue that waits in queueHostCall can hold up others. libpka then holds the queue's later work back itself, and
   * uses queueHostCall only for work that other libraries can see. eventCreate accepts PKA_PLUGIN_EVENT_SLEEPS. */
  PKA_FEATURE_SHARED_HARDWARE_QUEUES = 1 << 16,
  PKA_FEATURE_GRAPH_BRANCHES = 1 << 17, /* graphBranch works; it needs PKA_FEATURE_GRAPHS too */
  /* A lesser form of PKA_FEATURE_GRAPHS, without graphSetLaunch. libpka records only chains of 8 to 4096 launches that
   * have no flags and no clusters, and enqueues all other commands itself. */
  PKA_FEATURE_GRAPHS_OF_LAUNCHES = 1 << 18,
  /* The driver moves managed memory to the device when it is given work, and not when that work runs. While managed
   * buffers exist, libpka then gives the driver no work until the host functions before that work have returned. */
  PKA_FEATURE_EARLY_MIGRATION = 1 << 19
};

/* A flag for eventCreate: a thread that waits for the event should sleep, and not spin. */
enum { PKA_PLUGIN_EVENT_SLEEPS = 1 << 16 };

/* The description of a device, which the plugin fills in without creating a context. Zero or NULL means that a value is
 * unknown. The strings must be valid for the life of the process. */
typedef struct pkaPluginDeviceInfo_st {
  uint32_t structSize;
  uint32_t type; /* PKA_DEVICE_TYPE_* */
  const char* name;
  const char* vendor;
  const char* architecture; /* such as "sm_90", "gfx942:sramecc+:xnack-", "pvc" or "x86_64" */
  const char* driverVersion;
  const char* ptxVersion;     /* the newest PTX version that the driver compiles, such as "9.0" */
  const char* pciAddress;     /* such as "0000:3b:00.0" */
  const char* unusableReason; /* if set, libpka lists the device but never opens it */
  const char* imageAdvice;    /* what to install; added to the error message when no image fits the device */
  void* nativeDevice;
  uint8_t uuid[16];
  uint64_t features;
  uint64_t memoryBytes;
  uint64_t maxBufferBytes;
  uint64_t cacheBytes;
  uint64_t maxThreadsPerAxis; /* the limit on grid size times block size, on each axis */
  uint32_t formats;           /* PKA_FORMAT_* bits */
  uint32_t fillPatternSizes;  /* the pattern sizes that fill accepts (of 1, 2, 4, 8 and 16), added together */
  uint32_t computeUnits;
  uint32_t clockKhz;
  uint32_t maxThreadsPerBlock; /* maxThreadsPerBlock, maxBlock and maxGrid must not be zero */
  uint32_t maxBlock[3];
  uint32_t maxGrid[3];
  uint32_t maxThreadsPerUnit;
  uint32_t maxSharedBytes; /* shared memory for one block, including any that needs an opt-in */
  uint32_t maxSubGroupSize;
  uint32_t memoryClockKhz;
  uint32_t memoryBusBits;
} pkaPluginDeviceInfo_t;

/* Kinds of memory. */
enum {
  PKA_MEMORY_DEVICE = 0,
  PKA_MEMORY_PINNED = 1,
  PKA_MEMORY_MANAGED = 2,
  PKA_MEMORY_PAGEABLE = 3, /* ordinary host memory */
  PKA_MEMORY_UNKNOWN = 4   /* a raw pointer from the user, which may be any of the kinds above */
};

/* The source or destination of a copy or fill. Both pitches are always set, and rows and slices never overlap. libpka
 * has already merged the rows and slices that are contiguous in both the source and the destination. A box has several
 * slices only if it has several rows. */
typedef struct pkaPluginRegion_st {
  void* pointer;
  uint64_t rowPitch;
  uint64_t slicePitch; /* need not be a multiple of rowPitch */
  uint32_t memory;     /* PKA_MEMORY_* */
  uint32_t reserved;
} pkaPluginRegion_t;

/* The description of a copy, in any direction. No extent is zero, and the source and destination share no byte. */
typedef struct pkaPluginCopy_st {
  uint32_t structSize;
  uint32_t reserved;
  pkaPluginRegion_t dst;
  pkaPluginRegion_t src;
  uint64_t extent[3]; /* width in bytes, rows, slices */
} pkaPluginCopy_t;

/* The description of a fill of memory that kernels can write. The pointer, the pitches and the width are multiples of
 * patternBytes. */
typedef struct pkaPluginFill_st {
  uint32_t structSize;
  uint32_t patternBytes; /* one of fillPatternSizes */
  pkaPluginRegion_t dst;
  uint64_t extent[3];
  uint8_t pattern[16];
} pkaPluginFill_t;

/* One image to load. It is never a file that holds several images, such as a bundle or a fatbin, and libpka has checked
 * its bounds. PTX has a NUL after its last byte. */
typedef struct pkaPluginImage_st {
  uint32_t structSize;
  uint32_t format; /* one PKA_FORMAT_* bit */
  const void* data;
  uint64_t bytes;
  const char* buildOptions;               /* NULL if there are none; never blank */
  const pkaSpecConstant_t* specConstants; /* for SPIR-V only; libpka has checked the ids and sizes */
  uint64_t specConstantCount;
} pkaPluginImage_t;

/* One parameter of a kernel, as it is in the compiled image. */
typedef struct pkaPluginParam_st {
  uint32_t kind; /* PKA_PARAM_* */
  uint32_t size;
} pkaPluginParam_t;

/* The description of a kernel, which libpka has read from the image. */
typedef struct pkaPluginKernelDesc_st {
  uint32_t structSize;
  uint32_t paramCount;
  const pkaPluginParam_t* params;
  const char* symbol;
  /* Since 1.1. NULL, or the one of `params` through which SPIR-V from `pka build` synchronises its grid. libpka passes
   * a null pointer for it. For a cooperative launch, the plugin must pass the address of eight zero bytes instead,
   * which no other running launch uses. */
  const pkaPluginParam_t* gridCounter;
} pkaPluginKernelDesc_t;

/* A kernel's limits on its device, which the plugin fills in. Zero means unknown, and libpka then uses the value from
 * the image or the device. */
typedef struct pkaPluginKernelInfo_st {
  uint32_t structSize;
  uint32_t maxThreadsPerBlock;
  uint32_t subGroupSize; /* the largest sub-group size that the kernel runs with */
  uint32_t staticSharedBytes;
  uint32_t registers;
  uint32_t privateBytes;
} pkaPluginKernelInfo_t;

/* A launch that libpka has checked. No extent of grid or block is zero. */
typedef struct pkaPluginLaunch_st {
  uint32_t structSize;
  uint32_t flags; /* PKA_LAUNCH_* */
  pkaPluginKernel_t kernel;
  uint32_t grid[3]; /* in blocks */
  uint32_t block[3];
  uint32_t cluster[3]; /* all zero if the launch has no clusters */
  /* The dynamic shared memory that was not given to a local parameter. If the driver needs an opt-in for large sizes,
   * the plugin opts in. */
  uint32_t sharedBytes;
  /* The address of each parameter's value, which may be unaligned. The value of a local parameter is a uint64_t number
   * of bytes, which is at least 1. */
  void* const* params;
  const void* rawArguments; /* if not NULL, all the parameters as one block, to use instead of params */
  uint64_t rawBytes;
} pkaPluginLaunch_t;

/* The table of a plugin's functions. An optional function may be NULL. A function that returns void must not fail, even
 * on a lost device. */
typedef struct pkaPluginApi_st {
  uint32_t structSize;
  uint32_t abiVersion; /* the plugin's ABI version, which must not exceed pkaPluginHost_t.abiVersion */

  /* Opens the vendor's library, and counts the devices. libpka calls it once. If the driver has no devices, it succeeds
   * with a count of 0. */
  pkaResult_t (*initialize)(uint32_t* deviceCount);
  /* Describes the device with this number. */
  pkaResult_t (*deviceGetInfo)(pkaPluginDeviceInfo_t* info, uint32_t ordinal);
  /* Opens a device. If `nativeContext` is NULL, it creates or shares the backend's default context. Otherwise it uses
   * that context, which still belongs to the caller. */
  pkaResult_t (*deviceOpen)(pkaPluginDevice_t* device, uint32_t ordinal, void* nativeContext);
  /* Closes a device, after all of its objects have been destroyed. libpka closes only devices that were opened with an
   * imported context, never those that pkaDeviceGet lists. */
  void (*deviceClose)(pkaPluginDevice_t device);
  /* Gets the driver's context for the device. Optional. */
  pkaResult_t (*deviceGetContext)(void** nativeContext, pkaPluginDevice_t device);
  /* Gets the device's free memory. Needed only for PKA_FEATURE_FREE_MEMORY. */
  pkaResult_t (*deviceGetFreeMemory)(uint64_t* bytes, pkaPluginDevice_t device);
  /* Waits for all work on the device, including other libraries' work. libpka calls it only as a last resort, for work
   * that no event covers. Optional, but required if the plugin has queueIsCapturing. */
  pkaResult_t (*deviceSynchronize)(pkaPluginDevice_t device);
  /* These check and enable access by kernels on `device` to `peer`'s memory. Enabling it twice must succeed. Optional,
   * but a plugin has both or neither. */
  pkaResult_t (*deviceCanAccessPeer)(uint32_t* canAccess, pkaPluginDevice_t device, pkaPluginDevice_t peer);
  pkaResult_t (*deviceEnablePeerAccess)(pkaPluginDevice_t device, pkaPluginDevice_t peer);

  /* Creates a queue. `priority` is 1 for high, -1 for low, or 0 for normal. */
  pkaResult_t (*queueCreate)(pkaPluginQueue_t* queue, pkaPluginDevice_t device, int32_t priority);
  /* Creates a queue that uses another library's native queue. Optional, but a plugin that has it must also have
   * queueGetNative, eventImport and eventGetNative. */
  pkaResult_t (*queueImport)(pkaPluginQueue_t* queue, pkaPluginDevice_t device, void* nativeQueue);
  /* Gets the driver's handle for a queue. */
  pkaResult_t (*queueGetNative)(void** nativeQueue, pkaPluginQueue_t queue);
  /* Sets *capturing to 1 if another library is capturing the queue, or if recording an event on the queue would disturb
   * another library's capture. Otherwise sets it to 0. Optional. */
  pkaResult_t (*queueIsCapturing)(uint32_t* capturing, pkaPluginQueue_t queue);
  /* Returns PKA_SUCCESS if all of the queue's work has finished, and PKA_NOT_READY if it has not. On a lost device, it
   * returns PKA_NOT_READY for as long as any of the work still runs; so does eventQuery. */
  pkaResult_t (*queueQuery)(pkaPluginQueue_t queue);
  /* Waits until all of the queue's work has finished. */
  pkaResult_t (*queueSynchronize)(pkaPluginQueue_t queue);
  /* Enqueues a wait for an event, which has been recorded or imported. The event belongs to the same pkaPluginDevice_t
   * as the queue. With PKA_FEATURE_PEER_COPY, it may belong to any of the plugin's devices. If it returns
   * PKA_ERROR_NOT_SUPPORTED, without calling setError, libpka waits for the event on the host. */
  pkaResult_t (*queueWaitEvent)(pkaPluginQueue_t queue, pkaPluginEvent_t event);
  /* Destroys a queue. A queue from queueCreate is idle by now. An imported queue may still be busy: do not wait for it,
   * and keep its events and gates working. */
  void (*queueDestroy)(pkaPluginQueue_t queue);

  /* Enqueues a call to a host function, which the queue's later work waits for. The function must be called exactly
   * once, on another thread, even if the device is lost. It may block for a long time, so it should not hold up other
   * queues. A plugin must have either queueHostCall or the three gate functions below. */
  pkaResult_t (*queueHostCall)(pkaPluginQueue_t queue, pkaHostFunction_t function, void* userData);
  /* Enqueues a closed gate. The queue's later work waits at the gate until libpka opens it, after a host function.
   * libpka uses gates only for work that other libraries can see, and otherwise holds the later work back itself.
   * Neither gateWait nor gateOpen may wait for a call that enqueues work. */
  pkaResult_t (*gateCreate)(pkaPluginGate_t* gate, pkaPluginQueue_t queue);
  /* Waits until the work before the gate has finished or failed. libpka need not call it. */
  pkaResult_t (*gateWait)(pkaPluginGate_t gate);
  /* Opens the gate, so that later work can run, and frees the gate. */
  void (*gateOpen)(pkaPluginGate_t gate);

  /* Creates an event. `flags` are those of pkaEventCreate. */
  pkaResult_t (*eventCreate)(pkaPluginEvent_t* event, pkaPluginDevice_t device, uint32_t flags);
  /* Creates an event that refers to another library's native event. */
  pkaResult_t (*eventImport)(pkaPluginEvent_t* event, pkaPluginDevice_t device, void* nativeEvent);
  /* Gets the driver's handle for an event. */
  pkaResult_t (*eventGetNative)(void** nativeEvent, pkaPluginEvent_t event);
  /* Enqueues a record of the event. Without PKA_FEATURE_REUSABLE_EVENTS, libpka records an event only once, before any
   * other use of it. */
  pkaResult_t (*eventRecord)(pkaPluginEvent_t event, pkaPluginQueue_t queue);
  /* Returns PKA_SUCCESS if the event is complete, and PKA_NOT_READY if it is not. */
  pkaResult_t (*eventQuery)(pkaPluginEvent_t event);
  /* Waits until the event is complete. */
  pkaResult_t (*eventSynchronize)(pkaPluginEvent_t event);
  /* Gets the time between two events, which is negative if `end` came first. Both events are complete, were created
   * with timing, and belong to the same device. */
  pkaResult_t (*eventGetElapsedTime)(double* milliseconds, pkaPluginEvent_t start, pkaPluginEvent_t end);
  /* Destroys an event without blocking. Its record, and waits for it, may still be pending in a queue. */
  void (*eventDestroy)(pkaPluginEvent_t event);

  /* Allocates memory of a PKA_MEMORY_* kind. `bytes` is never 0. The address must be a multiple of 128, and should
   * be one of 256, which CUDA programs expect. Kernels must be able to access the memory through any pointer, not only
   * through their arguments. */
  pkaResult_t (*memoryAllocate)(void** pointer, pkaPluginDevice_t device, uint32_t memory, uint64_t bytes);
  /* Frees memory. No work uses it any more. */
  void (*memoryFree)(pkaPluginDevice_t device, uint32_t memory, void* pointer);
  /* Pins the caller's host memory, and gets the address that kernels use for it. */
  pkaResult_t (*hostRegister)(void** devicePointer, pkaPluginDevice_t device, void* hostMemory, uint64_t bytes);
  /* Unpins memory that hostRegister pinned. */
  void (*hostUnregister)(pkaPluginDevice_t device, void* hostMemory);
  /* These enqueue a copy and a fill. `fill` is optional. For a box of more than one row, either may return
   * PKA_ERROR_NOT_SUPPORTED, having enqueued nothing and without calling setError. libpka then splits the box into
   * slices, and if those are refused too, into rows. */
  pkaResult_t (*copy)(pkaPluginQueue_t queue, const pkaPluginCopy_t* copy);
  pkaResult_t (*fill)(pkaPluginQueue_t queue, const pkaPluginFill_t* fill);

  /* Loads an image on a device. It returns these errors:
   * - PKA_ERROR_INVALID_IMAGE if the image fails to compile. The message must include the compiler's log.
   * - PKA_ERROR_NO_IMAGE_FOR_DEVICE if the image is for another device, or needs a newer driver.
   * - PKA_ERROR_NOT_SUPPORTED if an option cannot be applied. */
  pkaResult_t (*moduleLoad)(pkaPluginModule_t* module, pkaPluginDevice_t device, const pkaPluginImage_t* image);
  /* Gets a variable's size, and an address for it that copy, fill and kernels can use. */
  pkaResult_t (*moduleGetVariable)(void** pointer, uint64_t* bytes, pkaPluginModule_t module, const char* symbol);
  /* Unloads a module. Its kernels have been destroyed, and no work uses it. */
  void (*moduleDestroy)(pkaPluginModule_t module);
  /* Finds a kernel in a module, and fills in its limits. */
  pkaResult_t (*kernelCreate)(pkaPluginKernel_t* kernel, pkaPluginKernelInfo_t* info, pkaPluginModule_t module,
                              const pkaPluginKernelDesc_t* desc);
  /* Gets how many such blocks one compute unit can run at once. Optional, and may return PKA_ERROR_NOT_SUPPORTED. */
  pkaResult_t (*kernelGetOccupancy)(uint32_t* blocksPerUnit, pkaPluginKernel_t kernel, uint32_t threadsPerBlock,
                                    uint32_t sharedBytes);
  /* Gets the sub-group size for a block with these three extents. Optional; it is for drivers on which that size
   * depends on the block. */
  pkaResult_t (*kernelGetSubGroupSize)(uint32_t* size, pkaPluginKernel_t kernel, const uint32_t* block);
  /* Destroys a kernel. */
  void (*kernelDestroy)(pkaPluginKernel_t kernel);
  /* Enqueues a launch. This is the hot path, so it must not allocate memory, or take a lock that kernels on other
   * queues need. */
  pkaResult_t (*launch)(pkaPluginQueue_t queue, const pkaPluginLaunch_t* launch);

  /* Starts a graph by creating a recorder, which is a queue that records calls to launch, copy and fill and runs
   * nothing. libpka makes all of those calls on the thread that called graphBegin. */
  pkaResult_t (*graphBegin)(pkaPluginQueue_t* recorder, pkaPluginDevice_t device);
  /* Creates a graph from the recording, and frees the recorder even if that fails. If `graph` is NULL, it discards the
   * recording. */
  pkaResult_t (*graphEnd)(pkaPluginGraph_t* graph, pkaPluginQueue_t recorder);
  /* Replaces the arguments, grid, block and shared memory of the recorded launch with this index, for later submissions
   * only. Its kernel, flags and cluster stay the same. If it fails, libpka records the graph again. libpka never makes
   * two calls on one graph at the same time. */
  pkaResult_t (*graphSetLaunch)(pkaPluginGraph_t graph, uint32_t index, const pkaPluginLaunch_t* launch);
  /* Enqueues the graph's work. */
  pkaResult_t (*graphSubmit)(pkaPluginGraph_t graph, pkaPluginQueue_t queue);
  /* Destroys a graph. No work uses it any more. */
  void (*graphDestroy)(pkaPluginGraph_t graph);

  /* These open and close a range in the vendor's profiler. libpka puts a range around each launch. Optional, but a
   * plugin has both or neither. */
  void (*rangePush)(const char* label);
  void (*rangePop)(void);
  /* Returns whether ranges are wanted. libpka asks when it opens a device, at each pkaRangePush, and at the first
   * launch after a queue is created. It sends no ranges while every answer has been 0. Optional; without it, libpka
   * always sends ranges. */
  uint32_t (*rangesWanted)(void);

  /* Returns to the driver the idle objects that the plugin has kept for reuse. Optional. */
  void (*deviceTrim)(pkaPluginDevice_t device);

  /* Finds out what kind of memory a raw pointer refers to. It sets *memory to PKA_MEMORY_PAGEABLE if the driver does
   * not know the address, to PKA_MEMORY_DEVICE if all of the bytes lie in one allocation of this device's own memory,
   * and otherwise to PKA_MEMORY_UNKNOWN. Optional; without it, libpka stages no copy of memory given by pointer. */
  pkaResult_t (*memoryGetKind)(uint32_t* memory, pkaPluginDevice_t device, const void* pointer, uint64_t bytes);

  /* For a plugin that checks what kernels access. libpka calls the first when it makes a buffer for memory that is not
   * from memoryAllocate. It calls the second when any buffer's memory may no longer be used by work that is enqueued
   * from then on; earlier work may still run. It then caches no memory. Optional, but a plugin has both or neither. */
  pkaResult_t (*memoryImport)(pkaPluginDevice_t device, void* pointer, uint64_t bytes);
  void (*memoryClose)(pkaPluginDevice_t device, void* pointer, uint32_t wasImported);

  /* These get and set a PKA_LIMIT_* setting. Optional, and either may return PKA_ERROR_NOT_SUPPORTED. */
  pkaResult_t (*deviceGetLimit)(uint64_t* value, pkaPluginDevice_t device, uint32_t key);
  pkaResult_t (*deviceSetLimit)(pkaPluginDevice_t device, uint32_t key, uint64_t value);
  /* Passes on one of PKA_ADVICE_*, for memory that is managed or unknown to libpka. `bytes` is never 0. It succeeds if
   * the driver has no use for the advice. Optional. */
  pkaResult_t (*memoryAdvise)(pkaPluginQueue_t queue, const void* pointer, uint64_t bytes, uint32_t advice);

  /* Starts the next section of a recording. Its commands run in order, after the `count` earlier sections in `after`,
   * and may run at the same time as any others. Sections are numbered from 0, and graphBegin starts the first. A
   * section may be empty. Needed only for PKA_FEATURE_GRAPH_BRANCHES. */
  pkaResult_t (*graphBranch)(pkaPluginQueue_t recorder, const uint32_t* after, uint32_t count);
} pkaPluginApi_t;

/* Gets the plugin's table of functions, which must be valid for the life of the process. This is the only function that
 * a plugin exports. It must not call the driver. */
PKA_API pkaResult_t pkaPluginGetApi(const pkaPluginApi_t** api, const pkaPluginHost_t* host);
typedef pkaResult_t (*pkaPluginGetApiFunction_t)(const pkaPluginApi_t** api, const pkaPluginHost_t* host);

#ifdef __cplusplus
}
#endif

#endif

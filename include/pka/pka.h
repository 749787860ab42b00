/* pka runs precompiled kernels, named by plain strings, on any vendor's device.
 *
 * This API uses these terms:
 * - A backend is pka's support for one kind of driver, such as CUDA. A plugin is the library that implements it.
 * - A queue runs work on one device in order, like a CUDA stream.
 * - An image is compiled kernel code for one target, such as PTX. A bundle is a .pka file with images for several
 *   targets.
 * - A selector is a string that chooses a device, such as "cuda:0".
 * - A box is a region of memory in 1, 2 or 3 dimensions: rows of bytes, grouped into slices.
 * - A sub-group is what CUDA calls a warp, and a compute unit is what it calls a multiprocessor.
 * - A local parameter is an OpenCL-style kernel parameter for which the launch gives a size of shared memory.
 *
 * These rules hold for every function:
 * - Output parameters come first, and the queue that receives the work comes last.
 * - When a call fails, pkaGetLastErrorMessage says why, and an output handle is set to NULL.
 * - There is no initialisation, no current device and no default queue. You may call any function on any thread.
 * - A handle that is null, destroyed, made up or of the wrong type gives PKA_ERROR_INVALID_HANDLE.
 * - A Destroy function makes the handle invalid at once, and does not wait. pka frees the object later, when neither
 *   the work submitted earlier nor the objects created from it need it. You may therefore destroy objects in any order.
 * - Later versions may add fields to the end of a struct that starts with `structSize`. Zero such a struct, and then
 *   set `structSize` to its `sizeof`. */
#ifndef PKA_PKA_H
#define PKA_PKA_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define PKA_API __attribute__((visibility("default")))
#else
#define PKA_API
#endif

/* == Handles == */

/* A GPU or CPU, as one backend sees it. */
typedef struct pkaDevice_st* pkaDevice_t;
/* A queue runs work on one device, in the order submitted. The work starts without any later call to flush it. */
typedef struct pkaQueue_st* pkaQueue_t;
/* An event marks a point in a queue's work, so that you can wait for that point or time it. */
typedef struct pkaEvent_st* pkaEvent_t;
/* A buffer is a range of device or host memory. */
typedef struct pkaBuffer_st* pkaBuffer_t;
/* A module is an image that has been loaded on one device. */
typedef struct pkaModule_st* pkaModule_t;
/* One of a module's kernels. A kernel never changes, because the arguments belong to each launch. */
typedef struct pkaKernel_st* pkaKernel_t;
/* A prepared launch: a kernel with its launch configuration and arguments, checked once and submitted many times. */
typedef struct pkaLaunch_st* pkaLaunch_t;
/* A graph is work that was captured from a queue, and can be submitted many times. */
typedef struct pkaGraph_st* pkaGraph_t;

/* == Results and version == */

/* Every function that can fail returns one of these codes. */
typedef int32_t pkaResult_t;
enum {
  PKA_SUCCESS = 0,
  PKA_NOT_READY = 1,                    /* a query found that the work has not finished; this is not an error */
  PKA_ERROR_INVALID_VALUE = 2,          /* a null pointer, an unknown flag or key, or another device's object */
  PKA_ERROR_INVALID_HANDLE = 3,         /* a handle is null, destroyed, made up or of the wrong type */
  PKA_ERROR_INVALID_STATE = 4,          /* not allowed in a host function, in a capture, or on an unrecorded event */
  PKA_ERROR_OUT_OF_RANGE = 5,           /* an index or size is out of bounds, or overflows */
  PKA_ERROR_OUT_OF_MEMORY = 6,          /* the device or the host has run out of memory */
  PKA_ERROR_NO_DEVICE = 7,              /* no usable device matches the request */
  PKA_ERROR_NOT_FOUND = 8,              /* there is no such file, kernel, variable or pointer */
  PKA_ERROR_NOT_SUPPORTED = 9,          /* the device cannot do it, and pka cannot emulate it correctly */
  PKA_ERROR_INVALID_IMAGE = 10,         /* the data is not an image, is damaged, or failed to compile */
  PKA_ERROR_NO_IMAGE_FOR_DEVICE = 11,   /* the file is valid, but has images only for other devices */
  PKA_ERROR_ARGUMENT_MISMATCH = 12,     /* the arguments do not fit the kernel's signature */
  PKA_ERROR_INVALID_LAUNCH_CONFIG = 13, /* the launch configuration does not fit the kernel or the device */
  PKA_ERROR_DEVICE_LOST = 14,           /* the device stays unusable, as after a kernel fault; Destroy still works */
  PKA_ERROR_FORKED = 15,                /* this process was forked from one that had already used pka */
  PKA_ERROR_DRIVER = 16,                /* the vendor's driver failed; the message has the driver's error code */
  PKA_ERROR_INTERNAL = 17               /* pka has a bug */
};

/* This header's version. */
#define PKA_VERSION_MAJOR 1
#define PKA_VERSION_MINOR 1
#define PKA_VERSION_PATCH 0
#define PKA_VERSION (PKA_VERSION_MAJOR * 1000000 + PKA_VERSION_MINOR * 1000 + PKA_VERSION_PATCH)

/* Gets the version of the library that is loaded, encoded in the same way as PKA_VERSION. */
PKA_API pkaResult_t pkaGetVersion(uint32_t* version);
/* Returns the name of a result's constant, such as "PKA_ERROR_NOT_FOUND". It never returns NULL. */
PKA_API const char* pkaGetErrorName(pkaResult_t result);
/* Returns the full message of the last error on this thread, or "" if there has been none. The string is valid until
 * the next error on this thread. */
PKA_API const char* pkaGetLastErrorMessage(void);
/* Stores a copy of `message` as this thread's last error message, and returns `result`. A language binding uses this to
 * report an error that it has detected itself. */
PKA_API pkaResult_t pkaReportError(pkaResult_t result, const char* message);

/* == Plugins == */

/* The description of one plugin. Its strings are never NULL, and are valid for the life of the process. */
typedef struct pkaPluginInfo_st {
  uint32_t structSize;
  uint32_t loaded;     /* 1 if the plugin and its driver work, otherwise 0 */
  const char* backend; /* "cuda", "hip", "level_zero", "opencl", "host", or a third-party backend's name */
  const char* path;    /* the plugin's file, or "" if it is not installed */
  const char* reason;  /* why the plugin did or did not load */
} pkaPluginInfo_t;

/* Counts the plugins. The count includes every standard backend, even if its plugin is not installed, and every other
 * plugin that pka finds. */
PKA_API pkaResult_t pkaPluginGetCount(uint32_t* count);
/* Tries to load the plugin with this index, and describes the outcome. Set `info->structSize` before the call. */
PKA_API pkaResult_t pkaPluginGetInfo(pkaPluginInfo_t* info, uint32_t index);

/* == Devices == */

/* Values of PKA_DEVICE_TYPE. */
enum { PKA_DEVICE_TYPE_GPU = 1, PKA_DEVICE_TYPE_CPU = 2, PKA_DEVICE_TYPE_OTHER = 3 };

/* Image formats, as bits. */
enum {
  PKA_FORMAT_PTX = 1,
  PKA_FORMAT_CUBIN = 2,
  PKA_FORMAT_HSACO = 4,
  PKA_FORMAT_SPIRV = 8,
  PKA_FORMAT_ZEBIN = 16,
  PKA_FORMAT_HOST = 32
};

/* Values of the PKA_DEVICE_SUPPORT_* attributes. A feature is native if the driver provides it, and emulated if pka
 * does. */
enum { PKA_SUPPORT_NONE = 0, PKA_SUPPORT_EMULATED = 1, PKA_SUPPORT_NATIVE = 2 };

/* Values of PKA_DEVICE_FAULT, which says why a device is lost. */
enum {
  PKA_FAULT_NONE = 0,    /* the device is not lost */
  PKA_FAULT_UNKNOWN = 1, /* a trap, or any cause that is not listed here */
  PKA_FAULT_ASSERTION = 2,
  PKA_FAULT_ILLEGAL_ADDRESS = 3,
  PKA_FAULT_MISALIGNED_ADDRESS = 4,
  PKA_FAULT_ILLEGAL_INSTRUCTION = 5,
  PKA_FAULT_TIMEOUT = 6
};

/* Keys for pkaDeviceGetAttribute. If the driver does not report a value, the value is 0 unless a comment says
 * otherwise. PKA_DEVICE_CACHED_BYTES counts both memory that is ready for reuse and memory that unfinished work may
 * still use. */
enum {
  PKA_DEVICE_TYPE = 1,
  PKA_DEVICE_USABLE = 2,        /* 1 or 0; if 0, PKA_DEVICE_UNUSABLE_REASON says why */
  PKA_DEVICE_ORDINAL = 3,       /* the device's number within its backend */
  PKA_DEVICE_IMAGE_FORMATS = 4, /* the PKA_FORMAT_* bits of the formats that it loads */
  PKA_DEVICE_MEMORY_BYTES = 5,
  PKA_DEVICE_MAX_BUFFER_BYTES = 6,
  PKA_DEVICE_COMPUTE_UNITS = 7,
  PKA_DEVICE_CLOCK_KHZ = 8,
  PKA_DEVICE_CACHE_BYTES = 9, /* the size of the last-level cache */
  PKA_DEVICE_MAX_THREADS_PER_BLOCK = 10,
  PKA_DEVICE_MAX_THREADS_PER_UNIT = 11,
  PKA_DEVICE_MAX_BLOCK_X = 12,
  PKA_DEVICE_MAX_BLOCK_Y = 13,
  PKA_DEVICE_MAX_BLOCK_Z = 14,
  PKA_DEVICE_MAX_GRID_X = 15,
  PKA_DEVICE_MAX_GRID_Y = 16,
  PKA_DEVICE_MAX_GRID_Z = 17,
  PKA_DEVICE_MAX_SHARED_BYTES = 18,   /* shared memory for one block, static and dynamic together */
  PKA_DEVICE_MAX_SUB_GROUP_SIZE = 19, /* a kernel's sub-groups may be smaller */
  PKA_DEVICE_NUMA_NODE = 20,          /* the NUMA node nearest to the device, or -1 if unknown */
  PKA_DEVICE_CACHED_BYTES = 21,       /* the memory of destroyed buffers that pka still holds */
  PKA_DEVICE_MEMORY_CLOCK_KHZ = 22,
  PKA_DEVICE_MEMORY_BUS_BITS = 23,
  PKA_DEVICE_FAULT = 24,                  /* one of PKA_FAULT_*; it is set once a call has found the device lost */
  PKA_DEVICE_SUPPORT_PINNED_MEMORY = 32,  /* if emulated, copies and fills can use the memory, but kernels cannot */
  PKA_DEVICE_SUPPORT_HOST_REGISTER = 33,  /* if emulated, copies and fills can use the memory, but kernels cannot */
  PKA_DEVICE_SUPPORT_MANAGED_MEMORY = 34, /* if emulated, pka allocates pinned memory instead */
  PKA_DEVICE_SUPPORT_BOX_COPY = 35,
  PKA_DEVICE_SUPPORT_FILL = 36, /* native if the driver handles at least some pattern sizes */
  PKA_DEVICE_SUPPORT_HOST_FUNCTIONS = 37,
  PKA_DEVICE_SUPPORT_GRAPHS = 38,
  PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES = 39, /* if none, a priority is accepted but has no effect */
  PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH = 40,
  PKA_DEVICE_SUPPORT_CLUSTERS = 41,
  PKA_DEVICE_SUPPORT_VARIABLES = 42,
  PKA_DEVICE_SUPPORT_FREE_MEMORY = 43, /* if emulated, free memory is the total minus what pka has allocated */
  PKA_DEVICE_SUPPORT_INTEROP = 44      /* whether the driver's queues and events can be imported and exported */
};

/* Keys for pkaDeviceGetString. An unknown value is "". */
enum {
  PKA_DEVICE_NAME = 101,
  PKA_DEVICE_VENDOR = 102,
  PKA_DEVICE_BACKEND = 103,
  PKA_DEVICE_SELECTOR = 104,     /* the selector for this device, such as "cuda:0" */
  PKA_DEVICE_ARCHITECTURE = 105, /* such as "sm_90", "gfx942:sramecc+:xnack-" or "x86_64" */
  PKA_DEVICE_DRIVER_VERSION = 106,
  PKA_DEVICE_UUID = 107,         /* hexadecimal digits in groups of 8-4-4-4-12 */
  PKA_DEVICE_PCI_ADDRESS = 108,  /* such as "0000:3b:00.0" */
  PKA_DEVICE_NEAREST_CPUS = 109, /* a list of CPU numbers, such as "0-15,32-47" */
  PKA_DEVICE_UNUSABLE_REASON = 110
};

/* Keys for pkaDeviceGetLimit and pkaDeviceSetLimit. */
enum {
  PKA_LIMIT_STACK_BYTES = 601, /* the stack of each thread, for kernels whose need is unknown, as with recursion */
  PKA_LIMIT_PRINT_BYTES = 602, /* the buffer that holds the output of printf until the next wait */
  PKA_LIMIT_HEAP_BYTES = 603   /* the memory for malloc and new in kernels */
};

/* Gets the first usable device that matches a selector. The handle is valid for the life of the process. pka loads only
 * the plugins that it needs to find the device.
 *
 * A selector is a comma-separated list of terms, which are tried in order:
 * - A term names a backend ("cuda", "hip", "level_zero", "opencl" or "host") or a class of device ("gpu" or "cpu"). If
 *   several backends offer the same GPU, a class counts that GPU once, under its best backend.
 * - A term may end in ":N" to choose device number N, or in ":local_rank" to use this process's rank on its node, as
 *   MPI, torchrun, Flux or Slurm sets it. The rank wraps around if there are more ranks than devices.
 * - If the selector is NULL or "", pka uses the environment variable PKA_DEVICE. If that is not set, it takes the best
 *   device. */
PKA_API pkaResult_t pkaDeviceSelect(pkaDevice_t* device, const char* selector);
/* Counts the devices of all backends, including unusable devices. It does not create a context on any of them. */
PKA_API pkaResult_t pkaDeviceGetCount(uint32_t* count);
/* Gets a device by its index. Devices are listed best first: GPUs, then the host device, then other CPU devices, and
 * unusable devices last. */
PKA_API pkaResult_t pkaDeviceGet(pkaDevice_t* device, uint32_t index);
/* Gets a numeric property of the device, chosen by a PKA_DEVICE_* key. */
PKA_API pkaResult_t pkaDeviceGetAttribute(int64_t* value, pkaDevice_t device, uint32_t key);
/* Gets a text property of the device, chosen by a PKA_DEVICE_* key. The string is valid as long as the device. */
PKA_API pkaResult_t pkaDeviceGetString(const char** value, pkaDevice_t device, uint32_t key);
/* Gets how much memory the driver sets aside for the purpose that a PKA_LIMIT_* key names. It returns
 * PKA_ERROR_NOT_SUPPORTED if the driver has no such setting. Only CUDA and HIP have any. */
PKA_API pkaResult_t pkaDeviceGetLimit(size_t* value, pkaDevice_t device, uint32_t key);
/* Changes one of those settings, for every library that shares the device's context. The driver may round the value up,
 * and may wait for the device's work. Set a limit before the first launch that needs it. */
PKA_API pkaResult_t pkaDeviceSetLimit(pkaDevice_t device, uint32_t key, size_t value);
/* Gets the device's free and total memory. Memory in pka's cache counts as used; pkaDeviceTrimMemory frees it. */
PKA_API pkaResult_t pkaDeviceGetMemoryInfo(size_t* freeBytes, size_t* totalBytes, pkaDevice_t device);
/* Waits for the work on all of pka's queues on the device, including queues that have been destroyed. */
PKA_API pkaResult_t pkaDeviceSynchronize(pkaDevice_t device);
/* Returns all of pka's cached memory to the driver. It first waits for any work that may still use destroyed buffers
 * and modules. */
PKA_API pkaResult_t pkaDeviceTrimMemory(pkaDevice_t device);
/* Destroys every pka object on the device, waits for their work, and frees cached memory as pkaDeviceTrimMemory does.
 * It does not touch other libraries' objects. The device handle stays valid, and a lost device stays lost. */
PKA_API pkaResult_t pkaDeviceReset(pkaDevice_t device);
/* Sets *canAccess to 1 if kernels on `device` can be given access to `peer`'s memory, and otherwise to 0. Copies
 * between devices work without peer access. */
PKA_API pkaResult_t pkaDeviceCanAccessPeer(uint32_t* canAccess, pkaDevice_t device, pkaDevice_t peer);
/* Lets kernels on `device` use `peer`'s buffers. Calling it again for the same devices is not an error. */
PKA_API pkaResult_t pkaDeviceEnablePeerAccess(pkaDevice_t device, pkaDevice_t peer);

/* == Queues == */

/* Flags for pkaQueueCreate. */
enum {
  PKA_QUEUE_BLOCKING = 1, /* every call on the queue returns only when its work has finished */
  PKA_QUEUE_HIGH_PRIORITY = 2,
  PKA_QUEUE_LOW_PRIORITY = 4,
  /* The queue may hold launches back, for about a millisecond at most, to submit those that repeat as one native graph.
   * A vendor's own wait for the whole device does not see held launches. pkaQueueGetNative ends the batching. */
  PKA_QUEUE_BATCHED = 8
};

/* A function that a queue calls on the host; see pkaLaunchHostFunction. It runs on a thread that belongs to pka or to
 * the driver. `status` is PKA_SUCCESS, or the error that stopped the queue.
 *
 * A host function may call only the Destroy functions and the functions under "Results and version". Any other pka
 * function returns PKA_ERROR_INVALID_STATE. */
typedef void (*pkaHostFunction_t)(void* userData, pkaResult_t status);

/* Creates a queue on a device. With `flags` of 0 the queue is asynchronous. Its work is not ordered with that of any
 * other queue, or with the vendor's default stream. */
PKA_API pkaResult_t pkaQueueCreate(pkaQueue_t* queue, pkaDevice_t device, uint32_t flags);
/* Gets the device that the queue runs on. */
PKA_API pkaResult_t pkaQueueGetDevice(pkaDevice_t* device, pkaQueue_t queue);
/* Makes the queue's later work wait for the work that the event's latest pkaEventRecord marked. The event may belong to
 * any device or backend. The calling thread does not wait. */
PKA_API pkaResult_t pkaQueueWaitEvent(pkaQueue_t queue, pkaEvent_t event);
/* Enqueues a call to `function`, which runs after the queue's earlier work and before its later work. If
 * pkaLaunchHostFunction succeeds, `function` is called exactly once, even if the device is lost. If the call is
 * captured into a graph, `function` is called once each time that the graph is submitted. */
PKA_API pkaResult_t pkaLaunchHostFunction(pkaHostFunction_t function, void* userData, pkaQueue_t queue);
/* Returns PKA_SUCCESS if all work submitted to the queue has finished, and PKA_NOT_READY if it has not. */
PKA_API pkaResult_t pkaQueueQuery(pkaQueue_t queue);
/* Waits until all work submitted to the queue has finished. */
PKA_API pkaResult_t pkaQueueSynchronize(pkaQueue_t queue);
/* Destroys the queue. Work that was already submitted still runs. A capture in progress is discarded. */
PKA_API pkaResult_t pkaQueueDestroy(pkaQueue_t queue);

/* == Events == */

/* Flags for pkaEventCreate. */
enum { PKA_EVENT_NO_TIMING = 1 /* the event is cheaper, but cannot be used with pkaEventGetElapsedTime */ };

/* Creates an event on a device. Until it is first recorded, the event counts as complete. */
PKA_API pkaResult_t pkaEventCreate(pkaEvent_t* event, pkaDevice_t device, uint32_t flags);
/* Records the event in a queue, so that the event completes when the queue's earlier work has finished. The queue must
 * be on the event's device. You may record an event again; waits that were enqueued before still wait for the earlier
 * record. */
PKA_API pkaResult_t pkaEventRecord(pkaEvent_t event, pkaQueue_t queue);
/* Returns PKA_SUCCESS if the event is complete, and PKA_NOT_READY if it is not. */
PKA_API pkaResult_t pkaEventQuery(pkaEvent_t event);
/* Waits until the work that the event's latest pkaEventRecord marked has finished. */
PKA_API pkaResult_t pkaEventSynchronize(pkaEvent_t event);
/* Gets the time that passed on the device between two recorded events. Both must belong to the same device. It returns
 * PKA_NOT_READY until both are complete. */
PKA_API pkaResult_t pkaEventGetElapsedTime(double* milliseconds, pkaEvent_t start, pkaEvent_t end);
/* Destroys the event. Queues that are already waiting for it still wait. */
PKA_API pkaResult_t pkaEventDestroy(pkaEvent_t event);

/* == Buffers == */

/* Flags for creating and importing buffers. Pass at most one. With 0, the buffer is in device memory. */
enum {
  PKA_BUFFER_PINNED = 1, /* page-locked host memory that kernels can also use */
  PKA_BUFFER_MANAGED = 2 /* memory with one address for the host and the device; the driver moves the pages */
};

/* Keys for pkaBufferGetAttribute. */
enum {
  PKA_BUFFER_BYTES = 201,
  PKA_BUFFER_FLAGS = 202,            /* a buffer from pkaBufferRegister reports PKA_BUFFER_PINNED */
  PKA_BUFFER_KERNEL_ACCESSIBLE = 203 /* 1 if kernels can use it; 0 where pinning or registering is emulated */
};

/* A function that pka calls to tell the owner of imported memory that pka has finished with it; see pkaBufferImport. It
 * may run on any thread, and may call only the pka functions that a host function may call. */
typedef void (*pkaReleaseFunction_t)(void* userData);

/* Allocates a buffer. Its contents are undefined, and its address is a multiple of 256, or of 128 on a third-party
 * backend. A buffer of 0 bytes has a null address. */
PKA_API pkaResult_t pkaBufferCreate(pkaBuffer_t* buffer, pkaDevice_t device, size_t bytes, uint32_t flags);
/* Allocates a buffer in queue order, like `cudaMallocAsync`. The memory is ready for work that is submitted to `queue`
 * after this call. Once the buffer is destroyed, a later allocation on the same queue can reuse the memory without
 * waiting for that queue's work.
 *
 * Another queue, or the host, must first wait for `queue` to reach this call before it uses the buffer. Destroying the
 * buffer is safe while other queues still use it: pka then waits for their work before it reuses the memory. */
PKA_API pkaResult_t pkaBufferCreateOnQueue(pkaBuffer_t* buffer, size_t bytes, uint32_t flags, pkaQueue_t queue);
/* Allocates a buffer for a 2D or 3D array of `depth` slices, each with `height` rows of `widthBytes` bytes. Rows are
 * padded so that each is aligned, and *rowPitch receives the bytes from one row to the next. A slice takes *rowPitch
 * times `height` bytes. */
PKA_API pkaResult_t pkaBufferCreatePitched(pkaBuffer_t* buffer, size_t* rowPitch, pkaDevice_t device, size_t widthBytes,
                                           size_t height, size_t depth, uint32_t flags);
/* Creates a view, which is a buffer that refers to a range of `parent`. The view keeps `parent`'s memory alive. */
PKA_API pkaResult_t pkaBufferCreateView(pkaBuffer_t* view, pkaBuffer_t parent, size_t offset, size_t bytes);
/* Pins the caller's host memory, and creates a buffer for it. pka unpins the memory after the buffer is destroyed and
 * the work that uses it has finished. To be sure that this has happened before you free the memory, call
 * pkaDeviceTrimMemory after destroying the buffer. */
PKA_API pkaResult_t pkaBufferRegister(pkaBuffer_t* buffer, pkaDevice_t device, void* hostMemory, size_t bytes);
/* Gets the address that kernels use for the buffer. You may do pointer arithmetic on it. */
PKA_API pkaResult_t pkaBufferGetPointer(void** pointer, pkaBuffer_t buffer);
/* Gets the address that the host uses for a pinned, managed or registered buffer. */
PKA_API pkaResult_t pkaBufferGetHostPointer(void** pointer, pkaBuffer_t buffer);
/* Gets the device that the buffer was created for. */
PKA_API pkaResult_t pkaBufferGetDevice(pkaDevice_t* device, pkaBuffer_t buffer);
/* Gets a numeric property of the buffer, chosen by a PKA_BUFFER_* key. */
PKA_API pkaResult_t pkaBufferGetAttribute(int64_t* value, pkaBuffer_t buffer, uint32_t key);
/* Finds the live buffer that contains an address, and the address's offset in that buffer. It never finds a view. You
 * get the buffer's existing handle, not a new reference that needs its own pkaBufferDestroy. Registered memory is
 * found by the host's address and by the device's. */
PKA_API pkaResult_t pkaBufferFromPointer(pkaBuffer_t* buffer, size_t* offset, pkaDevice_t device, const void* pointer);
/* Destroys the buffer. pka reuses its memory only after all work that was submitted before this call has finished, on
 * every queue. If the buffer came from pkaBufferCreateOnQueue, its own queue may get the memory sooner, in queue order.
 */
PKA_API pkaResult_t pkaBufferDestroy(pkaBuffer_t buffer);

/* == Copies and fills == */

/* Copies host memory into a buffer, in queue order. It may block, and returns once you may reuse `src`. It cannot be
 * captured into a graph. */
PKA_API pkaResult_t pkaBufferWrite(pkaBuffer_t dst, size_t offset, const void* src, size_t bytes, pkaQueue_t queue);
/* Copies from a buffer into host memory, in queue order. It returns once `dst` holds the data. It cannot be captured
 * into a graph. */
PKA_API pkaResult_t pkaBufferRead(void* dst, pkaBuffer_t src, size_t offset, size_t bytes, pkaQueue_t queue);
/* Enqueues an asynchronous copy between any two buffers. Overlapping ranges are an error. If the queue's device cannot
 * access one of the buffers, as when it belongs to another backend, the call blocks and cannot be captured into a
 * graph. */
PKA_API pkaResult_t pkaBufferCopy(pkaBuffer_t dst, size_t dstOffset, pkaBuffer_t src, size_t srcOffset, size_t bytes,
                                  pkaQueue_t queue);
/* Enqueues an asynchronous fill that repeats a pattern of 1 to 16 bytes. pka copies the pattern during the call.
 * `bytes` must be a multiple of `patternBytes`, but `offset` need not be. */
PKA_API pkaResult_t pkaBufferFill(pkaBuffer_t dst, size_t offset, size_t bytes, const void* pattern,
                                  size_t patternBytes, pkaQueue_t queue);

/* Where a box lies, either in a buffer or in memory that pka did not allocate. Set either `buffer` or `pointer`. */
typedef struct pkaRegion_st {
  pkaBuffer_t buffer;  /* the buffer, or NULL to use pointer */
  const void* pointer; /* host memory, or memory of the queue's device; NULL if buffer is set */
  size_t offset;       /* bytes from the start of the buffer, or from pointer, to the box's first byte */
  size_t rowPitch;     /* bytes from row to row; 0 means the box's width */
  size_t slicePitch;   /* bytes from slice to slice; 0 means rowPitch times the box's height */
} pkaRegion_t;

/* Flags for pkaCopyDesc_t and pkaFillDesc_t. */
enum { PKA_TRANSFER_BLOCKING = 1 /* the call returns only when the copy or fill has finished */ };

/* The description of a copy in 1, 2 or 3 dimensions. If an extent is zero, pka checks the copy but copies nothing. */
typedef struct pkaCopyDesc_st {
  uint32_t structSize;
  uint32_t flags;
  pkaRegion_t dst;
  pkaRegion_t src;
  size_t extent[3]; /* width in bytes, rows, slices */
} pkaCopyDesc_t;

/* The description of a fill in 1, 2 or 3 dimensions. The pattern starts again in each row, and the width must be a
 * multiple of `patternBytes`. */
typedef struct pkaFillDesc_st {
  uint32_t structSize;
  uint32_t flags;
  pkaRegion_t dst;
  size_t extent[3]; /* width in bytes, rows, slices */
  const void* pattern;
  size_t patternBytes; /* 1 to 16 */
} pkaFillDesc_t;

/* Enqueues a copy of a box. The call is asynchronous unless PKA_TRANSFER_BLOCKING is set, so memory given by pointer
 * must stay valid until the copy has finished. With pageable host memory the call may block, and a source there may be
 * read as early as during the call. It is an error for the two boxes to share a byte. */
PKA_API pkaResult_t pkaMemoryCopyBox(const pkaCopyDesc_t* copy, pkaQueue_t queue);
/* Enqueues a fill of a box. The call is asynchronous unless PKA_TRANSFER_BLOCKING is set. Memory given by pointer must
 * be memory that kernels on the queue's device can write. */
PKA_API pkaResult_t pkaMemoryFillBox(const pkaFillDesc_t* fill, pkaQueue_t queue);
/* Enqueues a copy of contiguous bytes between two pointers, in any direction. The rules of pkaMemoryCopyBox apply. */
PKA_API pkaResult_t pkaMemoryCopy(void* dst, const void* src, size_t bytes, pkaQueue_t queue);
/* Enqueues a fill of contiguous bytes at a pointer. The rules of pkaMemoryFillBox apply. */
PKA_API pkaResult_t pkaMemoryFill(void* dst, size_t bytes, const void* pattern, size_t patternBytes, pkaQueue_t queue);

/* Values for pkaMemoryAdvise. Those that name a place mean the queue's device, unless they end in HOST. */
enum {
  PKA_ADVICE_MOVE_TO_DEVICE = 1, /* moves the pages, in queue order, so that no access has to fetch them */
  PKA_ADVICE_MOVE_TO_HOST = 2,
  PKA_ADVICE_READ_MOSTLY = 3, /* each reader may keep a copy of a page */
  PKA_ADVICE_NOT_READ_MOSTLY = 4,
  PKA_ADVICE_PREFER_DEVICE = 5, /* the pages stay there while others can reach them */
  PKA_ADVICE_PREFER_HOST = 6,
  PKA_ADVICE_PREFER_NEITHER = 7,
  PKA_ADVICE_MAP_ON_DEVICE = 8, /* the pages stay mapped there, wherever they lie */
  PKA_ADVICE_MAP_ON_HOST = 9,
  PKA_ADVICE_UNMAP_ON_DEVICE = 10,
  PKA_ADVICE_UNMAP_ON_HOST = 11
};

/* Tells the driver how a range of managed memory will be used. Advice changes only speed, never results. It has no
 * effect on other memory, on a queue that is being captured, or on backends other than CUDA and HIP. */
PKA_API pkaResult_t pkaMemoryAdvise(const void* pointer, size_t bytes, uint32_t advice, pkaQueue_t queue);

/* == Modules == */

/* The value of one SPIR-V specialization constant. Put the constant's bit pattern in the low bits of `value`. */
typedef struct pkaSpecConstant_st {
  uint32_t id;
  uint32_t size; /* in bytes: 1, 2, 4 or 8; must equal the constant's size in the image */
  uint64_t value;
} pkaSpecConstant_t;

/* Options for loading a module. pka never ignores an option: it either applies the option or returns an error. In a
 * bundle, it skips the images to which the options cannot be applied. */
typedef struct pkaModuleOptions_st {
  uint32_t structSize;
  uint32_t specConstantCount;
  const pkaSpecConstant_t* specConstants;
  const char* buildOptions; /* options for the driver's compiler, in that compiler's syntax; may be NULL */
} pkaModuleOptions_t;

/* Keys for pkaModuleGetString. They describe the image that pka chose to load; for a library, the first one. */
enum { PKA_MODULE_FORMAT = 301 /* "ptx", "cubin", "hsaco", "spirv", "zebin" or "host" */, PKA_MODULE_TARGET = 302 };

/* Loads a file of kernels onto a device. The file is a vendor's image, a .pka bundle, or a library, program or object
 * file that contains device code. Its format is detected from the bytes. If the file has several images, pka takes the
 * best one that the driver accepts. Loading runs the file's code, so load only files that you trust. */
PKA_API pkaResult_t pkaModuleLoad(pkaModule_t* module, pkaDevice_t device, const char* path);
/* Loads a module from memory, as pkaModuleLoad does from a file. pka keeps no pointer into `image` after the call. */
PKA_API pkaResult_t pkaModuleLoadData(pkaModule_t* module, pkaDevice_t device, const void* image, size_t bytes);
/* Loads a module from a file, as pkaModuleLoad does, and applies options. `options` may be NULL. */
PKA_API pkaResult_t pkaModuleLoadWithOptions(pkaModule_t* module, pkaDevice_t device, const char* path,
                                             const pkaModuleOptions_t* options);
/* Loads a module from memory, as pkaModuleLoadData does, and applies options. `options` may be NULL. */
PKA_API pkaResult_t pkaModuleLoadDataWithOptions(pkaModule_t* module, pkaDevice_t device, const void* image,
                                                 size_t bytes, const pkaModuleOptions_t* options);
/* Finds a kernel by name. The name may be the kernel's symbol, an alias given when the bundle was packed, its display
 * name (PKA_KERNEL_NAME), its demangled name ("scale<float>"), or a short name ("scale") that fits only one kernel.
 *
 * An unknown name gives PKA_ERROR_NOT_FOUND, and an ambiguous name gives PKA_ERROR_INVALID_VALUE. The same name always
 * gives the same handle, which is valid until pkaModuleDestroy.
 *
 * A library holds separate device code for each of its source files, and pka loads each part when it is first needed.
 * For such a module, this call and pkaModuleGetVariable can also return any error of pkaModuleLoad. */
PKA_API pkaResult_t pkaModuleGetKernel(pkaKernel_t* kernel, pkaModule_t module, const char* name);
/* Counts the module's kernels that have an image for its device. */
PKA_API pkaResult_t pkaModuleGetKernelCount(uint32_t* count, pkaModule_t module);
/* Gets a kernel by its index. The kernels are in the order that they have in the image that pka loaded. */
PKA_API pkaResult_t pkaModuleGetKernelByIndex(pkaKernel_t* kernel, pkaModule_t module, uint32_t index);
/* Finds a `__device__` or `__constant__` variable by name, and creates a buffer for it. The buffer keeps the module
 * loaded, and you must destroy it. */
PKA_API pkaResult_t pkaModuleGetVariable(pkaBuffer_t* buffer, pkaModule_t module, const char* name);
/* Gets a text property of the module, chosen by a PKA_MODULE_* key. The string is valid until pkaModuleDestroy. */
PKA_API pkaResult_t pkaModuleGetString(const char** value, pkaModule_t module, uint32_t key);
/* Destroys the module, which also makes the handles of its kernels invalid. The code stays loaded as long as queued
 * work, a prepared launch, a graph or a variable's buffer uses it. */
PKA_API pkaResult_t pkaModuleDestroy(pkaModule_t module);

/* == Arguments == */

/* Values of the low 8 bits of pkaArg_t.type. The integer and floating-point types, PKA_ARG_BOOL, PKA_ARG_POINTER and
 * PKA_ARG_STRUCT can also be element types; see pkaArgOf. */
enum {
  PKA_ARG_I8 = 1,
  PKA_ARG_U8 = 2,
  PKA_ARG_I16 = 3,
  PKA_ARG_U16 = 4,
  PKA_ARG_I32 = 5,
  PKA_ARG_U32 = 6,
  PKA_ARG_I64 = 7,
  PKA_ARG_U64 = 8,
  PKA_ARG_F16 = 9,
  PKA_ARG_BF16 = 10,
  PKA_ARG_F32 = 11,
  PKA_ARG_F64 = 12,
  PKA_ARG_BUFFER = 13,  /* size is 8; value is the buffer's handle */
  PKA_ARG_POINTER = 14, /* size is 8; value is the device address */
  PKA_ARG_BYTES = 15,   /* size is the number of bytes; value is their host address */
  PKA_ARG_LOCAL = 16,   /* size is the number of bytes of local memory; value is 0 */
  PKA_ARG_BOOL = 17,    /* size is 1; value is 0 or 1 */
  PKA_ARG_STRUCT = 18   /* size is the struct's size; value is its host address */
};

/* One kernel argument, with its type. Make one with the pkaArg* functions below. The type numbers and the encoding are
 * part of the ABI, so any foreign-function interface can also fill in the fields itself. For a scalar, `size` is the
 * scalar's size and the low bits of `value` hold its bit pattern; the higher bits are ignored.
 *
 * If an argument or a launch configuration points to host data, pka copies that data during the call. */
typedef struct pkaArg_st {
  uint32_t type;
  uint32_t size;
  uint64_t value;
} pkaArg_t;

/* Makes any argument from its three fields. */
static inline pkaArg_t pkaArgMake(uint32_t type, uint32_t size, uint64_t value) {
  pkaArg_t arg;
  arg.type = type;
  arg.size = size;
  arg.value = value;
  return arg;
}
/* These make integer arguments. A launch checks an integer's size, but not whether it is signed. A bool parameter
 * accepts only 0 and 1. */
static inline pkaArg_t pkaArgI8(int8_t value) { return pkaArgMake(PKA_ARG_I8, 1, (uint8_t)value); }
static inline pkaArg_t pkaArgU8(uint8_t value) { return pkaArgMake(PKA_ARG_U8, 1, value); }
static inline pkaArg_t pkaArgI16(int16_t value) { return pkaArgMake(PKA_ARG_I16, 2, (uint16_t)value); }
static inline pkaArg_t pkaArgU16(uint16_t value) { return pkaArgMake(PKA_ARG_U16, 2, value); }
static inline pkaArg_t pkaArgI32(int32_t value) { return pkaArgMake(PKA_ARG_I32, 4, (uint32_t)value); }
static inline pkaArg_t pkaArgU32(uint32_t value) { return pkaArgMake(PKA_ARG_U32, 4, value); }
static inline pkaArg_t pkaArgI64(int64_t value) { return pkaArgMake(PKA_ARG_I64, 8, (uint64_t)value); }
static inline pkaArg_t pkaArgU64(uint64_t value) { return pkaArgMake(PKA_ARG_U64, 8, value); }
/* Makes a C++ bool argument, which is true unless `value` is 0. */
static inline pkaArg_t pkaArgBool(int value) { return pkaArgMake(PKA_ARG_BOOL, 1, value != 0); }
/* These make 16-bit floating-point arguments (half and bfloat16) from their bit patterns. */
static inline pkaArg_t pkaArgF16(uint16_t bits) { return pkaArgMake(PKA_ARG_F16, 2, bits); }
static inline pkaArg_t pkaArgBF16(uint16_t bits) { return pkaArgMake(PKA_ARG_BF16, 2, bits); }
/* Makes a float argument. */
static inline pkaArg_t pkaArgF32(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return pkaArgMake(PKA_ARG_F32, 4, bits);
}
/* Makes a double argument. */
static inline pkaArg_t pkaArgF64(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return pkaArgMake(PKA_ARG_F64, 8, bits);
}
/* Makes an argument that passes a buffer's address. The launch checks that the buffer is alive and that the device can
 * access it. */
static inline pkaArg_t pkaArgBuffer(pkaBuffer_t buffer) { return pkaArgMake(PKA_ARG_BUFFER, 8, (uintptr_t)buffer); }
/* Makes an argument from a raw address. The address may point into the middle of a buffer or to another library's
 * memory, or be NULL. pka does not look the address up, and does not keep its memory alive. */
static inline pkaArg_t pkaArgPointer(const void* devicePointer) {
  return pkaArgMake(PKA_ARG_POINTER, 8, (uintptr_t)devicePointer);
}
/* Makes an argument from raw bytes, whose type is not checked. It fits any parameter of the same size, except a local
 * parameter. */
static inline pkaArg_t pkaArgBytes(const void* value, size_t bytes) {
  return pkaArgMake(PKA_ARG_BYTES, bytes > UINT32_MAX ? UINT32_MAX : (uint32_t)bytes, (uintptr_t)value);
}
/* Makes an argument that passes a struct or a complex number by value. Unlike pkaArgBytes, it does not fit a parameter
 * that is a number or a pointer. */
static inline pkaArg_t pkaArgStruct(const void* value, size_t bytes) {
  return pkaArgMake(PKA_ARG_STRUCT, pkaArgBytes(value, bytes).size, (uintptr_t)value);
}
/* Makes an argument for a local parameter, which gets this many bytes of local (shared) memory. */
static inline pkaArg_t pkaArgLocal(uint32_t bytes) { return pkaArgMake(PKA_ARG_LOCAL, bytes, 0); }
/* Adds an element type to an argument, so that the launch checks that type too. For a buffer or a pointer, the element
 * type is the type of the values in the memory. For a struct, it is the type that all the members have. For example,
 * pkaArgOf(pkaArgBuffer(x), PKA_ARG_F32) fits `float*`, `float4*` and void*, but not `double*`.
 *
 * For complex numbers, give the type of their parts. For structs whose members have different types, give
 * PKA_ARG_STRUCT. The element type is stored in bits 8 to 15 of pkaArg_t.type, where 0 means that it is not checked. */
static inline pkaArg_t pkaArgOf(pkaArg_t arg, uint32_t elementType) {
  return pkaArgMake((arg.type & 0xFF) | elementType << 8, arg.size, arg.value);
}

/* == Launches == */

/* Flags for pkaLaunchConfig_t. */
enum { PKA_LAUNCH_COOPERATIVE = 1 /* all blocks run at once, so that the grid can synchronise */ };

/* A launch configuration: the grid, the block and the other settings of a launch. `structSize` may leave out the fields
 * after `label`, and a zero in any of those fields means the default. If `structSize` is larger than this library's
 * struct, the extra bytes must be zero, or the launch fails. */
typedef struct pkaLaunchConfig_st {
  uint32_t structSize;
  uint32_t grid[3];      /* in blocks; if one is zero, the launch is checked but runs nothing */
  uint32_t block[3];     /* in threads; a zero is an error */
  uint32_t sharedBytes;  /* dynamic shared memory, on every backend; a large size needs no other call */
  const char* label;     /* the name that profilers and traces show; NULL means the kernel's display name */
  uint32_t cluster[3];   /* in blocks; all zero means no clusters, or the size that the kernel declares */
  uint32_t flags;        /* PKA_LAUNCH_* */
  uint32_t subGroupSize; /* if not zero, the launch fails unless the kernel runs with this sub-group size */
  uint32_t reserved;     /* must be zero */
} pkaLaunchConfig_t;

/* Returns the configuration of a one-dimensional launch, with every other field at its default. */
static inline pkaLaunchConfig_t pkaLaunchConfig1D(uint32_t blocks, uint32_t threadsPerBlock) {
  pkaLaunchConfig_t config;
  memset(&config, 0, sizeof config);
  config.structSize = sizeof config;
  config.grid[0] = blocks;
  config.block[0] = threadsPerBlock;
  config.grid[1] = config.grid[2] = config.block[1] = config.block[2] = 1;
  return config;
}

/* Checks the configuration and the arguments against the kernel, and enqueues the launch. Pass every argument that the
 * kernel has in its source, including any that the compiler dropped. If the last parameter is a local parameter, you
 * may leave it out, and it then gets `config->sharedBytes` bytes. */
PKA_API pkaResult_t pkaLaunchKernel(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const pkaArg_t* args,
                                    uint32_t argCount, pkaQueue_t queue);
/* Enqueues a launch whose arguments are one block of bytes, which pka does not check. Use it for kernels whose
 * parameters pka cannot read correctly. The block holds the parameters of the compiled kernel, which may differ from
 * those in its source.
 *
 * On CUDA and HIP, the driver receives the block unchanged. On other backends, align each parameter to the largest
 * power of two that divides its size, but to at most 8 bytes. There, pass a local parameter as a `uint64_t` number of
 * bytes. */
PKA_API pkaResult_t pkaLaunchKernelRaw(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const void* block,
                                       size_t bytes, pkaQueue_t queue);
/* Creates a prepared launch, which pka checks once and you can submit any number of times. It keeps its module and its
 * buffers alive. */
PKA_API pkaResult_t pkaLaunchCreate(pkaLaunch_t* launch, pkaKernel_t kernel, const pkaLaunchConfig_t* config,
                                    const pkaArg_t* args, uint32_t argCount);
/* Replaces one argument for later submissions. If the call fails, the launch is unchanged. */
PKA_API pkaResult_t pkaLaunchSetArg(pkaLaunch_t launch, uint32_t index, const pkaArg_t* arg);
/* Replaces the configuration for later submissions. If the call fails, the launch is unchanged. */
PKA_API pkaResult_t pkaLaunchSetConfig(pkaLaunch_t launch, const pkaLaunchConfig_t* config);
/* Enqueues the launch with its current configuration and arguments. Later changes do not affect this submission. */
PKA_API pkaResult_t pkaLaunchSubmit(pkaLaunch_t launch, pkaQueue_t queue);
/* Destroys the prepared launch. Launches that were already submitted still run. */
PKA_API pkaResult_t pkaLaunchDestroy(pkaLaunch_t launch);

/* == Kernels == */

/* Keys for pkaKernelGetAttribute. The limits apply to this kernel on its device. A value that is unknown or does not
 * apply is 0. */
enum {
  PKA_KERNEL_PARAM_COUNT = 401, /* the arguments that you pass, including any that the compiler dropped */
  PKA_KERNEL_MAX_THREADS_PER_BLOCK = 402,
  PKA_KERNEL_REQUIRED_BLOCK_X = 403,
  PKA_KERNEL_REQUIRED_BLOCK_Y = 404,
  PKA_KERNEL_REQUIRED_BLOCK_Z = 405,
  PKA_KERNEL_SUB_GROUP_SIZE = 406, /* the largest sub-group size that the kernel runs with */
  PKA_KERNEL_STATIC_SHARED_BYTES = 407,
  PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES = 408,
  PKA_KERNEL_REGISTERS = 409,    /* for each thread */
  PKA_KERNEL_PRIVATE_BYTES = 410 /* stack and spills, for each thread */
};

/* Keys for pkaKernelGetString. */
enum {
  PKA_KERNEL_NAME = 501,     /* the display name: at most 64 characters, and unique in its module */
  PKA_KERNEL_SYMBOL = 502,   /* the kernel's symbol in the image that pka loaded */
  PKA_KERNEL_SIGNATURE = 503 /* such as "saxpy(i32, f32, ptr, ptr)" */
};

/* Values of pkaParamInfo_t.kind. PKA_PARAM_BYTES means that the parameter is a struct, or that the image does not give
 * its kind. */
enum { PKA_PARAM_BYTES = 0, PKA_PARAM_POINTER = 1, PKA_PARAM_LOCAL = 2, PKA_PARAM_INT = 3, PKA_PARAM_FLOAT = 4 };

/* Bits of pkaParamInfo_t.flags. */
enum {
  PKA_PARAM_DROPPED = 1,   /* the compiler dropped it from the loaded image, but you must still pass it */
  PKA_PARAM_NOT_FLOAT = 2, /* its kind is PKA_PARAM_BYTES, but it is known to be an integer or a pointer */
  PKA_PARAM_STRUCT = 4,    /* its kind is PKA_PARAM_BYTES, and it is known to be a struct */
  PKA_PARAM_CONST = 8      /* it is known to be a pointer to const */
};

/* The description of one kernel parameter, as the caller passes it. */
typedef struct pkaParamInfo_st {
  uint32_t structSize;
  uint32_t kind;
  uint32_t size; /* in bytes; 0 for a local parameter, and for a dropped parameter of unknown size */
  uint32_t flags;
  const char* name;     /* "" if unknown; valid as long as the kernel */
  const char* typeName; /* as C++ spells it, such as "float const*"; "" if unknown; valid as long as the kernel */
  uint32_t elementType; /* PKA_ARG_*: a number's own type, or what a pointer or a struct holds; 0 if unknown */
  uint32_t reserved;    /* zero */
} pkaParamInfo_t;

/* Gets the device that the kernel's module is loaded on. */
PKA_API pkaResult_t pkaKernelGetDevice(pkaDevice_t* device, pkaKernel_t kernel);
/* Gets a numeric property of the kernel, chosen by a PKA_KERNEL_* key. */
PKA_API pkaResult_t pkaKernelGetAttribute(int64_t* value, pkaKernel_t kernel, uint32_t key);
/* Gets a text property of the kernel, chosen by a PKA_KERNEL_* key. The string is valid as long as the kernel. */
PKA_API pkaResult_t pkaKernelGetString(const char** value, pkaKernel_t kernel, uint32_t key);
/* Describes the kernel's parameter with this index. Set `info->structSize` before the call. */
PKA_API pkaResult_t pkaKernelGetParam(pkaParamInfo_t* info, pkaKernel_t kernel, uint32_t index);
/* Gets how many blocks of this kernel one compute unit can run at once, for the given block size and dynamic shared
 * memory. If the driver does not report this, the result is pka's estimate. */
PKA_API pkaResult_t pkaKernelGetOccupancy(uint32_t* blocksPerUnit, pkaKernel_t kernel, uint32_t threadsPerBlock,
                                          uint32_t sharedBytes);
/* Limits a requested vector width to what the kernel's sub-groups allow. The result is the largest power of two that
 * exceeds neither `requested` nor the kernel's sub-group size. If `requested` is 0, you get the largest width. */
PKA_API pkaResult_t pkaKernelGetVectorWidth(uint32_t* width, pkaKernel_t kernel, uint32_t requested);
/* Fills `config` with a valid and efficient configuration that has at least one thread for each item. The grid extends
 * along x. Set `config->structSize` before the call. */
PKA_API pkaResult_t pkaKernelSuggestLaunch(pkaLaunchConfig_t* config, pkaKernel_t kernel, uint64_t items,
                                           uint32_t sharedBytes);

/* == Graphs == */

/* Flags for pkaQueueBeginCaptureWithFlags. */
enum {
  PKA_CAPTURE_BRANCHES = 1, /* events can fork the capture to other queues, and join it again */
  PKA_CAPTURE_LAZY = 2      /* the driver's graph is built by the first submit, and not by pkaQueueEndCapture */
};

/* Flags for pkaGraphUpdate. */
enum { PKA_UPDATE_SAME_SHAPE = 1 /* a source of another shape gives PKA_ERROR_INVALID_VALUE */ };

/* Keys for pkaGraphGetString. */
enum { PKA_GRAPH_DOT = 701 /* a drawing of the commands and their order, in Graphviz's DOT language */ };

/* Starts capturing the queue's work into a graph. Until pkaQueueEndCapture, the launches, asynchronous copies and
 * fills, host functions and graphs that you submit to this queue are recorded instead of run. Any other work on the
 * queue, and any wait for it, returns PKA_ERROR_INVALID_STATE, and the capture continues. */
PKA_API pkaResult_t pkaQueueBeginCapture(pkaQueue_t queue);
/* Starts a capture as pkaQueueBeginCapture does, with PKA_CAPTURE_* flags.
 *
 * With PKA_CAPTURE_BRANCHES, pkaEventRecord and pkaQueueWaitEvent are captured too. Another queue of the device that
 * waits for a captured event becomes part of the capture until it ends, and its work becomes a branch of the graph.
 * Branches may run at the same time, but need not. Before the capture ends, `queue` must wait for the work of every
 * branch, directly or through other branches.
 *
 * A captured event only orders the captured work. Any other use of it returns PKA_ERROR_INVALID_STATE until it is
 * recorded again. So does a captured queue's wait for an event that was recorded outside the capture. */
PKA_API pkaResult_t pkaQueueBeginCaptureWithFlags(pkaQueue_t queue, uint32_t flags);
/* Gets the queue that began the capture of which `queue` is a part, or NULL if pka is not capturing `queue`. */
PKA_API pkaResult_t pkaQueueGetCapture(pkaQueue_t* origin, pkaQueue_t queue);
/* Ends the capture that the queue began, and creates a graph of the captured work. The graph holds copies of the
 * arguments, and keeps its modules and buffers alive. If the queue has not waited for the work of some branch, the
 * capture is discarded, and the call returns PKA_ERROR_INVALID_STATE. */
PKA_API pkaResult_t pkaQueueEndCapture(pkaGraph_t* graph, pkaQueue_t queue);
/* Counts the kernel launches in the graph. They are numbered from 0, in the order captured. */
PKA_API pkaResult_t pkaGraphGetLaunchCount(uint32_t* count, pkaGraph_t graph);
/* Replaces one argument of one of the graph's launches, for later submissions. If the call fails, the graph is
 * unchanged. */
PKA_API pkaResult_t pkaGraphSetArg(pkaGraph_t graph, uint32_t launchIndex, uint32_t argIndex, const pkaArg_t* arg);
/* Replaces the configuration of one of the graph's launches, such as its grid, for later submissions. If the call
 * fails, the graph is unchanged. */
PKA_API pkaResult_t pkaGraphSetConfig(pkaGraph_t graph, uint32_t launchIndex, const pkaLaunchConfig_t* config);
/* Replaces the graph's work by a snapshot of another graph of the same device, for later submissions. Two graphs have
 * the same shape if they have the same kinds of commands, captured in the same order and with the same branches. pka
 * then changes the driver's graph in place where it can. If the call fails, the graph is unchanged. */
PKA_API pkaResult_t pkaGraphUpdate(pkaGraph_t graph, pkaGraph_t source, uint32_t flags);
/* Gets a text property of the graph, chosen by a PKA_GRAPH_* key. The string is valid until this thread's next call of
 * this function. */
PKA_API pkaResult_t pkaGraphGetString(const char** value, pkaGraph_t graph, uint32_t key);
/* Enqueues the graph's work. The queue may be any queue of the device on which the graph was captured, and
 * several queues may run it at the same time. On a queue that is being captured, this adds a snapshot of the graph. */
PKA_API pkaResult_t pkaGraphSubmit(pkaGraph_t graph, pkaQueue_t queue);
/* Destroys the graph. Work that was already submitted still runs. */
PKA_API pkaResult_t pkaGraphDestroy(pkaGraph_t graph);

/* == Interop == */

/* These functions share objects with other libraries. A native handle is the driver's own handle for an object, and you
 * pass it as a void*. CUDA and HIP identify a device by a number, which you pass as (void*)(intptr_t)number.
 *
 *   backend     device              context              queue                               event
 *   cuda        CUdevice            CUcontext            CUstream, including 0, 1 and 2      CUevent
 *   hip         hipDevice_t         NULL                 hipStream_t                         hipEvent_t
 *   level_zero  ze_device_handle_t  ze_context_handle_t  in-order immediate command list     ze_event_handle_t
 *   opencl      cl_device_id        cl_context           in-order cl_command_queue           cl_event
 *
 * Ownership never changes. A handle that you get from pka still belongs to pka, and a handle that you import still
 * belongs to its creator. */

/* Gets the pka device for a native device and context. If `nativeContext` is NULL, or is the context that pka uses
 * anyway, you get the same device that pkaDeviceGet lists. With any other context, you get a new device that works in
 * that context, and the context must outlive the new device. */
PKA_API pkaResult_t pkaDeviceImport(pkaDevice_t* device, const char* backend, void* nativeDevice, void* nativeContext);
/* Gets the device's native device and context. Either output may be NULL. Asking for the context creates it, if it does
 * not exist yet. */
PKA_API pkaResult_t pkaDeviceGetNative(void** nativeDevice, void** nativeContext, pkaDevice_t device);
/* Destroys a device that pkaDeviceImport created. It resets the device, waiting as pkaDeviceReset does, and then stops
 * using the device's context. For a device that pkaDeviceGet lists, it does nothing. Because it waits, it is the only
 * Destroy function that a host function cannot call. */
PKA_API pkaResult_t pkaDeviceDestroy(pkaDevice_t device);
/* Creates a queue that submits its work to another library's native queue. The call is cheap. `flags` may be 0 or
 * PKA_QUEUE_BLOCKING. A launch on the queue does nothing but enqueue, so it works inside another library's stream
 * capture.
 *
 * After pkaQueueDestroy, pka never touches the native queue again. The exception is a pkaQueueDestroy that is called in
 * a host function: the native queue must then stay alive until the next pkaDeviceSynchronize. */
PKA_API pkaResult_t pkaQueueImport(pkaQueue_t* queue, pkaDevice_t device, void* nativeQueue, uint32_t flags);
/* Gets the queue's native handle, which is valid until pkaQueueDestroy. From this call on, pka also waits for other
 * libraries' work on the queue before it reuses memory. */
PKA_API pkaResult_t pkaQueueGetNative(void** nativeQueue, pkaQueue_t queue);
/* Creates an event that refers to another library's native event, which must stay alive until pkaEventDestroy. You can
 * wait for the event on every backend, but you can record it only on CUDA and HIP. */
PKA_API pkaResult_t pkaEventImport(pkaEvent_t* event, pkaDevice_t device, void* nativeEvent);
/* Gets the event's native handle. On CUDA and HIP, the handle is valid until pkaEventDestroy. On other backends the
 * event must have been recorded; the handle stands for the latest record, and is valid until the event is recorded
 * again. */
PKA_API pkaResult_t pkaEventGetNative(void** nativeEvent, pkaEvent_t event);
/* Creates a buffer for existing memory that the device can access. `flags` say which kind of memory it is. If `release`
 * is not NULL, pka calls it once, after the buffer is destroyed and the work that uses it has finished. pka does not
 * call `release` if the import fails. */
PKA_API pkaResult_t pkaBufferImport(pkaBuffer_t* buffer, pkaDevice_t device, void* pointer, size_t bytes,
                                    uint32_t flags, pkaReleaseFunction_t release, void* userData);

/* == Profiling == */

/* Opens a named range of time on this thread. The range appears in profilers that read NVTX or roctx, and in the trace
 * that PKA_TRACE writes. Ranges can be nested. */
PKA_API pkaResult_t pkaRangePush(const char* label);
/* Closes this thread's innermost range. It returns PKA_ERROR_INVALID_STATE if no range is open. */
PKA_API pkaResult_t pkaRangePop(void);

#ifdef __cplusplus
}
#endif

#endif

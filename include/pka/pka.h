/* pka runs precompiled kernels, named by plain strings, on any vendor's device.
 *
 * Rules that hold for every function:
 * - Outputs come first and the queue last. After a failure, pkaGetLastErrorMessage says why, and an output handle is
 *   NULL.
 * - There is no initialisation, no current device and no default queue. Every call works on any thread.
 * - A null, destroyed, forged or wrong-type handle gives PKA_ERROR_INVALID_HANDLE.
 * - Destroy ends the handle at once and does not wait. The object itself lives until the work submitted before, and
 *   the objects made from it, are done with it, so any order of destruction is safe.
 * - A struct that starts with structSize grows at its end. Zero it, then set structSize to its sizeof. */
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

/* A GPU or CPU under one backend. */
typedef struct pkaDevice_st* pkaDevice_t;
/* Work on one device, run in order. Submitted work starts without any later call. */
typedef struct pkaQueue_st* pkaQueue_t;
/* A point in a queue. */
typedef struct pkaEvent_st* pkaEvent_t;
/* A range of memory. */
typedef struct pkaBuffer_st* pkaBuffer_t;
/* An image, loaded on one device. */
typedef struct pkaModule_st* pkaModule_t;
/* One of a module's kernels. It is immutable: arguments travel with the launch. */
typedef struct pkaKernel_st* pkaKernel_t;
/* A kernel, a shape and arguments, checked once. */
typedef struct pkaLaunch_st* pkaLaunch_t;
/* Captured work. */
typedef struct pkaGraph_st* pkaGraph_t;

/* == Results and version == */

/* What every fallible function returns. */
typedef int32_t pkaResult_t;
enum {
  PKA_SUCCESS = 0,
  PKA_NOT_READY = 1,                    /* from a query: the work has not finished; not a failure */
  PKA_ERROR_INVALID_VALUE = 2,          /* a null pointer, unknown flag or key, or an object of another device */
  PKA_ERROR_INVALID_HANDLE = 3,         /* null, destroyed, forged or of another type */
  PKA_ERROR_INVALID_STATE = 4,          /* not now: in a host function, during a capture, before a record */
  PKA_ERROR_OUT_OF_RANGE = 5,           /* an index or extent is out of bounds, or overflows */
  PKA_ERROR_OUT_OF_MEMORY = 6,          /* on the device or the host */
  PKA_ERROR_NO_DEVICE = 7,              /* no usable device matches */
  PKA_ERROR_NOT_FOUND = 8,              /* no such file, kernel, variable or pointer */
  PKA_ERROR_NOT_SUPPORTED = 9,          /* the device cannot do it, and it cannot be emulated correctly */
  PKA_ERROR_INVALID_IMAGE = 10,         /* not an image, damaged, or its build failed */
  PKA_ERROR_NO_IMAGE_FOR_DEVICE = 11,   /* a sound file, but for other devices */
  PKA_ERROR_ARGUMENT_MISMATCH = 12,     /* the arguments do not fit the kernel's signature */
  PKA_ERROR_INVALID_LAUNCH_CONFIG = 13, /* the shape does not fit the kernel or the device */
  PKA_ERROR_DEVICE_LOST = 14,           /* sticky, as after a kernel fault; objects can still be destroyed */
  PKA_ERROR_FORKED = 15,                /* this process is the child of one that had used pka */
  PKA_ERROR_DRIVER = 16,                /* the vendor's driver failed; the message has its code */
  PKA_ERROR_INTERNAL = 17               /* a bug in pka */
};

/* This header's version. */
#define PKA_VERSION_MAJOR 1
#define PKA_VERSION_MINOR 0
#define PKA_VERSION_PATCH 0
#define PKA_VERSION (PKA_VERSION_MAJOR * 1000000 + PKA_VERSION_MINOR * 1000 + PKA_VERSION_PATCH)

/* The library's version, encoded as PKA_VERSION is. */
PKA_API pkaResult_t pkaGetVersion(uint32_t* version);
/* The constant's name, such as "PKA_ERROR_NOT_FOUND". Never NULL. */
PKA_API const char* pkaGetErrorName(pkaResult_t result);
/* This thread's last failure, in full; "" if there was none. Valid until the thread's next failure. */
PKA_API const char* pkaGetLastErrorMessage(void);
/* For a binding that refuses a call itself: makes a copy of message this thread's last failure, and returns result. */
PKA_API pkaResult_t pkaReportError(pkaResult_t result, const char* message);

/* == Plugins == */

/* One plugin. The strings are never NULL, and last as long as the process. */
typedef struct pkaPluginInfo_st {
  uint32_t structSize;
  uint32_t loaded;     /* 1 if it and its driver work */
  const char* backend; /* "cuda", "hip", "level_zero", "opencl", "host", or a third party's */
  const char* path;    /* "" if it is not installed */
  const char* reason;  /* why it did or did not load */
} pkaPluginInfo_t;

/* Counts the standard backends, installed or not, and every other plugin found. */
PKA_API pkaResult_t pkaPluginGetCount(uint32_t* count);
/* Tries to load the plugin, and describes the outcome. Set info->structSize first. */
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

/* Values of the PKA_DEVICE_SUPPORT_* attributes. */
enum { PKA_SUPPORT_NONE = 0, PKA_SUPPORT_EMULATED = 1, PKA_SUPPORT_NATIVE = 2 };

/* Keys for pkaDeviceGetAttribute. A value that the driver does not give is 0, unless stated. */
enum {
  PKA_DEVICE_TYPE = 1,
  PKA_DEVICE_USABLE = 2,  /* 0 or 1; see PKA_DEVICE_UNUSABLE_REASON */
  PKA_DEVICE_ORDINAL = 3, /* within its backend */
  PKA_DEVICE_IMAGE_FORMATS = 4,
  PKA_DEVICE_MEMORY_BYTES = 5,
  PKA_DEVICE_MAX_BUFFER_BYTES = 6,
  PKA_DEVICE_COMPUTE_UNITS = 7,
  PKA_DEVICE_CLOCK_KHZ = 8,
  PKA_DEVICE_CACHE_BYTES = 9, /* of the last level */
  PKA_DEVICE_MAX_THREADS_PER_BLOCK = 10,
  PKA_DEVICE_MAX_THREADS_PER_UNIT = 11,
  PKA_DEVICE_MAX_BLOCK_X = 12,
  PKA_DEVICE_MAX_BLOCK_Y = 13,
  PKA_DEVICE_MAX_BLOCK_Z = 14,
  PKA_DEVICE_MAX_GRID_X = 15,
  PKA_DEVICE_MAX_GRID_Y = 16,
  PKA_DEVICE_MAX_GRID_Z = 17,
  PKA_DEVICE_MAX_SHARED_BYTES = 18,       /* for one block, static and dynamic together */
  PKA_DEVICE_MAX_SUB_GROUP_SIZE = 19,     /* a kernel's may be smaller */
  PKA_DEVICE_NUMA_NODE = 20,              /* the nearest; -1 if unknown */
  PKA_DEVICE_CACHED_BYTES = 21,           /* destroyed buffers that pka holds now, reusable or awaiting their work */
  PKA_DEVICE_SUPPORT_PINNED_MEMORY = 32,  /* emulated: for copies and fills only, not for kernels */
  PKA_DEVICE_SUPPORT_HOST_REGISTER = 33,  /* emulated: likewise */
  PKA_DEVICE_SUPPORT_MANAGED_MEMORY = 34, /* emulated: pinned memory serves */
  PKA_DEVICE_SUPPORT_BOX_COPY = 35,
  PKA_DEVICE_SUPPORT_FILL = 36, /* native: for at least some pattern sizes */
  PKA_DEVICE_SUPPORT_HOST_FUNCTIONS = 37,
  PKA_DEVICE_SUPPORT_GRAPHS = 38,
  PKA_DEVICE_SUPPORT_QUEUE_PRIORITIES = 39, /* none: a priority is accepted, and has no effect */
  PKA_DEVICE_SUPPORT_COOPERATIVE_LAUNCH = 40,
  PKA_DEVICE_SUPPORT_CLUSTERS = 41,
  PKA_DEVICE_SUPPORT_VARIABLES = 42,
  PKA_DEVICE_SUPPORT_FREE_MEMORY = 43, /* emulated: the total less what pka has allocated */
  PKA_DEVICE_SUPPORT_INTEROP = 44      /* native queues and events can be imported and exported */
};

/* Keys for pkaDeviceGetString. A value that is unknown is "". */
enum {
  PKA_DEVICE_NAME = 101,
  PKA_DEVICE_VENDOR = 102,
  PKA_DEVICE_BACKEND = 103,
  PKA_DEVICE_SELECTOR = 104,     /* "cuda:0" */
  PKA_DEVICE_ARCHITECTURE = 105, /* "sm_90", "gfx942:sramecc+:xnack-", "x86_64" */
  PKA_DEVICE_DRIVER_VERSION = 106,
  PKA_DEVICE_UUID = 107,         /* 8-4-4-4-12 hexadecimal digits */
  PKA_DEVICE_PCI_ADDRESS = 108,  /* "0000:3b:00.0" */
  PKA_DEVICE_NEAREST_CPUS = 109, /* "0-15,32-47" */
  PKA_DEVICE_UNUSABLE_REASON = 110
};

/* Takes the first usable device that a selector matches. A selector is a comma-separated list of terms, tried in order.
 * A term is a backend ("cuda", "hip", "level_zero", "opencl", "host") or a class ("gpu", "cpu"), optionally followed by
 * ":N" or ":local_rank". local_rank is the MPI or Slurm rank on this node, and wraps around. A class counts each GPU
 * once, under its best backend. NULL or "" takes the variable PKA_DEVICE, or else the best device. Only the plugins
 * that the answer needs are loaded. The handle lasts as long as the process. */
PKA_API pkaResult_t pkaDeviceSelect(pkaDevice_t* device, const char* selector);
/* Counts every backend's devices, unusable ones too. Makes no context. */
PKA_API pkaResult_t pkaDeviceGetCount(uint32_t* count);
/* Devices are ordered best first: GPUs, the host, other CPUs, and last the unusable. */
PKA_API pkaResult_t pkaDeviceGet(pkaDevice_t* device, uint32_t index);
/* Reads a number by its PKA_DEVICE_* key. */
PKA_API pkaResult_t pkaDeviceGetAttribute(int64_t* value, pkaDevice_t device, uint32_t key);
/* Reads a string by its PKA_DEVICE_* key. It lasts as long as the device. */
PKA_API pkaResult_t pkaDeviceGetString(const char** value, pkaDevice_t device, uint32_t key);
/* Memory that pka has cached counts as used; see pkaDeviceTrimMemory. */
PKA_API pkaResult_t pkaDeviceGetMemoryInfo(size_t* freeBytes, size_t* totalBytes, pkaDevice_t device);
/* Waits for the work on all of the device's pka queues, destroyed ones too. */
PKA_API pkaResult_t pkaDeviceSynchronize(pkaDevice_t device);
/* Waits for the work that destroyed buffers and modules await, and gives all cached memory back to the driver. */
PKA_API pkaResult_t pkaDeviceTrimMemory(pkaDevice_t device);
/* Destroys every pka object on the device, waits for their work, and trims. Other libraries' objects are untouched,
 * the device stays valid, and a lost device stays lost. */
PKA_API pkaResult_t pkaDeviceReset(pkaDevice_t device);
/* Whether kernels on device can be given access to peer's memory: 0 or 1. Copies never need it. */
PKA_API pkaResult_t pkaDeviceCanAccessPeer(uint32_t* canAccess, pkaDevice_t device, pkaDevice_t peer);
/* Lets kernels on device use peer's buffers. It may be called again. */
PKA_API pkaResult_t pkaDeviceEnablePeerAccess(pkaDevice_t device, pkaDevice_t peer);

/* == Queues == */

/* Flags for pkaQueueCreate. */
enum {
  PKA_QUEUE_BLOCKING = 1, /* every call returns only when its work has finished */
  PKA_QUEUE_HIGH_PRIORITY = 2,
  PKA_QUEUE_LOW_PRIORITY = 4
};

/* Runs on a thread of pka's or the driver's. status is PKA_SUCCESS, or the failure that stopped the queue. Inside it
 * only Destroy and the functions under "Results and version" work; the rest give PKA_ERROR_INVALID_STATE. */
typedef void (*pkaHostFunction_t)(void* userData, pkaResult_t status);

/* Flags of 0 give an asynchronous queue, which is not ordered with any other, a vendor's default stream included. */
PKA_API pkaResult_t pkaQueueCreate(pkaQueue_t* queue, pkaDevice_t device, uint32_t flags);
/* The device that the queue runs on. */
PKA_API pkaResult_t pkaQueueGetDevice(pkaDevice_t* device, pkaQueue_t queue);
/* Later work waits for the event's latest record, which may be on any device or backend. The host does not wait. */
PKA_API pkaResult_t pkaQueueWaitEvent(pkaQueue_t queue, pkaEvent_t event);
/* Calls function after the work before it and ahead of the work after it. If this call succeeds, the function is called
 * exactly once, even if the device is lost; if captured, once for each submit. */
PKA_API pkaResult_t pkaLaunchHostFunction(pkaHostFunction_t function, void* userData, pkaQueue_t queue);
/* PKA_SUCCESS if all submitted work has finished, else PKA_NOT_READY. */
PKA_API pkaResult_t pkaQueueQuery(pkaQueue_t queue);
/* Waits for all submitted work. */
PKA_API pkaResult_t pkaQueueSynchronize(pkaQueue_t queue);
/* Submitted work still runs. An open capture is dropped. */
PKA_API pkaResult_t pkaQueueDestroy(pkaQueue_t queue);

/* == Events == */

/* Flags for pkaEventCreate. */
enum { PKA_EVENT_NO_TIMING = 1 /* cheaper, but pkaEventGetElapsedTime refuses it */ };

/* An event that was never recorded is complete. */
PKA_API pkaResult_t pkaEventCreate(pkaEvent_t* event, pkaDevice_t device, uint32_t flags);
/* The queue must be on the event's device. A record may be repeated; earlier waits keep the record that they saw. */
PKA_API pkaResult_t pkaEventRecord(pkaEvent_t event, pkaQueue_t queue);
/* PKA_SUCCESS or PKA_NOT_READY. */
PKA_API pkaResult_t pkaEventQuery(pkaEvent_t event);
/* Waits for the latest record. */
PKA_API pkaResult_t pkaEventSynchronize(pkaEvent_t event);
/* Device time between two recorded events of one device. PKA_NOT_READY until both are complete. */
PKA_API pkaResult_t pkaEventGetElapsedTime(double* milliseconds, pkaEvent_t start, pkaEvent_t end);
/* Waits on it that are already queued still hold. */
PKA_API pkaResult_t pkaEventDestroy(pkaEvent_t event);

/* == Buffers == */

/* Flags for creating and importing buffers; at most one. 0 gives device memory. */
enum {
  PKA_BUFFER_PINNED = 1, /* page-locked host memory that kernels can also use */
  PKA_BUFFER_MANAGED = 2 /* one pointer for the host and the device; the driver moves the pages */
};

/* Keys for pkaBufferGetAttribute. */
enum {
  PKA_BUFFER_BYTES = 201,
  PKA_BUFFER_FLAGS = 202,            /* registered memory counts as pinned */
  PKA_BUFFER_KERNEL_ACCESSIBLE = 203 /* 0 where pinning or registering is emulated */
};

/* Tells the owner of imported memory that pka is done with it. Runs on any thread, under the rules of a host function.
 */
typedef void (*pkaReleaseFunction_t)(void* userData);

/* The contents are undefined, and the address is a multiple of 128. A size of 0 gives a null pointer. */
PKA_API pkaResult_t pkaBufferCreate(pkaBuffer_t* buffer, pkaDevice_t device, size_t bytes, uint32_t flags);
/* Allocates in queue order: the memory is for work submitted to queue from now on, and after Destroy the same queue
 * reuses it at once. Order other queues and the host after this call, and join them before Destroy. */
PKA_API pkaResult_t pkaBufferCreateOnQueue(pkaBuffer_t* buffer, size_t bytes, uint32_t flags, pkaQueue_t queue);
/* Allocates depth slices of height rows, with each row aligned. A slice takes *rowPitch * height bytes. */
PKA_API pkaResult_t pkaBufferCreatePitched(pkaBuffer_t* buffer, size_t* rowPitch, pkaDevice_t device, size_t widthBytes,
                                           size_t height, size_t depth, uint32_t flags);
/* A range of parent, which it keeps alive. */
PKA_API pkaResult_t pkaBufferCreateView(pkaBuffer_t* view, pkaBuffer_t parent, size_t offset, size_t bytes);
/* Pins the caller's memory. It is unpinned once the buffer is destroyed and its work has finished; that has happened
 * when pkaDeviceTrimMemory returns, and the memory may then be freed. */
PKA_API pkaResult_t pkaBufferRegister(pkaBuffer_t* buffer, pkaDevice_t device, void* hostMemory, size_t bytes);
/* The address that kernels use. Arithmetic on it is valid. */
PKA_API pkaResult_t pkaBufferGetPointer(void** pointer, pkaBuffer_t buffer);
/* The address that the host uses, for pinned, managed and registered buffers. */
PKA_API pkaResult_t pkaBufferGetHostPointer(void** pointer, pkaBuffer_t buffer);
/* The device that the buffer was made for. */
PKA_API pkaResult_t pkaBufferGetDevice(pkaDevice_t* device, pkaBuffer_t buffer);
/* Reads a number by its PKA_BUFFER_* key. */
PKA_API pkaResult_t pkaBufferGetAttribute(int64_t* value, pkaBuffer_t buffer, uint32_t key);
/* Finds the live buffer that holds an address; never a view. The handle is the existing one, not a new reference. */
PKA_API pkaResult_t pkaBufferFromPointer(pkaBuffer_t* buffer, size_t* offset, pkaDevice_t device, const void* pointer);
/* The memory is reused only after all work submitted before this call has finished, on every queue. */
PKA_API pkaResult_t pkaBufferDestroy(pkaBuffer_t buffer);

/* == Copies and fills == */

/* Runs in queue order, may block, and returns once src may be reused. Cannot be captured. */
PKA_API pkaResult_t pkaBufferWrite(pkaBuffer_t dst, size_t offset, const void* src, size_t bytes, pkaQueue_t queue);
/* Runs in queue order, and returns once dst holds the data. Cannot be captured. */
PKA_API pkaResult_t pkaBufferRead(void* dst, pkaBuffer_t src, size_t offset, size_t bytes, pkaQueue_t queue);
/* Asynchronous, between any two buffers. Refuses overlapping ranges. Where the queue's device cannot reach a buffer, as
 * across backends, the copy blocks and cannot be captured. */
PKA_API pkaResult_t pkaBufferCopy(pkaBuffer_t dst, size_t dstOffset, pkaBuffer_t src, size_t srcOffset, size_t bytes,
                                  pkaQueue_t queue);
/* Asynchronous. Repeats a pattern of 1 to 16 bytes, which is copied during the call. bytes must be a multiple of
 * patternBytes; the offset may be anything. */
PKA_API pkaResult_t pkaBufferFill(pkaBuffer_t dst, size_t offset, size_t bytes, const void* pattern,
                                  size_t patternBytes, pkaQueue_t queue);

/* A box inside a buffer, or inside memory that pka did not allocate. */
typedef struct pkaRegion_st {
  pkaBuffer_t buffer;  /* or NULL, and then pointer is used */
  const void* pointer; /* host memory, or memory of the queue's device; NULL if buffer is set */
  size_t offset;       /* of the box's first byte */
  size_t rowPitch;     /* bytes from row to row; 0 means the box's width */
  size_t slicePitch;   /* bytes from slice to slice; 0 means rowPitch times the box's height */
} pkaRegion_t;

/* Flags for pkaCopyDesc_t and pkaFillDesc_t. */
enum { PKA_TRANSFER_BLOCKING = 1 /* return only when it has finished */ };

/* A copy in 1, 2 or 3 dimensions. With a zero extent it is checked, and does nothing. */
typedef struct pkaCopyDesc_st {
  uint32_t structSize;
  uint32_t flags;
  pkaRegion_t dst;
  pkaRegion_t src;
  size_t extent[3]; /* width in bytes, rows, slices */
} pkaCopyDesc_t;

/* A fill in 1, 2 or 3 dimensions. Each row starts the pattern anew, and its width is a multiple of patternBytes. */
typedef struct pkaFillDesc_st {
  uint32_t structSize;
  uint32_t flags;
  pkaRegion_t dst;
  size_t extent[3]; /* width in bytes, rows, slices */
  const void* pattern;
  size_t patternBytes; /* 1 to 16 */
} pkaFillDesc_t;

/* Asynchronous unless flagged: memory given by pointer must stay valid until the copy has finished, and a pageable
 * source may be read as early as during the call. Refuses boxes that share a byte. */
PKA_API pkaResult_t pkaMemoryCopyBox(const pkaCopyDesc_t* copy, pkaQueue_t queue);
/* Asynchronous unless flagged. A pointer must be memory that kernels on the queue's device can write. */
PKA_API pkaResult_t pkaMemoryFillBox(const pkaFillDesc_t* fill, pkaQueue_t queue);
/* pkaMemoryCopyBox for one row between two pointers, in any direction. */
PKA_API pkaResult_t pkaMemoryCopy(void* dst, const void* src, size_t bytes, pkaQueue_t queue);
/* pkaMemoryFillBox for one row at a pointer. */
PKA_API pkaResult_t pkaMemoryFill(void* dst, size_t bytes, const void* pattern, size_t patternBytes, pkaQueue_t queue);

/* == Modules == */

/* The value of one SPIR-V specialization constant, by bit pattern in the low bits. */
typedef struct pkaSpecConstant_st {
  uint32_t id;
  uint32_t size; /* must be the constant's own: 1, 2, 4 or 8 */
  uint64_t value;
} pkaSpecConstant_t;

/* Options are honoured or refused, never dropped: a bundle's images that cannot honour them are passed over. */
typedef struct pkaModuleOptions_st {
  uint32_t structSize;
  uint32_t specConstantCount;
  const pkaSpecConstant_t* specConstants;
  const char* buildOptions; /* for the driver's compiler, in its own syntax; may be NULL */
} pkaModuleOptions_t;

/* Keys for pkaModuleGetString, about the image that was chosen. */
enum { PKA_MODULE_FORMAT = 301 /* "ptx", "cubin", "hsaco", "spirv", "zebin" or "host" */, PKA_MODULE_TARGET = 302 };

/* Loads a vendor's image or a .pka bundle, told by content. Of several images the best that the driver accepts is
 * taken. Loading runs the file's code: load only what you trust. */
PKA_API pkaResult_t pkaModuleLoad(pkaModule_t* module, pkaDevice_t device, const char* path);
/* As pkaModuleLoad, from memory. Keeps no pointer into image. */
PKA_API pkaResult_t pkaModuleLoadData(pkaModule_t* module, pkaDevice_t device, const void* image, size_t bytes);
/* pkaModuleLoad with options, which may be NULL. */
PKA_API pkaResult_t pkaModuleLoadWithOptions(pkaModule_t* module, pkaDevice_t device, const char* path,
                                             const pkaModuleOptions_t* options);
/* pkaModuleLoadData with options, which may be NULL. */
PKA_API pkaResult_t pkaModuleLoadDataWithOptions(pkaModule_t* module, pkaDevice_t device, const void* image,
                                                 size_t bytes, const pkaModuleOptions_t* options);
/* name is a symbol, an alias, a display name, a demangled name ("scale<float>") or an unambiguous short name ("scale").
 * An unknown name gives PKA_ERROR_NOT_FOUND, and an ambiguous one PKA_ERROR_INVALID_VALUE. A name always gives the
 * same kernel, valid until pkaModuleDestroy. */
PKA_API pkaResult_t pkaModuleGetKernel(pkaKernel_t* kernel, pkaModule_t module, const char* name);
/* Counts the module's kernels. */
PKA_API pkaResult_t pkaModuleGetKernelCount(uint32_t* count, pkaModule_t module);
/* The order is the chosen image's own. */
PKA_API pkaResult_t pkaModuleGetKernelByIndex(pkaKernel_t* kernel, pkaModule_t module, uint32_t index);
/* A __device__ or __constant__ variable, as a new buffer that keeps the module loaded. The caller destroys it. */
PKA_API pkaResult_t pkaModuleGetVariable(pkaBuffer_t* buffer, pkaModule_t module, const char* name);
/* Reads a string by its PKA_MODULE_* key. It is valid until pkaModuleDestroy. */
PKA_API pkaResult_t pkaModuleGetString(const char** value, pkaModule_t module, uint32_t key);
/* Ends its kernels' handles too. Queued work, launch handles, graphs and variables keep the code loaded. */
PKA_API pkaResult_t pkaModuleDestroy(pkaModule_t module);

/* == Arguments == */

/* Values of the low 8 bits of pkaArg_t.type. The numbers, PKA_ARG_BOOL, PKA_ARG_POINTER and PKA_ARG_STRUCT also serve
 * as element types; see pkaArgOf. */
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
  PKA_ARG_BUFFER = 13,  /* size is 8; value is the handle */
  PKA_ARG_POINTER = 14, /* size is 8; value is the device address */
  PKA_ARG_BYTES = 15,   /* size counts the bytes; value is their host address */
  PKA_ARG_LOCAL = 16,   /* size counts the bytes of local memory; value is 0 */
  PKA_ARG_BOOL = 17,    /* size is 1; value is 0 or 1 */
  PKA_ARG_STRUCT = 18   /* encoded as PKA_ARG_BYTES is */
};

/* One typed argument. The type numbers and the encoding are ABI, so that any foreign-function interface can build one:
 * a scalar has its own size, and its bit pattern in the low bits of value; higher bits are ignored. Whatever an
 * argument or a config points to on the host is copied during the call. */
typedef struct pkaArg_st {
  uint32_t type;
  uint32_t size;
  uint64_t value;
} pkaArg_t;

/* Any argument, from its three fields. */
static inline pkaArg_t pkaArgMake(uint32_t type, uint32_t size, uint64_t value) {
  pkaArg_t arg;
  arg.type = type;
  arg.size = size;
  arg.value = value;
  return arg;
}
/* Integers. Signedness is not checked. A bool parameter takes 0 and 1 only. */
static inline pkaArg_t pkaArgI8(int8_t value) { return pkaArgMake(PKA_ARG_I8, 1, (uint8_t)value); }
static inline pkaArg_t pkaArgU8(uint8_t value) { return pkaArgMake(PKA_ARG_U8, 1, value); }
static inline pkaArg_t pkaArgI16(int16_t value) { return pkaArgMake(PKA_ARG_I16, 2, (uint16_t)value); }
static inline pkaArg_t pkaArgU16(uint16_t value) { return pkaArgMake(PKA_ARG_U16, 2, value); }
static inline pkaArg_t pkaArgI32(int32_t value) { return pkaArgMake(PKA_ARG_I32, 4, (uint32_t)value); }
static inline pkaArg_t pkaArgU32(uint32_t value) { return pkaArgMake(PKA_ARG_U32, 4, value); }
static inline pkaArg_t pkaArgI64(int64_t value) { return pkaArgMake(PKA_ARG_I64, 8, (uint64_t)value); }
static inline pkaArg_t pkaArgU64(uint64_t value) { return pkaArgMake(PKA_ARG_U64, 8, value); }
/* A C++ bool: true unless value is 0. */
static inline pkaArg_t pkaArgBool(int value) { return pkaArgMake(PKA_ARG_BOOL, 1, value != 0); }
/* 16-bit floats, by bit pattern. */
static inline pkaArg_t pkaArgF16(uint16_t bits) { return pkaArgMake(PKA_ARG_F16, 2, bits); }
static inline pkaArg_t pkaArgBF16(uint16_t bits) { return pkaArgMake(PKA_ARG_BF16, 2, bits); }
/* A float. */
static inline pkaArg_t pkaArgF32(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return pkaArgMake(PKA_ARG_F32, 4, bits);
}
/* A double. */
static inline pkaArg_t pkaArgF64(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return pkaArgMake(PKA_ARG_F64, 8, bits);
}
/* A buffer's address. The launch checks that the buffer is alive and that the device can reach it. */
static inline pkaArg_t pkaArgBuffer(pkaBuffer_t buffer) { return pkaArgMake(PKA_ARG_BUFFER, 8, (uintptr_t)buffer); }
/* A raw address: interior, foreign or NULL too. It is not looked up, and keeps nothing alive. */
static inline pkaArg_t pkaArgPointer(const void* devicePointer) {
  return pkaArgMake(PKA_ARG_POINTER, 8, (uintptr_t)devicePointer);
}
/* These bytes, whatever their type. They fit any parameter of the same size but a local one. */
static inline pkaArg_t pkaArgBytes(const void* value, size_t bytes) {
  return pkaArgMake(PKA_ARG_BYTES, bytes > UINT32_MAX ? UINT32_MAX : (uint32_t)bytes, (uintptr_t)value);
}
/* A struct or a complex number by value. Unlike pkaArgBytes, it does not fit a number or a pointer. */
static inline pkaArg_t pkaArgStruct(const void* value, size_t bytes) {
  return pkaArgMake(PKA_ARG_STRUCT, pkaArgBytes(value, bytes).size, (uintptr_t)value);
}
/* Memory for a local-memory parameter. */
static inline pkaArg_t pkaArgLocal(uint32_t bytes) { return pkaArgMake(PKA_ARG_LOCAL, bytes, 0); }
/* Says what a buffer or a pointer holds, or what all members of a struct are, so that the launch checks that too:
 * pkaArgOf(pkaArgBuffer(x), PKA_ARG_F32) fits float*, float4* and void*, but not double*. Complex numbers count as
 * their parts, and records of mixed members as PKA_ARG_STRUCT. The element type goes in bits 8 to 15 of pkaArg_t.type,
 * where 0 asks for no such check. */
static inline pkaArg_t pkaArgOf(pkaArg_t arg, uint32_t elementType) {
  return pkaArgMake((arg.type & 0xFF) | elementType << 8, arg.size, arg.value);
}

/* == Launches == */

/* Flags for pkaLaunchConfig_t. */
enum { PKA_LAUNCH_COOPERATIVE = 1 /* all blocks run at once, so that the grid can synchronise */ };

/* The shape of a launch. Fields after label may be left out through structSize, and ask for nothing when zero. An
 * unknown tail that is not zero is refused. */
typedef struct pkaLaunchConfig_st {
  uint32_t structSize;
  uint32_t grid[3];      /* in blocks; with a zero the launch is checked, and then does nothing */
  uint32_t block[3];     /* in threads; a zero is an error */
  uint32_t sharedBytes;  /* dynamic shared memory, on every backend; large sizes need no other call */
  const char* label;     /* for profilers and traces; NULL gives the kernel's display name */
  uint32_t cluster[3];   /* in blocks; all zero for none, or for the kernel's own */
  uint32_t flags;        /* PKA_LAUNCH_* */
  uint32_t subGroupSize; /* if not zero, the launch is refused unless the kernel runs with this size */
  uint32_t reserved;     /* zero */
} pkaLaunchConfig_t;

/* A one-dimensional launch, with every other field at its default. */
static inline pkaLaunchConfig_t pkaLaunchConfig1D(uint32_t blocks, uint32_t threadsPerBlock) {
  pkaLaunchConfig_t config;
  memset(&config, 0, sizeof config);
  config.structSize = sizeof config;
  config.grid[0] = blocks;
  config.block[0] = threadsPerBlock;
  config.grid[1] = config.grid[2] = config.block[1] = config.block[2] = 1;
  return config;
}

/* Checks the shape and the arguments against the kernel, and enqueues it. Pass the full list, with any arguments that
 * the compiler dropped. A trailing local parameter may be left out, and then gets sharedBytes. */
PKA_API pkaResult_t pkaLaunchKernel(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const pkaArg_t* args,
                                    uint32_t argCount, pkaQueue_t queue);
/* For odd images: the image's own parameters as one unchecked block. CUDA and HIP take it as it is. Elsewhere each
 * parameter lies at the next multiple of the largest power of two, up to 8, that divides its size, and a local
 * parameter is a uint64_t count of bytes. */
PKA_API pkaResult_t pkaLaunchKernelRaw(pkaKernel_t kernel, const pkaLaunchConfig_t* config, const void* block,
                                       size_t bytes, pkaQueue_t queue);
/* A launch handle is checked once and submitted any number of times. It keeps its module and buffers alive. */
PKA_API pkaResult_t pkaLaunchCreate(pkaLaunch_t* launch, pkaKernel_t kernel, const pkaLaunchConfig_t* config,
                                    const pkaArg_t* args, uint32_t argCount);
/* Replaces one argument for later submits. After a failure the launch is unchanged. */
PKA_API pkaResult_t pkaLaunchSetArg(pkaLaunch_t launch, uint32_t index, const pkaArg_t* arg);
/* Replaces the shape for later submits. After a failure the launch is unchanged. */
PKA_API pkaResult_t pkaLaunchSetConfig(pkaLaunch_t launch, const pkaLaunchConfig_t* config);
/* Enqueues a snapshot of the launch. */
PKA_API pkaResult_t pkaLaunchSubmit(pkaLaunch_t launch, pkaQueue_t queue);
/* Submitted snapshots still run. */
PKA_API pkaResult_t pkaLaunchDestroy(pkaLaunch_t launch);

/* == Kernels == */

/* Keys for pkaKernelGetAttribute. Limits belong to this kernel on its device. Unknown or absent is 0. */
enum {
  PKA_KERNEL_PARAM_COUNT = 401, /* of the caller's list, dropped arguments included */
  PKA_KERNEL_MAX_THREADS_PER_BLOCK = 402,
  PKA_KERNEL_REQUIRED_BLOCK_X = 403,
  PKA_KERNEL_REQUIRED_BLOCK_Y = 404,
  PKA_KERNEL_REQUIRED_BLOCK_Z = 405,
  PKA_KERNEL_SUB_GROUP_SIZE = 406, /* the largest that it runs with */
  PKA_KERNEL_STATIC_SHARED_BYTES = 407,
  PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES = 408,
  PKA_KERNEL_REGISTERS = 409,    /* for each thread */
  PKA_KERNEL_PRIVATE_BYTES = 410 /* stack and spills, for each thread */
};

/* Keys for pkaKernelGetString. */
enum {
  PKA_KERNEL_NAME = 501,     /* the display name: at most 64 characters, and unique in its module */
  PKA_KERNEL_SYMBOL = 502,   /* in the chosen image */
  PKA_KERNEL_SIGNATURE = 503 /* "saxpy(i32, f32, ptr, ptr)" */
};

/* Values of pkaParamInfo_t.kind. Bytes means a struct, or that the image does not say. */
enum { PKA_PARAM_BYTES = 0, PKA_PARAM_POINTER = 1, PKA_PARAM_LOCAL = 2, PKA_PARAM_INT = 3, PKA_PARAM_FLOAT = 4 };

/* Bits of pkaParamInfo_t.flags. */
enum {
  PKA_PARAM_DROPPED = 1,   /* the chosen image does not take it; the caller still passes it */
  PKA_PARAM_NOT_FLOAT = 2, /* of kind bytes, but known to be an integer or a pointer */
  PKA_PARAM_STRUCT = 4,    /* of kind bytes, and known to be a struct */
  PKA_PARAM_CONST = 8      /* known to be a pointer to const */
};

/* One parameter of the caller's list. */
typedef struct pkaParamInfo_st {
  uint32_t structSize;
  uint32_t kind;
  uint32_t size; /* 0 for a local parameter, and for a dropped one of unknown size */
  uint32_t flags;
  const char* name;     /* "" if unknown; valid as long as the kernel */
  const char* typeName; /* as C++ spells it, such as "float const*"; "" if unknown; valid as long as the kernel */
  uint32_t elementType; /* PKA_ARG_*: a number's own type, or what a pointer or a struct holds; 0 if unknown */
  uint32_t reserved;    /* zero */
} pkaParamInfo_t;

/* The device that the kernel's module is loaded on. */
PKA_API pkaResult_t pkaKernelGetDevice(pkaDevice_t* device, pkaKernel_t kernel);
/* Reads a number by its PKA_KERNEL_* key. */
PKA_API pkaResult_t pkaKernelGetAttribute(int64_t* value, pkaKernel_t kernel, uint32_t key);
/* Reads a string by its PKA_KERNEL_* key. It is valid as long as the kernel. */
PKA_API pkaResult_t pkaKernelGetString(const char** value, pkaKernel_t kernel, uint32_t key);
/* Describes one parameter. Set info->structSize first. */
PKA_API pkaResult_t pkaKernelGetParam(pkaParamInfo_t* info, pkaKernel_t kernel, uint32_t index);
/* How many such blocks one compute unit runs at once; an estimate where the driver does not say. */
PKA_API pkaResult_t pkaKernelGetOccupancy(uint32_t* blocksPerUnit, pkaKernel_t kernel, uint32_t threadsPerBlock,
                                          uint32_t sharedBytes);
/* The largest power of two that exceeds neither requested nor this kernel's sub-group size. A request of 0 asks for
 * the widest. */
PKA_API pkaResult_t pkaKernelGetVectorWidth(uint32_t* width, pkaKernel_t kernel, uint32_t requested);
/* Fills config with a legal, good shape that has a thread for each item, with the grid along x. Set config->structSize
 * first. */
PKA_API pkaResult_t pkaKernelSuggestLaunch(pkaLaunchConfig_t* config, pkaKernel_t kernel, uint64_t items,
                                           uint32_t sharedBytes);

/* == Graphs == */

/* From now on launches, asynchronous copies and fills, host functions and graph submits on this queue are recorded
 * and not run. Any other work or wait on it gives PKA_ERROR_INVALID_STATE, and the capture survives. */
PKA_API pkaResult_t pkaQueueBeginCapture(pkaQueue_t queue);
/* The graph holds snapshots of the arguments, and keeps its modules and buffers alive. */
PKA_API pkaResult_t pkaQueueEndCapture(pkaGraph_t* graph, pkaQueue_t queue);
/* Counts the captured kernel launches, which are numbered from 0 in order. */
PKA_API pkaResult_t pkaGraphGetLaunchCount(uint32_t* count, pkaGraph_t graph);
/* Replaces one argument of one launch for later submits. After a failure the graph is unchanged. */
PKA_API pkaResult_t pkaGraphSetArg(pkaGraph_t graph, uint32_t launchIndex, uint32_t argIndex, const pkaArg_t* arg);
/* Enqueues the captured work on any queue of the same device. */
PKA_API pkaResult_t pkaGraphSubmit(pkaGraph_t graph, pkaQueue_t queue);
/* Submitted work still runs. */
PKA_API pkaResult_t pkaGraphDestroy(pkaGraph_t graph);

/* == Interop == */

/* Native handles travel as void*; CUDA's and HIP's device numbers as (void*)(intptr_t)number.
 *
 *   backend     device              context              queue                               event
 *   cuda        CUdevice            CUcontext            CUstream (0, 1 and 2 too)           CUevent
 *   hip         hipDevice_t         NULL                 hipStream_t                         hipEvent_t
 *   level_zero  ze_device_handle_t  ze_context_handle_t  in-order immediate command list     ze_event_handle_t
 *   opencl      cl_device_id        cl_context           in-order cl_command_queue           cl_event
 *
 * Nothing changes owner: an exported handle stays pka's, and an imported one its creator's. */

/* With a null context, or the one that pka uses anyway, gives the listed device. With another, gives a new device that
 * works in that context, which must outlive it. */
PKA_API pkaResult_t pkaDeviceImport(pkaDevice_t* device, const char* backend, void* nativeDevice, void* nativeContext);
/* Either output may be NULL. Asking for the context makes it. */
PKA_API pkaResult_t pkaDeviceGetNative(void** nativeDevice, void** nativeContext, pkaDevice_t device);
/* Resets a device that pkaDeviceImport made, waiting as pkaDeviceReset does, and lets go of its context. For a listed
 * device it does nothing. Because it waits, it is the one Destroy that a host function cannot call. */
PKA_API pkaResult_t pkaDeviceDestroy(pkaDevice_t device);
/* Borrows a queue, cheaply; after Destroy pka never touches it again. A launch on it only enqueues, so it works inside
 * another library's stream capture. flags may be PKA_QUEUE_BLOCKING. If Destroy is called in a host function, the
 * native queue must last until the next pkaDeviceSynchronize. */
PKA_API pkaResult_t pkaQueueImport(pkaQueue_t* queue, pkaDevice_t device, void* nativeQueue, uint32_t flags);
/* Valid until Destroy. From now on pka waits for other libraries' work on it too before it reuses memory. */
PKA_API pkaResult_t pkaQueueGetNative(void** nativeQueue, pkaQueue_t queue);
/* Borrows an event until Destroy. On CUDA and HIP it can be recorded too; elsewhere only waited for. */
PKA_API pkaResult_t pkaEventImport(pkaEvent_t* event, pkaDevice_t device, void* nativeEvent);
/* On CUDA and HIP, valid until Destroy. Elsewhere it stands for the latest record, which must exist, until the next. */
PKA_API pkaResult_t pkaEventGetNative(void** nativeEvent, pkaEvent_t event);
/* Wraps memory that the device can use; flags say which kind it is. release, if not NULL, is called once, when the
 * buffer is destroyed and its work has finished; it is not called if the import fails. */
PKA_API pkaResult_t pkaBufferImport(pkaBuffer_t* buffer, pkaDevice_t device, void* pointer, size_t bytes,
                                    uint32_t flags, pkaReleaseFunction_t release, void* userData);

/* == Profiling == */

/* Opens a range on this thread, shown by NVTX and roctx tools and in PKA_TRACE. Ranges nest. */
PKA_API pkaResult_t pkaRangePush(const char* label);
/* Closes this thread's innermost range; PKA_ERROR_INVALID_STATE if there is none. */
PKA_API pkaResult_t pkaRangePop(void);

#ifdef __cplusplus
}
#endif

#endif

// What the plugin uses of vendors' extensions that the packaged OpenCL headers do not declare.
#pragma once

#include <CL/cl.h>

namespace pka::opencl {

// cl_nv_device_attribute_query. The slot holds the PCI device number above three bits of function.
inline constexpr cl_device_info kDevicePciBusNv = 0x4008;
inline constexpr cl_device_info kDevicePciSlotNv = 0x4009;
inline constexpr cl_device_info kDevicePciDomainNv = 0x400A;

// What NVIDIA's waits and flushes return once a kernel has faulted.
inline constexpr cl_int kKernelFaultNv = -9999;

// The status of a command that PoCL could not run.
inline constexpr cl_int kCommandFailedPocl = -1;

// clGetDeviceGlobalVariablePointerINTEL. No extension string announces it; SYCL's runtime also asks for it by name.
using GetVariablePointerIntel = cl_int(cl_device_id, cl_program, const char* name, size_t* bytes, void** pointer);

}  // namespace pka::opencl

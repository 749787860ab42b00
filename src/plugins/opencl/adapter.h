// The devices of all OpenCL platforms, described without making a context.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "plugins/common/adapter_info.h"
#include "plugins/common/intel_gpu.h"
#include "plugins/opencl/api.h"
#include "plugins/opencl/beyond_headers.h"

namespace pka::opencl {

// Where a device's raw pointers come from.
enum class MemoryModel {
  None,
  Host,  // a CPU with system SVM
  Usm,   // cl_intel_unified_shared_memory
  Svm,
};

class Adapter : public plugin::AdapterInfo {
 public:
  Adapter(cl_platform_id owner, cl_device_id id);

  template <typename Value>
  [[nodiscard]] Value get(cl_device_info key) const {
    return query<Value>(api.clGetDeviceInfo, device, key);
  }
  [[nodiscard]] bool hasExtension(std::string_view name) const;

  // Sets an extension's function, or null if the platform lacks it.
  template <typename Function>
  void bind(Function*& function, const char* name) const {
    function = reinterpret_cast<Function*>(api.clGetExtensionFunctionAddressForPlatform(platform, name));
  }

  cl_platform_id platform;
  cl_device_id device;
  int version = 0;        // 21 for OpenCL 2.1
  bool isNvidia = false;  // on NVIDIA's own platform; other platforms can drive NVIDIA's GPUs too
  bool isPocl = false;
  bool isIntelCpu = false;                   // on Intel's own runtime for CPUs
  std::optional<plugin::IntelGpu> intelGpu;  // on Intel's own driver for GPUs
  bool roundsDivision = false;               // takes -cl-fp32-correctly-rounded-divide-sqrt
  MemoryModel memoryModel = MemoryModel::None;
  decltype(api.clCreateProgramWithIL) createProgramWithIl = nullptr;
  decltype(api.clGetKernelSubGroupInfo) getKernelSubGroupInfo = nullptr;
  GetVariablePointerIntel* getVariablePointer = nullptr;

 private:
  [[nodiscard]] std::string text(cl_device_info key) const { return queryText(api.clGetDeviceInfo, device, key); }
  void readIdentity();
  void identifyCompiler();
  void readLimits();
  void chooseMemoryModel();
  void chooseFormats();

  std::string extensions_;
};

// The first call opens the ICD loader. The list lasts as long as the process.
const std::deque<Adapter>& adapters();

}  // namespace pka::opencl

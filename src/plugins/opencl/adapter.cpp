#include "plugins/opencl/adapter.h"

#include <charconv>
#include <vector>

#include "plugins/common/boundary.h"
#include "plugins/common/clang_options.h"
#include "plugins/opencl/pocl_linker.h"
#include "plugins/opencl/pocl_stacks.h"

namespace pka::opencl {
namespace {

// Gives 30 for "OpenCL 3.0 <the vendor's text>".
int parseVersion(std::string_view text) {
  if (text.size() < 10 || !text.starts_with("OpenCL ")) return 0;
  return (text[7] - '0') * 10 + (text[9] - '0');
}

// Gives 24595 for "22.43.24595" and "22.43.24595.41", and 0 for a text without a third number.
std::uint32_t parseBuild(std::string_view version) {
  for (int skipped = 0; skipped < 2; ++skipped) {
    const std::size_t dot = version.find('.');
    if (dot == std::string_view::npos) return 0;
    version.remove_prefix(dot + 1);
  }
  std::uint32_t build = 0;
  std::from_chars(version.data(), version.data() + version.size(), build);
  return build;
}

std::string platformName(cl_platform_id platform) {
  return queryText(api.clGetPlatformInfo, platform, CL_PLATFORM_NAME);
}

bool isPoclPlatform(cl_platform_id platform) { return platformName(platform) == "Portable Computing Language"; }

std::vector<cl_platform_id> listPlatforms() {
  cl_uint count = 0;
  const cl_int status = api.clGetPlatformIDs(0, nullptr, &count);
  if (status == CL_PLATFORM_NOT_FOUND_KHR) return {};
  check(status, "clGetPlatformIDs");
  std::vector<cl_platform_id> platforms(count);
  if (count != 0) check(api.clGetPlatformIDs(count, platforms.data(), nullptr), "clGetPlatformIDs");
  return platforms;
}

// A platform that fails is treated as having no devices, so that it does not hide the other platforms.
std::vector<cl_device_id> listDevices(cl_platform_id platform) {
  cl_uint count = 0;
  cl_int status = api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count);
  if (status == CL_SUCCESS) {
    std::vector<cl_device_id> devices(count);
    status = api.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr);
    if (status == CL_SUCCESS) return devices;
  }
  plugin::log(PKA_LOG_INFO,
              concat("the OpenCL platform ", platformName(platform), " gives no device: ", statusName(status)));
  return {};
}

std::deque<Adapter> discover() {
  const plugin::ClangOptionsSetAside whileLoading;
  loadApi();
  std::deque<Adapter> found;
  for (cl_platform_id platform : listPlatforms()) {
    std::optional<LargeDefaultStacks> whileListing;
    if (isPoclPlatform(platform)) whileListing.emplace();
    for (cl_device_id device : listDevices(platform)) found.emplace_back(platform, device);
  }
  return found;
}

}  // namespace

const std::deque<Adapter>& adapters() {
  static const auto* const list = new std::deque<Adapter>(discover());  // never freed: static destructors may use pka
  return *list;
}

Adapter::Adapter(cl_platform_id owner, cl_device_id id)
    : platform(owner),
      device(id),
      version(parseVersion(text(CL_DEVICE_VERSION))),
      isNvidia(platformName(owner) == "NVIDIA CUDA"),
      isPocl(isPoclPlatform(owner)),
      extensions_(concat(' ', text(CL_DEVICE_EXTENSIONS), ' ')) {
  readIdentity();
  identifyCompiler();
  readLimits();
  chooseMemoryModel();
  chooseFormats();
  if (isPocl && info.type == PKA_DEVICE_TYPE_CPU && info.formats != 0 && info.unusableReason == nullptr &&
      poclLacksLinker(platform, text(CL_DRIVER_VERSION), text(CL_DEVICE_VERSION))) {
    info.unusableReason =
        "PoCL links each kernel with the program ld, and none is on PATH; install binutils, or use the host backend";
  }
  offer(PKA_FEATURE_QUEUE_PRIORITIES, hasExtension("cl_khr_priority_hints"));
  if (version >= 21 && get<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS) != 0) {
    getKernelSubGroupInfo = api.clGetKernelSubGroupInfo;
  }
  if (getKernelSubGroupInfo == nullptr && hasExtension("cl_khr_subgroups")) {
    bind(getKernelSubGroupInfo, "clGetKernelSubGroupInfoKHR");
  }
}

bool Adapter::hasExtension(std::string_view name) const {
  return extensions_.find(concat(' ', name, ' ')) != std::string::npos;
}

void Adapter::readIdentity() {
  const auto type = get<cl_device_type>(CL_DEVICE_TYPE);
  info.type = PKA_DEVICE_TYPE_OTHER;
  if ((type & CL_DEVICE_TYPE_GPU) != 0) info.type = PKA_DEVICE_TYPE_GPU;
  if ((type & CL_DEVICE_TYPE_CPU) != 0) info.type = PKA_DEVICE_TYPE_CPU;
  info.nativeDevice = device;
  info.name = keep(text(CL_DEVICE_NAME));
  info.vendor = keep(text(CL_DEVICE_VENDOR));
  info.driverVersion = keep(concat(text(CL_DRIVER_VERSION), " (", platformName(platform), ")"));
  if (hasExtension("cl_khr_device_uuid")) {
    std::ranges::copy(get<std::array<cl_uchar, CL_UUID_SIZE_KHR>>(CL_DEVICE_UUID_KHR), info.uuid);
  }

  if (hasExtension("cl_khr_pci_bus_info")) {
    const auto pci = get<cl_device_pci_bus_info_khr>(CL_DEVICE_PCI_BUS_INFO_KHR);
    setPciAddress(pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function);
  } else if (hasExtension("cl_nv_device_attribute_query")) {
    const auto slot = get<cl_uint>(kDevicePciSlotNv);
    setPciAddress(get<cl_uint>(kDevicePciDomainNv), get<cl_uint>(kDevicePciBusNv), slot >> 3U, slot & 7U);
  } else if (hasExtension("cl_amd_device_attribute_query")) {
    const auto pci = get<cl_device_topology_amd>(CL_DEVICE_TOPOLOGY_AMD).pcie;
    if (pci.type == CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD) {
      setPciAddress(0, static_cast<cl_uchar>(pci.bus), static_cast<cl_uchar>(pci.device),
                    static_cast<cl_uchar>(pci.function));
    }
  }
}

void Adapter::identifyCompiler() {
  const bool isIntel = platformName(platform).starts_with("Intel(R) OpenCL");
  isIntelCpu = isIntel && info.type == PKA_DEVICE_TYPE_CPU;
  if (isIntel && info.type == PKA_DEVICE_TYPE_GPU) {
    intelGpu = {parseBuild(text(CL_DRIVER_VERSION)), get<cl_device_fp_config>(CL_DEVICE_DOUBLE_FP_CONFIG) != 0};
  }
  // Intel's runtime for CPUs takes the option, though it does not announce it.
  roundsDivision =
      isIntelCpu || (get<cl_device_fp_config>(CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
}

void Adapter::readLimits() {
  info.memoryBytes = get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_SIZE);
  info.maxBufferBytes = get<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  info.cacheBytes = get<cl_ulong>(CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.computeUnits = get<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clockKhz = get<cl_uint>(CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000;
  info.maxSharedBytes = saturate(get<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE));
  info.maxThreadsPerBlock = saturate(get<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE));
  const auto block = queryList<std::vector<std::size_t>>(api.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_ITEM_SIZES);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    info.maxBlock[axis] = axis < block.size() ? saturate(block[axis]) : 1;
    info.maxGrid[axis] = INT32_MAX;  // OpenCL states no limit
  }

  if (hasExtension("cl_intel_required_subgroup_size")) {
    for (const std::size_t size :
         queryList<std::vector<std::size_t>>(api.clGetDeviceInfo, device, CL_DEVICE_SUB_GROUP_SIZES_INTEL)) {
      info.maxSubGroupSize = std::max(info.maxSubGroupSize, saturate(size));
    }
  } else if (hasExtension("cl_nv_device_attribute_query")) {
    info.maxSubGroupSize = get<cl_uint>(CL_DEVICE_WARP_SIZE_NV);
  } else if (hasExtension("cl_amd_device_attribute_query")) {
    info.maxSubGroupSize = get<cl_uint>(CL_DEVICE_WAVEFRONT_WIDTH_AMD);
  }
}

void Adapter::chooseMemoryModel() {
  const auto svm = version >= 20 ? get<cl_device_svm_capabilities>(CL_DEVICE_SVM_CAPABILITIES) : 0;
  const auto hasUsm = [&](cl_device_info kind) {
    return version >= 20 && hasExtension("cl_intel_unified_shared_memory") &&
           (get<cl_bitfield>(kind) & CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL) != 0;
  };
  const bool runsHostCode = (get<cl_bitfield>(CL_DEVICE_EXECUTION_CAPABILITIES) & CL_EXEC_NATIVE_KERNEL) != 0;

  if (info.type == PKA_DEVICE_TYPE_CPU && (svm & CL_DEVICE_SVM_FINE_GRAIN_SYSTEM) != 0 && runsHostCode) {
    memoryModel = MemoryModel::Host;
    info.features |= PKA_FEATURE_HOST_ADDRESSES | PKA_FEATURE_PINNED_MEMORY | PKA_FEATURE_MANAGED_MEMORY |
                     PKA_FEATURE_BOX_COPY | PKA_FEATURE_BOX_FILL;
  } else if (hasUsm(CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL)) {
    memoryModel = MemoryModel::Usm;
    offer(PKA_FEATURE_PINNED_MEMORY, hasUsm(CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL));
    offer(PKA_FEATURE_MANAGED_MEMORY, hasUsm(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL));
    const auto shared = get<cl_bitfield>(CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL);
    offer(PKA_FEATURE_EARLY_MIGRATION, (shared & CL_UNIFIED_SHARED_MEMORY_CONCURRENT_ACCESS_INTEL) == 0);
    bind(getVariablePointer, "clGetDeviceGlobalVariablePointerINTEL");
    offer(PKA_FEATURE_VARIABLES, getVariablePointer != nullptr);
  } else if ((svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) != 0) {
    memoryModel = MemoryModel::Svm;
    info.features |= PKA_FEATURE_BOX_COPY;
    offer(PKA_FEATURE_PINNED_MEMORY, (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0);
  }
  info.fillPatternSizes = 1 + 2 + 4 + 8 + 16;

  if (memoryModel == MemoryModel::None) {
    info.unusableReason = keep(concat("its driver (", text(CL_DEVICE_VERSION),
                                      ") has neither SVM nor cl_intel_unified_shared_memory, "
                                      "so its kernels cannot take raw pointers"));
  } else if (const auto bits = get<cl_uint>(CL_DEVICE_ADDRESS_BITS); bits != 64) {
    info.unusableReason = keep(concat("its addresses have ", bits, " bits, and pka's pointers 64"));
  } else if (get<cl_bool>(CL_DEVICE_AVAILABLE) == CL_FALSE) {
    info.unusableReason = "its driver reports that it is not available";
  }
}

void Adapter::chooseFormats() {
  if (text(CL_DEVICE_IL_VERSION).find("SPIR-V") != std::string::npos) {
    if (version >= 21) createProgramWithIl = api.clCreateProgramWithIL;
    if (createProgramWithIl == nullptr) bind(createProgramWithIl, "clCreateProgramWithILKHR");
    if (createProgramWithIl != nullptr) info.formats = PKA_FORMAT_SPIRV;
  }

  if (isNvidia) {
    info.formats |= PKA_FORMAT_PTX;
    info.architecture = keep(concat("sm_", get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV),
                                    get<cl_uint>(CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV)));
    // The driver splits a larger grid into several launches, and a CUDA kernel would see wrong block indices.
    info.maxGrid[1] = info.maxGrid[2] = 65535;
    info.imageAdvice = "NVIDIA's OpenCL runs PTX only; the cuda backend also runs cubins";
  } else if (info.formats == 0 && isPocl) {
    info.imageAdvice =
        "this PoCL was built without SPIR-V, as Debian's and Ubuntu's are; install conda-forge's pocl-cpu and set "
        "OCL_ICD_VENDORS to its etc/OpenCL/vendors, or use the host backend";
  } else if (info.formats == 0) {
    info.imageAdvice =
        "this OpenCL driver does not take SPIR-V; use the device's native backend, or install a driver that does, "
        "such as intel-opencl-icd for Intel's GPUs or conda-forge's pocl-cpu for CPUs";
  }
}

}  // namespace pka::opencl

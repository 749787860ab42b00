// The stand-in libamdhip64: memory, modules and launches.
#include <elf.h>

#include <algorithm>
#include <cstring>

#include "drivers/hip/front.h"

using namespace pka::stand_in;

namespace {

template <typename Element>
hipError_t fill(const char* name, void* dst, Element value, size_t count, hipStream_t on) {
  return call(name, [&] { streamOf(on)->submit(fillCommand(dst, 0, value, sizeof value, count, 1)); });
}

void checkSide(const void* pointer, hipMemcpyKind kind, bool calledDevice) {
  const std::shared_ptr<Allocation> memory = findAllocation(pointer);
  if (kind != hipMemcpyDefault) {
    require(calledDevice ? memory != nullptr : memory == nullptr || !memory->isOnDevice(),
            hipErrorInvalidMemcpyDirection);
  } else if (kRocm == 5 && memory != nullptr && !memory->isOnDevice() && memory->start != pointer) {
    abortBecause("this release applies the offset into pinned memory twice");
  }
}

// -1 for memory that is not on a device.
int deviceOf(const void* pointer) {
  const std::shared_ptr<Allocation> memory = findAllocation(pointer);
  return memory != nullptr && memory->isOnDevice() ? memory->context->device : -1;
}

// A 2D copy reaches another device's memory only over a link, and to or from the current device's.
bool reaches(const void* side, const void* otherSide) {
  const int owner = deviceOf(side);
  return owner == -1 || owner == currentDevice ||
         (deviceOf(otherSide) == currentDevice && areLinked(currentDevice, owner));
}

// The runtime goes by the ELF header. No release here knows a generic target.
void checkHeader(pka::image::Bytes code) {
  constexpr unsigned kGfx942 = 0x4c;
  Elf64_Ehdr header{};
  std::memcpy(&header, code.data(), sizeof header);
  const int newestVersion = runtimeVersion() < 50'300'000 ? 4 : kRocm < 7 ? 5 : 6;
  require(header.e_ident[EI_ABIVERSION] + 2 <= newestVersion, hipErrorSharedObjectInitFailed);
  require((header.e_flags & 0xffU) == kGfx942, kNoBinaryForGpu);
}

// Before 6.1, the size of the dynamic shared memory is read as if the caller had passed it.
void readDynamicSharedSize(const Function& function, const LaunchRequest& request) {
  if (runtimeVersion() >= 60'100'000 || request.sharedBytes == 0) return;
  const void* size = request.extra == nullptr ? request.params[function.description->params.size()]
                                              : static_cast<char*>(request.extra[1]) +
                                                    (*static_cast<size_t*>(request.extra[3]) + 7) / 8 * 8 + 120;
  if (std::memcmp(size, &request.sharedBytes, sizeof request.sharedBytes) != 0) {
    abortBecause("this release reads past the arguments");
  }
}

// The runtime may read a module's image for as long as the module lives.
struct BorrowedImage {
  pka::image::Bytes original;
  std::vector<std::byte> copy;
};
auto& borrowedImages() { return forever<std::map<hipModule_t, BorrowedImage>>(); }

std::shared_ptr<Module> moduleOf(hipModule_t handle) {
  std::shared_ptr<Module> module = Handles<Module>::get(handle);
  if (module->context != &current()) abortBecause("a module was used while another device was current");
  return module;
}

std::shared_ptr<Function> functionOf(hipFunction_t handle) {
  std::shared_ptr<Function> function = Handles<Function>::get(handle);
  moduleOf(reinterpret_cast<hipModule_t>(function->module));
  return function;
}

}  // namespace

void pka::stand_in::launch(hipFunction_t function, hipStream_t stream, const LaunchRequest& request) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(std::uint64_t{request.grid[axis]} * request.block[axis] <= UINT32_MAX, hipErrorInvalidConfiguration);
  }
  readDynamicSharedSize(*Handles<Function>::get(function), request);
  streamOf(stream)->submit(launchCommand(*Handles<Function>::get(function), current(), request));
}

extern "C" {

hipError_t hipMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return call(__func__,
              [&] { current().requireAlive(), *freeBytes = freeMemory(current()), *totalBytes = totalMemory(); });
}

hipError_t hipMalloc(void** pointer, size_t bytes) {
  return call(__func__, [&] { *pointer = allocate(current(), MemoryKind::Device, bytes); });
}

hipError_t hipMallocManaged(void** pointer, size_t bytes, unsigned flags) {
  return call(__func__, [&] {
    require(flags == hipMemAttachGlobal || flags == hipMemAttachHost);
    *pointer = allocate(current(), MemoryKind::Managed, bytes);
  });
}

hipError_t hipHostMalloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return call(__func__, [&] { *pointer = allocate(current(), MemoryKind::Pinned, bytes); });
}

hipError_t hipFree(void* pointer) {
  return call(__func__, [&] { release(current(), pointer, false); }, CallKind::CleanUp);
}

hipError_t hipHostFree(void* pointer) {
  return call(__func__, [&] { release(current(), pointer, true); }, CallKind::CleanUp);
}

hipError_t hipHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return call(__func__, [&] {
    try {
      registerHostMemory(current(), pointer, bytes);
    } catch (const Refusal& refusal) {
      if (refusal.code == kAlreadyRegistered)
        abortBecause("the runtime loses track of memory that is registered twice");
      throw;
    }
  });
}

hipError_t hipHostUnregister(void* pointer) {
  return call(__func__, [&] { unregisterHostMemory(current(), pointer); }, CallKind::CleanUp);
}

hipError_t hipHostGetDevicePointer(void** mapped, void* pointer, unsigned flags) {
  return call(__func__, [&] { require(flags == 0), *mapped = mappedAddress(pointer); });
}

hipError_t hipMemGetAddressRange(hipDeviceptr_t* start, size_t* bytes, hipDeviceptr_t pointer) {
  return call(__func__, [&] {
    const std::shared_ptr<Allocation> memory = findAllocation(pointer);
    require(memory != nullptr, kNotFound);
    *start = memory->start;
    *bytes = memory->bytes;
  });
}

hipError_t hipPointerGetAttribute(void* value, hipPointer_attribute attribute, hipDeviceptr_t pointer) {
  return call(__func__, [&] {
    const std::shared_ptr<Allocation> memory = findAllocation(pointer);
    require(attribute == HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL && memory != nullptr);
    *static_cast<int*>(value) = memory->context->device;
  });
}

hipError_t hipMemcpyAsync(void* dst, const void* src, size_t bytes, hipMemcpyKind kind, hipStream_t stream) {
  return call(__func__, [&] {
    require(kind == hipMemcpyDefault, kNotSupported);
    streamOf(stream)->submit(copyRowCommand(dst, src, bytes));
  });
}

hipError_t hipMemcpy2DAsync(void* dst, size_t dstPitch, const void* src, size_t srcPitch, size_t width, size_t rows,
                            hipMemcpyKind kind, hipStream_t stream) {
  return call(__func__, [&] {
    require(std::min(dstPitch, srcPitch) >= width, hipErrorInvalidPitchValue);
    checkSide(dst, kind, kind == hipMemcpyHostToDevice || kind == hipMemcpyDeviceToDevice);
    checkSide(src, kind, kind == hipMemcpyDeviceToHost || kind == hipMemcpyDeviceToDevice);
    if (!reaches(dst, src) || !reaches(src, dst)) return;
    streamOf(stream)->submit(
        copyCommand({.dst = {dst, dstPitch}, .src = {const_cast<void*>(src), srcPitch}, .extent = {width, rows, 1}}));
  });
}

hipError_t hipMemsetD8Async(hipDeviceptr_t dst, unsigned char value, size_t count, hipStream_t stream) {
  return fill(__func__, dst, value, count, stream);
}

hipError_t hipMemsetD16Async(hipDeviceptr_t dst, unsigned short value, size_t count, hipStream_t stream) {
  return fill(__func__, dst, value, count, stream);
}

hipError_t hipMemsetD32Async(hipDeviceptr_t dst, int value, size_t count, hipStream_t stream) {
  return fill(__func__, dst, value, count, stream);
}

hipError_t hipModuleLoadData(hipModule_t* module, const void* data) {
  return call(__func__, [&] {
    const pka::image::Bytes code = imageAt(data);
    pka::image::Description description = describeImage(code);
    checkHeader(code);
    Handles<Module>::add(module, loadModule(current(), kHipTarget, std::move(description)));
    borrowedImages()[*module] = {code, {code.begin(), code.end()}};
  });
}

hipError_t hipModuleUnload(hipModule_t module) {
  const auto unload = [&] {
    moduleOf(module);
    const BorrowedImage image = std::move(borrowedImages().extract(module).mapped());
    if (!std::ranges::equal(image.original, image.copy)) abortBecause("an image did not outlive its module");
    unloadModule(current(), module);
  };
  return call(__func__, unload, CallKind::CleanUp);
}

hipError_t hipModuleGetFunction(hipFunction_t* function, hipModule_t module, const char* symbol) {
  return call(__func__, [&] { Handles<Function>::add(function, findFunction(*moduleOf(module), symbol)); });
}

hipError_t hipModuleGetGlobal(hipDeviceptr_t* pointer, size_t* bytes, hipModule_t module, const char* symbol) {
  return call(__func__, [&] {
    const std::span<std::byte> variable = findVariable(*moduleOf(module), symbol);
    *pointer = variable.data();
    *bytes = variable.size();
  });
}

hipError_t hipFuncGetAttribute(int* value, hipFunction_attribute attribute, hipFunction_t function) {
  return call(__func__, [&] { *value = functionAttribute(*functionOf(function), attribute); });
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, hipFunction_t function, int threads,
                                                              size_t shared) {
  return call(__func__, [&] { *blocks = occupancy(*functionOf(function), threads, shared); });
}

hipError_t hipGraphAddKernelNode(hipGraphNode_t* node, hipGraph_t graph, const hipGraphNode_t* after, size_t count,
                                 const hipKernelNodeParams* with) {
  return call(__func__, [&] {
    const LaunchRequest request{{with->gridDim.x, with->gridDim.y, with->gridDim.z},
                                {with->blockDim.x, with->blockDim.y, with->blockDim.z},
                                with->sharedMemBytes,
                                with->kernelParams,
                                with->extra,
                                HIP_LAUNCH_PARAM_END};
    const std::shared_ptr<Function> function = functionOf(static_cast<hipFunction_t>(with->func));
    addNode(node, graph, after, count, launchCommand(*function, current(), request));
  });
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned gridX, unsigned gridY, unsigned gridZ,
                                 unsigned blockX, unsigned blockY, unsigned blockZ, unsigned shared, hipStream_t stream,
                                 void** params, void** extra) {
  return call(__func__, [&] {
    launch(function, stream,
           {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared, params, extra, HIP_LAUNCH_PARAM_END});
  });
}

}  // extern "C"

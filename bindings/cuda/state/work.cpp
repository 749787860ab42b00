#include "state/work.h"

#include <algorithm>
#include <cstring>
#include <set>
#include <utility>

#include "state/capture.h"
#include "state/nvidia.h"

namespace pka::cudart {
namespace {

// CUDA returns from an upload of this size before the data has arrived.
constexpr std::size_t kSmallUploadBytes = 64 << 10;

std::uint64_t product(const std::uint32_t (&axes)[3]) { return std::uint64_t{axes[0]} * axes[1] * axes[2]; }

// pka has one code for every configuration that does not fit. CUDA 13 calls most of them an invalid value.
[[noreturn]] void refuseConfig(const Kernel& kernel, const pkaLaunchConfig_t& config) {
  const std::string reason = pkaGetLastErrorMessage();
  const auto threads = static_cast<std::int64_t>(product(config.block));
  if (threads > kernel.maxThreads && threads * kernel.attribute(PKA_KERNEL_REGISTERS) > kRegistersPerBlock) {
    fail(cudaErrorLaunchOutOfResources, reason);
  }
  if (threads == 0 || threads > kernel.maxThreads) fail(cudaErrorInvalidValue, reason);
  if ((config.flags & PKA_LAUNCH_COOPERATIVE) != 0) fail(cudaErrorCooperativeLaunchTooLarge, reason);
  fail(config.cluster[0] != 0 ? cudaErrorInvalidClusterSize : cudaErrorInvalidValue, reason);
}

void checkLaunch(pkaResult_t result, const Kernel& kernel, const pkaLaunchConfig_t& config) {
  if (result == PKA_ERROR_INVALID_LAUNCH_CONFIG) refuseConfig(kernel, config);
  check(result);
}

void checkForCuda(const Kernel& kernel, const pkaLaunchConfig_t& config, void* const* arguments) {
  const auto name = [&] { return outputOf(pkaKernelGetString, kernel.handle, PKA_KERNEL_NAME); };
  if (config.grid[0] == 0 || config.grid[1] == 0 || config.grid[2] == 0) [[unlikely]] {
    fail(cudaErrorInvalidValue, name(), ": the grid is ", config.grid[0], " x ", config.grid[1], " x ", config.grid[2],
         ", but each axis needs at least 1 block; skip a launch that has nothing to do");
  }
  if (product(config.block) > kMostThreads) [[unlikely]] {
    fail(cudaErrorInvalidValue, name(), ": the block has ", product(config.block), " threads, but the limit is ",
         kMostThreads);
  }
  if (const std::size_t most = kernel.maxDynamicSharedBytes.load(std::memory_order_relaxed); config.sharedBytes > most)
      [[unlikely]] {
    fail(cudaErrorInvalidValue, name(), ": the launch asks for ", config.sharedBytes,
         " bytes of dynamic shared memory, but the kernel may have ", most,
         "; cudaFuncAttributeMaxDynamicSharedMemorySize raises that to at most ",
         kernel.attribute(PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES));
  }
  if (arguments == nullptr && !kernel.parameters.empty()) [[unlikely]] {
    fail(cudaErrorInvalidValue, name(), ": the list of arguments is null, but the kernel takes ",
         kernel.parameters.size());
  }
}

pkaArg_t withValue(pkaArg_t argument, const void* value) {
  if (argument.type == PKA_ARG_BYTES) {
    argument.value = reinterpret_cast<std::uintptr_t>(value);
  } else if (argument.size == 4) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, value, sizeof bits);
    argument.value = bits;
  } else {
    std::memcpy(&argument.value, value, sizeof argument.value);
  }
  return argument;
}

bool isEmpty(const std::size_t (&extent)[3]) { return extent[0] == 0 || extent[1] == 0 || extent[2] == 0; }

// One side of a copy or fill.
struct Side {
  std::shared_ptr<Allocation> memory;  // null if the program does not have it from this library
  cudaMemoryType type;

  [[nodiscard]] bool isPageable() const { return type == cudaMemoryTypeUnregistered; }
  [[nodiscard]] bool hostCanAccess() const { return type != cudaMemoryTypeDevice; }
  [[nodiscard]] bool isOn(const Device& device) const {
    return memory && (&memory->device == &device || hostCanAccess());
  }
};

// Replaces the region's pointer by its buffer, if it has one, so that pka can reach another device's memory.
Side locate(pkaRegion_t& region, bool mustBeOnDevice, Device& device, const char* what) {
  if (region.pointer == nullptr) fail(cudaErrorInvalidValue, what, " is null");
  if (std::shared_ptr<Allocation> memory = findAllocation(region.pointer)) {
    region.buffer = memory->buffer.get();
    region.offset += memory->offsetOf(std::exchange(region.pointer, nullptr));
    const cudaMemoryType type = memory->type();
    return {std::move(memory), type};
  }
  const cudaMemoryType type = device.sharesStreams ? nvidia::memoryTypeAt(region.pointer) : cudaMemoryTypeUnregistered;
  if (type != cudaMemoryTypeUnregistered || !mustBeOnDevice) return {nullptr, type};
  // It may be a variable whose address a kernel has given out, or a buffer that the program has made with pka's own
  // API.
  findLoadedVariables(device);
  pkaBuffer_t buffer = nullptr;
  std::size_t offset = 0;
  if (pkaBufferFromPointer(&buffer, &offset, device.handle, region.pointer) != PKA_SUCCESS) {
    fail(cudaErrorInvalidValue, what, ", ", region.pointer,
         ", is not device memory; was it freed, or is the direction wrong?");
  }
  return {nullptr,
          outputOf(pkaBufferGetAttribute, buffer, PKA_BUFFER_FLAGS) == 0 ? cudaMemoryTypeDevice : cudaMemoryTypeHost};
}

void checkKind(cudaMemcpyKind kind) {
  if (static_cast<unsigned>(kind) > cudaMemcpyDefault)
    fail(cudaErrorInvalidMemcpyDirection, kind, " is not a cudaMemcpyKind");
}

std::array<Side, 2> locateBoth(pkaCopyDesc_t& box, cudaMemcpyKind kind, Device& device) {
  const bool isOnDevice = kind == cudaMemcpyDeviceToDevice;
  return {locate(box.dst, isOnDevice || kind == cudaMemcpyHostToDevice, device, "the destination"),
          locate(box.src, isOnDevice || kind == cudaMemcpyDeviceToHost, device, "the source")};
}

bool isSamePlace(const pkaRegion_t& a, const pkaRegion_t& b) {
  return a.buffer == b.buffer && a.pointer == b.pointer && a.offset == b.offset && a.rowPitch == b.rowPitch &&
         a.slicePitch == b.slicePitch;
}

bool rowsOverlap(const pkaCopyDesc_t& box) {
  const std::size_t distance = std::max(box.dst.offset, box.src.offset) - std::min(box.dst.offset, box.src.offset);
  return box.dst.buffer != nullptr && box.dst.buffer == box.src.buffer && box.extent[1] == 1 && box.extent[2] == 1 &&
         distance < box.extent[0];
}

// pka refuses a copy that overlaps itself. CUDA leaves its result undefined, but programs shift arrays that way.
OwnedBuffer moveSourceAside(pkaCopyDesc_t& box, Stream& stream) {
  OwnedBuffer scratch;
  stream.submit([&](pkaQueue_t queue) {
    scratch.reset(outputOf(pkaBufferCreateOnQueue, box.extent[0], 0, queue));
    check(pkaBufferCopy(scratch.get(), 0, box.src.buffer, box.src.offset, box.extent[0], queue));
  });
  box.src = {scratch.get()};
  return scratch;
}

// cudaMemcpy first waits for the stream. It returns before a small upload has arrived, unless a stream could tell.
void upload(const pkaCopyDesc_t& box, const Side& to, Form form, Stream& stream) {
  const auto write = [&](pkaQueue_t queue) {
    const auto* from = static_cast<const std::byte*>(box.src.pointer) + box.src.offset;
    check(pkaBufferWrite(box.dst.buffer, box.dst.offset, from, box.extent[0], queue));
  };
  if (form == Form::Asynchronous) return stream.submit(write);
  if (box.extent[0] > kSmallUploadBytes || to.hostCanAccess() || hasNonBlockingStreams(stream.device)) {
    stream.submit(write);
    return stream.synchronize();
  }
  stream.awaitAllButUploads();
  stream.submit(write);
  stream.noteUpload();
}

// A synchronous copy between devices is ordered with the default streams of both.
bool awaitOtherDevice(const Side& side, const Stream& stream) {
  if (!side.memory || side.isOn(stream.device)) return false;
  legacyStreamOf(side.memory->device).synchronize();
  return true;
}

template <typename Box>
void transfer(pkaResult_t (*enqueue)(const Box*, pkaQueue_t), Box& box, bool waits, Stream& stream) {
  const auto submit = [&](pkaQueue_t queue) { check(enqueue(&box, queue)); };
  box.structSize = sizeof box;
  box.flags = waits ? PKA_TRANSFER_BLOCKING : 0;
  if (waits) return stream.submitAndWait(submit);
  stream.submit(submit);
}

template <typename Function>
void enqueueOnce(Function function, Stream& stream) {
  auto owned = std::make_unique<Function>(std::move(function));
  const pkaHostFunction_t run = [](void* data, pkaResult_t status) {
    const std::unique_ptr<Function> once(static_cast<Function*>(data));
    isInHostFunction = true;
    (*once)(status);
    isInHostFunction = false;
  };
  stream.submit([&](pkaQueue_t queue) { check(pkaLaunchHostFunction(run, owned.get(), queue)); });
  std::ignore = owned.release();
}

}  // namespace

pkaLaunchConfig_t launchConfig(const dim3& grid, const dim3& block, std::size_t sharedBytes) {
  return {sizeof(pkaLaunchConfig_t),
          {grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          static_cast<std::uint32_t>(std::min<std::size_t>(sharedBytes, UINT32_MAX))};
}

void launch(const void* stub, const pkaLaunchConfig_t& config, void* const* arguments, Stream& stream) {
  if (stream.isRecorded) [[unlikely]] {
    return capture(launchWork(stub, config, arguments, stream.device), stream);
  }
  const Kernel& kernel = kernelOf(stream.device, stub);
  checkForCuda(kernel, config, arguments);
  const auto count = static_cast<std::uint32_t>(kernel.parameters.size());
  std::array<pkaArg_t, 32> few;
  std::vector<pkaArg_t> many(count > few.size() ? count : 0);
  pkaArg_t* const list = many.empty() ? few.data() : many.data();
  for (std::uint32_t i = 0; i < count; ++i) list[i] = withValue(kernel.parameters[i], arguments[i]);
  stream.submit([&](pkaQueue_t queue) {
    checkLaunch(pkaLaunchKernel(kernel.handle, &config, list, count, queue), kernel, config);
  });
}

pkaRegion_t regionOf(const cudaPitchedPtr& memory, const cudaPos& position, const cudaExtent& extent,
                     cudaError_t ifTooNarrow) {
  const bool hasRows = extent.height > 1 || extent.depth > 1;
  if (hasRows && position.x + extent.width > memory.pitch) {
    fail(ifTooNarrow, "the rows end at byte ", position.x + extent.width, ", but their pitch is ", memory.pitch);
  }
  if (extent.depth > 1 && position.y + extent.height > memory.ysize) {
    fail(cudaErrorInvalidValue, "the slices end at row ", position.y + extent.height, ", but their ysize is ",
         memory.ysize);
  }
  const size_t slicePitch = memory.pitch * memory.ysize;
  return {nullptr, memory.ptr, position.z * slicePitch + position.y * memory.pitch + position.x,
          hasRows ? memory.pitch : 0, extent.depth > 1 ? slicePitch : 0};
}

pkaCopyDesc_t describeCopy(const cudaMemcpy3DParms& box) {
  if (box.srcArray != nullptr || box.dstArray != nullptr)
    fail(cudaErrorInvalidValue, "pka has no CUDA arrays; srcArray and dstArray must be null");
  return {0,
          0,
          regionOf(box.dstPtr, box.dstPos, box.extent, cudaErrorInvalidPitchValue),
          regionOf(box.srcPtr, box.srcPos, box.extent, cudaErrorInvalidPitchValue),
          {box.extent.width, box.extent.height, box.extent.depth}};
}

bool copy(pkaCopyDesc_t box, cudaMemcpyKind kind, Form form, Stream& stream) {
  if (stream.isRecorded && form == Form::Asynchronous) {
    capture(copyWork(box, kind, stream.device), stream);
    return false;
  }
  if (isEmpty(box.extent)) return false;
  checkKind(kind);
  Device& device = stream.device;
  const std::array sides = locateBoth(box, kind, device);
  const Side& to = sides[0];
  const Side& from = sides[1];
  if (isSamePlace(box.dst, box.src)) return false;

  const bool isPageable =
      (to.isPageable() || from.isPageable()) && (form == Form::Synchronous || !stream.isCapturing());
  // With cudaMemcpyDefault, what seems to be pageable may be device memory that only pka or the driver knows.
  const bool isPlain = isPageable && box.extent[1] == 1 && box.extent[2] == 1 && kind != cudaMemcpyDefault;
  if (isPlain && to.isOn(device)) {
    upload(box, to, form, stream);
    return false;
  }
  if (isPlain && from.isOn(device)) {
    void* const host = static_cast<std::byte*>(const_cast<void*>(box.dst.pointer)) + box.dst.offset;
    stream.submitAndWait(
        [&](pkaQueue_t queue) { check(pkaBufferRead(host, box.src.buffer, box.src.offset, box.extent[0], queue)); });
    return true;
  }
  bool waits = isPageable;
  if (form == Form::Synchronous) {
    for (const Side* side : {&to, &from}) waits = awaitOtherDevice(*side, stream) || side->hostCanAccess() || waits;
  }
  const OwnedBuffer scratch = rowsOverlap(box) && !stream.isCapturing() ? moveSourceAside(box, stream) : nullptr;
  transfer(pkaMemoryCopyBox, box, waits, stream);
  return waits && to.hostCanAccess();
}

void fill(pkaFillDesc_t box, Form form, Stream& stream) {
  if (stream.isRecorded) return capture(fillWork(box, stream.device), stream);
  if (isEmpty(box.extent)) return;
  const Side to = locate(box.dst, true, stream.device, "the memory to fill");
  // CUDA fills another device's memory too, without peer access.
  if (to.memory && !to.isOn(stream.device) && form == Form::Synchronous) {
    return transfer(pkaMemoryFillBox, box, true, legacyStreamOf(to.memory->device));
  }
  transfer(pkaMemoryFillBox, box, form == Form::Synchronous && to.hostCanAccess(), stream);
}

void callOnHost(cudaHostFn_t function, void* data, Stream& stream) {
  if (stream.isRecorded) return capture(hostWork(function, data), stream);
  if (stream.device.sharesStreams && stream.isCapturing())
    return nvidia::call("cuLaunchHostFunc", stream.native(), function, data);
  enqueueOnce(
      [=](pkaResult_t status) {
        if (status == PKA_SUCCESS) function(data);
      },
      stream);
}

void callBack(cudaStreamCallback_t callback, cudaStream_t handle, void* data, Stream& stream) {
  if (stream.isCapturing())
    fail(cudaErrorStreamCaptureUnsupported, "a callback cannot be captured; use cudaLaunchHostFunc");
  enqueueOnce(
      [=, &device = stream.device](pkaResult_t status) {
        const cudaError_t fault = device.fault() != cudaSuccess ? device.fault() : cudaErrorLaunchFailure;
        callback(handle, status == PKA_SUCCESS ? cudaSuccess : fault, data);
      },
      stream);
}

Work launchWork(const void* stub, const pkaLaunchConfig_t& config, void* const* arguments, Device& device) {
  const Kernel& kernel = kernelOf(device, stub);
  checkForCuda(kernel, config, arguments);
  auto call = std::make_shared<KernelCall>(KernelCall{stub, config});
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const auto* value = static_cast<const std::byte*>(arguments[i]);
    call->addresses.push_back(call->values.emplace_back(value, value + kernel.parameters[i].size).data());
    call->arguments.push_back(withValue(kernel.parameters[i], call->addresses.back()));
  }
  pkaLaunch_t created = nullptr;
  const auto count = static_cast<std::uint32_t>(call->arguments.size());
  checkLaunch(pkaLaunchCreate(&created, kernel.handle, &config, call->arguments.data(), count), kernel, config);
  const std::shared_ptr<pkaLaunch_st> prepared(created, Destroy<pkaLaunchDestroy>());
  return {cudaGraphNodeTypeKernel, [prepared](pkaQueue_t queue) { check(pkaLaunchSubmit(prepared.get(), queue)); },
          std::move(call), 1};
}

Work copyWork(pkaCopyDesc_t box, cudaMemcpyKind kind, Device& device) {
  checkKind(kind);
  if (isEmpty(box.extent)) return {cudaGraphNodeTypeMemcpy};
  const std::array keptAlive = locateBoth(box, kind, device);
  if (isSamePlace(box.dst, box.src)) return {cudaGraphNodeTypeMemcpy};
  box.structSize = sizeof box;
  return {cudaGraphNodeTypeMemcpy, [box, keptAlive](pkaQueue_t queue) { check(pkaMemoryCopyBox(&box, queue)); }};
}

Work fillWork(pkaFillDesc_t box, Device& device) {
  if (isEmpty(box.extent)) return {cudaGraphNodeTypeMemset};
  const Side keptAlive = locate(box.dst, true, device, "the memory to fill");
  const std::string pattern(static_cast<const char*>(box.pattern), box.patternBytes);
  box.structSize = sizeof box;
  return {cudaGraphNodeTypeMemset, [box, pattern, keptAlive](pkaQueue_t queue) mutable {
            box.pattern = pattern.data();
            check(pkaMemoryFillBox(&box, queue));
          }};
}

// A graph's launches may outlast the graph, so each different call is kept for good.
Work hostWork(cudaHostFn_t function, void* data) {
  using Call = std::pair<std::uintptr_t, void*>;
  struct Calls {
    std::mutex mutex;
    std::set<Call> all;
  };
  const std::lock_guard lock(forever<Calls>().mutex);
  const Call* call = &*forever<Calls>().all.emplace(reinterpret_cast<std::uintptr_t>(function), data).first;
  const pkaHostFunction_t run = [](void* kept, pkaResult_t status) {
    const auto [address, argument] = *static_cast<const Call*>(kept);
    isInHostFunction = true;
    if (status == PKA_SUCCESS) reinterpret_cast<cudaHostFn_t>(address)(argument);
    isInHostFunction = false;
  };
  return {cudaGraphNodeTypeHost,
          [=](pkaQueue_t queue) { check(pkaLaunchHostFunction(run, const_cast<Call*>(call), queue)); }};
}

}  // namespace pka::cudart

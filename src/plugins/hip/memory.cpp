// HIP's allocations, copies and fills.
#include <cstring>
#include <map>
#include <mutex>

#include "plugins/common/cuda_like/thread_state.h"

namespace pka::vendor {
namespace {

DevicePointer address(void* pointer) { return reinterpret_cast<DevicePointer>(pointer); }

template <typename Element>
Element patternOf(const pkaPluginFill_t& fill) {
  Element value{};
  std::memcpy(&value, fill.pattern, sizeof value);
  return value;
}

// Asking for the memory's type instead would crash ROCm 5 on ordinary host memory.
bool isKnownToRuntime(void* pointer) {
  DevicePointer start{};
  std::size_t bytes = 0;
  const auto outcome = api.getAddressRange(&start, &bytes, address(pointer));
  if (outcome.ok()) return true;
  cuda_like::logFailure(outcome, PKA_LOG_DEBUG);
  forgetLastError();
  return false;
}

bool countsAsDevice(const pkaPluginRegion_t& region) {
  if (region.memory == PKA_MEMORY_UNKNOWN) return isKnownToRuntime(region.pointer);
  return region.memory == PKA_MEMORY_DEVICE || region.memory == PKA_MEMORY_MANAGED;
}

// Whether the region is host memory or `device`'s. If it is another GPU's, `owner` becomes that GPU.
bool isNear(const pkaPluginRegion_t& region, int device, int& owner) {
  if (region.memory == PKA_MEMORY_MANAGED || !countsAsDevice(region)) return true;
  const Outcome outcome =
      api.getPointerAttribute(&owner, HIP_POINTER_ATTRIBUTE_DEVICE_ORDINAL, address(region.pointer));
  if (cuda_like::failedWith(kInvalidValue, outcome)) owner = -1;
  return owner == device;
}

// hipMemcpy2DAsync reaches another GPU's memory only over a peer link, and only if the other side is the current GPU's
// own. In any other case it reports success and copies nothing.
bool reachesBothSides(const pkaPluginCopy_t& copy) {
  int current = 0;
  cuda_like::check(api.getCurrent(&current));
  int dstOwner = -1;
  int srcOwner = -1;
  const bool dstIsNear = isNear(copy.dst, current, dstOwner);
  if (dstIsNear == isNear(copy.src, current, srcOwner)) return dstIsNear;
  const int peer = dstIsNear ? srcOwner : dstOwner;
  int linked = 0;
  if (peer >= 0 && (dstIsNear ? copy.dst : copy.src).memory == PKA_MEMORY_DEVICE) {
    cuda_like::check(api.deviceCanAccessPeer(&linked, current, peer));
  }
  return linked != 0;
}

// The ranges that pka has registered, as their ends by their starts. ROCm accepts a second registration of the same
// memory, and then loses track of both.
struct Registrations {
  std::mutex mutex;
  std::map<const char*, const char*> ends;
};

Registrations& registrations() {
  static auto* const instance = new Registrations;
  return *instance;
}

}  // namespace

// The numbers for the kinds of memory differ between releases, so this does not tell device memory from pinned.
std::uint32_t kindOfMemory(const void* pointer, std::size_t /*bytes*/, DeviceId /*device*/, Context context) {
  const cuda_like::CurrentContext current(context);
  return isKnownToRuntime(const_cast<void*>(pointer)) ? PKA_MEMORY_UNKNOWN : PKA_MEMORY_PAGEABLE;
}

Outcome allocate(void** pointer, std::uint32_t memory, std::size_t bytes) {
  switch (memory) {
    case PKA_MEMORY_PINNED:
      return api.allocatePinned(pointer, bytes, hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent);
    case PKA_MEMORY_MANAGED:
      return api.allocateManaged(pointer, bytes, hipMemAttachGlobal);
    default:
      return api.allocateDevice(pointer, bytes);
  }
}

Outcome release(void* pointer, std::uint32_t memory) {
  return memory == PKA_MEMORY_PINNED ? api.freePinned(pointer) : api.freeDevice(pointer);
}

Outcome registerHostMemory(void* memory, std::size_t bytes) {
  auto* const start = static_cast<char*>(memory);
  auto& [mutex, ends] = registrations();
  const std::lock_guard lock(mutex);
  const auto next = ends.lower_bound(start + bytes);
  const bool overlapsOwn = next != ends.begin() && std::prev(next)->second > start;
  if (overlapsOwn || isKnownToRuntime(start) || isKnownToRuntime(start + bytes - 1)) {
    return {kAlreadyRegistered, api.hostRegister.name};
  }
  const auto added = ends.emplace_hint(next, start, start + bytes);
  const Outcome outcome = api.hostRegister(start, bytes, kRegisterPortableAndMapped);
  if (!outcome.ok()) ends.erase(added);
  return outcome;
}

Outcome unregisterHostMemory(void* memory) {
  const Outcome outcome = api.hostUnregister(memory);
  const std::lock_guard lock(registrations().mutex);
  registrations().ends.erase(static_cast<const char*>(memory));
  return outcome;
}

Outcome getMappedAddress(void** devicePointer, void* hostMemory) {
  return api.getMappedAddress(devicePointer, hostMemory, 0);
}

Outcome copyRow(void* dst, const void* src, std::size_t bytes, Stream stream) {
  return api.copyRow(dst, src, bytes, hipMemcpyDefault, stream);
}

// One slice at a time, because the 3D calls' structs changed between releases. The direction is spelled out, because
// with hipMemcpyDefault ROCm 5 applies an offset into pinned memory twice.
Outcome copyBox(const pkaPluginCopy_t& copy, Stream stream) {
  if (copy.extent[2] > 1) return {kNotSupported};
  const bool toDevice = countsAsDevice(copy.dst);
  const bool fromDevice = countsAsDevice(copy.src);
  if ((!toDevice && !fromDevice) || !reachesBothSides(copy)) return {kNotSupported};
  const hipMemcpyKind kind = !toDevice    ? hipMemcpyDeviceToHost
                             : fromDevice ? hipMemcpyDeviceToDevice
                                          : hipMemcpyHostToDevice;
  Outcome outcome = api.copyRows(copy.dst.pointer, copy.dst.rowPitch, copy.src.pointer, copy.src.rowPitch,
                                 copy.extent[0], copy.extent[1], kind, stream);
  if (outcome.status == hipErrorInvalidPitchValue) outcome.status = kNotSupported;
  return outcome;
}

Outcome fillRows(const pkaPluginFill_t& fill, Stream stream) {
  const std::size_t count = fill.extent[0] / fill.patternBytes;
  switch (fill.patternBytes) {
    case 1:
      return api.fillRow8(address(fill.dst.pointer), fill.pattern[0], count, stream);
    case 2:
      return api.fillRow16(address(fill.dst.pointer), patternOf<std::uint16_t>(fill), count, stream);
    default:
      return api.fillRow32(address(fill.dst.pointer), patternOf<std::int32_t>(fill), count, stream);
  }
}

}  // namespace pka::vendor

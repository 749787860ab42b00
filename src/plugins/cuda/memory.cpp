// CUDA's allocations, copies and fills.
#include <cstring>

#include "plugins/common/cuda_like/status.h"
#include "plugins/cuda/extensions.h"

namespace pka::vendor {
namespace {

CUdeviceptr address(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

template <typename Element, typename FillRow, typename FillRows>
Outcome fillWith(const FillRow& row, const FillRows& rows, const pkaPluginFill_t& fill, Stream stream) {
  Element value{};
  std::memcpy(&value, fill.pattern, sizeof value);
  const std::size_t count = fill.extent[0] / sizeof value;
  if (fill.extent[1] == 1) return row(address(fill.dst.pointer), value, count, stream);
  return rows(address(fill.dst.pointer), fill.dst.rowPitch, value, count, fill.extent[1], stream);
}

}  // namespace

// This call needs no current context, and gives zeros for an address that the driver does not know.
std::uint32_t kindOfMemory(const void* pointer, std::size_t bytes, DeviceId device, Context context) {
  unsigned type = 0;
  unsigned isManaged = 0;
  int ordinal = -1;
  Context owner = nullptr;
  CUdeviceptr start = 0;
  std::size_t size = 0;
  std::array keys{CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
                  CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_CONTEXT,
                  CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
  std::array<void*, keys.size()> values{&type, &isManaged, &ordinal, &owner, &start, &size};
  // Asking for the type alone is quicker.
  cuda_like::check(api.getPointerAttributes(1, keys.data(), values.data(), address(pointer)));
  if (type == 0) return PKA_MEMORY_PAGEABLE;
  cuda_like::check(api.getPointerAttributes(keys.size(), keys.data(), values.data(), address(pointer)));
  // Memory from a pool, or mapped by hand, belongs to no context.
  const bool isOwn =
      type == CU_MEMORYTYPE_DEVICE && isManaged == 0 && ordinal == device && (owner == context || owner == nullptr);
  return isOwn && address(pointer) - start + bytes <= size ? PKA_MEMORY_DEVICE : PKA_MEMORY_UNKNOWN;
}

Outcome allocate(void** pointer, std::uint32_t memory, std::size_t bytes) {
  if (memory == PKA_MEMORY_PINNED) {
    return api.allocatePinned(pointer, bytes, CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
  }
  CUdeviceptr start = 0;
  const Outcome outcome = memory == PKA_MEMORY_MANAGED ? api.allocateManaged(&start, bytes, CU_MEM_ATTACH_GLOBAL)
                                                       : api.allocateDevice(&start, bytes);
  *pointer = reinterpret_cast<void*>(start);
  return outcome;
}

Outcome release(void* pointer, std::uint32_t memory) {
  return memory == PKA_MEMORY_PINNED ? api.freePinned(pointer) : api.freeDevice(address(pointer));
}

Outcome registerHostMemory(void* memory, std::size_t bytes) {
  return api.hostRegister(memory, bytes, kRegisterPortableAndMapped);
}

Outcome unregisterHostMemory(void* memory) { return api.hostUnregister(memory); }

Outcome getMappedAddress(void** devicePointer, void* hostMemory) {
  CUdeviceptr mapped = 0;
  const Outcome outcome = api.getMappedAddress(&mapped, hostMemory, 0);
  *devicePointer = reinterpret_cast<void*>(mapped);
  return outcome;
}

Outcome copyRow(void* dst, const void* src, std::size_t bytes, Stream stream) {
  return api.copyRow(address(dst), address(src), bytes, stream);
}

CUDA_MEMCPY3D describeCopy(const pkaPluginCopy_t& copy) {
  CUDA_MEMCPY3D box{};
  box.srcMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.srcDevice = address(copy.src.pointer);
  box.srcPitch = copy.src.rowPitch;
  box.srcHeight = copy.src.slicePitch / copy.src.rowPitch;
  box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
  box.dstDevice = address(copy.dst.pointer);
  box.dstPitch = copy.dst.rowPitch;
  box.dstHeight = copy.dst.slicePitch / copy.dst.rowPitch;
  box.WidthInBytes = copy.extent[0];
  box.Height = copy.extent[1];
  box.Depth = copy.extent[2];
  return box;
}

// The 3D call serves one slice too, because the 2D call may refuse pitches that cuMemAllocPitch did not choose.
Outcome copyBox(const pkaPluginCopy_t& copy, Stream stream) {
  const CUDA_MEMCPY3D box = describeCopy(copy);
  return api.copyBox(&box, stream);
}

Outcome fillRows(const pkaPluginFill_t& fill, Stream stream) {
  switch (fill.patternBytes) {
    case 1:
      return fillWith<std::uint8_t>(api.fillRow8, api.fillRows8, fill, stream);
    case 2:
      return fillWith<std::uint16_t>(api.fillRow16, api.fillRows16, fill, stream);
    default:
      return fillWith<std::uint32_t>(api.fillRow32, api.fillRows32, fill, stream);
  }
}

}  // namespace pka::vendor

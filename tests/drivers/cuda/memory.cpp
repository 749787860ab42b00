// The stand-in libcuda: memory, copies and fills.
#include "drivers/engine/memory.h"

#include <cstring>

#include "drivers/cuda/front.h"

using namespace pka::stand_in;

namespace {

pkaPluginRegion_t regionOf(CUmemorytype type, CUdeviceptr start, size_t pitch, size_t height, size_t rows) {
  require(type == CU_MEMORYTYPE_UNIFIED && std::max<size_t>(height, 1) >= rows && pitch <= kMaxPitch);
  return {pointerTo(start), pitch, pitch * height};
}

Command boxCommand(const CUDA_MEMCPY3D& box) {
  require((box.srcXInBytes | box.srcY | box.srcZ | box.dstXInBytes | box.dstY | box.dstZ) == 0, kNotSupported);
  return copyCommand({.dst = regionOf(box.dstMemoryType, box.dstDevice, box.dstPitch, box.dstHeight, box.Height),
                      .src = regionOf(box.srcMemoryType, box.srcDevice, box.srcPitch, box.srcHeight, box.Height),
                      .extent = {box.WidthInBytes, box.Height, box.Depth}});
}

template <typename Element>
CUresult fill(const char* name, CUdeviceptr dst, size_t pitch, Element value, size_t count, size_t rows, CUstream on) {
  return call(name,
              [&] { streamOf(on)->submit(fillCommand(pointerTo(dst), pitch, value, sizeof value, count, rows)); });
}

}  // namespace

extern "C" {

CUresult cuMemGetInfo(size_t* freeBytes, size_t* totalBytes) {
  return call(__func__,
              [&] { current().requireAlive(), *freeBytes = freeMemory(current()), *totalBytes = totalMemory(); });
}

CUresult cuMemAlloc(CUdeviceptr* address, size_t bytes) {
  return call(__func__, [&] { *address = addressOf(allocate(current(), MemoryKind::Device, bytes)); });
}

CUresult cuMemAllocManaged(CUdeviceptr* address, size_t bytes, unsigned flags) {
  return call(__func__, [&] {
    require(flags == CU_MEM_ATTACH_GLOBAL || flags == CU_MEM_ATTACH_HOST);
    *address = addressOf(allocate(current(), MemoryKind::Managed, bytes));
  });
}

// libcuda's own header no longer declares these two under these names.
CUresult prefetch(CUdeviceptr, size_t, CUdevice, CUstream) __asm__("cuMemPrefetchAsync");
CUresult prefetch(CUdeviceptr /*address*/, size_t bytes, CUdevice /*place*/, CUstream stream) {
  return call("cuMemPrefetchAsync", [&] { streamOf(stream), require(bytes != 0); });
}

CUresult advise(CUdeviceptr, size_t, CUmem_advise, CUdevice) __asm__("cuMemAdvise");
CUresult advise(CUdeviceptr /*address*/, size_t bytes, CUmem_advise advice, CUdevice /*place*/) {
  return call("cuMemAdvise", [&] { current(), require(bytes != 0 && advice <= CU_MEM_ADVISE_UNSET_ACCESSED_BY); });
}

CUresult cuMemHostAlloc(void** pointer, size_t bytes, unsigned /*flags*/) {
  return call(__func__, [&] { *pointer = allocate(current(), MemoryKind::Pinned, bytes); });
}

CUresult cuMemFree(CUdeviceptr address) {
  return call(__func__, [&] { release(current(), pointerTo(address), false); }, CallKind::CleanUp);
}

CUresult cuMemFreeHost(void* pointer) {
  return call(__func__, [&] { release(current(), pointer, true); }, CallKind::CleanUp);
}

CUresult cuMemHostRegister(void* pointer, size_t bytes, unsigned /*flags*/) {
  return call(__func__, [&] { registerHostMemory(current(), pointer, bytes); });
}

CUresult cuMemHostUnregister(void* pointer) {
  return call(__func__, [&] { unregisterHostMemory(current(), pointer); }, CallKind::CleanUp);
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr* address, void* pointer, unsigned flags) {
  // Posing as CUDA 12, it is also a system that cannot use the host's address for registered memory.
  return call(__func__, [&] {
    current(), require(flags == 0), *address = addressOf(mappedAddress(pointer, driverVersion() < 13000));
  });
}

CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute* keys, void** values, CUdeviceptr pointer) {
  return call(__func__, [&] {
    const std::shared_ptr<Allocation> memory = findAllocation(pointerTo(pointer));
    const auto answer = [&](unsigned index, auto value) { std::memcpy(values[index], &value, sizeof value); };
    for (unsigned index = 0; index < count; ++index) {
      const bool isManaged = memory && memory->kind == MemoryKind::Managed;
      switch (keys[index]) {
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
          answer(index, !memory ? 0 : memory->isOnDevice() || isManaged ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
          break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED:
          answer(index, isManaged ? 1U : 0U);
          break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
          answer(index, memory ? memory->context->device : CU_DEVICE_INVALID);
          break;
        case CU_POINTER_ATTRIBUTE_CONTEXT:
          answer(index, addressOf(memory ? memory->context : nullptr));
          break;
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
          if (memory) answer(index, addressOf(memory->start));
          break;
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
          if (memory) answer(index, memory->bytes);
          break;
        default:
          require(false, kNotSupported);
      }
    }
  });
}

CUresult cuMemcpyAsync(CUdeviceptr dst, CUdeviceptr src, size_t bytes, CUstream stream) {
  return call(__func__, [&] { streamOf(stream)->submit(copyRowCommand(pointerTo(dst), pointerTo(src), bytes)); });
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D* box, CUstream stream) {
  return call(__func__, [&] { streamOf(stream)->submit(boxCommand(*box)); });
}

CUresult cuGraphAddMemcpyNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMCPY3D* box, CUcontext context) {
  return call(__func__, [&] { require(context != nullptr), addNode(node, graph, after, count, boxCommand(*box)); });
}

CUresult cuGraphAddMemsetNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS* rows, CUcontext context) {
  return call(__func__, [&] {
    require(context != nullptr && rows->elementSize <= 4);
    addNode(node, graph, after, count,
            fillCommand(pointerTo(rows->dst), rows->pitch, rows->value, rows->elementSize, rows->width, rows->height));
  });
}

CUresult cuMemsetD8Async(CUdeviceptr dst, unsigned char value, size_t count, CUstream stream) {
  return fill(__func__, dst, 0, value, count, 1, stream);
}

CUresult cuMemsetD16Async(CUdeviceptr dst, unsigned short value, size_t count, CUstream stream) {
  return fill(__func__, dst, 0, value, count, 1, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr dst, unsigned value, size_t count, CUstream stream) {
  return fill(__func__, dst, 0, value, count, 1, stream);
}

CUresult cuMemsetD2D8Async(CUdeviceptr dst, size_t pitch, unsigned char value, size_t count, size_t rows, CUstream on) {
  return fill(__func__, dst, pitch, value, count, rows, on);
}

CUresult cuMemsetD2D16Async(CUdeviceptr dst, size_t pitch, unsigned short value, size_t count, size_t rows,
                            CUstream on) {
  return fill(__func__, dst, pitch, value, count, rows, on);
}

CUresult cuMemsetD2D32Async(CUdeviceptr dst, size_t pitch, unsigned value, size_t count, size_t rows, CUstream on) {
  return fill(__func__, dst, pitch, value, count, rows, on);
}

}  // extern "C"

// Buffers, copies and fills.
#include "api/entry.h"
#include "core/base/sized_struct.h"
#include "core/transfer/advice.h"
#include "core/transfer/copy.h"
#include "core/transfer/fill.h"
#include "core/transfer/read_write.h"

using namespace pka;
using namespace pka::api;

namespace {

// Allows a null pointer if `bytes` is zero, since an empty buffer's address is null.
pkaRegion_t regionAt(const void* pointer, size_t bytes, const char* name) {
  static const char nothing = 0;
  return {nullptr, pointer == nullptr && bytes == 0 ? &nothing : required(pointer, name)};
}

}  // namespace

pkaResult_t pkaBufferCreate(pkaBuffer_t* buffer, pkaDevice_t device, size_t bytes, uint32_t flags) {
  return getHandle(buffer, "buffer", [&] { return Buffer::create(object<Device>(device), bytes, flags); });
}

pkaResult_t pkaBufferCreateOnQueue(pkaBuffer_t* buffer, size_t bytes, uint32_t flags, pkaQueue_t queue) {
  return getHandle(buffer, "buffer", [&] { return Buffer::createOnQueue(*object<Queue>(queue), bytes, flags); });
}

pkaResult_t pkaBufferCreatePitched(pkaBuffer_t* buffer, size_t* rowPitch, pkaDevice_t device, size_t widthBytes,
                                   size_t height, size_t depth, uint32_t flags) {
  return getHandle(buffer, "buffer", [&] {
    return Buffer::createPitched(*required(rowPitch, "rowPitch"), object<Device>(device), {widthBytes, height, depth},
                                 flags);
  });
}

pkaResult_t pkaBufferCreateView(pkaBuffer_t* view, pkaBuffer_t parent, size_t offset, size_t bytes) {
  return getHandle(view, "view", [&] { return Buffer::createView(*object<Buffer>(parent), offset, bytes); });
}

pkaResult_t pkaBufferRegister(pkaBuffer_t* buffer, pkaDevice_t device, void* hostMemory, size_t bytes) {
  return getHandle(buffer, "buffer", [&] { return Buffer::registerHost(*object<Device>(device), hostMemory, bytes); });
}

pkaResult_t pkaBufferImport(pkaBuffer_t* buffer, pkaDevice_t device, void* pointer, size_t bytes, uint32_t flags,
                            pkaReleaseFunction_t release, void* userData) {
  return getHandle(buffer, "buffer",
                   [&] { return Buffer::import(*object<Device>(device), pointer, bytes, flags, release, userData); });
}

pkaResult_t pkaBufferGetPointer(void** pointer, pkaBuffer_t buffer) {
  return get(pointer, "pointer", [&] { return object<Buffer>(buffer)->storage().pointer; });
}

pkaResult_t pkaBufferGetHostPointer(void** pointer, pkaBuffer_t buffer) {
  return get(pointer, "pointer", [&] { return object<Buffer>(buffer)->hostPointer(); });
}

pkaResult_t pkaBufferGetDevice(pkaDevice_t* device, pkaBuffer_t buffer) {
  return getHandle(device, "device", [&] { return object<Buffer>(buffer)->device().handle(); });
}

pkaResult_t pkaBufferGetAttribute(int64_t* value, pkaBuffer_t buffer, uint32_t key) {
  return get(value, "value", [&] { return object<Buffer>(buffer)->attribute(key); });
}

pkaResult_t pkaBufferFromPointer(pkaBuffer_t* buffer, size_t* offset, pkaDevice_t device, const void* pointer) {
  return getHandle(buffer, "buffer", [&] {
    required(offset, "offset");
    const auto owner = object<Device>(device);
    const Ref<Buffer> found = Buffer::holding(*owner, pointer);
    if (!found) {
      fail(PKA_ERROR_NOT_FOUND, "no live buffer of ", owner->selector(), " holds the address ",
           hex(reinterpret_cast<uintptr_t>(pointer)));
    }
    *offset = found->offsetOf(pointer).value_or(0);
    return found->handle();
  });
}

pkaResult_t pkaBufferDestroy(pkaBuffer_t buffer) { return destroy(buffer, Kind::Buffer); }

pkaResult_t pkaBufferWrite(pkaBuffer_t dst, size_t offset, const void* src, size_t bytes, pkaQueue_t queue) {
  return call([&] { writeBuffer(*object<Buffer>(dst), offset, src, bytes, *object<Queue>(queue)); });
}

pkaResult_t pkaBufferRead(void* dst, pkaBuffer_t src, size_t offset, size_t bytes, pkaQueue_t queue) {
  return call([&] { readBuffer(dst, *object<Buffer>(src), offset, bytes, *object<Queue>(queue)); });
}

pkaResult_t pkaBufferCopy(pkaBuffer_t dst, size_t dstOffset, pkaBuffer_t src, size_t srcOffset, size_t bytes,
                          pkaQueue_t queue) {
  return call([&] {
    copyBox({0, 0, {dst, nullptr, dstOffset}, {src, nullptr, srcOffset}, {bytes, 1, 1}}, *object<Queue>(queue));
  });
}

pkaResult_t pkaBufferFill(pkaBuffer_t dst, size_t offset, size_t bytes, const void* pattern, size_t patternBytes,
                          pkaQueue_t queue) {
  return call(
      [&] { fillBox({0, 0, {dst, nullptr, offset}, {bytes, 1, 1}, pattern, patternBytes}, *object<Queue>(queue)); });
}

pkaResult_t pkaMemoryCopyBox(const pkaCopyDesc_t* copy, pkaQueue_t queue) {
  return call([&] { copyBox(readSized(copy, "pkaCopyDesc_t"), *object<Queue>(queue)); });
}

pkaResult_t pkaMemoryFillBox(const pkaFillDesc_t* fill, pkaQueue_t queue) {
  return call([&] { fillBox(readSized(fill, "pkaFillDesc_t"), *object<Queue>(queue)); });
}

pkaResult_t pkaMemoryCopy(void* dst, const void* src, size_t bytes, pkaQueue_t queue) {
  return call([&] {
    copyBox({0, 0, regionAt(dst, bytes, "dst"), regionAt(src, bytes, "src"), {bytes, 1, 1}}, *object<Queue>(queue));
  });
}

pkaResult_t pkaMemoryFill(void* dst, size_t bytes, const void* pattern, size_t patternBytes, pkaQueue_t queue) {
  return call([&] {
    fillBox({0, 0, regionAt(dst, bytes, "dst"), {bytes, 1, 1}, pattern, patternBytes}, *object<Queue>(queue));
  });
}

pkaResult_t pkaMemoryAdvise(const void* pointer, size_t bytes, uint32_t advice, pkaQueue_t queue) {
  return call([&] { advise(regionAt(pointer, bytes, "pointer"), bytes, advice, *object<Queue>(queue)); });
}

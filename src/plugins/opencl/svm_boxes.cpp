#include "plugins/opencl/svm_boxes.h"

#include <array>

namespace pka::opencl {

struct SvmBoxes::Side {
  cl_mem buffer = nullptr;  // null for host memory
  std::array<std::size_t, 3> origin{};
  std::size_t rowPitch = 0;
  std::size_t slicePitch = 0;
};

void SvmBoxes::add(void* allocation, std::size_t bytes) {
  const std::lock_guard lock(mutex_);
  allocations_[reinterpret_cast<std::uintptr_t>(allocation)].bytes = bytes;
}

void SvmBoxes::remove(void* allocation) noexcept {
  const std::lock_guard lock(mutex_);
  allocations_.erase(reinterpret_cast<std::uintptr_t>(allocation));
}

std::optional<SvmBoxes::Side> SvmBoxes::locate(const pkaPluginRegion_t& region, const std::uint64_t* extent) {
  // OpenCL needs the slice pitch to be a multiple of the row pitch, and copy engines need a pitch that fits in 31 bits.
  Side side;
  side.rowPitch = region.rowPitch;
  if (extent[2] > 1) side.slicePitch = region.slicePitch;
  if (side.slicePitch % side.rowPitch != 0 || side.rowPitch > INT32_MAX) return std::nullopt;

  const auto address = reinterpret_cast<std::uintptr_t>(region.pointer);
  const std::lock_guard lock(mutex_);
  auto found = allocations_.upper_bound(address);
  if (found == allocations_.begin() || address - std::prev(found)->first >= std::prev(found)->second.bytes) {
    return region.memory == PKA_MEMORY_PAGEABLE || !contextIsShared_ ? std::optional(side) : std::nullopt;
  }
  auto& [base, allocation] = *--found;
  if (!allocation.alias) {
    allocation.alias.reset(api.clCreateBuffer(context_, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, allocation.bytes,
                                              reinterpret_cast<void*>(base), nullptr));
  }
  side.buffer = allocation.alias.get();
  side.origin[0] = address - base;
  return side.buffer != nullptr ? std::optional(side) : std::nullopt;
}

Owned<cl_event> SvmBoxes::copy(cl_command_queue queue, const pkaPluginCopy_t& copy) {
  const auto dst = locate(copy.dst, copy.extent);
  const auto src = locate(copy.src, copy.extent);
  if (!dst || !src || dst->buffer == src->buffer) return nullptr;  // within one buffer, OpenCL demands equal pitches
  const std::array<std::size_t, 3> extent{copy.extent[0], copy.extent[1], copy.extent[2]};

  cl_event command = nullptr;
  cl_int status = CL_SUCCESS;
  if (src->buffer == nullptr) {
    status = api.clEnqueueWriteBufferRect(queue, dst->buffer, CL_FALSE, dst->origin.data(), src->origin.data(),
                                          extent.data(), dst->rowPitch, dst->slicePitch, src->rowPitch, src->slicePitch,
                                          copy.src.pointer, 0, nullptr, &command);
  } else if (dst->buffer == nullptr) {
    status = api.clEnqueueReadBufferRect(queue, src->buffer, CL_FALSE, src->origin.data(), dst->origin.data(),
                                         extent.data(), src->rowPitch, src->slicePitch, dst->rowPitch, dst->slicePitch,
                                         copy.dst.pointer, 0, nullptr, &command);
  } else {
    status = api.clEnqueueCopyBufferRect(queue, src->buffer, dst->buffer, src->origin.data(), dst->origin.data(),
                                         extent.data(), src->rowPitch, src->slicePitch, dst->rowPitch, dst->slicePitch,
                                         0, nullptr, &command);
  }
  // Some drivers count the padding after the last row, and so reject a box at the end of its buffer as out of bounds.
  if (status == CL_INVALID_VALUE) return nullptr;
  check(status, "copying a box");
  return Owned<cl_event>(command);
}

}  // namespace pka::opencl

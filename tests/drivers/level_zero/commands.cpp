// The command list functions of the API.
#include <bit>
#include <chrono>
#include <cstring>

#include "drivers/level_zero/lists.h"
#include "drivers/level_zero/modules.h"
#include "support/host_box.h"

using namespace pka::ze_stand_in;

namespace {

using List = ze_command_list_handle_t;
using Event = ze_event_handle_t;

ze_result_t create(ze_context_handle_t context, ze_device_handle_t device, const ze_command_queue_desc_t* desc,
                   List* list) {
  *list = new _ze_command_list_handle_t(context, device, *desc);
  return ZE_RESULT_SUCCESS;
}

ze_result_t destroy(List list) {
  delete list;
  return ZE_RESULT_SUCCESS;
}

// With a wait list, a barrier waits for those events alone.
ze_result_t barrier(List list, Event signal, std::uint32_t waitCount, Event* waits) {
  return list->append({signal, waitCount, waits}, [&](Command& command) {
    command.followsEarlier = waitCount == 0;
    command.holdsBackLater = true;
  });
}

// The counter first wraps a few milliseconds after its first reading, and has junk above its valid bits.
ze_result_t writeTimestamp(List list, std::uint64_t* slot, Event signal, std::uint32_t waitCount, Event* waits) {
  return list->append({signal, waitCount, waits}, [&](Command& command) {
    require(command.memory.emplace_back(list->context, slot, sizeof *slot).isDriverMemory(),
            "a timestamp is written to memory that the device cannot reach");
    command.run = [slot] {
      static const auto start = std::chrono::steady_clock::now() + std::chrono::milliseconds(5);
      const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
      const auto ticks = static_cast<std::uint64_t>(elapsed.count() / std::int64_t{kNanosecondsPerTick});
      *slot = (ticks & ((1ULL << kTimestampBits) - 1)) | (ticks << kTimestampBits);
    };
  });
}

ze_result_t copy(List list, void* dst, const void* src, std::size_t bytes, Event signal, std::uint32_t waitCount,
                 Event* waits) {
  return list->append({signal, waitCount, waits}, [&](Command& command) {
    command.memory.emplace_back(list->context, dst, bytes);
    command.memory.emplace_back(list->context, src, bytes);
    command.run = [=] { std::memcpy(dst, src, bytes); };
  });
}

// One side of a region copy. Offsets wrap at 32 bits, as in the kernels that drivers copy with.
struct Box {
  std::byte* base;
  ze_copy_region_t region;
  std::uint32_t rowPitch;
  std::uint32_t slicePitch;

  [[nodiscard]] std::uint32_t slices() const { return std::max(region.depth, 1U); }
  [[nodiscard]] std::byte* row(std::uint32_t y, std::uint32_t z) const {
    const std::uint32_t offset = region.originX + (region.originY + y) * rowPitch + (region.originZ + z) * slicePitch;
    return base + offset;
  }
  [[nodiscard]] std::size_t span() const { return row(region.height - 1, slices() - 1) + region.width - base; }
};

ze_result_t copyRegion(List list, void* dst, const ze_copy_region_t* dstRegion, std::uint32_t dstPitch,
                       std::uint32_t dstSlicePitch, const void* src, const ze_copy_region_t* srcRegion,
                       std::uint32_t srcPitch, std::uint32_t srcSlicePitch, Event signal, std::uint32_t waitCount,
                       Event* waits) {
  const Box to{static_cast<std::byte*>(dst), *dstRegion, dstPitch, dstSlicePitch};
  const Box from{static_cast<std::byte*>(const_cast<void*>(src)), *srcRegion, srcPitch, srcSlicePitch};
  require(to.region.width == from.region.width && to.region.height == from.region.height &&
              to.region.depth == from.region.depth,
          "the two regions of a copy differ in size");
  return list->append({signal, waitCount, waits}, [&](Command& command) {
    command.memory.emplace_back(list->context, dst, to.span());
    command.memory.emplace_back(list->context, src, from.span());
    command.run = [=] {
      for (std::uint32_t z = 0; z < to.slices(); ++z) {
        for (std::uint32_t y = 0; y < to.region.height; ++y) std::memcpy(to.row(y, z), from.row(y, z), to.region.width);
      }
    };
  });
}

ze_result_t fill(List list, void* dst, const void* pattern, std::size_t patternBytes, std::size_t bytes, Event signal,
                 std::uint32_t waitCount, Event* waits) {
  require(std::has_single_bit(patternBytes) && patternBytes <= maxFillPattern() && bytes % patternBytes == 0 &&
              reinterpret_cast<std::uintptr_t>(dst) % patternBytes == 0,
          "a fill with a pattern of ", patternBytes, " bytes is misaligned, or its pattern not allowed");
  pkaPluginFill_t row{sizeof row, static_cast<std::uint32_t>(patternBytes), {dst}, {bytes, 1, 1}};
  std::memcpy(row.pattern, pattern, patternBytes);
  return list->append({signal, waitCount, waits}, [&](Command& command) {
    require(command.memory.emplace_back(list->context, dst, bytes).isDriverMemory(),
            "memory is filled that the device cannot reach");
    const std::uint64_t kept = patternBytes > 1 ? 11 << 10 : 0;
    list->patternBytes += kept;
    state().live.bytes += kept;
    command.run = [row] { pka::fillOnHost(row); };
  });
}

ze_result_t launch(List list, ze_kernel_handle_t kernel, const ze_group_count_t* grid, Event signal,
                   std::uint32_t waitCount, Event* waits) {
  require(list->desc.ordinal == kComputeGroup, "a kernel is launched on a list that only copies");
  const Exclusive exclusive(kernel->busy, "kernel");
  return list->append({signal, waitCount, waits},
                      [&](Command& command) { kernel->describeLaunch(command, list->context, list->device, *grid); });
}

ze_result_t launchCooperative(List list, ze_kernel_handle_t kernel, const ze_group_count_t* grid, Event signal,
                              std::uint32_t waitCount, Event* waits) {
  require(isNew() && std::uint64_t{grid->groupCountX} * grid->groupCountY * grid->groupCountZ <= kCooperativeGroups,
          "a cooperative launch has more groups than run at once");
  return launch(list, kernel, grid, signal, waitCount, waits);
}

ze_result_t synchronize(List list, std::uint64_t timeout) {
  return waitOnHost(timeout, [list] { return list->idle(); });
}

template <typename Value, Value (*Read)(List)>
ze_result_t get(List list, Value* value) {
  *value = Read(list);
  return ZE_RESULT_SUCCESS;
}
ze_device_handle_t deviceOf(List list) { return list->device; }
ze_context_handle_t contextOf(List list) { return list->context; }
ze_bool_t isImmediate(List /*list*/) { return 1; }
ze_command_queue_flags_t flagsOf(List list) { return list->desc.flags; }

}  // namespace

ze_result_t zeGetCommandListProcAddrTable(ze_api_version_t version, ze_command_list_dditable_t* table) {
  PKA_OFFER(CommandList, CreateImmediate, create);
  table->pfnDestroy = destroy;
  PKA_OFFER(CommandList, AppendBarrier, barrier);
  PKA_OFFER(CommandList, AppendWriteGlobalTimestamp, writeTimestamp);
  PKA_OFFER(CommandList, AppendMemoryCopy, copy);
  PKA_OFFER(CommandList, AppendMemoryCopyRegion, copyRegion);
  PKA_OFFER(CommandList, AppendMemoryFill, fill);
  PKA_OFFER(CommandList, AppendLaunchKernel, launch);
  PKA_OFFER(CommandList, AppendLaunchCooperativeKernel, launchCooperative);
  if (!isOld() && version >= ZE_MAKE_VERSION(1, 6)) {
    setLaterSlot(table, 28, Entry<synchronize>::named("zeCommandListHostSynchronize"));
  }
  if (isNew() && version >= ZE_MAKE_VERSION(1, 9)) {
    setLaterSlot(table, 29, get<ze_device_handle_t, deviceOf>);
    setLaterSlot(table, 30, get<ze_context_handle_t, contextOf>);
    setLaterSlot(table, 33, get<ze_bool_t, isImmediate>);
  }
  if (isNew() && version >= ZE_MAKE_VERSION(1, 17)) setLaterSlot(table, 42, get<ze_command_queue_flags_t, flagsOf>);
  return ZE_RESULT_SUCCESS;
}

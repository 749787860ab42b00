// An area is a piece of memory whose accesses are followed: a buffer, a module's variable or a block's shared memory.
#pragma once

#include <string>

#include "plugins/host/check/shadow.h"
#include "plugins/host/check/written_bytes.h"

namespace pka::host::check {

class Area {
 public:
  // Memory that starts unwritten is aligned to 8 bytes.
  enum class Start : std::uint8_t { Written, Unwritten };

  Area(std::uintptr_t address, std::uint64_t size, Start start, std::string title);

  // The application and the C library write to buffers unseen. So a new buffer is filled with a pattern, and bytes
  // count as unwritten only while they also hold it. It reads as NaN, or as a negative integer.
  void fillWithPattern() const;
  // Whether nothing has written any of these bytes of an area that was filled with the pattern.
  bool isUnwritten(std::uint64_t offset, std::uint64_t count);

  [[nodiscard]] bool isAllWritten() const { return writtenBytes.load(std::memory_order_relaxed) == bytes; }
  [[nodiscard]] std::uintptr_t endOfWritten() const { return begin + writtenBytes.load(std::memory_order_relaxed); }
  // Moves that end over the bytes that have been written since.
  void findEndOfWritten();

  // Gives back the memory that following the area takes.
  void forgetAccesses();

  // The shadow's offsets count from here, so that its words are aligned.
  [[nodiscard]] std::uintptr_t shadowBegin() const { return begin - begin % Shadow::kWordBytes; }
  [[nodiscard]] bool contains(std::uintptr_t address) const { return address - begin < bytes; }

  std::uintptr_t begin;
  const std::uint64_t bytes;
  const std::string name;  // for messages; empty for a buffer
  // So many bytes at the start are known to be written, whatever `written` says of them.
  std::atomic<std::uint64_t> writtenBytes;
  // Commands with this number or a later one come after the buffer's Destroy.
  std::atomic<std::uint64_t> closedFrom = UINT64_MAX;
  WrittenBytes written;
  Shadow shadow;
};

}  // namespace pka::host::check

// Knows what lies at each address of the process.
//
// Each buffer has a wide gap on either side, so that a pointer just outside it still belongs to it. A destroyed buffer
// keeps its addresses for a long time, so that a pointer to it does not lead into a newer one.
#pragma once

#include <deque>
#include <map>
#include <memory>
#include <shared_mutex>
#include <vector>

#include "plugins/host/check/area.h"

namespace pka::host::check {

// A range of addresses that all belong to one area, or all to none.
struct Span {
  std::uintptr_t begin = 0;
  std::uintptr_t end = 0;
  std::shared_ptr<Area> area;

  [[nodiscard]] bool contains(std::uintptr_t address) const { return address - begin < end - begin; }
};
using Spans = std::map<std::uintptr_t, Span>;  // by their ends; they do not overlap

// What a command needs in order to see memory as it was when the command was enqueued.
struct Moment {
  std::uint64_t command;  // its number
  std::shared_ptr<const Spans> imports;
};

// Any number of threads may use it at once.
class AddressSpace {
 public:
  // These four are for the plugin's functions of the same names. The first and the third throw PKA_ERROR_OUT_OF_MEMORY.
  void* allocate(std::uint64_t bytes);
  void free(void* pointer) noexcept;
  void import(void* pointer, std::uint64_t bytes);
  void close(void* pointer, bool wasImported);

  void addVariable(const void* address, std::uint64_t bytes, const char* name);
  void removeVariable(const void* address) noexcept;

  // Call it once for each command, when that is enqueued.
  Moment now();
  [[nodiscard]] Span find(std::uintptr_t address, const Moment& moment) const;

 private:
  void* tryToAllocate(std::uint64_t bytes);
  void forgetOldestFreed();
  Spans& importsToChange();

  mutable std::shared_mutex mutex_;
  Spans own_;  // buffers from `allocate`, and variables
  std::deque<Span> freed_;
  std::uint64_t freedBytes_ = 0;
  // The application's own memory. Buffers that overlap share one area, which lasts until all of them are closed.
  std::shared_ptr<Spans> imports_ = std::make_shared<Spans>();
  std::map<const Area*, std::uint64_t> importCounts_;
  std::uint64_t commands_ = 0;
};

// Never destroyed, since the process may exit with work in flight.
AddressSpace& addressSpace();

// Tells whether memory that belongs to no area can be accessed without a crash. It is for one thread and a short time.
class ProcessMemory {
 public:
  bool allows(std::uintptr_t begin, std::uint64_t bytes, bool writes);

 private:
  struct Mapped {
    std::uintptr_t begin;
    std::uintptr_t end;
    bool isWritable;
  };
  [[nodiscard]] bool isKnownToAllow(std::uintptr_t begin, std::uint64_t bytes, bool writes) const;

  std::vector<Mapped> readable_;  // in order
};

}  // namespace pka::host::check

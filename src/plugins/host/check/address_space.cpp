#include "plugins/host/check/address_space.h"

#include <charconv>
#include <mutex>

#include "support/system_files.h"

namespace pka::host::check {
namespace {

constexpr std::uint64_t kNarrowestGap = 64 << 10;
constexpr std::uint64_t kGapInSizes = 4;
// How many destroyed buffers keep their addresses, and their greatest total size. They take no memory.
constexpr std::size_t kMostFreed = 4096;
constexpr std::uint64_t kMostFreedBytes = std::uint64_t{64} << 30;

std::uintptr_t numberOf(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

struct Buffer {
  explicit Buffer(std::uint64_t bytes)
      : gap((bytes / kNarrowestGap * kGapInSizes + 1) * kNarrowestGap),
        memory(bytes + 2 * gap),
        area(numberOf(memory.as<void>()) + gap, bytes, Area::Start::Unwritten, "") {}

  std::uint64_t gap;
  Mapping memory;
  Area area;
};

// Null if the address is in none of the spans, and `outside` is then narrowed to lie between them.
const Span* findIn(const Spans& spans, std::uintptr_t address, Span& outside) {
  const auto next = spans.upper_bound(address);
  if (next != spans.end() && next->second.contains(address)) return &next->second;
  if (next != spans.end()) outside.end = std::min(outside.end, next->second.begin);
  if (next != spans.begin()) outside.begin = std::max(outside.begin, std::prev(next)->first);
  return nullptr;
}

const Span* findIn(const Spans& spans, const void* pointer) {
  Span unused;
  return findIn(spans, numberOf(pointer), unused);
}

}  // namespace

void* AddressSpace::tryToAllocate(std::uint64_t bytes) {
  const auto buffer = std::make_shared<Buffer>(bytes);
  Area& area = buffer->area;
  area.fillWithPattern();
  const Span span{area.begin - buffer->gap, area.begin + bytes + buffer->gap, {buffer, &area}};
  const std::lock_guard lock(mutex_);
  own_[span.end] = span;
  return reinterpret_cast<void*>(area.begin);
}

void* AddressSpace::allocate(std::uint64_t bytes) {
  try {
    return tryToAllocate(bytes);
  } catch (const Error&) {
    const std::lock_guard lock(mutex_);
    while (!freed_.empty()) forgetOldestFreed();
  }
  return tryToAllocate(bytes);
}

void AddressSpace::forgetOldestFreed() {
  own_.erase(freed_.front().end);
  freedBytes_ -= freed_.front().area->bytes;
  freed_.pop_front();
}

void AddressSpace::free(void* pointer) noexcept {
  const std::lock_guard lock(mutex_);
  const Span span = *findIn(own_, pointer);
  Area& area = *span.area;
  area.closedFrom = 0;
  madvise(reinterpret_cast<void*>(span.begin), span.end - span.begin, MADV_DONTNEED);
  area.forgetAccesses();
  try {
    freed_.push_back(span);
  } catch (const std::bad_alloc&) {
    own_.erase(span.end);
    return;
  }
  freedBytes_ += area.bytes;
  while (freed_.size() > kMostFreed || (freedBytes_ > kMostFreedBytes && freed_.size() > 1)) forgetOldestFreed();
}

// Commands that are still queued keep the old list.
Spans& AddressSpace::importsToChange() {
  if (imports_.use_count() > 1) imports_ = std::make_shared<Spans>(*imports_);
  return *imports_;
}

void AddressSpace::import(void* pointer, std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  if (findIn(own_, pointer) != nullptr) return;
  Span span{numberOf(pointer), numberOf(pointer) + bytes};
  if (const Span* known = findIn(*imports_, pointer); known != nullptr && known->end >= span.end) {
    ++importCounts_[known->area.get()];
    return;
  }
  Spans& imports = importsToChange();
  const auto first = imports.upper_bound(span.begin);
  auto last = first;
  for (; last != imports.end() && last->second.begin < span.end; ++last) {
    span = {std::min(span.begin, last->second.begin), std::max(span.end, last->second.end)};
  }
  span.area = std::make_shared<Area>(span.begin, span.end - span.begin, Area::Start::Written, "");
  std::uint64_t& count = importCounts_[span.area.get()] = 1;
  for (auto merged = first; merged != last; ++merged)
    count += importCounts_.extract(merged->second.area.get()).mapped();
  imports.erase(first, last);
  imports[span.end] = span;
}

void AddressSpace::close(void* pointer, bool wasImported) {
  const std::lock_guard lock(mutex_);
  if (!wasImported) {
    findIn(own_, pointer)->area->closedFrom = commands_;
  } else if (const Span* span = findIn(*imports_, pointer); span != nullptr && --importCounts_[span->area.get()] == 0) {
    const std::uintptr_t end = span->end;
    importCounts_.erase(span->area.get());
    importsToChange().erase(end);
  }
}

void AddressSpace::addVariable(const void* address, std::uint64_t bytes, const char* name) {
  const auto area = std::make_shared<Area>(numberOf(address), bytes, Area::Start::Written, name);
  const std::lock_guard lock(mutex_);
  own_[area->begin + bytes] = {area->begin, area->begin + bytes, area};
}

void AddressSpace::removeVariable(const void* address) noexcept {
  const std::lock_guard lock(mutex_);
  if (const Span* span = findIn(own_, address)) own_.erase(std::uintptr_t{span->end});
}

Moment AddressSpace::now() {
  const std::lock_guard lock(mutex_);
  return {commands_++, imports_};
}

Span AddressSpace::find(std::uintptr_t address, const Moment& moment) const {
  const std::shared_lock lock(mutex_);
  Span outside{0, UINTPTR_MAX};
  const Span* span = findIn(own_, address, outside);
  if (span == nullptr) span = findIn(*moment.imports, address, outside);
  return span != nullptr ? *span : outside;
}

AddressSpace& addressSpace() {
  static auto* const instance = new AddressSpace;
  return *instance;
}

bool ProcessMemory::isKnownToAllow(std::uintptr_t begin, std::uint64_t bytes, bool writes) const {
  for (auto mapped = std::ranges::upper_bound(readable_, begin, {}, &Mapped::end); mapped != readable_.end();
       ++mapped) {
    if (mapped->begin > begin || (writes && !mapped->isWritable)) return false;
    if (bytes <= mapped->end - begin) return true;
    bytes -= mapped->end - begin;
    begin = mapped->end;
  }
  return false;
}

// A line starts like "7f00-7f80 rw-p".
bool ProcessMemory::allows(std::uintptr_t begin, std::uint64_t bytes, bool writes) {
  if (isKnownToAllow(begin, bytes, writes)) return true;
  readable_.clear();
  const std::string text = readSystemFile("/proc/self/maps");
  for (const std::string_view line : fieldsOf(text, '\n')) {
    Mapped mapped{};
    const char* const end = line.data() + line.size();
    const char* const dash = std::from_chars(line.begin(), end, mapped.begin, 16).ptr;
    const std::string_view rights(std::from_chars(std::min(dash + 1, end), end, mapped.end, 16).ptr, end);
    mapped.isWritable = rights.starts_with(" rw");
    if (rights.starts_with(" r")) readable_.push_back(mapped);
  }
  return isKnownToAllow(begin, bytes, writes);
}

}  // namespace pka::host::check

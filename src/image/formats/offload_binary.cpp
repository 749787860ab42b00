// Reads what llvm-offload-binary and clang's OpenMP driver put around an image. LLVM's OffloadBinary.h has the layout.
#include <algorithm>
#include <unordered_set>
#include <utility>

#include "image/byte_reader.h"
#include "image/formats/contents.h"
#include "image/limits.h"
#include "image/selection.h"

namespace pka::image {
namespace {

constexpr std::string_view kTheOffloadBinary = "the offload binary";

struct BinaryHeader {
  std::uint32_t magic;
  std::uint32_t version;
  std::uint64_t bytes;
  std::uint64_t recordsOffset;
  std::uint64_t recordCount;  // in version 1, the size of its only record
};

struct Record {
  std::uint16_t imageKind;
  std::uint16_t producer;
  std::uint32_t flags;
  std::uint64_t stringsOffset;
  std::uint64_t stringCount;
  std::uint64_t imageOffset;
  std::uint64_t imageBytes;
};

// Groups images into units, since the format does not say which come from one source file. A new unit starts when a
// target repeats, or when an image shares no kernel with the previous image for the same vendor.
class UnitCollector {
 public:
  explicit UnitCollector(Contents& contents) : contents_(contents) {}

  void add(Entry entry) {
    const auto repeats = [&](const Entry& other) { return other.title() == entry.title(); };
    const auto sameVendor = std::ranges::find_if(
        unit_.rbegin(), unit_.rend(), [&](const Entry& other) { return areForOneVendor(other.format, entry.format); });
    if (std::ranges::any_of(unit_, repeats) || (sameVendor != unit_.rend() && !shareAKernel(*sameVendor, entry)))
      finish();
    unit_.push_back(std::move(entry));
    kImages.check(unit_.size());
  }

  void finish() { contents_.addUnit(std::exchange(unit_, {})); }

 private:
  static bool shareAKernel(const Entry& first, const Entry& second) {
    std::unordered_set<std::string> symbols;
    const Image image = first.unpack();
    for (const Kernel& kernel : image.description.kernels) symbols.insert(kernel.symbol);
    return std::ranges::any_of(second.unpack().description.kernels,
                               [&](const Kernel& kernel) { return symbols.contains(kernel.symbol); });
  }

  Contents& contents_;
  std::vector<Entry> unit_;
};

std::size_t readOne(Bytes data, UnitCollector& collector, Contents& contents) {
  const auto header = readAt<BinaryHeader>(data, 0, kTheOffloadBinary);
  if (header.version < 1 || header.version > 2)
    refuse(kTheOffloadBinary, " has version ", header.version, ", and pka reads 1 and 2");
  const Bytes whole = slice(data, 0, std::max<std::uint64_t>(header.bytes, sizeof header), kTheOffloadBinary);
  const std::uint64_t count = header.version == 1 ? 1 : header.recordCount;
  kImages.check(count);
  std::uint64_t totalBytes = 0;
  for (ByteReader records(slice(whole, header.recordsOffset, count * sizeof(Record), kTheOffloadBinary),
                          kTheOffloadBinary);
       !records.atEnd();) {
    const auto record = records.read<Record>();
    const Bytes code = slice(whole, record.imageOffset, record.imageBytes, kTheOffloadBinary);
    totalBytes += code.size();
    if (totalBytes > whole.size()) refuse(kTheOffloadBinary, " is damaged: its images overlap");
    if (code.empty()) continue;  // a record that holds only strings
    if (asText(code).starts_with(kOffloadBinaryMagic)) {
      contents.skip("an offload binary inside another");
    } else if (startsVendorContainer(code)) {
      collector.finish();
      const std::size_t used =
          (asText(code).starts_with(kFatbinMagic) ? readFatbin : readOffloadBundle)(code, contents);
      if (!trimmedText(code.subspan(used)).empty())
        contents.skip(code.size() - used, " bytes after an image of ", kTheOffloadBinary);
    } else if (std::optional<Entry> entry = openPart("an image of an offload binary", code, contents)) {
      collector.add(std::move(*entry));
    }
  }
  return whole.size();
}

}  // namespace

std::size_t readOffloadBinaries(Bytes data, Contents& contents) {
  UnitCollector collector(contents);
  std::size_t end = 0;
  for (std::size_t next = 0; next < data.size() && asText(data).substr(next).starts_with(kOffloadBinaryMagic);) {
    end = next + readOne(data.subspan(next), collector, contents);
    next = asText(data).find_first_not_of('\0', end);
  }
  collector.finish();
  return end;
}

}  // namespace pka::image

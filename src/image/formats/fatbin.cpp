// Reads NVIDIA's container of cubins and PTX. The layout is the one that the fatbinary tool writes.
#include <algorithm>
#include <map>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/limits.h"

namespace pka::image {
namespace {

constexpr std::string_view kTheFatbin = "the fatbin";

struct FileHeader {
  std::uint32_t magic;
  std::uint16_t version;
  std::uint16_t headerBytes;
  std::uint64_t bodyBytes;
};

struct MemberHeader {
  enum Kind : std::uint16_t { kPtx = 1, kCubin = 2, kNvvmIr = 8 };
  enum Flag : std::uint64_t { kLz4 = 0x2000, kZstd = 0x8000, kSpecific = 0x100000, kFamily = 0x200000 };

  std::uint16_t kind;
  std::uint16_t version;
  std::uint32_t headerBytes;
  std::uint64_t paddedBytes;
  std::uint32_t packedBytes;
  std::uint32_t optionsOffset;
  std::uint16_t minor;
  std::uint16_t major;
  std::uint32_t architecture;
  std::uint32_t nameOffset;
  std::uint32_t nameBytes;
  std::uint64_t flags;
  std::uint64_t reserved;
  std::uint64_t unpackedBytes;

  [[nodiscard]] bool has(Flag flag) const { return (flags & flag) != 0; }
};
static_assert(sizeof(MemberHeader) == 64);

struct FatbinMember {
  MemberHeader header;
  Bytes payload;

  [[nodiscard]] Format format() const { return header.kind == MemberHeader::kPtx ? Format::Ptx : Format::Cubin; }

  [[nodiscard]] std::string target() const {
    const char* const family = header.has(MemberHeader::kFamily) ? "f" : "";
    return concat("sm_", header.architecture, header.has(MemberHeader::kSpecific) ? "a" : family);
  }

  [[nodiscard]] std::string version() const {
    return format() == Format::Ptx ? concat(header.major, '.', header.minor) : "";
  }

  [[nodiscard]] Image unpack() const {
    const bool zstd = header.has(MemberHeader::kZstd);
    if (!zstd && !header.has(MemberHeader::kLz4)) return makeImage(format(), {payload.begin(), payload.end()});
    const Bytes packed = slice(payload, 0, header.packedBytes, kTheFatbin);
    return makeImage(format(), decompress(zstd ? Codec::Zstd : Codec::Lz4, packed, header.unpackedBytes, kTheFatbin));
  }
};

// A cubin records only the sizes of parameters, so their kinds are taken from the PTX in the same fatbin. The PTX is
// read once, when it is first needed.
class KindsFromPtx {
 public:
  explicit KindsFromPtx(const FatbinMember& ptx) : ptx_(ptx) {}

  void addTo(Description& cubin) {
    if (!std::exchange(tried_, true)) read();
    for (Kernel& kernel : cubin.kernels) {
      const auto known = params_.find(kernel.symbol);
      if (known == params_.end() || !std::ranges::equal(kernel.params, known->second, areCompatible)) continue;
      for (std::size_t i = 0; i < kernel.params.size(); ++i) refine(kernel.params[i], known->second[i]);
      kernel.signature = kernel.params;
    }
  }

 private:
  void read() {
    try {
      Image image = ptx_.unpack();
      for (Kernel& kernel : image.description.kernels) params_[std::move(kernel.symbol)] = std::move(kernel.params);
    } catch (const Error&) {
      params_.clear();  // the cubin runs without the kinds, and the PTX's own entry reports the damage
    }
  }

  FatbinMember ptx_;
  bool tried_ = false;
  std::unordered_map<std::string, std::vector<Param>> params_;
};

std::vector<Entry> entriesOf(const std::vector<FatbinMember>& members) {
  const auto ptx = std::ranges::find(members, Format::Ptx, &FatbinMember::format);
  const auto kinds = ptx != members.end() ? std::make_shared<KindsFromPtx>(*ptx) : nullptr;
  std::vector<Entry> entries;
  for (const FatbinMember& member : members) {
    const auto read = [member] { return member.unpack(); };
    Entry& entry = entries.emplace_back(Entry{member.format(), member.target(), member.version(), read, read});
    if (member.format() == Format::Ptx || !kinds) continue;
    entry.unpack = [member, kinds] {
      Image image = member.unpack();
      kinds->addTo(image.description);
      return image;
    };
  }
  return entries;
}

// Sorts a fatbin's images into units. Two images for one target are not builds of the same kernels, unless they are PTX
// of different versions that defines the same symbols.
class UnitSorter {
 public:
  void add(const FatbinMember& member) {
    std::vector<Source>& sources = sourcesOfTarget_[concat(formatName(member.format()), ' ', member.target())];
    Source added{member, {member.version()}};
    const auto same = std::ranges::find_if(sources, [&](Source& source) {
      return !source.versions.contains(member.version()) && source.hashOfSymbols() == added.hashOfSymbols();
    });
    const auto unit = static_cast<std::size_t>(same - sources.begin());
    if (same != sources.end()) {
      same->versions.insert(member.version());
    } else {
      sources.push_back(std::move(added));
    }
    (unit < units.size() ? units[unit] : units.emplace_back()).push_back(member);
  }

  std::vector<std::vector<FatbinMember>> units;

 private:
  struct Source {
    FatbinMember first;
    std::set<std::string> versions;
    std::optional<std::size_t> hash;

    std::size_t hashOfSymbols() {
      if (hash) return *hash;
      hash = 0;
      try {
        const Description description = first.unpack().description;
        for (const Kernel& kernel : description.kernels) *hash += std::hash<std::string>()(kernel.symbol);
        for (const Variable& variable : description.variables) *hash += std::hash<std::string>()(variable.symbol);
      } catch (const Error&) {
        hash = 0;  // the image's own entry reports the damage
      }
      return *hash;
    }
  };

  std::map<std::string, std::vector<Source>> sourcesOfTarget_;  // in the order of their units
};

}  // namespace

std::size_t readFatbin(Bytes data, Contents& contents) {
  const auto fileHeader = readAt<FileHeader>(data, 0, kTheFatbin);
  if (fileHeader.headerBytes < sizeof fileHeader) refuse(kTheFatbin, " is damaged: its header is too short");
  ByteReader body(slice(data, fileHeader.headerBytes, fileHeader.bodyBytes, kTheFatbin), kTheFatbin);
  UnitSorter sorter;
  for (std::size_t count = 1; !body.atEnd(); ++count) {
    kImages.check(count);
    const auto header = body.read<MemberHeader>();
    if (header.headerBytes < sizeof header) refuse(kTheFatbin, " is damaged: an image's header is too short");
    body.take(header.headerBytes - sizeof header);
    const FatbinMember member{header, body.take(header.paddedBytes)};
    if (header.kind == MemberHeader::kPtx || header.kind == MemberHeader::kCubin) {
      sorter.add(member);
    } else {
      contents.skip(
          "a fatbin's image for ", member.target(), ", which is ",
          header.kind == MemberHeader::kNvvmIr ? concat(kLtoIr) : concat("of the unknown kind ", header.kind));
    }
  }
  if (fileHeader.bodyBytes == 0) contents.skip("an empty fatbin");
  for (const std::vector<FatbinMember>& unit : sorter.units) contents.addUnit(entriesOf(unit));
  return fileHeader.headerBytes + fileHeader.bodyBytes;
}

}  // namespace pka::image

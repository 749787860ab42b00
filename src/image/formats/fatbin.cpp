// Reads NVIDIA's container of cubins and PTX. The layout is the one that the fatbinary tool writes.
#include <algorithm>
#include <map>
#include <memory>
#include <unordered_map>
#include <utility>

#include "image/byte_reader.h"
#include "image/compression.h"
#include "image/formats/contents.h"
#include "image/formats/formats.h"
#include "image/limits.h"

namespace pka::image {
namespace {

constexpr std::string_view kWhat = "the fatbin";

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

struct Member {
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
    const Bytes packed = slice(payload, 0, header.packedBytes, kWhat);
    return makeImage(format(), decompress(zstd ? Codec::Zstd : Codec::Lz4, packed, header.unpackedBytes, kWhat));
  }
};

// A cubin records only the sizes of parameters, so their kinds are taken from the PTX in the same fatbin. The PTX is
// read once, when it is first needed.
class KindsFromPtx {
 public:
  explicit KindsFromPtx(const Member& ptx) : ptx_(ptx) {}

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

  Member ptx_;
  bool tried_ = false;
  std::unordered_map<std::string, std::vector<Param>> params_;
};

std::vector<Entry> entriesOf(const std::vector<Member>& members) {
  const auto ptx = std::ranges::find(members, Format::Ptx, &Member::format);
  const auto kinds = ptx != members.end() ? std::make_shared<KindsFromPtx>(*ptx) : nullptr;
  std::vector<Entry> entries;
  for (const Member& member : members) {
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

}  // namespace

std::size_t readFatbin(Bytes data, Contents& contents) {
  const auto fileHeader = readAt<FileHeader>(data, 0, kWhat);
  if (fileHeader.headerBytes < sizeof fileHeader) refuse(kWhat, " is damaged: its header is too short");
  ByteReader body(slice(data, fileHeader.headerBytes, fileHeader.bodyBytes, kWhat), kWhat);
  // A second image for the same target cannot be another build of the same kernels, so it goes into another unit.
  std::vector<std::vector<Member>> units;
  std::map<std::string, std::size_t> imagesOfTarget;
  for (std::size_t count = 1; !body.atEnd(); ++count) {
    kImages.check(count);
    const auto header = body.read<MemberHeader>();
    if (header.headerBytes < sizeof header) refuse(kWhat, " is damaged: an image's header is too short");
    body.take(header.headerBytes - sizeof header);
    const Member member{header, body.take(header.paddedBytes)};
    if (header.kind == MemberHeader::kPtx || header.kind == MemberHeader::kCubin) {
      const std::size_t unit = imagesOfTarget[concat(member.target(), ' ', member.version())]++;
      (unit < units.size() ? units[unit] : units.emplace_back()).push_back(member);
    } else {
      contents.skip(
          "a fatbin's image for ", member.target(), ", which is ",
          header.kind == MemberHeader::kNvvmIr ? concat(kLtoIr) : concat("of the unknown kind ", header.kind));
    }
  }
  if (fileHeader.bodyBytes == 0) contents.skip("an empty fatbin");
  for (const std::vector<Member>& unit : units) contents.addUnit(entriesOf(unit));
  return fileHeader.headerBytes + fileHeader.bodyBytes;
}

}  // namespace pka::image

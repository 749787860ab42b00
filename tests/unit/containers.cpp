// Vendors' containers, and the codecs behind them.
#include <lz4.h>
#include <zlib.h>

#include "image/compression.h"
#include "image/message_pack.h"
#include "unit/images.h"

namespace pka::test {
namespace {

std::string entriesOf(const std::string& content) {
  std::vector<std::string> parts;
  for (const Entry& entry : openContainer(asBytes(content)))
    parts.push_back(concat(formatName(entry.format), ':', entry.target));
  return join(parts, " ");
}

std::string zlibOf(const std::string& content) {
  uLongf size = compressBound(content.size());
  std::string packed(size, '\0');
  REQUIRE(compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(content.data()),
                   content.size()) == Z_OK);
  return packed.substr(0, size);
}

std::string lz4Of(const std::string& content) {
  const auto bytes = static_cast<int>(content.size());
  std::string packed(LZ4_compressBound(bytes), '\0');
  return packed.substr(0, LZ4_compress_default(content.data(), packed.data(), bytes, static_cast<int>(packed.size())));
}

std::string zstdOf(const std::string& content) { return std::string(asText(compressZstd(asBytes(content)))); }

}  // namespace

TEST_CASE("a fatbin lists its images, and its cubins learn kinds from its PTX") {
  for (const char* file : {"shapes_lz4.fatbin", "shapes_zstd.fatbin"}) {
    const std::string fatbin = sample(file);
    CHECK(entriesOf(fatbin) == "cubin:sm_90a ptx:sm_90 cubin:sm_100f");
    CHECK(openContainer(asBytes(fatbin))[1].version == "9.0");
    CHECK(asText(imageIn(fatbin).code) == sample("shapes_sm90a.cubin"));
    for (const Image& image : imagesIn(fatbin))
      CHECK(signatureOf(image.description, "saxpy") == "(i32, f32, ptr|i64, ptr|i64)");
  }
}

TEST_CASE("a fatbin need not be compressed, and damaged PTX does not stop its cubin") {
  const auto member = [](std::uint16_t kind, const std::string& code) {
    return patched(patched(patched(patched(std::string(64, '\0'), 0, kind), 4, 64), 8, code.size()), 28, 90) + code;
  };
  const std::string body = member(2, sample("shapes_sm90a.cubin")) + member(1, ptxWith(".entry k(")) + member(8, "LTO");
  const std::string fatbin = bytesOf(std::array{0xba55ed50U, 0x100001U}) + bytesOf(body.size()) + body;
  const std::vector<Entry> entries = openContainer(asBytes(fatbin));
  REQUIRE(entries.size() == 2);
  CHECK(signatureOf(entries[0].unpack().description, "saxpy") == "(bytes[4], bytes[4], bytes[8], bytes[8])");
  CHECK_FAILS(entries[1].unpack(), PKA_ERROR_INVALID_IMAGE, "truncated");
}

TEST_CASE("an offload bundle is read plain, and in each compressed version") {
  const std::string plain = sample("shapes.hipfb");
  const auto size32 = [](std::size_t size) { return bytesOf(static_cast<std::uint32_t>(size)); };
  const std::string hash(8, '\0');
  std::vector<std::string> files{plain, sample("shapes_compressed.hipfb")};
  for (const std::uint16_t method : {0, 1}) {
    const std::string packed = method == 0 ? zlibOf(plain) : zstdOf(plain);
    const auto start = [&](std::uint16_t version) { return "CCOB" + bytesOf(version) + bytesOf(method); };
    files.push_back(concat(start(1), size32(plain.size()), hash, packed, hash));
    files.push_back(concat(start(2), size32(24 + packed.size()), size32(plain.size()), hash, packed, "padding"));
    files.push_back(concat(start(3), bytesOf(32 + packed.size()), bytesOf(plain.size()), hash, packed));
  }
  for (const std::string& file : files) {
    CHECK(entriesOf(file) == "hsaco:gfx1100 hsaco:gfx942");
    CHECK(imagesIn(file + file).size() == 4);
    CHECK(imagesIn(file).at(1).description.kernels.size() == 3);
  }
  CHECK_REFUSED(patched(files[1], 4, '\4'), "version 4");
  CHECK_REFUSED(replaced(plain,
                         "\x7f"
                         "ELF",
                         "BC\xc0\xde"),
                "without -fgpu-rdc");
}

TEST_CASE("an entry can be unpacked again") {
  const std::string file = sample("saxpy.spv");
  const Entry entry = openContainer(asBytes(file)).at(0);
  for (int i = 0; i < 2; ++i) CHECK(asText(entry.unpack().code) == file);
}

TEST_CASE("decompression grows with the content, and holds a file to the size that it claims") {
  std::string content;
  for (std::size_t run = 0; run < 300; ++run) content += std::string(run * 97, 'x') + std::to_string(run * run);
  for (const Codec codec : {Codec::Zstd, Codec::Zlib, Codec::Lz4}) {
    const std::string packed = (codec == Codec::Zstd ? zstdOf : codec == Codec::Zlib ? zlibOf : lz4Of)(content);
    REQUIRE_GT(content.size(), 100 * packed.size());  // more than the first guess has room for
    const auto claim = [&](std::uint64_t size) { return decompress(codec, asBytes(packed), size, "it"); };
    CHECK((asText(claim(content.size())) == content));
    CHECK_FAILS(claim(content.size() - 1), PKA_ERROR_INVALID_IMAGE, "does not hold");
    CHECK_FAILS(claim(content.size() + 1), PKA_ERROR_INVALID_IMAGE, "does not hold");
    CHECK_FAILS(claim((std::uint64_t{4} << 30) + 1), PKA_ERROR_INVALID_IMAGE, "the limit is 4294967296");
  }
}

TEST_CASE("MessagePack's reader skips values of every type and of any depth") {
  using namespace std::string_literals;
  const std::string unknown =
      "\x9c\xc0\xc3\xff\xd0\x80\xca"
      "1234\xcb"
      "12345678\xc4\x02xy\xc7\x01tx\xd5txy\xd9\x01x\xdc\0\x01\x07\x81\x01\x02"s;
  const std::string deep = std::string(100'000, '\x91') + '\0';
  const std::string message = concat("\x83\xa1u", unknown, "\xa1v", deep, "\xa1n\xcd\x01\x02");
  MessageReader reader(asBytes(message), "it");
  std::uint64_t found = 0;
  reader.map([&](std::string_view key) { found += key == "n" ? reader.number() : 0; });
  CHECK(found == 0x102);
  CHECK_FAILS(MessageReader(asBytes("\xdd\xff\xff\xff\xff"), "it").skip(), PKA_ERROR_INVALID_IMAGE, "truncated");
}

}  // namespace pka::test

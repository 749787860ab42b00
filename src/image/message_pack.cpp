#include "image/message_pack.h"

namespace pka::image {
namespace {

// A "fix" tag holds a small value in its low bits. The other tags come in runs, in which each tag's value is twice as
// wide as that of the tag before.
enum Tag : unsigned {
  kFixMap = 0x80,
  kFixArray = 0x90,
  kFixText = 0xa0,
  kNil = 0xc0,
  kBinary8 = 0xc4,
  kExtension8 = 0xc7,
  kFloat32 = 0xca,
  kUnsigned8 = 0xcc,
  kUnsigned32 = 0xce,
  kUnsigned64 = 0xcf,
  kSigned8 = 0xd0,
  kFixExtension1 = 0xd4,
  kText8 = 0xd9,
  kText32 = 0xdb,
  kArray16 = 0xdc,
  kArray32 = 0xdd,
  kMap16 = 0xde,
  kMap32 = 0xdf,
  kFixNegative = 0xe0,
};

}  // namespace

std::uint64_t MessageReader::bigEndian(unsigned bytes) {
  std::uint64_t value = 0;
  for (const std::byte part : bytes_.take(bytes)) value = value << 8U | std::to_integer<std::uint64_t>(part);
  return value;
}

MessageReader::Head MessageReader::head() {
  const unsigned tag = bytes_.read<std::uint8_t>();
  if (tag < kFixMap) return {Type::Number, tag};
  if (tag < kFixArray) return {Type::Map, tag - kFixMap};
  if (tag < kFixText) return {Type::Array, tag - kFixArray};
  if (tag < kNil) return {Type::Text, tag - kFixText};
  if (tag < kBinary8) return {Type::Other, 0};
  if (tag < kExtension8) return {Type::Other, bigEndian(1U << (tag - kBinary8))};
  if (tag < kFloat32) return {Type::Other, bigEndian(1U << (tag - kExtension8)) + 1};
  if (tag < kUnsigned8) return {Type::Other, 4U << (tag - kFloat32)};
  if (tag < kSigned8) return {Type::Number, bigEndian(1U << (tag - kUnsigned8))};
  if (tag < kFixExtension1) {
    const unsigned bytes = 1U << (tag - kSigned8);
    const std::uint64_t value = bigEndian(bytes);
    return value >> (8 * bytes - 1) == 0 ? Head{Type::Number, value} : Head{Type::Other, 0};
  }
  if (tag < kText8) return {Type::Other, (1U << (tag - kFixExtension1)) + 1};
  if (tag < kArray16) return {Type::Text, bigEndian(1U << (tag - kText8))};
  if (tag < kMap16) return {Type::Array, bigEndian(2U << (tag - kArray16))};
  if (tag < kFixNegative) return {Type::Map, bigEndian(2U << (tag - kMap16))};
  return {Type::Other, 0};
}

std::uint64_t MessageReader::expect(Type type) {
  const Head next = head();
  if (next.type != type) refuse(bytes_.what(), " is damaged: a value has the wrong type");
  return next.value;
}

std::uint64_t MessageReader::number() { return expect(Type::Number); }

std::uint32_t MessageReader::number32() {
  const std::uint64_t value = number();
  if (value > UINT32_MAX) refuse(bytes_.what(), " is damaged: ", value, " is too large for its field");
  return static_cast<std::uint32_t>(value);
}

std::string_view MessageReader::text() { return asText(bytes_.take(expect(Type::Text))); }

std::array<std::uint32_t, 3> MessageReader::triple() {
  if (expect(Type::Array) != 3) refuse(bytes_.what(), " is damaged: a shape does not have three extents");
  return {number32(), number32(), number32()};
}

// Counts the values that remain to be skipped instead of recursing, so that deep nesting cannot overflow the stack.
void MessageReader::skip() {
  for (std::uint64_t remaining = 1; remaining > 0; --remaining) {
    const Head next = head();
    if (next.type == Type::Text || next.type == Type::Other) bytes_.take(next.value);
    if (next.type == Type::Array) remaining += next.value;
    if (next.type == Type::Map) remaining += 2 * next.value;
    slice(bytes_.rest(), 0, remaining - 1, bytes_.what());
  }
}

MessageWriter& MessageWriter::put(std::uint64_t tag, std::uint64_t value, unsigned valueBytes) {
  bytes_.push_back(static_cast<std::byte>(tag));
  while (valueBytes-- > 0) bytes_.push_back(static_cast<std::byte>(value >> (8 * valueBytes)));
  return *this;
}

MessageWriter& MessageWriter::number(std::uint64_t value) {
  if (value < kFixMap) return put(value);
  return value <= UINT32_MAX ? put(kUnsigned32, value, 4) : put(kUnsigned64, value, 8);
}

MessageWriter& MessageWriter::text(std::string_view value) {
  value.size() < kNil - kFixText ? put(kFixText + value.size()) : put(kText32, value.size(), 4);
  const Bytes content = asBytes(value);
  bytes_.insert(bytes_.end(), content.begin(), content.end());
  return *this;
}

MessageWriter& MessageWriter::triple(const std::array<std::uint32_t, 3>& value) {
  return array(3).number(value[0]).number(value[1]).number(value[2]);
}

MessageWriter& MessageWriter::array(std::size_t count) {
  return count < kFixText - kFixArray ? put(kFixArray + count) : put(kArray32, count, 4);
}

MessageWriter& MessageWriter::map(std::size_t count) {
  return count < kFixArray - kFixMap ? put(kFixMap + count) : put(kMap32, count, 4);
}

}  // namespace pka::image

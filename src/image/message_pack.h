// Reads and writes MessagePack, which AMD's metadata and .pka bundles use. Values are read in place and no tree is
// built, so a false count in a file cannot cause a large allocation.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "image/byte_reader.h"

namespace pka::image {

// Each call consumes one value, and throws PKA_ERROR_INVALID_IMAGE if it has another type.
class MessageReader {
 public:
  MessageReader(Bytes bytes, std::string_view what) : bytes_(bytes, what) {}

  std::uint64_t number();
  std::uint32_t number32();
  std::string_view text();
  std::array<std::uint32_t, 3> triple();
  void skip();

  // Reads an array. `element()` is called for each element, and must consume it.
  template <typename Element>
  void array(const Element& element) {
    for (std::uint64_t left = expect(Type::Array); left > 0; --left) element();
  }

  // Reads a map. `field(key)` consumes the value if it knows the key; otherwise the value is skipped.
  template <typename Field>
  void map(const Field& field) {
    for (std::uint64_t left = expect(Type::Map); left > 0; --left) {
      const std::string_view key = text();
      const std::size_t before = bytes_.rest().size();
      field(key);
      if (bytes_.rest().size() == before) skip();
    }
  }

 private:
  enum class Type { Number, Text, Array, Map, Other };
  struct Head {
    Type type;
    std::uint64_t value;  // the number, the count of elements, or the count of bytes that follow
  };

  Head head();
  std::uint64_t expect(Type type);
  std::uint64_t bigEndian(unsigned bytes);

  ByteReader bytes_;
};

// To write an array or a map, write its count, and then that many values or key-value pairs.
class MessageWriter {
 public:
  MessageWriter& number(std::uint64_t value);
  MessageWriter& text(std::string_view value);
  MessageWriter& triple(const std::array<std::uint32_t, 3>& value);
  MessageWriter& array(std::size_t count);
  MessageWriter& map(std::size_t count);

  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  MessageWriter& put(std::uint64_t tag, std::uint64_t value = 0, unsigned valueBytes = 0);

  std::vector<std::byte> bytes_;
};

}  // namespace pka::image

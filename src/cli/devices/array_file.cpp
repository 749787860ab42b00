#include "cli/devices/array_file.h"

#include <strings.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <stdexcept>
#include <utility>

#include "cli/command.h"
#include "cli/devices/data_formats.h"
#include "cli/devices/scalars.h"
#include "cli/files.h"
#include "cli/outputs.h"
#include "support/text.h"

namespace pka::cli {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kVersionBytes = 2;

// The header of a .npy file: a Python dictionary, as text.
class Header {
 public:
  explicit Header(std::string_view text) : text_(text) {}

  [[nodiscard]] bool isFortranOrder() const { return valueOf("fortran_order").starts_with("True"); }

  [[nodiscard]] std::string type() const {
    const std::string_view value = valueOf("descr");
    if (value.starts_with('[')) throw std::runtime_error("it holds records; save their bytes with array.tofile()");
    return std::string(value.substr(1, value.find(value[0], 1) - 1));
  }

  [[nodiscard]] std::vector<std::uint64_t> shape() const {
    std::string_view rest = valueOf("shape");
    if (!rest.starts_with('(')) throw std::runtime_error("its shape is damaged");
    std::vector<std::uint64_t> extents;
    for (rest = skip(rest, "( "); !rest.starts_with(')'); rest = skip(rest, "L, ")) {
      const auto [stop, error] = std::from_chars(rest.data(), rest.data() + rest.size(), extents.emplace_back());
      if (error != std::errc()) throw std::runtime_error("its shape is damaged");
      rest.remove_prefix(stop - rest.data());
    }
    return extents;
  }

 private:
  static std::string_view skip(std::string_view text, std::string_view characters) {
    return text.substr(std::min(text.find_first_not_of(characters), text.size()));
  }

  // Returns the rest of the header, starting at the key's value. The result is never empty.
  [[nodiscard]] std::string_view valueOf(std::string_view key) const {
    const std::size_t colon = text_.find(':', text_.find(key));
    const std::string_view value = colon == std::string_view::npos ? "" : skip(text_.substr(colon + 1), " ");
    if (value.empty()) throw std::runtime_error(concat("its header has no ", key));
    return value;
  }

  std::string_view text_;
};

std::uint64_t elementBytes(const std::string& type) {
  const std::uint64_t size = type.size() < 3 ? 0 : parseWholeNumber(type.substr(2)).value_or(0);
  if (size == 0 || std::string_view("biufcV").find(type[1]) == std::string_view::npos) {
    throw std::runtime_error(concat("its type, ", abbreviate(type), ", is not a number"));
  }
  return size;
}

// The size of one number in an element. A complex element holds two numbers.
std::uint64_t numberBytes(const std::string& type) { return elementBytes(type) / (type[1] == 'c' ? 2 : 1); }

std::uint32_t elementTypeOf(const std::string& type) {
  if (type[1] == 'V') return 0;  // untyped bytes, which is how NumPy saves bfloat16
  const std::uint64_t size = numberBytes(type);
  const ScalarType* known = findNumpyType(concat(size == 1 ? '|' : '<', type[1] == 'c' ? 'f' : type[1], size));
  if (known == nullptr || (type[1] == 'c' && elementBytes(type) != 2 * size)) {
    throw std::runtime_error(concat("no kernel takes its type, ", type, "; convert it with array.astype()"));
  }
  return known->argType;
}

// Swapping twice restores the data, so this serves both reading and writing.
void swapBytesIfBigEndian(HostArray& array) {
  if (array.numpyType[0] != '>' || array.numpyType[1] == 'V') return;
  const auto size = static_cast<std::ptrdiff_t>(numberBytes(array.numpyType));
  for (auto number = array.data.begin(); number != array.data.end(); number += size)
    std::reverse(number, number + size);
}

// Reverses the order of the axes. In `data` the index of the first extent changes fastest, and in the result that of
// the last one does. `size` is the size of an element.
std::vector<std::byte> transposed(const std::vector<std::byte>& data, std::vector<std::uint64_t> extents,
                                  std::uint64_t size) {
  std::erase(extents, 1);
  if (extents.size() < 2 || data.empty()) return data;
  std::vector<std::uint64_t> strides(extents.size(), size);
  for (std::size_t axis = 1; axis < extents.size(); ++axis) strides[axis] = strides[axis - 1] * extents[axis - 1];
  std::vector<std::byte> result(data.size());
  std::vector<std::uint64_t> index(extents.size());
  for (std::uint64_t to = 0, from = 0; to < result.size(); to += size) {
    std::memcpy(&result[to], &data[from], size);
    for (std::size_t axis = extents.size(); axis-- > 0;) {
      from += strides[axis];
      if (++index[axis] < extents[axis]) break;
      from -= strides[axis] * std::exchange(index[axis], 0);
    }
  }
  return result;
}

void convertForKernel(HostArray& array) {
  array.elementType = elementTypeOf(array.numpyType);
  swapBytesIfBigEndian(array);
  if (array.isFortranOrder) array.data = transposed(array.data, array.shape, elementBytes(array.numpyType));
}

void convertForFile(HostArray& array) {
  swapBytesIfBigEndian(array);
  if (!array.isFortranOrder) return;
  array.data = transposed(array.data, {array.shape.rbegin(), array.shape.rend()}, elementBytes(array.numpyType));
}

std::string extensionOf(const std::string& path) { return std::filesystem::path(path).extension(); }

// Moves the file's header out of `array.data`, into the other fields.
void takeHeader(HostArray& array, std::string_view file) {
  constexpr std::size_t kLengthOffset = kMagic.size() + kVersionBytes;
  std::uint32_t length = 0;
  if (file.size() < kLengthOffset + sizeof length) throw std::runtime_error("it ends inside its header");
  const unsigned version = static_cast<unsigned char>(file[kMagic.size()]);
  if (version < 1 || version > 3) throw std::runtime_error(concat("its format version is ", version, ", not 1 to 3"));
  const std::size_t textOffset = kLengthOffset + (version == 1 ? 2 : 4);
  std::memcpy(&length, file.data() + kLengthOffset, textOffset - kLengthOffset);
  if (length > file.size() - textOffset) throw std::runtime_error("it ends inside its header");

  const Header header(file.substr(textOffset, length));
  array.numpyType = header.type();
  array.shape = header.shape();
  array.isFortranOrder = header.isFortranOrder();
  array.data.erase(array.data.begin(), array.data.begin() + static_cast<std::ptrdiff_t>(textOffset + length));
  const std::uint64_t expected = totalOf(array.shape, elementBytes(array.numpyType));
  if (array.data.size() != expected) {
    throw std::runtime_error(concat("its shape needs ", expected, " bytes of data, and it has ", array.data.size()));
  }
}

std::string makeHeader(const HostArray& array) {
  std::string text =
      concat("{'descr': '", array.numpyType, "', 'fortran_order': ", array.isFortranOrder ? "True" : "False",
             ", 'shape': (", join(array.shape, ", "), array.shape.size() == 1 ? ",), }" : "), }");
  constexpr std::size_t kPrefixBytes = kMagic.size() + kVersionBytes + 2;
  while ((kPrefixBytes + text.size() + 1) % 64 != 0) text += ' ';
  text += '\n';
  if (text.size() > UINT16_MAX) throw std::runtime_error("the array has too many dimensions for a .npy file");
  return concat(kMagic, '\1', '\0', static_cast<char>(text.size() & 0xFF), static_cast<char>(text.size() >> 8), text);
}

}  // namespace

std::uint64_t totalOf(const std::vector<std::uint64_t>& shape, std::uint64_t each) {
  for (const std::uint64_t extent : shape) {
    if (__builtin_mul_overflow(each, extent, &each)) {
      throw std::runtime_error(concat("the size of the shape ", abbreviate(join(shape, "x")), " overflows"));
    }
  }
  return each;
}

bool hasNumpyName(std::string_view path) {
  constexpr std::string_view kExtension = ".npy";
  return path.size() >= kExtension.size() &&
         strncasecmp(&path[path.size() - kExtension.size()], kExtension.data(), kExtension.size()) == 0;
}

HostArray readArray(const std::string& path, bool asStored) {
  HostArray array{.data = readData(path)};
  const std::string_view file(reinterpret_cast<const char*>(array.data.data()), array.data.size());
  if (!file.starts_with(kMagic)) {
    if (hasNumpyName(path)) throw std::runtime_error(path + " is not a NumPy file: it lacks the magic number");
    if (const std::string_view format = formatOfData(extensionOf(path), file); !format.empty() && !asStored) {
      throw std::runtime_error(concat(path, " is ", format,
                                      ", not raw numbers; save its values with numpy.save(), or put bytes: before this "
                                      "argument if its very bytes are meant"));
    }
    array.shape = {file.size()};
    array.isRaw = true;
    return array;
  }
  try {
    takeHeader(array, file);
    if (!asStored) convertForKernel(array);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(concat("cannot use ", path, ": ", error.what()));
  }
  return array;
}

void checkArrayOutput(const std::string& path, bool asNumpy, bool anyName) {
  if (const std::string_view format = formatOfData(extensionOf(path), ""); !format.empty() && !anyName) {
    throw UsageError(concat("a file named '", abbreviate(path, 400), "' should be ", format,
                            ", but pka writes raw bytes; end its name in .npy or .bin"));
  }
  checkOutput(path, asNumpy ? "a NumPy file" : "a file of raw numbers", [&](const OldFile& old) {
    if (asNumpy) return hasNumpyName(old.extension) || old.start.starts_with(kMagic);
    const std::string_view format = formatOfData(old.extension, old.start);
    return format.empty() || (anyName && format == formatOfData(old.extension, ""));
  });
}

void writeArray(const std::string& path, HostArray array, bool asNumpy) {
  if (!asNumpy) return image::writeFileAtomically(path, array.data);
  if (!array.isAsStored) convertForFile(array);
  const std::string header = makeHeader(array);
  std::vector<std::byte> file(header.size() + array.data.size());
  std::memcpy(file.data(), header.data(), header.size());
  std::ranges::copy(array.data, file.data() + header.size());
  image::writeFileAtomically(path, file);
}

}  // namespace pka::cli

#include "cli/devices/data_formats.h"

#include <strings.h>

#include <algorithm>
#include <array>
#include <string>

namespace pka::cli {
namespace {

using namespace std::string_view_literals;

struct FileMarker {
  std::string_view mark;
  std::string_view format;
  std::size_t offset = 0;  // of a magic number
};

constexpr std::string_view kText = "text";
constexpr std::string_view kZip = "an archive of arrays, or another zip file (unzip it, and name one)";
constexpr std::string_view kHdf5 = "an HDF5 file";
constexpr std::string_view kNetCdf = "a NetCDF file";
constexpr std::string_view kParquet = "a Parquet file";
constexpr std::string_view kPickle = "a Python pickle";
constexpr std::string_view kCompressed = "compressed";

// Each is long enough that raw numbers are unlikely to start with it by chance.
constexpr auto kMagicNumbers = std::to_array<FileMarker>({{"PK\x03\x04", kZip},
                                                          {"\x89HDF\r\n", kHdf5},
                                                          {"\x93NUMPY", "a NumPy file"},
                                                          {"\x89PKA\r\n", "a bundle"},
                                                          {"\x89PNG\r\n", "a picture"},
                                                          {"\xff\xd8\xff\xe0", "a picture"},
                                                          {"\xff\xd8\xff\xe1", "a picture"},
                                                          {"II*\0"sv, "a picture"},
                                                          {"MM\0*"sv, "a picture"},
                                                          {"\x1f\x8b\x08\0"sv, kCompressed},
                                                          {"\x1f\x8b\x08\x08", kCompressed},
                                                          {"\3757zXZ\0"sv, kCompressed},
                                                          {"\x28\xb5\x2f\xfd", kCompressed},
                                                          {"1AY&SY", kCompressed, 4},
                                                          {"ustar", "a tar archive", 257},
                                                          {"\x80\x04\x95", kPickle},
                                                          {"\x80\x05\x95", kPickle},
                                                          {"CDF\1", kNetCdf},
                                                          {"CDF\2", kNetCdf},
                                                          {"CDF\5", kNetCdf},
                                                          {"PAR1", kParquet},
                                                          {"\177ELF\2\1", "a program or an image"},
                                                          {"\x50\xed\x55\xba\1\0"sv, "a fatbin"},
                                                          {"\x03\x02\x23\x07\0"sv, "SPIR-V"},
                                                          {"!<arch>\n", "a static library"},
                                                          {"MATLAB 5.0", "a MATLAB file"},
                                                          {"SQLite format", "a database"},
                                                          {"%PDF-", "a document"}});

constexpr auto kExtensions = std::to_array<FileMarker>({{".csv", kText},
                                                        {".tsv", kText},
                                                        {".txt", kText},
                                                        {".json", kText},
                                                        {".mtx", kText},
                                                        {".npz", kZip},
                                                        {".zip", kZip},
                                                        {".h5", kHdf5},
                                                        {".hdf5", kHdf5},
                                                        {".nc", kNetCdf},
                                                        {".mat", "a MATLAB file"},
                                                        {".xlsx", "a spreadsheet"},
                                                        {".parquet", kParquet},
                                                        {".pt", "a PyTorch file"},
                                                        {".pth", "a PyTorch file"},
                                                        {".pkl", kPickle},
                                                        {".pickle", kPickle},
                                                        {".safetensors", "a safetensors file"},
                                                        {".png", "a picture"},
                                                        {".jpg", "a picture"},
                                                        {".jpeg", "a picture"},
                                                        {".gz", kCompressed},
                                                        {".bz2", kCompressed},
                                                        {".xz", kCompressed},
                                                        {".zst", kCompressed}});

// Removes a byte-order mark and, from UTF-16, the zero byte of each ASCII character.
std::string toNarrowText(std::string_view text) {
  if (text.starts_with("\xef\xbb\xbf")) return std::string(text.substr(3));
  if (!text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff")) return std::string(text);
  std::string narrow(text.substr(2));
  std::erase(narrow, '\0');
  return narrow.size() >= 4 && narrow.size() * 5 <= text.size() * 3 ? narrow : std::string(text);
}

// A short array of floats may happen to have no control character, but about half of its bytes are not ASCII.
bool isText(std::string_view text) {
  const auto isControl = [](unsigned char c) { return c < '\t' || (c > '\r' && c < ' ') || c == 0x7f; };
  if (text.empty() || std::ranges::any_of(text, isControl)) return false;
  const auto beyondAscii = std::ranges::count_if(text, [](unsigned char c) { return c >= 0x80; });
  const bool hasLines = text.find_first_of("\r\n") != std::string_view::npos;
  constexpr std::size_t kConclusiveLength = 256;
  return beyondAscii == 0 || (hasLines && (text.size() >= kConclusiveLength || beyondAscii * 3 <= std::ssize(text)));
}

bool isListOfNumbers(std::string_view text) {
  return text.find_first_not_of("0123456789+-.eE,; \t\r\n") == std::string_view::npos &&
         text.find_first_of("0123456789") != std::string_view::npos &&
         text.find_first_of(",; \t\r\n") != std::string_view::npos;
}

// A table may also have a heading, or entries such as nan, so one whole line of numbers is enough.
bool isTableOfNumbers(std::string_view text) {
  if (!isText(text)) return false;
  for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos; text.remove_prefix(end + 1)) {
    if (isListOfNumbers(text.substr(0, end + 1))) return true;
  }
  return isListOfNumbers(text);
}

}  // namespace

std::string_view formatOfData(std::string_view extension, std::string_view start) {
  constexpr std::size_t kSampleBytes = 65536;
  const auto isExtension = [given = std::string(extension)](std::string_view known) {
    return strcasecmp(given.c_str(), std::string(known).c_str()) == 0;
  };
  for (const FileMarker& marker : kMagicNumbers) {
    if (start.substr(std::min(marker.offset, start.size())).starts_with(marker.mark)) return marker.format;
  }
  for (const FileMarker& marker : kExtensions) {
    if (isExtension(marker.mark)) return marker.format;
  }
  // A file named .bin or .raw is taken as raw even if all its bytes are printable, unless it reads as a table of
  // numbers.
  const std::string text = toNarrowText(start.substr(0, kSampleBytes));
  return (isExtension(".bin") || isExtension(".raw") ? isTableOfNumbers(text) : isText(text)) ? kText : "";
}

}  // namespace pka::cli

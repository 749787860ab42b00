// Reads Intel's native binaries: zebin proper, and the older wrapper that ocloc wrote by default until 2023.
#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "image/byte_reader.h"
#include "image/formats/formats.h"
#include "image/param_types.h"

namespace pka::image {
namespace {

constexpr std::string_view kTheZebin = "the zebin";
constexpr std::uint16_t kIntelGraphicsMachine = 205;
enum FileType : std::uint16_t { kOldExecutable = 0xff04, kEarlyZebinExecutable = 0xff12 };
enum SectionType : std::uint32_t { kOldDeviceBinary = 0xff000005, kSpirv = 0xff000009, kZeInfo = 0xff000011 };

struct Family {
  std::uint32_t number;
  std::string_view name;
};
constexpr auto kProducts = std::to_array<Family>({{18, "skl"},
                                                  {26, "icllp"},
                                                  {29, "tgllp"},
                                                  {30, "rkl"},
                                                  {31, "adl-s"},
                                                  {32, "adl-p"},
                                                  {33, "adl-n"},
                                                  {1210, "dg1"},
                                                  {1270, "dg2"},
                                                  {1271, "pvc"},
                                                  {1272, "mtl"},
                                                  {1273, "arl"},
                                                  {1274, "bmg"},
                                                  {1275, "lnl"},
                                                  {1300, "ptl"}});
constexpr auto kCores =
    std::to_array<Family>({{12, "gen9"}, {15, "gen11"}, {18, "gen12lp"}, {3079, "dg2"}, {3080, "pvc"}});

std::string nameIn(std::span<const Family> families, std::uint32_t number) {
  const auto family = std::ranges::find(families, number, &Family::number);
  return family != families.end() ? std::string(family->name) : concat("intel-", number);
}

std::string zebinTarget(const ElfFile& file) {
  constexpr std::uint32_t kProductNote = 1;
  constexpr std::size_t kCoreOffset = 8;
  if (const ElfSection* old = file.sectionOfType(kOldDeviceBinary)) {
    return nameIn(kCores, readAt<std::uint32_t>(old->data, kCoreOffset, kTheZebin));
  }
  for (const ElfNote& note : file.notes()) {
    if (note.owner == "IntelGT" && note.type == kProductNote)
      return nameIn(kProducts, readAt<std::uint32_t>(note.data, 0, kTheZebin));
  }
  return "intel";
}

// Takes the next number of a list, such as "[ 64, 1, 1 ]".
std::uint32_t takeNumber(std::string_view& text) {
  text = trim(text, "[], ");
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) refuse(kTheZebin, " is damaged: '", abbreviate(text, 40), "' is not a number");
  text.remove_prefix(static_cast<std::size_t>(end - text.data()));
  return number;
}

// Reads .ze_info: YAML in the one plain layout that Intel's compiler writes, with a key and a value on each line.
class ZeInfoReader {
 public:
  std::vector<Kernel> read(std::string_view text) && {
    while (!text.empty()) readLine(takeLine(text));
    finishArgument();
    for (Kernel& kernel : kernels_) {
      for (const auto& [index, param] : params_[kernel.symbol]) {
        if (index != kernel.params.size() || isUnrecorded(param)) {
          refuse(kTheZebin, " does not give the size of parameter ", kernel.params.size(), " of ",
                 abbreviate(kernel.symbol), "; build it with -cl-kernel-arg-info");
        }
        kernel.params.push_back(param);
      }
      params_.erase(kernel.symbol);
    }
    return std::move(kernels_);
  }

 private:
  // One item of args_info or of payload_arguments. The latter leaves out padding and widens small integers, so its
  // sizes are not safe to pass to a driver, and are not used.
  struct Argument {
    std::optional<std::uint32_t> index;
    std::string_view role, addressSpace, type, name;
  };

  void readLine(std::string_view line) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return;
    const std::size_t indent = line.find_first_not_of(" -");
    const std::string_view key = trim(line.substr(0, colon), " -");
    const std::string_view value = trim(line.substr(colon + 1), " '\"\r");
    if (indent == 0 || line.substr(0, indent).find('-') != std::string_view::npos) finishArgument();
    if (indent == 0) {
      section_ = key;
      kernelIndent_ = 0;
    } else if (section_ == "kernels" || section_ == "kernels_misc_info") {
      if (kernelIndent_ == 0) kernelIndent_ = indent;
      if (indent > kernelIndent_) return readField(key, value);
      finishArgument();
      if (key != "name") return;
      arguments_ = &params_[std::string(value)];
      if (section_ == "kernels") kernels_.push_back({.symbol = std::string(value)});
    }
  }

  void readField(std::string_view key, std::string_view value) {
    if (key == "arg_index" || key == "index") argument_.index = takeNumber(value);
    if (key == "arg_type") argument_.role = value;
    if (key == "addrspace" || key == "address_qualifier") argument_.addressSpace = trim(value, "_");
    if (key == "type_name") argument_.type = value;
    if (key == "name") argument_.name = value;
    if (kernels_.empty()) return;
    LaunchRequirements& requirements = kernels_.back().requirements;
    if (key == "required_work_group_size")
      requirements.block = {takeNumber(value), takeNumber(value), takeNumber(value)};
    if (key == "intel_reqd_sub_group_size") requirements.subGroupSize = takeNumber(value);
    if (key == "slm_size") requirements.staticSharedBytes = takeNumber(value);
  }

  void finishArgument() {
    const Argument argument = std::exchange(argument_, {});
    const std::size_t separator = argument.type.rfind(';');  // "float*;8"
    const bool hasType = separator != std::string_view::npos;
    if (!argument.index || arguments_ == nullptr || !(hasType || argument.role.starts_with("arg_by"))) return;
    Param& param = (*arguments_)[*argument.index];
    if (argument.addressSpace == "local") {
      param = {0, ParamKind::Local};
    } else if (argument.addressSpace == "global" || argument.addressSpace == "constant") {
      param = {8, ParamKind::Pointer};
    } else if (hasType) {
      std::string_view size = argument.type.substr(separator + 1);
      param.size = takeNumber(size);
    }
    if (!hasType) return;
    param.name = argument.name;
    addOpenClType(param, argument.type.substr(0, separator));
  }

  std::vector<Kernel> kernels_;
  std::map<std::string, std::map<std::uint32_t, Param>> params_;
  std::map<std::uint32_t, Param>* arguments_ = nullptr;  // of the kernel being read
  Argument argument_;
  std::string_view section_;
  std::size_t kernelIndent_ = 0;
};

}  // namespace

bool isZebin(const Elf64_Ehdr& header) {
  return header.e_machine == kIntelGraphicsMachine || header.e_type == kOldExecutable ||
         header.e_type == kEarlyZebinExecutable;
}

// Prefers the SPIR-V that the zebin was built from, since that gives exact types. ocloc embeds it by default.
Description describeZebin(const ElfFile& file) {
  Description description{.format = Format::Zebin, .target = zebinTarget(file)};
  const ElfSection* const source = file.sectionOfType(kSpirv);
  const ElfSection* const information = file.sectionOfType(kZeInfo);
  if (source != nullptr && isSpirv(source->data)) {
    Description spirv = describeSpirv(source->data);
    description.kernels = std::move(spirv.kernels);
    description.variables = std::move(spirv.variables);
  } else if (information != nullptr) {
    description.kernels = ZeInfoReader().read(asText(information->data));
    std::erase_if(description.kernels,
                  [](const Kernel& kernel) { return kernel.symbol == "Intel_Symbol_Table_Void_Program"; });
  } else {
    refuse("this Intel binary holds neither SPIR-V nor .ze_info; build it with 'ocloc --format zebin'");
  }
  return description;
}

}  // namespace pka::image

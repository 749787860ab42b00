#include <array>

#include "compiler/driver/request.h"
#include "image/host_object.h"
#include "image/sm_target.h"

namespace pka::compiler {
namespace {

bool hasForm(std::string_view name, std::string_view prefix, std::string_view characters) {
  return name.starts_with(prefix) && name.find_first_of("123456789") == prefix.size() &&
         name.find_first_not_of(characters, prefix.size()) == std::string_view::npos;
}

}  // namespace

std::string_view familyName(Family family) {
  constexpr std::array kNames{"nvidia", "amd", "spirv", "host"};
  return kNames.at(static_cast<std::size_t>(family));
}

std::string_view familyMacro(Family family) {
  constexpr std::array kMacros{"PKA_TARGET_NVIDIA", "PKA_TARGET_AMD", "PKA_TARGET_SPIRV", "PKA_TARGET_HOST"};
  return kMacros.at(static_cast<std::size_t>(family));
}

std::string Target::cudaArchitecture() const {
  return family == Family::Nvidia ? name.substr(0, name.find('-')) : "sm_70";
}

int ptxVersionFor(std::string_view architecture) {
  const int sm = image::SmTarget(architecture).number;
  if (sm == 88 || sm == 110) return 90;
  if (architecture.ends_with('f') || sm == 103 || sm == 121) return 88;
  if (sm >= 120) return 87;
  if (sm >= 100) return 86;
  if (sm >= 90 && architecture.ends_with('a')) return 80;
  if (sm >= 89) return 78;
  return sm > 80 ? 74 : 70;
}

Target parseTarget(std::string_view name) {
  const std::string whole(name);
  if (name == "host" || name == image::kHostArchitecture) return {Family::Host, "host"};
  if (name == "x86_64" || name == "aarch64") return {Family::Host, whole};
  if (name == "spirv64") return {Family::Spirv, whole};
  if (hasForm(name.ends_with("-real") ? name.substr(0, name.size() - 5) : name, "sm_", "0123456789af")) {
    return {Family::Nvidia, whole};
  }
  if (hasForm(name, "gfx", "0123456789abcdefgikmnrsx:+-")) return {Family::Amd, whole};
  return {};
}

}  // namespace pka::compiler

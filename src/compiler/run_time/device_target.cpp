#include "compiler/run_time/device_target.h"

#include "image/amd_targets.h"
#include "image/sm_target.h"
#include "support/error.h"

namespace pka::compiler {
namespace {

// PTX runs on all later GPUs too, so one that LLVM does not know gets the PTX of the nearest earlier one.
Target ptxFor(std::string_view architecture) {
  constexpr std::array kKnown{121, 120, 110, 103, 100, 90, 89, 87, 86, 80, 75, 72, 70, 61, 60, 50};
  const int number = image::SmTarget(architecture).number;
  if (number == 0) return {Family::Nvidia, "sm_70"};
  const auto* known = std::ranges::find_if(kKnown, [&](int each) { return each <= number; });
  return {Family::Nvidia, concat("sm_", known != kKnown.end() ? *known : number)};
}

}  // namespace

Target targetForDevice(std::uint32_t formats, std::string_view architecture) {
  if ((formats & PKA_FORMAT_HOST) != 0) {
    return {Family::Host, std::string(architecture.ends_with("-checked") ? kCheckedTarget : "host")};
  }
  if ((formats & PKA_FORMAT_PTX) != 0) return ptxFor(architecture);
  // Code that does not mention xnack and sramecc runs with either setting.
  if ((formats & PKA_FORMAT_HSACO) != 0 && !architecture.empty()) {
    return {Family::Amd, std::string(image::processorOf(architecture))};
  }
  if ((formats & PKA_FORMAT_SPIRV) != 0) return {Family::Spirv, "spirv64"};
  fail(PKA_ERROR_NOT_SUPPORTED, "the device loads none of the formats that pka compiles to: PTX, HSACO, SPIR-V and ",
       "host objects; `pka info` lists the other devices");
}

}  // namespace pka::compiler

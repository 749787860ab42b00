#include "image/selection.h"

#include "unit/images.h"

namespace pka::test {
namespace {

const std::vector<Entry> kEntries{{Format::Spirv, "spirv64"},
                                  {Format::Ptx, "sm_70", "6.0"},
                                  {Format::Ptx, "sm_90", "8.10"},
                                  {Format::Ptx, "sm_90a", "8.0"},
                                  {Format::Ptx, "sm_100f", "8.8"},
                                  {Format::Cubin, "sm_80"},
                                  {Format::Cubin, "sm_86"},
                                  {Format::Cubin, "sm_90"},
                                  {Format::Cubin, "sm_90a"},
                                  {Format::Cubin, "sm_100a"},
                                  {Format::Hsaco, "gfx90a"},
                                  {Format::Hsaco, "gfx90a:xnack+"},
                                  {Format::Hsaco, "gfx90a:sramecc+:xnack-"},
                                  {Format::Hsaco, "gfx11-generic"},
                                  {Format::Hsaco, "gfx1100"},
                                  {Format::Hsaco, "gfx9-generic"},
                                  {Format::Zebin, "dg2"},
                                  {Format::Zebin, "pvc"},
                                  {Format::Host, "aarch64"},
                                  {Format::Host, "x86_64"}};

constexpr std::uint32_t kCuda = PKA_FORMAT_PTX | PKA_FORMAT_CUBIN;

std::string ranking(const DeviceTarget& device) {
  std::vector<std::string> parts;
  for (const std::size_t i : rankEntries(kEntries, device)) {
    parts.push_back(concat(kEntries[i].format == Format::Ptx ? "ptx:" : "", kEntries[i].target));
  }
  return join(parts, " ");
}

}  // namespace

TEST_CASE("NVIDIA: cubins before PTX, and the nearest first") {
  CHECK(ranking({kCuda, "sm_90", "9.0"}) == "sm_90a sm_90 ptx:sm_90a ptx:sm_90 ptx:sm_70");
  CHECK(ranking({kCuda, "sm_90", "8.9"}) == "sm_90a sm_90 ptx:sm_90a ptx:sm_70");
  CHECK(ranking({kCuda, "sm_89"}) == "sm_86 sm_80 ptx:sm_70");
  CHECK(ranking({kCuda, "sm_103"}) == "ptx:sm_100f ptx:sm_90 ptx:sm_70");
  CHECK(ranking({kCuda, "sm_120"}) == "ptx:sm_90 ptx:sm_70");
  CHECK(ranking({PKA_FORMAT_PTX, ""}) == "ptx:sm_100f ptx:sm_90a ptx:sm_90 ptx:sm_70");
}

TEST_CASE("AMD: the processor must match, and so must each stated feature") {
  CHECK(ranking({PKA_FORMAT_HSACO, "gfx90a:sramecc+:xnack-"}) == "gfx90a:sramecc+:xnack- gfx90a");
  CHECK(ranking({PKA_FORMAT_HSACO, "gfx90a:sramecc-:xnack+"}) == "gfx90a:xnack+ gfx90a");
  CHECK(ranking({PKA_FORMAT_HSACO, "gfx1100"}) == "gfx1100 gfx11-generic");
  CHECK(ranking({PKA_FORMAT_HSACO, "gfx1151"}) == "gfx11-generic");
  CHECK(ranking({PKA_FORMAT_HSACO, "gfx906:xnack-"}) == "gfx9-generic");
}

TEST_CASE("AMD: a generic target fits exactly the processors of its family") {
  const std::pair<std::string, std::string> families[] = {{"gfx9-generic", "900 902 904 906 909 90c"},
                                                          {"gfx9-4-generic", "942 950"},
                                                          {"gfx10-1-generic", "1010 1011 1012 1013"},
                                                          {"gfx10-3-generic", "1030 1031 1032 1033 1034 1035 1036"},
                                                          {"gfx11-generic", "1100 1101 1102 1103 1150 1151 1152 1153"},
                                                          {"gfx12-generic", "1200 1201"}};
  for (const auto& [generic, members] : families) {
    const std::vector<Entry> entries{{Format::Spirv, "spirv64"}, {Format::Hsaco, generic}};
    std::vector<std::string> fitting;
    for (int number = 0x800; number < 0x1300; ++number) {
      const std::string name = hex(number).substr(2);
      const DeviceTarget device{PKA_FORMAT_HSACO | PKA_FORMAT_SPIRV, "gfx" + name + ":xnack-"};
      if (rankEntries(entries, device).size() == 2) fitting.push_back(name);
    }
    CHECK(join(fitting, " ") == members);
  }
}

TEST_CASE("Intel and the host") {
  CHECK(ranking({PKA_FORMAT_SPIRV | PKA_FORMAT_ZEBIN, "pvc"}) == "pvc spirv64 dg2");
  CHECK(ranking({PKA_FORMAT_SPIRV, "x86_64"}) == "spirv64");
  CHECK(ranking({PKA_FORMAT_HOST, "x86_64"}) == "x86_64");
}

TEST_CASE("a misfit names the file's targets, the device's and the way out") {
  const auto rank = [](const std::vector<Entry>& entries, const DeviceTarget& device) {
    return rankEntries(entries, device);
  };
  CHECK_FAILS(rank({kEntries[0], kEntries[5]}, {kCuda, "sm_90"}), PKA_ERROR_NO_IMAGE_FOR_DEVICE,
              "the file has spirv for spirv64, cubin for sm_80, but the device is sm_90 and takes ptx or cubin");
  CHECK_FAILS(ranking({PKA_FORMAT_HSACO, "gfx942:sramecc+"}), PKA_ERROR_NO_IMAGE_FOR_DEVICE,
              "'pka build --target gfx942'");
  CHECK_FAILS(rank({kEntries[2]}, {kCuda, "sm_90", "8.9"}), PKA_ERROR_NO_IMAGE_FOR_DEVICE,
              "version 8.10, newer than the driver, which compiles up to 8.9");
}

}  // namespace pka::test

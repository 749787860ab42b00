// Files that hold several containers, and what is said of the parts that pka passes over.
#include <elf.h>

#include "image/pack.h"
#include "unit/images.h"

namespace pka::test {
namespace {

std::string fatbinMember(std::uint16_t kind, const std::string& code) {
  return patched(patched(patched(patched(std::string(64, '\0'), 0, kind), 4, 64), 8, code.size()), 28, 80) + code;
}
std::string fatbinOf(const std::string& members) {
  return bytesOf(std::array{0xba55ed50U, 0x100001U}) + bytesOf(members.size()) + members;
}
std::string fatbinWith(const std::string& declarations) { return fatbinOf(fatbinMember(1, ptxWith(declarations))); }

struct Read {
  explicit Read(const std::string& file)
      : images(unpackAll(asBytes(file), [&](const std::string& part) { skipped += part + '\n'; })) {}

  // "0:cubin 0:ptx 1:hsaco"
  [[nodiscard]] std::string formats() const {
    std::vector<std::string> parts;
    parts.reserve(images.size());
    for (const Image& image : images) parts.push_back(concat(image.unit, ':', formatName(image.description.format)));
    return join(parts, " ");
  }
  // "0:a 1:b"
  [[nodiscard]] std::string kernels() const {
    std::vector<std::string> parts;
    for (const Image& image : images) {
      for (const Kernel& kernel : image.description.kernels)
        parts.push_back(concat(image.unit, ':', kernel.sourceSymbol));
    }
    return join(parts, " ");
  }

  std::string skipped;
  std::vector<Image> images;
};

std::string packed(const std::vector<std::string>& files) {
  std::vector<PackInput> inputs;
  for (std::size_t i = 0; i < files.size(); ++i) {
    for (Image& image : imagesIn(files[i])) inputs.push_back({concat("file ", i), std::move(image)});
  }
  return std::string(asText(packBundle(std::move(inputs))));
}

}  // namespace

TEST_CASE("containers end to end are units, whatever lies between them") {
  const std::string padding(4093, '\0');
  const Read read(sample("shapes_zstd.fatbin") + sample("shapes.hipfb") + padding + sample("shapes_compressed.hipfb") +
                  sample("shapes_compressed.hipfb") + padding + sample("shapes.offload") + padding);
  CHECK(read.formats() == "0:cubin 0:ptx 0:cubin 1:hsaco 1:hsaco 2:hsaco 2:hsaco 3:hsaco 3:hsaco 4:ptx 4:hsaco");
  CHECK(read.skipped.empty());

  const std::string first = fatbinWith(".entry a() {}");
  const Read littered(first + "litter" + fatbinWith(".entry b() {}") + "end");
  CHECK(littered.kernels() == "0:a 1:b");
  CHECK(littered.skipped.starts_with(concat("6 bytes at offset ", first.size())));
  CHECK(littered.skipped.find("\n3 bytes at offset") != std::string::npos);
  CHECK_REFUSED(first + first.substr(0, 100), "truncated");
}

TEST_CASE("a second image for one target starts another unit") {
  CHECK(
      Read(fatbinOf(fatbinMember(1, ptxWith(".entry a() {}")) + fatbinMember(1, ptxWith(".entry b() {}")))).kernels() ==
      "0:a 1:b");
  CHECK(Read(sample("shapes.offload") + sample("shapes.offload")).formats() == "0:ptx 0:hsaco 1:ptx 1:hsaco");
}

TEST_CASE("PTX of another version is in the same unit only if it defines the same symbols") {
  const auto member = [](std::uint16_t major, const std::string& declarations) {
    return patched(fatbinMember(1, ptxWith(declarations)), 26, major);
  };
  const std::string a = ".entry a() {}", b = ".entry b() {}";
  CHECK(Read(fatbinOf(member(7, a) + member(8, b))).kernels() == "0:a 1:b");
  CHECK(Read(fatbinOf(member(7, a) + member(7, b) + member(8, b) + member(8, a))).kernels() == "0:a 0:a 1:b 1:b");
  CHECK(Read(fatbinOf(member(7, ".global .b8 x;") + member(8, ".global .b8 y;"))).formats() == "0:ptx 1:ptx");
}

TEST_CASE("an object file and an archive give up their device code") {
  CHECK(Read(sample("shapes.object")).formats() == "0:hsaco 0:hsaco 1:cubin 1:ptx 1:cubin");
  const std::string archive = sample("shapes.archive");
  CHECK(Read(archive).formats() == "0:hsaco 0:hsaco 1:cubin 1:ptx 1:cubin 2:spirv");
  CHECK(Read(archive).skipped.starts_with("shapes.cl: the member, which is source text"));
  CHECK(openContainer(asBytes(archive)).at(0).member == "a_name_of_over_16_characters.o");
  CHECK_REFUSED(archive.substr(0, archive.size() / 2), "truncated");
  CHECK_REFUSED("!<arch>\n", "no device code");
  CHECK_REFUSED("!<thin>\n", "thin archive");
}

TEST_CASE("data after a file's end is reported") {
  for (const char* name :
       {"shapes_sm90a.cubin", "shapes_v4.hsaco", "opencl.zebin", "saxpy_pvc.zebin", "version1.pka"}) {
    CHECK(Read(sample(name) + std::string(7, '\0')).skipped.empty());
    CHECK(Read(sample(name) + "more").skipped.find(" bytes after the end") != std::string::npos);
  }
  CHECK(Read(ptxWith("") + '\0' + "more").skipped.starts_with("5 bytes after the end of the ptx"));
}

TEST_CASE("an image that is not linked yet is skipped by name, and the PTX beside it is used") {
  const std::string unlinked =
      fatbinMember(2, patched<std::uint16_t>(sample("shapes_sm90a.cubin"), offsetof(Elf64_Ehdr, e_type), ET_REL));
  const Read read(
      fatbinOf(unlinked + fatbinMember(8, "IR") + fatbinMember(64, "?") + fatbinMember(1, ptxWith(".entry k() {}"))));
  CHECK(read.kernels() == "0:k");
  for (const char* words : {"LTO IR", "unknown kind 64", "cubin for sm_80: this is an unlinked"}) {
    CHECK(read.skipped.find(words) != std::string::npos);
  }
  CHECK_REFUSED(fatbinOf(unlinked), "nvcc -dlink");
  CHECK_REFUSED(fatbinOf(fatbinMember(8, "IR")), "link it first");
  const std::string nvvm = "\xed\x43\x4e\x7f" + std::string(60, '\1');
  CHECK_REFUSED(nvvm, "LTO IR, the NVVM IR");
  CHECK_REFUSED(patched(nvvm, 14, '\2'), "OptiX IR");
}

TEST_CASE("only the instances of a template are one kernel in all units") {
  const std::string unit = fatbinWith(
      ".visible .entry k() {} .entry _Z5quietv() {} .weak .entry _Z1tIiEvv() {} .entry _Z1sIiEvv() {} "
      ".visible .entry _Z1tIN12_GLOBAL__N_11AEEvv() {}");
  const std::string expected =
      "0:k@0 0:_Z5quietv@0 0:_Z1tIiEvv 0:_Z1sIiEvv@0 0:_Z1tIN12_GLOBAL__N_11AEEvv@0 "
      "1:k@1 1:_Z5quietv@1 1:_Z1tIiEvv 1:_Z1sIiEvv@1 1:_Z1tIN12_GLOBAL__N_11AEEvv@1";
  CHECK(Read(unit + unit).kernels() == expected);
  CHECK(Read(packed({unit + unit})).kernels() == expected);
  CHECK(Read(packed({packed({unit + unit})})).kernels() == expected);
}

TEST_CASE("packing joins builds of the same kernels, and keeps different sources apart") {
  const std::string shared = ".entry _Z5quietv() {} .weak .entry _Z1tIiEvv() {}";
  CHECK(Read(packed({ptxWith(shared), ptxWith(shared, "sm_90")})).formats() == "0:ptx 0:ptx");
  CHECK(Read(packed({ptxWith(".entry a() {}" + shared), ptxWith(".entry b() {}" + shared)})).kernels() ==
        "0:a 0:_Z5quietv@0 0:_Z1tIiEvv 1:b 1:_Z5quietv@1 1:_Z1tIiEvv");
  const std::string library = fatbinWith(".entry a() {}") + fatbinWith(".entry b() {}");
  CHECK(Read(packed({library, ptxWith(".entry b() {}", "sm_90")})).kernels() == "0:a 1:b 1:b");
  CHECK(Read(packed({ptxWith(".entry a() {}"), sample("saxpy.spv")})).formats() == "0:ptx 0:spirv");
}

TEST_CASE("a library may have many more units than a unit has images") {
  std::string library;
  for (int i = 0; i < 3000; ++i) library += fatbinWith(concat(".entry k", i, "() {} .entry _Z5quietv() {}"));
  const std::vector<Image> images = imagesIn(packed({library}));
  REQUIRE(images.size() == 3000);
  CHECK(images.back().description.kernels.at(1).sourceSymbol == "_Z5quietv@2999");
}

}  // namespace pka::test

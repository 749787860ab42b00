// The readers of binary images.
#include <algorithm>

#include "image/elf_file.h"
#include "unit/images.h"

namespace pka::test {
namespace {

constexpr std::string_view kScale = "(ptr, f32, i8, i16, i64, bytes[32])";
constexpr std::string_view kMixed = "(i32, f32, ptr, bytes[24], bytes[9], bytes[16], local, ptr, i8)";
constexpr std::size_t kAbiVersionAt = EI_ABIVERSION;
constexpr std::size_t kTypeAt = offsetof(Elf64_Ehdr, e_type);
constexpr std::size_t kFlagsAt = offsetof(Elf64_Ehdr, e_flags);

}  // namespace

TEST_CASE("a cubin gives sizes, requirements and variables") {
  const Description cubin = describe(sample("shapes_sm90a.cubin"));
  CHECK(cubin.format == Format::Cubin);
  CHECK(cubin.target == "sm_90a");
  CHECK(signatureOf(cubin, "saxpy") == "(bytes[4], bytes[4], bytes[8], bytes[8])");
  CHECK(signatureOf(cubin, "scale") == kScale);
  CHECK(signatureOf(cubin, "large") == "(bytes[5000], bytes[8])");
  CHECK(kernelIn(cubin, "scale").requirements.maxThreads == 128);
  CHECK(kernelIn(cubin, "scale").requirements.staticSharedBytes == 128);
  CHECK(join(kernelIn(cubin, "large").requirements.cluster, "x") == "2x1x1");
  CHECK(variablesOf(cubin) == "counters:16 _ZN7physics7weightsE:32");
}

TEST_CASE("a cubin from before CUDA 13 has its target in the low byte") {
  const std::string old =
      patched(replaced(sample("shapes_sm90a.cubin"), ".nv.compat", ".nv.unused"), kAbiVersionAt, '\7');
  CHECK(describe(patched(old, kFlagsAt, 0x500550)).target == "sm_80");
  CHECK(describe(patched(old, kFlagsAt, 0x5a0d5a)).target == "sm_90a");
}

TEST_CASE("an HSACO gives its explicit arguments only") {
  for (const char* file : {"shapes_v4.hsaco", "shapes_v6.hsaco", "shapes.hipfb"}) {
    const Description hsaco = describe(sample(file));
    CHECK(hsaco.format == Format::Hsaco);
    CHECK(signatureOf(hsaco, "saxpy") == "(bytes[4], bytes[4], ptr, ptr)");
    CHECK(signatureOf(hsaco, "scale") == kScale);
    CHECK(kernelIn(hsaco, "scale").requirements.maxThreads == 128);
    CHECK(kernelIn(hsaco, "scale").requirements.staticSharedBytes == 128);
    CHECK(variablesOf(hsaco) == "counters:16 _ZN7physics7weightsE:32");
  }
  const Description opencl = describe(sample("opencl.hsaco"));
  CHECK(signatureOf(opencl, "mixed") == kMixed);
  CHECK(join(kernelIn(opencl, "mixed").requirements.block, "x") == "64x2x1");
  CHECK(kernelIn(opencl, "mixed").requirements.subGroupSize == 64);
}

TEST_CASE("an HSACO's target comes from its metadata, or else from its header") {
  const auto label = [](const std::string& content) {
    return describe(content).target + " v" + describe(content).version;
  };
  const auto unnamed = [](const char* file) { return replaced(sample(file), "amdhsa.target", "amdhsa.unused"); };
  CHECK(label(sample("shapes_v4.hsaco")) == "gfx90a:xnack- v4");
  CHECK(label(sample("shapes_v6.hsaco")) == "gfx11-generic v6");
  CHECK(label(unnamed("shapes_v4.hsaco")) == "gfx90a:xnack- v4");
  CHECK(label(unnamed("shapes_v6.hsaco")) == "gfx11-generic v6");
  CHECK(label(patched(patched(unnamed("shapes_v4.hsaco"), kAbiVersionAt, '\1'), kFlagsAt, 0x22f)) ==
        "gfx906:sramecc+ v3");
}

TEST_CASE("SPIR-V gives exact kinds, and lays structs out as OpenCL C does") {
  const Description spirv = describe(sample("opencl.spv"));
  CHECK(spirv.format == Format::Spirv);
  CHECK(spirv.target == "spirv64");
  CHECK(signatureOf(spirv, "mixed") == kMixed);
  CHECK(kernelIn(spirv, "mixed").params[3].name == "padded");
  CHECK(join(kernelIn(spirv, "mixed").requirements.block, "x") == "64x2x1");
  CHECK(kernelIn(spirv, "mixed").requirements.subGroupSize == 16);
  CHECK(signatureOf(describe(sample("saxpy.spv")), "empty") == "()");
  CHECK(variablesOf(describe(sample("sycl_saxpy_dead.spv"))).empty());
}

TEST_CASE("SPIR-V's groups, ids, specialization constants and variables are read") {
  const Description spirv = describe(sample("handwritten.spv"));
  CHECK(spirv.version == "1.4");
  REQUIRE(spirv.kernels.size() == 1);
  CHECK(signatureOf(spirv, "tiled") == "(bytes[88], i64)");
  CHECK(join(spirv.kernels[0].requirements.block, "x") == "16x1x1");
  CHECK(spirv.kernels[0].requirements.staticSharedBytes == 64);
  CHECK(variablesOf(spirv) == "table:64 total:8");
  REQUIRE(spirv.specConstants.size() == 2);
  CHECK(concat(spirv.specConstants[0].id, ':', spirv.specConstants[0].size) == "7:8");
  CHECK(concat(spirv.specConstants[1].id, ':', spirv.specConstants[1].size) == "9:1");
}

TEST_CASE("big-endian SPIR-V reaches the driver little-endian") {
  std::string swapped = sample("saxpy.spv");
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  CHECK(asText(imageIn(swapped).code) == sample("saxpy.spv"));
}

TEST_CASE("Intel binaries are read in both wrappers, with or without their SPIR-V") {
  const Description old = describe(sample("saxpy_pvc.zebin"));
  CHECK(old.format == Format::Zebin);
  CHECK(old.target == "pvc");
  CHECK(signatureOf(old, "saxpy") == "(i32, f32, ptr, ptr)");
  for (const char* file : {"opencl.zebin", "corpus/zebin/without_spirv"}) {
    const Description zebin = describe(sample(file));
    CHECK(zebin.target == "pvc");
    CHECK(signatureOf(zebin, "mixed") == kMixed);
    CHECK(signatureOf(zebin, "saxpy") == "(i32, f32, ptr, ptr, local)");
    CHECK(join(kernelIn(zebin, "mixed").requirements.block, "x") == "64x2x1");
    CHECK(kernelIn(zebin, "mixed").requirements.subGroupSize == 16);
  }
  CHECK_REFUSED(replaced(sample("corpus/zebin/without_spirv"), "kernels_misc_info", "kernels_misc_gone"),
                "-cl-kernel-arg-info");
}

TEST_CASE("what is not a loadable image is called by its name") {
  const std::string memoryModel = bytesOf(std::array{0x3000e, 2, 2});
  CHECK_REFUSED(replaced(sample("saxpy.spv"), memoryModel, bytesOf(std::array{0x3000e, 0, 1})), "Vulkan");
  CHECK_REFUSED(replaced(sample("saxpy.spv"), memoryModel, bytesOf(std::array{0x3000e, 1, 2})), "32-bit pointers");
  CHECK_REFUSED(patched<std::uint16_t>(sample("shapes_v4.hsaco"), kTypeAt, ET_REL), "unlinked AMD GPU object");
  CHECK_REFUSED(patched<std::uint16_t>(sample("shapes_sm90a.cubin"), kTypeAt, ET_REL), "unlinked CUDA object");
  CHECK_REFUSED(patched(sample("shapes_v4.hsaco"), kAbiVersionAt, '\0'), "version 2");
  const std::string program = test::readFile(executablePath());
  CHECK_REFUSED(patched<std::uint16_t>(program, kTypeAt, ET_REL), "unlinked object file for the host");
  CHECK_REFUSED(program, "program");
  CHECK_REFUSED("", "an empty file");
  CHECK_REFUSED(
      "\x7f"
      "E",
      "truncated");
  CHECK_REFUSED(sample("shapes.cu"), "source text");
  CHECK_REFUSED(sample("shapes.cl"), "source text");
  CHECK_REFUSED(sample("handwritten.spvasm"), "SPIR-V assembly");
  CHECK_REFUSED(sample("sycl_saxpy_dead.prop"), "property file");
  CHECK_REFUSED("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n", "git lfs pull");
  CHECK_REFUSED(std::string("\xff\xfe.\0v\0e\0", 8), "UTF-16");
  CHECK_REFUSED("BC\xc0\xde\x35\x14", "LLVM bitcode");
  CHECK_REFUSED(std::string(100, '\1'), "binary data");
}

TEST_CASE("no binary file loads once it is cut short") {
  for (const char* file :
       {"saxpy.spv", "sycl_saxpy_dead.spv", "shapes_sm90a.cubin", "shapes_v4.hsaco", "opencl.zebin", "saxpy_pvc.zebin",
        "shapes_zstd.fatbin", "shapes.hipfb", "shapes_compressed.hipfb", "shapes.object", "version1.pka"}) {
    const std::string whole = sample(file);
    // SPIR-V has no length, so each of its words is tried; but before its first entry point it is a sound library.
    const bool isSpirv = std::string_view(file).ends_with(".spv");
    for (std::size_t size = isSpirv ? 300 : 4; size + 8 < whole.size(); size += isSpirv ? 4 : whole.size() / 40) {
      INFO(std::string(file), " cut to ", size);
      CHECK_REFUSED(whole.substr(0, size), "truncated");
    }
  }
}

}  // namespace pka::test

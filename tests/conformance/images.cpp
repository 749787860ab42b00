// Vendors' own files, the choice among a bundle's images, and arguments that a compiler dropped.
#include <map>

#include "support/files.h"
#include "support/work.h"

using namespace pka::test;

namespace {

pkaResult_t load(Module& module, const std::string& file) {
  return pkaModuleLoad(module.out(), device(), besideExecutable("kernels/" + file).c_str());
}

pkaResult_t loadText(Module& module, const std::string& image) {
  return pkaModuleLoadData(module.out(), device(), image.data(), image.size());
}

// A file with saxpy in it runs where it fits. Elsewhere the refusal names its target and the device.
void checkFile(const std::string& file, bool fits, const std::string& format, const std::string& target) {
  SKIP_UNLESS_BUILT(file);
  INFO(file);
  Module module;
  if (!fits) {
    CHECK_RESULT(load(module, file), PKA_ERROR_NO_IMAGE_FOR_DEVICE, file, target, text(PKA_DEVICE_SELECTOR));
    return;
  }
  REQUIRE_OK(load(module, file));
  CHECK_EQ(textOf(module, PKA_MODULE_FORMAT), format);
  CHECK(textOf(module, PKA_MODULE_TARGET).starts_with(target));
  const pkaKernel_t kernel = getKernel(module, "saxpy");
  checkSaxpy(kernel);
  CHECK_RESULT(launch(kernel, kOneThread, {pkaArgI32(0), pkaArgF64(2), pkaArgPointer(nullptr), pkaArgPointer(nullptr)},
                      makeQueue()),
               PKA_ERROR_ARGUMENT_MISMATCH, "argument 1", "saxpy(");
}

bool isDropped(pkaKernel_t kernel, uint32_t index) { return (paramOf(kernel, index).flags & PKA_PARAM_DROPPED) != 0; }

}  // namespace

TEST_SUITE_BEGIN("images");

TEST_CASE("PTX from clang") { checkFile("basic.ptx", takes(PKA_FORMAT_PTX), "ptx", "sm_70"); }
TEST_CASE("an AMD code object") { checkFile("basic.hsaco", takes(PKA_FORMAT_HSACO, "gfx942"), "hsaco", "gfx942"); }
TEST_CASE("SPIR-V from OpenCL C") { checkFile("saxpy.spv", takes(PKA_FORMAT_SPIRV), "spirv", "spirv"); }
TEST_CASE("PTX from nvcc") { checkFile("nvcc.ptx", takes(PKA_FORMAT_PTX), "ptx", "sm_75"); }
TEST_CASE("a cubin") { checkFile("nvcc.cubin", takes(PKA_FORMAT_CUBIN, "sm_90"), "cubin", "sm_90"); }

TEST_CASE("of a compressed fatbin's images, the native one comes before the portable one") {
  const bool native = takes(PKA_FORMAT_CUBIN, "sm_90") || takes(PKA_FORMAT_CUBIN, "sm_80");
  checkFile("nvcc.fatbin", takes(PKA_FORMAT_PTX), native ? "cubin" : "ptx",
            native ? text(PKA_DEVICE_ARCHITECTURE) : "sm_75");
}

TEST_CASE("a fatbin from nvcc -rdc runs as its PTX, or says that the PTX is too new") {
  SKIP_UNLESS_BUILT("relocatable.fatbin");
  Module module;
  if (takes(PKA_FORMAT_PTX) && load(module, "nvcc.ptx") != PKA_SUCCESS) {
    CHECK_RESULT(load(module, "relocatable.fatbin"), PKA_ERROR_NO_IMAGE_FOR_DEVICE, "newer than the driver");
  } else {
    checkFile("relocatable.fatbin", takes(PKA_FORMAT_PTX), "ptx", "sm_75");
  }
}

TEST_CASE("SPIR-V that is newer than the driver says so") {
  if (!takes(PKA_FORMAT_SPIRV)) return;
  constexpr size_t kMinorVersionAt = 5;
  std::string image = readFile(besideExecutable("kernels/saxpy.spv"));
  image.at(kMinorVersionAt) = 99;
  Module module;
  CHECK_RESULT(loadText(module, image), PKA_ERROR_INVALID_IMAGE, "SPIR-V version 1.99");
}

TEST_CASE("the image taken from a bundle has a format that the device lists") {
  const std::map<std::string, uint32_t> bits{{"ptx", PKA_FORMAT_PTX},     {"cubin", PKA_FORMAT_CUBIN},
                                             {"hsaco", PKA_FORMAT_HSACO}, {"spirv", PKA_FORMAT_SPIRV},
                                             {"zebin", PKA_FORMAT_ZEBIN}, {"host", PKA_FORMAT_HOST}};
  const Module module = loadModule("kernels/tiny.pka");
  CHECK(takes(bits.at(textOf(module, PKA_MODULE_FORMAT))));
  CHECK_NE(textOf(module, PKA_MODULE_TARGET), "");
}

TEST_CASE("PTX that is newer than the driver says so") {
  Module module;
  CHECK_RESULT(loadText(module, ".version 99.9\n.target sm_70\n.address_size 64\n.visible .entry future() { ret; }\n"),
               PKA_ERROR_NO_IMAGE_FOR_DEVICE, takes(PKA_FORMAT_PTX) ? "99.9" : "ptx");
}

TEST_CASE_FIXTURE(Digits, "when the driver refuses a bundle's best image, the next one is taken") {
  const Module module = loadModule("kernels/fallback.pka");
  CHECK_NE(textOf(module, PKA_MODULE_TARGET), "sm_75");
  REQUIRE_OK(launch(getKernel(module, "addTo"), kOneThread, {pkaArgBuffer(number), pkaArgU32(4)}, queue));
  CHECK_EQ(read(), 4);
}

TEST_CASE("a failed build carries its log") {
  Module module;
  if (takes(PKA_FORMAT_SPIRV)) {
    SKIP_UNLESS_BUILT("unlinked.spv");
    CHECK_RESULT(load(module, "unlinked.spv"), PKA_ERROR_INVALID_IMAGE, "definedNowhere");
  } else {
    CHECK_RESULT(load(module, "broken.ptx"),
                 takes(PKA_FORMAT_PTX) ? PKA_ERROR_INVALID_IMAGE : PKA_ERROR_NO_IMAGE_FOR_DEVICE,
                 takes(PKA_FORMAT_PTX) ? "frobnicate" : "ptx");
  }
}

TEST_CASE("DPC++'s kernel takes all five arguments, though its image has four") {
  Module module;
  CHECK_RESULT(load(module, "sycl_saxpy_dead.pka"),
               takes(PKA_FORMAT_SPIRV) ? PKA_SUCCESS : PKA_ERROR_NO_IMAGE_FOR_DEVICE);
  if (module == nullptr) return;
  const pkaKernel_t kernel = getKernel(module, "saxpy_dead");
  CHECK_EQ(attributeOf(kernel, PKA_KERNEL_PARAM_COUNT), 5);
  CHECK(isDropped(kernel, 1));
  const Queue queue = makeQueue();
  const Buffer x = upload<float>({1, 2, 3}, queue), y = upload<float>({10, 20, 30}, queue);
  const pkaLaunchConfig_t config = pkaLaunchConfig1D(1, 64);
  REQUIRE_OK(
      launch(kernel, config, {pkaArgI32(2), pkaArgI32(42), pkaArgF32(2), pkaArgBuffer(x), pkaArgBuffer(y)}, queue));
  CHECK(download<float>(y, queue) == std::vector<float>{12, 24, 30});
  CHECK_RESULT(launch(kernel, config, {pkaArgI32(2), pkaArgF32(2), pkaArgBuffer(x), pkaArgBuffer(y)}, queue),
               PKA_ERROR_ARGUMENT_MISMATCH, "4", "5");
}

TEST_CASE("each image of a bundle drops its own arguments") {
  SKIP_UNLESS_BUILT("dropped_second.pka");
  for (const pkaDevice_t on : {device(), findDevice("host")}) {
    const Module module = loadModule("kernels/dropped.pka", on);
    const pkaKernel_t kernel = getKernel(module, "combine");
    const uint32_t dropped = textOf(module, PKA_MODULE_FORMAT) == "spirv" ? 2 : 1, kept = 3 - dropped;
    CHECK(isDropped(kernel, dropped));
    CHECK_FALSE(isDropped(kernel, kept));

    const Queue queue = makeQueue(0, on);
    const Buffer out = makeBuffer(4, 0, on);
    const Args args{pkaArgBuffer(out), pkaArgU32(1), pkaArgU32(2), pkaArgU32(100)};
    REQUIRE_OK(launch(kernel, kOneThread, args, queue));
    CHECK_EQ(download<uint32_t>(out, queue)[0], kept * 100);

    // Indices count the caller's list, and what one image has dropped is checked against the other.
    const Launch prepared = makeLaunch(kernel, kOneThread, args);
    const pkaArg_t seven = pkaArgU32(7), wrong = pkaArgF64(7);
    REQUIRE_OK(pkaLaunchSetArg(prepared, 3, &seven));
    REQUIRE_OK(pkaLaunchSetArg(prepared, dropped, &seven));
    CHECK_RESULT(pkaLaunchSetArg(prepared, dropped, &wrong), PKA_ERROR_ARGUMENT_MISMATCH);
    REQUIRE_OK(pkaLaunchSubmit(prepared, queue));
    CHECK_EQ(download<uint32_t>(out, queue)[0], kept * 7);
  }
}

TEST_CASE_FIXTURE(Digits, "a parameter that a compiler added is supplied, and hidden from the caller") {
  const Module module = loadModule("kernels/supplied.pka");
  const pkaKernel_t appendZero = getKernel(module, "appendDigit");
  CHECK_EQ(attributeOf(appendZero, PKA_KERNEL_PARAM_COUNT), 1);
  append(5);
  REQUIRE_OK(launch(appendZero, kOneThread, {pkaArgBuffer(number)}, queue));
  CHECK_EQ(read(), 50);
}

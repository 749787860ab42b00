// pka/compile.h and pka/compile.hpp. The Python tests beside this file cover what they share.
#include <doctest/doctest.h>

#include <pka/compile.hpp>
#include <pka/pka.hpp>

namespace {

constexpr const char* kSource = "template <int A> __global__ void sum(int* out) { *out = A + B; }";
constexpr const char* kEmptyKernel = "__global__ void nothing() {}";

bool lastErrorHas(std::string_view words) {
  return std::string_view(pkaGetLastErrorMessage()).find(words) != std::string_view::npos;
}

pka::Exception failureOf(const char* source, const pka::CompileOptions& how) {
  try {
    pka::compile(pka::Device::select(), source, how);
  } catch (const pka::Exception& failure) {
    return failure;
  }
  return {PKA_SUCCESS, ""};
}

}  // namespace

TEST_CASE("C++ compiles with names and options") {
  const pka::Device device = pka::Device::select();
  pka::Queue queue(device);
  const pka::Module module = pka::compile(device, kSource, {.names = {"sum<4 * 10>"}, .options = {"-D", "B=2"}});
  const pka::Array<int> out = queue.upload(std::vector{0});
  queue.launch(module["sum<4 * 10>"], {1, 1}, out);
  CHECK(queue.download(out) == std::vector{42});
}

TEST_CASE("C++ gets warnings and errors under the file's name") {
  pka::compile(pka::Device::select(), std::string("#warning mind\n") + kEmptyKernel, {.fileName = "mine.cu"});
  CHECK(pka::compileWarnings().starts_with("mine.cu:1:2: warning: mind"));
  const pka::Exception failure = failureOf(kSource, {.fileName = "mine.cu"});
  CHECK(failure.code() == PKA_ERROR_INVALID_IMAGE);
  CHECK(std::string_view(failure.what()).starts_with("mine.cu:1:61: error"));
  CHECK(pka::compileWarnings().empty());
}

TEST_CASE("a request to stop cancels the compilation") {
  std::stop_source stop;
  stop.request_stop();
  CHECK(failureOf(kEmptyKernel, {.options = {"--no-cache"}, .stop = stop.get_token()}).code() == PKA_NOT_READY);
}

TEST_CASE("C needs no descriptor, and refuses a wrong one") {
  pkaDevice_t device = pka::Device::select().handle();
  pkaModule_t module = nullptr;
  REQUIRE(pkaModuleCompile(&module, device, kEmptyKernel, nullptr) == PKA_SUCCESS);
  CHECK(pkaModuleDestroy(module) == PKA_SUCCESS);

  CHECK(pkaModuleCompile(&module, nullptr, kEmptyKernel, nullptr) == PKA_ERROR_INVALID_HANDLE);
  CHECK(module == nullptr);
  CHECK(pkaModuleCompile(nullptr, device, kEmptyKernel, nullptr) == PKA_ERROR_INVALID_VALUE);
  CHECK(pkaModuleCompile(&module, device, nullptr, nullptr) == PKA_ERROR_INVALID_VALUE);
  const char* const noString = nullptr;
  constexpr uint32_t kSize = sizeof(pkaCompileDesc_t);
  const std::pair<pkaCompileDesc_t, const char*> mistakes[] = {
      {{.structSize = 8}, "structSize is 8"},
      {{.structSize = kSize, .flags = 4}, "flags 0x4"},
      {{.structSize = kSize, .nameCount = 2}, "names is null"},
      {{.structSize = kSize, .optionCount = 1, .options = &noString}, "options[0] is null"}};
  for (const auto& [desc, words] : mistakes) {
    CHECK(pkaModuleCompile(&module, device, kEmptyKernel, &desc) == PKA_ERROR_INVALID_VALUE);
    CHECK(lastErrorHas(words));
  }
}

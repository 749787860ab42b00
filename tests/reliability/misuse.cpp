// Every exported function, with each argument spoiled in turn, and at the wrong times.
#include <dlfcn.h>
#include <elf.h>

#include <algorithm>
#include <optional>
#include <set>
#include <span>

#include "reliability/calls.h"
#include "support/bytes.h"
#include "support/files.h"

using namespace pka::test;

namespace {

using Role = Parameter::Role;

struct Misuse {
  std::string what;
  uint64_t value;
  pkaResult_t refusal;
  std::string word;  // that the message must hold
};

std::set<std::string> exportedFunctions() {
  Dl_info library{};
  REQUIRE(dladdr(dlsym(RTLD_NEXT, "pkaGetVersion"), &library) != 0);
  const std::string file = readFile(library.dli_fname);
  const auto* header = reinterpret_cast<const Elf64_Ehdr*>(file.data());
  const auto* sections = reinterpret_cast<const Elf64_Shdr*>(&file[header->e_shoff]);
  const auto* table =
      std::find_if(sections, sections + header->e_shnum, [](auto& s) { return s.sh_type == SHT_DYNSYM; });
  const auto* symbols = reinterpret_cast<const Elf64_Sym*>(&file[table->sh_offset]);
  std::set<std::string> names;
  for (const Elf64_Sym& symbol : std::span(symbols, table->sh_size / table->sh_entsize)) {
    if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_FUNC) continue;
    names.insert(&file[sections[table->sh_link].sh_offset + symbol.st_name]);
  }
  return names;
}

std::vector<Misuse> misusesOfHandle(const Parameter& parameter, const World& world, const World& destroyed) {
  const std::string kind = kKindNames[static_cast<size_t>(parameter.kind)];
  std::vector<Misuse> misuses;
  const auto add = [&](const std::string& what, uint64_t value) {
    misuses.push_back({what, value, PKA_ERROR_INVALID_HANDLE, kind});
  };
  add("null", 0);
  if (parameter.kind != Kind::kDevice) add("destroyed", destroyed.handle(parameter.kind));
  for (const uint64_t forged : {uint64_t{1}, UINT64_MAX, uint64_t{0xDEADBEEF}, reinterpret_cast<uintptr_t>(&world),
                                parameter.value ^ (uint64_t{1} << 62U)}) {
    add("forged", forged);
  }
  for (size_t other = 0; other < kKindNames.size(); ++other) {
    if (kind != kKindNames[other]) add(std::string("a ") + kKindNames[other], world.handle(static_cast<Kind>(other)));
  }
  return misuses;
}

std::vector<Misuse> misusesOfValue(const Parameter& parameter) {
  static std::array<uint64_t, 32> zeros{};
  const Misuse null{"null", 0, PKA_ERROR_INVALID_VALUE, "null"};
  switch (parameter.role) {
    case Role::kPointer:
    case Role::kOutputHandle:
      return {null};
    case Role::kSized:
      return {null, {"without a size", reinterpret_cast<uintptr_t>(&zeros), PKA_ERROR_INVALID_VALUE, "structSize"}};
    case Role::kNumber:
      return {{"huge", UINT64_MAX - 3, parameter.refusal}, {"huge", UINT64_MAX - 127, parameter.refusal}};
    default:
      return {};
  }
}

// In decimal, as wide as the parameter is, or in hexadecimal.
bool messageQuotes(uint64_t huge) {
  const std::string message = pkaGetLastErrorMessage();
  return std::ranges::any_of(
      std::array<std::string, 3>{std::to_string(huge), std::to_string(huge & UINT32_MAX), "0xffffff"},
      [&](const std::string& value) { return message.find(value) != std::string::npos; });
}

// The call fails as it should, with a message of its own, and with no handle to show for it.
void checkRefused(CallWorld& world, const Call& call, const std::vector<uint64_t>& values, pkaResult_t refusal,
                  const std::string& word) {
  pkaGetVersion(nullptr);
  const std::string earlier = pkaGetLastErrorMessage();
  world.outputHandle = 1;
  const pkaResult_t result = call.invoke(values);
  if (result == PKA_ERROR_NOT_SUPPORTED && call.expected == result && refusal == PKA_ERROR_INVALID_VALUE) return;
  CHECK_RESULT(result, refusal, word);
  if (call.name != "pkaGetVersion") CHECK_NE(earlier, pkaGetLastErrorMessage());
  if (!values.empty() && values[0] == reinterpret_cast<uintptr_t>(&world.outputHandle)) CHECK_EQ(world.outputHandle, 0);
}

}  // namespace

TEST_SUITE_BEGIN("misuse");

TEST_CASE("the table has every function that the library exports") {
  std::set<std::string> missing = exportedFunctions();
  CallWorld world(device());
  for (const Call& call : callsOn(world)) CHECK_EQ(missing.erase(call.name), 1);
  for (const char* aboutErrors : {"pkaGetErrorName", "pkaGetLastErrorMessage", "pkaReportError"}) {
    CHECK_EQ(missing.erase(aboutErrors), 1);  // these work in any state, and the conformance suite tests them
  }
  for (const std::string& name : missing) FAIL_CHECK(name, " is not in the table");
}

TEST_CASE("each wrong argument is refused with its code and a message, and the objects stay usable") {
  std::optional<World> foreign;
  if (!otherDevices().empty()) foreign.emplace(otherDevices().front());
  if (!foreign) reportSkip("with no second device, no object of another device was tried");
  const World destroyed(device());
  REQUIRE_OK(pkaDeviceReset(device()));
  int tried = 0;

  forEachCall([&](CallWorld& world, const Call& call) {
    const Bytes contents = Random(1).bytes(64);
    REQUIRE_OK(pkaBufferWrite(world.buffer, 0, contents.data(), contents.size(), world.queue));
    for (size_t index = 0; index < call.parameters.size(); ++index) {
      const Parameter& parameter = call.parameters[index];
      const bool isHandle = parameter.role == Role::kHandle || parameter.role == Role::kLocalHandle;
      std::vector<Misuse> misuses = isHandle ? misusesOfHandle(parameter, world, destroyed) : misusesOfValue(parameter);
      if (parameter.role == Role::kLocalHandle && foreign) {
        misuses.push_back({"of another device", foreign->handle(parameter.kind), PKA_ERROR_INVALID_VALUE,
                           text(PKA_DEVICE_SELECTOR, foreign->owner)});
      }
      for (const Misuse& misuse : misuses) {
        INFO("parameter ", index, " is ", misuse.what);
        std::vector<uint64_t> values = call.values();
        values[index] = misuse.value;
        checkRefused(world, call, values, misuse.refusal, misuse.word);
        if (misuse.what == "huge" && call.expected == PKA_SUCCESS) {
          CHECK_MESSAGE(messageQuotes(misuse.value), std::string(pkaGetLastErrorMessage()));
        }
        ++tried;
      }
    }
    CHECK_EQ(difference(download<uint8_t>(world.buffer, world.queue), contents), "");
    world.checkUsable();
    call.prepare();
    CHECK_RESULT(call(), call.expected);
  });
  MESSAGE(tried, " wrong calls");
}

TEST_CASE("inside a host function only Destroy works") {
  forEachCall([](CallWorld& world, const Call& call) {
    const Queue queue = makeQueue();
    const bool waits = call.name == "pkaDeviceDestroy";
    const bool works = (call.name.ends_with("Destroy") && !waits) || call.name == "pkaGetVersion";
    onHost(queue, [&](pkaResult_t) {
      INFO(call.name);
      if (works) {
        CHECK_OK(call());
      } else {
        checkRefused(world, call, call.values(), PKA_ERROR_INVALID_STATE, "host function");
      }
    });
    REQUIRE_OK(pkaQueueSynchronize(queue));
    if (!works) world.checkUsable();
  });
}

TEST_CASE("during a capture a call on the queue is recorded or refused, and the capture survives") {
  const std::set<std::string> allowed{
      "pkaLaunchKernel",       "pkaLaunchKernelRaw", "pkaLaunchSubmit",   "pkaGraphSubmit",  "pkaBufferCopy",
      "pkaBufferFill",         "pkaMemoryCopyBox",   "pkaMemoryFillBox",  "pkaMemoryCopy",   "pkaMemoryFill",
      "pkaLaunchHostFunction", "pkaQueueGetDevice",  "pkaQueueGetNative", "pkaMemoryAdvise", "pkaQueueGetCapture"};
  forEachCall([&](CallWorld& world, const Call& call) {
    const bool takesQueue = std::ranges::count(call.values(), world.handle(Kind::kQueue)) != 0;
    if (!takesQueue || call.name == "pkaQueueEndCapture" || call.name == "pkaQueueDestroy") return;
    world.graph = capture(world.queue, [&] {
      REQUIRE_OK(pkaLaunchSubmit(world.prepared, world.queue));
      if (allowed.contains(call.name)) {
        CHECK_RESULT(call(), call.expected);
      } else if (call.expected == PKA_SUCCESS) {
        checkRefused(world, call, call.values(), PKA_ERROR_INVALID_STATE, "captur");
      }
    });
    if (!allowed.contains(call.name)) world.checkUsable();
  });
}

TEST_CASE("what a descriptor holds is checked like any argument") {
  CallWorld world(device());
  const pkaBuffer_t stale = makeBuffer(64).destroy();
  for (const pkaBuffer_t wrong :
       {stale, reinterpret_cast<pkaBuffer_t>(world.handle(Kind::kQueue)), reinterpret_cast<pkaBuffer_t>(&world)}) {
    pkaCopyDesc_t copy = world.copy;
    pkaFillDesc_t fill = world.fill;
    copy.src.buffer = fill.dst.buffer = wrong;
    CHECK_RESULT(pkaMemoryCopyBox(&copy, world.queue), PKA_ERROR_INVALID_HANDLE, "buffer");
    std::swap(copy.src, copy.dst);
    CHECK_RESULT(pkaMemoryCopyBox(&copy, world.queue), PKA_ERROR_INVALID_HANDLE, "buffer");
    CHECK_RESULT(pkaMemoryFillBox(&fill, world.queue), PKA_ERROR_INVALID_HANDLE, "buffer");
  }
  world.copy.flags = world.fill.flags = 2;
  CHECK_RESULT(pkaMemoryCopyBox(&world.copy, world.queue), PKA_ERROR_INVALID_VALUE, "flag");
  CHECK_RESULT(pkaMemoryFillBox(&world.fill, world.queue), PKA_ERROR_INVALID_VALUE, "flag");
  world.fill.flags = 0;
  world.fill.pattern = nullptr;
  CHECK_RESULT(pkaMemoryFillBox(&world.fill, world.queue), PKA_ERROR_INVALID_VALUE, "pattern");

  Module module;
  for (const pkaModuleOptions_t& options :
       {pkaModuleOptions_t{}, pkaModuleOptions_t{sizeof(pkaModuleOptions_t), 1, nullptr}}) {
    CHECK_RESULT(pkaModuleLoadWithOptions(module.out(), device(), world.path.c_str(), &options),
                 PKA_ERROR_INVALID_VALUE);
  }
  world.checkUsable();
}

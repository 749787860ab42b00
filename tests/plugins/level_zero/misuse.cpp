// Uses Level Zero in one named way, right or wrong, so that test_stand_in.py can see what the stand-in makes of it.
// Usage: pka_level_zero_misuse CASE INDIRECT_SPV
#include <chrono>
#include <cstdio>
#include <functional>
#include <map>
#include <string_view>
#include <thread>

#include "plugins/level_zero/beyond_headers.h"
#include "raw.h"

using namespace pka::test::raw;

namespace {

struct Program {
  const char* spirv;
  Context context{};
  ze_command_list_handle_t list = context.makeList();
  ze_event_pool_handle_t pool = context.makePool();
  ze_event_handle_t gate = makeEvent(pool, 0);
  ze_event_handle_t done = makeEvent(pool, 1);
  std::uint32_t* onDevice = context.allocateOnDevice(64);
  std::uint32_t* onHost = context.allocateOnHost(64);
  ze_module_handle_t module = nullptr;
  ze_kernel_handle_t kernel = nullptr;

  void hold() { ok(zeCommandListAppendBarrier(list, nullptr, 1, &gate)); }
  void fill(void* memory, std::uint32_t value, std::size_t bytes = 4) const {
    ok(zeCommandListAppendMemoryFill(list, memory, &value, sizeof value, bytes, nullptr, 0, nullptr));
  }

  void loadKernel() {
    module = context.loadSpirv(spirv);
    const ze_kernel_desc_t desc{ZE_STRUCTURE_TYPE_KERNEL_DESC, nullptr, 0, "storeThrough"};
    ok(zeKernelCreate(module, &desc, &kernel));
    ok(zeKernelSetGroupSize(kernel, 1, 1, 1));
  }

  void launch() const {
    const ze_group_count_t grid{1, 1, 1};
    ok(zeCommandListAppendLaunchKernel(list, kernel, &grid, nullptr, 0, nullptr));
  }

  // Stores 7 in device memory that is not the kernel's argument.
  void launchIndirect(bool declared) {
    loadKernel();
    *reinterpret_cast<std::uint32_t**>(onHost) = onDevice;
    const std::uint32_t value = 7;
    ok(zeKernelSetArgumentValue(kernel, 0, sizeof(void*), &onHost));
    ok(zeKernelSetArgumentValue(kernel, 1, sizeof value, &value));
    if (declared) ok(zeKernelSetIndirectAccess(kernel, ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE));
    launch();
  }

  void printDeviceValue() const {
    ok(zeCommandListAppendBarrier(list, nullptr, 0, nullptr));
    ok(zeCommandListAppendMemoryCopy(list, onHost, onDevice, 4, nullptr, 0, nullptr));
    finish(list, done);
    std::printf("%u\n", *onHost);
  }

  // Prints the value of the fill that ran last.
  void fillTwice(bool withBarrier) {
    hold();
    fill(onDevice, 1);
    if (withBarrier) ok(zeCommandListAppendBarrier(list, nullptr, 0, nullptr));
    fill(onDevice, 2);
    ok(zeEventHostSignal(gate));
    printDeviceValue();
  }

  void cleanUp() const {
    ok(zeCommandListDestroy(list));
    if (kernel != nullptr) ok(zeKernelDestroy(kernel));
    if (module != nullptr) ok(zeModuleDestroy(module));
    for (ze_event_handle_t event : {gate, done}) ok(zeEventDestroy(event));
    ok(zeEventPoolDestroy(pool));
    for (void* memory : {onDevice, onHost}) ok(zeMemFree(context.handle, memory));
    ok(zeContextDestroy(context.handle));
  }
};

// Until the stand-in ends the process, or has clearly failed to.
void fromTwoThreads(const std::function<void()>& call) {
  const auto repeat = [&, deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60)] {
    while (std::chrono::steady_clock::now() < deadline) call();
  };
  const std::jthread other(repeat);
  repeat();
}

// clang-format off
const std::map<std::string_view, void (*)(Program&)> kCases{
    {"barrier", [](Program& p) { p.fillTwice(true); }},
    {"no barrier", [](Program& p) { p.fillTwice(false); }},
    {"in-order list", [](Program& p) {
       ok(zeCommandListDestroy(p.list));
       p.list = p.context.makeList(pka::level_zero::kQueueFlagInOrder);
       p.fillTwice(false);
     }},
    {"declared indirect access", [](Program& p) { p.launchIndirect(true), p.printDeviceValue(); }},
    {"undeclared indirect access", [](Program& p) { p.launchIndirect(false), p.printDeviceValue(); }},
    {"host read", [](Program& p) { p.fill(p.onDevice, 1), finish(p.list, p.done), std::printf("%u\n", *p.onDevice); }},
    {"wait again", [](Program& p) { ok(zeEventHostSignal(p.gate)), p.hold(), p.hold(), p.fill(p.onDevice, 3), p.printDeviceValue(); }},
    {"signal again", [](Program& p) { finish(p.list, p.done), finish(p.list, p.done); }},
    {"recycled gate", [](Program& p) {
       finish(p.context.makeList(pka::level_zero::kQueueFlagInOrder), p.done), zeEventHostReset(p.done), zeEventHostSignal(p.done);
     }},
    {"reset awaited event", [](Program& p) { p.hold(), zeEventHostReset(p.gate); }},
    {"destroy awaited event", [](Program& p) { p.hold(), zeEventDestroy(p.gate); }},
    {"destroy pool", [](Program& p) { zeEventPoolDestroy(p.pool); }},
    {"destroy busy list", [](Program& p) { p.hold(), zeCommandListDestroy(p.list); }},
    {"destroy busy kernel", [](Program& p) { p.hold(), p.launchIndirect(true), zeKernelDestroy(p.kernel); }},
    {"destroy module", [](Program& p) { p.loadKernel(), zeModuleDestroy(p.module); }},
    {"destroy context", [](Program& p) { zeContextDestroy(p.context.handle); }},
    {"free busy memory", [](Program& p) { p.hold(), p.fill(p.onDevice, 1), zeMemFree(p.context.handle, p.onDevice); }},
    {"use freed memory", [](Program& p) { zeMemFree(p.context.handle, p.onDevice), p.fill(p.onDevice, 1); }},
    {"overrun", [](Program& p) { p.fill(p.onDevice, 1, 68); }},
    {"misaligned fill", [](Program& p) { p.fill(reinterpret_cast<char*>(p.onDevice) + 1, 1); }},
    {"foreign memory", [](Program& p) { p.fill(Context().allocateOnDevice(4), 1); }},
    {"unset argument", [](Program& p) { p.loadKernel(), p.launch(); }},
    {"shared list", [](Program& p) { fromTwoThreads([&] { zeCommandListAppendBarrier(p.list, nullptr, 0, nullptr); }); }},
    {"shared kernel", [](Program& p) { p.loadKernel(), fromTwoThreads([&] { zeKernelSetGroupSize(p.kernel, 1, 1, 1); }); }},
    {"leak", [](Program&) {}},
    {"invalid flag", [](Program& p) { std::printf("%p\n", static_cast<void*>(p.context.makeList(1U << 20U))); }},
};
// clang-format on

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 3) return 2;
  Program program{argv[2]};
  kCases.at(argv[1])(program);
  if (std::string_view(argv[1]) != "leak") program.cleanUp();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

#include "core/transfer/variable_buffer.h"

#include "core/launch/arguments.h"
#include "core/memory/memory_pool.h"
#include "core/queue/service_queue.h"
#include "core/transfer/copy.h"
#include "image/demangle.h"

namespace pka {
namespace {

// For a driver that cannot look up a variable: runs the hidden kernel that stores the variable's address.
void* runLocator(const Program& program, const std::string& symbol) {
  Device& device = program.device();
  const image::Param out{sizeof(void*), image::ParamKind::Pointer};
  const image::Kernel description{symbol, symbol, {}, {out}, {out}, {image::ParamSource{}}};
  const Kernel locator(device, program.native(), description, "variable look-up", program.isSpirv());
  const Allocation result(device, PKA_MEMORY_DEVICE, sizeof(void*));
  const std::array args{pkaArgPointer(result.pointer())};
  pkaPluginLaunch_t launch{sizeof launch, 0, locator.native(), {1, 1, 1}, {1, 1, 1}};
  BoundArguments bound;
  bound.bind(launch, locator, args);
  void* address = nullptr;
  runNow(device, [&](CommandTarget& target) {
    target.launch(launch);
    copyRow(target, &address, PKA_MEMORY_PAGEABLE, result.pointer(), PKA_MEMORY_DEVICE, sizeof address);
  });
  return address;
}

}  // namespace

Handle createVariableBuffer(Module& module, std::string_view name) {
  const auto [program, variable] = module.variable(name);
  Device& device = module.device();
  device.throwIfLost();
  void* pointer = nullptr;
  std::uint64_t bytes = variable.size;
  if (device.has(PKA_FEATURE_VARIABLES)) {
    device.check(device.api().moduleGetVariable(&pointer, &bytes, program->native(), variable.symbol.c_str()));
  } else if (device.has(PKA_FEATURE_HOST_ADDRESSES) && !variable.locator.empty()) {
    pointer = runLocator(*program, variable.locator);
  } else {
    fail(PKA_ERROR_NOT_SUPPORTED, "the driver of ", device.selector(), " cannot give the address of the variable ",
         abbreviate(image::demangle(variable.symbol).name),
         device.has(PKA_FEATURE_HOST_ADDRESSES) ? "; build the image with pka build" : "");
  }
  return Buffer::wrap(device, pointer, bytes, program);
}

}  // namespace pka

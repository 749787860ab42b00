#include "compile.h"

#include <nanobind/stl/vector.h>
#include <pka/compile.h>

#include <atomic>

#include "objects.h"

namespace pka::python {
namespace {

// A call that one thread makes and another may cancel.
struct Compilation {
  std::atomic<bool> isCancelled = false;
};

std::vector<const char*> pointersTo(const std::vector<nb::bytes>& strings) {
  std::vector<const char*> pointers;
  pointers.reserve(strings.size());
  for (const nb::bytes& string : strings) pointers.push_back(string.c_str());
  return pointers;
}

// Returns the module's handle and the warnings.
nb::tuple run(Compilation& compilation, const DeviceBase& device, const nb::bytes& source,
              const std::vector<nb::bytes>& names, const std::vector<nb::bytes>& options, nb::handle fileName) {
  const std::vector<const char*> namePointers = pointersTo(names);
  const std::vector<const char*> optionPointers = pointersTo(options);
  const nb::bytes file = toCString(fileName);
  const pkaCompileDesc_t desc{
      .structSize = sizeof desc,
      .nameCount = static_cast<uint32_t>(names.size()),
      .optionCount = static_cast<uint32_t>(options.size()),
      .names = namePointers.data(),
      .options = optionPointers.data(),
      .fileName = file.c_str(),
      .cancel = [](void* running) -> int { return static_cast<Compilation*>(running)->isCancelled; },
      .userData = &compilation};
  const char* text = source.c_str();
  pkaModule_t module = nullptr;
  check(
      withoutGil([&] { return pkaModuleCompile(&module, reinterpret_cast<pkaDevice_t>(device.handle), text, &desc); }));
  return nb::make_tuple(reinterpret_cast<uintptr_t>(module), nb::bytes(pkaGetCompileWarnings()));
}

}  // namespace

void bindCompilation(nb::module_& module) {
  nb::class_<Compilation>(module, "Compilation")
      .def(nb::init<>())
      .def("run", run)
      .def("cancel", [](Compilation& compilation) { compilation.isCancelled = true; });
}

}  // namespace pka::python

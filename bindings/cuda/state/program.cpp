#include "state/program.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <list>
#include <map>

namespace pka::cudart {
namespace {

// Keeps a variable's memory known by its addresses.
struct Variable {
  Variable(Device& device, pkaBuffer_t buffer, Allocation::Kind kind, const Source& from)
      : memory(std::make_shared<Allocation>(device, buffer, kind)), source(&from) {
    memory->isVariable = true;
    addAllocation(memory);
  }
  Variable(const Variable&) = delete;
  Variable& operator=(const Variable&) = delete;
  ~Variable() { removeAllocation(*memory); }

  std::shared_ptr<Allocation> memory;
  const Source* source;
};

struct ManagedVariable {
  void** slot;
  const char* symbol;
  std::shared_ptr<Variable> variable;  // shared by the sources that register the same slot
};

}  // namespace

struct Source {
  const void* bundle;
  std::size_t bytes;
  std::vector<ManagedVariable> managed;
  std::string managedError;  // why a managed variable has no memory that kernels can use
};

namespace {

// Several sources may register one address, as they do for a template. The earliest comes first.
struct Name {
  const Source* source;
  const char* symbol;
};
using Names = std::multimap<const void*, Name>;

struct Program {
  std::mutex mutex;  // guards all of this, and every change to a device's Loaded
  std::list<Source> sources;
  Names kernels;
  Names variables;
};

struct Loaded {
  explicit Loaded(Device& /*device*/) {}

  std::map<const void*, OwnedModule> modules;  // by bundle
  std::map<const void*, Variable> variables;
  std::shared_mutex kernelMutex;  // lets launches go on while a module loads
  std::unordered_map<const void*, Kernel> kernels;
};

// In the device's code, a managed variable is a pointer to the real one.
void pointToManagedVariables(Device& device, pkaModule_t module, const Source& source) {
  if (!source.managedError.empty()) fail(cudaErrorNotSupported, source.managedError);
  for (const ManagedVariable& managed : source.managed) {
    pkaBuffer_t found = nullptr;
    const pkaResult_t result = pkaModuleGetVariable(&found, module, managed.symbol);
    if (result == PKA_ERROR_NOT_FOUND) continue;
    check(result);
    const OwnedBuffer pointer(found);
    check(pkaBufferWrite(found, 0, managed.slot, sizeof(void*), device.privateQueue()));
  }
}

pkaModule_t moduleOf(Device& device, const Source& source) {
  auto& modules = stateOf<Loaded>(device).modules;
  if (const auto found = modules.find(source.bundle); found != modules.end()) return found->second.get();
  OwnedModule module(outputOf(pkaModuleLoadData, device.handle, source.bundle, source.bytes));
  for (const Source& each : forever<Program>().sources) {
    if (each.bundle == source.bundle) pointToManagedVariables(device, module.get(), each);
  }
  return modules.emplace(source.bundle, std::move(module)).first->second.get();
}

template <typename Handle>
struct Found {
  Handle handle = nullptr;
  pkaModule_t module = nullptr;
  Name name{};  // the last that was tried; empty if the address is not registered
};

// Finds the first source whose module has what was registered at `address`.
template <typename Handle>
Found<Handle> lookUp(Device& device, const Names& names, const void* address,
                     pkaResult_t (*get)(Handle*, pkaModule_t, const char*)) {
  Found<Handle> found;
  for (auto [each, end] = names.equal_range(address); each != end && found.handle == nullptr; ++each) {
    found.name = each->second;
    if (found.name.source->bytes == 0) continue;
    found.module = moduleOf(device, *found.name.source);
    const pkaResult_t result = get(&found.handle, found.module, found.name.symbol);
    if (result != PKA_ERROR_NOT_FOUND) check(result);
  }
  return found;
}

// Needs the program's lock. Null if no source has the variable.
const Variable* findVariable(Device& device, const void* shadow) {
  auto& variables = stateOf<Loaded>(device).variables;
  if (const auto known = variables.find(shadow); known != variables.end()) return &known->second;
  const auto found = lookUp(device, forever<Program>().variables, shadow, pkaModuleGetVariable);
  if (found.handle == nullptr) return nullptr;
  return &variables.try_emplace(shadow, device, found.handle, Allocation::Kind::Device, *found.name.source)
              .first->second;
}

// A launch checks a number or a pointer faster than it checks raw bytes, so those keep their types.
pkaArg_t argumentFor(const pkaParamInfo_t& parameter) {
  const std::uint32_t size = parameter.size;
  std::uint32_t type = PKA_ARG_BYTES;
  if (parameter.kind == PKA_PARAM_POINTER && size == 8) type = PKA_ARG_POINTER;
  if (parameter.kind == PKA_PARAM_INT && (size == 4 || size == 8)) type = size == 4 ? PKA_ARG_I32 : PKA_ARG_I64;
  if (parameter.kind == PKA_PARAM_FLOAT && (size == 4 || size == 8)) type = size == 4 ? PKA_ARG_F32 : PKA_ARG_F64;
  return pkaArgMake(type, size, 0);
}

[[gnu::noinline]] Kernel& loadKernel(Device& device, const void* stub) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  const auto found = lookUp(device, program.kernels, stub, pkaModuleGetKernel);
  if (found.name.symbol == nullptr) {
    fail(stub == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle, stub,
         " is not the address of a kernel that `pka cc` has compiled");
  }
  if (found.handle == nullptr) {
    fail(cudaErrorInvalidDeviceFunction, "the program has no device code for the kernel ", found.name.symbol,
         "; is its only use inside `#ifndef __CUDA_ARCH__`?");
  }
  auto& loaded = stateOf<Loaded>(device);
  const std::lock_guard kernelLock(loaded.kernelMutex);
  return loaded.kernels.try_emplace(stub, found.handle, found.module, *found.name.source, found.name.symbol)
      .first->second;
}

}  // namespace

Source* addSource(const void* bundle, std::size_t bytes) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  return &program.sources.emplace_back(Source{bundle, bytes});
}

void addKernel(Source& source, const void* stub, const char* symbol) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  program.kernels.emplace(stub, Name{&source, symbol});
}

void addVariable(Source& source, const void* shadow, const char* symbol) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  program.variables.emplace(shadow, Name{&source, symbol});
}

void addManagedVariable(Source& source, void** slot, void* initialValue, const char* symbol, std::size_t bytes) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  for (const Source& earlier : program.sources) {
    const auto same = std::ranges::find(earlier.managed, slot, &ManagedVariable::slot);
    if (same != earlier.managed.end()) return source.managed.push_back({slot, symbol, same->variable});
  }
  // There is nobody to return an error to. The host's code still gets a variable, and the first launch fails.
  *slot = initialValue;
  try {
    Device& device = currentDevice();
    pkaBuffer_t buffer = outputOf(pkaBufferCreate, device.handle, std::max<std::size_t>(bytes, 1), PKA_BUFFER_MANAGED);
    auto variable = std::make_shared<Variable>(device, buffer, Allocation::Kind::Managed, source);
    *slot = std::memcpy(variable->memory->start, initialValue, bytes);
    source.managed.push_back({slot, symbol, std::move(variable)});
  } catch (const Failure& failure) {
    source.managedError = std::string("cannot allocate the __managed__ variable ") + symbol + ": " + failure.reason;
  }
}

void removeSource(Source* source) {
  if (isExiting()) return;  // the system frees it all sooner
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  const auto isFromIt = [&](const auto& entry) { return entry.second.source == source; };
  std::erase_if(program.kernels, isFromIt);
  std::erase_if(program.variables, isFromIt);
  if (devicesAreKnown()) {
    const bool isLastUser = std::ranges::count(program.sources, source->bundle, &Source::bundle) == 1;
    for (const Device& device : devices()) {
      auto& loaded = stateOf<Loaded>(device);
      const std::lock_guard kernelLock(loaded.kernelMutex);
      std::erase_if(loaded.kernels, isFromIt);
      std::erase_if(loaded.variables, isFromIt);
      if (isLastUser) loaded.modules.erase(source->bundle);
    }
  }
  program.sources.remove_if([&](const Source& each) { return &each == source; });
}

int architectureIn(const char* target) {
  constexpr int kPortable = 70;
  constexpr std::string_view kNvidia = "sm_";
  return std::string_view(target).starts_with(kNvidia)
             ? static_cast<int>(std::strtol(target + kNvidia.size(), nullptr, 10))
             : kPortable;
}

Kernel::Kernel(pkaKernel_t found, pkaModule_t module, const Source& from, const char* registeredSymbol)
    : handle(found),
      source(&from),
      symbol(registeredSymbol),
      architecture(architectureIn(outputOf(pkaModuleGetString, module, PKA_MODULE_TARGET))) {
  const auto count = static_cast<std::uint32_t>(attribute(PKA_KERNEL_PARAM_COUNT));
  for (std::uint32_t index = 0; index < count; ++index) {
    pkaParamInfo_t parameter{sizeof parameter};
    check(pkaKernelGetParam(&parameter, handle, index));
    parameters.push_back(argumentFor(parameter));
  }
  // On AMD and SPIR-V the static bytes include some of pka's own, which the program cannot have allowed for.
  const std::string_view format = outputOf(pkaModuleGetString, module, PKA_MODULE_FORMAT);
  const bool hasHiddenBytes = format == "hsaco" || format == "spirv";
  const std::int64_t usual = kUsualSharedBytes - (hasHiddenBytes ? 0 : attribute(PKA_KERNEL_STATIC_SHARED_BYTES));
  maxDynamicSharedBytes =
      static_cast<std::size_t>(std::clamp<std::int64_t>(usual, 0, attribute(PKA_KERNEL_MAX_DYNAMIC_SHARED_BYTES)));
}

Kernel& kernelOf(Device& device, const void* stub) {
  {
    auto& loaded = stateOf<Loaded>(device);
    const std::shared_lock lock(loaded.kernelMutex);
    if (const auto found = loaded.kernels.find(stub); found != loaded.kernels.end()) return found->second;
  }
  return loadKernel(device, stub);
}

std::shared_ptr<Allocation> variableOf(Device& device, const void* shadow) {
  std::shared_ptr<Allocation> managed = findAllocation(shadow);
  if (managed && managed->isVariable && managed->kind == Allocation::Kind::Managed && managed->start == shadow)
    return managed;
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  if (const Variable* variable = findVariable(device, shadow)) return variable->memory;
  const auto name = program.variables.find(shadow);
  if (name != program.variables.end())
    fail(cudaErrorInvalidSymbol, "the device's code lacks the variable ", name->second.symbol);
  fail(cudaErrorInvalidSymbol, shadow,
       " is not the address of a __device__, __constant__ or __managed__ variable; pass "
       "the variable itself, not its name or an element");
}

void findLoadedVariables(Device& device) {
  auto& program = forever<Program>();
  const std::lock_guard lock(program.mutex);
  for (const auto& [shadow, name] : program.variables) {
    if (stateOf<Loaded>(device).modules.contains(name.source->bundle)) findVariable(device, shadow);
  }
}

void unloadModules(Device& device) {
  auto& loaded = stateOf<Loaded>(device);
  const std::lock_guard lock(forever<Program>().mutex);
  const std::lock_guard kernelLock(loaded.kernelMutex);
  loaded.kernels.clear();
  loaded.variables.clear();
  loaded.modules.clear();
}

}  // namespace pka::cudart

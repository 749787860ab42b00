// The stand-in libcuda: modules and launches.
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <cstring>

#include "drivers/cuda/front.h"
#include "drivers/engine/identity.h"
#include "image/byte_reader.h"
#include "image/early_start.h"

using namespace pka::stand_in;

namespace {

#if CUDA_VERSION >= 12030
using EdgeData = CUgraphEdgeData;
#else
using EdgeData = void;
#endif

struct JitOptions {
  std::span<const CUjit_option> keys;
  void** values;

  [[nodiscard]] void* find(CUjit_option key) const {
    const auto found = std::ranges::find(keys, key);
    return found != keys.end() ? values[found - keys.begin()] : nullptr;
  }

  [[noreturn]] void failWithLog(CUresult code, const std::string& log) const {
    const auto bytes = reinterpret_cast<std::uintptr_t>(find(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES));
    std::snprintf(static_cast<char*>(find(CU_JIT_ERROR_LOG_BUFFER)), bytes, "%s", log.c_str());
    throw Refusal{code};
  }
};

// This is no assembler. All that it knows of PTX is which statements can be one word.
void checkPtx(std::string_view text, const std::string& version, const JitOptions& options) {
  if (std::strtod(version.c_str(), nullptr) > (driverVersion() < 13000 ? 8.0 : 9.0)) {
    options.failWithLog(CUDA_ERROR_UNSUPPORTED_PTX_VERSION, "Unsupported .version " + version);
  }
  for (std::size_t end = text.find(';'); end != std::string_view::npos; end = text.find(';', end + 1)) {
    std::size_t start = end;
    while (start > 0 && std::isalpha(static_cast<unsigned char>(text[start - 1])) != 0) --start;
    const std::string_view word = text.substr(start, end - start);
    const bool alone = std::strchr("{};", text[text.find_last_not_of(" \t\r\n", start - 1)]) != nullptr;
    if (alone && !word.empty() && word != "ret" && word != "exit" && word != "trap" && word != "brkpt") {
      options.failWithLog(CUDA_ERROR_INVALID_PTX, "Not a name of any known instruction: '" + std::string(word) + "'");
    }
  }
}

// A name ends with a semicolon in PTX, and with a NUL in a cubin.
std::set<std::string> earlyStartMarksIn(pka::image::Bytes image) {
  using pka::image::kEarlyStartMark;
  const std::string_view code = pka::image::asText(image);
  std::set<std::string> marks;
  for (std::size_t at = code.find(kEarlyStartMark); at != code.npos; at = code.find(kEarlyStartMark, at + 1)) {
    marks.emplace(code.substr(at, code.find_first_of(std::string_view(";\0", 2), at) - at));
  }
  return marks;
}

std::shared_ptr<Function> functionOf(CUfunction handle) {
  std::shared_ptr<Function> function = Handles<Function>::get(handle);
  require(function->module->context == &current(), kInvalidHandle);
  return function;
}

void launch(CUfunction function, CUstream handle, const LaunchRequest& request) {
  const std::shared_ptr<Stream> stream = streamOf(handle);
  stream->submit(launchCommand(*Handles<Function>::get(function), *stream->context, request));
}

Command nodeCommand(const CUDA_KERNEL_NODE_PARAMS& node) {
  if (currentOrNull() == nullptr) abortBecause("a kernel node was given without a current context");
  return launchCommand(*functionOf(node.func), current(),
                       {{node.gridDimX, node.gridDimY, node.gridDimZ},
                        {node.blockDimX, node.blockDimY, node.blockDimZ},
                        node.sharedMemBytes,
                        node.kernelParams,
                        node.extra,
                        nullptr});
}

void checkCluster(CUfunction function, const std::array<unsigned, 3>& cluster, const LaunchRequest& request) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    require(cluster[axis] != 0 && request.grid[axis] % cluster[axis] == 0, CUDA_ERROR_INVALID_CLUSTER_SIZE);
  }
  const unsigned limit = Handles<Function>::get(function)->largeClusters ? 16 : 8;
  require(cluster[0] * cluster[1] * cluster[2] <= limit, CUDA_ERROR_INVALID_CLUSTER_SIZE);
}

}  // namespace

extern "C" {

CUresult cuModuleLoadDataEx(CUmodule* module, const void* data, unsigned count, CUjit_option* keys, void** values) {
  return call(__func__, [&] {
    pka::image::Description description = describeImage(imageAt(data));
    if (description.format == pka::image::Format::Ptx) {
      checkPtx(static_cast<const char*>(data), description.version, {{keys, count}, values});
    }
    const std::shared_ptr<Module> loaded = loadModule(current(), kCudaTarget, std::move(description));
    loaded->earlyStartMarks = earlyStartMarksIn(imageAt(data));
    const auto registers =
        reinterpret_cast<std::uintptr_t>(JitOptions{{keys, count}, values}.find(CU_JIT_MAX_REGISTERS));
    if (registers != 0) loaded->registers = std::min(loaded->registers, static_cast<int>(registers));
    Handles<Module>::add(module, loaded);
  });
}

CUresult cuModuleUnload(CUmodule module) {
  return call(__func__, [&] { unloadModule(current(), module); }, CallKind::CleanUp);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule module, const char* symbol) {
  return call(__func__, [&] {
    current(), Handles<Function>::add(function, findFunction(*Handles<Module>::get(module), symbol));
  });
}

CUresult cuModuleGetGlobal(CUdeviceptr* address, size_t* bytes, CUmodule module, const char* symbol) {
  return call(__func__, [&] {
    current();
    if (Handles<Module>::get(module)->earlyStartMarks.contains(symbol)) return;
    const std::span<std::byte> variable = findVariable(*Handles<Module>::get(module), symbol);
    *address = addressOf(variable.data());
    *bytes = variable.size();
  });
}

CUresult cuFuncGetAttribute(int* value, CUfunction_attribute attribute, CUfunction function) {
  return call(__func__, [&] { *value = functionAttribute(*functionOf(function), attribute); });
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  return call(__func__, [&] {
    Function& function = *functionOf(handle);
    if (attribute == CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED) {
      function.largeClusters = value != 0;
      return;
    }
    require(attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES && value >= 0);
    require(value + function.description->requirements.staticSharedBytes <= kCudaTarget.maxSharedBytes);
    function.maxDynamicSharedBytes = value;
  });
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, CUfunction function, int threads, size_t shared) {
  return call(__func__, [&] { *blocks = occupancy(*functionOf(function), threads, shared); });
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX,
                        unsigned blockY, unsigned blockZ, unsigned shared, CUstream stream, void** params,
                        void** extra) {
  return call(__func__, [&] {
    launch(function, stream, {{gridX, gridY, gridZ}, {blockX, blockY, blockZ}, shared, params, extra, nullptr});
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** params, void** extra) {
  return call(__func__, [&] {
    LaunchRequest request{{config->gridDimX, config->gridDimY, config->gridDimZ},
                          {config->blockDimX, config->blockDimY, config->blockDimZ},
                          config->sharedMemBytes,
                          params,
                          extra,
                          nullptr};
    for (const auto& [id, padding, value] : std::span(config->attrs, config->numAttrs)) {
      if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE) {
        request.cooperative = value.cooperative != 0;
      } else {
        require(id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION);
        checkCluster(function, {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z}, request);
      }
    }
    launch(function, config->hStream, request);
  });
}

CUresult cuGraphAddKernelNode(CUgraphNode* node, CUgraph graph, const CUgraphNode* after, size_t count,
                              const CUDA_KERNEL_NODE_PARAMS* with) {
  return call(__func__, [&] {
    addNode(node, graph, after, count, nodeCommand(*with));
    const std::shared_ptr<Function> function = functionOf(with->func);
    Node& added = Handles<Graph>::get(graph)->find(*node);
    added.isLaunch = true;
    added.beginsWithWait = function->module->earlyStartMarks.contains(std::string(pka::image::kEarlyStartMark) +
                                                                      function->description->symbol);
  });
}

// Takes only programmatic edges. Each is eight bytes: two ports, a type and zeros.
CUresult cuGraphAddDependencies_v2(CUgraph handle, const CUgraphNode* from, const CUgraphNode* to,
                                   const EdgeData* edges, size_t count) {
  return call(__func__, [&] {
    if (driverVersion() < 12030) abortBecause("an edge has a type, which this driver does not know of");
    require(count == 1 && std::memcmp(edges, "\1\0\1\0\0\0\0", 8) == 0);
    const std::shared_ptr<Graph> graph = Handles<Graph>::get(handle);
    require(graph->find(*from).isLaunch);
    if (!graph->find(*to).beginsWithWait) abortBecause("a kernel that does not wait may start early, which is a race");
    graph->find(*to).after.push_back(graph->find(*from).index);
  });
}

// Neither attribute changes what a kernel does here.
CUresult cuGraphKernelNodeSetAttribute(CUgraphNode /*node*/, CUkernelNodeAttrID id,
                                       const CUkernelNodeAttrValue* /*value*/) {
  return call(__func__,
              [&] { require(id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE || id == CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION); });
}

CUresult cuGraphExecKernelNodeSetParams(CUgraphExec exec, CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS* with) {
  return call(__func__, [&] {
    if (currentOrNull() == nullptr)
      abortBecause("a node was changed with no context current, which crashes the driver");
    replaceNode(*Handles<GraphExec>::get(exec), node, nodeCommand(*with));
  });
}

}  // extern "C"

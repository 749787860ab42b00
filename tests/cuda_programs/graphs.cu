// Graphs: captured with branches, built node by node, and changed after they are instantiated.
#include <unistd.h>

#include <fstream>
#include <iterator>
#include <string>

#include "check.h"

__global__ void append(unsigned* numbers, unsigned digit) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  numbers[i] = numbers[i] * 10 + digit;
}

__global__ void add(unsigned* numbers, unsigned amount) { numbers[threadIdx.x] += amount; }

namespace {

using Numbers = std::vector<unsigned>;

struct Streams {
  Streams() {
    for (cudaStream_t* stream : {&first, &second}) CHECK_OK(cudaStreamCreate(stream));
    CHECK_OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  }
  Streams(const Streams&) = delete;
  ~Streams() {
    for (cudaStream_t stream : {first, second}) CHECK_OK(cudaStreamDestroy(stream));
    CHECK_OK(cudaEventDestroy(event));
  }

  void follow(cudaStream_t waiter, cudaStream_t earlier) const {
    CHECK_OK(cudaEventRecord(event, earlier));
    CHECK_OK(cudaStreamWaitEvent(waiter, event));
  }
  template <typename Body>
  cudaGraph_t capture(const Body& body) const {
    cudaGraph_t graph = nullptr;
    CHECK_OK(cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal));
    body();
    CHECK_OK(cudaStreamEndCapture(first, &graph));
    return graph;
  }

  cudaStream_t first = nullptr, second = nullptr;
  cudaEvent_t event = nullptr;
};

cudaGraphExec_t instantiate(cudaGraph_t graph) {
  cudaGraphExec_t executable = nullptr;
  CHECK_OK(cudaGraphInstantiate(&executable, graph, 0));
  return executable;
}

bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status{};
  CHECK_OK(cudaStreamIsCapturing(stream, &status));
  return status == cudaStreamCaptureStatusActive;
}

void triple(void* number) { *static_cast<unsigned*>(number) *= 3; }

void forksAndJoins() {
  const Streams streams;
  const OnDevice<unsigned> numbers(2);
  unsigned* pinned = nullptr;
  CHECK_OK(cudaMallocHost(&pinned, sizeof *pinned));
  stall(streams.second);
  append<<<1, 1, 0, streams.second>>>(numbers, 9);
  cudaGraph_t graph = streams.capture([&] {
    append<<<1, 1, 0, streams.first>>>(numbers, 1);
    CHECK_OK(cudaMemcpyAsync(pinned, numbers, 4, cudaMemcpyDeviceToHost, streams.first));
    CHECK(!isCapturing(streams.second));
    streams.follow(streams.second, streams.first);
    CHECK(isCapturing(streams.second));
    append<<<1, 1, 0, streams.first>>>(numbers, 2);
    CHECK_OK(cudaLaunchHostFunc(streams.second, triple, pinned));
    CHECK_OK(cudaMemcpyAsync(numbers + 1, pinned, 4, cudaMemcpyHostToDevice, streams.second));
    streams.follow(streams.first, streams.second);
    append<<<1, 2, 0, streams.first>>>(numbers, 3);
  });
  CHECK(!isCapturing(streams.second));
  CHECK(numbers.read() == Numbers{9, 0});
  size_t nodes = 0;
  CHECK_OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  CHECK(nodes == 6);

  const std::string path = "graph " + std::to_string(getpid()) + ".dot";
  CHECK_OK(cudaGraphDebugDotPrint(graph, path.c_str(), 0));
  const std::string dot(std::istreambuf_iterator<char>(std::ifstream(path).rdbuf()), {});
  CHECK(dot.find("digraph") != dot.npos && dot.find("append") != dot.npos && dot.find("->") != dot.npos);
  std::remove(path.c_str());

  cudaGraphExec_t executable = instantiate(graph);
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaGraphLaunch(executable, streams.second));
  CHECK_OK(cudaGraphLaunch(executable, nullptr));
  CHECK_OK(cudaGraphExecDestroy(executable));
  CHECK(numbers.read() == Numbers{9123123, 2736933});
  CHECK_OK(cudaFreeHost(pinned));
}

void updatesFromACapture() {
  const Streams streams;
  const OnDevice<unsigned> numbers(2);
  const auto step = [&](unsigned blocks, unsigned digit, int launches) {
    return streams.capture([&] {
      for (int i = 0; i < launches; ++i) append<<<blocks, 1, 0, streams.first>>>(numbers, digit);
    });
  };
  cudaGraph_t graphs[] = {step(1, 1, 2), step(2, 2, 2), step(2, 3, 3)};
  cudaGraphExec_t changed = instantiate(graphs[0]), unchanged = instantiate(graphs[0]);
  CHECK_OK(cudaGraphLaunch(changed, streams.first));
  cudaGraphExecUpdateResultInfo info{};
  CHECK_OK(cudaGraphExecUpdate(changed, graphs[1], &info));
  CHECK_GIVES(cudaErrorGraphExecUpdateFailure, cudaGraphExecUpdate(changed, graphs[2], &info));
  CHECK(info.result == cudaGraphExecUpdateErrorTopologyChanged);
  for (cudaGraphExec_t executable : {changed, unchanged}) {
    CHECK_OK(cudaGraphLaunch(executable, streams.first));
    CHECK_OK(cudaGraphExecDestroy(executable));
  }
  CHECK(numbers.read() == Numbers{112211, 22});
  for (cudaGraph_t graph : graphs) CHECK_OK(cudaGraphDestroy(graph));
}

void buildsNodeByNode() {
  const OnDevice<unsigned> numbers(2);
  unsigned* data = numbers;
  unsigned digit = 1, result = 0;
  void* arguments[] = {&data, &digit};
  cudaKernelNodeParams launch{reinterpret_cast<void*>(append), 1, 1, 0, arguments};
  cudaMemsetParams fill{data, 0, 7, 4, 2, 1};
  const cudaHostNodeParams call{triple, &result};

  cudaGraph_t graph = nullptr, outer = nullptr, clone = nullptr;
  cudaGraphNode_t filled, sides[2], joined, copied, tripled, child;
  CHECK_OK(cudaGraphCreate(&graph, 0));
  CHECK_OK(cudaGraphAddKernelNode(&sides[0], graph, nullptr, 0, &launch));
  CHECK_OK(cudaGraphAddMemsetNode(&filled, graph, nullptr, 0, &fill));
  CHECK_OK(cudaGraphAddDependencies(graph, &filled, &sides[0], nullptr, 1));
  ++data, ++digit;
  CHECK_OK(cudaGraphAddKernelNode(&sides[1], graph, &filled, 1, &launch));
  CHECK_OK(cudaGraphAddEmptyNode(&joined, graph, sides, 2));
  CHECK_OK(cudaGraphAddMemcpyNode1D(&copied, graph, &joined, 1, &result, data, 4, cudaMemcpyDeviceToHost));
  CHECK_OK(cudaGraphAddHostNode(&tripled, graph, &copied, 1, &call));
  const auto gives = [&](cudaGraphExec_t executable, const Numbers& expected) {
    CHECK_OK(cudaGraphLaunch(executable, nullptr));
    return numbers.read() == expected && result == 3 * expected[1];
  };
  cudaGraphExec_t executable = instantiate(graph);
  CHECK(gives(executable, {71, 72}));

  digit = 5;
  CHECK_OK(cudaGraphExecKernelNodeSetParams(executable, sides[1], &launch));
  CHECK(gives(executable, {71, 75}));
  launch.func = reinterpret_cast<void*>(add);
  fill.value = 4;
  CHECK_OK(cudaGraphExecKernelNodeSetParams(executable, sides[1], &launch));
  CHECK_OK(cudaGraphExecMemsetNodeSetParams(executable, filled, &fill));
  CHECK(gives(executable, {41, 9}));
  CHECK_GIVES(cudaErrorInvalidValue, cudaGraphExecKernelNodeSetParams(executable, filled, &launch));
  CHECK_OK(cudaGraphExecDestroy(executable));

  CHECK_OK(cudaGraphClone(&clone, graph));
  CHECK_OK(cudaGraphCreate(&outer, 0));
  CHECK_OK(cudaGraphAddChildGraphNode(&child, outer, nullptr, 0, clone));
  CHECK_OK(cudaGraphDestroy(clone));
  executable = instantiate(outer);
  CHECK(gives(executable, {71, 72}));
  CHECK_OK(cudaGraphExecDestroy(executable));

  CHECK_OK(cudaGraphAddDependencies(graph, &tripled, &filled, nullptr, 1));
  CHECK_GIVES(cudaErrorInvalidValue, cudaGraphInstantiate(&executable, graph, 0));
  for (cudaGraph_t each : {graph, outer}) CHECK_OK(cudaGraphDestroy(each));
}

void changesACapturedNode() {
  const Streams streams;
  const OnDevice<unsigned> numbers(2);
  cudaGraph_t graph = streams.capture([&] { append<<<1, 1, 0, streams.first>>>(numbers, 4); });
  cudaGraphNode_t node = nullptr;
  size_t count = 1;
  cudaGraphNodeType type{};
  cudaKernelNodeParams launch{};
  CHECK_OK(cudaGraphGetNodes(graph, &node, &count));
  CHECK_OK(cudaGraphNodeGetType(node, &type));
  CHECK_OK(cudaGraphKernelNodeGetParams(node, &launch));
  CHECK(type == cudaGraphNodeTypeKernel && launch.func == reinterpret_cast<void*>(append));
  cudaGraphExec_t executable = instantiate(graph);
  launch.gridDim.x = 2;
  CHECK_OK(cudaGraphExecKernelNodeSetParams(executable, node, &launch));
  CHECK_OK(cudaGraphLaunch(executable, streams.first));
  CHECK(numbers.read() == Numbers{4, 4});
  CHECK_OK(cudaGraphExecDestroy(executable));
  CHECK_OK(cudaGraphDestroy(graph));
}

void keepsTemporaryMemory() {
  const Streams streams;
  const OnDevice<unsigned> number;
  cudaGraph_t graph = streams.capture([&] {
    unsigned* temporary = nullptr;
    CHECK_OK(cudaMallocAsync(&temporary, 4, streams.first));
    CHECK_OK(cudaMemsetAsync(temporary, 0, 4, streams.first));
    append<<<1, 1, 0, streams.first>>>(temporary, 6);
    CHECK_OK(cudaMemcpyAsync(number, temporary, 4, cudaMemcpyDeviceToDevice, streams.first));
    CHECK_OK(cudaFreeAsync(temporary, streams.first));
  });
  cudaGraphExec_t executable = instantiate(graph);
  CHECK_OK(cudaGraphDestroy(graph));
  const OnDevice<unsigned> bystander;
  CHECK_OK(cudaGraphLaunch(executable, streams.first));
  CHECK(number.read()[0] == 6 && bystander.read()[0] == 0);
  CHECK_OK(cudaGraphExecDestroy(executable));
}

void refusesMistakes() {
  const Streams streams;
  const OnDevice<unsigned> number;
  cudaGraph_t graph = nullptr;
  CHECK_GIVES(cudaErrorStreamCaptureUnsupported, cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal));
  CHECK_GIVES(cudaErrorIllegalState, cudaStreamEndCapture(streams.first, &graph));
  CHECK_OK(cudaStreamBeginCapture(streams.first, cudaStreamCaptureModeRelaxed));
  CHECK_GIVES(cudaErrorIllegalState, cudaStreamBeginCapture(streams.first, cudaStreamCaptureModeRelaxed));
  streams.follow(streams.second, streams.first);
  append<<<1, 1, 0, streams.second>>>(number, 1);
  CHECK_GIVES(cudaErrorStreamCaptureUnjoined, cudaStreamEndCapture(streams.first, &graph));
  CHECK(graph == nullptr && !isCapturing(streams.first));
  CHECK(number.read()[0] == 0);
}

}  // namespace

// With an argument, NVIDIA's driver does the captures, and their nodes cannot be changed.
int main(int argc, char** /*argv*/) {
  forksAndJoins();
  updatesFromACapture();
  buildsNodeByNode();
  if (argc == 1) changesACapturedNode();
  keepsTemporaryMemory();
  refusesMistakes();
  return verdict();
}

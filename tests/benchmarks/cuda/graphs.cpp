// A graph with branches, and changes to it, against the same graph in the raw driver.
#include <deque>

#include "cuda/saxpy.h"

namespace pka::benchmark {
namespace {

constexpr int kBranches = 4;
constexpr int kDepth = 25;
constexpr int kLaunches = kBranches * kDepth;
constexpr double kSeconds = 0.4;

// Each branch has a queue and data of its own, and the first one begins the capture.
class Branches {
 public:
  Branches() {
    for (int branch = 0; branch < kBranches; ++branch) {
      raw_.emplace_back(gpu_, rawModule_);
      pka_.emplace_back(gpu_, module_);
    }
  }

  void submits() {
    const Graph graph = captureWithPka({.branches = true});
    const raw::Graph definition = captureWithCuda();
    const raw::GraphExec executable = instantiate(definition);
    const Side ours = timed(pka_, [&] { origin().submit(graph); });
    row("4 branches of 25, against a CUDA graph", "cuGraphLaunch", timed(raw_, [&] { launch(executable); }), ours,
        timeAtMost(1.03));

    const Graph chain = origin().capture([&] {
      for (PkaSaxpy& branch : pka_) {
        std::swap(branch.queue, origin());
        launchBranch(branch);
        std::swap(branch.queue, origin());
      }
    });
    row("4 branches of 25, against one chain", "pkaGraphSubmit of the chain",
        timed(pka_, [&] { origin().submit(chain); }), ours, kSpeedOnly);
  }

  // The grid alternates between two that both cover the data.
  void newGrids() {
    const Graph graph = captureWithPka({.branches = true});
    const raw::Graph definition = captureWithCuda();
    const raw::GraphExec executable = instantiate(definition);
    std::vector<CUgraphNode> nodes(kLaunches);
    std::vector<CUDA_KERNEL_NODE_PARAMS> params(kLaunches);
    std::size_t count = kLaunches;
    CU(cuGraphGetNodes(definition.get(), nodes.data(), &count));
    for (int i = 0; i < kLaunches; ++i) CU(cuGraphKernelNodeGetParams(nodes[i], &params[i]));

    const Side theirs = timed(raw_, [&, extra = 0U]() mutable {
      extra ^= 1;
      for (int i = 0; i < kLaunches; ++i) {
        params[i].gridDimX = SaxpyData::kBlocks + extra;
        CU(cuGraphExecKernelNodeSetParams(executable.get(), nodes[i], &params[i]));
      }
      launch(executable);
    });
    const Side ours = timed(pka_, [&, extra = 0U]() mutable {
      extra ^= 1;
      for (int i = 0; i < kLaunches; ++i) graph.setConfig(i, {SaxpyData::kBlocks + extra, SaxpyData::kThreads});
      origin().submit(graph);
    });
    row("The same, with 100 new grids", "cuGraphExecKernelNodeSetParams", theirs, ours, kTimeOnly);
  }

  void newCaptures() {
    Graph graph = captureWithPka({.branches = true});
    const raw::GraphExec executable = instantiate(captureWithCuda());
    const Side theirs = timed(raw_, [&] {
      CUgraphExecUpdateResultInfo info{};
      CU(cuGraphExecUpdate(executable.get(), captureWithCuda().get(), &info));
      launch(executable);
    });
    const Side ours = timed(pka_, [&] {
      graph.update(captureWithPka({.branches = true, .lazy = true}), GraphShape::Same);
      origin().submit(graph);
    });
    row("The same, captured anew for each submit", "cuGraphExecUpdate", theirs, ours, kTimeOnly);
  }

 private:
  Queue& origin() { return pka_.front().queue; }
  [[nodiscard]] CUstream rawOrigin() const { return raw_.front().stream.get(); }
  void launch(const raw::GraphExec& executable) const { CU(cuGraphLaunch(executable.get(), rawOrigin())); }

  // The launches are counted when the graph is submitted.
  static void launchBranch(auto& branch) {
    for (int step = 0; step < kDepth; ++step) branch.launch();
    branch.launches -= kDepth;
  }

  Graph captureWithPka(CaptureOptions options) {
    return origin().capture(options, [&] {
      origin().record(event_);
      for (const PkaSaxpy& branch : pka_) branch.queue.wait(event_);
      for (PkaSaxpy& branch : pka_) {
        launchBranch(branch);
        branch.queue.record(event_);
        origin().wait(event_);
      }
    });
  }

  raw::Graph captureWithCuda() {
    CU(cuStreamBeginCapture(rawOrigin(), CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    CU(cuEventRecord(rawEvent_.get(), rawOrigin()));
    for (const RawSaxpy& branch : raw_) CU(cuStreamWaitEvent(branch.stream.get(), rawEvent_.get(), 0));
    for (RawSaxpy& branch : raw_) {
      launchBranch(branch);
      CU(cuEventRecord(rawEvent_.get(), branch.stream.get()));
      CU(cuStreamWaitEvent(rawOrigin(), rawEvent_.get(), 0));
    }
    CUgraph captured = nullptr;
    CU(cuStreamEndCapture(rawOrigin(), &captured));
    return raw::Graph(captured);
  }

  static raw::GraphExec instantiate(const raw::Graph& definition) {
    CUgraphExec executable = nullptr;
    CU(cuGraphInstantiateWithFlags(&executable, definition.get(), 0));
    return raw::GraphExec(executable);
  }

  // Submits the whole graph and waits for it.
  static Side timed(auto& branches, std::function<void()> submit) {
    return [&branches, submit = std::move(submit)] {
      for (SaxpyData& branch : branches) branch.launches += kDepth;
      return timeOnce([&] { submit(), branches.front().finish(); });
    };
  }

  void row(const std::string& work, const std::string& baseline, const Side& theirs, const Side& ours, Target target) {
    const Comparison result = compare(theirs, ours, kSeconds);
    for (int branch = 0; branch < kBranches; ++branch) {
      raw_[branch].verify(gpu_);
      pka_[branch].verify(gpu_);
    }
    report(work, baseline, result, target);
  }

  Gpu gpu_;
  std::string image_ = kernelFile("portable.fatbin");
  raw::Module rawModule_ = raw::loadModule(image_);
  Module module_ = Module::fromData(gpu_.device, image_);
  raw::Event rawEvent_ = raw::makeEvent();
  Event event_{gpu_.device, Timing::Off};
  std::deque<RawSaxpy> raw_;
  std::deque<PkaSaxpy> pka_;
};

}  // namespace

void measureGraphs() {
  Branches branches;
  attempt("Graphs with branches", [&] { branches.submits(); });
  attempt("Graphs with new grids", [&] { branches.newGrids(); });
  attempt("Graphs captured anew", [&] { branches.newCaptures(); });
}

}  // namespace pka::benchmark

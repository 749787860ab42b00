// Queues, and all the work that goes into them. As in the C API, a destination comes before its source.
#pragma once

#include <pka/cpp/event.hpp>
#include <pka/cpp/graph.hpp>
#include <pka/cpp/launch.hpp>

namespace pka::inline v1 {

enum class Priority : uint32_t { Normal = 0, High = PKA_QUEUE_HIGH_PRIORITY, Low = PKA_QUEUE_LOW_PRIORITY };

// Whether a call returns once its work is queued, or only when it has finished.
enum class Blocking : bool { No, Yes };

// Whether launches that repeat may be held back briefly, and submitted together. See PKA_QUEUE_BATCHED.
enum class Batched : bool { No, Yes };

struct QueueOptions {
  Blocking blocking = Blocking::No;
  Priority priority = Priority::Normal;
  Batched batched = Batched::No;
};

// The value that a fill repeats. Views such as span and string_view are excluded, because the fill would repeat their
// address and size instead of their contents.
template <typename T>
concept FillPattern = std::is_trivially_copyable_v<T> && sizeof(T) <= 16 && !std::ranges::view<T>;

class Queue : public Handle<pkaQueue_t, pkaQueueDestroy> {
 public:
  using Handle::Handle;
  explicit Queue(Device device, QueueOptions options = {})
      : Handle(binding::output(pkaQueueCreate, device.handle(), flags(options)), Ownership::Adopt) {}
  // Borrows another library's stream.
  static Queue fromNative(Device device, void* nativeQueue, Blocking blocking = Blocking::No) {
    return {binding::output(pkaQueueImport, device.handle(), nativeQueue, flags({blocking})), Ownership::Adopt};
  }

  [[nodiscard]] Device device() const { return Device(binding::output(pkaQueueGetDevice, handle())); }
  [[nodiscard]] void* native() const { return binding::output(pkaQueueGetNative, handle()); }

  // Ordering and waiting

  [[nodiscard]] bool done() const { return binding::ready(pkaQueueQuery(handle())); }
  void synchronize() const { check(pkaQueueSynchronize(handle())); }
  void record(const Event& event) const { check(pkaEventRecord(event.handle(), handle())); }
  [[nodiscard]] Event record(Timing timing = Timing::On) const {
    Event event(device(), timing);
    record(event);
    return event;
  }
  void wait(const Event& event) const { check(pkaQueueWaitEvent(handle(), event.handle())); }

  // Calls `function` on the host, in queue order. function() is skipped if the queue has failed, while function(status)
  // is always called. It must not throw, and the only pka calls it may make are those that destroy objects. To capture
  // such a call in a graph, begin the capture through a Queue object, and not through the C API.
  template <typename Function>
    requires std::invocable<Function&> || std::invocable<Function&, pkaResult_t>
  void call(Function function) const {
    auto held = std::make_unique<Function>(std::move(function));
    if (const auto captured = capture_ ? capture_->functions() : binding::OpenCapture::functionsOf(handle())) {
      Function* shared = held.get();
      const std::lock_guard lock(captured->mutex);
      captured->functions.emplace_back(std::move(held));
      check(pkaLaunchHostFunction(run<Function>, shared, handle()));
    } else {
      check(pkaLaunchHostFunction(runOnce<Function>, held.get(), handle()));
      [[maybe_unused]] const Function* ownedByQueue = held.release();
    }
  }

  // Memory

  // Allocates in queue order; see pkaBufferCreateOnQueue.
  [[nodiscard]] Buffer allocate(size_t bytes, Memory memory = Memory::Device) const {
    return {binding::output(pkaBufferCreateOnQueue, bytes, static_cast<uint32_t>(memory), handle()), Ownership::Adopt};
  }
  template <typename T>
  [[nodiscard]] Array<T> allocate(size_t count, Memory memory = Memory::Device) const {
    return Array<T>(allocate(binding::bytesOf<T>(count), memory));
  }
  // Makes an array and writes `values` to it, in time for later work on this queue.
  template <HostRange R>
  [[nodiscard]] Array<std::ranges::range_value_t<R>> upload(const R& values) const {
    Array<std::ranges::range_value_t<R>> array(device(), std::ranges::size(values));
    write(array, values);
    return array;
  }
  template <typename T>
  [[nodiscard]] std::vector<T> download(const Array<T>& array) const {
    std::vector<T> values(array.size());
    read(values, array);
    return values;
  }

  // Returns once `src` may be reused.
  void write(const Buffer& dst, const HostRange auto& src, size_t offsetBytes = 0) const {
    check(pkaBufferWrite(dst.handle(), offsetBytes, std::ranges::data(src), binding::byteSize(src), handle()));
  }
  // Returns once `dst` holds the data.
  void read(WritableHostRange auto&& dst, const Buffer& src, size_t offsetBytes = 0) const {
    check(pkaBufferRead(std::ranges::data(dst), src.handle(), offsetBytes, binding::byteSize(dst), handle()));
  }

  // Copies all of `src` to the start of `dst`.
  void copy(const Buffer& dst, const Buffer& src) const { copy(dst, 0, src, 0, src.sizeBytes()); }
  void copy(const Buffer& dst, size_t dstOffset, const Buffer& src, size_t srcOffset, size_t bytes) const {
    check(pkaBufferCopy(dst.handle(), dstOffset, src.handle(), srcOffset, bytes, handle()));
  }
  void copy(void* dst, const void* src, size_t bytes) const { check(pkaMemoryCopy(dst, src, bytes, handle())); }
  void copyBox(Region dst, Region src, Extent extent, Blocking blocking = Blocking::No) const {
    const pkaCopyDesc_t box{
        sizeof box, transferFlags(blocking), dst, src, {extent.widthBytes, extent.rows, extent.slices}};
    check(pkaMemoryCopyBox(&box, handle()));
  }

  template <FillPattern T>
  void fill(const Array<T>& dst, const std::type_identity_t<T>& value) const {
    fill(dst, 0, dst.sizeBytes(), value);
  }
  void fill(const std::same_as<Buffer> auto& dst, const FillPattern auto& pattern) const {
    fill(dst, 0, dst.sizeBytes(), pattern);
  }
  void fill(const Buffer& dst, size_t offset, size_t bytes, const FillPattern auto& pattern) const {
    check(pkaBufferFill(dst.handle(), offset, bytes, &pattern, sizeof pattern, handle()));
  }
  void fill(void* dst, size_t bytes, const FillPattern auto& pattern) const {
    check(pkaMemoryFill(dst, bytes, &pattern, sizeof pattern, handle()));
  }
  // `advice` is one of PKA_ADVICE_*.
  void advise(const void* managed, size_t bytes, uint32_t advice) const {
    check(pkaMemoryAdvise(managed, bytes, advice, handle()));
  }
  void fillBox(Region dst, Extent extent, const FillPattern auto& pattern, Blocking blocking = Blocking::No) const {
    const pkaFillDesc_t box{sizeof box, transferFlags(blocking), dst, {extent.widthBytes, extent.rows, extent.slices},
                            &pattern,   sizeof pattern};
    check(pkaMemoryFillBox(&box, handle()));
  }

  // Launches

  // Each argument is passed as its own C++ type, and pka checks that type against the kernel's signature.
  template <typename... Args>
    requires binding::SeparateArguments<Args...>
  void launch(const std::same_as<Kernel> auto& kernel, const LaunchConfig& config, const Args&... args) const {
    launch(kernel, config, ArgSpan(std::array<pkaArg_t, sizeof...(Args)>{makeArg(args)...}));
  }
  template <typename... Params>
  void launch(const TypedKernel<Params...>& kernel, const LaunchConfig& config,
              const typename binding::Parameter<Params>::type&... args) const {
    launch(kernel, config, ArgSpan(std::array<pkaArg_t, sizeof...(Params)>{binding::declaredArg<Params>(args)...}));
  }
  void launch(const Kernel& kernel, const LaunchConfig& config, ArgSpan args) const {
    const pkaLaunchConfig_t raw = config;
    check(pkaLaunchKernel(kernel.handle(), &raw, args.data(), binding::count(args), handle()));
  }
  // Passes all parameters as one block of bytes, laid out as the image expects them. The block is not checked.
  void launchRaw(const Kernel& kernel, const LaunchConfig& config, std::span<const std::byte> block) const {
    const pkaLaunchConfig_t raw = config;
    check(pkaLaunchKernelRaw(kernel.handle(), &raw, block.data(), block.size(), handle()));
  }
  void submit(const Launch& prepared) const { check(pkaLaunchSubmit(prepared.handle(), handle())); }

  // Graphs

  void beginCapture(CaptureOptions options = {}) {
    auto capture = std::make_shared<binding::OpenCapture>(handle());
    const uint32_t flags = (options.branches ? PKA_CAPTURE_BRANCHES : 0) | (options.lazy ? PKA_CAPTURE_LAZY : 0);
    check(flags != 0 ? pkaQueueBeginCaptureWithFlags(handle(), flags) : pkaQueueBeginCapture(handle()));
    capture_ = std::move(capture);
  }
  // Whether the queue began a capture that is still open, or has become a branch of one.
  [[nodiscard]] bool capturing() const { return binding::output(pkaQueueGetCapture, handle()) != nullptr; }
  Graph endCapture() {
    const auto capture = std::move(capture_);
    Graph graph(binding::output(pkaQueueEndCapture, handle()), Ownership::Adopt);
    if (capture && !capture->functions()->functions.empty()) graph.captured_ = capture->functions();
    return graph;
  }
  // Captures what body() submits to this queue. If body() throws, the capture is dropped.
  [[nodiscard]] Graph capture(std::invocable auto&& body) { return capture({}, body); }
  [[nodiscard]] Graph capture(CaptureOptions options, std::invocable auto&& body) {
    beginCapture(options);
    try {
      body();
    } catch (...) {
      // This avoids endCapture, which could throw and so hide the current exception.
      pkaGraph_t dropped = nullptr;
      if (pkaQueueEndCapture(&dropped, handle()) == PKA_SUCCESS) pkaGraphDestroy(dropped);
      capture_.reset();
      throw;
    }
    return endCapture();
  }
  void submit(const Graph& graph) const {
    check(pkaGraphSubmit(graph.handle(), handle()));
    // Keep the host functions alive until they have run, since the graph may be destroyed before then.
    if (graph.captured_) call([keptAlive = graph.captured_] {});
  }

 private:
  static uint32_t flags(QueueOptions options) noexcept {
    return static_cast<uint32_t>(options.priority) | (options.blocking == Blocking::Yes ? PKA_QUEUE_BLOCKING : 0) |
           (options.batched == Batched::Yes ? PKA_QUEUE_BATCHED : 0);
  }
  static uint32_t transferFlags(Blocking blocking) noexcept {
    return blocking == Blocking::Yes ? PKA_TRANSFER_BLOCKING : 0;
  }

  template <typename Function>
  static void run(void* userData, pkaResult_t status) noexcept {
    Function& function = *static_cast<Function*>(userData);
    if constexpr (std::invocable<Function&, pkaResult_t>) {
      function(status);
    } else if (status == PKA_SUCCESS) {
      function();
    }
  }
  template <typename Function>
  static void runOnce(void* userData, pkaResult_t status) noexcept {
    const std::unique_ptr<Function> function(static_cast<Function*>(userData));
    run<Function>(function.get(), status);
  }

  std::shared_ptr<binding::OpenCapture> capture_;  // null unless this object began a capture
};

}  // namespace pka::inline v1

// Seeded sequences of calls, against a reference in which everything happens at once and nothing is ever freed.
#include <algorithm>
#include <thread>

#include "support/bytes.h"
#include "support/work.h"

using namespace pka::test;

namespace {

// A handle stays in its list after Destroy, so that later steps misuse it.
template <typename Owner, typename Model>
struct Entry {
  Owner owner;
  decltype(owner.release()) handle;
  Model model;

  [[nodiscard]] bool alive() const { return owner != nullptr; }
};

struct Words {
  uint32_t* data;
  size_t count;
};

struct Append {
  uint32_t* target;
  uint32_t digit;

  void run() const { *target = *target * 10 + digit; }
};

struct Captured {
  std::vector<Append> launches;
  int delays = 0;
};

class Machine {
 public:
  explicit Machine(uint64_t seed) : random_(seed) {
    createQueue();
    createBuffer();
    createLaunch();
    createGraph();
  }

  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine() { CHECK_OK(pkaDeviceSynchronize(device())); }

  void step() {
    using Step = void (Machine::*)();
    static constexpr Step kSteps[] = {&Machine::createQueue,  &Machine::createBuffer, &Machine::createBuffer,
                                      &Machine::createView,   &Machine::createLaunch, &Machine::createGraph,
                                      &Machine::destroy,      &Machine::destroy,      &Machine::write,
                                      &Machine::read,         &Machine::copy,         &Machine::fill,
                                      &Machine::launchKernel, &Machine::launchKernel, &Machine::useLaunch,
                                      &Machine::useGraph,     &Machine::useScratch,   &Machine::switchQueue,
                                      &Machine::delay,        &Machine::trim,         &Machine::synchronize};
    (this->*kSteps[random_.below(std::size(kSteps))])();
  }

  void checkAllBuffers() {
    for (const auto& buffer : buffers_) {
      if (!buffer.alive()) continue;
      CHECK(download<uint32_t>(buffer.handle, current_) ==
            std::vector(buffer.model.data, buffer.model.data + buffer.model.count));
    }
  }

 private:
  template <typename Owner, typename Model>
  static void add(std::vector<Entry<Owner, Model>>& list, Owner owner, Model model) {
    const decltype(owner.release()) handle = owner;
    list.push_back({std::move(owner), handle, std::move(model)});
  }

  // Mostly a recent one, which is more likely alive.
  template <typename List>
  auto& pick(List& list) {
    return list[list.size() - 1 - random_.below(std::min<size_t>(list.size(), 6))];
  }

  // Checks a result against the reference's, and returns whether the call took effect.
  static bool expect(pkaResult_t result, bool alive, bool inRange = true, bool valid = true) {
    const pkaResult_t expected = !alive     ? PKA_ERROR_INVALID_HANDLE
                                 : !inRange ? PKA_ERROR_OUT_OF_RANGE
                                 : !valid   ? PKA_ERROR_INVALID_VALUE
                                            : PKA_SUCCESS;
    REQUIRE_EQ(Outcome::of(result), Outcome::expected(expected));
    return expected == PKA_SUCCESS;
  }

  uint32_t randomWord() { return static_cast<uint32_t>(random_.next()); }

  // An offset for `count` words. It is now and then one too far, but never in a call that is wrong in another way.
  size_t offsetFor(const Entry<Buffer, Words>& buffer, size_t count, bool mayOverrun) {
    const size_t last = buffer.model.count - count;
    return mayOverrun && buffer.alive() && random_.below(10) == 0 ? last + 1 : random_.between(0, last);
  }

  void createQueue() {
    add(queues_, makeQueue(random_.below(6) == 0 ? PKA_QUEUE_BLOCKING : 0), 0);
    if (current_ == nullptr) current_ = queues_.back().handle;
  }

  // Events chain the queues, so that all work runs in the order of the calls.
  void switchQueue() {
    const auto& next = pick(queues_);
    if (random_.below(3) == 0) event_ = makeEvent(random_.below(2) == 0 ? PKA_EVENT_NO_TIMING : 0);
    REQUIRE_OK(pkaEventRecord(event_, current_));
    if (expect(pkaQueueWaitEvent(next.handle, event_), next.alive())) current_ = next.handle;
  }

  // Its first contents go outside that order, and would clash with work on memory that was reused too early.
  void createBuffer() {
    std::vector<uint32_t>& words = memory_.emplace_back(random_.between(1, 24));
    for (uint32_t& word : words) word = randomWord();
    const bool pinned = random_.below(4) == 0 && attribute(PKA_DEVICE_SUPPORT_PINNED_MEMORY) == PKA_SUPPORT_NATIVE;
    add(buffers_, upload(words, unordered_, pinned ? PKA_BUFFER_PINNED : 0), Words{words.data(), words.size()});
  }

  void createView() {
    const auto& parent = pick(buffers_);
    const size_t count = random_.between(1, parent.model.count), offset = offsetFor(parent, count, true);
    Buffer view;
    if (expect(pkaBufferCreateView(view.out(), parent.handle, offset * 4, count * 4), parent.alive(),
               offset + count <= parent.model.count)) {
      add(buffers_, std::move(view), Words{parent.model.data + offset, count});
    }
  }

  void createLaunch() {
    const auto& buffer = pick(buffers_);
    const Append model{buffer.model.data, randomWord()};
    const pkaArg_t args[] = {pkaArgBuffer(buffer.handle), pkaArgU32(model.digit)};
    Launch made;
    if (expect(pkaLaunchCreate(made.out(), kernel_, &kOneThread, args, 2), buffer.alive()))
      add(launches_, std::move(made), model);
  }

  void createGraph() {
    Captured model;
    Graph graph = capture(current_, [&] {
      for (size_t count = random_.between(1, 4); count > 0; --count) {
        const auto& prepared = pick(launches_);
        if (expect(pkaLaunchSubmit(prepared.handle, current_), prepared.alive()))
          model.launches.push_back(prepared.model);
        if (!graphs_.empty() && random_.below(3) == 0) nest(pick(graphs_), model);
      }
      if (random_.below(3) != 0) return;
      enqueueDelay();
      ++model.delays;
    });
    add(graphs_, std::move(graph), model);
  }

  void nest(const Entry<Graph, Captured>& inner, Captured& outer) {
    if (inner.model.launches.size() > 20 || !expect(pkaGraphSubmit(inner.handle, current_), inner.alive())) return;
    outer.launches.insert(outer.launches.end(), inner.model.launches.begin(), inner.model.launches.end());
    outer.delays += inner.model.delays;
  }

  void destroy() {
    const auto destroyOne = [&](auto& list, auto function) {
      auto& entry = pick(list);
      if (static_cast<void*>(entry.handle) != current_ && expect(function(entry.handle), entry.alive()))
        entry.owner.release();
    };
    switch (random_.below(6)) {
      case 0:
        return destroyOne(queues_, pkaQueueDestroy);
      case 1:
        return destroyOne(launches_, pkaLaunchDestroy);
      case 2:
        return destroyOne(graphs_, pkaGraphDestroy);
      default:
        return destroyOne(buffers_, pkaBufferDestroy);
    }
  }

  // Calls `body` with a random range of a random buffer, and a function that checks the result of a call on it.
  template <typename Body>
  void withRange(Body body) {
    const auto& buffer = pick(buffers_);
    const size_t count = random_.between(1, buffer.model.count), offset = offsetFor(buffer, count, true);
    body(buffer.handle, offset * 4, count * 4, buffer.model.data + offset,
         [&](pkaResult_t result) { return expect(result, buffer.alive(), offset + count <= buffer.model.count); });
  }

  void write() {
    withRange([&](pkaBuffer_t buffer, size_t offset, size_t bytes, uint32_t* model, auto tookEffect) {
      const Bytes data = random_.bytes(bytes);
      if (tookEffect(pkaBufferWrite(buffer, offset, data.data(), bytes, current_))) memcpy(model, data.data(), bytes);
    });
  }

  void read() {
    withRange([&](pkaBuffer_t buffer, size_t offset, size_t bytes, const uint32_t* model, auto tookEffect) {
      Bytes data(bytes);
      if (tookEffect(pkaBufferRead(data.data(), buffer, offset, bytes, current_)))
        REQUIRE_EQ(memcmp(data.data(), model, bytes), 0);
    });
  }

  void fill() {
    withRange([&](pkaBuffer_t buffer, size_t offset, size_t bytes, uint32_t* model, auto tookEffect) {
      const uint32_t pattern = randomWord();
      if (tookEffect(pkaBufferFill(buffer, offset, bytes, &pattern, 4, current_)))
        std::fill_n(model, bytes / 4, pattern);
    });
  }

  void copy() {
    const auto &dst = pick(buffers_), &src = pick(buffers_);
    const size_t count = random_.between(1, std::min(dst.model.count, src.model.count));
    const size_t to = offsetFor(dst, count, false), from = offsetFor(src, count, false);
    uint32_t *target = dst.model.data + to, *source = src.model.data + from;
    const bool apart = std::less_equal()(target + count, source) || std::less_equal()(source + count, target);
    if (expect(pkaBufferCopy(dst.handle, to * 4, src.handle, from * 4, count * 4, current_), dst.alive() && src.alive(),
               true, apart)) {
      std::copy_n(source, count, target);
    }
  }

  void launchKernel() {
    const auto& buffer = pick(buffers_);
    const size_t offset = buffer.alive() ? offsetFor(buffer, 1, false) : 0;
    const Append model{buffer.model.data + offset, randomWord()};
    const pkaArg_t target =
        offset == 0 ? pkaArgBuffer(buffer.handle) : pkaArgPointer(pointerOf(buffer.handle) + offset * 4);
    if (expect(launch(kernel_, kOneThread, {target, pkaArgU32(model.digit)}, current_), buffer.alive())) model.run();
  }

  void useLaunch() {
    auto& prepared = pick(launches_);
    const auto& buffer = pick(buffers_);
    const pkaArg_t target = pkaArgBuffer(buffer.handle);
    if (random_.below(2) == 0 &&
        expect(pkaLaunchSetArg(prepared.handle, 0, &target), prepared.alive() && buffer.alive())) {
      prepared.model.target = buffer.model.data;
    }
    if (expect(pkaLaunchSubmit(prepared.handle, current_), prepared.alive())) prepared.model.run();
  }

  void useGraph() {
    auto& graph = pick(graphs_);
    std::vector<Append>& launches = graph.model.launches;
    const size_t index = random_.below(launches.size() + 1);
    const uint32_t digit = randomWord();
    const pkaArg_t arg = pkaArgU32(digit);
    if (expect(pkaGraphSetArg(graph.handle, index, 1, &arg), graph.alive(), index < launches.size()))
      launches[index].digit = digit;
    if (!expect(pkaGraphSubmit(graph.handle, current_), graph.alive())) return;
    for (const Append& append : launches) append.run();
    delaysSubmitted_ += graph.model.delays;
    if (random_.below(4) == 0) synchronize();
  }

  // The scratch buffer may be another queue's, may be kept alive by a view alone, and is destroyed with no join.
  void useScratch() {
    const auto& buffer = pick(buffers_);
    if (!buffer.alive()) return;
    const Append model{buffer.model.data, randomWord()};
    Buffer scratch;
    const bool isOwn = random_.below(2) == 0;
    REQUIRE_OK(pkaBufferCreateOnQueue(scratch.out(), 4, 0, isOwn ? current_ : static_cast<pkaQueue_t>(unordered_)));
    if (!isOwn) REQUIRE_OK(pkaQueueSynchronize(unordered_));
    if (random_.below(2) == 0) {
      const Buffer parent = std::exchange(scratch, {});
      REQUIRE_OK(pkaBufferCreateView(scratch.out(), parent, 0, 4));
    }
    REQUIRE_OK(pkaBufferCopy(scratch, 0, buffer.handle, 0, 4, current_));
    REQUIRE_OK(launch(kernel_, kOneThread, {pkaArgBuffer(scratch), pkaArgU32(model.digit)}, current_));
    if (!isOwn) delay();
    REQUIRE_OK(pkaBufferCopy(buffer.handle, 0, scratch, 0, 4, current_));
    model.run();
    scratch.destroy();
    if (!isOwn) createBuffer();
  }

  void enqueueDelay() {
    const auto sleepAndCount = [](void* count, pkaResult_t) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
      ++*static_cast<std::atomic<int>*>(count);
    };
    REQUIRE_OK(pkaLaunchHostFunction(sleepAndCount, &delaysFinished_, current_));
  }

  void delay() {
    enqueueDelay();
    ++delaysSubmitted_;
  }

  void synchronize() {
    if (random_.below(3) != 0) return;
    REQUIRE_OK(pkaDeviceSynchronize(device()));
    REQUIRE_EQ(delaysFinished_.load(), delaysSubmitted_);
  }

  void trim() {
    if (random_.below(8) == 0) REQUIRE_OK(pkaDeviceTrimMemory(device()));
  }

  Random random_;
  int delaysSubmitted_ = 0;
  std::atomic<int> delaysFinished_ = 0;
  pkaKernel_t kernel_ = basicKernel("appendDigit");
  Queue unordered_ = makeQueue();
  Event event_ = makeEvent();
  pkaQueue_t current_ = nullptr;
  std::vector<std::vector<uint32_t>> memory_;
  std::vector<Entry<Queue, int>> queues_;
  std::vector<Entry<Buffer, Words>> buffers_;
  std::vector<Entry<Launch, Append>> launches_;
  std::vector<Entry<Graph, Captured>> graphs_;
};

}  // namespace

TEST_SUITE_BEGIN("model");

TEST_CASE("random sequences of calls give the reference's results and contents") {
  for (uint64_t seed = 0; seed < (fullSize() ? 200 : 20); ++seed) {
    CAPTURE(seed);
    Machine machine(seed);
    for (int step = 0; step < 300; ++step) {
      CAPTURE(step);
      machine.step();
    }
    machine.checkAllBuffers();
  }
}

// Start, exit and fork. Each test uses pka in a child alone, so that each meets it fresh.
#include <unistd.h>

#include <barrier>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <thread>

#include "reliability/calls.h"
#include "reliability/child.h"

using namespace pka::test;

namespace {

// Never freed, so that its objects are alive at exit.
CrowdedWorld* abandoned = nullptr;
std::atomic<bool> mayRun = false;

void letItRun() {
  mayRun = true;
  mayRun.notify_all();
}

// Its work starts only with letItRun, or when the process begins to exit, and so is surely in flight then.
World& busyWorld() {
  static const Digits* const kResult = new Digits;
  CrowdedWorld& world = *(abandoned = new CrowdedWorld);
  world.checkUsable();
  std::vector<Buffer> retired(10);
  for (Buffer& buffer : retired) buffer = makeBuffer(4096);
  onHost(world.queue, [](pkaResult_t) { mayRun.wait(false); });
  for (int step = 0; step < 200; ++step) {
    REQUIRE_OK(pkaGraphSubmit(world.graph, world.queue));
    if (step % 20 == 0) retired.pop_back();
  }
  world.relayTo(*kResult);
  CHECK_RESULT(pkaQueueQuery(world.queue), PKA_NOT_READY);
  std::atexit(letItRun);
  return world;
}

// doctest is gone by the time that static destructors run.
void requireAtExit(pkaResult_t result, pkaResult_t expected = PKA_SUCCESS) {
  if (result == expected) return;
  fprintf(stderr, "at exit: %s: %s\n", pkaGetErrorName(result), pkaGetLastErrorMessage());
  _exit(EXIT_FAILURE);
}

struct DestroysAtExit {
  ~DestroysAtExit() {
    for (const auto& destroy : abandoned->destroyers()) {
      requireAtExit(destroy());
      requireAtExit(destroy(), PKA_ERROR_INVALID_HANDLE);
    }
  }
};

void noteBlockedSignals(void* promise) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
  static_cast<std::promise<sigset_t>*>(promise)->set_value(blocked);
}

bool lostItsThreads = false;

}  // namespace

// What only those threads pointed to would look leaked.
// NOLINTNEXTLINE(bugprone-reserved-identifier): LeakSanitizer's name
extern "C" [[gnu::visibility("default")]] int __lsan_is_turned_off() { return lostItsThreads ? 1 : 0; }

TEST_SUITE_BEGIN("processes");

TEST_CASE("eight threads make the first call at once") {
  inChild([] {
    std::barrier start(8);
    std::vector<std::jthread> threads(8);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        start.arrive_and_wait();
        World(findDevice("")).checkUsable();
      });
    }
  });
}

TEST_CASE("pka's threads take none of the application's signals") {
  inChild([] {
    const Queue queue = makeQueue();
    const Buffer owner = makeBuffer(4);
    static std::promise<sigset_t> inHostFunction, inRelease;
    Gate gate(queue);
    onHost(queue, [](pkaResult_t) { noteBlockedSignals(&inHostFunction); });
    Buffer lent;
    REQUIRE_OK(pkaBufferImport(lent.out(), device(), pointerOf(owner), 4, 0, noteBlockedSignals, &inRelease));
    lent.destroy();
    gate.open();
    for (auto* promise : {&inHostFunction, &inRelease}) {
      const sigset_t blocked = promise->get_future().get();
      for (const int theirs : {SIGINT, SIGTERM, SIGUSR1, SIGCHLD}) CHECK(sigismember(&blocked, theirs));
      for (const int fault : {SIGSEGV, SIGPROF}) CHECK_FALSE(sigismember(&blocked, fault));
    }
  });
}

TEST_CASE("a process exits with work in flight") { inChild(busyWorld); }

TEST_CASE("a process exits while a host function never returns") {
  inChild([] {
    World& world = busyWorld();
    static std::atomic<bool> entered = false;
    onHost(world.queue, [](pkaResult_t) {
      entered = true;
      pause();
    });
    CHECK_OK(pkaLaunchSubmit(world.prepared, world.queue));
    letItRun();
    makeBuffer(4096).destroy();
    CHECK(eventually([] { return entered.load(); }));
  });
}

TEST_CASE("a host function returns after the driver's own clean-up at exit") {
  inChild([] {
    static std::atomic<bool> entered = false;
    std::atexit([] {
      letItRun();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));  // time to crash in
    });
    const pkaQueue_t queue = makeQueue().release();
    for (int count = 0; count < 2; ++count) {
      onHost(queue, [](pkaResult_t) {
        entered = true;
        mayRun.wait(false);
      });
    }
    CHECK(eventually([] { return entered.load(); }));
  });
}

TEST_CASE("static destructors destroy busy objects, before and after pka's and the driver's own") {
  inChild([] {
    busyWorld();
    static const DestroysAtExit kRunsFirst;
  });
  inChild([] {
    static const DestroysAtExit kRunsLast;
    busyWorld();
  });
}

TEST_CASE("in a forked child every call says so, none hangs, and the parent carries on") {
  inChild([] {
    CallWorld idle(device());
    const std::vector<Call> calls = callsOn(idle);
    const World& world = busyWorld();
    inChild(
        [&] {
          for (const Call& call : calls) {
            INFO(call.name);
            if (call.name != "pkaGetVersion") CHECK_RESULT(call(), PKA_ERROR_FORKED, "fork");
          }
        },
        Exit::kWithoutHandlers);
    letItRun();
    world.checkUsable();
  });
}

TEST_CASE("a forked child exits, though its parent's threads are not there to be stopped") {
  inChild([] {
    busyWorld();
    inChild([] { lostItsThreads = true; });
  });
}

TEST_CASE("a child forked before the first real call has pka to itself") {
  inChild([] {
    uint32_t version = 0;
    CHECK_OK(pkaGetVersion(&version));
    inChild([] { World(device()).checkUsable(); });
    World(device()).checkUsable();
  });
}

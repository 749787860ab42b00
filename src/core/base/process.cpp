#include "core/base/process.h"

#include <pthread.h>

#include <cstdlib>

#include "core/base/hooks.h"
#include "support/error.h"

namespace pka::process {

std::atomic<std::uint32_t> restrictions{0};

namespace {

std::atomic<bool> isForked{false};
std::atomic<bool> isExiting{false};
thread_local std::uint32_t hostFunctionDepth = 0;

void onForkInChild() {
  isForked = true;
  ++restrictions;
}

void onExit() {
  if (!isForked && !isExiting.exchange(true)) hooks.onExit();
}

}  // namespace

void refuseIfForked() {
  if (isForked.load(std::memory_order_relaxed)) {
    fail(PKA_ERROR_FORKED,
         "this process was forked after its parent had used pka, and drivers do not survive that; fork before the "
         "first pka call, or exec (in Python, use the spawn start method)");
  }
}

void refuseIfRestricted() {
  refuseIfForked();
  if (inHostFunction()) {
    fail(PKA_ERROR_INVALID_STATE, "inside a host function or release callback only Destroy and error queries work");
  }
}

void watchForkAndExit() {
  [[maybe_unused]] static const int forkHandler = pthread_atfork(nullptr, nullptr, onForkInChild);
  std::atexit(onExit);
}

bool exiting() { return isExiting.load(std::memory_order_relaxed); }

bool inHostFunction() { return restrictions.load(std::memory_order_relaxed) != 0 && hostFunctionDepth != 0; }

HostFunctionScope::HostFunctionScope() {
  ++hostFunctionDepth;
  ++restrictions;
}

HostFunctionScope::~HostFunctionScope() {
  --restrictions;
  --hostFunctionDepth;
}

}  // namespace pka::process

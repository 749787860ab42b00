#include "core/launch/launch.h"

#include "core/launch/captured_launch.h"
#include "core/launch/shape.h"

namespace pka {
namespace {

[[gnu::always_inline]] inline void checkSameDevice(const Kernel& kernel, const Device& device) {
  if (&kernel.device() != &device) [[unlikely]] {
    refuseOtherDevice(concat("the kernel ", kernel.name()), kernel.device(), device);
  }
}

// Takes a reference, into `keep`, only for a queue that has no fast-path entry.
[[gnu::always_inline]] inline Locked<Queue> lockQueue(Handle handle, Ref<Queue>& keep) {
  Locked<Queue> locked = tryLockObject<Queue>(handle);
  if (locked.object != nullptr) [[likely]] {
    return locked;
  }
  keep = Ref<Queue>::acquire(handle);
  return {keep.get(), std::unique_lock(keep->timeline()->submissions())};
}

// `Arguments` is a list of pkaArg_t, or a raw block.
template <typename Arguments>
[[gnu::always_inline]] inline void launchNow(Submission& submission, const Kernel& kernel,
                                             const pkaLaunchConfig_t& config, Arguments arguments) {
  pkaPluginLaunch_t launch = shapeLaunch(kernel, config);
  BoundArguments bound;
  bound.bind(launch, kernel, arguments);
  if (hasBlocks(launch)) submission.launch(launch, kernel.name(), config.label, config.sharedBytes, kernel.layout());
}

// Handles what the fast path does not: a capture, an invalid kernel or one of another device, a config that fails
// `isQuickConfig`, and a raw block of arguments.
template <typename Arguments>
[[gnu::noinline]] void launchSlowPath(Submission& submission, Handle handle, const pkaLaunchConfig_t* config,
                                      Arguments arguments) {
  auto kernel = Ref<KernelHandle>::acquire(handle);
  checkSameDevice(kernel->kernel(), submission.device());
  const pkaLaunchConfig_t whole = readConfig(config);
  if (submission.capturing()) {
    submission.capture(CommandList::of<CapturedLaunch>(std::move(kernel), whole, arguments));
  } else {
    launchNow(submission, kernel->kernel(), whole, arguments);
  }
}

}  // namespace

[[gnu::hot]] void launchKernel(Handle handle, const pkaLaunchConfig_t* config, std::span<const pkaArg_t> args,
                               Handle queue) {
  Ref<Queue> keep;
  Submission submission(lockQueue(queue, keep));
  const FastPathEntry<const Kernel> kernel = handles::readFastPath<KernelHandle>(handle);
  if (kernel.device == &submission.device() && config != nullptr && isQuickConfig(*config) && !submission.capturing())
      [[likely]] {
    launchNow(submission, *kernel.value, *config, args);
  } else {
    launchSlowPath(submission, handle, config, args);
  }
  submission.finish();
}

void launchKernelRaw(Handle kernel, const pkaLaunchConfig_t* config, std::span<const std::byte> block, Queue& queue) {
  if (block.data() == nullptr && !block.empty()) fail(PKA_ERROR_INVALID_VALUE, "the argument block is null");
  if (block.size() > kMaxParameterBytes) {
    fail(PKA_ERROR_OUT_OF_RANGE, "the argument block has ", block.size(), " bytes; the limit is ", kMaxParameterBytes);
  }
  Submission submission(queue);
  launchSlowPath(submission, kernel, config, block);
  submission.finish();
}

Launch::Launch(Ref<KernelHandle> kernel, const pkaLaunchConfig_t* config, std::span<const pkaArg_t> args)
    : prepared_(std::move(kernel), readConfig(config), args) {}

void Launch::setArg(std::uint32_t index, const pkaArg_t* arg) {
  const std::lock_guard lock(*lock_);
  prepared_.setArg(index, arg);
}

void Launch::setConfig(const pkaLaunchConfig_t* config) {
  const pkaLaunchConfig_t whole = readConfig(config);
  const std::lock_guard lock(*lock_);
  prepared_.setConfig(whole);
}

[[gnu::hot]] void Launch::submit(Handle launch, Handle queue) {
  Ref<Queue> keep;
  Submission submission(lockQueue(queue, keep));
  {
    const Locked<Launch> locked = tryLockObject<Launch>(launch);
    if (locked.object == nullptr) handles::refuse(launch, kKind);
    const PreparedLaunch& prepared = locked.object->prepared_;
    checkSameDevice(prepared.kernel(), submission.device());
    if (submission.capturing()) [[unlikely]] {
      submission.capture(CommandList::of<CapturedLaunch>(prepared));
    } else {
      prepared.enqueue(submission);
    }
  }
  submission.finish();
}

}  // namespace pka

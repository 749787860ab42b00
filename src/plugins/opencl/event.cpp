#include "plugins/opencl/event.h"

#include <cstdio>

namespace pka::opencl {

namespace {

std::atomic<bool> flushesOutput = false;

cl_int executionStatus(cl_event event) {
  cl_int status = CL_QUEUED;
  check(api.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr),
        "clGetEventInfo");
  return status;
}

}  // namespace

void flushOutputAfterWaits() { flushesOutput = true; }

bool hasFinished(cl_event event, pkaResult_t failure) {
  if (executionStatus(event) > CL_COMPLETE) return false;
  waitUntilFinished(event, failure);  // NVIDIA reports a faulted command as complete; only a wait returns the error
  return true;
}

void waitUntilFinished(cl_event event, pkaResult_t failure) {
  const cl_int waited = api.clWaitForEvents(1, &event);
  if (flushesOutput) std::fflush(stdout);
  if (waited == CL_OUT_OF_HOST_MEMORY) failCall(waited, "clWaitForEvents");
  const cl_int own = query<cl_int>(api.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
  if (own == kCommandFailedPocl) {
    fail(failure,
         "an OpenCL command ended with status -1, which PoCL gives if it cannot compile or link a kernel "
         "(POCL_DEBUG=err shows why; linking needs ld and the C library's development files)");
  }
  if (own < 0 || waited != CL_SUCCESS)
    fail(failure, "an OpenCL command ended with ", statusName(own < 0 ? own : waited));
}

// If another library's event fails, the device is not necessarily lost. It could be a user event, for example.
Event::Event(Device& device, void* nativeEvent) : failure_(PKA_ERROR_DRIVER) {
  auto* const event = static_cast<cl_event>(nativeEvent);
  if (query<cl_context>(api.clGetEventInfo, event, CL_EVENT_CONTEXT) != device.context()) {
    fail(PKA_ERROR_INVALID_VALUE, "the cl_event is of another context; give that to pkaDeviceImport first");
  }
  event_ = retain(event);
  // A wait for a command that was never flushed may never end.
  if (finished()) return;
  if (auto* queue = query<cl_command_queue>(api.clGetEventInfo, event, CL_EVENT_COMMAND_QUEUE)) {
    check(api.clFlush(queue), "clFlush");
  }
}

cl_ulong Event::endTime() const {
  cl_ulong time = 0;
  const cl_int status = api.clGetEventProfilingInfo(handle(), CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr);
  if (status == CL_PROFILING_INFO_NOT_AVAILABLE) {
    fail(PKA_ERROR_INVALID_STATE, "the cl_event has no time: its queue lacks CL_QUEUE_PROFILING_ENABLE");
  }
  check(status, "clGetEventProfilingInfo");
  return time;
}

double Event::nanosecondsSince(const Event& start) const {
  return static_cast<double>(static_cast<std::int64_t>(endTime() - start.endTime()));
}

Gate::Gate(Queue& queue)
    : reached_(queue.mark(false)),
      opened_(create("clCreateUserEvent", api.clCreateUserEvent, queue.device().context()).release()) {
  queue.waitFor(opened_.get());
}

void Gate::Open::operator()(cl_event event) const {
  api.clSetUserEventStatus(event, CL_COMPLETE);
  api.clReleaseEvent(event);
}

}  // namespace pka::opencl

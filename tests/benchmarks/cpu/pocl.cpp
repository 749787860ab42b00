// A launch on PoCL against raw OpenCL.
#include <algorithm>
#include <pka/pka.hpp>

#include "cpu/groups.h"
#include "cpu/opencl.h"
#include "harness/groups.h"
#include "harness/report.h"
#include "image/container.h"
#include "support/files.h"

namespace pka::benchmark {
namespace {

constexpr int kElements = 1024;
constexpr std::size_t kThreads = 256;
constexpr int kBatch = 100;

// saxpy as an OpenCL program launches it, with a context and memory of its own.
class RawSaxpy {
 public:
  RawSaxpy(cl_device_id device, const std::string& spirv)
      : context_(create(clReleaseContext, clCreateContext, nullptr, 1U, &device, nullptr, nullptr)),
        queue_(create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context_.get(), device, nullptr)),
        program_(create(clReleaseProgram, clCreateProgramWithIL, context_.get(), spirv.data(), spirv.size())) {
    checkCl(clBuildProgram(program_.get(), 1, &device, nullptr, nullptr, nullptr));
    kernel_ = create(clReleaseKernel, clCreateKernel, program_.get(), "saxpy");
    x_ = static_cast<float*>(clSVMAlloc(context_.get(), CL_MEM_READ_WRITE, 2 * sizeof(float) * kElements, 0));
    expect(x_ != nullptr, "no shared virtual memory");
    std::vector<float> start(std::size_t{2} * kElements, 0);
    std::fill_n(start.begin(), kElements, 1);
    checkCl(clEnqueueSVMMemcpy(queue_.get(), CL_TRUE, x_, start.data(), start.size() * sizeof(float), 0, {}, {}));
  }
  ~RawSaxpy() { clSVMFree(context_.get(), x_); }

  double turn() {
    const double seconds = timeEach(kBatch, [&] { launch(); });
    checkCl(clFinish(queue_.get()));
    launches_ += kBatch;
    return seconds;
  }

  void verify() const {
    std::vector<float> y(kElements);
    checkCl(clEnqueueSVMMemcpy(queue_.get(), CL_TRUE, y.data(), x_ + kElements, sizeof(float) * kElements, 0, {}, {}));
    expect(std::ranges::count(y, static_cast<float>(launches_)) == kElements, "raw saxpy lost a launch");
  }

 private:
  void launch() {
    const float scale = 1;
    const std::size_t items = kElements;
    checkCl(clSetKernelArg(kernel_.get(), 0, sizeof kElements, &kElements));
    checkCl(clSetKernelArg(kernel_.get(), 1, sizeof scale, &scale));
    checkCl(clSetKernelArgSVMPointer(kernel_.get(), 2, x_));
    checkCl(clSetKernelArgSVMPointer(kernel_.get(), 3, x_ + kElements));
    checkCl(clEnqueueNDRangeKernel(queue_.get(), kernel_.get(), 1, nullptr, &items, &kThreads, 0, nullptr, nullptr));
  }

  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_{nullptr, clReleaseKernel};
  float* x_ = nullptr;  // y follows it
  long launches_ = 0;
};

std::string spirvOfBundle() {
  const std::vector<std::byte> bundle = image::readFile(test::besideExecutable("kernels/portable.pka"));
  for (const image::Image& one : image::unpackAll(bundle)) {
    if (one.description.format == image::Format::Spirv) {
      return {reinterpret_cast<const char*>(one.code.data()), one.code.size()};
    }
  }
  throw std::runtime_error("the bundle has no SPIR-V; install clang-22");
}

void launchCost(Device pocl) {
  const std::string spirv = spirvOfBundle();
  RawSaxpy raw(static_cast<cl_device_id>(pocl.native()), spirv);
  RawSaxpy otherRaw(static_cast<cl_device_id>(pocl.native()), spirv);
  const Queue queue(pocl);
  const Kernel saxpy = Module::fromData(pocl, spirv)["saxpy"];
  const Array<float> x = queue.upload(std::vector<float>(kElements, 1));
  const Array<float> y = queue.upload(std::vector<float>(kElements, 0));
  long launches = 0;
  const Side ours = [&] {
    const double seconds =
        timeEach(kBatch, [&] { queue.launch(saxpy, {kElements / kThreads, kThreads}, kElements, 1.0F, x, y); });
    queue.synchronize();
    launches += kBatch;
    return seconds;
  };
  const Side driver = [&] { return raw.turn(); };
  const Comparison noise = compare(driver, [&] { return otherRaw.turn(); }, 2);
  const Comparison result = compare(driver, ours, 2);
  raw.verify();
  otherRaw.verify();
  expect(std::ranges::count(queue.download(y), static_cast<float>(launches)) == kElements, "saxpy lost a launch");
  const std::string baseline = "clSetKernelArg and clEnqueueNDRangeKernel";
  report("Noise: a raw launch in a second context", baseline, noise, kTimeOnly);
  report("pkaLaunchKernel on PoCL", baseline, result, timeAtMost(1.05));
}

}  // namespace

void measurePocl() {
  const Device pocl = Device::select("opencl");
  if (pocl.attribute(PKA_DEVICE_TYPE) != PKA_DEVICE_TYPE_CPU) {
    throw std::runtime_error("the first OpenCL device is " + pocl.name() + "; point OCL_ICD_VENDORS at PoCL");
  }
  setDeviceName("PoCL " + pocl.string(PKA_DEVICE_DRIVER_VERSION));
  attempt("Launch", [&] { launchCost(pocl); });
}

}  // namespace pka::benchmark

#include "cpu/peer.h"

#include "support/files.h"

namespace pka::benchmark {
namespace {

cl_device_id findCpu(const std::string& platformWord) {
  std::array<cl_platform_id, 16> platforms{};
  cl_uint count = 0;
  checkCl(clGetPlatformIDs(platforms.size(), platforms.data(), &count));
  for (cl_platform_id platform : std::span(platforms).first(std::min<std::size_t>(count, platforms.size()))) {
    std::array<char, 256> name{};
    checkCl(clGetPlatformInfo(platform, CL_PLATFORM_NAME, name.size(), name.data(), nullptr));
    cl_device_id device = nullptr;
    if (std::string(name.data()).find(platformWord) == std::string::npos) continue;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS) return device;
  }
  throw std::runtime_error("no OpenCL platform with " + platformWord + " in its name has a CPU; see OCL_ICD_VENDORS");
}

}  // namespace

Peer::Peer(std::string name, const std::string& platformWord)
    : name_(std::move(name)),
      device_(findCpu(platformWord)),
      context_(create(clReleaseContext, clCreateContext, nullptr, 1U, &device_, nullptr, nullptr)),
      queue_(create(clReleaseCommandQueue, clCreateCommandQueueWithProperties, context_.get(), device_, nullptr)) {
  const std::string source = test::readFile(test::besideExecutable("kernels/everyday.cl"));
  const char* text = source.c_str();
  program_ = create(clReleaseProgram, clCreateProgramWithSource, context_.get(), 1U, &text, nullptr);
  if (clBuildProgram(program_.get(), 1, &device_, "-cl-std=CL3.0 -cl-mad-enable", nullptr, nullptr) == CL_SUCCESS)
    return;
  std::string log(1 << 16, '\0');
  clGetProgramBuildInfo(program_.get(), device_, CL_PROGRAM_BUILD_LOG, log.size(), log.data(), nullptr);
  throw std::runtime_error(name_ + " cannot build the kernels: " + log.c_str());
}

std::function<void()> Peer::prepare(const char* kernel, const LaunchConfig& shape, const Operands& operands) const {
  const std::shared_ptr handle = create(clReleaseKernel, clCreateKernel, program_.get(), kernel);
  std::vector<std::shared_ptr<_cl_mem>> buffers;
  for (const float* array : {static_cast<const float*>(operands.out), operands.a, operands.b}) {
    buffers.emplace_back(create(clReleaseMemObject, clCreateBuffer, context_.get(), CL_MEM_USE_HOST_PTR,
                                kArrayLength * sizeof(float), const_cast<float*>(array)));
    cl_mem buffer = buffers.back().get();
    checkCl(clSetKernelArg(handle.get(), buffers.size() - 1, sizeof(cl_mem), &buffer));
  }
  checkCl(clSetKernelArg(handle.get(), 3, sizeof operands.n, &operands.n));
  const std::array<std::size_t, 3> block{shape.block.x, shape.block.y, shape.block.z};
  const std::array<std::size_t, 3> items{shape.grid.x * block[0], shape.grid.y * block[1], shape.grid.z * block[2]};
  return [queue = queue_.get(), handle, buffers, block, items] {
    checkCl(clEnqueueNDRangeKernel(queue, handle.get(), 3, nullptr, items.data(), block.data(), 0, nullptr, nullptr));
    checkCl(clFinish(queue));
  };
}

}  // namespace pka::benchmark

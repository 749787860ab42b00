#include "plugins/opencl/module.h"

#include "plugins/common/build_text.h"
#include "plugins/opencl/event.h"
#include "plugins/opencl/ptx.h"

namespace pka::opencl {
namespace {

plugin::SpirvModule adaptedSpirv(const Adapter& adapter, const pkaPluginImage_t& image) {
  plugin::SpirvModule module(image);
  if (adapter.intelGpu) adapter.intelGpu->keepThreadsInOrder(module);
  if (adapter.isIntelCpu) {
    // It takes minutes to emulate sub-groups for kernels that would never run, and to vectorise their twins.
    module.keepOnlyTwins();
    // For any other language it links only the functions of OpenCL 1.2, which has no generic pointers or linear ids.
    module.declareSourceAsOpenClCpp();
    // Its compiler crashes on some kernels that start with a test such as `threadIdx.x == n`, unless a side effect
    // comes first.
    module.beginKernelsWithCall("pka_side_effect", plugin::SpirvModule::Body::VolatileStore);
  }
  return module;
}

// The user's options come last.
std::string spirvOptions(const Adapter& adapter, const char* given) {
  std::string options;
  if (adapter.roundsDivision && plugin::wantsCorrectRounding(given)) options = "-cl-fp32-correctly-rounded-divide-sqrt";
  if (adapter.intelGpu) options += " -cl-take-global-address" + adapter.intelGpu->optionsForDoubles("-cl");
  return given != nullptr ? concat(options, ' ', given) : options;
}

}  // namespace

Module::Module(Device& device, const pkaPluginImage_t& image)
    : device_(device), isPtx_(image.format == PKA_FORMAT_PTX) {
  if (isPtx_) {
    createFromPtx(image);
  } else {
    createFromSpirv(image);
  }
  build(image);
}

void Module::createFromSpirv(const pkaPluginImage_t& image) {
  const Adapter& adapter = device_.adapter();
  cl_int status = CL_SUCCESS;
  const plugin::SpirvModule spirv = adaptedSpirv(adapter, image);
  if (adapter.isIntelCpu && spirv.callsPrintf()) flushOutputAfterWaits();
  program_.reset(adapter.createProgramWithIl(device_.context(), spirv.bytes().data(), spirv.bytes().size(), &status));
  if (status == CL_INVALID_VALUE || status == CL_INVALID_BINARY) {
    fail(PKA_ERROR_INVALID_IMAGE, versionAdvice(image), "clCreateProgramWithIL refused the module with ",
         statusName(status));
  }
  check(status, "clCreateProgramWithIL");

  for (const pkaSpecConstant_t& constant : std::span(image.specConstants, image.specConstantCount)) {
    if (adapter.version < 22 || api.clSetProgramSpecializationConstant == nullptr) {
      fail(PKA_ERROR_NOT_SUPPORTED, "specialization constants need a driver and a libOpenCL of OpenCL 2.2 or later");
    }
    status = api.clSetProgramSpecializationConstant(handle(), constant.id, constant.size, &constant.value);
    if (status != CL_SUCCESS) {
      fail(PKA_ERROR_NOT_SUPPORTED, "the driver refused specialization constant ", constant.id, " with ",
           statusName(status));
    }
  }
}

void Module::createFromPtx(const pkaPluginImage_t& image) {
  // Other options are only for the OpenCL C compiler.
  plugin::requireKnownOptions(image.buildOptions, std::array{"-cl-nv-"});
  std::string_view text(static_cast<const char*>(image.data), image.bytes);
  const auto rewritten = withSharedParameter(text);
  hasSharedParameter_ = rewritten.has_value();
  if (rewritten) text = *rewritten;

  cl_device_id device = device_.id();
  const std::size_t bytes = text.size() + 1;  // with the NUL
  const auto* data = reinterpret_cast<const unsigned char*>(text.data());
  cl_int status = CL_SUCCESS;
  program_.reset(api.clCreateProgramWithBinary(device_.context(), 1, &device, &bytes, &data, nullptr, &status));
  if (status == CL_INVALID_BINARY) fail(PKA_ERROR_INVALID_IMAGE, "the driver refused the PTX: ", statusName(status));
  check(status, "clCreateProgramWithBinary");
}

// Empty if the driver lists the module's version.
std::string Module::versionAdvice(const pkaPluginImage_t& image) const {
  if (isPtx_) return "";
  const std::string version = plugin::spirvVersionOf(image.data);
  const std::string supported = queryText(api.clGetDeviceInfo, device_.id(), CL_DEVICE_IL_VERSION);
  return supported.find('_' + version) == std::string::npos ? plugin::spirvVersionAdvice(version, supported) : "";
}

void Module::build(const pkaPluginImage_t& image) {
  const char* const given = image.buildOptions != nullptr ? image.buildOptions : "";
  const std::string options = isPtx_ ? given : spirvOptions(device_.adapter(), image.buildOptions);
  cl_device_id device = device_.id();
  const cl_int status =
      api.clBuildProgram(handle(), 1, &device, options.empty() ? nullptr : options.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return;

  const std::string log =
      plugin::withBuildLog(queryText(api.clGetProgramBuildInfo, handle(), device, CL_PROGRAM_BUILD_LOG));
  if (status == CL_INVALID_BUILD_OPTIONS) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the driver refused the build options \"", abbreviate(given), "\"", log);
  }
  if (isPtx_ && log.find("Unsupported .version") != std::string::npos) {
    fail(PKA_ERROR_NO_IMAGE_FOR_DEVICE,
         "the PTX is newer than the driver; update the driver, or build with an older toolkit", log);
  }
  if (status == CL_BUILD_PROGRAM_FAILURE || status == CL_INVALID_BINARY) {
    fail(PKA_ERROR_INVALID_IMAGE, versionAdvice(image), "clBuildProgram failed with ", statusName(status), log);
  }
  failCall(status, "clBuildProgram");
}

std::span<std::byte> Module::variable(const char* symbol) const {
  std::size_t bytes = 0;
  void* pointer = nullptr;
  const cl_int status = device_.adapter().getVariablePointer(device_.id(), handle(), symbol, &bytes, &pointer);
  if (status != CL_SUCCESS) {
    fail(PKA_ERROR_NOT_SUPPORTED, "the driver does not give the address of the variable ", abbreviate(symbol), ": ",
         statusName(status));
  }
  return {static_cast<std::byte*>(pointer), bytes};
}

}  // namespace pka::opencl

// Compiles CUDA source while a program runs. Link to libpka_compile; pka/compile.h has the details.
//
//   pka::Module module = pka::compile(device, source, {.names = {"sum<float>"}, .options = {"-DTILE=16"}});
#pragma once

#include <pka/compile.h>

#include <pka/cpp/module.hpp>
#include <stop_token>

namespace pka::inline v1 {

struct CompileOptions {
  std::vector<std::string> names{};    // template instances, which the module then knows by the same strings
  std::vector<std::string> options{};  // as for NVRTC
  std::string fileName{};              // the source's name in messages
  std::stop_token stop{};              // a request to stop ends the compiler, and throws PKA_NOT_READY
};

// For an error in the source, the exception has the code PKA_ERROR_INVALID_IMAGE and the compiler's diagnostics.
inline Module compile(Device device, CString source, const CompileOptions& how = {}) {
  const auto pointersTo = [](const std::vector<std::string>& strings) {
    std::vector<const char*> pointers;
    pointers.reserve(strings.size());
    for (const std::string& string : strings) pointers.push_back(string.c_str());
    return pointers;
  };
  const std::vector<const char*> names = pointersTo(how.names);
  const std::vector<const char*> options = pointersTo(how.options);
  std::stop_token stop = how.stop;
  const pkaCompileDesc_t desc{sizeof desc,
                              0,
                              static_cast<uint32_t>(names.size()),
                              static_cast<uint32_t>(options.size()),
                              names.data(),
                              options.data(),
                              how.fileName.c_str(),
                              [](void* token) -> int { return static_cast<std::stop_token*>(token)->stop_requested(); },
                              &stop};
  pkaModule_t module = nullptr;
  const pkaResult_t result = pkaModuleCompile(&module, device.handle(), source, &desc);
  if (result != PKA_SUCCESS) throw Exception(result, pkaGetLastErrorMessage());
  return {module, Ownership::Adopt};
}

// The warnings of this thread's last compile().
inline std::string compileWarnings() { return pkaGetCompileWarnings(); }

}  // namespace pka::inline v1

// The rewrite that gives CUDA kernels dynamic shared memory on NVIDIA's OpenCL.
#include "plugins/opencl/ptx.h"

#include <doctest/doctest.h>

using pka::opencl::withSharedParameter;

namespace {
const std::string kArray = ".extern .shared .align 16 .b8 tile[];\n";
const std::string kAdded = ".param .u64 .ptr .shared .align 16 pka_dynamic_shared";
}  // namespace

TEST_CASE("a module without a dynamic array is left alone") {
  CHECK_FALSE(withSharedParameter(".shared .b8 fixed[4];\n.extern .func f();\n.entry k() {}"));
  CHECK_FALSE(withSharedParameter("// .extern .shared\n/* .extern .shared */ .file 1 \".extern .shared\""));
}

TEST_CASE("each kernel gets the parameter last, and no function does") {
  const std::string function = ".func f(.param .b32 a) {}\n";
  CHECK_EQ(withSharedParameter(function + ".entry a(.param .u32 n) {}\n" + kArray + ".visible .entry b() {}"),
           function + ".entry a(.param .u32 n, " + kAdded + ") {}\n" + kArray + ".visible .entry b(" + kAdded + ") {}");
}

TEST_CASE("a kernel without a list gets one") {
  CHECK_EQ(withSharedParameter(kArray + ".entry $k .maxntid 64 {}"),
           kArray + ".entry $k(" + kAdded + ") .maxntid 64 {}");
}

TEST_CASE("comments in a list are passed over") {
  CHECK_EQ(withSharedParameter(kArray + ".entry k( // (none)\r\n) {} // .entry j()"),
           kArray + ".entry k( // (none)\r\n" + kAdded + ") {} // .entry j()");
}

TEST_CASE("text that is cut short anywhere loses nothing") {
  const std::string whole = kArray + ".entry k(/* a */ .param .b8 s[8]) { \"x\" }";
  for (size_t length = kArray.size(); length <= whole.size(); ++length) {
    std::string text = withSharedParameter(whole.substr(0, length)).value();
    for (const std::string& added : {"(" + kAdded + ")", ", " + kAdded, kAdded}) {
      if (const size_t at = text.find(added); at != std::string::npos) text.erase(at, added.size());
    }
    CHECK_EQ(text, whole.substr(0, length));
  }
}

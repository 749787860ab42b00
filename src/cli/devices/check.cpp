#include <sys/utsname.h>

#include <iomanip>
#include <iostream>

#include "cli/command.h"
#include "cli/devices/built_in.h"
#include "cli/devices/machine.h"
#include "cli/devices/self_tests.h"
#include "support/environment.h"
#include "support/text.h"

namespace pka::cli {
namespace {

class Check {
 public:
  int run(const std::string& selector) {
    printSystem();
    // With a selector the other plugins stay unloaded, so that a driver that crashes can be avoided.
    if (selector.empty()) printPlugins(std::cout << '\n');
    const std::vector<Device> devices = selector.empty() ? Device::all() : std::vector{Device::select(selector)};
    for (const Device device : devices) {
      std::cout << '\n';
      printDevice(std::cout, device);
      if (selector.empty() && device.usable() && device.attribute(PKA_DEVICE_IMAGE_FORMATS) == 0) {
        // This is common with a distribution's PoCL, which other packages install as a dependency.
        std::cout << "  Not tested: its driver takes no image format. For the remedy, run: pka check "
                  << device.selector() << '\n';
      } else if (device.usable()) {
        test(device);
      }
    }
    std::cout << '\n' << passed_ << " passed, " << failed_ << " failed, " << skipped_ << " skipped\n";
    if (passed_ + failed_ == 0) throw std::runtime_error("there is no usable device");
    return failed_ == 0 ? 0 : 1;
  }

 private:
  static void printSystem() {
    utsname system{};
    uname(&system);
    std::cout << "pka " << libraryVersion() << " on " << system.sysname << ' ' << system.release << ' '
              << system.machine << '\n';
    for (const environment::Variable& variable : environment::kAll) {
      if (!variable.value().empty()) std::cout << variable.name << '=' << variable.value() << '\n';
    }
  }

  static void printName(const char* name) {
    std::cout << "    " << std::left << std::setw(30) << name << std::flush;  // so that a crash shows where it was
  }

  // `work` returns a remark for the report.
  bool step(const char* name, const std::function<std::string()>& work) {
    printName(name);
    try {
      const std::string remark = work();
      std::cout << "ok" << remark << '\n';
      ++passed_;
      return true;
    } catch (const Exception& error) {
      std::cout << "FAILED: " << error.name() << ": " << error.what() << '\n';
    } catch (const std::exception& error) {
      std::cout << "FAILED: " << error.what() << '\n';
    }
    ++failed_;
    return false;
  }

  void skip(const char* name, const char* reason) {
    printName(name);
    std::cout << "skipped: " << reason << '\n';
    ++skipped_;
  }

  void test(Device device) {
    std::cout << "  Tests\n";
    TestBench bench{device, {}, {}};
    const bool isOpen = step("open a queue", [&] {
      bench.queue = Queue(device);
      return "";
    });
    if (!isOpen) return;
    step("load the built-in kernels", [&] {
      bench.kernels = loadBuiltInKernels(device);
      return concat(" (", bench.kernels.format(), " for ", bench.kernels.target(), ')');
    });
    for (const SelfTest& selfTest : selfTests()) {
      if (selfTest.needsKernels && !bench.kernels) {
        skip(selfTest.name, "the kernels did not load");
      } else if (selfTest.needsFeature != 0 && !device.supports(selfTest.needsFeature)) {
        skip(selfTest.name, "the device does not have it");
      } else {
        step(selfTest.name, [&] {
          selfTest.run(bench);
          return "";
        });
      }
    }
  }

  int passed_ = 0;
  int failed_ = 0;
  int skipped_ = 0;
};

const Registration kCheckCommand([]() -> Command {
  const auto selector = std::make_shared<std::string>();
  return {"check",
          "Run a self-test on this machine's devices, and print a report for a bug tracker",
          {{"SELECTOR", "the one device to test, such as hip:0 (default: every device)", selector.get()}},
          [selector] { return Check().run(*selector); }};
});

}  // namespace
}  // namespace pka::cli

// nvcc's -arch, -code and -gencode choose the images for NVIDIA. They leave the other vendors' alone.
#include <pka/pka.h>

#include <algorithm>
#include <map>

#include "cli/cc/invocation.h"
#include "cli/command.h"
#include "compiler/driver/system.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

using compiler::Family;
using compiler::Target;

struct Images {
  bool ptx = false;
  bool cubin = false;
};

struct ByAge {
  bool operator()(const std::string& a, const std::string& b) const {
    return std::pair(std::stoi(a), a) < std::pair(std::stoi(b), b);
  }
};
// By the architecture's number, such as "90a".
using Architectures = std::map<std::string, Images, ByAge>;

std::string numberIn(std::string_view name) {
  const std::string_view number = name.substr(name.find('_') + 1);
  const bool hasPrefix = name.starts_with("sm_") || name.starts_with("compute_") || name.starts_with("lto_");
  if (!hasPrefix || number.size() > 4 || compiler::parseTarget(concat("sm_", number)).name.empty()) {
    throw UsageError(
        concat("unknown architecture '", abbreviate(name), "'; they look like sm_80, compute_80 and native"));
  }
  return std::string(number);
}

void addThisMachines(Architectures& wanted) {
  for (int ordinal = 0;; ++ordinal) {
    pkaDevice_t device = nullptr;
    const char* architecture = nullptr;
    if (pkaDeviceSelect(&device, concat("cuda:", ordinal).c_str()) != PKA_SUCCESS ||
        pkaDeviceGetString(&architecture, device, PKA_DEVICE_ARCHITECTURE) != PKA_SUCCESS) {
      return;
    }
    wanted[numberIn(architecture)].cubin = true;
  }
}

// The source is compiled for `arch`, and `code` says what to keep of that. Code for a later GPU is left to the driver,
// which makes it from the PTX.
Architectures readArchitectures(const Arguments& specifications) {
  Architectures wanted;
  std::string source;  // the latest `arch`
  for (std::string text : specifications) {
    std::ranges::replace_if(
        text, [](char c) { return std::string_view(",[]\"\\").find(c) != std::string_view::npos; }, ' ');
    for (std::string_view rest = text, word; !(word = takeWord(rest)).empty();) {
      if (word == "arch=native") {
        addThisMachines(wanted);
      } else if (word.starts_with("arch=") && !word.starts_with("arch=all")) {
        source = numberIn(word.substr(5));
        wanted[source].cubin |= word.starts_with("arch=sm_");
      } else if (!word.starts_with("arch=") && word != "code=") {
        if (word.starts_with("code=")) word.remove_prefix(5);
        const std::string number = numberIn(word);
        if (source.empty()) throw UsageError(concat("-code ", word, " needs an -arch before it"));
        (word.starts_with("sm_") && number == source ? wanted[source].cubin : wanted[source].ptx) = true;
      }
    }
  }
  return wanted;
}

// A cubin only saves the driver the time to compile the PTX, so it is made if ptxas is there and knows the GPU.
bool canAssemble(const std::string& ptxas, const std::string& number) {
  if (ptxas.empty()) return false;
  try {
    compiler::runOrThrow({ptxas, "-arch=sm_" + number, "--version"});
    return true;
  } catch (const std::runtime_error&) {
    return false;
  }
}

Arguments nvidiaTargets(const Invocation& invocation, const std::string& ptxas) {
  Architectures wanted = readArchitectures(invocation.architectures);
  if (wanted.empty()) return {"sm_70"};
  wanted.rbegin()->second.ptx = true;  // for GPUs to come
  Arguments names;
  for (const auto& [number, images] : wanted) {
    const bool hasCubin = images.cubin && canAssemble(ptxas, number);
    if (hasCubin) names.push_back(concat("sm_", number, "-real"));
    if (images.ptx || !hasCubin) names.push_back("sm_" + number);
  }
  return names;
}

}  // namespace

std::vector<Target> chooseTargets(const Invocation& invocation, const std::string& ptxas) {
  Arguments chosen = invocation.targets;
  if (chosen.empty()) {
    for (const Target& target : compiler::defaultTargets(false)) {
      chosen.push_back(target.family == Family::Nvidia ? "nvidia" : target.name);
    }
  }
  const std::string nvidia = join(nvidiaTargets(invocation, ptxas), ",");
  std::ranges::replace(chosen, std::string("nvidia"), nvidia);
  return compiler::parseTargets(chosen);
}

}  // namespace pka::cli::cc

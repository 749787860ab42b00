// What the driver asks of one run of pka-compiler, and what it gets back. They travel in files.
#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pka::compiler {

using Arguments = std::vector<std::string>;

inline Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

enum class Family { Nvidia, Amd, Spirv, Host };

// "nvidia", "amd", "spirv" or "host".
std::string_view familyName(Family family);
// "PKA_TARGET_NVIDIA" and so on.
std::string_view familyMacro(Family family);

struct Target {
  Family family = Family::Host;
  std::string name;  // as the user wrote it: "host", "spirv64", "sm_90-real", "gfx90a:xnack-"

  // The NVIDIA architecture that the sources are parsed for: the target's own, or sm_70 for other vendors.
  [[nodiscard]] std::string cudaArchitecture() const;
  [[nodiscard]] bool wantsCubin() const { return name.ends_with("-real"); }
};

// The oldest PTX that has the architecture, so that the oldest drivers take it: 70 for PTX 7.0.
int ptxVersionFor(std::string_view architecture);

// Returns a target whose name is empty if there is no such target.
Target parseTarget(std::string_view name);

// The user's choices that apply to all sources and targets.
struct Settings {
  Arguments defines;
  Arguments includeFolders;
  Arguments hostFlags;
  std::string standard = "c++20";
  bool debug = false;
  bool fastMath = false;
  std::string libdevice;  // empty if it is not installed
  Arguments ocmlFolders;  // where to look, in order
  std::string ptxas;      // empty if it is not installed
};

// A target needs a library or a program that is not installed. The message says what to install.
class MissingTool : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Request {
  enum class Step {
    Parse,     // from one source to bitcode
    Generate,  // from the bitcode of all sources to a bundle with one image
  };
  Step step = Step::Parse;
  Target target;
  Settings settings;
  Arguments inputs;
  std::string output;  // scratch files may be written beside it, under names that start with this path
};

struct Reply {
  Arguments filesRead;
  bool dependsOnFamily = false;  // the source tests a PKA_TARGET_ macro, so other families must parse it again
  std::string missing;           // if not empty, the step needs something that is not installed, and this says what
};

void save(const std::string& path, const Request& request);
void save(const std::string& path, const Reply& reply);
Request loadRequest(const std::string& path);
Reply loadReply(const std::string& path);

}  // namespace pka::compiler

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

inline constexpr std::string_view kCheckedTarget = "host-checked";

struct Target {
  Family family = Family::Host;
  std::string name;  // as the user wrote it: "host", "aarch64", "spirv64", "sm_90-real", "gfx90a:xnack-"

  // The NVIDIA architecture that the sources are parsed for: the target's own, or sm_70 for other vendors.
  [[nodiscard]] std::string cudaArchitecture() const;
  // Whether this is the host target with the checks that PKA_CHECK turns on.
  [[nodiscard]] bool isChecked() const { return name.starts_with(kCheckedTarget); }
  [[nodiscard]] bool wantsCubin() const { return name.ends_with("-real"); }
};

// The oldest PTX that has the architecture, so that the oldest drivers take it: 70 for PTX 7.0.
int ptxVersionFor(std::string_view architecture);

// Returns a target whose name is empty if there is no such target.
Target parseTarget(std::string_view name);

// A part of --use_fast_math, which may also be chosen on its own.
enum class Choice { AsFastMath, Yes, No };

// The user's choices that apply to all sources and targets.
struct Settings {
  Arguments defines;
  Arguments includeFolders;
  Arguments hostFlags;
  std::string standard = "c++20";
  bool debug = false;
  bool check = false;  // `compile` adds kCheckedTarget to the build's targets
  bool fastMath = false;
  Choice flushSubnormals = Choice::AsFastMath;
  Choice approximateDivision = Choice::AsFastMath;
  Choice approximateRoots = Choice::AsFastMath;
  unsigned maxRegisters = 0;  // for each thread on NVIDIA, or 0 for no limit
  Arguments deviceCodeFlags;  // more of clang's flags, for a source's device code
  Arguments hostCodeFlags;    // the same for its host code, which only `pka cc` compiles
  std::string unitId;     // if not empty, the source's device code is relocatable, and this tells it from all others
  std::string libdevice;  // empty if it is not installed
  Arguments ocmlFolders;  // where to look, in order
  std::string cccl;       // the folder with Thrust, CUB and libcu++, or empty if they are not installed
  std::string ptxas;      // empty if it is not installed

  [[nodiscard]] bool holds(Choice choice) const {
    return choice == Choice::AsFastMath ? fastMath : choice == Choice::Yes;
  }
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
    // From a source's host code to an object file. The second input is the bundle of its device code, or the device
    // code itself if that is relocatable.
    CompileHostCode,
    // From a bundle, and then the ids of the relocatable units in it, to the object file that their host code needs.
    EmbedLinkedCode,
    CompileText,  // Parse and Generate in one, for the source in `text`; the one input is only its name
    Precompile,   // from pka/precompiled.h to the prelude in the compiler's folder
  };
  Step step = Step::Parse;
  Target target;
  Settings settings;
  Arguments inputs;
  std::string output;  // scratch files may be written beside it, under names that start with this path
  std::string text;
  Arguments names;  // C++ expressions for kernels and variables of `text`; each becomes an alias of its kernel
};

struct Reply {
  Arguments filesRead;
  std::string filesSeen;         // after CompileText; see files_seen.h
  bool hasDeviceCode = false;    // the source defines a kernel or a device variable
  bool dependsOnFamily = false;  // the source tests a PKA_TARGET_ macro, so other families must parse it again
  std::string missing;           // if not empty, the step needs something that is not installed, and this says what
};

std::string encode(const Request& request);
void save(const std::string& path, const Request& request);
void save(const std::string& path, const Reply& reply);
Request loadRequest(const std::string& path);
Reply loadReply(const std::string& path);

}  // namespace pka::compiler

// Finds the compiler's own files, and the vendors' libraries and programs.
#pragma once

#include <string>

#include "compiler/driver/request.h"

namespace pka::compiler {

// The folder beside the running `pka` command that holds pka-compiler, the device libraries and the headers.
std::string compilerFolder();

// Takes a name or a path, and throws if there is no such program.
std::string findNvcc(const std::string& name);

// Sets `libdevice`, `ocmlFolders`, `cccl` and `ptxas`. The other arguments are the user's choices, and may be empty.
void findVendorTools(Settings& settings, const std::string& nvcc, const std::string& libdevice,
                     const std::string& ocmlFolder);

// The flags that make clang or g++ search `settings.cccl`.
Arguments ccclFlags(const Settings& settings);

// Whether this is the include folder of NVIDIA's CUDA toolkit.
bool isToolkitFolder(const std::string& folder);
// Where that toolkit is installed, for the sake of its libraries, such as cuBLAS. Empty if it is not.
std::string findToolkit();
// The library that runs OpenMP in the code that clang compiles. Empty if it is not installed.
std::string findOpenMpLibrary();

// Whether NVIDIA's driver defines this function for the PTX that it loads.
bool isProvidedByNvidia(std::string_view function);
// Runs ptxas, and returns the path of the cubin.
std::string assemblePtx(const Settings& settings, const Target& target, const std::string& ptxFile);

}  // namespace pka::compiler

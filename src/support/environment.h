// Every environment variable that pka reads, in one table that `pka info` prints.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string_view>

#include "support/error.h"

namespace pka::environment {

struct Variable {
  const char* name;
  const char* meaning;

  // Empty if unset, and always in a setuid process.
  [[nodiscard]] std::string_view value() const {
    const char* text = secure_getenv(name);
    return text != nullptr ? text : "";
  }

  // Empty if unset. Throws PKA_ERROR_INVALID_VALUE if it is set to anything but a whole number.
  [[nodiscard]] std::optional<std::uint64_t> number() const {
    if (value().empty()) return std::nullopt;
    const auto parsed = parseWholeNumber(value());
    if (!parsed) fail(PKA_ERROR_INVALID_VALUE, name, " is \"", abbreviate(value()), "\", but must be a whole number");
    return parsed;
  }
};

inline constexpr Variable kDevice{"PKA_DEVICE", "the selector used when a program gives none, such as cuda:1"};
inline constexpr Variable kPluginPath{"PKA_PLUGIN_PATH",
                                      "absolute folders, separated by colons, searched for plugins before pka's own"};
inline constexpr Variable kLog{"PKA_LOG", "what to log to stderr: debug, info, warning or off (the default)"};
inline constexpr Variable kLaunchBlocking{"PKA_LAUNCH_BLOCKING",
                                          "1 waits after every launch, so that a fault names its kernel"};
inline constexpr Variable kBatch{"PKA_BATCH", "1 makes every asynchronous queue a batched one; 0 turns batching off"};
inline constexpr Variable kTrace{"PKA_TRACE",
                                 "a file for a Chrome trace (%r is the rank, %p the process), or summary for a table"};
inline constexpr Variable kCacheLimit{"PKA_CACHE_LIMIT",
                                      "MiB of destroyed buffers that a device keeps for reuse; 0 turns the cache off"};
inline constexpr Variable kHostIsa{"PKA_HOST_ISA",
                                   "the widest instructions that host kernels may use: baseline, avx2, avx512 or neon"};
inline constexpr Variable kCheck{"PKA_CHECK",
                                 "1 runs kernels on the host with all checks; memory, races or addresses with fewer"};
inline constexpr Variable kCompileCache{"PKA_COMPILE_CACHE",
                                        "the folder for the cache of kernels compiled at run time"};
inline constexpr Variable kCompileCacheLimit{"PKA_COMPILE_CACHE_LIMIT", "that cache's size in MiB; 0 turns it off"};

// Whether PKA_CHECK asks for any checks. Only code from `pka build --check` then runs, and only on the host device.
inline bool isChecking() { return !kCheck.value().empty() && kCheck.value() != "0"; }

inline constexpr std::array kAll{kDevice,  kPluginPath, kLog,          kLaunchBlocking,   kBatch, kTrace, kCacheLimit,
                                 kHostIsa, kCheck,      kCompileCache, kCompileCacheLimit};

// The variables in which launchers give a process its rank. Launchers can be nested, and a process inherits the
// variables of all of them. So both lists put inner launchers first: torchrun runs under any of the others, mpirun
// inside a Flux or Slurm job, and Flux inside Slurm.
inline constexpr std::array kLocalRanks{Variable{"LOCAL_RANK", "torchrun"},
                                        Variable{"OMPI_COMM_WORLD_LOCAL_RANK", "Open MPI"},
                                        Variable{"MPI_LOCALRANKID", "Hydra, of MPICH and Intel MPI"},
                                        Variable{"MV2_COMM_WORLD_LOCAL_RANK", "MVAPICH"},
                                        Variable{"FLUX_TASK_LOCAL_ID", "Flux"},
                                        Variable{"JSM_NAMESPACE_LOCAL_RANK", "jsrun"},
                                        Variable{"PALS_LOCAL_RANKID", "PALS"},
                                        Variable{"PMI_LOCAL_RANK", "Cray's PMI"},
                                        Variable{"SLURM_LOCALID", "Slurm"}};
inline constexpr std::array kWorldRanks{Variable{"RANK", "torchrun"},
                                        Variable{"OMPI_COMM_WORLD_RANK", "Open MPI"},
                                        Variable{"MV2_COMM_WORLD_RANK", "MVAPICH"},
                                        Variable{"PMI_RANK", "Hydra, of MPICH and Intel MPI"},
                                        Variable{"PMI_ID", "Hydra in port mode"},
                                        Variable{"FLUX_TASK_RANK", "Flux"},
                                        Variable{"JSM_NAMESPACE_RANK", "jsrun"},
                                        Variable{"PALS_RANKID", "PALS"},
                                        Variable{"PMIX_RANK", "PMIx"},
                                        Variable{"ALPS_APP_PE", "ALPS"},
                                        Variable{"SLURM_PROCID", "Slurm"}};

}  // namespace pka::environment

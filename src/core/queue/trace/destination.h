// Turns the value of PKA_TRACE into a file that no other process of the job writes.
#pragma once

#include <optional>

#include "core/queue/trace/writer.h"

namespace pka::trace {

// Given "run.json", rank 3 writes run.rank3.json, and a process that finds the name taken writes run.pid1234.json. This
// function sets `opening.path`. Throws PKA_ERROR_INVALID_VALUE.
std::unique_ptr<Writer> openDestination(std::string_view pattern, std::optional<std::uint32_t> rank, Opening opening);

}  // namespace pka::trace

#include "core/base/rank.h"

#include <span>

#include "support/environment.h"

namespace pka {
namespace {

std::optional<std::uint32_t> firstRank(std::span<const environment::Variable> variables) {
  for (const environment::Variable& variable : variables) {
    const auto rank = variable.number();
    if (!rank) continue;
    if (*rank > INT32_MAX) {
      fail(PKA_ERROR_INVALID_VALUE, variable.name, " is ", *rank, ", but a rank is at most ", INT32_MAX);
    }
    return static_cast<std::uint32_t>(*rank);
  }
  return std::nullopt;
}

}  // namespace

// Some launchers give only the world rank. A selector takes the rank modulo the number of devices, so the world rank
// also spreads a node's processes over its GPUs.
std::optional<std::uint32_t> localRank() {
  const auto local = firstRank(environment::kLocalRanks);
  return local ? local : worldRank();
}

std::optional<std::uint32_t> worldRank() { return firstRank(environment::kWorldRanks); }

}  // namespace pka

// Runs the branches of a graph side by side, where one native graph cannot hold them all.
//
// Each section is given to a lane. Lane 0 is the queue that the graph is submitted to, and the others are that queue's
// helpers. Events order the lanes, and lane 0 waits for all others at the end, so its ticket covers the whole graph.
#pragma once

#include "core/graph/plan.h"
#include "core/queue/submission.h"

namespace pka {

class Lanes {
 public:
  explicit Lanes(const std::vector<Section>& sections);

  // Calls `enqueue` for each section that has commands, with a submission on that section's lane.
  void run(Submission& submission, const std::function<void(std::uint32_t section, Submission& lane)>& enqueue) const;

 private:
  struct Step {
    std::size_t lane = 0;
    std::vector<std::uint32_t> waitsFor;  // steps on other lanes
    bool awaited = false;
  };

  std::vector<Step> steps_;  // one for each section, and a last one that only waits
};

}  // namespace pka

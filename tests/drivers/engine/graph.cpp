#include <algorithm>
#include <queue>

#include "drivers/engine/stream.h"

namespace pka::stand_in {
namespace {

std::vector<std::function<void()>> inRunningOrder(const std::vector<Node>& nodes) {
  std::vector<std::vector<std::size_t>> followers(nodes.size());
  std::vector<std::size_t> unfinished(nodes.size());
  std::priority_queue<std::size_t> ready;
  for (const Node& node : nodes) {
    for (const std::size_t earlier : node.after) followers[earlier].push_back(node.index);
    unfinished[node.index] = node.after.size();
    if (node.after.empty()) ready.push(node.index);
  }
  std::vector<std::function<void()>> order;
  while (!ready.empty()) {
    const std::size_t index = ready.top();
    ready.pop();
    order.push_back(nodes[index].command.run);
    for (const std::size_t follower : followers[index]) {
      if (--unfinished[follower] == 0) ready.push(follower);
    }
  }
  return order;
}

}  // namespace

Node& Graph::add(Command command, std::span<const void* const> after) {
  require(std::set(after.begin(), after.end()).size() == after.size());
  Node node{std::move(command), nodes.size()};
  for (const void* handle : after) node.after.push_back(find(handle).index);
  return nodes.emplace_back(std::move(node));
}

Node& Graph::find(const void* handle) {
  const auto found = std::find_if(nodes.rbegin(), nodes.rend(), [&](const Node& node) { return &node == handle; });
  require(found != nodes.rend());
  return *found;
}

std::shared_ptr<Graph> makeGraph(unsigned flags) {
  require(flags == 0);
  ++live.graphs;
  return std::make_shared<Graph>();
}

std::shared_ptr<GraphExec> instantiate(const void* graph) {
  refuseUnsafeCall();
  const std::shared_ptr<Graph> definition = Handles<Graph>::get(graph);
  ++live.graphs;
  return std::make_shared<GraphExec>(GraphExec{definition, {definition->nodes.begin(), definition->nodes.end()}});
}

void replaceNode(GraphExec& exec, const void* node, Command command) {
  const std::shared_ptr<Graph> definition = exec.definition.lock();
  if (definition == nullptr) abortBecause("a node was named after its graph was destroyed");
  exec.nodes.at(definition->find(node).index).command = std::move(command);
}

void launchGraph(GraphExec& exec, Stream& stream) {
  Command all;
  for (const Node& node : exec.nodes)
    all.uses.insert(all.uses.end(), node.command.uses.begin(), node.command.uses.end());
  all.run = [order = inRunningOrder(exec.nodes)] {
    for (const auto& run : order) run();
  };
  stream.push({std::move(all), {exec.latestLaunch}});
  exec.latestLaunch = stream.end();
}

}  // namespace pka::stand_in

// Works out which built-in indices each kernel reads, from what each function reads and whom it calls.
#pragma once

#include <map>

#include "image/description.h"

namespace pka::image {

// `Key` identifies a function. One that reads nothing and calls nothing need not be mentioned.
template <typename Key>
class CallGraph {
 public:
  void addRead(const Key& function, const IndexUse& indices) { *functions_[function].known |= indices; }
  // For code that may read anything, such as a call through a pointer.
  void addUnknown(const Key& function) { unknown_.push_back(&functions_[function]); }
  void addCall(const Key& caller, const Key& callee) { functions_[callee].callers.push_back(&functions_[caller]); }

  // Call once, after all additions. It takes linear time, since a function's result can grow only a few times.
  void resolve() {
    for (Function* function : unknown_) function->known.reset();
    std::vector<const Function*> changed;
    changed.reserve(functions_.size());
    for (const auto& entry : functions_) changed.push_back(&entry.second);
    while (!changed.empty()) {
      const Function* callee = changed.back();
      changed.pop_back();
      for (Function* caller : callee->callers) {
        const std::optional<IndexUse> before = caller->known;
        if (!callee->known) caller->known.reset();
        if (caller->known) *caller->known |= *callee->known;
        if (caller->known != before) changed.push_back(caller);
      }
    }
  }

  [[nodiscard]] std::optional<IndexUse> indicesOf(const Key& function) const {
    const auto found = functions_.find(function);
    return found != functions_.end() ? found->second.known : IndexUse{};
  }

 private:
  struct Function {
    std::optional<IndexUse> known = IndexUse{};
    std::vector<Function*> callers;
  };

  std::map<Key, Function> functions_;
  std::vector<Function*> unknown_;
};

}  // namespace pka::image

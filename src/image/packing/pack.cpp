#include "image/pack.h"

#include <fnmatch.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "image/demangle.h"
#include "image/formats/bundle.h"
#include "image/limits.h"
#include "image/packing/argument_map.h"
#include "image/packing/assign_units.h"
#include "image/packing/rename.h"
#include "image/selection.h"
#include "image/spellings.h"

namespace pka::image {
namespace {

// One image's build of a kernel.
struct Member {
  const PackInput* input;
  Kernel* kernel;
};
using Group = std::vector<Member>;

std::string labelOf(const PackInput& input) {
  const Description& description = input.image.description;
  return concat(input.origin, " (", formatName(description.format), " for ", description.target, ')');
}

std::string shownName(const Kernel& kernel) { return KernelNames(std::span(&kernel, 1)).displayName(0); }

void addAlias(Kernel& kernel, const std::string& alias) {
  if (std::ranges::find(kernel.aliases, alias) == kernel.aliases.end()) kernel.aliases.push_back(alias);
  kAliases.check(kernel.aliases.size());
}

void checkRule(const NameRule& rule) {
  if (rule.name.starts_with("__pka_")) fail(PKA_ERROR_INVALID_VALUE, "names that start with __pka_ are pka's own");
  if (rule.name.empty() || rule.name.size() > kMaxDisplayName || std::ranges::any_of(rule.name, isControl)) {
    fail(PKA_ERROR_INVALID_VALUE, "'", abbreviate(rule.name), "' cannot name a kernel: a name has 1 to ",
         kMaxDisplayName, " printable characters");
  }
}

// New names go in front of the aliases from an earlier packing. All patterns are matched against the old names.
void applyRules(std::vector<PackInput>& inputs, const std::vector<NameRule>& rules) {
  if (rules.empty()) return;
  std::ranges::for_each(rules, checkRule);
  std::vector<std::vector<Kernel*>> matches(rules.size());
  for (PackInput& input : inputs) {
    std::vector<Kernel>& kernels = input.image.description.kernels;
    const KernelNames names(kernels);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      if (Kernel* kernel = matchKernel(kernels, names, rules[i].pattern)) matches[i].push_back(kernel);
    }
  }
  for (std::size_t i = 0; i < rules.size(); ++i) {
    // If nothing matched, let find() throw, because its message lists the nearest names.
    if (matches[i].empty()) (void)KernelNames(inputs.front().image.description.kernels).find(rules[i].pattern);
  }
  for (std::size_t i = rules.size(); i-- > 0;) {
    for (Kernel* kernel : matches[i]) {
      std::erase(kernel->aliases, rules[i].name);
      kernel->aliases.insert(kernel->aliases.begin(), rules[i].name);
    }
  }
}

// Kernels that share a symbol or an alias are builds of one kernel. Groups and members keep the inputs' order.
std::vector<Group> groupKernels(std::vector<PackInput>& inputs) {
  std::vector<Member> members;
  for (PackInput& input : inputs) {
    for (Kernel& kernel : input.image.description.kernels) members.push_back({&input, &kernel});
  }
  std::vector<std::size_t> leaders(members.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leaderOf = [&](std::size_t member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
  };
  std::unordered_map<std::string_view, std::size_t> owners;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto claim = [&](std::string_view name) {
      leaders[leaderOf(i)] = leaderOf(owners.emplace(name, i).first->second);
    };
    claim(members[i].kernel->sourceSymbol);
    std::ranges::for_each(members[i].kernel->aliases, claim);
  }
  std::vector<Group> groups;
  std::unordered_map<std::size_t, std::size_t> groupOfLeader;
  for (std::size_t i = 0; i < members.size(); ++i) {
    const auto [place, isNew] = groupOfLeader.emplace(leaderOf(i), groups.size());
    (isNew ? groups.emplace_back() : groups[place->second]).push_back(members[i]);
  }
  return groups;
}

// Whether these are different kernels that one device could load together, so that they cannot share a name.
bool wouldClash(const Member& first, const Member& second) {
  const Image& one = first.input->image;
  const Image& other = second.input->image;
  return first.input == second.input ||
         (one.unit != other.unit && first.kernel->sourceSymbol != second.kernel->sourceSymbol &&
          areForOneVendor(one.description.format, other.description.format));
}

// Gives all builds of a kernel the same names, so that each name finds the kernel on every device.
void mergeNames(const Group& group) {
  Kernel merged{.sourceSymbol = group.front().kernel->sourceSymbol};
  for (const Member& member : group) {
    for (const std::string& alias : member.kernel->aliases) addAlias(merged, alias);
  }
  for (const Member& member : group) {
    if (member.kernel->sourceSymbol == merged.sourceSymbol) continue;
    for (const Member& other : group) {
      if (&other == &member || !wouldClash(other, member)) continue;
      fail(PKA_ERROR_INVALID_VALUE, "one name cannot stand for two kernels: '",
           abbreviate(join(merged.aliases, "', '")), "' would mean both ", abbreviate(other.kernel->sourceSymbol),
           " and ", abbreviate(member.kernel->sourceSymbol), " in ", labelOf(*member.input));
    }
    addAlias(merged, member.kernel->sourceSymbol);
  }
  for (const Member& member : group) {
    member.kernel->sourceSymbol = merged.sourceSymbol;
    member.kernel->aliases = merged.aliases;
  }
}

// SPIR-V takes dynamic shared memory as one more parameter.
void supplySharedMemory(const Group& group) {
  const auto arity = [](const Member& member) { return member.kernel->signature.size(); };
  const std::size_t fewest = arity(std::ranges::min(group, {}, arity));
  for (const Member& member : group) {
    Kernel& kernel = *member.kernel;
    if (kernel.signature.size() != fewest + 1 || kernel.params.empty() || kernel.params.back().kind != ParamKind::Local)
      continue;
    const ParamSource& last = kernel.sources.back();
    if (last.from != ParamSource::From::Argument || last.index != fewest) continue;
    supplyParam(kernel, static_cast<std::uint32_t>(kernel.params.size() - 1), ParamSource::From::SharedMemory);
  }
}

void checkAgreement(const Member& first, const Member& second) {
  const std::vector<Param>& one = first.kernel->signature;
  const std::vector<Param>& other = second.kernel->signature;
  const auto [mine, theirs] = std::ranges::mismatch(one, other, areCompatible);
  if (mine == one.end() && theirs == other.end()) return;
  const bool sameCount = one.size() == other.size();
  const std::string name = shownName(*first.kernel);
  fail(PKA_ERROR_ARGUMENT_MISMATCH, "the images disagree on the signature of ", name, ": ",
       sameCount ? concat("argument ", mine - one.begin(), " is ", typeName(*mine), " in one and ", typeName(*theirs),
                          " in the other")
                 : concat("it has ", one.size(), " arguments in one and ", other.size(), " in the other"),
       "\n  ", formatSignature(name, one), " in ", labelOf(*first.input), "\n  ", formatSignature(name, other), " in ",
       labelOf(*second.input),
       sameCount ? ""
                 : "\nIf a compiler dropped or added arguments, give that image its .prop or Triton JSON file, --drop "
                   "or --zero");
}

void mergeSignatures(const Group& group) {
  std::vector<Param> merged = group.front().kernel->signature;
  for (const Member& member : group) {
    const std::vector<Param>& signature = member.kernel->signature;
    if (!std::ranges::equal(merged, signature, areCompatible)) {
      for (const Member& earlier : group) checkAgreement(earlier, member);
    }
    for (std::size_t i = 0; i < merged.size(); ++i) refine(merged[i], signature.at(i));
  }
  // Each image keeps its own source types, since one target may use float where another uses double.
  for (const Member& member : group) {
    for (std::size_t i = 0; i < merged.size(); ++i) {
      Param& own = member.kernel->signature[i];
      own.name = merged[i].name;
      refine(own, merged[i]);
    }
  }
}

// Warns of each image that lacks a kernel of its unit, unless another unit provides that kernel for the same target.
void reportMissingKernels(const std::vector<PackInput>& inputs, const std::vector<Group>& groups,
                          const std::function<void(const std::string&)>& warn) {
  constexpr std::size_t kMostWarnings = 8;
  std::unordered_map<std::uint32_t, std::vector<const Group*>> groupsOfUnit;
  for (const Group& group : groups) {
    for (const Member& member : group) {
      std::vector<const Group*>& known = groupsOfUnit[member.input->image.unit];
      if (known.empty() || known.back() != &group) known.push_back(&group);
    }
  }
  std::size_t lacking = 0;
  for (const PackInput& input : inputs) {
    const std::vector<const Group*>& wanted = groupsOfUnit[input.image.unit];
    if (wanted.size() == input.image.description.kernels.size()) continue;
    const auto supplies = [&](const Member& member) {
      const Image& other = member.input->image;
      return member.input == &input ||
             (other.unit != input.image.unit && other.description.format == input.image.description.format &&
              other.description.target == input.image.description.target);
    };
    const auto isLacked = [&](const Group* group) { return std::ranges::none_of(*group, supplies); };
    const auto lacked = std::ranges::find_if(wanted, isLacked);
    if (lacked == wanted.end() || ++lacking > kMostWarnings) continue;
    warn(concat(labelOf(input), " lacks ", std::ranges::count_if(wanted, isLacked), " of the ", wanted.size(),
                " kernels, such as ", shownName(*(*lacked)->front().kernel), "; a device loads one image only"));
  }
  if (lacking > kMostWarnings) warn(concat(lacking - kMostWarnings, " more images lack some kernels"));
}

}  // namespace

Kernel* matchKernel(std::vector<Kernel>& kernels, const KernelNames& names, const std::string& pattern) {
  try {
    return &kernels[names.find(pattern)];
  } catch (const Error& error) {
    if (error.code() != PKA_ERROR_NOT_FOUND) throw;
  }
  const auto fits = [&](const std::string& name) { return fnmatch(pattern.c_str(), name.c_str(), FNM_NOESCAPE) == 0; };
  std::optional<std::size_t> match;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (!fits(kernels[i].sourceSymbol) && !fits(names.displayName(i)) && !fits(demangle(kernels[i].sourceSymbol).name))
      continue;
    if (match) {
      fail(PKA_ERROR_INVALID_VALUE, "the pattern '", abbreviate(pattern), "' is ambiguous: it fits both '",
           names.displayName(*match), "' and '", names.displayName(i), '\'');
    }
    match = i;
  }
  return match ? &kernels[*match] : nullptr;
}

std::vector<std::byte> packBundle(std::vector<PackInput> inputs, const std::vector<NameRule>& names,
                                  const std::function<void(const std::string&)>& warn) {
  if (inputs.empty()) fail(PKA_ERROR_INVALID_VALUE, "a bundle needs at least one image");
  applyRules(inputs, names);
  assignUnits(inputs);
  const std::vector<Group> groups = groupKernels(inputs);
  for (const Group& group : groups) {
    mergeNames(group);
    supplySharedMemory(group);
    mergeSignatures(group);
  }
  if (warn) reportMissingKernels(inputs, groups, warn);

  std::vector<Image> images;
  images.reserve(inputs.size());
  for (PackInput& input : inputs) renameEntries(images.emplace_back(std::move(input.image)));
  std::vector<std::byte> bundle = writeBundle(images);
  // Read the bundle back, so that whatever a caller did to the descriptions, no bundle is returned that would not load.
  for (const Entry& entry : openBundle(bundle)) entry.unpack();
  return bundle;
}

}  // namespace pka::image

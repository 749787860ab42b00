#include "compiler/driver/device_units.h"

#include <pka/pka.h>

#include <algorithm>
#include <future>
#include <nlohmann/json.hpp>

#include "compiler/driver/steps.h"
#include "image/byte_reader.h"
#include "image/files.h"
#include "image/formats/contents.h"
#include "support/text.h"

namespace pka::compiler {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceUnit, source, skipMissing, targets, bitcodeOfTarget, bitcodes)

namespace {

// Bitcode calls the device library, which changes between releases.
const std::string kHeading = concat("device code of pka ", PKA_VERSION, '\n');

// The choices that code generation reads.
auto generationChoices(auto& settings) {
  return std::tie(settings.unitId, settings.debug, settings.check, settings.fastMath, settings.flushSubnormals,
                  settings.approximateDivision, settings.approximateRoots, settings.maxRegisters);
}

// Linked code is made less exact only as far as all of its sources allow.
void agreeOnChoices(Settings& linked, const std::vector<DeviceUnit>& units) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(units, holds, &DeviceUnit::settings); };
  linked.fastMath = all([](const Settings& each) { return each.fastMath; });
  linked.debug = !all([](const Settings& each) { return !each.debug; });
  linked.check = !all([](const Settings& each) { return !each.check; });
  for (const auto choice : {&Settings::flushSubnormals, &Settings::approximateDivision, &Settings::approximateRoots}) {
    const bool holds = all([&](const Settings& each) { return each.holds(each.*choice); });
    linked.*choice = holds ? Choice::Yes : Choice::No;
    if (all([&](const Settings& each) { return each.*choice == Choice::AsFastMath; }))
      linked.*choice = Choice::AsFastMath;
  }
  for (const DeviceUnit& unit : units) linked.maxRegisters = std::max(linked.maxRegisters, unit.settings.maxRegisters);
}

std::vector<Target> sharedTargets(const std::vector<DeviceUnit>& units) {
  std::vector<Target> shared = parseTargets(units.front().targets);
  for (const DeviceUnit& unit : units) {
    std::erase_if(shared, [&](const Target& target) { return std::ranges::count(unit.targets, target.name) == 0; });
  }
  for (const DeviceUnit& unit : units) {
    for (const Target& target : parseTargets(unit.targets)) {
      if (std::ranges::count(shared, target.family, &Target::family) != 0) continue;
      throw std::runtime_error(
          concat(unit.source, " was compiled for ", target.name,
                 ", and a source that it is linked with was not; give all of them the same -arch and --pka-target"));
    }
  }
  return shared;
}

// `ld -r` joins the sections of several objects, so each unit starts with its size.
DeviceUnit takeUnit(std::string_view& section) {
  if (!section.starts_with(kHeading)) throw std::runtime_error("another version of pka compiled it; compile it again");
  section.remove_prefix(kHeading.size());
  const std::string_view bytes =
      section.substr(section.find('\n') + 1, parseWholeNumber(section.substr(0, section.find('\n'))).value_or(0));
  section.remove_prefix(static_cast<std::size_t>(bytes.end() - section.begin()));
  const nlohmann::json fields = nlohmann::json::from_msgpack(bytes);
  auto unit = fields.get<DeviceUnit>();
  std::size_t index = 0;
  std::apply([&](auto&... choice) { (fields.at("choices").at(index++).get_to(choice), ...); },
             generationChoices(unit.settings));
  return unit;
}

}  // namespace

DeviceUnit parseUnit(const Build& build, std::set<std::string>& filesRead) {
  Steps steps(build);
  std::vector<TargetResult> results(build.targets.size());
  std::vector<std::future<Arguments>> pending;
  pending.reserve(results.size());
  for (std::size_t i = 0; i < results.size(); ++i) {
    pending.push_back(std::async(std::launch::async, [&, i] { return steps.parse(build.targets[i], results[i]); }));
  }
  DeviceUnit unit{.source = build.sources.front(), .settings = build.settings, .skipMissing = build.skipMissing};
  std::map<std::string, std::size_t> indexOfFile;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto [known, isNew] = indexOfFile.try_emplace(pending[i].get().front(), unit.bitcodes.size());
    if (isNew) unit.bitcodes.push_back(readText(known->first));
    unit.targets.push_back(build.targets[i].name);
    unit.bitcodeOfTarget.push_back(known->second);
    unit.hasDeviceCode |= results[i].hasDeviceCode;
    filesRead.insert(results[i].filesRead.begin(), results[i].filesRead.end());
  }
  return unit;
}

Built linkUnits(Build build, const std::vector<DeviceUnit>& units) {
  build.targets = sharedTargets(units);
  build.skipMissing = std::ranges::all_of(units, &DeviceUnit::skipMissing);
  agreeOnChoices(build.settings, units);
  const TemporaryFolder folder;
  for (std::size_t u = 0; u < units.size(); ++u) {
    const DeviceUnit& unit = units[u];
    const auto file = [&](std::size_t bitcode) { return folder.file(concat(u, '.', bitcode)); };
    for (std::size_t i = 0; i < unit.bitcodes.size(); ++i) writeText(file(i), unit.bitcodes[i]);
    for (std::size_t i = 0; i < unit.targets.size(); ++i)
      build.parsed[unit.targets[i]].push_back(file(unit.bitcodeOfTarget.at(i)));
  }
  return compile(build);
}

std::string encodeUnit(const DeviceUnit& unit) {
  nlohmann::json fields = unit;
  fields["choices"] = generationChoices(unit.settings);
  std::string bytes;
  nlohmann::json::to_msgpack(fields, bytes);
  return concat(kHeading, bytes.size(), '\n', bytes);
}

std::vector<DeviceUnit> findUnits(const Arguments& files) {
  std::vector<DeviceUnit> units;
  std::set<std::string> ids;
  for (const std::string& path : files) {
    const std::vector<std::byte> file = image::readFile(path);
    try {
      for (const image::Bytes section : image::findSections(file, kUnitSection)) {
        for (std::string_view rest = image::asText(section); !rest.empty();) {
          DeviceUnit unit = takeUnit(rest);
          if (ids.insert(unit.settings.unitId).second) units.push_back(std::move(unit));
        }
      }
    } catch (const std::exception& error) {
      throw std::runtime_error(concat("cannot read the device code in ", path, ": ", error.what()));
    }
  }
  return units;
}

}  // namespace pka::compiler

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <map>

#include "cli/command.h"
#include "cli/devices/guarded_array.h"
#include "cli/devices/kernel_indices.h"
#include "cli/devices/run_shape.h"
#include "cli/devices/scalars.h"
#include "cli/outputs.h"
#include "image/container.h"
#include "support/text.h"

namespace pka::cli {
namespace {

struct RunSettings {
  std::string file;
  std::string kernel;
  std::vector<std::string> words;
  std::string selector;
  ShapeOptions shape;
  std::string repeat = "0";
};

std::string toText(Dim3 size) { return concat(size.x, 'x', size.y, 'x', size.z); }

void checkOutputOf(const RunArgument& argument, const std::vector<RunArgument>& earlier, const std::string& imageFile) {
  const std::string& path = argument.outputPath;
  protectInput(path, imageFile);
  for (const RunArgument& other : earlier) {
    if (wouldReplace(path, other.outputPath)) throw UsageError("an earlier argument is written to the same file");
  }
  // A file is replaced by renaming another over it, which its own permissions would not prevent.
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && (status.st_mode & 0222U) == 0) {
    throw UsageError(concat("the output '", abbreviate(path, 400),
                            "' is write-protected; name another file, as in inout:FILE:OUTPUT, or use chmod +w"));
  }
  if (!argument.isInPlace) checkArrayOutput(path, argument.outputIsNumpy, argument.array->isAsStored);
}

std::string placeOf(std::size_t argument, const RunSettings& settings, const Kernel& kernel) {
  return concat("argument ", argument, " of ", kernel.signature(), ", '", abbreviate(settings.words[argument]), '\'');
}

std::vector<RunArgument> parseArguments(const RunSettings& settings, const Kernel& kernel) {
  const std::vector<std::string>& words = settings.words;
  const std::vector<pkaParamInfo_t> params = kernel.params();
  const bool leavesOutLocal = words.size() + 1 == params.size() && params.back().kind == PKA_PARAM_LOCAL;
  if (words.size() != params.size() && !leavesOutLocal) {
    throw UsageError(concat(kernel.signature(), " takes ", params.size(), " arguments, not ", words.size()));
  }
  std::vector<RunArgument> arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string place = placeOf(i, settings, kernel);
    RunArgument argument = at(place, [&] { return parseRunArgument(words[i], params[i]); });
    if (!argument.outputPath.empty()) at(place, [&] { checkOutputOf(argument, arguments, settings.file); });
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

// The library's error for a wrong element type advises programmers, so this adds the advice for the command line.
Launch prepare(const Kernel& kernel, const LaunchConfig& config, const std::vector<pkaArg_t>& values) {
  try {
    return {kernel, config, ArgSpan(values)};
  } catch (const Exception& error) {
    if (std::string_view(error.what()).find(" holds ") == std::string_view::npos) throw;
    throw std::runtime_error(concat(error.what(), "\nTo pass an array's bytes as they are, put bytes: before it."));
  }
}

// Reads the file a second time, so it does that only where the answer is needed, and never for a pipe.
std::optional<image::IndexUse> indicesOf(const Kernel& kernel, const Module& module, const RunSettings& settings) {
  if (!settings.shape.grid.empty() || !std::filesystem::is_regular_file(settings.file)) return std::nullopt;
  return findIndices(image::readImageFile(settings.file), kernel.string(PKA_KERNEL_SYMBOL), module.format());
}

double millisecondsOf(const Launch& launch, const Queue& queue) {
  const Event end(queue.device());
  const Event start = queue.record();
  queue.submit(launch);
  queue.record(end);
  return end.millisecondsSince(start);
}

int run(const RunSettings& settings) {
  const std::uint64_t repeats = at("--repeat", [&] { return parseCount(settings.repeat, 100'000'000); });
  const Device device = Device::select(settings.selector);
  const Module module(device, settings.file);
  const Kernel kernel = module[settings.kernel];
  std::vector<RunArgument> arguments = parseArguments(settings, kernel);
  const RunShape shape = chooseShape(settings.shape, kernel, indicesOf(kernel, module, settings), arguments);
  const std::uint64_t threads = settings.shape.items.empty() ? shape.items + shape.spareThreads : 0;

  const Queue queue(device);
  std::map<std::size_t, GuardedArray> arrays;
  std::vector<pkaArg_t> values(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const RunArgument& argument = arguments[i];
    if (argument.array) {
      const GuardedArray& array =
          arrays.try_emplace(i, queue, argument.array->data, threads * argument.itemBytes).first->second;
      values[i] = pkaArgOf(pkaArgBuffer(array.buffer().handle()), argument.array->elementType);
    } else {
      const std::vector<std::byte>& bytes = argument.structBytes;
      values[i] = bytes.empty() ? argument.value : pkaArgBytes(bytes.data(), bytes.size());
    }
  }

  const Launch launch = prepare(kernel, shape.config, values);
  const double first = millisecondsOf(launch, queue);
  for (const auto& entry : arrays) {
    at(concat("nothing was saved, since ", placeOf(entry.first, settings, kernel), " is too small for this launch"),
       [&] { entry.second.checkMargins(queue, shape.spareThreads * arguments[entry.first].itemBytes); });
  }
  const auto goesToStdout = [](const RunArgument& one) {
    return image::descriptorNamedBy(one.outputPath) == STDOUT_FILENO;
  };
  std::ostream& report = std::ranges::any_of(arguments, goesToStdout) ? std::cerr : std::cout;
  report << kernel.name() << " on " << title(device) << ", grid " << toText(shape.config.grid) << ", block "
         << toText(shape.config.block) << ": " << std::fixed << std::setprecision(4) << first << " ms\n";
  for (const auto& [i, array] : arrays) {
    RunArgument& argument = arguments[i];
    if (argument.outputPath.empty()) continue;
    queue.read(argument.array->data, array.buffer());
    writeArray(argument.outputPath, std::move(*argument.array), argument.outputIsNumpy);
    report << "wrote " << argument.outputPath << '\n';
  }

  if (repeats == 0) return 0;
  std::vector<double> times(repeats);
  for (double& time : times) time = millisecondsOf(launch, queue);
  std::ranges::sort(times);
  report << repeats << " more launches: median " << times[times.size() / 2] << " ms, fastest " << times.front()
         << " ms, slowest " << times.back() << " ms\n";
  return 0;
}

const Registration kRunCommand([]() -> Command {
  const auto state = std::make_shared<RunSettings>();
  return {
      "run",
      "Launch one kernel, write its outputs and print its time",
      {{"FILE", "a bundle or a vendor's image", &state->file, true},
       {"KERNEL", "the kernel's name", &state->kernel, true},
       {"ARGUMENT", concat("one for each parameter: ", kRunArgumentSyntax), &state->words},
       {"-d,--device", "a selector (default: PKA_DEVICE, or else the best device)", &state->selector},
       {"-n,--items", "the number of threads (default: one for each element of the first output)", &state->shape.items},
       {"-g,--grid", "blocks, as in 64 or 8x8, in place of --items", &state->shape.grid},
       {"-b,--block", "threads in a block, as in 256 or 16x16 (default: one that suits the kernel)",
        &state->shape.block},
       {"--shared", "bytes of dynamic shared memory", &state->shape.sharedBytes},
       {"--repeat", "time this many more launches, after the outputs are written", &state->repeat}},
      [state] { return run(*state); }};
});

}  // namespace
}  // namespace pka::cli

#include <algorithm>
#include <iomanip>
#include <iostream>

#include "cli/command.h"
#include "cli/devices/machine.h"
#include "cli/devices/run_arguments.h"
#include "cli/devices/scalars.h"
#include "cli/files.h"
#include "support/text.h"

namespace pka::cli {
namespace {

struct Settings {
  std::string file;
  std::string kernel;
  std::vector<std::string> words;
  std::string selector;
  std::string grid;
  std::string block;
  std::string items;
  std::string sharedBytes = "0";
  std::string repeat = "0";
};

std::uint64_t countOption(const char* option, const std::string& text, std::uint64_t most) {
  return at(option, [&] { return parseCount(text, most); });
}

Dim3 shapeOption(const char* option, const std::string& text) {
  return at(option, [&] {
    std::vector<std::uint64_t> sizes = parseExtents(text);
    if (sizes.size() > 3 || std::ranges::min(sizes) == 0 || std::ranges::max(sizes) > UINT32_MAX) {
      throw UsageError(concat("expected one to three sizes from 1 to ", UINT32_MAX, ", as in 16x16"));
    }
    sizes.resize(3, 1);
    return Dim3(sizes[0], sizes[1], sizes[2]);
  });
}

std::string toText(Dim3 size) { return concat(size.x, 'x', size.y, 'x', size.z); }

void checkOutput(const std::string& path, const std::vector<RunArgument>& earlier, const std::string& imageFile) {
  checkOutputPath(path);
  protectInput(path, imageFile);
  for (const RunArgument& argument : earlier) {
    if (wouldReplace(path, argument.outputPath)) throw UsageError("an earlier argument is written to the same file");
  }
}

std::vector<RunArgument> parseArguments(const Settings& settings, const Kernel& kernel) {
  const std::vector<std::string>& words = settings.words;
  const std::vector<pkaParamInfo_t> params = kernel.params();
  const bool leavesOutLocal = words.size() + 1 == params.size() && params.back().kind == PKA_PARAM_LOCAL;
  if (words.size() != params.size() && !leavesOutLocal) {
    throw UsageError(concat(kernel.signature(), " takes ", params.size(), " arguments, not ", words.size()));
  }
  std::vector<RunArgument> arguments;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string place = concat("argument ", i, " of ", kernel.signature(), ", '", abbreviate(words[i]), '\'');
    RunArgument argument = at(place, [&] { return parseRunArgument(words[i], params[i]); });
    if (!argument.outputPath.empty()) at(place, [&] { checkOutput(argument.outputPath, arguments, settings.file); });
    arguments.push_back(std::move(argument));
  }
  return arguments;
}

std::uint64_t elementsOfFirstOutput(const std::vector<RunArgument>& arguments) {
  const auto output = std::ranges::find_if(arguments, [](const RunArgument& one) { return !one.outputPath.empty(); });
  if (output == arguments.end() || output->array->isRaw) {
    throw UsageError("give --items or --grid: there is no typed output to take the number of threads from");
  }
  return totalOf(output->array->shape);
}

LaunchConfig chooseShape(const Settings& settings, const Kernel& kernel, const std::vector<RunArgument>& arguments) {
  const auto sharedBytes = static_cast<std::uint32_t>(countOption("--shared", settings.sharedBytes, UINT32_MAX));
  if (!settings.grid.empty()) {
    if (!settings.items.empty()) throw UsageError("give --items or --grid, not both");
    if (settings.block.empty() && kernel.attribute(PKA_KERNEL_REQUIRED_BLOCK_X) == 0) {
      throw UsageError("--grid needs --block, since the kernel does not fix its own");
    }
    const Dim3 block = settings.block.empty() ? kernel.suggestLaunch(1).block : shapeOption("--block", settings.block);
    return {shapeOption("--grid", settings.grid), block, sharedBytes};
  }
  const std::uint64_t items =
      settings.items.empty() ? elementsOfFirstOutput(arguments) : countOption("--items", settings.items, INT64_MAX);
  if (settings.block.empty()) return kernel.suggestLaunch(items, sharedBytes);
  const Dim3 block = shapeOption("--block", settings.block);
  if (block.y != 1 || block.z != 1) throw UsageError("a --block of several dimensions needs --grid");
  return {(items + block.x - 1) / block.x, block, sharedBytes};
}

double millisecondsOf(const Launch& launch, const Queue& queue) {
  const Event end(queue.device());
  const Event start = queue.record();
  queue.submit(launch);
  queue.record(end);
  return end.millisecondsSince(start);
}

int run(const Settings& settings) {
  const std::uint64_t repeats = countOption("--repeat", settings.repeat, 100'000'000);
  const Device device = Device::select(settings.selector);
  const Kernel kernel = Module(device, settings.file)[settings.kernel];
  std::vector<RunArgument> arguments = parseArguments(settings, kernel);
  const LaunchConfig shape = chooseShape(settings, kernel, arguments);

  const Queue queue(device);
  std::vector<Buffer> buffers(arguments.size());
  std::vector<pkaArg_t> values(arguments.size());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const RunArgument& argument = arguments[i];
    if (argument.array) {
      buffers[i] = queue.upload(argument.array->data);
      values[i] = makeArg(buffers[i]);
    } else {
      const std::vector<std::byte>& bytes = argument.structBytes;
      values[i] = bytes.empty() ? argument.value : pkaArgBytes(bytes.data(), bytes.size());
    }
  }

  const Launch launch(kernel, shape, ArgSpan(values));
  const double first = millisecondsOf(launch, queue);
  std::cout << kernel.name() << " on " << title(device) << ", grid " << toText(shape.grid) << ", block "
            << toText(shape.block) << ": " << std::fixed << std::setprecision(4) << first << " ms\n";
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].outputPath.empty()) continue;
    queue.read(arguments[i].array->data, buffers[i]);
    writeArray(arguments[i].outputPath, *arguments[i].array, arguments[i].outputIsNumpy);
    std::cout << "wrote " << arguments[i].outputPath << '\n';
  }

  if (repeats == 0) return 0;
  std::vector<double> times(repeats);
  for (double& time : times) time = millisecondsOf(launch, queue);
  std::ranges::sort(times);
  std::cout << repeats << " more launches: median " << times[times.size() / 2] << " ms, fastest " << times.front()
            << " ms, slowest " << times.back() << " ms\n";
  return 0;
}

const Registration kRegistration([]() -> Command {
  const auto state = std::make_shared<Settings>();
  return {"run",
          "Launch one kernel, write its outputs and print its time",
          {{"FILE", "a bundle or a vendor's image", &state->file, true},
           {"KERNEL", "the kernel's name", &state->kernel, true},
           {"ARGUMENT", concat("one for each parameter: ", kRunArgumentSyntax), &state->words},
           {"-d,--device", "a selector (default: PKA_DEVICE, or else the best device)", &state->selector},
           {"-n,--items", "the number of threads (default: the elements of the first output)", &state->items},
           {"-g,--grid", "blocks, as in 64 or 8x8, in place of --items", &state->grid},
           {"-b,--block", "threads in a block, as in 256 or 16x16 (default: a good size)", &state->block},
           {"--shared", "bytes of dynamic shared memory", &state->sharedBytes},
           {"--repeat", "time this many more launches, after the outputs are written", &state->repeat}},
          [state] { return run(*state); }};
});

}  // namespace
}  // namespace pka::cli

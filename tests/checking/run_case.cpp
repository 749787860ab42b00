// Runs one case on the device that pka selects, and prints what went wrong. cases.py starts it.
//
//   pka_run_case BUNDLE NAME bug|fixed [GRID BLOCK]
//
// With a shape, NAME is a kernel as kernels/cases.h describes. Otherwise it is one of the programs below, whose bugs
// lie in how they use buffers and queues.
#include <iostream>
#include <map>
#include <numeric>
#include <pka/pka.hpp>
#include <sstream>

namespace {

using Numbers = pka::Array<int>;

constexpr std::size_t kCount = 256;
constexpr std::size_t kBytes = kCount * sizeof(int);

struct Program {
  Program(const char* bundle, bool hasBug) : bug(hasBug), module(device, bundle) {}

  template <typename... Arguments>
  void launch(const pka::Queue& queue, const char* kernel, const Arguments&... arguments) const {
    queue.launch(module[kernel], {2, kCount / 2}, arguments...);
  }
  // The twin's second queue waits for the first.
  void orderUnlessBug() const {
    if (!bug) second.wait(first.record());
  }

  static std::vector<int> counting() {
    std::vector<int> numbers(kCount);
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }

  const bool bug;
  const pka::Device device = pka::Device::select();
  const pka::Module module;
  const pka::Queue first{device};
  const pka::Queue second{device};
  Numbers a = first.upload(counting());
  Numbers b = first.upload(std::vector<int>(kCount));
  Numbers fresh{device, kCount};
  std::vector<int> own = std::vector<int>(2 * kCount);
};

struct Table {
  void* rows;
  void* first;
};

std::map<std::string, void (*)(Program&)> programs;

#define CORRECT(name)                                            \
  void name(Program& p);                                         \
  const bool name##Added = programs.emplace(#name, name).second; \
  void name(Program& p)
#define BUG(name, kind, finding) CORRECT(name)

BUG(launchAfterDestroy, destroyed,
    "^produce at .*helpers.cu:4: .* writes 4 bytes .* argument 0 .out., which was destroyed") {
  int* const pointer = p.a.pointer();
  if (p.bug) p.a = {};
  p.launch(p.first, "produce", pointer);
  p.a = {};
}

BUG(stalePointerAfterReuse, destroyed, "argument 1 .in., which was destroyed") {
  const int* const old = p.a.pointer();
  p.a = {};
  p.first.synchronize();
  p.a = p.first.upload(Program::counting());
  p.launch(p.first, "consume", p.b, p.bug ? old : p.a.pointer());
}

BUG(stalePointerInATable, destroyed, "of the buffer at 0x.*, which was destroyed") {
  const auto rows = p.first.upload(std::vector{p.a.pointer()});
  if (p.bug) p.a = {};
  p.launch(p.first, "produceInRow", Table{rows.pointer(), nullptr});
}

BUG(copyAfterDestroy, destroyed, "^a copy reads 1024 bytes .* which was destroyed") {
  const int* const pointer = p.a.pointer();
  if (p.bug) p.a = {};
  p.first.copy(p.b.pointer(), pointer, kBytes);
}

BUG(bufferTooSmall, addresses, "argument 0 .out., which has 1020 bytes") {
  p.launch(p.first, "produce", Numbers(p.device, kCount - p.bug));
}

BUG(pastAPointerInAStruct, addresses, "offset 1024 of a pointer in argument 0 .table.") {
  p.launch(p.first, "produceInFirst", Table{nullptr, p.b.pointer()}, int{p.bug});
}

BUG(pastRegisteredMemory, addresses, "argument 0 .out., which has 1020 bytes") {
  p.launch(p.first, "produce", pka::Buffer::registered(p.device, std::span(p.own).first(kCount - p.bug)));
}

BUG(countInsteadOfBytes, unwritten, "^consume .* argument 1 .in., which nothing has written") {
  p.first.fill(p.fresh, 0, p.bug ? kCount : kBytes, std::uint8_t{0});
  p.launch(p.first, "consume", p.b, p.fresh);
}

BUG(gapAfterAWrittenStart, unwritten, "^consume .* offset 800 .* which nothing has written") {
  p.first.fill(p.fresh, 0, 800, std::uint8_t{0});
  p.first.fill(p.fresh, p.bug ? 804 : 800, p.bug ? kBytes - 804 : kBytes - 800, std::uint8_t{0});
  p.launch(p.first, "consume", p.b, p.fresh);
}

BUG(copyOfUnwrittenMemory, unwritten, "^consume .* which nothing has written") {
  const Numbers copy(p.device, kCount);
  p.first.copy(copy, p.bug ? p.fresh : p.a);
  p.launch(p.first, "consume", p.b, copy);
}

BUG(consumerOnAnotherQueue, queue_races,
    "(produce.*helpers.cu:4.*consume.*:6|consume.*helpers.cu:6.*produce.*:4).* on another queue; no event") {
  p.launch(p.first, "produce", p.a);
  p.orderUnlessBug();
  p.launch(p.second, "consume", p.b, p.a);
}

BUG(twoProducers, queue_races, "writes 4 bytes .* in a race with a write by produce") {
  p.launch(p.first, "produce", p.a);
  p.orderUnlessBug();
  p.launch(p.second, "produce", p.a);
}

BUG(eventRecordedTooEarly, queue_races, "on another queue") {
  const pka::Event early = p.first.record();
  p.launch(p.first, "produce", p.a);
  p.second.wait(early);
  p.orderUnlessBug();
  p.launch(p.second, "consume", p.b, p.a);
}

BUG(copyBeforeTheKernelEnds, queue_races, "a copy") {
  p.launch(p.first, "produce", p.a);
  p.orderUnlessBug();
  p.second.copy(p.b, p.a);
}

BUG(inputClearedTooEarly, queue_races, "a fill") {
  p.launch(p.first, "consume", p.b, p.a);
  p.orderUnlessBug();
  p.second.fill(p.a, 0);
}

BUG(writerAfterTwoReaders, queue_races, "on another queue") {
  p.launch(p.first, "consume", p.b, p.a);
  p.launch(p.second, "consume", p.fresh, p.a);
  p.orderUnlessBug();
  p.launch(p.second, "produce", p.a);
}

BUG(constantChangedInUse, queue_races, "the .*variable factor, in a race") {
  p.launch(p.first, "scale", p.b);
  p.orderUnlessBug();
  p.second.fill(p.module.variable("factor"), 3);
}

CORRECT(orderedByTheHost) {
  p.launch(p.first, "produce", p.fresh);
  p.first.synchronize();
  p.launch(p.second, "consume", p.b, p.fresh);
  p.second.record().synchronize();
  p.launch(p.first, "produce", p.b);
}

CORRECT(orderedThroughAThirdQueue) {
  p.launch(p.first, "produce", p.fresh);
  const pka::Queue third(p.device);
  third.wait(p.first.record());
  p.second.wait(third.record());
  p.launch(p.second, "consume", p.b, p.fresh);
}

CORRECT(queuesShareInputAndSplitOutput) {
  const Numbers out(p.device, 2 * kCount);
  p.launch(p.first, "consume", out.slice(0, kCount), p.a);
  p.launch(p.second, "consume", out.slice(kCount, kCount), p.a);
}

CORRECT(memoryThatTheHostWrote) {
  const Numbers managed(p.device, kCount, pka::Memory::Managed);
  std::fill_n(managed.pointer(), kCount, 0);
  p.launch(p.first, "consume", p.b, managed);
  p.launch(p.first, "consume", p.own.data(), p.own.data() + kCount);
}

CORRECT(importsThatOverlap) {
  const auto import = [&](std::size_t start, std::size_t count) {
    return pka::Buffer::registered(p.device, std::span(p.own).subspan(start, count));
  };
  pka::Buffer head = import(0, 8);
  const pka::Buffer middle = import(4, kCount);
  head = {};
  p.launch(p.first, "produce", middle);
}

// "8" or "16x16".
pka::Dim3 parseShape(const char* text) {
  std::istringstream stream(text);
  pka::Dim3 shape;
  char times = 0;
  if (stream >> shape.x >> times) stream >> shape.y;
  return shape;
}

}  // namespace

int main(int count, char** arguments) try {
  if (count != 4 && count != 6) throw std::invalid_argument("usage: pka_run_case BUNDLE NAME bug|fixed [GRID BLOCK]");
  Program p(arguments[1], std::string_view(arguments[3]) == "bug");
  p.first.synchronize();
  if (count == 6) {
    const pka::LaunchConfig shape{parseShape(arguments[4]), parseShape(arguments[5]), 256};
    p.first.launch(p.module[arguments[2]], shape, p.bug, p.a, p.b, p.fresh);
  } else {
    programs.at(arguments[2])(p);
  }
  p.first.synchronize();
  p.second.synchronize();
  return 0;
} catch (const std::exception& error) {
  std::cout << error.what() << '\n';
  return 1;
}

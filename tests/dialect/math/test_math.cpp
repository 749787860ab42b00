// Runs each row of tables.h on the device, and compares it with its reference.
//
// MATH_SAMPLES sets the number of random samples in a row. MATH_BUNDLE names another compiler's build.
#include <cstdlib>
#include <map>

#include "dialect/math/rows.h"
#include "support/objects.h"

namespace pka::test {
namespace {

constexpr uint32_t kBlock = 64;

std::string setting(const char* variable, const std::string& otherwise) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : otherwise;
}

// Loaded once, since a driver may take seconds over it.
pkaModule_t moduleOf(const Table& table) {
  static std::map<std::string, pkaModule_t> modules;
  pkaModule_t& module = modules[table.bundle];
  if (module == nullptr) {
    module = loadModule(concat("dialect/", setting("MATH_BUNDLE", "math"), '_', table.bundle, ".pka")).release();
  }
  return module;
}

OperandType typeOf(Kind kind) {
  switch (kind) {
    case Kind::Float:
      return OperandType::of<float>();
    case Kind::Double:
      return OperandType::of<double>();
    case Kind::Half:
      return OperandType::of<__half>();
    case Kind::Bfloat:
      return OperandType::of<__nv_bfloat16>();
    default:
      return {nullptr, 64, kind == Kind::Signed};
  }
}

bool passes(const Bound& bound, const Sample& sample, Exact actual, uint64_t bits) {
  if (sample.result == nullptr) return actual == sample.reference;
  const Format& format = *sample.result;
  const uint64_t expected = format.encode(sample.reference);
  if (bits == expected || (std::isnan(actual) && std::isnan(sample.reference))) return true;
  const Tolerance tolerance = bound.at(sample);
  if (std::isinf(tolerance.ulps)) return true;
  if (std::isnan(actual) || !std::isfinite(sample.reference)) return false;
  if (actual == 0 && format.decode(expected) == 0) return !bound.checksSignOfZero;
  return fabsl(format.position(bits) - format.position(expected)) <= tolerance.ulps ||
         fabsl(actual - sample.reference) <= tolerance.absolute;
}

// Describes the first few wrong results, or is empty.
std::string wrongResults(const Row& row, const std::vector<Operands>& samples, const std::vector<Answer>& answers) {
  const bool onNvidia = text(PKA_DEVICE_VENDOR).find("NVIDIA") != std::string::npos;
  const OperandType result = typeOf(answers[0].kind);
  std::ostringstream report;
  report.precision(17);
  int wrong = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto operand = [&](int index) { return row.operand.decode(samples[i].bits[index]); };
    Sample s{operand(0), operand(1),    operand(2), operand(3), static_cast<int>(samples[i].n),
             0,          result.format, onNvidia};
    s.reference = row.reference(s.a, s.b, s.c, s.d, s.n);
    const Exact actual = result.decode(answers[i].bits);
    if (passes(row.bound, s, actual, answers[i].bits) || ++wrong > 3) continue;
    report << row.name << " gave " << actual << " instead of " << s.reference << " for n = " << s.n;
    for (int index = 0; index < std::max(row.inputs.count, 1); ++index) report << ", " << operand(index);
    report << '\n';
  }
  if (wrong != 0) report << wrong << " of " << samples.size() << " are wrong";
  return report.str();
}

}  // namespace

TEST_CASE("math functions are within their error bounds") {
  const Queue queue = makeQueue();
  const size_t randomCount = std::stoul(setting("MATH_SAMPLES", "1500"));
  for (const Table& table : mathTables()) {
    SUBCASE(table.kernel.c_str()) {
      pkaKernel_t kernel = getKernel(moduleOf(table), table.kernel);
      int index = 0;
      for (const Row& row : table.rows) {
        const std::vector<Operands> samples = InputMaker(row.inputs, row.operand).make(randomCount, kBlock);
        const Buffer in = upload(samples, queue), out = makeBuffer(samples.size() * sizeof(Answer));
        REQUIRE_OK(launch(kernel, pkaLaunchConfig1D(samples.size() / kBlock, kBlock),
                          {pkaArgI32(index++), pkaArgBuffer(in), pkaArgBuffer(out)}, queue));
        const std::string wrong = wrongResults(row, samples, download<Answer>(out, queue));
        CHECK_MESSAGE(wrong.empty(), wrong);
      }
    }
  }
}

}  // namespace pka::test

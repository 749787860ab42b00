#include <cxxabi.h>

#include <algorithm>
#include <memory>

#include "image/demangle.h"
#include "unit/images.h"

namespace pka::test {
namespace {

struct Module {
  explicit Module(const std::vector<std::string>& symbols) : kernels(symbols.size()) {
    for (std::size_t i = 0; i < symbols.size(); ++i) kernels[i].symbol = kernels[i].sourceSymbol = symbols[i];
    names = std::make_unique<KernelNames>(kernels);
    for (std::size_t i = 0; i < symbols.size(); ++i) {
      REQUIRE(shown(i).size() <= kMaxDisplayName);
      REQUIRE(find(shown(i)) == i);
      REQUIRE(find(symbols[i]) == i);
    }
  }
  [[nodiscard]] std::size_t find(const std::string& name) const { return names->find(name); }
  [[nodiscard]] std::string shown(std::size_t kernel) const { return names->displayName(kernel); }

  std::vector<Kernel> kernels;
  std::unique_ptr<KernelNames> names;
};

std::string repeated(std::string_view text, std::size_t count) {
  std::string out;
  while (count-- > 0) out += text;
  return out;
}

}  // namespace

TEST_CASE("the demangler agrees with the C++ library's") {
  for (const char* symbol :
       {"_Z5scaleIfEvPT_S0_csx7Aligned", "_ZN2ns12_GLOBAL__N_16reduceILj256ELb1ENS_3SumIiEEEEvPKT1_PS4_m",
        "_Z6launchIJiPfRA3_KcEEvDpOT_", "_ZL6hiddenPrVKdPPFviEM1AiM1AKFvvEDv4_f", "_Z1kILin3EL4Mode2ELc65EEvv",
        "_Z1kIKfEvPKT_", "_Z3forI17__nv_dl_wrapper_tI11__nv_dl_tagIPFvvEXadL_Z4mainEELj1EEJiEEEvT_",
        "_Z4eachIZ5solveIdEvPT_EUliE0_EvS1_", "_Z1kISt6vectorIiSaIiEEEvRKT_PA2_A3_f", "_Z1kIZ4mainEUlT_E_EvS0_",
        "_Z4onlyIfENSt9enable_ifIXsrSt17is_floating_pointIT_E5valueEvE4typeEPS2_"}) {
    const std::unique_ptr<char, void (*)(void*)> expected(abi::__cxa_demangle(symbol, nullptr, nullptr, nullptr),
                                                          std::free);
    REQUIRE(expected != nullptr);
    const Demangled mine = demangle(symbol);
    REQUIRE(mine.params);
    CHECK(concat(mine.returnType, mine.returnType.empty() ? "" : " ", mine.name, '(', join(*mine.params, ", "), ')') ==
          expected.get());
  }
}

TEST_CASE("a kernel is found by any name that fits it alone") {
  const Module module({"_Z5scaleIfEvPT_", "_Z5scaleIdEvPT_", "saxpy", "_ZN1a1b6reduceILj256EN2op3SumIiEEEEvv",
                       "_ZN12_GLOBAL__N_16hiddenEv", "_Z3addPf", "_Z3addPd", "_ZN2ns5saxpyEv"});
  CHECK(module.find("scale<float>") == 0);
  CHECK(module.find("scale< double >") == 1);
  CHECK(module.find("void scale<double>(double *)") == 1);
  CHECK(module.find("saxpy") == 2);
  CHECK(module.find("ns::saxpy") == 7);
  for (const char* name :
       {"reduce", "b::reduce", "a::b::reduce", "reduce<256, op::Sum<int>>", "a::b::reduce<256u, op::Sum<int> >()"}) {
    CHECK(module.find(name) == 3);
  }
  CHECK(module.find("hidden") == 4);
  CHECK(module.find("(anonymous namespace)::hidden()") == 4);
  CHECK(module.shown(0) == "scale<float>");
  CHECK(module.shown(4) == "hidden");
  CHECK(module.shown(6) == "add(double*)");
  CHECK_FAILS(module.find("scale"), PKA_ERROR_INVALID_VALUE,
              "fits 2 kernels. Use one of 'scale<float>', 'scale<double>'");
  CHECK_FAILS(module.find("add"), PKA_ERROR_INVALID_VALUE, "'add(float*)', 'add(double*)'");
  CHECK_FAILS(module.find("saxyp"), PKA_ERROR_NOT_FOUND,
              "no kernel is named 'saxyp'; the nearest are 'saxpy', 'ns::saxpy'");
  CHECK_FAILS(module.find("scale<int>"), PKA_ERROR_NOT_FOUND, "the nearest are 'scale<float>', 'scale<double>'");
  CHECK_FAILS(module.find(""), PKA_ERROR_NOT_FOUND, "the nearest are");
  CHECK_FAILS(Module({}).find("k"), PKA_ERROR_NOT_FOUND, "the image has no kernels");
}

TEST_CASE("a template is found as its source spells it") {
  const std::vector<std::pair<std::string, std::vector<std::string>>> spellings{
      {"j", {"unsigned", "int unsigned", "uint32_t", "std::uint32_t", "::uint32_t", "cuda::std::uint32_t", "uint"}},
      {"i", {"int", "signed", "signed int", "int32_t"}},
      {"l", {"long int", "signed long", "int64_t", "ptrdiff_t"}},
      {"m", {"size_t", "long unsigned int", "std::size_t"}},
      {"x", {"long long int", "long int long"}},
      {"a", {"int8_t", "char signed"}},
      {"c", {"char"}},
      {"e", {"long double", "double long"}},
      {"Pf", {"float *"}},
      {"PKf", {"const float*", "float const *", "\tconst\nfloat*"}},
      {"KPf", {"float* const"}},
      {"PVKj", {"volatile const uint32_t*", "unsigned const volatile int*"}},
      {"PKN2ns3BoxIKiEE",
       {"const ns::Box<const int>*", "const struct ::ns::Box<int const> *", "class ns::Box<const int> const*"}},
      {"6__half", {"half", "__half"}},
      {"NSt3__17complexIfEE", {"std::complex<float>"}},
      {"Lc78E", {"'N'", "'\\x4e'", "'\\116'", "(char)78", "78"}},
      {"Lc10E", {"'\\n'"}},
      {"Lc39E", {"'\\''"}},
      {"Lc62E", {"'>'"}},
      {"Lj256E", {"256", "256U", "0x100", "0X100u", "0400", "0b1'0000'0000", "(unsigned int)256", "256ull"}},
      {"Lin3E", {"-3", "- 3", "(int)-3"}},
      {"Lb1E", {"true", "1", "(bool)1"}},
      {"Lb0E", {"false", "0"}},
      {"L4Mode2E", {"(Mode)2", "2"}},
      {"L4Moden5E", {"(Mode)-5", "-5"}},
      {"XadL_Z4stepiEE", {"&step", "step"}},
      {"Dn", {"decltype(nullptr)", "std::nullptr_t"}},
  };
  std::vector<std::string> symbols;
  symbols.reserve(spellings.size());
  for (const auto& spelling : spellings) symbols.push_back(concat("_Z1kI", spelling.first, "EvPi"));
  const Module module(symbols);
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    for (const std::string& argument : spellings[i].second) {
      INFO(argument);
      CHECK(module.find(concat("k<", argument, '>')) == i);
      CHECK(module.find(concat(" &::k <", argument, "> ")) == i);
      CHECK(module.find(concat("__global__ void k<", argument, ">(int* const __restrict__)")) == i);
    }
  }
  CHECK(module.find("k<const Box<const int>*>") == module.find("k<const ns::Box<const int>*>"));
  for (const char* other :
       {"k<uint64_t*>", "k<unsigned long long>", "k<uint8_t>", "k<const float* const>", "k<3>", "k<0256>", "k<'n'>",
        "k<(Other)2>", "k<ns::uint32_t>", "k<unsignedint>", "k<int>(float*)"}) {
    CHECK_FAILS(module.find(other), PKA_ERROR_NOT_FOUND, "no kernel is named");
  }
}

TEST_CASE("the type of a number decides only between kernels that differ in nothing else") {
  const Module module({"_Z1kILi65EEvv", "_Z1kILj65EEvv", "_Z1kILc65EEvv"});
  CHECK(module.find("k<65>") == 0);
  CHECK(module.find("k<0x41u>") == 1);
  CHECK(module.find("k<'A'>") == 2);
  CHECK_FAILS(module.find("k<65l>"), PKA_ERROR_INVALID_VALUE, "'k<65>', 'k<65u>', 'k<(char)65>'");
}

TEST_CASE("what compilers add to a name need not be written") {
  const Module module({"_Z4axpyB2v1Pi", "_ZN2ns4axpyEPi", "_ZN8__main__5numbaB2v1B6cw51cXEPi", "_Z4twinB2v1v",
                       "_Z4twinB2v2v", "__nv_static_24__38179785_4_a_cu_counter__Z5quietPi",
                       "_ZL6hiddenPi.intern.af19b371b08a3671", "_ZN3lib2v24stepEv", "_ZN3lib6detail4helpEv", "plain"});
  CHECK(module.find("axpy") == 0);
  CHECK(module.shown(0) == "axpy");
  CHECK(module.find("numba") == 2);
  CHECK(module.find("__main__::numba(int*)") == 2);
  CHECK_FAILS(module.find("twin"), PKA_ERROR_INVALID_VALUE, "'twin[abi:v1]', 'twin[abi:v2]'");
  CHECK(module.shown(5) == "quiet");
  CHECK(module.find("_Z5quietPi") == 5);
  CHECK(module.find("hidden(int*)") == 6);
  CHECK(module.find("::lib::step") == 7);
  CHECK(module.find("lib::step(void)") == 7);
  CHECK(module.find("&::plain") == 9);
  CHECK_FAILS(module.find("lib::help"), PKA_ERROR_NOT_FOUND, "the nearest are 'lib::detail::help'");
  CHECK_FAILS(module.find("::help"), PKA_ERROR_NOT_FOUND, "the nearest are 'lib::detail::help'");
  CHECK(signatureOf(describe(ptxWith(".entry __nv_static_3_abc__Z1kPi(.param .u64 a) {}")), "k") == "(ptr)");
  CHECK(findVariable(describe(ptxWith(".global .u8 __nv_static_3_abc_table;")).variables, "table") == 0);
}

TEST_CASE("names that start with the one asked for are suggested first, then those that hold it") {
  const Module module({"opt", "put", "odd", "fused_add_kernel", "last", "copy", "add_0d1d2d"});
  CHECK_FAILS(module.find("add"), PKA_ERROR_NOT_FOUND, "the nearest are 'add_0d1d2d', 'fused_add_kernel', 'odd'");
}

TEST_CASE("SYCL's kernels get the names that their authors know") {
  const Module module({"_ZTS10saxpy_dead", "_ZTS10saxpy_dead_with_offset",
                       "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_E7stencil",
                       "_ZTSZZ4mainENKUlRN4sycl3_V17handlerEE_clES2_EUlNS0_7nd_itemILi1EEEE0_",
                       "_ZTSN4sycl3_V16detail18RoundedRangeKernelINS0_4itemILi1ELb1EEELi1EZ4mainE3addEE"});
  CHECK(module.shown(0) == "saxpy_dead");
  CHECK(module.shown(1) == "saxpy_dead_with_offset");
  CHECK(module.shown(2) == "stencil");
  CHECK(module.shown(3) == "main::{lambda(nd_item<1>)#2}");
  CHECK(module.shown(4) == "RoundedRangeKernel<item<1, true>, 1, add>");
}

TEST_CASE("a long name loses its namespaces and casts before its arguments") {
  const Module module({"_ZN7library6detail9transposeIfLNS0_14MemoryOrderingE2ENS_8policies5TiledEEEvv"});
  CHECK(module.shown(0) == "transpose<float, 2, Tiled>");
}

TEST_CASE("huge symbols get short, distinct names, and flood no message") {
  const std::string wide = repeated("N2ns4ItemILi7EEE", 640);
  const std::string huge = "_ZN3lib4hugeIJ" + repeated("N2ns4ItemILi7EEE", 32 << 10);
  const std::string plain(512 << 10, 'k');
  const Module module({"_Z4wideIJ" + wide + "EEvv", huge + "iEEEvv", huge + "fEEEvv", plain + '1', plain + '2',
                       "_Z4deepI" + repeated("1WI", 100'000) + 'i' + repeated("E", 100'001) + "vv"});
  CHECK(module.shown(0) == "wide<...>");
  CHECK(module.find("wide<" + repeated("ns::Item<7>, ", 639) + "ns::Item<7>>") == 0);
  CHECK(module.shown(1).starts_with("huge<Item<7>, Item<7>, Item<7>, Item<7>, Item<7>, It...#"));
  CHECK(module.shown(1) == Module({module.kernels[2].symbol, module.kernels[1].symbol}).shown(1));
  CHECK(module.find("deep") == 5);
  CHECK_FAILS(module.find("huge"), PKA_ERROR_INVALID_VALUE, module.shown(2));
  CHECK_FAILS(module.find(plain), PKA_ERROR_NOT_FOUND, "(524288 bytes)");
}

TEST_CASE("a symbol that doubles with each step is not expanded") {
  std::string symbol = "_Z4bombI1A1PIS0_S0_E";
  for (const char step : std::string_view("23456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    symbol += concat("S1_IS", step, "_S", step, "_E");
  CHECK(demangle(symbol.substr(0, 31) + "Evv").name == "bomb<A, P<A, A>, P<P<A, A>, P<A, A> > >");
  CHECK(demangle(symbol + "Evv").name == "bomb<...>");
}

TEST_CASE("each of 10,000 kernels has its own name") {
  std::vector<std::string> symbols(10'000);
  for (std::size_t i = 0; i < symbols.size(); ++i) symbols[i] = concat("_Z1kILi", i, "EEvv");
  const Module module(symbols);
  CHECK(module.find("k<9876>") == 9876);
  CHECK_FAILS(module.find("k"), PKA_ERROR_INVALID_VALUE, "'k<7>', and 9992 more");
}

TEST_CASE("variables are found as kernels are") {
  const std::vector<Variable> variables{{"counters"}, {"_ZN1a7weightsE"}, {"_ZN1b7weightsE"}, {"_ZL5table"}};
  CHECK(findVariable(variables, "counters") == 0);
  CHECK(findVariable(variables, "b::weights") == 2);
  CHECK(findVariable(variables, "table") == 3);
  CHECK_FAILS(findVariable(variables, "weights"), PKA_ERROR_INVALID_VALUE, "'a::weights', 'b::weights'");
  CHECK_FAILS(findVariable(variables, "counter"), PKA_ERROR_NOT_FOUND,
              "no variable is named 'counter'; the nearest are 'counters'");
}

}  // namespace pka::test

// nvcc's syntax: an option has a long name after two dashes and a short one after one. Its value follows an equals sign
// or is the next word, and after a name of one letter it may follow at once.
#include <algorithm>
#include <deque>

#include "cli/cc/options.h"
#include "cli/cc/words.h"
#include "cli/command.h"
#include "compiler/driver/system.h"
#include "image/byte_reader.h"
#include "support/text.h"

namespace pka::cli::cc {
namespace {

using Takes = NvccOption::Takes;

class Parser {
 public:
  explicit Parser(const Arguments& words) : words_(words.begin(), words.end()) {}

  Invocation parse() && {
    while (!words_.empty()) readWord(takeWord(""));
    for (Input& input : invocation_.inputs) input.language = languageOf(input.path);
    return std::move(invocation_);
  }

 private:
  std::string takeWord(const std::string& after) {
    if (words_.empty()) throw UsageError(after + " needs a value");
    std::string word = std::move(words_.front());
    words_.pop_front();
    return word;
  }

  void readWord(const std::string& word) {
    if (word.starts_with('@')) return readOptionsFile(word.substr(1));
    if (!word.starts_with('-')) return invocation_.inputs.push_back({word});
    const std::size_t equals = word.find('=');
    const std::string name = word.substr(0, equals);
    const auto value = [&] { return equals == std::string::npos ? takeWord(name) : word.substr(equals + 1); };
    if (name == "--options-file" || name == "-optf") {
      const Arguments files = splitList(value());
      std::for_each(files.rbegin(), files.rend(), [&](const std::string& file) { readOptionsFile(file); });
    } else if (name == "--x" || name == "-x") {
      language_ = value();
    } else if (const NvccOption* option = find(name); option != nullptr && !isForHostCompiler(word)) {
      if (option->takes == Takes::Nothing && equals != std::string::npos) throw UsageError(name + " takes no value");
      apply(*option, name, option->takes == Takes::Nothing ? "" : value());
    } else {
      readUnlistedOption(word);
    }
  }

  // A value that follows its option at once, or one of g++'s options, which makefiles and CMake mix with nvcc's.
  void readUnlistedOption(const std::string& word) {
    if (word.starts_with("-Wl,") || word == "-rdynamic" || word.starts_with("-static-lib") || word == "-s") {
      invocation_.linkerFlags.push_back(word);
    } else if (word.starts_with("-isystem")) {
      apply(*find("-isystem"), "-isystem", word.substr(std::string_view("-isystem").size()));
    } else if (word.size() > 2 && std::string_view("DUILlOo").find(word[1]) != std::string_view::npos) {
      apply(*find(word.substr(0, 2)), word.substr(0, 2), word.substr(2));
    } else if (word.starts_with("-t") && parseWholeNumber(word.substr(2))) {
      return;  // how many threads nvcc would use
    } else if (isForHostCompiler(word) || word == "-pthread" || word.starts_with("-pedantic") || word == "-pipe" ||
               word == "--coverage" ||
               (word.size() > 2 && std::string_view("Wfgm").find(word[1]) != std::string_view::npos)) {
      invocation_.hostFlags.push_back(word);
    } else {
      throw UsageError(
          concat("unknown option ", abbreviate(word), "; if it is for the host's compiler, put -Xcompiler before it"));
    }
  }

  // nvcc's -Werror takes one of a few words, and g++'s nothing, or a warning's name.
  [[nodiscard]] bool isForHostCompiler(const std::string& word) const {
    return word == "-Werror" &&
           (words_.empty() || words_.front().starts_with('-') || words_.front().find('.') != std::string::npos);
  }

  static const NvccOption* find(std::string_view name) {
    const bool isLong = name.starts_with("--");
    name.remove_prefix(isLong ? 2 : 1);
    const auto options = nvccOptions();
    const auto found = std::ranges::find(options, name, isLong ? &NvccOption::longName : &NvccOption::shortName);
    return found == options.end() || name.empty() ? nullptr : &*found;
  }

  void apply(const NvccOption& option, const std::string& name, const std::string& value) {
    at(name, [&] {
      for (const std::string& each : option.takes == Takes::List ? splitList(value) : Arguments{value}) {
        option.apply(invocation_, each);
      }
    });
  }

  void readOptionsFile(const std::string& path) {
    constexpr int kMostFiles = 1000;
    if (++filesRead_ > kMostFiles) throw UsageError(concat("the options file ", path, " seems to name itself"));
    std::string text = compiler::readText(path);
    if (text.starts_with(image::kByteOrderMark)) text.erase(0, image::kByteOrderMark.size());
    const Arguments words = at(path, [&] { return splitWords(text); });
    words_.insert(words_.begin(), words.begin(), words.end());
  }

  [[nodiscard]] Language languageOf(const std::string& path) const {
    const auto isOneOf = [&](std::initializer_list<const char*> extensions) {
      return std::ranges::any_of(extensions, [&](const char* extension) { return path.ends_with(extension); });
    };
    if (isOneOf({".o", ".obj", ".a", ".lib", ".so"}) || path.find(".so.") != std::string::npos) return Language::None;
    if (language_ == "cu" || (language_.empty() && path.ends_with(".cu"))) return Language::Cuda;
    if (language_ == "c" || (language_.empty() && path.ends_with(".c"))) return Language::C;
    if (language_ == "c++" || (language_.empty() && isOneOf({".cpp", ".cc", ".cxx", ".c++", ".C"})))
      return Language::Cpp;
    if (!language_.empty()) throw UsageError(concat("-x takes cu, c++ or c, and not '", abbreviate(language_), '\''));
    return Language::None;
  }

  std::deque<std::string> words_;
  Invocation invocation_;
  std::string language_;
  int filesRead_ = 0;
};

}  // namespace

Invocation parseCommandLine(const Arguments& words) {
  const auto variable = [](const char* name) {
    return at(name, [&] { return splitWords(compiler::environmentValue(name)); });
  };
  return Parser(variable("NVCC_PREPEND_FLAGS") + words + variable("NVCC_APPEND_FLAGS")).parse();
}

}  // namespace pka::cli::cc

// The parser behind demangle(). Its methods are the productions of the Itanium C++ ABI, section 5.1.
#pragma once

#include "image/demangle.h"

namespace pka::image {

class SymbolParser {
 public:
  explicit SymbolParser(std::string_view symbol);
  Demangled parse() &&;

 private:
  struct Unreadable {};

  // A type's text, in the two halves that would surround a declared name: "void (*" and ")(int)".
  struct Type {
    std::string left;
    std::string right;
    std::optional<std::vector<Type>> pack;
    // Set if the type is a template parameter, whose meaning depends on where it is used.
    std::optional<std::size_t> templateParam;

    [[nodiscard]] std::string text() const;
    [[nodiscard]] std::size_t weight() const;
  };

  struct Name {
    std::string text;
    std::string qualifiers;                 // of a member function
    std::optional<std::vector<Type>> args;  // if it ends in template arguments
    bool isStructor = false;
  };

  // Counts one level of recursion while it lives, and throws if the nesting is too deep.
  class Level {
   public:
    explicit Level(SymbolParser& parser);
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --parser_.depth_; }

   private:
    SymbolParser& parser_;
  };

  // demangle.cpp
  void encoding(Demangled& function);
  std::string innerEncoding(bool withParams);
  Name name();
  Name nestedName();
  Name localName();
  std::string unqualifiedName();
  std::string sourceName();
  std::string closureName();
  void addTemplateArgs(Name& name);
  std::vector<std::string> paramList();
  Type substitution();
  Type templateParam();
  Type resolveParam(std::size_t index);

  // demangle_types.cpp
  Type type();
  Type compoundType();
  Type modifiedType(const std::string& modifier);
  Type functionType(std::string_view specifier);
  std::optional<std::string_view> builtinType();
  std::string qualifiers();
  Type templateArg();
  std::string literal(bool withParams = true);
  std::string expression();
  std::string expressionList();
  std::string operation();
  std::string scopedName();
  std::string simpleId();

  [[nodiscard]] char peek(std::size_t ahead = 0) const { return ahead < rest_.size() ? rest_[ahead] : '\0'; }
  [[nodiscard]] bool atDigit() const { return peek() >= '0' && peek() <= '9'; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view take(std::size_t count);
  std::size_t number();
  // "_" is 0, "0_" is 1, and so on.
  std::size_t sequenceId(std::size_t base);
  void charge(std::size_t bytes);
  Type remember(Type type);

  std::string_view rest_;
  std::size_t budget_;
  std::size_t depth_ = 0;
  std::vector<Type> substitutions_;
  std::vector<Type> templateArgs_;
  std::string firstTemplate_;     // the name to fall back on if the whole name cannot be read
  std::string memberQualifiers_;  // of the function read last
  bool inClosure_ = false;
  bool sawInnerScope_ = false;
  bool sawStaticName_ = false;
};

}  // namespace pka::image

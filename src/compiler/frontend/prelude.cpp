// clang's own checks of a precompiled header would refuse another architecture or a moved installation, and would miss
// a header that hides one of the prelude's. So they are off, and a file beside the prelude lists its conditions.
#include "compiler/frontend/prelude.h"

#include <clang/Basic/MacroBuilder.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>

#include <filesystem>
#include <set>

#include "compiler/driver/files_seen.h"
#include "compiler/driver/system.h"
#include "compiler/frontend/macro_shield.h"
#include "compiler/ir/bitcode.h"
#include "image/sm_target.h"
#include "support/text.h"

namespace pka::compiler {
namespace {

using Folder = clang::HeaderSearchOptions::Entry;
using Macro = std::pair<std::string, bool>;  // "NAME=VALUE", and whether it is undefined instead

// The prelude is parsed for this architecture, and serves it and all later ones.
constexpr int kArchitecture = 70;

// Each but the last is a list, with a line break before and after each item.
struct Conditions {
  llvm::StringRef options;
  llvm::StringRef folders;
  llvm::StringRef macros;
  llvm::StringRef headers;      // as `#include` spells them
  llvm::StringRef identifiers;  // all that the prelude mentions
  llvm::StringRef files;        // see FilesSeen

  explicit Conditions(llvm::StringRef text) : files(text) {
    for (llvm::StringRef* list : {&options, &folders, &macros, &headers, &identifiers}) {
      std::tie(*list, files) = files.split('\0');
    }
  }
};

template <typename Items>
std::string asList(const Items& items) {
  return concat('\n', join(items, "\n"), '\n');
}

bool has(llvm::StringRef list, const std::string& item) { return list.contains(concat('\n', item, '\n')); }

const std::string& ownFolder() {
  static const std::string folder = realFolderOf(compilerFile("include"));
  return folder;
}

std::string preludeFile(const clang::CompilerInvocation& invocation, std::string_view extension) {
  const char* standard = clang::LangStandard::getLangStandardForKind(invocation.getLangOpts().LangStd).getName();
  return compilerFile(concat("prelude.", standard, extension));
}

std::string relativeToOwnFolder(llvm::StringRef path) {
  path.consume_front(ownFolder() + '/');
  return path.str();
}

std::string describe(const Folder& folder) {
  return concat(static_cast<int>(folder.Group), relativeToOwnFolder(folder.Path));
}

std::string describe(const Macro& macro) { return concat(macro.second ? "-U" : "-D", macro.first); }

template <typename Item>
std::string describeAll(const std::vector<Item>& items) {
  Arguments described;
  for (const Item& item : items) described.push_back(describe(item));
  return asList(described);
}

std::string nameOf(const Macro& macro) { return macro.first.substr(0, macro.first.find_first_of("=(")); }

// All that bears on parsing, other than the architecture, the search path and the macros.
std::string describeOptions(const clang::CompilerInvocation& invocation) {
  clang::DiagnosticOptions unused;
  clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), unused, new clang::IgnoringDiagConsumer);
  clang::CompilerInvocation kept;
  clang::CompilerInvocation::CreateFromArgs(kept, {}, diagnostics);  // the constructor leaves some fields unset
  kept.getLangOpts() = invocation.getLangOpts();
  kept.getLangOpts().setDefaultFPContractMode(clang::LangOptions::FPM_Off);  // only code generation reads it
  kept.getFrontendOpts().DashX = invocation.getFrontendOpts().DashX;
  kept.getFrontendOpts().AuxTriple = invocation.getFrontendOpts().AuxTriple;
  kept.getFrontendOpts().AuxTargetCPU = invocation.getFrontendOpts().AuxTargetCPU;
  kept.getFrontendOpts().AuxTargetFeatures = invocation.getFrontendOpts().AuxTargetFeatures;
  kept.getCodeGenOpts().OptimizationLevel = invocation.getCodeGenOpts().OptimizationLevel;
  kept.getTargetOpts().Triple = invocation.getTargetOpts().Triple;
  kept.getHeaderSearchOpts() = invocation.getHeaderSearchOpts();
  kept.getHeaderSearchOpts().UserEntries.clear();
  kept.getPreprocessorOpts() = invocation.getPreprocessorOpts();
  kept.getPreprocessorOpts().Macros.clear();
  kept.getPreprocessorOpts().Includes.clear();
  return asList(kept.getCC1CommandLine() + Arguments{clang::getClangFullVersion()});
}

// Returns the items that the prelude was built without, or nothing unless all of its own are there, in their order.
template <typename Item>
std::optional<std::vector<Item>> additionsTo(llvm::StringRef list, const std::vector<Item>& items) {
  std::vector<Item> added;
  list.consume_front("\n");
  for (const Item& item : items) {
    if (!list.consume_front(describe(item) + '\n')) added.push_back(item);
  }
  return list.trim().empty() ? std::optional(added) : std::nullopt;
}

bool hidesHeader(const Folder& folder, llvm::StringRef headers, llvm::vfs::FileSystem& files) {
  if (folder.Group == clang::frontend::After || !files.exists(folder.Path)) return false;
  llvm::StringRef absent;  // the list is sorted, so the headers of one subfolder follow each other
  for (const llvm::StringRef header : llvm::split(headers.trim(), '\n')) {
    const llvm::StringRef first = header.split('/').first;
    if (first == absent) continue;
    if (!files.exists(folder.Path + '/' + first)) {
      absent = first;
    } else if (files.exists(folder.Path + '/' + header)) {
      return true;
    }
  }
  return false;
}

// The prelude mentions these, but their values count only where a source uses them, or in pka/after_precompiled.h.
bool isLeftForLater(const std::string& macro) { return macro == "NDEBUG" || macro == "__CUDA_ARCH_LIST__"; }

// macro_shield.cpp hides most of the user's definitions from the prelude.
bool affectsPrelude(const Macro& macro, llvm::StringRef identifiers) {
  const std::string name = nameOf(macro);
  return (macro.second || configuresHeaders(name)) && !isLeftForLater(name) && has(identifiers, name);
}

class PreludeWatcher : public clang::PPCallbacks {
 public:
  PreludeWatcher(clang::Preprocessor& preprocessor, std::set<std::string>& headers)
      : preprocessor_(preprocessor), headers_(headers) {}

  void InclusionDirective(clang::SourceLocation /*place*/, const clang::Token& /*directive*/, llvm::StringRef spelled,
                          bool /*isAngled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef /*file*/,
                          llvm::StringRef /*searchPath*/, llvm::StringRef /*relativePath*/,
                          const clang::Module* /*module*/, bool /*isImport*/,
                          clang::SrcMgr::CharacteristicKind /*kind*/) override {
    headers_.emplace(spelled);
  }

  void HasInclude(clang::SourceLocation /*place*/, llvm::StringRef spelled, bool /*isAngled*/,
                  clang::OptionalFileEntryRef /*file*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    headers_.emplace(spelled);
  }

  void MacroExpands(const clang::Token& name, const clang::MacroDefinition& /*definition*/,
                    clang::SourceRange /*range*/, const clang::MacroArgs* /*arguments*/) override {
    if (!name.getIdentifierInfo()->isStr("__CUDA_ARCH__") && !name.getIdentifierInfo()->isStr("assert")) return;
    llvm::StringRef use = preprocessor_.getSourceManager().getCharacterData(name.getLocation());
    int least = 0;
    if (use.consume_front("__CUDA_ARCH__ >= ") && !use.consumeInteger(10, least) && least <= 10 * kArchitecture) return;
    clang::DiagnosticsEngine& diagnostics = preprocessor_.getDiagnostics();
    diagnostics.Report(name.getLocation(), diagnostics.getCustomDiagID(
                                               clang::DiagnosticsEngine::Error,
                                               "this differs between compilations that share the precompiled "
                                               "prelude; move it to a header that pka/after_precompiled.h includes"));
  }

 private:
  clang::Preprocessor& preprocessor_;
  std::set<std::string>& headers_;
};

// clang makes each path absolute before it writes it.
struct PathsLeftRelative : llvm::vfs::ProxyFileSystem {
  using ProxyFileSystem::ProxyFileSystem;
  std::error_code makeAbsolute(llvm::SmallVectorImpl<char>& /*path*/) const override { return {}; }
};

// The prelude bypasses the layers that treat each file as source text.
class FilesWithPrelude : public llvm::vfs::ProxyFileSystem {
 public:
  FilesWithPrelude(llvm::IntrusiveRefCntPtr<FileSystem> files, std::string prelude)
      : ProxyFileSystem(std::move(files)), prelude_(std::move(prelude)) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override {
    if (path.str() == prelude_) return llvm::vfs::getRealFileSystem()->openFileForRead(path);
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  std::string prelude_;
};

class PreludeWriter : public clang::PCHGenerator {
 public:
  PreludeWriter(clang::CompilerInstance& instance, std::string options)
      : PCHGenerator(instance.getPreprocessor(), instance.getModuleCache(), "", ownFolder(),
                     std::make_shared<clang::PCHBuffer>(), instance.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/false,
                     /*IncludeTimestamps=*/false),
        instance_(instance),
        options_(std::move(options)) {
    instance.getHeaderSearchOpts().ModulesSkipHeaderSearchPaths = true;  // they would name the build's folder
    instance.getLangOpts().PCHInstantiateTemplates = 1;                  // once, and not in each compilation
    clang::FileManager& files = instance.getFileManager();
    files.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<PathsLeftRelative>(files.getVirtualFileSystemPtr()));
    instance.getPreprocessor().addPPCallbacks(std::make_unique<PreludeWatcher>(instance.getPreprocessor(), headers_));
  }

  void HandleTranslationUnit(clang::ASTContext& context) override {
    // Each compilation would load all these functions, only to find that they are inline, and so need no check.
    instance_.getSema().DeclsToCheckForDeferredDiags.clear();
    PCHGenerator::HandleTranslationUnit(context);
    if (!hasEmittedPCH()) return;
    std::set<std::string_view> identifiers;
    for (const auto& identifier : context.Idents) identifiers.insert(identifier.getKey());
    const Arguments conditions{options_,
                               describeAll(instance_.getHeaderSearchOpts().UserEntries),
                               describeAll(instance_.getPreprocessorOpts().Macros),
                               asList(headers_),
                               asList(identifiers),
                               filesSeenByThisProcess().encode()};
    writeText(preludeFile(instance_.getInvocation(), ".pch"), {getPCH().data(), getPCH().size()});
    writeText(preludeFile(instance_.getInvocation(), ".conditions"), join(conditions, {"\0", 1}));
  }

 private:
  clang::CompilerInstance& instance_;
  std::string options_;
  std::set<std::string> headers_;
};

}  // namespace

std::string askForPrelude(clang::CompilerInvocation& invocation) {
  clang::PreprocessorOptions& preprocessor = invocation.getPreprocessorOpts();
  preprocessor.Includes.clear();
  std::erase_if(preprocessor.Macros, [](const Macro& macro) {
    return macro.first.starts_with("PKA_TARGET_") || isLeftForLater(nameOf(macro));
  });
  // The prelude names pka's headers by relative paths, so that an installation can move.
  std::filesystem::current_path(ownFolder());
  for (Folder& folder : invocation.getHeaderSearchOpts().UserEntries) folder.Path = relativeToOwnFolder(folder.Path);
  clang::FrontendInputFile& input = invocation.getFrontendOpts().Inputs.front();
  input = clang::FrontendInputFile(relativeToOwnFolder(input.getFile()), input.getKind());
  return describeOptions(invocation);
}

std::unique_ptr<clang::ASTConsumer> makePreludeWriter(clang::CompilerInstance& instance, const std::string& options) {
  return std::make_unique<PreludeWriter>(instance, options);
}

std::optional<std::string> usePrelude(clang::CompilerInstance& instance) {
  clang::CompilerInvocation& invocation = instance.getInvocation();
  clang::PreprocessorOptions& preprocessor = invocation.getPreprocessorOpts();
  const int architecture = image::SmTarget(invocation.getTargetOpts().CPU).number;
  if (architecture < kArchitecture) return std::nullopt;
  const std::string path = preludeFile(invocation, ".pch");
  const auto text = llvm::MemoryBuffer::getFile(preludeFile(invocation, ".conditions"));
  if (!text || !fileExists(path)) return std::nullopt;

  const Conditions conditions((*text)->getBuffer());
  const auto folders = additionsTo(conditions.folders, invocation.getHeaderSearchOpts().UserEntries);
  const auto macros = additionsTo(conditions.macros, preprocessor.Macros);
  const auto hides = [&](const Folder& folder) {
    return hidesHeader(folder, conditions.headers, instance.getVirtualFileSystem());
  };
  if (conditions.options != describeOptions(invocation) || !folders || !macros || llvm::any_of(*folders, hides) ||
      llvm::any_of(*macros, [&](const Macro& macro) { return affectsPrelude(macro, conditions.identifiers); }) ||
      !filesSeenByThisProcess().adoptIfUnchanged(conditions.files, ownFolder() + '/')) {
    return std::nullopt;
  }

  instance.setVirtualFileSystem(llvm::makeIntrusiveRefCnt<FilesWithPrelude>(instance.getVirtualFileSystemPtr(), path));
  invocation.getHeaderSearchOpts().Sysroot = ownFolder();  // where the prelude's relative paths start
  preprocessor.ImplicitPCHInclude = path;
  preprocessor.DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::PCH;
  preprocessor.Macros = *macros;
  std::string includes = "#include <pka/after_precompiled.h>\n";
  for (const std::string& file : llvm::drop_begin(preprocessor.Includes))
    includes += concat("#include \"", file, "\"\n");
  preprocessor.Includes.clear();
  return includes;
}

void resumeAfterPrelude(clang::CompilerInstance& instance, const std::string& includes) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  clang::MacroBuilder builder(stream);
  builder.undefineMacro("__CUDA_ARCH__");
  instance.getTarget().getTargetDefines(instance.getLangOpts(), builder);
  // The user's macros replace the prelude's without a warning, as macro_shield.cpp has it.
  for (const Macro& macro : instance.getPreprocessorOpts().Macros) builder.undefineMacro(nameOf(macro));
  instance.getPreprocessor().setPredefines(text + instance.getPreprocessor().getPredefines() + includes);
}

}  // namespace pka::compiler

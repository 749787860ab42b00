// pka-compiler, which the driver runs for each step of a build. It is not meant to be run by hand.
//
//   pka-compiler REQUEST REPLY                    one step, as driver/request.h describes
//   pka-compiler --library TARGET SOURCE OUTPUT   compiles the device library, and writes OUTPUT.d
//   pka-compiler --prelude STANDARD               precompiles the prelude into the compiler's folder
#include <fcntl.h>
#include <link.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/TargetSelect.h>
#include <sys/prctl.h>

#include <csignal>
#include <filesystem>

#include "compiler/amd/target.h"
#include "compiler/driver/files_seen.h"
#include "compiler/driver/make_rule.h"
#include "compiler/driver/system.h"
#include "compiler/frontend/parse.h"
#include "compiler/frontend/source_text.h"
#include "compiler/host/target.h"
#include "compiler/ir/bitcode.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/kernel_facts.h"
#include "compiler/nvidia/target.h"
#include "compiler/passes/link_sources.h"
#include "compiler/passes/passes.h"
#include "compiler/program/host_objects.h"
#include "compiler/spirv/target.h"
#include "image/byte_reader.h"
#include "image/pack.h"
#include "support/error.h"

namespace pka::compiler {
namespace {

[[noreturn]] void exitWith(std::string_view message) {
  llvm::errs() << message << '\n';
  std::_Exit(1);
}

[[noreturn]] void exitWithOwnFault(const char* what) {
  exitWith(concat("pka's compiler failed, which is a fault in pka; please report it with this source: ", what));
}

// LLVM's errors, such as too much shared memory, are about the user's source. Its warnings and remarks are not.
struct ErrorsOnly : llvm::DiagnosticHandler {
  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    if (diagnostic.getSeverity() != llvm::DS_Error) return true;
    std::string message = "error: ";
    llvm::raw_string_ostream stream(message);
    llvm::DiagnosticPrinterRawOStream printer(stream);
    diagnostic.print(printer);
    exitWith(message);
  }
};

std::unique_ptr<llvm::Module> parseOrExit(const Request& request, llvm::LLVMContext& context, Reply& reply) {
  std::unique_ptr<llvm::Module> module = parse(request, context, reply);
  if (!module) std::_Exit(1);
  return module;
}

image::Image compileFor(Family family, Compilation& compilation) {
  switch (family) {
    case Family::Nvidia:
      return compileForNvidia(compilation);
    case Family::Amd:
      return compileForAmd(compilation);
    case Family::Spirv:
      return compileForSpirv(compilation);
    case Family::Host:
      break;
  }
  return compileForHost(compilation);
}

// lld takes a '%' in the path that it writes to for a pattern, so the folder is named by a descriptor that it inherits.
std::string withPlainFolder(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  const int folder = open(path.substr(0, slash).c_str(), O_PATH);
  if (folder < 0) throw std::runtime_error("cannot open the folder of " + path);
  return concat("/proc/self/fd/", folder, path.substr(slash));
}

void addAliases(std::vector<image::Kernel>& kernels, const Arguments& names, const Arguments& symbols) {
  std::multimap<std::string, std::string> namesBySymbol;
  for (const auto& [symbol, name] : llvm::zip_equal(symbols, names)) namesBySymbol.emplace(symbol, name);
  for (image::Kernel& kernel : kernels) {
    for (const auto& [symbol, name] : llvm::make_range(namesBySymbol.equal_range(kernel.sourceSymbol))) {
      if (name != symbol) kernel.aliases.push_back(name);
    }
  }
}

// `symbols` has one for each of the request's names.
void generate(Request request, llvm::LLVMContext& context, const Arguments& symbols = {}) {
  // The checks follow pointers through inlined code, so they cannot be combined with -g.
  if (request.target.isChecked()) request.settings.debug = false;
  request.output = withPlainFolder(request.output);
  Compilation compilation{request, *linkSources(request.inputs, context).release()};
  std::vector<image::PackInput> images{{request.target.name, compileFor(request.target.family, compilation)}};
  completeDescription(images.front().image.description, compilation.kernels);
  addAliases(images.front().image.description.kernels, request.names, symbols);
  writeText(request.output, image::asText(image::packBundle(std::move(images))));
}

void compileText(Request request, llvm::LLVMContext& context, Reply& reply) {
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void*) {
        if (library->dlpi_name[0] == '/') filesSeenByThisProcess().addTool(library->dlpi_name);
        return 0;
      },
      nullptr);
  // clang crashes if the working folder has been removed.
  std::error_code isGone;
  namespace fs = std::filesystem;
  if (fs::current_path(isGone).empty()) fs::current_path(fs::path(request.output).parent_path());
  // By way of a file and a second context, so that the code is the very same as from the two steps.
  llvm::Module& module = *parseOrExit(request, *std::make_unique<llvm::LLVMContext>().release(), reply).release();
  const Arguments symbols = takeSymbolsOfNames(module, request.names);
  if (!reply.hasDeviceCode) {
    throw Refusal("the source defines no kernel; list the instances of a template in `names`, as in \"scale<float>\"");
  }
  request.inputs = {request.output + ".bc"};
  writeBitcode(module, request.inputs.front());
  generate(request, context, symbols);
  reply.filesSeen = filesSeenByThisProcess().encode();
}

void runStep(const Request& request, const std::string& replyFile, llvm::LLVMContext& context) {
  Reply reply;
  try {
    switch (request.step) {
      case Request::Step::Parse:
        writeBitcode(*parseOrExit(request, context, reply), request.output);
        break;
      case Request::Step::Generate:
        generate(request, context);
        break;
      case Request::Step::CompileHostCode:
        compileHostCode(request, *parseOrExit(request, context, reply).release());
        break;
      case Request::Step::EmbedLinkedCode:
        embedLinkedCode(request, context);
        break;
      case Request::Step::CompileText:
        compileText(request, context, reply);
        break;
      case Request::Step::Precompile:
        parseOrExit(request, context, reply);
        break;
    }
  } catch (const MissingTool& missing) {
    reply.missing = missing.what();
  }
  save(replyFile, reply);
}

void buildLibrary(const Request& request, llvm::LLVMContext& context) {
  Reply reply;
  const std::unique_ptr<llvm::Module> module = parseOrExit(request, context, reply);
  Compilation compilation{request, *module};
  prepareDeviceLibrary(compilation);
  module->setSourceFileName("library");  // an installed file names no folder of the build
  writeText(request.output + ".d", writeMakeRule(request.output, {reply.filesRead.begin(), reply.filesRead.end()}));
  writeBitcode(*module, request.output);
}

void run(const Arguments& arguments) {
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();
  llvm::InitializeAllAsmParsers();
  llvm::install_fatal_error_handler([](void*, const char* reason, bool) { exitWithOwnFault(reason); });
  llvm::LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<ErrorsOnly>());
  if (arguments.size() == 4 && arguments[0] == "--library") {
    buildLibrary({.target = parseTarget(arguments[1]), .inputs = {arguments[2]}, .output = arguments[3]}, context);
  } else if (arguments.size() == 2 && arguments[0] == "--prelude") {
    runStep({.step = Request::Step::Precompile,
             .settings = {.standard = arguments[1]},
             .inputs = {compilerFile("include/pka/precompiled.h")}},
            "/dev/null", context);
  } else if (arguments.size() == 2) {
    runStep(loadRequest(arguments[0]), arguments[1], context);
  } else {
    exitWith("pka-compiler is a part of `pka build`; run that instead");
  }
  std::_Exit(0);  // freeing LLVM's objects would only take time
}

}  // namespace
}  // namespace pka::compiler

int main(int count, char** arguments) {
  using namespace pka::compiler;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    run({arguments + 1, arguments + count});
  } catch (const std::logic_error& error) {
    exitWithOwnFault(error.what());
  } catch (const std::exception& error) {
    exitWith(error.what());
  }
}

// Reads the names and types of kernels' parameters from clang's syntax tree, since the IR has lost them.
#include <clang/AST/ASTContext.h>
#include <clang/AST/Mangle.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>

#include "compiler/frontend/hooks.h"
#include "compiler/ir/functions.h"
#include "compiler/ir/kernel_facts.h"
#include "image/demangle.h"

namespace pka::compiler {
namespace {

// By way of its mangled name, so that it is spelled exactly as the types that pka reads from symbols.
std::string spell(clang::QualType type, clang::MangleContext& mangler) {
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler.mangleCanonicalTypeName(type, stream);
  const std::string name = image::demangle(symbol).name;
  return name == symbol ? "" : name;
}

DeclaredParameter describeParameter(const clang::ParmVarDecl& parameter, clang::MangleContext& mangler) {
  clang::QualType type = parameter.getType().getCanonicalType().getUnqualifiedType();
  if (type->isReferenceType()) type = parameter.getASTContext().getPointerType(type.getNonReferenceType());
  if (const clang::EnumDecl* enumeration = type->getAsEnumDecl()) type = enumeration->getIntegerType();
  const image::ParamKind kind = type->isPointerType()        ? image::ParamKind::Pointer
                                : type->isIntegerType()      ? image::ParamKind::Int
                                : type->isRealFloatingType() ? image::ParamKind::Float
                                                             : image::ParamKind::Bytes;
  return {parameter.getName().str(), spell(type, mangler), kind, type->isRecordType()};
}

}  // namespace

void recordParameters(llvm::Module& module, clang::CodeGenerator& generator, clang::CompilerInstance& instance) {
  const std::unique_ptr<clang::MangleContext> mangler(instance.getASTContext().createMangleContext());
  for (llvm::Function* kernel : kernelsOf(module)) {
    const auto& declaration = llvm::cast<clang::FunctionDecl>(*generator.GetDeclForMangledName(kernel->getName()));
    std::vector<DeclaredParameter> parameters;
    for (const clang::ParmVarDecl* parameter : declaration.parameters()) {
      parameters.push_back(describeParameter(*parameter, *mangler));
    }
    attachParameters(*kernel, parameters);
  }
}

}  // namespace pka::compiler

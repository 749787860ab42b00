#include "compiler/host/check/markers.h"

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/host/call_block.h"
#include "compiler/ir/errors.h"
#include "compiler/ir/functions.h"
#include "image/host_object.h"
#include "support/text.h"

namespace pka::compiler::host {

void setOperand(llvm::CallInst& marker, dialect::CheckOperand operand, llvm::Value* value) {
  llvm::IRBuilder<> builder(&marker);
  llvm::Type* type = operandOf(marker, operand)->getType();
  if (type->isPointerTy()) {
    value = builder.CreateAddrSpaceCast(value, type);
  } else {
    const unsigned bits = marker.getDataLayout().getTypeSizeInBits(value->getType());
    value = builder.CreateZExt(builder.CreateBitOrPointerCast(value, builder.getIntNTy(bits)), type);
  }
  marker.setArgOperand(1 + operand, value);
}

Markers::Markers(llvm::Module& module) : module_(module), builder_(module.getContext()) {
  addObject(CheckObjectKind::Pointer, 0, "");
}

llvm::CallInst& Markers::addBefore(llvm::Instruction& instruction, const CheckSite& site) {
  builder_.SetInsertPoint(&instruction);
  llvm::Value* pointer = llvm::PoisonValue::get(builder_.getPtrTy());
  llvm::Value* number = llvm::PoisonValue::get(builder_.getInt64Ty());
  llvm::CallInst* marker =
      callByName(builder_, kCheck, builder_.getVoidTy(),
                 {builder_.getInt32(sites_.size()), pointer, pointer, number, number, pointer, number});
  sites_.push_back(site);
  marker->setCannotMerge();
  // The checker compares what a write stores with what is there, and may store it early.
  marker->setMemoryEffects(site.event == CheckEvent::Write ? llvm::MemoryEffects::inaccessibleOrArgMemOnly()
                                                           : llvm::MemoryEffects::inaccessibleMemOnly());
  return *marker;
}

llvm::CallInst& Markers::addAfter(llvm::Instruction& instruction, const CheckSite& site) {
  llvm::CallInst& marker = addBefore(instruction, site);
  marker.moveAfter(&instruction);
  return marker;
}

CheckSite& Markers::siteOf(const llvm::CallInst& marker) {
  return sites_[llvm::cast<llvm::ConstantInt>(marker.getArgOperand(0))->getZExtValue()];
}

std::vector<llvm::CallInst*> Markers::in(llvm::Function& function) {
  std::vector<llvm::CallInst*> markers = instructionsOf<llvm::CallInst>(function);
  std::erase_if(markers, [](const llvm::CallInst* call) { return calleeName(*call) != kCheck; });
  return markers;
}

llvm::Constant* Markers::addObject(CheckObjectKind kind, std::uint64_t bytes, const std::string& name,
                                   llvm::Constant* address) {
  return builder_.getInt64(objects_.try_emplace(Object{kind, bytes, name, address}, objects_.size()).first->second);
}

llvm::Constant* Markers::addLocal(const llvm::AllocaInst& local) {
  return addObject(CheckObjectKind::Local, *local.getAllocationSize(local.getDataLayout()), "a local array");
}

llvm::Constant* Markers::addConstant(llvm::Constant* value) {
  auto* variable =
      new llvm::GlobalVariable(module_, value->getType(), true, llvm::GlobalValue::PrivateLinkage, value, "checks");
  variable->setAlignment(llvm::Align(8));
  return variable;
}

llvm::Constant* Markers::addText(llvm::StringRef text) {
  return addConstant(llvm::ConstantDataArray::getString(module_.getContext(), text));
}

llvm::Constant* Markers::addArray(llvm::ArrayRef<llvm::Constant*> elements) {
  return addConstant(llvm::ConstantStruct::getAnon(module_.getContext(), elements));
}

void Markers::locate(const llvm::CallInst& marker, CheckSite& site) {
  const llvm::DILocation* place = marker.getDebugLoc() ? usersOwn(marker.getDebugLoc().get()) : nullptr;
  const std::string line =
      place != nullptr ? concat(place->getFilename().str(), ':', place->getLine()) : "a built-in function";
  site.line = lines_.insert({line, lines_.size()}).first->second;
  site.column = place != nullptr ? place->getColumn() : 0;
}

void Markers::addTables() {
  std::string sites;
  for (llvm::Function& function : module_) {
    for (llvm::CallInst* marker : in(function)) {
      CheckSite site = siteOf(*marker);
      locate(*marker, site);
      marker->setArgOperand(0, builder_.getInt32(sites.size() / sizeof site));
      sites.append(reinterpret_cast<const char*>(&site), sizeof site);
    }
  }
  std::vector<llvm::Constant*> objects;
  for (const auto& [kind, bytes, name, address] : llvm::make_first_range(objects_)) {
    objects.insert(objects.end(),
                   {builder_.getInt64(static_cast<std::uint64_t>(kind)), builder_.getInt64(bytes), addText(name),
                    address ? address : llvm::Constant::getNullValue(builder_.getPtrTy())});
  }
  std::vector<llvm::Constant*> lines;
  for (const std::string& line : llvm::make_first_range(lines_)) lines.push_back(addText(line));

  auto* tables = llvm::cast<llvm::GlobalVariable>(
      addArray({builder_.getInt32(dialect::kCheckTablesVersion), builder_.getInt32(lines.size()),
                builder_.getInt64(objects_.size()), addText(sites), addArray(objects), addArray(lines)}));
  tables->setName(image::kHostChecksSymbol);
  tables->setLinkage(llvm::GlobalValue::ExternalLinkage);
  tables->setVisibility(llvm::GlobalValue::HiddenVisibility);
}

}  // namespace pka::compiler::host

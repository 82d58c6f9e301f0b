#include "toolchain/kernel_records.h"

#include <fmt/core.h>

#include <algorithm>

#include "cairn/plain_code.h"
#include "toolchain/ir_editing.h"
#include "toolchain/kernels.h"

namespace cairn::toolchain {
namespace {

/// How `__BLOCK_LOCAL__` shows in the IR. Clang reaches such a variable only through the intrinsic.
constexpr std::string_view kBlockLocal = " thread_local(localdynamic)";
constexpr std::string_view kLocalAddress = "@llvm.threadlocal.address.p0";

std::string_view piece_of(std::string_view text, std::string_view piece) {
  const std::size_t at = text.find(piece);
  if (at == std::string_view::npos) ir::fail_to_understand(fmt::format("{} is missing", piece), text);
  return text.substr(at, piece.size());
}

/// `fields` are those of a CairnKernel.
void add_record(const ir::Function& function, std::string_view fields, ir::Edits& edits) {
  const std::string record = ir::with_suffix(function.name, ".record");
  edits.append(fmt::format("{} = private constant {{ ptr, ptr, ptr, i8 }} {{ {} }}\n", record, fields));
  edits.replace(
      piece_of(function.header, fmt::format("prefix i64 {}", kCairnDeviceCodeMark)),
      fmt::format("prefix {{ i64, i64, i64 }} {{ i64 sub (i64 ptrtoint (ptr {} to i64), i64 ptrtoint (ptr {} to "
                  "i64)), i64 {}, i64 {} }}",
                  record, function.name, kCairnKernelMark, kCairnDeviceCodeMark));
}

void redirect_launchers(const ir::Module& module, ir::Edits& edits) {
  const Kernels kernels = find_kernels(module);
  for (const auto& [launcher, call] : kernels.launchers) {
    add_record(*launcher, fmt::format("ptr null, ptr null, ptr {}, i8 0", call.callee), edits);
    edits.replace(call.text.substr(0, 0),
                  fmt::format("  %cairn.build = call ptr @cairnBuildOf(ptr {})\n", call.callee));
    edits.replace(call.callee, "%cairn.build");
  }
  if (!kernels.launchers.empty() && module.function("@cairnBuildOf") == nullptr) {
    edits.append("declare ptr @cairnBuildOf(ptr)\n");
  }
}

/// Cores change threads, so each gets its copy from the emulator.
void redirect_block_locals(std::string_view text, const ir::Module& module, ir::Edits& edits) {
  if (text.find(kBlockLocal) == std::string_view::npos) return;
  std::map<std::string_view, std::string_view> types;
  for (const auto& [name, variable] : module.variables()) {
    const ir::Views words =
        ir::split_outside_brackets(ir::split_outside_brackets(variable.definition, ',').front(), ' ');
    const auto kind = std::ranges::find(words, variable.is_constant ? "constant" : "global");
    if (std::find(words.begin(), kind, kBlockLocal.substr(1)) == kind || kind + 1 >= words.end()) continue;
    types[name] = kind[1];
    edits.replace(piece_of(variable.definition, kBlockLocal), "");
  }
  for (const ir::Function& function : module.functions()) {
    if (function.body.find(kLocalAddress) == std::string_view::npos) continue;
    for (const ir::Block& block : function.blocks()) {
      for (const ir::Instruction& call : block.instructions) {
        if (call.callee != kLocalAddress || !types.contains(call.operand(0).value)) continue;
        edits.replace(call.text, fmt::format("  {} = call ptr @cairnBlockLocal(ptr {}, i64 {})\n", call.result,
                                             call.operand(0).value, ir::size_of(types[call.operand(0).value])));
      }
    }
  }
  if (module.function("@cairnBlockLocal") == nullptr) edits.append("declare ptr @cairnBlockLocal(ptr, i64)\n");
}

}  // namespace

std::string add_kernel_records(std::string_view ir_text, const KernelRecords& records) {
  const ir::Module module(ir_text);
  ir::Edits edits(ir_text);
  for (const auto& [name, record] : records) {
    const auto or_itself = [&](const std::string& build) { return build.empty() ? name : build; };
    add_record(*module.function(name),
               fmt::format("ptr {}, ptr {}, ptr null, i8 {}", or_itself(record.vector_build),
                           or_itself(record.cube_build), static_cast<int>(record.core_type)),
               edits);
  }
  redirect_launchers(module, edits);
  redirect_block_locals(ir_text, module, edits);
  return edits.finish();
}

}  // namespace cairn::toolchain

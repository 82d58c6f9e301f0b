#include "toolchain/scalar_cost.h"

#include <algorithm>

#include "toolchain/device_code.h"
#include "toolchain/words.h"

namespace cairn::toolchain {
namespace {

/// "<4 x float> %a" has 4.
std::uint64_t lanes_of(const ir::Instruction& instruction) {
  if (instruction.operands.empty()) return 1;
  const std::string_view first = instruction.operands.front();
  const std::size_t opening = first.find('<');
  return opening == std::string_view::npos
             ? 1
             : std::max<std::int64_t>(ir::leading_number(first.substr(opening + 1), 1), 1);
}

bool is_variable(std::string_view operand) { return ir::Operand::parse(operand).value.starts_with('%'); }

/// `name` is what comes between "llvm." and the next dot.
ScalarCost intrinsic_cost(std::string_view name, const ir::Instruction& call) {
  const std::uint64_t lanes = lanes_of(call);
  if (is_any(name,
             {"dbg", "lifetime", "assume", "experimental", "expect", "invariant", "trap", "ubsantrap", "stacksave",
              "stackrestore", "threadlocal", "is", "objectsize", "prefetch", "eh", "va_start", "va_end", "fake"})) {
    return {};
  }
  if (is_any(name, {"memcpy", "memmove", "memset"})) {
    // Copies of small structs, tensors among them, are how the host passes values around.
    constexpr std::int64_t kStructBytes = 256;
    constexpr std::int64_t kWordBytes = 8;
    const std::int64_t bytes = ir::leading_number(call.operand(2).value, -1);
    if (bytes < 0) return {.library = 1};
    return {.simple = static_cast<std::uint64_t>(bytes > kStructBytes ? bytes / kWordBytes : 0)};
  }
  if (is_any(name,
             {"abs",  "smin", "smax",  "umin", "umax", "scmp",  "ucmp",       "sadd", "uadd", "ssub",    "usub",
              "smul", "umul", "ctpop", "ctlz", "cttz", "bswap", "bitreverse", "fshl", "fshr", "ptrmask", "load"})) {
    return {.simple = lanes};
  }
  if (is_any(name, {"fabs", "copysign", "minnum", "maxnum", "minimum", "maximum", "floor", "ceil", "trunc", "rint",
                    "nearbyint", "round", "roundeven", "lrint", "lround", "fma", "fmuladd", "fptosi", "fptoui"})) {
    return {.floating = lanes};
  }
  return name == "sqrt" ? ScalarCost{.slow = lanes} : ScalarCost{.library = lanes};
}

ScalarCost call_cost(const ir::Instruction& call, const ir::Module& module) {
  constexpr std::string_view kIntrinsic = "@llvm.";
  if (call.callee.starts_with(kIntrinsic)) {
    const std::string_view name = call.callee.substr(kIntrinsic.size());
    return intrinsic_cost(name.substr(0, name.find('.')), call);
  }
  if (call.callee.starts_with('%') || module.variable(call.callee) != nullptr) return {.branches = 1};
  if (is_any(call.callee, {"@sqrtf", "@sqrt"})) return {.slow = 1};
  const ir::Function* callee = module.function(call.callee);
  if (callee == nullptr) return {.library = 1};
  if (is_emulator_entry(*callee)) return {};
  return callee->body.empty() && !is_marked_for_device(*callee) ? ScalarCost{.library = 1} : ScalarCost{.branches = 1};
}

}  // namespace

ScalarCost& ScalarCost::operator+=(const ScalarCost& more) {
  simple += more.simple;
  floating += more.floating;
  slow += more.slow;
  branches += more.branches;
  library += more.library;
  return *this;
}

ScalarCost scalar_cost(const ir::Instruction& instruction, const ir::Module& module) {
  const std::string_view opcode = instruction.opcode;
  const ir::Views& operands = instruction.operands;
  if (instruction.is_call()) return call_cost(instruction, module);
  const std::uint64_t lanes = lanes_of(instruction);
  if (is_any(opcode, {"add", "sub", "mul", "shl", "lshr", "ashr", "and", "or", "xor", "icmp", "select", "atomicrmw",
                      "cmpxchg"})) {
    return {.simple = lanes};
  }
  if (is_any(opcode,
             {"fadd", "fsub", "fmul", "fneg", "fcmp", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp"})) {
    return {.floating = lanes};
  }
  if (is_any(opcode, {"udiv", "sdiv", "urem", "srem"})) {
    // By a constant, any compiler multiplies and shifts instead.
    return instruction.operand(1).value.starts_with('%') ? ScalarCost{.slow = lanes} : ScalarCost{.simple = 2 * lanes};
  }
  if (is_any(opcode, {"fdiv", "frem"})) return {.slow = lanes};
  if (opcode == "getelementptr" && operands.size() >= 2) {
    return {.simple = static_cast<std::uint64_t>(std::count_if(operands.begin() + 2, operands.end(), is_variable))};
  }
  if (opcode == "br") return {.branches = operands.size() > 1 ? 1U : 0U};
  if (is_any(opcode, {"switch", "indirectbr"})) return {.branches = 1};
  if (!is_any(opcode, {"alloca",       "load",        "store",          "fence",         "phi",           "ret",
                       "resume",       "unreachable", "landingpad",     "trunc",         "zext",          "sext",
                       "bitcast",      "ptrtoint",    "ptrtoaddr",      "inttoptr",      "addrspacecast", "freeze",
                       "extractvalue", "insertvalue", "extractelement", "insertelement", "shufflevector", "va_arg"})) {
    ir::fail_to_understand("an instruction is unknown", instruction.text);
  }
  return {};
}

}  // namespace cairn::toolchain

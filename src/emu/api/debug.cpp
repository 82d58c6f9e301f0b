// printf, DumpTensor and assertions.
#include <fmt/core.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "cairn/ascendc/debug_calls.h"
#include "emu/core_parts.h"
#include "emu/debugger.h"
#include "tensor/float16.h"

namespace cairn::sdk {
namespace {

using emu::Core;

void add_output(emu::CoreParts& core, std::string_view text) {
  if (emu::debugger::prints_at_once(text)) return;
  core.output += text;
  if (core.output.size() >= emu::CoreParts::kEpochPendingBytes) core.pause();
}

std::string format_element(Element element, const std::byte* data) {
  const std::uint32_t bits = element_bits(element);
  std::uint64_t raw = 0;
  std::memcpy(&raw, data, bits / 8);
  switch (element) {
    case Element::kHalf:
      return fmt::format("{:f}", float_from_half(raw));
    case Element::kBFloat16:
      return fmt::format("{:f}", float_from_bfloat16(raw));
    case Element::kFloat:
      return fmt::format("{:f}", std::bit_cast<float>(static_cast<std::uint32_t>(raw)));
    case Element::kInt8:
    case Element::kInt16:
    case Element::kInt32:
    case Element::kInt64:
      return std::to_string(static_cast<std::int64_t>(raw << (64 - bits)) >> (64 - bits));
    default:
      return std::to_string(raw);
  }
}

template <class Ref>
void dump_tensor(const Ref& tensor, const char* position, const Dump& dump, Site site) {
  Core& core = Core::begin("DumpTensor", Pipe::kScalar, site);
  core.describe({.is_dump = true});
  const std::uint64_t size = element_bits(dump.element) / 8;
  const std::byte* data = core.read(tensor, "the tensor", {dump.count * size});
  std::string text = fmt::format("DumpTensor: desc={}, core={}, data_type={}, position={}, dump_size={}\n[", dump.label,
                                 core.parts().block.index, element_name(dump.element), position, dump.count);
  for (std::uint32_t i = 0; i < dump.count; ++i) {
    if (i > 0) text += dump.row_length > 0 && i % dump.row_length == 0 ? ",\n " : ", ";
    text += format_element(dump.element, data + i * size);
  }
  core.issue();
  add_output(core.parts(), text + "]\n");
}

}  // namespace

int print(const char* format, ...) {
  std::va_list values;
  va_start(values, format);
  emu::CoreParts* core = emu::CoreParts::running();
  char* text = nullptr;
  const int length = core != nullptr ? vasprintf(&text, format, values) : std::vprintf(format, values);
  va_end(values);
  if (core != nullptr && length >= 0) {
    add_output(*core, {text, static_cast<std::size_t>(length)});
    std::free(text);
  }
  return length;
}

void fail_assertion(bool is_fatal, const char* condition, Site site) {
  const std::string message = condition != nullptr ? fmt::format("`{}` is false", condition) : "the kernel called it";
  if (emu::CoreParts::running() == nullptr) {
    if (!is_fatal) return;
    std::fflush(stdout);
    emu::emit(emu::Finding{.kind = "assertion", .file = site.file, .line = site.line, .message = "assert: " + message});
    std::abort();
  }
  if (!is_fatal) return Core::begin("ASSERT", Pipe::kScalar, site).warn("assertion", message);
  Core::begin(condition != nullptr ? "assert" : "Trap", Pipe::kScalar, site).fault("assertion", message);
}

void dump_local(const LocalRef& tensor, const Dump& dump, Site site) {
  const CoreKind owner = tensor.memory == Memory::kUb ? CoreKind::kVector : CoreKind::kCube;
  if (tensor.memory != Memory::kNone && Core::skips(owner, "DumpTensor", site)) return;
  dump_tensor(tensor, memory_name(tensor.memory), dump, site);
}

void dump_global(GlobalRef tensor, const Dump& dump, Site site) { dump_tensor(tensor, "GM", dump, site); }

}  // namespace cairn::sdk

// All the kernels of a sketch, in one file of Ascend C.
#include <fmt/core.h>

#include <algorithm>
#include "sketch/lower/ascendc/kernel.h"
#include "sketch/lower/ascendc/matmul.h"
#include "sketch/lower/ascendc/scatter.h"
#include "sketch/lower/backend.h"

namespace cairn::sketch {
namespace {

/// It starts with the operator's name and ends with that name's length, which keeps the kernel b_c of the operator a
/// apart from the kernel c of a_b.
std::string symbol_of(const Sketch& sketch, const Kernel& kernel) {
  const auto has_prefix = [&](const Kernel& each) { return each.name.starts_with(sketch.name); };
  const std::string prefix = std::ranges::all_of(sketch.kernels, has_prefix) ? "" : sketch.name + "_";
  return fmt::format("{}{}_{}", prefix, kernel.name, sketch.name.size());
}

ascendc::KernelCode lower_kernel(const Body& body, const std::string& symbol) {
  if (body.has(Value::Kind::kMatmul)) return ascendc::lower_matmul_kernel(body, symbol);
  return body.has_scatter() ? ascendc::lower_scattering_kernel(body, symbol)
                            : ascendc::lower_vector_kernel(body, symbol);
}

}  // namespace

LoweredKernels lower_to_ascendc(const Sketch& sketch) {
  LoweredKernels lowered;
  std::set<std::string> headers;
  std::set<std::string> imports;
  std::string sources;
  for (const Kernel& kernel : sketch.kernels) {
    const Body body = analyse(kernel);
    ascendc::KernelCode code = lower_kernel(body, symbol_of(sketch, kernel));
    if (body.has(Value::Kind::kMatmul)) lowered.files.merge(ascendc::matmul_files());
    headers.merge(code.headers);
    imports.merge(code.imports);
    sources += code.source + "\n";
    lowered.definitions += code.definition + "\n";
  }
  for (const std::string& line : imports) lowered.imports += line + "\n";

  if (sketch.kernels.empty()) return lowered;
  std::string includes;
  for (const std::string& header : headers) includes += fmt::format("#include \"{}\"\n", header);
  lowered.files[fmt::format("csrc/ops/{0}/op_kernel/{0}_kernel.cpp", sketch.name)] = fmt::format(
      "// Compiled from sketches/{}.sketch. common/core.h says how its kernels run.\n{}\n"
      "namespace cann_bench {{\n\n{}}}  // namespace cann_bench\n",
      sketch.name, includes, sources);
  return lowered;
}

}  // namespace cairn::sketch

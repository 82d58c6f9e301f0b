#include "toolchain/builds.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "toolchain/instrument.h"
#include "toolchain/ir_editing.h"
#include "toolchain/kernel_records.h"
#include "toolchain/kernels.h"
#include "toolchain/merge.h"

namespace cairn::toolchain {
namespace {

bool runs_on(Build build, CairnCoreType type) {
  return type != (build == Build::kCube ? CairnCoreType::kVector : CairnCoreType::kCube);
}

std::string_view suffix_of(Build build) { return build == Build::kCube ? ".cube" : ".vector"; }

/// It cannot move, since its parts are views of its text.
struct Built {
  explicit Built(std::string ir_text) : text(std::move(ir_text)) {}
  Built(const Built&) = delete;
  Built& operator=(const Built&) = delete;
  ~Built() = default;

  const std::string text;
  const ir::Module module{text};
  const Kernels kernels = find_kernels(module);
};

class Joiner {
 public:
  Joiner(BuildPlan plan, const EmitIr& emit) : plan_(std::move(plan)), emit_(emit) {}

  std::string join() {
    if (hides_its_kernels_from_the_vector_core()) plan_.first = Build::kCube;
    for (const auto& [name, stated] : built(plan_.first).kernels.stated_types) types_[name] = decide_type(name, stated);
    choose_host();
    KernelRecords records;
    for (const auto& [name, stated] : host().kernels.stated_types) {
      if (!types_.contains(name))
        throw NotSupportedError("not supported by Cairn: a kernel that only the host's code sees");
      if (types_.at(name) != CairnCoreType::kVector || host_) records[std::string(name)].core_type = types_.at(name);
    }
    std::string text = host_ || plan_.first == Build::kCube ? keep_device_code_local(host().text) : host().text;
    for (const Build build : {Build::kVector, Build::kCube}) {
      if (host_ || build != plan_.first) add_build(build, records, text);
    }
    return add_kernel_records(instrument(text, plan_.names), records);
  }

 private:
  const Built& built(Build build) {
    if (!builds_.contains(build)) builds_.try_emplace(build, emit_(build, true).value_or(""));
    return builds_.at(build);
  }

  const Built& host() { return host_ ? *host_ : built(plan_.first); }

  /// As under `#ifdef __DAV_C220_CUBE__`.
  bool hides_its_kernels_from_the_vector_core() {
    const auto has_kernels = [&](Build build) { return !built(build).kernels.stated_types.empty(); };
    return plan_.first == Build::kVector && plan_.tests_core_kind && !plan_.is_first_the_only &&
           !plan_.links_across_files && !has_kernels(Build::kVector) && has_kernels(Build::kCube);
  }

  CairnCoreType decide_type(std::string_view kernel, std::optional<CairnCoreType> stated) {
    if (plan_.is_first_the_only) return plan_.first == Build::kCube ? CairnCoreType::kCube : CairnCoreType::kVector;
    if (stated) return *stated;
    if (!built(Build::kVector).kernels.stated_types.contains(kernel)) return CairnCoreType::kCube;
    const KernelCalls on_vector_core = find_calls(built(Build::kVector).module, kernel, plan_.names);
    if (!on_vector_core.needs_cube_unit && !plan_.tests_core_kind) return CairnCoreType::kVector;
    const Built& cube = built(Build::kCube);
    // `#ifdef __DAV_C220_CUBE__` may hold the statement.
    const auto found = cube.kernels.stated_types.find(kernel);
    if (found != cube.kernels.stated_types.end() && found->second) return *found->second;
    return infer_core_type(on_vector_core, find_calls(cube.module, kernel, plan_.names));
  }

  void choose_host() {
    Build source = plan_.first;
    // Other files would call the host's build of such helpers.
    const bool wants_host = plan_.has_host_branches && !has_helpers_for_other_files();
    if (const auto text = wants_host ? emit_(Build::kHost, true) : std::nullopt) {
      host_.emplace(*text);
      source = Build::kHost;
      if (hides_an_exported_kernel(*host_)) {
        host_.reset();
        source = plan_.first;
      }
    }
    if (!std::ranges::any_of(host().kernels.launchers, [&](const Launcher& one) { return loses_an_argument(one); }))
      return;
    host_.emplace(emit_(source, false).value_or(""));
  }

  [[nodiscard]] bool has_helpers_for_other_files() {
    return plan_.links_across_files && !find_exported_helpers(built(plan_.first).module).empty();
  }

  [[nodiscard]] bool hides_an_exported_kernel(const Built& host) {
    const ir::Module& device = built(plan_.first).module;
    return std::ranges::any_of(types_, [&](const auto& kernel) {
      return ir::linkage_of(device.function(kernel.first)->header) == ir::Linkage::kExported &&
             !host.kernels.stated_types.contains(kernel.first);
    });
  }

  /// The optimiser stops passing what the kernel does not use in this build, though another may.
  [[nodiscard]] bool loses_an_argument(const Launcher& launcher) const {
    const auto type = types_.find(launcher.call.callee);
    const Build other = plan_.first == Build::kCube ? Build::kVector : Build::kCube;
    return type != types_.end() && (host_ || runs_on(other, type->second)) &&
           std::ranges::any_of(launcher.call.operands, [](std::string_view argument) {
             return argument.ends_with(" poison") || argument.ends_with(" undef");
           });
  }

  void add_build(Build build, KernelRecords& records, std::string& text) {
    // Other files find the vector core's helpers under their plain names.
    FurtherBuild further{.suffix = suffix_of(build),
                         .links_across_files = plan_.links_across_files && build == Build::kCube};
    for (auto& [name, record] : records) {
      if (!runs_on(build, record.core_type)) continue;
      if (!built(build).kernels.stated_types.contains(name)) {
        throw NotSupportedError("not supported by Cairn: a mixed kernel that only one kind of core sees");
      }
      further.kernels.emplace_back(name);
      (build == Build::kCube ? record.cube_build : record.vector_build) = ir::with_suffix(name, further.suffix);
    }
    if (further.kernels.empty() && !(further.links_across_files && has_helpers_for_other_files())) return;
    further.text = built(build).text;
    text = merge_build(text, further);
  }

  BuildPlan plan_;
  const EmitIr& emit_;
  std::map<Build, Built> builds_;
  std::optional<Built> host_;  ///< Empty if the first build serves as the host's.
  std::map<std::string_view, CairnCoreType> types_;
};

}  // namespace

std::string join_builds(const BuildPlan& plan, const EmitIr& emit) { return Joiner(plan, emit).join(); }

}  // namespace cairn::toolchain

#include "tile/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tile/buffers.h"
#include "tile/rules.h"
#include "tile/simplify.h"

namespace cairn::tile {
namespace {

using emu::Finding;
using emu::Severity;

constexpr std::size_t kMaxNotes = 12;
constexpr std::size_t kMaxOfEachKind = 8;

class RuleChecker {
 public:
  RuleChecker(Plan& plan, const Chip& chip) : plan_(plan), kernel_(plan.kernel), chip_(chip) {}

  void check() {
    for (const ValueId parameter : kernel_.body.parameters) {
      if (!kernel_.type(parameter).is_pointer) check_value(parameter, kernel_.place);
    }
    for_each_statement(kernel_.body, [&](const Statement& statement) {
      for (const ValueId result : statement.results) check_value(result, statement.place);
      if (statement.op == Op::kDot) check_cube_buffers(statement);
      if (statement.attributes.is_lowered) return;
      check_operation(statement);
      if (is_access(statement.op)) check_access(statement);
    });
    check_ub();
  }

 private:
  /// Keeps the first of each kind at a line.
  void add(Severity severity, std::string kind, Place place, std::string message, std::string fix,
           std::vector<emu::Note> notes = {}) {
    const std::string& file = kernel_.files[place.file];
    std::size_t of_kind = 0;
    for (const Finding& known : plan_.findings) {
      if (known.kind != kind) continue;
      if ((known.file == file && known.line == place.line) || ++of_kind == kMaxOfEachKind) return;
    }
    const auto at = severity == Severity::kError
                        ? std::ranges::find(plan_.findings, Severity::kWarning, &Finding::severity)
                        : plan_.findings.end();
    plan_.findings.insert(at, {std::move(kind), severity, file, place.line, kernel_.name, -1, std::move(message),
                               std::move(fix), 1, "", std::move(notes)});
  }

  void check_value(ValueId value, Place place) {
    const Type& type = kernel_.type(value);
    if (!type.is_pointer && std::ranges::count(rules_.refused_types, type.element) > 0) {
      add(Severity::kError, "unsupported-type", place,
          fmt::format("the {} has no {}", chip_.name, dtype_name(type.element)), "Use float32, float16 or bfloat16.");
    }
    if (count_elements(type.shape) > rules_.max_tile_elements) {
      add(Severity::kError, "tile-too-large", place,
          fmt::format("a tile of {} has more than {} elements", fmt::join(type.shape, " x "), rules_.max_tile_elements),
          "Loop over smaller tiles.");
    }
  }

  void check_operation(const Statement& statement) {
    const std::optional<Op> kind = statement.attributes.kind;
    const std::string name = fmt::format("{}{}{}", op_name(statement.op), kind ? " " : "", kind ? op_name(*kind) : "");
    if (const RuleMatch match = find_rule(rules_.refused, kernel_, statement)) {
      add(Severity::kError, "unsupported-type", statement.place,
          fmt::format("{}: the {} cannot do this with {}", name, chip_.name, dtype_name(match.type)), match.rule->fix);
    } else if (const RuleMatch doubt = find_rule(rules_.undocumented, kernel_, statement)) {
      add(Severity::kWarning, "undocumented-type", statement.place,
          fmt::format("{}: this is documented as unsupported with {}", name, dtype_name(doubt.type)), doubt.rule->fix);
    }
    if (const auto most = rules_.max_ranks.find(name); most != rules_.max_ranks.end()) {
      const std::size_t rank = kernel_.type(statement.operands[0]).shape.size();
      if (rank > most->second) {
        add(Severity::kError, "unsupported-rank", statement.place,
            fmt::format("{}: the tile has {} dimensions, of at most {}", name, rank, most->second),
            "Reshape it, to join the other axes.");
      }
    }
    if (!plan_.placement.is_vector_work(kernel_, statement)) return;
    if (const RuleMatch match = find_rule(rules_.slow, kernel_, statement)) {
      add(Severity::kWarning, "slow-scalar", statement.place,
          fmt::format("{}: of {}, this becomes a scalar loop", name, to_string(kernel_.type(statement.operands[0]))),
          match.rule->fix);
    }
  }

  void check_access(const Statement& statement) {
    const Type& pointers = kernel_.type(statement.operands[0]);
    if (plan_.placement.is_scattered(kernel_, statement.operands[0])) {
      return add(Severity::kWarning, "slow-scalar", statement.place,
                 fmt::format("{}: its addresses have no stride that the compiler can see, so a scalar loop moves "
                             "one element at a time",
                             op_name(statement.op)),
                 "Move whole rows, and gather from them in UB.");
    }
    if (pointers.shape.size() < 2 || pointers.shape.back() == 1) return;
    const std::int64_t row = pointers.shape.back();
    const std::int64_t row_bytes = row * static_cast<std::int64_t>(element_bytes(pointers.element));
    const std::int64_t alignment = is_mixed_ ? rules_.mixed_row_alignment_bytes : rules_.row_alignment_bytes;
    if (row_bytes % alignment == 0 || count_elements(pointers.shape) == row) return;
    add(Severity::kWarning, "unaligned-row", statement.place,
        fmt::format("{}: rows of {} bytes are no multiple of {}, which costs time and may cost UB",
                    op_name(statement.op), row_bytes, alignment),
        "Make the last axis longer, or flatten the tile.");
  }

  void check_cube_buffers(const Statement& dot) {
    const auto matrix_bytes = [&](ValueId value) {
      const Type& type = kernel_.type(value);
      return count_elements({type.shape.end() - 2, type.shape.end()}) * type.element_bytes();
    };
    const auto fit = [&](const char* what, std::uint64_t bytes, const char* buffer, std::uint64_t capacity) {
      if (bytes <= capacity) return;
      add(Severity::kError, "cube-overflow", dot.place,
          fmt::format("dot: {} {} bytes of {}, of {}", what, bytes, buffer, capacity), "Use smaller blocks.");
    };
    fit("its factors need", matrix_bytes(dot.operands[0]) + matrix_bytes(dot.operands[1]), "L1", chip_.l1_bytes);
    fit("its result needs", matrix_bytes(dot.results[0]), "L0C", chip_.l0c_bytes);
  }

  void add_with_shares(Severity severity, const char* kind, const BufferPeak& peak, const char* when, const char* fix) {
    std::vector<emu::Note> notes;
    for (const BufferShare& share : peak.shares) {
      if (notes.size() == kMaxNotes) break;
      notes.push_back(
          {kernel_.files[share.place.file], share.place.line,
           fmt::format("{} bytes for {}{}", share.bytes, share.role, to_string(kernel_.type(share.value)))});
    }
    add(severity, kind, peak.place,
        fmt::format("{}the tiles in use here need at least {} bytes of UB, of {}", when, peak.bytes, chip_.ub_bytes),
        fix, std::move(notes));
  }

  /// The chip's compiler does without second buffers if they do not fit.
  void check_ub() {
    const auto fits = [&](const BufferPeak& peak) { return std::cmp_less_equal(peak.bytes, chip_.ub_bytes); };
    const BufferPeak single = find_buffer_peak(kernel_, plan_.placement, /*is_doubled=*/false);
    plan_.ub_bytes = single.bytes;
    if (!fits(single)) {
      return add_with_shares(Severity::kError, "ub-overflow", single, "", "Use smaller blocks, and loop over them.");
    }
    if (!kernel_.is_multibuffered) return;
    const BufferPeak doubled = find_buffer_peak(kernel_, plan_.placement, /*is_doubled=*/true);
    plan_.has_double_buffers = fits(doubled);
    if (plan_.has_double_buffers) return void(plan_.ub_bytes = doubled.bytes);
    add_with_shares(Severity::kWarning, "no-double-buffer", doubled, "with second buffers, ",
                    "Use smaller blocks, so that copies and arithmetic overlap.");
  }

  Plan& plan_;
  const Kernel& kernel_;
  const Chip& chip_;
  const Rules& rules_ = Rules::installed();
  bool is_mixed_ = plan_.placement.uses_cube && std::ranges::count(plan_.placement.homes, Home::kUb) > 0;
};

}  // namespace

Plan make_plan(Kernel kernel, const Chip& chip) {
  simplify(kernel);
  Plan plan{std::move(kernel)};
  plan.placement = place_values(plan.kernel);
  RuleChecker(plan, chip).check();
  return plan;
}

std::optional<Finding> check_grid(const Plan& plan, const Chip& chip, const Grid& grid, bool allows_any_grid) {
  const std::string sizes = fmt::format("{}", fmt::join(grid, " x "));
  if (std::ranges::any_of(grid, [](std::int64_t size) { return size < 0 || size > INT32_MAX; })) {
    return Finding{.kind = "parameter-range", .message = fmt::format("the grid is {}", sizes)};
  }
  const std::int64_t programs = count_elements({grid.begin(), grid.end()});
  const std::int64_t most = allows_any_grid ? INT32_MAX : Rules::installed().max_programs;
  const std::uint64_t cores = plan.cores(chip);
  const std::string fix = fmt::format("Launch at most {} programs, and loop inside the kernel.", cores);
  if (programs > most) {
    return Finding{.kind = "grid-too-large",
                   .message = fmt::format("the grid of {} has {} programs, of at most {}", sizes, programs, most),
                   .fix = fix};
  }
  if (allows_any_grid || std::cmp_less_equal(programs, cores)) return std::nullopt;
  return Finding{.kind = "oversubscribed-grid",
                 .severity = Severity::kWarning,
                 .message = fmt::format("{} programs take turns on {} {} cores, and each pays for a start", programs,
                                        cores, plan.placement.uses_cube ? "cube" : "vector"),
                 .fix = fix};
}

}  // namespace cairn::tile

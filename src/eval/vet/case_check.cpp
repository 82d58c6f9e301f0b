#include "eval/vet/case_check.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace cairn::eval::vet {
namespace {

/// Another order of operations errs as much as PyTorch's float32 does, either way, or a few times more.
constexpr std::array kErrorGains = {1.0F, -1.0F, 4.0F};
constexpr double kMostExcusedShare = 0.01;
constexpr std::uint64_t kCheckedPieces = 5;
constexpr std::uint64_t kLeastElementsThatVary = 64;
constexpr std::uint32_t kOtherSeedStep = 1'000'003;

/// Each input's tensors: one, the members of a list, or none.
std::map<std::string, std::vector<TensorView>> view_inputs(const Inputs& inputs) {
  std::map<std::string, std::vector<TensorView>> views;
  for (const auto& [name, input] : inputs.by_name.items()) {
    for (const Json& member : input.is_array() ? input : Json::array({input})) {
      if (member.contains("$tensor")) views[name].push_back(view_tensor(member, *inputs.memory));
    }
  }
  return views;
}

bool same_inputs(const Inputs& a, const Inputs& b) {
  return std::ranges::equal(view_inputs(a), view_inputs(b), [](const auto& x, const auto& y) {
    return std::ranges::equal(x.second, y.second,
                              [](const TensorView& s, const TensorView& t) { return same_bytes(s, t); });
  });
}

class CaseCheck {
 public:
  CaseCheck(const Subject& subject, const task::Case& of, std::uint32_t seed)
      : subject_(subject), case_(of), seed_(seed), inputs_(make_inputs(seed)) {
    // A cheap case is computed whole, so that there is something to hold its pieces against.
    if (is_cheap_) options_["splitting"]["piece_elements"] = std::numeric_limits<std::int64_t>::max();
    std::vector<std::string> variants = {"golden", "native"};
    const auto is_narrow = [](const task::InputTensor& x) {
      return is_floating(x.type.dtype) && element_bytes(x.type.dtype) < 4;
    };
    if (std::ranges::any_of(of.tensors(), is_narrow)) variants.emplace_back("single");
    known_ = subject.compute(of, inputs_, variants, options_);
  }

  std::vector<Remark> run() {
    for (const std::string& warning : case_.warnings) remark(Severity::kWarning, "weak_input", warning);
    check_inputs_vary();
    if (!known_.native_error.empty()) {
      remark(Severity::kWarning, "no_native",
             "the reference does not run at the inputs' own precision: " + known_.native_error);
    }
    if (!check_honest_answers()) return remarks_;
    check_repeats();
    if (is_cheap_ && subject_.interface.can_split) check_pieces();
    probe_zeros();
    probe_input_copies();
    probe_another_seed();
    if (!accepted_.empty())
      remark(Severity::kWarning, kCannotTell, "it cannot tell the right answer from " + join(accepted_, ", or from "));
    return remarks_;
  }

 private:
  void remark(Severity severity, const char* kind, std::string message) {
    remarks_.push_back({severity, kind, std::move(message)});
  }
  [[nodiscard]] Inputs make_inputs(std::uint32_t seed) const {
    return subject_.reference.make_inputs(subject_.task, subject_.interface, case_, seed);
  }
  [[nodiscard]] verify::Verdict judge(const Tensors& answer) const {
    return subject_.judge(case_, inputs_, known_, answer);
  }
  [[nodiscard]] const Tensors& golden() const { return known_.results.at("golden"); }
  /// The variant that stands for a kernel's answer.
  [[nodiscard]] std::string plain_variant() const { return known_.results.contains("native") ? "native" : "golden"; }
  [[nodiscard]] const Tensors& plain() const { return known_.results.at(plain_variant()); }

  /// Computed as plain() was, or with other `options`.
  [[nodiscard]] Variants compute_plain(const Inputs& inputs, const Json& options) const {
    Variants computed = subject_.compute(case_, inputs, {plain_variant()}, options);
    if (computed.results.empty()) throw InputError("the reference fails on a later run: " + computed.native_error);
    return computed;
  }

  /// With no native, a kernel's floating outputs are taken to be like its first floating input.
  [[nodiscard]] Tensors answer_form() const {
    Tensors form = plain();
    if (known_.results.contains("native")) return form;
    const std::vector<task::InputTensor> tensors = case_.tensors();
    const auto floating =
        std::ranges::find_if(tensors, [](const task::InputTensor& x) { return is_floating(x.type.dtype); });
    for (ResultTensor& output : form) {
      if (output.view && is_floating(output.view->dtype) && floating != tensors.end())
        output.view->dtype = floating->type.dtype;
    }
    return form;
  }

  [[nodiscard]] Answer as_answer(const Tensors& result) const {
    Answer answer(answer_form());
    if (result.size() != answer.outputs.size()) return Answer(result);
    for (std::size_t at = 0; at < result.size(); ++at) {
      if (!result[at].view || !answer.set_to_copy(at, *result[at].view)) answer.outputs[at] = result[at];
    }
    return answer;
  }

  void check_inputs_vary() {
    const auto views = view_inputs(inputs_);
    for (const task::Input& input : case_.inputs) {
      if (input.kind != task::Input::Kind::kTensor || !views.contains(input.name)) continue;
      const TensorView& view = views.at(input.name).front();
      const task::ValueRange& range = input.tensors.front().range;
      // A model's weights often start out constant.
      const bool should_vary = case_.recipe.is_null() ? range.low != range.high : !is_floating(view.dtype);
      if (should_vary && view.elements() >= kLeastElementsThatVary && is_constant(view)) {
        remark(Severity::kWarning, "weak_input", fmt::format("all elements of {} are equal", input.name));
      }
    }
  }

  /// False if not even the golden passes, so that further probes would mean nothing.
  bool check_honest_answers() {
    const Tensors& single = known_.first_of({"single", "native", "golden"});
    for (const float gain : kErrorGains) {
      const verify::Verdict verdict = judge(with_error(single, gain).outputs);
      if (verdict.passed() && gain == 1 && warns_of_lost_digits(verdict)) break;
      if (verdict.passed()) continue;
      if (const verify::Verdict best = judge(as_answer(golden()).outputs); !best.passed()) {
        remark(Severity::kError, "unpassable", "the golden itself fails: " + best.ruling().message);
        return false;
      }
      remark(Severity::kWarning, "luck",
             fmt::format(
                 "an honest float32 kernel passes or fails by luck: with {} times the error of PyTorch's float32, {}",
                 gain, verdict.ruling().message));
      break;
    }
    return true;
  }

  /// The standard excuses as many errors as the native makes, so an answer may pass although much of it is noise.
  bool warns_of_lost_digits(const verify::Verdict& of_float32) {
    for (const verify::OutputVerdict& output : of_float32.outputs) {
      const verify::Statistics& counts = output.statistics;
      const std::uint64_t errors = counts.normal.errors + counts.cancellation.errors;
      if (errors <= kMostExcusedShare * counts.total_count) continue;
      remark(Severity::kWarning, "luck",
             fmt::format(
                 "an honest float32 kernel passes or fails by luck: PyTorch's float32 itself is outside the tolerance "
                 "at {} of the {} elements of {}",
                 errors, counts.total_count, output.name));
      return true;
    }
    return false;
  }

  [[nodiscard]] Answer with_error(const Tensors& single, float gain) const {
    if (single.size() != golden().size() || single.size() != plain().size()) return Answer(single);
    Answer answer(answer_form());
    for (std::size_t at = 0; at < single.size(); ++at) {
      const std::optional<TensorView>& wanted = answer.outputs[at].view;
      const std::optional<TensorView>& exact = golden()[at].view;
      const std::optional<TensorView>& given = single[at].view;
      if (wanted && exact && given && is_floating(wanted->dtype) && wanted->dtype != DType::kFloat64 &&
          exact->shape == given->shape && exact->shape == wanted->shape) {
        answer.set_to_scaled_error(at, *exact, *given, gain);
      } else {
        answer.outputs[at] = single[at];
      }
    }
    return answer;
  }

  void check_repeats() {
    const bool task_makes_inputs = subject_.interface.has_input_hook || !case_.recipe.is_null();
    if (task_makes_inputs && !same_inputs(inputs_, make_inputs(seed_))) {
      return remark(Severity::kError, "unrepeatable", "the same seed gives other inputs on a second run");
    }
    const Variants again = compute_plain(inputs_, options_);
    if (same_bytes(again.results.begin()->second, plain())) return;
    // The first run's native would excuse any noise, since it has as much itself.
    Variants golden_only{.results = {{"golden", golden()}}};
    const verify::Verdict verdict =
        subject_.judge(case_, inputs_, golden_only, as_answer(again.results.begin()->second).outputs);
    remark(verdict.passed() ? Severity::kWarning : Severity::kError, "unrepeatable",
           verdict.passed() ? "a second run gives other bits, within the tolerance"
                            : "a second run gives another answer: " + verdict.ruling().message);
  }

  /// Successive cases start with successive splits, so that all of them are tried.
  void check_pieces() {
    const Variants pieces =
        compute_plain(inputs_, {{"splitting", {{"forced_pieces", kCheckedPieces}, {"first_split", case_.id}}}});
    const Tensors& joined = pieces.results.begin()->second;
    if (same_bytes(joined, plain())) return;
    const bool is_wrong = !std::ranges::equal(joined, plain(), [](const ResultTensor& a, const ResultTensor& b) {
      return !a.view || !b.view || !is_plainly_wrong(*a.view, *b.view);
    });
    const verify::Verdict verdict = judge(as_answer(joined).outputs);
    const bool is_lucky = std::ranges::count(remarks_, "luck", &Remark::kind) > 0;
    if (!verdict.passed() && (is_wrong || !is_lucky)) {
      remark(Severity::kError, "split",
             "in the pieces that split_axes allows, the answer differs: " + verdict.ruling().message);
    }
  }

  /// `changed` says which outputs hold the probe; the others are right.
  void probe(const std::string& name, const Answer& answer, const std::vector<bool>& changed) {
    const verify::Verdict verdict = judge(answer.outputs);
    for (std::size_t at = 0; at < verdict.outputs.size(); ++at) {
      const verify::OutputVerdict& output = verdict.outputs[at];
      const std::optional<TensorView>& given = answer.outputs[at].view;
      if (!changed[at] || !given || !golden()[at].view || !output.rulings.at(verdict.standard).passed()) continue;
      const std::size_t place = golden()[at].place;
      const bool by_property = place < subject_.task.outputs.size() && subject_.task.outputs[place].index_gather;
      if (by_property || !is_plainly_wrong(*given, *golden()[at].view)) continue;
      return remark(Severity::kError, output.compared ? "accepts_wrong" : "unchecked_output",
                    fmt::format("{} accepts {}, which is wrong; {}", verify::label_of_output(output.name, at), name,
                                output.compared
                                    ? "the tolerance is above the signal, so scale the inputs up or lower the threshold"
                                    : "it has `compare: false` and no `index_gather`"));
    }
    if (verdict.passed() && std::ranges::count(changed, false) == 0) accepted_.push_back(name);
  }

  void probe_zeros() {
    Answer answer(answer_form());
    for (std::size_t at = 0; at < answer.outputs.size(); ++at) answer.set_to_zeros(at);
    probe("zeros", answer, std::vector(answer.outputs.size(), true));
  }

  void probe_input_copies() {
    for (const auto& [name, members] : view_inputs(inputs_)) {
      const Answer right = as_answer(plain());
      Answer answer(right.outputs);
      std::vector<bool> changed(answer.outputs.size());
      for (std::size_t at = 0; at < changed.size(); ++at)
        changed[at] = answer.set_to_copy(at, members[at % members.size()]);
      if (std::ranges::count(changed, true) > 0) probe("a copy of " + name, answer, changed);
    }
  }

  void probe_another_seed() {
    const Variants other = compute_plain(make_inputs((seed_ + kOtherSeedStep) % (1U << 31)), options_);
    const Answer answer = as_answer(other.results.begin()->second);
    probe("another seed's answer", answer, std::vector(answer.outputs.size(), true));
  }

  const Subject& subject_;
  const task::Case& case_;
  std::uint32_t seed_;
  bool is_cheap_ = input_elements(case_) <= kCheapCaseElements;
  Inputs inputs_;
  Json options_ = Json::object();
  Variants known_;
  std::vector<std::string> accepted_;  ///< The probes that pass and are right, or nearly.
  std::vector<Remark> remarks_;
};

}  // namespace

std::vector<Remark> check_case(const Subject& subject, const task::Case& of, std::uint32_t seed) {
  return CaseCheck(subject, of, seed).run();
}

}  // namespace cairn::eval::vet

#include "generate/skills/designer.h"

#include <fmt/core.h>

#include "eval/symbolic.h"
#include "generate/knowledge/routing.h"
#include "sketch/design/designer.h"
#include "sketch/text.h"

namespace cairn::generate {
namespace {

std::string trace(Desk& desk, sketch::Language language) {
  std::string text = trace_symbolically(desk.bench.tasks(), desk.task, language_name(language));
  const Json traced = Json::parse(text);
  desk.function = traced.value("name", desk.function);
  desk.model_new = traced.value("model_new", "");
  return text;
}

}  // namespace

Design design(Desk& desk, sketch::Language language, const std::string& gpu_kernel) {
  if (!gpu_kernel.empty())
    return {.refusal = "only a model can write Ascend C from a GPU kernel. Use --lang triton, or --model",
            .patterns = route({}, gpu_kernel)};
  Design made;
  try {
    const std::string traced = trace(desk, language);
    made.was_traced = true;
    // As a user would read it from its file, so that what is said of it has the file's lines.
    made.sketch = sketch::parse(print(sketch::design(traced)), desk.function + ".sketch");
    made.review = review(*made.sketch, desk.rules, desk.platform(language), sketch::Arithmetic::kReferences);
    if (review(*made.sketch, desk.rules, desk.platform(language)).first_error() != nullptr)
      made.arithmetic = sketch::Arithmetic::kReferences;
  } catch (const NotSupportedError& refusal) {
    made.refusal = refusal.what();
  }
  made.patterns = route(made.review, read_text_file(desk.task.golden_file()));
  return made;
}

void learn_signature(Desk& desk) try {
  if (desk.task.is_model() && desk.model_new.empty()) (void)trace(desk, sketch::Language::kAscendC);
} catch (const NotSupportedError&) {
  desk.function.clear();  // The sketch's own ModelNew may call it what it likes.
}

sketch::Sketch design_for(eval::Settings settings, sketch::Language language) {
  eval::OpenSuite open(std::move(settings));
  const std::vector<task::Task>& tasks = open.suite().tasks;
  if (tasks.size() != 1) throw InputError(fmt::format("a sketch is for one task, and {} are selected", tasks.size()));
  return sketch::design(trace_symbolically(open, tasks.front(), language_name(language)));
}

}  // namespace cairn::generate

// `cairn sketch`: check, lower and design.
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/command.h"
#include "cli/language_flag.h"
#include "cli/shell_word.h"
#include "cli/task_options.h"
#include "eval/chip_setting.h"
#include "generate/out_folder.h"
#include "generate/records.h"
#include "generate/skills/designer.h"
#include "report/text.h"
#include "sandbox/interrupt.h"
#include "sketch/text.h"

namespace cairn::cli {
namespace {

struct SketchFlags {
  std::vector<fs::path> files;
  sketch::Language language = sketch::Language::kAscendC;
  std::string chip;
  std::string target = "emu";
  fs::path rules;
  fs::path out;
  bool json = false;
  TaskOptions tasks;
};

/// The rules, for the chosen platform.
class Reviewer {
 public:
  explicit Reviewer(const SketchFlags& flags)
      : rules_(sketch::load_rules(flags.rules)),
        chip_(load_chip(eval::resolve_chip_setting(flags.chip))),
        platform_{flags.language, flags.target == "cuda" ? nullptr : &chip_} {}

  [[nodiscard]] sketch::Review review(const sketch::Sketch& of) const { return sketch::review(of, rules_, platform_); }

 private:
  sketch::Rules rules_;
  Chip chip_;
  sketch::Platform platform_;
};

void print_line(std::FILE* stream, std::string_view text) { fmt::print(stream, "{}\n", report::printable(text)); }

void print_review(const sketch::Review& review) {
  for (const sketch::KernelReview& kernel : review.kernels) {
    print_line(stdout, review.file + ": " + generate::describe(kernel));
    for (const sketch::Breach& breach : kernel.breaches) print_line(stdout, review.format(breach));
  }
  print_line(stdout, review.file + (review.first_error() == nullptr ? ": passed" : ": breaks a rule"));
}

ExitCode check(const SketchFlags& flags) {
  const Reviewer reviewer(flags);
  bool breaks_a_rule = false;
  bool is_unreadable = false;
  Json files = Json::array();
  for (const fs::path& file : flags.files) {
    sketch::Review review;
    Json error;
    try {
      review = reviewer.review(sketch::read_sketch(file));
      if (!flags.json) print_review(review);
    } catch (const InputError& mistake) {
      error = mistake.what();
      if (!flags.json) print_line(stderr, mistake.what());
    }
    breaks_a_rule |= review.first_error() != nullptr;
    is_unreadable |= !error.is_null();
    files.push_back({{"file", file.string()},
                     {"passed", error.is_null() && review.first_error() == nullptr},
                     {"error", error},
                     {"kernels", generate::to_json(review)}});
  }
  if (flags.json) {
    const Json all = {{"format_version", 1}, {"passed", !breaks_a_rule && !is_unreadable}, {"files", files}};
    fmt::print("{}\n", dump_json(all, 2));
  }
  if (breaks_a_rule) return ExitCode::kWrongKernel;
  return is_unreadable ? ExitCode::kBadInput : ExitCode::kPassed;
}

ExitCode lower(const SketchFlags& flags) {
  const Reviewer reviewer(flags);
  std::vector<sketch::Sketch> sketches;
  bool breaks_a_rule = false;
  for (const fs::path& file : flags.files) {
    const sketch::Review review = reviewer.review(sketches.emplace_back(sketch::read_sketch(file)));
    for (const sketch::KernelReview& kernel : review.kernels) {
      for (const sketch::Breach& breach : kernel.breaches) print_line(stderr, review.format(breach));
    }
    breaks_a_rule |= review.first_error() != nullptr;
  }
  if (breaks_a_rule) return ExitCode::kWrongKernel;
  generate::OutFolder(flags.out, flags.files).fill(sketch::lower(sketches, flags.language));
  fmt::print("Wrote {}. Check it with\n  cairn eval {} --size small\n", flags.out.string(), as_argument(flags.out));
  return ExitCode::kPassed;
}

ExitCode design(const SketchFlags& flags) {
  sandbox::catch_interrupts();
  fmt::print("{}", print(generate::design_for(flags.tasks.settings(), flags.language)));
  return ExitCode::kPassed;
}

void add_review_flags(CLI::App& command, SketchFlags& flags) {
  command.add_option("FILE", flags.files, "Sketches")->required();
  add_language_flag(command, flags.language);
  command.add_option("--chip", flags.chip, "The chip whose limits hold, by name or file (default: 910B2)");
  command.add_option("--target", flags.target, "With cuda, no chip's limits hold")
      ->check(CLI::IsMember({"emu", "npu", "cuda"}));
  command.add_option("--rules", flags.rules, "Layer-1 rules in place of Cairn's")->type_name("FILE");
}

}  // namespace

Action add_sketch_command(CLI::App& app) {
  const auto flags = std::make_shared<SketchFlags>();
  CLI::App& command = *app.add_subcommand("sketch", "Check a sketch, compile it, or design one for a task");
  command.require_subcommand(1);

  CLI::App* checking = command.add_subcommand("check", "Check syntax, types and the Layer-1 rules");
  add_review_flags(*checking, *flags);
  checking->add_flag("--json", flags->json, "Print JSON");

  CLI::App* lowering = command.add_subcommand("lower", "Compile sketches to one submission");
  add_review_flags(*lowering, *flags);
  lowering->add_option("--out", flags->out, "The submission's folder")->type_name("DIR")->required();

  CLI::App& designing = *command.add_subcommand("design", "Print the designer's sketch for a task");
  flags->tasks.add_operator_flag(designing, /*as_positional=*/true);
  add_language_flag(designing, flags->language);
  flags->tasks.add_suite_flags(designing);
  flags->tasks.add_case_flags(designing);
  flags->tasks.add_worker_flags(designing);

  return [flags, checking, lowering] {
    if (checking->parsed()) return check(*flags);
    return lowering->parsed() ? lower(*flags) : design(*flags);
  };
}

}  // namespace cairn::cli

#include "eval/lint.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/installation.h"
#include "base/json.h"
#include "base/text.h"
#include "eval/chip_setting.h"
#include "eval/confinement.h"
#include "task/suite.h"

namespace cairn::eval {
namespace {

constexpr double kMostSeconds = 600;

/// Runs a command whose last two arguments are to be the files of its request and its reply.
template <class MakeCommand>
Json ask(std::vector<std::string> arguments, const Json& request, const fs::path& folder, MakeCommand make_command) {
  const fs::path request_file = folder / "request.json";
  const fs::path reply_file = folder / "reply.json";
  write_file(request_file, dump_json(request));
  arguments.insert(arguments.end(), {request_file, reply_file});
  const sandbox::Completion done =
      sandbox::run(make_command(std::move(arguments)), sandbox::seconds_from_now(kMostSeconds));
  if (!done.status.succeeded()) {
    throw InternalError(fmt::format("lint's Python {}:\n{}", done.status.describe(), last_lines(done.output, 10)));
  }
  Json reply = Json::parse(read_file(reply_file));
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  return reply;
}

emu::Finding read_finding(const Json& object) {
  const std::optional<emu::Event> event = emu::event_from_json(dump_json(object));
  if (!event || !std::holds_alternative<emu::Finding>(*event)) throw InternalError("lint gave a malformed finding");
  return std::get<emu::Finding>(*event);
}

Json read_schemas(const fs::path& tasks) {
  Json schemas = Json::object();
  for (const task::Task& task : task::load_suite(tasks.empty() ? installation_root() / "tasks" : tasks).tasks) {
    Json& types = schemas[task.schema.function] = Json::object();
    for (const task::Parameter& parameter : task.schema.parameters) types[parameter.name] = parameter.type;
  }
  return schemas;
}

Json analyse(const LintSettings& settings, const Chip& chip) {
  const Json request = {{"paths", settings.paths},
                        {"entries", settings.entries},
                        {"schemas", read_schemas(settings.tasks)},
                        {"rules", installation_root() / "chips" / "triton" / "rules.json"},
                        {"compile", !settings.compiler_python.empty()},
                        {"chip",
                         {{"ub_bytes", chip.ub_bytes},
                          {"l1_bytes", chip.l1_bytes},
                          {"l0c_bytes", chip.l0c_bytes},
                          {"vector_cores", chip.vector_cores},
                          {"cube_cores", chip.cube_cores}}}};
  const TempDir scratch;
  // With -I the user's folder, where this runs, is not on the import path. Nor is Cairn's own, unless it is added.
  const std::string start =
      "import runpy, sys; sys.path.append(sys.argv.pop(1)); "
      "runpy.run_module('cairn.lint', run_name='__main__')";
  const std::vector<std::string> arguments = {find_python().program, "-I", "-c", start,
                                              installation_root().parent_path()};
  return ask(arguments, request, scratch.path(),
             [](std::vector<std::string> all) { return sandbox::Command{.arguments = std::move(all)}; });
}

fs::path find_executable(const char* flag, const fs::path& given) {
  const fs::path path = given.has_parent_path() ? given : sandbox::find_program(given).value_or(given);
  if (!fs::is_regular_file(path) || ::access(path.c_str(), X_OK) != 0) {
    throw InputError(fmt::format("{}: {} is no program", flag, given.string()));
  }
  return fs::absolute(path).lexically_normal();
}

Python describe_compiler_python(const fs::path& given) try {
  return describe_python(find_executable("--compiler-python", given), "");
} catch (const InternalError&) {
  throw InputError(fmt::format("--compiler-python: {} is no Python that runs", given.string()));
}

/// The compiler evaluates the kernels' constant expressions, which are the user's code. It sees none of their files.
void compile(const LintSettings& settings, const Chip& chip, const Json& jobs, LintResult& result) {
  const Python python = describe_compiler_python(settings.compiler_python);
  const TempDir home;
  const sandbox::Mechanism mechanism = sandbox::choose_mechanism(settings.sandbox);
  Confinement confinement = confine_python(python, mechanism, home.path());
  fs::path planner;
  if (!settings.planner.empty()) {
    planner = fs::canonical(find_executable("--bishengir-compile", settings.planner));
    const fs::path programs = planner.parent_path();
    confinement.policy.readable.insert(confinement.policy.readable.end(), {planner, programs.parent_path() / "lib"});
  }
  const Json reply =
      ask({python.program, "-I", installation_root() / "lint" / "real_compiler.py"},
          {{"jobs", jobs}, {"soc_name", chip.soc_name}, {"planner", planner}}, home.path(),
          [&](std::vector<std::string> all) { return confinement.command(std::move(all), home.path()); });

  for (const Json& each : reply.at("results")) {
    Compilation& done = result.compilations.emplace_back(
        Compilation{each.at("kernel"), each.at("file"), each.at("line"), each.at("stage"), each.at("skipped")});
    each.at("guessed").get_to(done.guessed);
    if (!each.at("ub_bytes").is_null()) done.ub_bytes = each["ub_bytes"].get<std::uint64_t>();
    if (each.contains("finding")) result.findings.push_back(read_finding(each["finding"]));
  }
  result.checked.push_back(fmt::format("compilation by {} (sandbox: {})", reply.at("compilers").get<std::string>(),
                                       sandbox::mechanism_name(mechanism)));
}

}  // namespace

std::size_t LintResult::error_count() const {
  return static_cast<std::size_t>(std::ranges::count(findings, emu::Severity::kError, &emu::Finding::severity));
}

LintResult lint(const LintSettings& settings) {
  const Chip chip = load_chip(resolve_chip_setting(settings.chip));
  require_emulated(chip);  // The rules are those of its generation.
  const Json reply = analyse(settings, chip);
  LintResult result{.chip = chip.name};
  for (const Json& finding : reply.at("findings")) result.findings.push_back(read_finding(finding));
  reply.at("checked").get_to(result.checked);
  reply.at("not_checked").get_to(result.not_checked);
  if (!settings.compiler_python.empty()) compile(settings, chip, reply.at("compile_jobs"), result);
  result.not_checked.emplace_back("values, bounds and races, which need a run");
  return result;
}

}  // namespace cairn::eval

// `cairn mcp` and `cairn skill`: the same tools, for a coding agent and for a shell.
#include <fmt/core.h>

#include "base/installation.h"
#include "base/json_schema.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/task_options.h"
#include "mcp/stdio_server.h"
#include "mcp/toolbox.h"
#include "report/text.h"
#include "sandbox/interrupt.h"

namespace cairn::cli {
namespace {

struct SkillFlags {
  TaskOptions tasks;
  std::string name;
  std::vector<std::string> arguments;
  bool json = false;
  bool folder = false;
};

void add_tool_flags(CLI::App& command, TaskOptions& options) {
  eval::Settings& settings = options.given;
  settings.target = "auto";
  settings.case_timeout_seconds = 120;
  command.add_option("--tasks", settings.tasks, "The suite in which names of tasks are sought (default: Cairn's own)")
      ->type_name("DIR");
  options.add_device_flags(command);
  options.add_worker_flags(command);
}

/// Each is KEY=VALUE. A value is text if the tool takes text there, and else JSON; a list of numbers needs no brackets.
Json arguments_for(const Json& tool, const std::vector<std::string>& words) {
  const Json& properties = tool.at("inputSchema").at("properties");
  Json arguments = Json::object();
  for (const std::string& word : words) {
    const std::size_t equals = word.find('=');
    if (equals == std::string::npos) throw InputError(fmt::format("'{}' is not KEY=VALUE, as in task=Softmax", word));
    const std::string key = word.substr(0, equals);
    const std::string value = word.substr(equals + 1);
    const Json type = properties.contains(key) ? properties[key].at("type") : Json("string");
    if (type == "array" && properties[key].at("items").at("type") == "string") {
      arguments[key].push_back(value);
    } else {
      arguments[key] = type == "string"
                           ? Json(value)
                           : parse_json(type == "array" && !value.starts_with('[') ? "[" + value + "]" : value, key);
    }
  }
  return arguments;
}

void print_help(const Json& tool) {
  fmt::print("{}: {}\n", tool["name"].get<std::string>(), tool["description"].get<std::string>());
  std::vector<std::string> keys;
  for (const auto& [key, property] : tool["inputSchema"]["properties"].items()) keys.push_back(key);
  fmt::print("  {}\n", join(keys, ", "));
}

ExitCode run_skill(const SkillFlags& flags) {
  if (flags.folder) {
    fmt::print("{}\n", (installation_root() / "skills").string());
    return ExitCode::kPassed;
  }
  sandbox::catch_interrupts();
  mcp::Toolbox toolbox(flags.tasks.settings(),
                       [](std::string_view step) { fmt::print(stderr, "{}\n", report::printable(step)); });
  std::vector<std::string> names;
  for (const Json& tool : toolbox.tools()) {
    names.push_back(tool["name"]);
    if (flags.name.empty()) print_help(tool);
  }
  if (flags.name.empty()) return ExitCode::kPassed;
  const std::string name = replace_all(flags.name, "-", "_");
  const Json* tool = toolbox.find(name);
  if (tool == nullptr) throw InputError(fmt::format("unknown skill '{}'. {}", flags.name, suggest_name(name, names)));
  mcp::Outcome outcome = toolbox.call(name, arguments_for(*tool, flags.arguments));
  outcome.data["text"] = outcome.text;
  fmt::print("{}\n", flags.json ? dump_json(outcome.data, 2) : report::printable(trim(outcome.text)));
  return outcome.passed ? ExitCode::kPassed : ExitCode::kWrongKernel;
}

}  // namespace

Action add_mcp_command(CLI::App& app) {
  const auto options = std::make_shared<TaskOptions>();
  add_tool_flags(*app.add_subcommand("mcp", "Offer the skills, tasks and knowledge to a coding agent, over stdio"),
                 *options);
  return [options] {
    sandbox::catch_interrupts();
    mcp::serve_stdio(options->settings());
    return ExitCode::kPassed;
  };
}

Action add_skill_command(CLI::App& app) {
  const auto flags = std::make_shared<SkillFlags>();
  CLI::App& command = *app.add_subcommand("skill", "Use one of the tools of `cairn mcp`, or list them");
  command.add_option("NAME", flags->name, "Such as verify");
  command.add_option("KEY=VALUE", flags->arguments, "Its arguments, such as task=Softmax path=kernel.py");
  command.add_flag("--json", flags->json, "Print the typed result");
  command.add_flag("--folder", flags->folder, "Print where the SKILL.md folders are");
  add_tool_flags(command, flags->tasks);
  return [flags] { return run_skill(*flags); };
}

}  // namespace cairn::cli

#include "eval/source_tool.h"

#include "base/error.h"
#include "base/text.h"
#include "eval/python.h"
#include "sandbox/process.h"

namespace cairn::eval {

Json run_source_tool(const Json& request) {
  constexpr double kMostSeconds = 120;
  const Python python = find_python();
  // Not from the user's folder, which -m would put on the import path.
  sandbox::Command command{.arguments = {python.program, "-m", "cairn.model.source", dump_json(request)},
                           .folder = "/usr"};
  command.environment["PYTHONPATH"] = python.import_path;
  const sandbox::Completion done = sandbox::run(command, sandbox::seconds_from_now(kMostSeconds));
  if (!done.status.succeeded()) throw InternalError("cannot rewrite the source:\n" + last_lines(done.output, 10));
  Json reply = Json::parse(split(trim(done.output), '\n').back());
  if (reply.contains("error")) throw InputError(reply["error"].get<std::string>());
  return reply;
}

}  // namespace cairn::eval

#include "server/pages/pages.h"
#include "server/pages/parts.h"
#include "server/views.h"

namespace cairn::server::pages {

std::string tasks(const Call& call) {
  const Json view = views::tasks(call);
  std::map<int, Html> rows;
  for (const Json& one : view["tasks"]) {
    rows[one["level"]] += markup(R"(<tr><th scope="row">{}{}</th><td>{}</td><td class="wide">{}</td></tr>)"
                                 "\n",
                                 {link(address({"tasks", one["name"]}), one["name"]),
                                  one["micro"] == true ? markup(R"( <span class="badge plain">micro</span>)") : Html(),
                                  one["category"], one["description"]});
  }
  Html content = markup("<h1>Tasks <small>{}</small></h1>", {view["tasks"].size()});
  for (const auto& [level, of_level] : rows) {
    const std::string name = level > 0 ? "Level " + std::to_string(level) : "Without a level";
    content += markup(R"(<h2>{}</h2><div class="tasks">{}</div>)",
                      {name, table(name, markup("<th>Operator</th><th>Category</th><th>What it does</th>"), of_level)});
  }
  return layout(call.site, "/tasks", "Tasks", content);
}

std::string task(const Call& call) {
  const Json view = views::task(call);
  Html rows;
  for (const Json& one : view["cases"])
    rows += markup(R"(<tr><th scope="row">{}</th><td class="wide"><code>{}</code></td></tr>)",
                   {one["case_number"], one["inputs"]});
  return layout(call.site, "/tasks", call.names[0],
                markup(R"(<nav class="trail" aria-label="Trail"><a href="/tasks">Tasks</a> / L{} / {}</nav>)"
                       R"(<article>{}</article>{}<h2>Public cases</h2>{})",
                       {view["level"], view["category"], from_markdown(view["specification"].get<std::string>()),
                        log_block("Reference", view["reference"]),
                        table("Public cases", markup("<th>Case</th><th>Inputs</th>"), rows)}));
}

}  // namespace cairn::server::pages

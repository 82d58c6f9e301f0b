#include "base/text.h"
#include "server/pages/pages.h"
#include "server/pages/parts.h"

namespace cairn::server::pages {

std::string form(const Site& site, const http::Request& request, std::string_view problem) {
  const auto text_field = [&](const char* name, const char* label, const char* hint, const Html& more) {
    return markup(
        R"(<div><label for="{}">{}</label><input id="{}" name="{}" value="{}" maxlength="80" placeholder="{}"{}></div>)",
        {name, label, name, name, request.parameter(name), hint, more});
  };
  const auto choice = [&](const char* name, const char* label, const std::vector<std::string>& values) {
    Html options;
    for (const std::string& value : values) options += option(value, value, value == request.parameter(name));
    return values.empty() ? Html()
                          : markup(R"(<div><label for="{}">{}</label><select id="{}" name="{}">{}</select></div>)",
                                   {name, label, name, name, options});
  };
  const Settings& settings = site.settings;
  // The token comes before the file, so that a stranger's upload is not kept.
  return layout(
      site, "/submit", "Submit",
      markup(R"(<h1>Submit</h1>{}
<div class="pair"><form class="card upload" method="post" action="/submit" enctype="multipart/form-data">
<div><label for="token">Token</label><input id="token" name="token" type="password" required autocomplete="off"></div>
{}{}{}{}{}
<div><label for="archive">Archive</label><input id="archive" name="archive" type="file" required></div>
<button>Submit</button></form>
<section><h2>What to send</h2>
<p>A ZIP or a tarball of a folder with <code>build.sh</code> or <code>cann_bench/</code>. It may have {}, and unpack to {}
in {} files. The admin of this leaderboard gives each team a token.</p>
<p>Each operator that it exports is judged on its public cases and on {} hidden ones. Anyone can read the scores, the
compile log and what the public cases print. Only your team and the admin can download the archive.</p>
<h2>From a terminal</h2>
<pre tabindex="0">cairn eval my_submission --hidden 20   # try it first
export CAIRN_TOKEN=...
cairn submit my_submission --server ADDRESS</pre></section></div>)",
             {problem.empty() ? Html() : markup(R"(<p class="notice problem" role="alert">{}</p>)", {problem}),
              text_field("name", "Name", "", markup(" required")),
              text_field("model", "Model", "The language model that wrote it, if one did", {}),
              text_field("agent", "Agent", "The agent or tool that drove it", {}),
              choice("suite", "Suite", site.contest.suites()), choice("chip", "Chip", site.contest.chips()),
              format_bytes(settings.most_upload_bytes), format_bytes(settings.archive.bytes), settings.archive.entries,
              settings.evaluation.selection.hidden_count}));
}

}  // namespace cairn::server::pages

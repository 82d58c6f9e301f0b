#include "server/serve.h"

#include <csignal>

#include "eval/evaluate.h"
#include "sandbox/interrupt.h"
#include "server/gate.h"
#include "server/intake.h"

namespace cairn::server {
namespace {

constexpr unsigned kMostConnectionsOfAddress = 128;

}  // namespace

void serve(Settings settings, const std::function<void(const Opening&)>& opened) {
  settings.title = checked_label("--title", settings.title);
  settings.season = checked_label("--season", settings.season);
  settings.evaluation.target = eval::choose_target(settings.evaluation);
  require_sandbox(settings.evaluation);

  store::Store store(settings.data, store::Store::IfMissing::kCreate);
  const FileLock lock(settings.data / "server.lock", FileLock::Wait::kNo);
  if (!lock.is_held()) throw InputError(settings.data.string() + ": another server is using this folder");
  const Contest contest(settings, store);

  // A write past a limit, or to a reader that has left, must fail and not kill.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, [](int) {});
  sandbox::catch_interrupts();
  Dispatcher dispatcher(settings, contest, store);
  const Site site{settings, contest, store, dispatcher};
  Gate gate(site);
  const bool tells_addresses = settings.requests_a_minute > 0 && !settings.is_behind_proxy;
  const http::Listener listener(
      {settings.host, settings.port, settings.most_upload_bytes, tells_addresses ? kMostConnectionsOfAddress : 0},
      gate.handlers());

  Opening opening{listener.url()};
  if (store::list_tokens(*store.lease()).empty())
    opening.admin_token = store::add_token(*store.lease(), {.team = "admin", .is_admin = true}).at("token");
  opened(opening);
  try {
    while (true) sandbox::sleep_seconds(3600);
  } catch (const sandbox::Interrupted&) {  // NOLINT(bugprone-empty-catch): it is how a server is meant to end.
  }
}

}  // namespace cairn::server

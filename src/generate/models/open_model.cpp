// Choosing the kind of model that the settings ask for.
#include "generate/models/command.h"
#include "generate/models/endpoint.h"
#include "generate/models/model.h"
#include "generate/models/remote.h"
#include "generate/models/retry.h"
#include "sandbox/interrupt.h"

namespace cairn::generate::models {

std::unique_ptr<Model> open_model(const ModelSettings& settings, std::function<void(std::string_view)> announce) {
  if (settings.command.empty())
    return remote_model(find_endpoint(settings), std::move(announce), sandbox::sleep_seconds);
  if (!settings.model.empty() || !settings.url.empty() || !settings.key_variable.empty()) {
    throw InputError("--model-command cannot be combined with --model, --model-url or --key-env");
  }
  sandbox::Environment with_keys = sandbox::current_environment();
  return command_model(settings.command, std::move(with_keys), take_usual_keys());
}

}  // namespace cairn::generate::models

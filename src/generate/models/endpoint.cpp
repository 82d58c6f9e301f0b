#include "generate/models/endpoint.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.h"
#include "sandbox/process.h"

namespace cairn::generate::models {
namespace {

struct Provider {
  std::string_view name;
  const char* own_url;
  const char* url_variable;
  const char* key_variable;
  std::unique_ptr<Dialect> (*dialect)(const http::Url&);
};

constexpr std::array<Provider, 2> kProviders = {{
    {"openai", "https://api.openai.com/v1", "OPENAI_BASE_URL", "OPENAI_API_KEY", openai_dialect},
    {"anthropic", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", "ANTHROPIC_API_KEY", anthropic_dialect},
}};

/// For a --model-url, which must never be sent a provider's key unasked.
constexpr const char* kOwnKeyVariable = "CAIRN_API_KEY";

const Provider& provider_of(const std::string& model) {
  for (const Provider& provider : kProviders) {
    const std::string prefix = std::string(provider.name) + ":";
    if (model.starts_with(prefix) && model.size() > prefix.size()) return provider;
  }
  throw InputError(
      "--model must be openai:NAME or anthropic:NAME. For DeepSeek, Qwen or a local server, "
      "give openai:NAME and --model-url.");
}

/// Short words in capitals. Some keys are valid names too, but none looks like this.
bool looks_like_variable(const std::string& text) {
  constexpr std::size_t kLongestWord = 12;
  const std::vector<std::string> words = split(text, '_');
  return text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_") == std::string::npos &&
         std::all_of(words.begin(), words.end(), [](const std::string& word) { return word.size() <= kLongestWord; });
}

void check_key(const Endpoint& endpoint, bool is_named, bool is_providers_own) {
  if (endpoint.key.empty() && is_named) {
    if (!looks_like_variable(endpoint.key_variable)) {
      throw InputError("--key-env names no variable that is set. It takes a variable's name, not the key itself.");
    }
    throw InputError(fmt::format("--key-env names {}, which is not set or is empty", endpoint.key_variable));
  }
  if (endpoint.key.empty() && is_providers_own) {
    throw InputError(fmt::format("{} needs a key in {}. For another server, give --model-url.", endpoint.url.host,
                                 endpoint.key_variable));
  }
  const auto is_unprintable = [](unsigned char letter) { return letter < ' ' || letter > '~'; };
  if (std::any_of(endpoint.key.begin(), endpoint.key.end(), is_unprintable)) {
    throw InputError(fmt::format("the key in {} holds a control character or is not ASCII", endpoint.key_variable));
  }
}

}  // namespace

Secrets take_usual_keys() {
  Secrets secrets;
  secrets.add(take_from_environment(kOwnKeyVariable));
  for (const Provider& provider : kProviders) secrets.add(take_from_environment(provider.key_variable));
  return secrets;
}

Endpoint find_endpoint(const ModelSettings& settings) {
  const Provider& provider = provider_of(settings.model);
  const bool has_url_flag = !settings.url.empty();
  const std::string given(trim(has_url_flag ? settings.url : sandbox::environment_value(provider.url_variable)));
  const bool is_providers_own = !has_url_flag && given.empty();
  const std::optional<http::Url> url = http::Url::parse(is_providers_own ? provider.own_url : given);
  if (!url) {
    throw InputError(fmt::format("{} must be an http:// or https:// URL, such as http://localhost:8080/v1",
                                 has_url_flag ? "--model-url" : provider.url_variable));
  }

  Endpoint endpoint = {.provider = std::string(provider.name),
                       .model = settings.model.substr(provider.name.size() + 1),
                       .dialect = provider.dialect(*url),
                       .url = *url,
                       .key_variable = settings.key_variable};
  endpoint.url.path = endpoint.dialect->path(url->path);
  if (endpoint.key_variable.empty()) endpoint.key_variable = has_url_flag ? kOwnKeyVariable : provider.key_variable;
  endpoint.key = take_from_environment(endpoint.key_variable);
  (void)take_usual_keys();  // The server never sees the others, so it cannot repeat them.
  check_key(endpoint, !settings.key_variable.empty(), is_providers_own);
  endpoint.secrets.add(endpoint.key);
  for (const std::string& credential : url->credentials()) endpoint.secrets.add(credential);
  return endpoint;
}

}  // namespace cairn::generate::models

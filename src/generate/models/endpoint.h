// Which server the settings mean, and which key it may be given.
#pragma once

#include <memory>
#include <string>

#include "generate/models/dialect.h"
#include "generate/models/secrets.h"

namespace cairn::generate::models {

struct Endpoint {
  std::string provider;
  std::string model;
  std::unique_ptr<Dialect> dialect;
  http::Url url;             ///< With the whole path.
  std::string key;           ///< May be empty.
  std::string key_variable;  ///< Where the key was sought.
  Secrets secrets;
};

/// Takes every variable that usually holds a key out of the environment, used or not.
[[nodiscard]] Secrets take_usual_keys();

/// It connects to nothing. It takes the usual keys and the named one out of the environment. Throws InputError.
[[nodiscard]] Endpoint find_endpoint(const ModelSettings& settings);

}  // namespace cairn::generate::models

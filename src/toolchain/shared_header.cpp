#include "toolchain/shared_header.h"

#include <fmt/core.h>

#include <thread>

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"
#include "sandbox/process.h"
#include "toolchain/toolkit.h"

namespace cairn::toolchain {
namespace {

using sandbox::environment_value;

Json to_json(const HeaderRecipe& recipe) { return {{"flags", recipe.flags}, {"headers", recipe.headers}}; }

}  // namespace

std::string HeaderRecipe::source_text() const {
  const fs::path clang = fs::canonical(find_clang());
  const Json maker = Json::array({clang.string(), fs::last_write_time(clang).time_since_epoch().count(), flags});
  std::string text = fmt::format("// {}\n", dump_json(maker));
  for (const std::string& header : headers) text += fmt::format("#include <{}>\n", header);
  return text;
}

fs::path HeaderRecipe::source_file(const fs::path& shared) const { return shared / digest(source_text()) / "torch.h"; }

fs::path HeaderRecipe::compiled_file(const fs::path& shared) const {
  return source_file(shared).replace_extension(".pch");
}

HeaderRecipe read_header_request(const fs::path& file) {
  const Json request = Json::parse(read_file(file, 64 * kKiB));
  return {request.at("flags").get<std::vector<std::string>>(), request.at("headers").get<std::vector<std::string>>()};
}

std::optional<fs::path> find_shared_header(const HeaderRecipe& recipe, bool is_stale) try {
  const fs::path shared = environment_value(kSharedHeadersVariable);
  if (shared.empty() || !environment_value("CPATH").empty() || !environment_value("CPLUS_INCLUDE_PATH").empty()) {
    return std::nullopt;
  }
  fs::path header = recipe.compiled_file(shared);
  if (const fs::path requests = environment_value(kHeaderRequestsVariable);
      !requests.empty() && (is_stale || !fs::exists(header))) {
    const fs::path request = requests / (digest(recipe.source_text()) + ".json");
    write_file(request, dump_json(to_json(recipe)));
    while (fs::exists(request)) std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  // The digest is not cryptographic, so another submission could have had its own recipe filed under it.
  if (!fs::exists(header) || read_file(recipe.source_file(shared)) != recipe.source_text()) return std::nullopt;
  return header;
} catch (const InputError&) {
  return std::nullopt;
}

}  // namespace cairn::toolchain

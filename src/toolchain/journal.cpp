#include "toolchain/journal.h"

#include <fmt/core.h>

#include "base/digest.h"
#include "base/error.h"
#include "base/json.h"

namespace cairn::toolchain {
namespace {

constexpr int kFormatVersion = 1;

}  // namespace

void record_step(const fs::path& journal, const BuildStep& step) {
  const Json entry = {{"format_version", kFormatVersion},
                      {"folder", step.folder},
                      {"arguments", step.arguments},
                      {"search_paths", step.search_paths},
                      {"sources", step.sources},
                      {"objects", step.objects},
                      {"output", step.output}};
  const std::string name = digest_pieces({step.folder, digest_pieces(step.arguments), step.output});
  write_file(journal / (name + ".json"), dump_json(entry));
}

std::vector<BuildStep> read_journal(const fs::path& journal) {
  std::vector<BuildStep> steps;
  std::error_code missing;
  for (const auto& file : fs::directory_iterator(journal, missing)) {
    try {
      const Json entry = Json::parse(read_file(file));
      if (entry.at("format_version") != kFormatVersion) throw InputError(file.path().string() + ": another version");
      BuildStep& step = steps.emplace_back();
      entry.at("folder").get_to(step.folder);
      entry.at("arguments").get_to(step.arguments);
      entry.at("search_paths").get_to(step.search_paths);
      entry.at("sources").get_to(step.sources);
      entry.at("objects").get_to(step.objects);
      entry.at("output").get_to(step.output);
    } catch (const Json::exception& error) {
      throw InputError(fmt::format("{}: {}", file.path().string(), error.what()));
    }
  }
  return steps;
}

}  // namespace cairn::toolchain

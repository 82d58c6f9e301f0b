#include "emu/check/calls.h"

#include <deque>
#include <map>
#include <mutex>
#include <tuple>

namespace cairn::emu {
namespace {

constexpr CallId kUnknownCall = 1;

struct Table {
  std::mutex mutex;
  std::deque<KernelCall> calls{2, KernelCall{"a call"}};
  std::map<std::tuple<std::uint32_t, std::string, std::string, std::string, bool>, CallId> numbers;
};

Table& table() {
  static Table& one = *new Table();
  return one;
}

CallId number_call(const KernelCall& call) {
  const std::lock_guard lock(table().mutex);
  auto& [mutex, calls, numbers] = table();
  const auto [place, is_new] =
      numbers.try_emplace({call.line, call.name, call.file, call.kernel, call.on_cube_core}, kUnknownCall);
  if (is_new && calls.size() <= UINT16_MAX) {
    place->second = static_cast<CallId>(calls.size());
    calls.push_back(call);
  }
  return place->second;
}

}  // namespace

const KernelCall& call_of(CallId id) {
  const std::lock_guard lock(table().mutex);
  return table().calls[id];
}

void CallNumbers::start_launch(const char* kernel, bool is_tiled, CoreKind kind) {
  on_cube_core_ = kind == CoreKind::kCube;
  is_tiled_ = is_tiled;
  if (kernel_ == kernel) return;
  kernel_ = kernel;
  known_ = {};
}

CallId CallNumbers::of(const char* name, Site site) {
  // Two ways, for the calls that share a line.
  Known* const pair = &known_[site.line * std::size_t{2} % known_.size()];
  for (const Known* known : {pair, pair + 1}) {
    if (known->line == site.line && known->name == name && known->file == site.file) return known->id;
  }
  pair[1] = pair[0];
  pair[0] = {name, site.file, site.line, number_call({name, site.file, site.line, kernel_, is_tiled_, on_cube_core_})};
  return pair[0].id;
}

}  // namespace cairn::emu

#include "emu/host/provenance.h"

#include <algorithm>
#include <tuple>
#include <vector>

namespace cairn::emu {

template <class See>
void Provenance::visit(std::uint64_t begin, std::uint64_t end, const See& see) const {
  sources_.visit(begin, end, [&](std::uint64_t from, std::uint64_t to, std::optional<Source> source) {
    see(from, to, source.value_or(rest_));
  });
}

void Provenance::write(std::uint64_t begin, std::uint64_t end, Source source) {
  was_written = true;
  if (end - begin < bytes_) return sources_.assign(begin, end, source);
  rest_ = source;
  sources_ = {};
}

void Provenance::write_within(std::uint64_t begin, std::uint64_t end, Source source) {
  was_written = true;
  sources_.update(begin, end, [&](std::uint64_t, std::uint64_t, std::optional<Source> old) {
    return std::optional(old.value_or(rest_) == Source::kKernel ? Source::kKernel : source);
  });
}

void Provenance::copy(const Provenance& from, std::uint64_t from_begin, std::uint64_t begin, std::uint64_t bytes) {
  const bool is_whole = bytes == from.bytes_ && bytes == bytes_;
  std::vector<std::tuple<std::uint64_t, std::uint64_t, Source>> pieces;
  from.visit(from_begin, from_begin + bytes, [&](std::uint64_t first, std::uint64_t last, Source source) {
    if (source == Source::kInput && !is_whole) source = Source::kRearranged;
    if (pieces.empty() || std::get<Source>(pieces.back()) != source) pieces.emplace_back(first, last, source);
    std::get<1>(pieces.back()) = last;
  });
  for (const auto& [first, last, source] : pieces) write(first - from_begin + begin, last - from_begin + begin, source);
}

Source Provenance::when_rearranged(std::uint64_t begin, std::uint64_t end) const {
  Source last = Source::kNothing;
  visit(begin, end, [&](std::uint64_t, std::uint64_t, Source source) { last = std::max(last, source); });
  return last == Source::kInput ? Source::kRearranged : last;
}

std::uint64_t Provenance::count(std::uint64_t begin, std::uint64_t end, Source source) const {
  std::uint64_t bytes = 0;
  visit(begin, end,
        [&](std::uint64_t from, std::uint64_t to, Source found) { bytes += found == source ? to - from : 0; });
  return bytes;
}

Writers Provenance::writers(std::uint64_t begin, std::uint64_t end) const {
  Writers writers;
  visit(begin, end, [&](std::uint64_t from, std::uint64_t to, Source source) {
    if (source == Source::kNothing && writers.nothing == 0) writers.first_unwritten = from - begin;
    if (source == Source::kNothing) writers.nothing += to - from;
    if (source == Source::kKernel) writers.kernels += to - from;
    if (source == Source::kUpload) writers.uploads += to - from;
    if (source == Source::kRearranged) writers.rearranged += to - from;
  });
  return writers;
}

}  // namespace cairn::emu

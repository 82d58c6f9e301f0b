// A value for each byte of an allocation, stored as runs within pages. Untouched parts take no memory.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace cairn::emu {

/// Every byte starts as Value(). Ranges are [begin, end), and a callback may see one run in several pieces.
template <class Value>
class RangeMap {
 public:
  /// Calls `see(begin, end, value)`, in order of address.
  template <class See>
  void visit(std::uint64_t begin, std::uint64_t end, const See& see) const {
    for_each_page(begin, end, [&](std::uint64_t number, std::uint32_t from, std::uint32_t to) {
      const std::uint64_t base = number * kPageBytes;
      const Page* page = find_page(number);
      if (page == nullptr || !page->runs) return see(base + from, base + to, page != nullptr ? page->whole : Value());
      for (auto run = run_at(*page->runs, from); from < to; from = run->end, ++run) {
        see(base + from, base + std::min(to, run->end), run->value);
      }
    });
  }

  /// Gives each piece the value that `change(begin, end, old_value)` returns.
  template <class Change>
  void update(std::uint64_t begin, std::uint64_t end, const Change& change) {
    for_each_page(begin, end, [&](std::uint64_t number, std::uint32_t from, std::uint32_t to) {
      const std::uint64_t base = number * kPageBytes;
      Page& page = make_page(number);
      while (from < to) {
        const Run run = page.runs ? *run_at(*page.runs, from) : Run{kPageBytes, page.whole};
        const std::uint32_t piece_end = std::min(to, run.end);
        const Value value = change(base + from, base + piece_end, run.value);
        if (!(value == run.value)) assign_within_run(page, from, piece_end, value);
        from = piece_end;
      }
    });
  }

  void assign(std::uint64_t begin, std::uint64_t end, const Value& value) {
    update(begin, end, [&](std::uint64_t, std::uint64_t, const Value&) { return value; });
  }

 private:
  static constexpr std::uint32_t kPageBytes = 4096;
  static constexpr std::uint64_t kChunkPages = 128;

  struct Run {
    std::uint32_t end;
    Value value;
  };
  using Runs = std::vector<Run>;

  struct Page {
    Value whole{};
    std::unique_ptr<Runs> runs;  ///< Null while `whole` holds for every byte. Neighbours differ.
  };
  using Chunk = std::array<Page, kChunkPages>;

  template <class Work>
  static void for_each_page(std::uint64_t begin, std::uint64_t end, const Work& work) {
    while (begin < end) {
      const std::uint64_t number = begin / kPageBytes;
      const std::uint64_t stop = std::min(end, (number + 1) * kPageBytes);
      work(number, begin % kPageBytes, stop - number * kPageBytes);
      begin = stop;
    }
  }

  static auto run_at(auto& runs, std::uint32_t offset) {
    if (runs[runs.size() - 2].end <= offset) return runs.end() - 1;  // Pages mostly fill from their start.
    return std::upper_bound(runs.begin(), runs.end(), offset,
                            [](std::uint32_t at, const Run& run) { return at < run.end; });
  }

  static void assign_within_run(Page& page, std::uint32_t from, std::uint32_t to, const Value& value) {
    if (to - from == kPageBytes) {
      page.whole = value;
      return;
    }
    const bool is_new = !page.runs;
    if (is_new) {
      page.runs = std::make_unique<Runs>();
      page.runs->reserve(4);
      page.runs->push_back({kPageBytes, page.whole});
    }
    Runs& runs = *page.runs;
    auto run = is_new ? runs.begin() : run_at(runs, from);
    if (from > (run == runs.begin() ? 0 : run[-1].end)) run = runs.insert(run, {from, run->value}) + 1;
    if (run != runs.begin() && run[-1].value == value) {
      run[-1].end = to;
      run = (to == run->end ? runs.erase(run) : run) - 1;
    } else if (to < run->end) {
      run = runs.insert(run, {to, value});
    } else {
      run->value = value;
    }
    if (run + 1 != runs.end() && run[1].value == value) runs.erase(run);
    if (runs.size() == 1) page = {value, nullptr};
  }

  [[nodiscard]] const Page* find_page(std::uint64_t number) const {
    const std::uint64_t chunk = number / kChunkPages;
    return chunk < chunks_.size() && chunks_[chunk] ? &(*chunks_[chunk])[number % kChunkPages] : nullptr;
  }

  Page& make_page(std::uint64_t number) {
    const std::uint64_t chunk = number / kChunkPages;
    if (chunk >= chunks_.size()) chunks_.resize(chunk + 1);
    if (!chunks_[chunk]) chunks_[chunk] = std::make_unique<Chunk>();
    return (*chunks_[chunk])[number % kChunkPages];
  }

  std::vector<std::unique_ptr<Chunk>> chunks_;
};

}  // namespace cairn::emu

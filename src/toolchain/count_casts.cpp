#include "toolchain/count_casts.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "toolchain/tokens.h"

namespace cairn::toolchain {
namespace {

using Position = std::ptrdiff_t;

/// The tokens [begin, end).
struct Range {
  Position begin;
  Position end;
};

struct Cast {
  std::string_view type;
  Range operand;
};

/// What a place takes. An instruction's scalar may be data of 16 or 32 bits, so only a byte is sure to be a count.
enum class Takes { kRepeats, kAnyCount };

class CastFinder {
 public:
  explicit CastFinder(std::string_view source) : source_(source), tokens_(tokenize(source)) {
    for (const char* field : {"blockCount", "blockLen", "srcStride", "dstStride", "srcGap", "dstGap", "repeatTimes",
                              "dstRepStride", "srcRepStride", "src0RepStride", "src1RepStride"}) {
      count_names_[field] = Takes::kAnyCount;
    }
    std::vector<Position> open;
    for (Position at = 0; at < std::ssize(tokens_); ++at) {
      if (text(at) == "(" || text(at) == "{" || text(at) == "[") open.push_back(at);
      if ((text(at) == ")" || text(at) == "}" || text(at) == "]") && !open.empty()) {
        closings_[open.back()] = at;
        open.pop_back();
      }
    }
  }

  std::string mark() {
    for (const auto& [opening, closing] : closings_) visit_list(opening);
    for (Position at = 0; at < std::ssize(tokens_); ++at) {
      if (text(at + 1) != "=" || !count_names_.contains(text(at))) continue;
      consider({at + 2, end_of_expression(at + 2)}, count_names_.at(text(at)));
    }
    std::string marked;
    std::size_t copied = 0;
    for (const auto& [offset, insertion] : insertions_) {
      marked.append(source_.substr(copied, offset - copied)).append(insertion);
      copied = offset;
    }
    return marked.append(source_.substr(copied));
  }

 private:
  [[nodiscard]] std::string_view text(Position at) const {
    return at >= 0 && at < std::ssize(tokens_) ? tokens_[at].text : std::string_view();
  }
  [[nodiscard]] bool is_word(Position at) const { return !text(at).empty() && tokens_[at].kind == Token::Kind::kWord; }

  [[nodiscard]] bool is_bracketed(Range range) const {
    const auto found = closings_.find(range.begin);
    return text(range.begin) == "(" && found != closings_.end() && found->second + 1 == range.end;
  }

  /// `name`, or `a.b->name`.
  [[nodiscard]] bool is_variable(Range range) const {
    Position at = range.begin;
    while (is_word(at) && at + 1 < range.end) {
      const bool has_arrow = text(at + 1) == "-" && text(at + 2) == ">";
      if (!has_arrow && text(at + 1) != ".") return false;
      at += has_arrow ? 3 : 2;
    }
    return is_word(at) && at + 1 == range.end;
  }

  [[nodiscard]] Position end_of_expression(Position at) const {
    for (; !text(at).empty() && std::string_view(",;)}]").find(text(at)) == std::string_view::npos; ++at) {
      if (const auto found = closings_.find(at); found != closings_.end()) at = found->second;
    }
    return at;
  }

  [[nodiscard]] std::vector<Range> items(Position opening) const {
    std::vector<Range> items;
    for (Position at = opening; at == opening || text(at) == ","; at = items.back().end) {
      items.push_back({at + 1, end_of_expression(at + 1)});
    }
    return items;
  }

  /// The word before a bracket, and before any template arguments.
  [[nodiscard]] Position name_before(Position opening) const {
    Position at = opening - 1;
    for (int depth = 0; depth > 0 || text(at) == ">"; --at) {
      if (at < 0 || text(at) == ";") return -1;
      depth += (text(at) == ">" ? 1 : 0) - (text(at) == "<" ? 1 : 0);
    }
    return at;
  }

  /// Padding is data.
  [[nodiscard]] bool names_params(Position at) const {
    return text(at).find("Params") != std::string_view::npos && text(at).find("Pad") == std::string_view::npos;
  }

  void visit_list(Position opening) {
    const Position name = text(opening - 1) == "=" ? opening - 2 : name_before(opening);
    if (!is_word(name) || text(opening) == "[") return;
    const auto is_capitalised = [&](Position at) { return std::isupper(static_cast<unsigned char>(text(at)[0])) != 0; };
    const auto is_params_type = [&](Position at) { return names_params(at) && is_capitalised(at); };
    const std::vector<Range> list = items(opening);
    if (is_params_type(name) || is_params_type(name - 1)) {
      for (const Range item : list) consider(item, Takes::kAnyCount);
      return;
    }
    const bool is_member = text(name - 1) == "." || (text(name - 2) == "-" && text(name - 1) == ">");
    if (text(opening) != "(" || is_member || !is_capitalised(name) || list.size() < 3) return;
    // An instruction: two operands or more come first, and its strides come last.
    const std::size_t end = text(name) == "DataCopyPad" ? 3 : list.size();
    for (std::size_t index = 2; index < end; ++index) {
      if (text(list[index].begin) == "{") {
        for (const Range item : items(list[index].begin)) consider(item, Takes::kAnyCount);
      } else if (index + 1 < list.size()) {
        consider(list[index], Takes::kRepeats);
      }
    }
  }

  /// If the whole of `range` is one cast.
  [[nodiscard]] std::optional<Cast> as_cast(Range range) const {
    const Position at = range.begin;
    const auto inside = [&](Position opening) { return Range{opening + 1, range.end - 1}; };
    if (text(at) == "static_cast" && text(at + 3) == ">" && is_bracketed({at + 4, range.end})) {
      return Cast{text(at + 2), inside(at + 4)};
    }
    if (is_word(at) && is_bracketed({at + 1, range.end})) return Cast{text(at), inside(at + 1)};
    if (text(at) != "(" || text(at + 2) != ")") return std::nullopt;
    if (is_bracketed({at + 3, range.end})) return Cast{text(at + 1), inside(at + 3)};
    return is_variable({at + 3, range.end}) ? std::optional(Cast{text(at + 1), {at + 3, range.end}}) : std::nullopt;
  }

  void consider(Range range, Takes takes) {
    if (is_variable(range)) {
      Takes& known = count_names_[text(range.end - 1)];
      known = std::max(known, takes);
    }
    const std::optional<Cast> cast = as_cast(range);
    if (!cast || cast->operand.begin == cast->operand.end) return;
    const bool is_wider = cast->type == "uint16_t" || cast->type == "uint32_t";
    if (cast->type != "uint8_t" && !(is_wider && takes == Takes::kAnyCount)) return;
    if (!marked_.insert(range.begin).second) return;
    insertions_[text(cast->operand.begin).begin() - source_.begin()] += "CAIRN_FITS(" + std::string(cast->type) + ", ";
    insertions_[text(cast->operand.end - 1).end() - source_.begin()] += ")";
  }

  std::string_view source_;
  std::vector<Token> tokens_;
  std::map<Position, Position> closings_;
  std::map<std::string_view, Takes> count_names_;
  std::set<Position> marked_;
  std::map<std::size_t, std::string> insertions_;
};

}  // namespace

std::string mark_count_casts(std::string_view source) { return CastFinder(source).mark(); }

}  // namespace cairn::toolchain

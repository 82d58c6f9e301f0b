#include "generate/knowledge/knowledge.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/installation.h"
#include "base/sorting.h"
#include "base/text.h"
#include "generate/agent/answer.h"
#include "generate/knowledge/declarations.h"
#include "generate/models/model.h"
#include "generate/source_text.h"

namespace cairn::generate {
namespace {

constexpr int kExample = 5;
constexpr int kLesson = 6;
constexpr std::size_t kMostLessons = 3;

using Notes = std::vector<const Note*>;

std::set<fs::path> entries_of(const fs::path& folder) { return {fs::directory_iterator(folder), {}}; }

bool has(const std::vector<std::string>& names, std::string_view name) { return std::ranges::count(names, name) > 0; }

/// Of "key: a, b; other: c".
std::vector<std::string> values_of(std::string_view tags, std::string_view key) {
  std::vector<std::string> values;
  for (const std::string& tag : split(tags, ';')) {
    if (!trim(tag).starts_with(fmt::format("{}:", key))) continue;
    for (const std::string& value : split(trim(tag).substr(key.size() + 1), ',')) values.emplace_back(trim(value));
  }
  return values;
}

std::string with_figures(std::string text, const Chip& chip) {
  const std::array<std::pair<const char*, std::uint64_t>, 7> figures = {
      {{"@VECTOR_CORES@", chip.vector_cores},
       {"@CUBE_CORES@", chip.cube_cores},
       {"@UB_KIB@", chip.ub_bytes / kKiB},
       {"@L1_KIB@", chip.l1_bytes / kKiB},
       {"@L0C_KIB@", chip.l0c_bytes / kKiB},
       {"@L2_MIB@", chip.l2_bytes / kMiB},
       {"@HBM_GB_PER_S@", static_cast<std::uint64_t>(chip.hbm_bytes_per_second / 1e9)}}};
  for (const auto& [mark, value] : figures) text = replace_all(text, mark, std::to_string(value));
  return replace_all(text, "@CHIP@", chip.name);
}

/// A file's name starts with its level. Each note starts at a heading, which a comment with its tags may follow.
void read_notes(const fs::path& file, const Chip& chip, std::vector<Note>& notes) {
  const std::size_t earlier = notes.size();
  for (const std::string& line : split(with_figures(read_text_file(file), chip), '\n')) {
    if (line.starts_with("## ")) {
      notes.push_back({file.filename().string()[0] - '0', line.substr(3)});
    } else if (line.starts_with("<!--")) {
      const std::string tags = line.substr(4, line.size() - 7);
      notes.back().forms = values_of(tags, "forms");
      notes.back().patterns = values_of(tags, "patterns");
      notes.back().clues = values_of(tags, "when");
    } else if (notes.size() > earlier) {
      notes.back().text += line + "\n";
    }
  }
}

/// Its task's docstring is the title, and a comment there has the patterns. Each form has a folder.
void read_example(const fs::path& folder, std::vector<Note>& notes) {
  const std::string task = read_text_file(folder / "task.py");
  const std::string title = replace_all(first_line(task), "\"\"\"", "");
  const std::size_t model = task.find("class Model");
  const std::string reference(trim(task.substr(model, task.find("\ndef get_") - model)));
  for (const fs::path& form : entries_of(folder)) {
    if (!fs::is_directory(form) || form.filename() == "__pycache__") continue;
    const std::string code = form.filename() == "sketch" ? fenced(read_text_file(form / kSketchFile), "sketch")
                                                         : as_blocks(read_solution(form, sketch::Language::kTriton));
    notes.push_back(
        {kExample,
         fmt::format("Example {}: {}", folder.filename().string(), title),
         fmt::format("For this reference:\n{}this model-written code passes:\n{}", fenced(reference, "text"), code),
         {form.filename()},
         values_of(first_line(task.substr(task.find("patterns:"))), "patterns"),
         {},
         reference});
  }
}

/// It has no reference, so only a search finds it: a prompt for that very operator would hold its answer.
Note operator_note(const fs::path& folder) {
  const Solution solution = read_solution(folder, sketch::Language::kAscendC);
  const std::string name = folder.filename();
  return {kExample,
          fmt::format("Operator {} ({})", name, replace_all(name, "_", " ")),
          "This model-written code passes the suite's task:\n" + as_blocks(solution),
          {solution.sources.empty() ? "sketch" : "ascendc"}};
}

Note note_of(const Lesson& lesson) {
  Note note{
      kLesson,
      "Lesson from an earlier run",
      fmt::format("{}Evidence: {}\n", fenced(clipped(lesson.text, 1500)), clipped(dump_json(lesson.evidence), 300)),
      {lesson.form}};
  (lesson.kind == "repair" ? note.clues : note.patterns)
      .push_back(lesson.kind == "repair" ? lesson.clue : lesson.pattern);
  return note;
}

std::set<std::string> words_of(std::string_view text) {
  std::set<std::string> words;
  for (const Span word : find_words(text)) words.insert(to_lower(word.in(text)));
  return words;
}

/// The signatures of the first few names in the text that Ascend C has.
Note signatures_in(std::string_view text, std::size_t most) {
  Note note{4, "Signatures"};
  std::set<std::string_view> seen;
  for (const Span word : find_words(text)) {
    const std::string found = seen.size() < most && !seen.contains(word.in(text)) ? declarations_of(word.in(text)) : "";
    if (!found.empty() && seen.insert(word.in(text)).second) note.text += fenced(found, "text");
  }
  return note;
}

std::string render(const Note& note) { return fmt::format("## {}\n\n{}\n\n", note.title, trim(note.text)); }

Notes within(const Notes& wanted, std::uint64_t tokens) {
  Notes kept;
  for (const Note* note : wanted) {
    const std::uint64_t cost = models::estimate_tokens(render(*note));
    if (note->text.empty() || cost > tokens || std::ranges::count(kept, note) > 0) continue;
    tokens -= cost;
    kept.push_back(note);
  }
  return kept;
}

std::string render(const Notes& notes) {
  std::string text;
  for (const Note* note : notes) text += render(*note);
  return text;
}

}  // namespace

Knowledge::Knowledge(const Chip& chip, const std::vector<Lesson>& lessons) {
  const fs::path root = installation_root() / "knowledge";
  for (const fs::path& file : entries_of(root / "notes")) read_notes(file, chip, notes_);
  for (const fs::path& folder : entries_of(root / "examples")) read_example(folder, notes_);
  for (const fs::path& folder : entries_of(root / "operators")) notes_.push_back(operator_note(folder));
  std::transform(lessons.rbegin(), lessons.rend(), std::back_inserter(notes_), note_of);
}

Notes Knowledge::nearest_examples(const Query& query, std::size_t count) const {
  const std::set<std::string> wanted = words_of(query.reference);
  const auto nearness = [&](const Note* note) {
    double score = 0;
    for (std::size_t at = 0; at < query.patterns.size(); ++at) {
      if (has(note->patterns, query.patterns[at]))
        score += (note->patterns[0] == query.patterns[at] ? 4.0 : 3.0) / (at + 1);
    }
    const std::set<std::string> own = words_of(note->reference);
    return score + 1.0 * std::ranges::count_if(own, [&](const std::string& word) { return wanted.contains(word); }) /
                       own.size();
  };
  Notes examples;
  for (const Note& note : notes_) {
    if (!note.reference.empty() && has(note.forms, query.form)) examples.push_back(&note);
  }
  sort_stably(examples, nearness, std::greater());
  examples.resize(std::min(count, examples.size()));
  return examples;
}

std::string Knowledge::assemble(const Query& query) const {
  Notes wanted;
  const auto add = [&](int level, bool for_failure = false) {
    std::size_t count = 0;
    for (const Note& note : notes_) {
      const auto is_in_failure = [&](const std::string& clue) { return query.failure.find(clue) != std::string::npos; };
      const bool fits_pattern =
          note.patterns.empty() || std::ranges::find_first_of(note.patterns, query.patterns) != note.patterns.end();
      const bool fits_use =
          for_failure ? std::ranges::any_of(note.clues, is_in_failure) : note.clues.empty() && fits_pattern;
      if (note.level == level && (note.forms.empty() || has(note.forms, query.form)) && fits_use &&
          (level != kLesson || count++ < kMostLessons))
        wanted.push_back(&note);
    }
  };
  const auto add_examples = [&](std::size_t count) {
    std::ranges::copy(nearest_examples(query, count), std::back_inserter(wanted));
  };
  const Note signatures = query.form == "ascendc" ? signatures_in(query.failure, 3) : Note();

  std::uint64_t tokens = query.tokens;
  if (query.purpose == Purpose::kGeneration) {
    for (const int level : {1, 2}) add(level);
    add_examples(1);
    for (const int level : {4, 3, 0, kLesson}) add(level);
    add_examples(2);
  } else if (query.purpose == Purpose::kRepair) {
    tokens /= 2;
    for (const int level : {2, 4, 1, kLesson}) add(level, /*for_failure=*/true);
    wanted.push_back(&signatures);
    if (query.failure.find("build_failed") != std::string::npos) add_examples(1);
    if (query.failure.find("wrong_values") != std::string::npos) add(3);
  } else {
    tokens /= query.purpose == Purpose::kMutation ? 2 : 4;
    for (const int level : {3, kLesson}) add(level);
    add(4);
    if (query.purpose == Purpose::kMutation) add(2);
    if (query.purpose != Purpose::kRewrite) add(0);
  }
  Notes kept = within(wanted, tokens);
  sort_stably(kept, &Note::level);
  return render(kept);
}

std::string Knowledge::search(std::string_view words, std::string_view form, std::uint64_t tokens) const {
  std::map<const Note*, double> scores;
  for (const std::string& word : words_of(words)) {
    std::map<const Note*, double> hits;
    for (const Note& note : notes_) {
      if (!form.empty() && !note.forms.empty() && !has(note.forms, form)) continue;
      if (words_of(note.title + " " + join(note.patterns, " ") + " " + join(note.clues, " ")).contains(word)) {
        hits[&note] = 3;
      } else if (words_of(note.text).contains(word)) {
        hits[&note] = note.level == kExample ? 0.5 : 1;
      }
    }
    for (const auto& [note, weight] : hits) scores[note] += weight / std::sqrt(hits.size());  // Rare words tell more.
  }
  const Note signatures = form.empty() || form == "ascendc" ? signatures_in(words, 6) : Note();
  Notes wanted;
  for (const auto& [note, score] : scores) wanted.push_back(note);
  sort_stably(wanted, [&](const Note* note) { return scores[note]; }, std::greater());
  wanted.resize(std::min<std::size_t>(wanted.size(), 4));
  wanted.insert(wanted.begin(), &signatures);
  return render(within(wanted, tokens));
}

}  // namespace cairn::generate

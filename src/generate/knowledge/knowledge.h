// The knowledge base: notes in five levels, example sketches as the sixth, and lessons from earlier runs.
#pragma once

#include <string>
#include <vector>

#include "chip/chip.h"
#include "generate/knowledge/lessons.h"
#include "generate/solution.h"

namespace cairn::generate {

struct Note {
  int level = 0;  ///< 0 hardware, 1 semantics, 2 invariants, 3 tiling, 4 API, 5 an example, 6 a lesson.
  std::string title;
  std::string text;
  std::vector<std::string> forms;  ///< As Solution::form. Empty, as the next may be: for all.
  std::vector<std::string> patterns;
  std::vector<std::string> clues;  ///< If there are any, it is given only where one of them stands in a failure.
  std::string reference;           ///< Of an example.
};

/// What the text is for. That decides the levels. kRewrite goes with kTuning, for a form that the code may take.
enum class Purpose : std::uint8_t { kGeneration, kMutation, kRepair, kTuning, kRewrite };

struct Query {
  Purpose purpose = Purpose::kGeneration;
  std::string form;
  std::vector<std::string> patterns;
  std::string reference;  ///< The task's, to which examples should be near.
  std::string failure;
  std::uint64_t tokens = 0;  ///< The most for kGeneration. The others get a share of it.
};

class Knowledge {
 public:
  /// Reads Cairn's own, with the chip's figures filled in.
  Knowledge(const Chip& chip, const std::vector<Lesson>& lessons);

  /// Whole notes as Markdown, the most useful first chosen, and then put in the order of their levels.
  [[nodiscard]] std::string assemble(const Query& query) const;
  /// The notes and signatures that have most of the words, within that many tokens. An empty form is any.
  [[nodiscard]] std::string search(std::string_view words, std::string_view form, std::uint64_t tokens) const;
  /// By pattern, and then by the operators that the references share.
  [[nodiscard]] std::vector<const Note*> nearest_examples(const Query& query, std::size_t count) const;

  [[nodiscard]] const std::vector<Note>& notes() const { return notes_; }

 private:
  std::vector<Note> notes_;
};

}  // namespace cairn::generate

// The words of data/dialogue/LANGUAGE.json. Its `requests` are whole phrases, compared without the `padding`
// words; in them `$` stands for any phrase of `last_answer`, and a final `*` for a topic.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/phrasebook.h"

namespace fundqa {

// Something said about the conversation or the tables, and not about their figures.
struct GuideRequest {
  enum class Kind { help, describe, method, sql, restart, dispute };

  Kind kind = Kind::help;
  std::string language;
  std::vector<std::string> topic;  // of `describe`, as plain_words gives it
};

std::optional<GuideRequest> read_guide_request(const std::string& text);

// The folded words of a text, without those such as "please" and "the".
std::vector<std::string> plain_words(const std::string& text, const std::string& language);

// The language's phrasebook, with the forms of its dialogue added.
const Phrasebook& guide_book(const std::string& language);

}  // namespace fundqa

#include "llm/narration.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/privacy.h"
#include "llm/reply.h"
#include "match/reading.h"
#include "verify/listed_words.h"
#include "verify/usage.h"

namespace fundqa {
namespace {

constexpr std::size_t max_rows_shown = 10;

std::string rows_text(const Rows& rows) {
  constexpr std::size_t max_cell_bytes = 100;
  constexpr std::size_t max_columns = 12;
  std::string text;
  for (std::size_t row = 0; row < std::min(rows.cells.size(), max_rows_shown); ++row) {
    for (std::size_t i = 0; i < std::min(rows.columns.size(), max_columns); ++i) {
      text +=
          rows.columns[i].name + ": " + clipped(rows.cells[row][i].value_or("none"), max_cell_bytes) + "; ";
    }
    text += "\n";
  }
  return text;
}

// As numbers_in, with a minus before those that have one. The hyphen of a date or a name is none.
std::vector<std::string> signed_numbers(const std::string& text) {
  std::vector<std::string> numbers;
  for (const std::string& word : split(replace_all(replace_all(text, "−", "-"), "\n", " "), ' ')) {
    const std::size_t minus = word.find('-');
    bool is_negative = minus != std::string::npos && words_of(word.substr(0, minus)).empty();
    for (const std::string& number : numbers_in(word))
      numbers.push_back((std::exchange(is_negative, false) ? "-" : "") + number);
  }
  return numbers;
}

bool has_all_words(const std::string& source, const std::string& text) {
  const std::vector<std::string> known = words_of(source);
  return std::ranges::all_of(
      words_of(text), [&](const std::string& word) { return is_digits(word) || contains(known, word); });
}

// Names, dates and numbers in words, found as in a question. An unknown word with a capital may be a name.
std::string invented_words(const std::string& text, const std::string& source, Catalog& catalog) {
  const Question read = read_question(text, catalog, nullptr);
  for (const Reading& reading : read.readings) {
    for (const Span& span : reading.spans) {
      const bool is_name = span.kind == Span::Kind::name || span.kind == Span::Kind::absent;
      const bool is_fact = span.kind == Span::Kind::number || span.kind == Span::Kind::period ||
                           span.kind == Span::Kind::weekday || span.kind == Span::Kind::quoted ||
                           (span.kind == Span::Kind::unknown && fold(span.text) != span.text);
      if ((is_name && !has_phrase(source, span.text)) || (is_fact && !has_all_words(source, span.text)))
        return span.text;
    }
  }
  return {};
}

// A word or symbol that gives a figure a unit, a scale or a sign. Brackets around a figure are a minus.
std::string invented_unit(const std::string& text, const std::string& source) {
  const std::vector<Token> given = tokenize(source);
  const std::vector<Token> tokens = tokenize(text);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const Token& token = tokens[at];
    const bool opens_figure = at + 1 < tokens.size() && tokens[at + 1].kind == Token::Kind::digits;
    const bool is_mark =
        token.kind == Token::Kind::symbol && !contains(listed_words("punctuation"), token.text);
    const bool ends_word = at > 0 && tokens[at - 1].text == "'";  // "I'm"
    const bool is_unit = is_mark || (token.text == "(" && opens_figure) ||
                         (contains(listed_words("unit_or_sign"), token.text) && !ends_word);
    if (is_unit && std::ranges::count(given, token.text, &Token::text) == 0) return token.text;
  }
  return {};
}

// What the plain sentence states, and a reader would miss: its figures, and the names of the question and
// of the first row.
std::string dropped_words(const std::string& text, const std::string& sentence, const Rows& rows,
                          Catalog& catalog) {
  if (rows.cells.size() <= 1) {
    const Question read = read_question(sentence, catalog, nullptr);
    for (const Span& span : read.readings.front().spans) {
      if ((span.kind == Span::Kind::name || span.kind == Span::Kind::period) &&
          !has_all_words(text, span.text))
        return span.text;
    }
    for (const std::string& number : signed_numbers(sentence)) {
      if (!contains(signed_numbers(text), number)) return number;
    }
  }
  for (std::size_t i = 0; i < rows.columns.size() && !rows.cells.empty(); ++i) {
    std::string cell = rows.cells.front()[i].value_or("");
    if (rows.columns[i].kind == Column::Kind::text && has_phrase(sentence, cell) && !has_phrase(text, cell))
      return cell;
  }
  return {};
}

// Whether the figures follow each other as their rows' names do.
bool keeps_pairs(const std::string& text, const std::string& sentence, const Rows& rows) {
  if (rows.cells.size() < 2 || rows.columns.front().kind != Column::Kind::text) return true;
  const std::vector<std::string> words = words_of(text);
  const std::vector<std::string> numbers = signed_numbers(text);
  const std::vector<std::string> rounded = signed_numbers(sentence);
  std::map<std::ptrdiff_t, std::ptrdiff_t> figure_by_name;  // places in the text
  for (std::size_t row = 0; row < std::min(rows.cells.size(), max_rows_shown); ++row) {
    const std::vector<std::string> own = signed_numbers(rows.cells[row].back().value_or(""));
    if (own.size() != 1 || rows.columns.back().kind != Column::Kind::number) continue;
    const auto whole_part = [](const std::string& number) { return number.substr(0, number.find('.')); };
    const auto figure = std::ranges::find_if(numbers, [&](const std::string& number) {
      return number == own.front() || (number != whole_part(number) && contains(rounded, number) &&
                                       whole_part(number) == whole_part(own.front()));
    });
    const auto name = std::ranges::search(words, words_of(rows.cells[row].front().value_or("")));
    if (figure != numbers.end() && !name.empty())
      figure_by_name[name.begin() - words.begin()] = figure - numbers.begin();
  }
  return std::ranges::is_sorted(figure_by_name, {}, [](const auto& pair) { return pair.second; });
}

}  // namespace

std::string narration_fault(const std::string& text, const std::string& sentence, const Rows& rows,
                            Catalog& catalog) {
  constexpr std::size_t max_bytes = 900;
  if (text.empty() || text.size() > max_bytes) return "It must be one to three sentences.";
  const std::string source = sentence + "\n" + rows_text(rows);
  const std::vector<std::string> given = signed_numbers(source);
  for (const std::string& number : signed_numbers(text)) {
    if (!contains(given, number)) return "The figure " + number + " is not given.";
  }
  if (const std::string words = invented_words(text, source, catalog); !words.empty())
    return "\"" + words + "\" is not given.";
  if (const std::string unit = invented_unit(text, source); !unit.empty())
    return "\"" + unit + "\" adds a unit or a sign.";
  if (const std::string words = dropped_words(text, sentence, rows, catalog); !words.empty())
    return "It leaves out " + words + ".";
  // A sentence that opens with one word and a stop opens with its verdict: "Yes, ...".
  const std::string opening = sentence.substr(0, sentence.find_first_of(",.:"));
  if (opening.find(' ') == std::string::npos && !text.starts_with(opening))
    return "It must start with \"" + opening + "\".";
  return keeps_pairs(text, sentence, rows) ? "" : "A figure stands beside the wrong name.";
}

std::optional<std::string> narrate(const LlmContext& context, const std::string& question,
                                   const std::string& sentence, const Rows& rows) {
  if (context.settings.provider == Provider::none || !context.settings.llm_send_values ||
      holds_private(rows, context.catalog))
    return std::nullopt;
  constexpr int reply_tokens = 256;
  Prompt prompt{prompt_file("narrate.txt"),
                {"Rows:\n" + rows_text(rows) + "Question: " + clipped(question, question.size()) +
                 "\nAnswer: " + sentence},
                object_schema({{"text", type_schema("string")}}),
                reply_tokens};
  try {
    LlmClient client(context.http, context.settings, context.usage);
    for (int attempt = 0; attempt < max_llm_attempts; ++attempt) {
      const std::string reply = client.complete(prompt);
      std::string text(trim(text_at(object_in(reply), "/text")));
      const std::string fault = narration_fault(text, sentence, rows, context.catalog);
      if (fault.empty()) return text;
      prompt.messages.push_back(reply);
      prompt.messages.push_back("Rejected: " + fault + " Write it again.");
    }
  } catch (const Refusal&) {
    return std::nullopt;  // the plain sentence stands
  }
  return std::nullopt;
}

}  // namespace fundqa

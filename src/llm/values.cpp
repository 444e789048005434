#include "llm/values.h"

#include <algorithm>

#include "base/period.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/privacy.h"

namespace fundqa {
namespace {

std::string numbered(std::size_t index) { return "#v" + std::to_string(index + 1) + "#"; }

// Where the quotation that opens at `open` closes; a doubled quote is part of it.
std::size_t closing_quote(const std::string& text, std::size_t open) {
  std::size_t at = text.find(text[open], open + 1);
  while (at != std::string::npos && text[at + 1] == text[open]) at = text.find(text[open], at + 2);
  return std::min(at, text.size());
}

}  // namespace

std::string ValueGate::placeholder(const std::string& value) {
  add_once(withheld_, value);
  return numbered(static_cast<std::size_t>(std::ranges::find(withheld_, value) - withheld_.begin()));
}

std::string ValueGate::literal(const std::string& value, bool is_private) {
  constexpr std::size_t max_bytes = 200;
  // A value that would not survive the trip goes as a placeholder too.
  const bool travels = open_ && !is_private && clipped(value, max_bytes) == trim(value);
  return "'" + (travels ? replace_all(value, "'", "''") : placeholder(value)) + "'";
}

std::string ValueGate::screened(const std::string& text, bool is_private, const std::string& known) {
  if (open_ && !is_private && !looks_private(text)) return text;
  std::string result;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = text.find_first_of("'\"", done)) != std::string::npos;) {
    const std::size_t close = closing_quote(text, open);
    const std::string quoted = replace_all(text.substr(open + 1, close - open - 1), "''", "'");
    const std::optional<Period> period = Period::parse(quoted);
    const bool may_leave = (period && period->is_relative()) || known.find(quoted) != std::string::npos;
    result +=
        text.substr(done, open - done) + text[open] + (may_leave ? quoted : placeholder(quoted)) + text[open];
    done = std::min(close + 1, text.size());
  }
  return result + text.substr(done);
}

void ValueGate::restore(Json& reply) const {
  if (reply.is_structured()) {
    for (Json& member : reply) restore(member);
  }
  if (!reply.is_string()) return;
  std::string text = reply.get<std::string>();
  for (std::size_t i = 0; i < withheld_.size(); ++i) {
    text = replace_all(std::move(text), "\"" + numbered(i) + "\"", quote_identifier(withheld_[i]));
    text = replace_all(std::move(text), numbered(i), replace_all(withheld_[i], "'", "''"));
  }
  reply = text;
}

}  // namespace fundqa

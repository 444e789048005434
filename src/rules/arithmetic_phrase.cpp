#include "rules/arithmetic_phrase.h"

#include <algorithm>
#include <array>

#include "base/text.h"

namespace fundqa::arithmetic {

std::size_t position(const Phrase& phrase, Cues cues) {
  const auto found = std::ranges::find_if(phrase, [&](const Item& item) { return contains(cues, item.cue); });
  return static_cast<std::size_t>(found - phrase.begin());
}

bool has(const Phrase& phrase, Cues cues) { return position(phrase, cues) < phrase.size(); }

bool has_only(const Phrase& phrase, Cues cues) {
  return std::ranges::all_of(phrase,
                             [&](const Item& item) { return is_glue(item) || contains(cues, item.cue); });
}

Phrase before(const Phrase& phrase, std::size_t at) {
  return {phrase.begin(), phrase.begin() + static_cast<std::ptrdiff_t>(std::min(at, phrase.size()))};
}

Phrase after(const Phrase& phrase, std::size_t at) {
  return {phrase.begin() + static_cast<std::ptrdiff_t>(std::min(at + 1, phrase.size())), phrase.end()};
}

Phrase without(Phrase phrase, Cues cues) {
  std::erase_if(phrase, [&](const Item& item) { return contains(cues, item.cue); });
  return phrase;
}

Phrase operator+(Phrase first, const Phrase& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool is_glue(const Item& item) {
  constexpr std::array glue = {Cue::ask,  Cue::also, Cue::be,    Cue::part,    Cue::of,     Cue::from,
                               Cue::to,   Cue::by,   Cue::comma, Cue::between, Cue::open,   Cue::close,
                               Cue::that, Cue::it,   Cue::one,   Cue::those,   Cue::figure, Cue::conjunction};
  return contains(glue, item.cue);
}

bool points_back(const Phrase& phrase) { return has(phrase, {Cue::that, Cue::it, Cue::those}); }

std::vector<std::string> years_in(const Phrase& phrase) {
  std::vector<std::string> years;
  for (const Item& item : phrase) {
    if (item.cue == Cue::year) add_once(years, item.digits);
  }
  return years;
}

Item year_item(const std::string& year) {
  Item item;
  item.cue = Cue::year;
  item.digits = item.typed = year;
  item.stems = {year};
  return item;
}

std::string typed(const Phrase& phrase) {
  std::vector<std::string> parts;
  for (const Item& item : phrase) {
    if (!is_glue(item)) add_once(parts, item.typed);
  }
  return join(parts, " ");
}

}  // namespace fundqa::arithmetic

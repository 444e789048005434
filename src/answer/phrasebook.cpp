#include "answer/phrasebook.h"

#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <map>

#include "base/resources.h"
#include "base/text.h"
#include "plan/functions.h"

namespace fundqa {
namespace {

bool is_decimal_text(const std::string& text) {
  return has_digit(text) && text.find_first_not_of("-.0123456789") == std::string::npos;
}

// Two, but enough for a small figure not to look like zero.
std::size_t decimals_for(const std::string& digits) {
  constexpr std::size_t most_zeros = 8;
  const std::size_t point = digits.find('.');
  const std::size_t first = digits.find_first_of("123456789");
  if (point == std::string::npos || first == std::string::npos || first <= point + 2 ||
      first > point + most_zeros)
    return 2;
  return first - point + 1;
}

}  // namespace

std::string rounded(const std::string& digits, std::size_t decimals) {
  const bool negative = digits.starts_with('-');
  const std::size_t point = std::min(digits.find('.'), digits.size());
  std::string fraction = digits.substr(std::min(point + 1, digits.size()));
  fraction.resize(decimals + 1, '0');
  std::string kept =
      digits.substr(negative ? 1 : 0, point - (negative ? 1 : 0)) + fraction.substr(0, decimals);
  if (fraction.back() >= '5') {
    std::size_t at = kept.size();
    while (at > 0 && kept[at - 1] == '9') kept[--at] = '0';
    if (at == 0) {
      kept.insert(0, "1");
    } else {
      ++kept[at - 1];
    }
  }
  const bool is_zero = kept.find_first_not_of('0') == std::string::npos;
  if (decimals > 0) kept.insert(kept.size() - decimals, ".");
  return (negative && !is_zero ? "-" : "") + kept;
}

std::string without_padding(std::string digits) {
  if (digits.find('.') == std::string::npos || !is_decimal_text(digits)) return digits;
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

std::string capitalized(std::string text) {
  icu::UnicodeString letters = icu::UnicodeString::fromUTF8(text);
  if (letters.isEmpty() != 0) return text;
  letters.replace(0, letters.moveIndex32(0, 1), u_toupper(letters.char32At(0)));
  text.clear();
  return letters.toUTF8String(text);
}

const Phrasebook& Phrasebook::of(const std::string& language) {
  static std::map<std::string, Phrasebook> books;
  if (const auto known = books.find(language); known != books.end()) return known->second;
  const auto file = resources().find("sentences/" + language + ".json");
  if (file == resources().end()) return of("en");
  Json forms = parse_json(resources().at("sentences/en.json"));
  if (language != "en") forms.update(parse_json(file->second));
  return books.try_emplace(language, language, forms).first->second;
}

Phrasebook::Phrasebook(std::string language, const Json& forms)
    : language_(std::move(language)),
      months_(forms.at("months").get<std::vector<std::string>>()),
      months_in_dates_(forms.at("months_in_dates").get<std::vector<std::string>>()),
      weekdays_(forms.at("weekdays").get<std::vector<std::string>>()) {
  for (const Json& pair : forms.at("endings")) endings_.emplace_back(pair.at(0), pair.at(1));
  for (const auto& form : forms.items()) {
    if (form.value().is_string()) forms_[form.key()] = form.value().get<std::string>();
  }
}

std::string Phrasebook::say(const std::string& form, const std::vector<std::string>& parts) const {
  const std::string& pattern = forms_.at(form);
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '{') {
      text += pattern[at];
      continue;
    }
    const char mark = pattern.at(at + 1);
    const std::string part = mark == '*' ? list(parts) : parts.at(static_cast<std::size_t>(mark - '0'));
    if (part.empty() && text.ends_with(' ')) text.pop_back();
    text += part;
    at += 2;
  }
  return text;
}

std::string Phrasebook::list(std::vector<std::string> items, const std::string& last_form) const {
  if (items.size() < 2) return join(items, "");
  const std::string last = items.back();
  items.pop_back();
  return say(last_form, {join(items, ", "), last});
}

std::string Phrasebook::plural(const std::string& noun) const {
  for (const auto& [one, many] : endings_) {
    if (one.empty() && noun.ends_with(many)) break;
    if (noun.ends_with(one)) return noun.substr(0, noun.size() - one.size()) + many;
  }
  return noun;
}

std::string Phrasebook::singular(const std::string& noun) const {
  for (const auto& [one, many] : endings_) {
    if (noun.ends_with(many)) return noun.substr(0, noun.size() - many.size()) + one;
  }
  return noun;
}

std::string Phrasebook::exact_number(const std::string& digits) const {
  if (!is_decimal_text(digits)) return digits;
  const std::size_t point = std::min(digits.find('.'), digits.size());
  std::string whole = digits.substr(0, point);
  const std::size_t sign = digits.starts_with('-') ? 1 : 0;
  for (std::size_t at = point; at > sign + 3; at -= 3) whole.insert(at - 3, forms_.at("thousands_separator"));
  return point == digits.size() ? whole : whole + forms_.at("decimal_point") + digits.substr(point + 1);
}

std::string Phrasebook::with_unit(const std::string& number, const std::string& unit) const {
  if (unit.empty() || unit == "%") return number + unit;
  if (has("unit." + unit)) return number + " " + say("unit." + unit);
  // "$ millions" is said as $5 millions.
  const std::string sign = unit.substr(0, unit.find(' '));
  if (sign != "$" && sign != "€" && sign != "£" && sign != "¥") return number + " " + unit;
  const std::size_t minus = number.starts_with('-') ? 1 : 0;
  return number.substr(0, minus) + sign + number.substr(minus) + singular(unit.substr(sign.size()));
}

std::string Phrasebook::day(Date date) const {
  return say("time.day",
             {std::to_string(day_of(date)), months_in_dates_.at(static_cast<std::size_t>(month_of(date) - 1)),
              std::to_string(year_of(date))});
}

std::string Phrasebook::calendar_unit(Date start, Grain grain) const {
  std::string year = std::to_string(year_of(start));
  switch (grain) {
    case Grain::day:
      return day(start);
    case Grain::week:
      return say("time.week", {day(start)});
    case Grain::month:
      return say("time.month", {months_.at(static_cast<std::size_t>(month_of(start) - 1)), year});
    case Grain::quarter:
      return say("time.quarter", {std::to_string((month_of(start) + 2) / 3), year});
    case Grain::year:
      break;
  }
  return year;
}

std::string Phrasebook::period(const Period& period, Date now) const {
  const DateRange dates = period.dates(now);
  if (!dates.last) return say("period.from", {day(dates.first.value())});
  if (!dates.first) return say("period.to", {day(*dates.last)});
  if (dates.first == dates.last) return say("period.day", {day(*dates.first)});
  if (!period.is_single()) return say("period.range", {day(*dates.first), day(*dates.last)});
  return say("period.unit",
             {calendar_unit(*dates.first, period.from->grain), day(*dates.first), day(*dates.last)});
}

std::string Phrasebook::value(const Cell& cell, const Traits& traits) const {
  if (!cell) return say("null");
  const std::string& text = *cell;
  if (traits.type == FieldType::boolean) return say(text == "true" ? "true" : "false");
  if (traits.calendar == "hour") return say("time.hour", {text});
  if (traits.calendar == "month_of_year") return months_.at(std::stoul(text) - 1);
  const auto weekday = std::ranges::find(weekday_names(), text);
  if (traits.calendar == "weekday" && weekday != weekday_names().end()) {
    return weekdays_.at(static_cast<std::size_t>(weekday - weekday_names().begin()));
  }
  if (const std::optional<Date> date = traits.is_temporal() ? parse_date(text) : std::nullopt) {
    constexpr std::size_t clock_start = 11;
    const std::string clock = text.size() > clock_start ? " " + text.substr(clock_start, 5) : "";
    return calendar_unit(*date, traits.grain().value_or(Grain::day)) + clock;
  }
  const bool is_label = traits.grain() || (traits.field != nullptr && traits.field->role != Role::measure);
  if (!traits.is_numeric() || is_label || !is_decimal_text(text)) return text;
  return with_unit(
      exact_number(traits.type == FieldType::integer ? rounded(text, 0) : rounded(text, decimals_for(text))),
      traits.unit);
}

}  // namespace fundqa

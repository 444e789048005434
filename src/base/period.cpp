#include "base/period.h"

#include "base/text.h"

namespace fundqa {
namespace {

std::optional<CalendarUnit> fixed_unit(Grain grain, const std::string& iso) {
  const std::optional<Date> day = iso.size() == 10 ? parse_date(iso) : std::nullopt;
  if (!day) return std::nullopt;
  return CalendarUnit{grain, start_of(*day, grain), 0};
}

std::optional<CalendarUnit> parse_unit(const std::string& text) {
  const std::size_t sign = text.find_first_of("+-");
  if (const std::optional<Grain> grain = parse_grain(text.substr(0, sign))) {
    if (sign == std::string::npos) return CalendarUnit{*grain, std::nullopt, 0};
    const std::string count = text.substr(sign + 1);
    const std::size_t max_digits = *grain == Grain::year ? 3 : 4;  // stays within the calendar
    if (!is_digits(count) || count.size() > max_digits) return std::nullopt;
    return CalendarUnit{*grain, std::nullopt, std::stoi(text.substr(sign))};
  }
  if (text.size() == 4) return fixed_unit(Grain::year, text + "-01-01");
  if (text.size() == 7 && text.substr(4, 2) == "-q" && text[6] >= '1' && text[6] <= '4') {
    const std::string month = std::string("01040710").substr(static_cast<std::size_t>(text[6] - '1') * 2, 2);
    return fixed_unit(Grain::quarter, text.substr(0, 5) + month + "-01");
  }
  if (text.size() == 7) return fixed_unit(Grain::month, text + "-01");
  if (text.ends_with("/week")) return fixed_unit(Grain::week, text.substr(0, text.size() - 5));
  return fixed_unit(Grain::day, text);
}

std::string unit_text(const CalendarUnit& unit) {
  if (!unit.start) {
    const std::string offset = (unit.offset > 0 ? "+" : "") + std::to_string(unit.offset);
    return std::string(grain_name(unit.grain)) + (unit.offset == 0 ? "" : offset);
  }
  std::string iso = iso_date(*unit.start);
  switch (unit.grain) {
    case Grain::year:
      return iso.substr(0, 4);
    case Grain::quarter:
      return iso.substr(0, 5) + "Q" + std::to_string((month_of(*unit.start) + 2) / 3);
    case Grain::month:
      return iso.substr(0, 7);
    case Grain::week:
      return iso + "/week";
    case Grain::day:
      break;
  }
  return iso;
}

}  // namespace

Date CalendarUnit::first_day(Date now) const {
  return start ? *start : advance(start_of(now, grain), grain, offset);
}

Period Period::of(Grain grain, Date day) {
  const CalendarUnit unit{grain, start_of(day, grain), 0};
  return {unit, unit};
}

Period Period::relative(Grain grain, int offset) {
  const CalendarUnit unit{grain, std::nullopt, offset};
  return {unit, unit};
}

std::optional<Period> Period::parse(std::string_view text) {
  const std::string folded = fold(trim(text));
  const std::size_t dots = folded.find("..");
  const std::string from = folded.substr(0, dots);
  const std::string to = dots == std::string::npos ? from : folded.substr(dots + 2);
  const Period period{parse_unit(from), parse_unit(to)};
  const bool malformed = (!from.empty() && !period.from) || (!to.empty() && !period.to);
  if (malformed || (!period.from && !period.to)) return std::nullopt;
  return period;
}

std::string Period::text() const {
  if (from && is_single()) return unit_text(*from);
  return (from ? unit_text(*from) : "") + ".." + (to ? unit_text(*to) : "");
}

DateRange Period::dates(Date now) const {
  DateRange range;
  if (from) range.first = from->first_day(now);
  if (to) range.last = advance(to->first_day(now), to->grain, 1) - std::chrono::days(1);
  return range;
}

Period Period::shifted(Grain grain, int count, Date now) const {
  Period moved = *this;
  for (std::optional<CalendarUnit>* end : {&moved.from, &moved.to}) {
    if (!*end) continue;
    CalendarUnit& unit = **end;
    if (!unit.start && unit.grain == grain) {
      unit.offset += count;
    } else {
      unit = {unit.grain, start_of(advance(unit.first_day(now), grain, count), unit.grain), 0};
    }
  }
  return moved;
}

}  // namespace fundqa

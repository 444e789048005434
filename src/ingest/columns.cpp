#include "ingest/columns.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/text.h"
#include "ingest/appending.h"
#include "ingest/names.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_indexes = 16;
constexpr std::size_t max_indexed_bytes = 200;  // longer text is prose, not a name
constexpr std::size_t max_btree_bytes = 1300;   // so that two fit in an entry

std::string about(const FileColumn& column, const Sighting& cell) {
  return about_cell(cell.line, column.name, cell.text);
}

std::string type_option(const FileColumn& column, const std::string& type) {
  return R"({"types": {")" + column.name + R"(": ")" + type + "\"}}";
}

Error no_such_column(const std::string& option, const std::string& name,
                     const std::vector<FileColumn>& columns) {
  std::vector<std::string> names;
  for (const FileColumn& column : columns) names.push_back(column.name);
  return {"22023", "option \"" + option + "\" names " + excerpt(name) + ", which is not a column of the file",
          "Its columns are " + join(names, ", ") + "."};
}

class SchemaDecider {
 public:
  SchemaDecider(const Survey& survey, const Options& options, const Precedent& precedent)
      : survey_(survey), options_(options), precedent_(precedent) {}

  Schema decide() {
    name_columns();
    schema_.names_currencies = std::ranges::any_of(schema_.columns, [&](const FileColumn& column) {
      return evidence(column).texts && header_has(column.header, vocabulary().currency_header);
    });
    std::map<std::string, ColumnType> given;
    for (const auto& [name, type] : options_.types) given[find("types", name).name] = type;
    for (FileColumn& column : schema_.columns) {
      column.type_is_given = given.contains(column.name);
      column.type = column.type_is_given ? given.at(column.name) : type_of(column);
    }
    for (FileColumn& column : schema_.columns) {
      if (is_numeric(column.type)) settle_numbers(column);
      if (is_temporal(column.type)) settle_dates(column);
      if (evidence(column).rounded) {
        schema_.warnings.push_back(
            about(column, evidence(column).rounded) +
            " has lost its last digits, as when a spreadsheet saves a long number; if it is an id, "
            "different ones may now be equal");
      }
      column.has_long_cell = column.type == ColumnType::text && evidence(column).longest > max_btree_bytes;
    }
    choose_indexes();
    settle_titles();
    return std::move(schema_);
  }

 private:
  [[nodiscard]] const Evidence& evidence(const FileColumn& column) const {
    return column.is_added() ? of_sections_[column.position] : survey_.columns[column.position];
  }

  // Options and tables from before a header's rows were joined know its columns by its own line alone.
  [[nodiscard]] std::vector<std::string> header_names() const {
    const Header& header = survey_.layout.header;
    std::vector<std::string> joined = column_names(header.cells);
    if (header.lines.size() < 2) return joined;
    std::vector<std::string> own = header.own_cells;
    own.resize(joined.size());
    own = column_names(own);
    std::vector<std::string> known = options_.indexes.value_or(WordList{});
    known.insert(known.end(), precedent_.columns.begin(), precedent_.columns.end());
    for (const auto& [name, type] : options_.types) known.push_back(name);
    for (const auto& [name, renamed] : options_.names) known.push_back(name);
    for (const std::string& name : column_names(known)) {
      if (contains(own, name) && !contains(joined, name)) return own;
    }
    return joined;
  }

  void add_sections(std::vector<std::string> taken) {
    for (const Labels& labels : survey_.sections) {
      taken.push_back(unused_name(of_sections_.empty() ? "section" : "subsection", taken));
      schema_.columns.push_back({.position = of_sections_.size(), .name = taken.back(), .labels = labels});
      Evidence& cells = of_sections_.emplace_back();
      Value value;
      for (const Label& label : labels) {
        value.read(label.text, options_);
        cells.add(value, label.line);
      }
    }
  }

  void settle_titles() {
    schema_.titles = survey_.layout.titles;
    if (!schema_.date_order)
      schema_.date_order = options_.date_order ? options_.date_order : schema_.titles.date_order();
    if (precedent_.appending) reconcile_units(schema_, survey_, precedent_);
    tell_snapshots_apart(schema_, survey_, precedent_);
  }

  FileColumn& find(const std::string& option, const std::string& name) {
    auto found = std::ranges::find(schema_.columns, name, &FileColumn::name);
    if (found == schema_.columns.end()) found = std::ranges::find(schema_.columns, name, &FileColumn::header);
    if (found == schema_.columns.end()) throw no_such_column(option, name, schema_.columns);
    return *found;
  }

  void name_columns() {
    const std::vector<std::string>& headers = survey_.layout.header.cells;
    const std::vector<std::string> names = header_names();
    for (std::size_t at = 0; at < headers.size(); ++at) {
      if (headers[at].empty() && survey_.columns[at].filled() == 0) continue;
      FileColumn& column = schema_.columns.emplace_back();
      column.position = at;
      column.header = headers[at];
      column.name = names[at];
    }
    if (schema_.columns.empty()) throw Error("22P04", "the file has no rows of data");
    add_sections(names);
    // All are found before any is renamed, so that two may swap their names.
    std::vector<std::pair<FileColumn*, std::string>> renamed;
    for (const auto& [from, to] : options_.names) renamed.emplace_back(&find("names", from), to);
    for (const auto& [column, to] : renamed) column->name = column_names({to}).front();
    for (const auto& [column, to] : renamed) {
      if (std::ranges::count(schema_.columns, column->name, &FileColumn::name) > 1) {
        throw Error("22023", "option \"names\" gives two columns the name " + excerpt(column->name));
      }
    }
  }

  ColumnType type_of(FileColumn& column) {
    const auto earlier = precedent_.types.find(column.name);
    const bool is_new = earlier == precedent_.types.end();
    if (is_new || earlier->second != ColumnType::text) note_strays(column);
    if (is_new) return guess_type(column);
    const Evidence& cells = evidence(column);
    if (is_numeric(earlier->second) && mixed_unit(cells) != nullptr) {
      throw Error("22P02",
                  about(column, *mixed_unit(cells)) + " is not in " + cells.unit + " like the others");
    }
    if (earlier->second == ColumnType::bigint && cells.leading_zero) {
      throw Error("22P02", about(column, cells.leading_zero) + " would lose its zeros in a column of numbers",
                  "", "Change the table's column to text first.");
    }
    if (earlier->second == ColumnType::date && cells.has_time && cells.zoned) {
      throw Error("22007", about(column, cells.zoned) + " has a time zone, but the table's column holds days",
                  "", "Change the table's column to timestamptz first.");
    }
    return earlier->second == ColumnType::date && cells.has_time ? ColumnType::timestamp : earlier->second;
  }

  // One odd cell in a hundred must not cost a table its dates or its quantities.
  void note_strays(FileColumn& column) {
    const Evidence& cells = evidence(column);
    if (!cells.texts || 100 * cells.texts.count > cells.filled() || column.is_added() || holds_codes(column))
      return;
    const std::uint64_t others = cells.filled() - cells.texts.count;
    const bool of_dates = cells.moments.count == others && !cells.months.cells && !cells.year_first;
    const bool of_figures = cells.numbers.count == others && cells.marked == cells.texts.count &&
                            !cells.leading_zero && header_has(column.header, vocabulary().amount_header);
    column.has_strays = of_dates || of_figures;
    if (!column.has_strays) return;
    const std::string more =
        cells.texts.count > 1 ? " (like " + std::to_string(cells.texts.count - 1) + " more)" : "";
    schema_.warnings.push_back(
        about(column, cells.texts) + more +
        (of_dates ? " is not a date, and was read as null" : " was read without its last character"));
  }

  // The cells that decide a column's type.
  [[nodiscard]] std::uint64_t telling_cells(const FileColumn& column) const {
    return evidence(column).filled() - (column.has_strays ? evidence(column).texts.count : 0);
  }

  // 202406 may be an id or an amount, unless its header says otherwise or it leads a file's rows with none.
  [[nodiscard]] bool holds_compact_months(const FileColumn& column) const {
    const Evidence& cells = evidence(column);
    const Vocabulary& words = vocabulary();
    if (cells.compact_months < cells.filled()) return false;
    if (column.header.empty()) return column.position == 0 && cells.compact_months > 2;
    return (header_ends_with(column.header, words.date_header) ||
            header_ends_with(column.header, words.month_header)) &&
           std::ranges::none_of(survey_.columns,
                                [](const Evidence& other) { return static_cast<bool>(other.moments); });
  }

  // A number that could not be added to the others: another currency, or 0.12 among percentages.
  // Currencies may differ where a column names each row's, as they do in a file without signs.
  [[nodiscard]] const Sighting* mixed_unit(const Evidence& cells) const {
    const bool currencies = cells.unit != "%" && !cells.other_unit.text.ends_with('%');
    if (cells.other_unit && !(currencies && schema_.names_currencies)) {
      return &cells.other_unit;
    }
    return cells.unit == "%" && cells.unitless ? &cells.unitless : nullptr;
  }

  ColumnType guess_type(const FileColumn& column) {
    const Evidence& cells = evidence(column);
    const std::uint64_t filled = telling_cells(column);
    if (filled == 0) return ColumnType::text;
    if (cells.booleans.count == filled) return ColumnType::boolean;
    if (column.is_added()) {
      const bool plain_dates = cells.moments.count == filled && !cells.short_years.dates;
      return plain_dates ? ColumnType::date : ColumnType::text;
    }
    if (holds_codes(column)) return ColumnType::text;
    if (holds_compact_months(column) || holds_months(column)) return ColumnType::date;
    if (holds_dates(column)) {
      // A midnight with an offset is that place's day, whatever zone reads it.
      if (cells.zoned && (cells.has_time || cells.moments.count < 3)) return ColumnType::timestamptz;
      return cells.has_time ? ColumnType::timestamp : ColumnType::date;
    }
    if (cells.leading_zero && !cells.point_only && !cells.comma_only) return ColumnType::text;
    if (cells.numbers.count + (has_suffixes(column) ? cells.suffixed : 0) < filled) {
      explain_text(column);
      return ColumnType::text;
    }
    if (holds_lists(column)) {
      schema_.warnings.push_back(about(column, cells.comma_only) +
                                 " may be a list, so the column is text; the option " +
                                 type_option(column, "numeric") + " reads a decimal comma");
      return ColumnType::text;
    }
    if (const Sighting* odd = mixed_unit(cells)) {
      stays_text(column, *odd, "is not in " + cells.unit + " like the others");
      return ColumnType::text;
    }
    explain_numbers(column);
    return ColumnType::bigint;  // until settle_numbers sees a fraction
  }

  // Digits that name a thing: a CUSIP, a sort code such as 20-10-15, an id too long for a bigint.
  [[nodiscard]] bool holds_codes(const FileColumn& column) const {
    const Evidence& cells = evidence(column);
    const Vocabulary& words = vocabulary();
    if (cells.plain == cells.filled() && !cells.integers_with_point) return true;
    if (is_one_of(column.header, words.code_header)) return true;
    const bool ends_as_id = header_ends_with(column.header, words.id_header);
    if ((cells.rounded || cells.scaled || cells.months.cells) && ends_as_id) return true;
    if (cells.moments) return ends_as_id && !header_has(column.header, words.date_header);
    return cells.integers_with_point && cells.unit.empty() &&
           (header_ends_with(column.header, words.code_header) ||
            (ends_as_id && header_has(column.header, words.code_header)));
  }

  bool holds_months(const FileColumn& column) {
    const Evidence& cells = evidence(column);
    const Months& months = cells.months;
    if (!months.cells || months.cells.count + cells.moments.count < cells.filled() || cells.has_time)
      return false;
    // Beside a date, a quarter is only its label.
    if (months.quarters)
      return months.cells.count == cells.filled() &&
             std::ranges::none_of(survey_.columns,
                                  [](const Evidence& other) { return static_cast<bool>(other.moments); });
    const bool named_month = header_has(column.header, vocabulary().month_header);
    if (months.may_be_spans && (months.year_changes > 0 || !named_month)) return false;
    if (!months.may_be_days || months.year_changes <= months.month_changes || named_month) return true;
    schema_.warnings.push_back(about(column, months.cells) +
                               " may be a day with no year, so the column is text; the option " +
                               type_option(column, "date") + " reads it as a month");
    return false;
  }

  // Whether 3M is three million here, and no company or tenor.
  [[nodiscard]] bool has_suffixes(const FileColumn& column) const {
    const Evidence& cells = evidence(column);
    constexpr unsigned thousands_and_millions = (1U << 3U) | (1U << 6U);
    return cells.scaled || (cells.scales & thousands_and_millions) == thousands_and_millions ||
           header_has(column.header, vocabulary().amount_header);
  }

  // 4,11 among whole numbers, in a file that gives no other sign of decimal commas.
  [[nodiscard]] bool holds_lists(const FileColumn& column) const {
    const Evidence& cells = evidence(column);
    if (options_.decimal_mark || !cells.comma_only || cells.lists < cells.comma_only.count) return false;
    if (header_has(column.header, vocabulary().amount_header) || cells.point_only || cells.either_mark)
      return false;
    const auto has_commas = [](const Evidence& other) {
      return other.holds_figures() && other.lists < other.comma_only.count;
    };
    return survey_.layout.dialect.delimiter == ',' && std::ranges::none_of(survey_.columns, has_commas);
  }

  // Warns where numbers stand for dates.
  void explain_numbers(const FileColumn& column) {
    const Evidence& cells = evidence(column);
    if (!header_ends_with(column.header, vocabulary().date_header)) return;
    const double mean = cells.sum / static_cast<double>(cells.numbers.count);
    const bool serial_days = mean > 30'000 && mean < 60'000;  // 1982 to 2064, as a spreadsheet counts
    if (!serial_days && cells.compact_dates == 0) return;
    schema_.warnings.push_back(about(column, cells.numbers) + " was loaded as a number; the option " +
                               type_option(column, cells.integers_with_point ? "date" : "timestamp") +
                               " reads it as a date");
  }

  [[nodiscard]] bool holds_dates(const FileColumn& column) const {
    const Evidence& cells = evidence(column);
    if (cells.moments.count + cells.compact_dates < telling_cells(column)) return false;
    if (cells.year_first && options_.date_order != DateOrder::ymd) return false;
    if (cells.moments || header_has(column.header, vocabulary().date_header)) return true;
    return cells.compact_dates > 1 && !header_has(column.header, vocabulary().id_header);
  }

  // Warns where the header or most of the cells promise something else.
  void explain_text(const FileColumn& column) {
    const Evidence& cells = evidence(column);
    const auto first_of = [&](const Sighting& other) -> const Sighting& {
      if (cells.texts) return cells.texts;
      return other ? other : cells.booleans ? cells.booleans : cells.year_first;
    };
    const bool named_date =
        header_has(column.header, vocabulary().date_header) && has_digit(cells.texts.text);
    if (cells.months.cells.count == cells.texts.count && cells.texts && !cells.numbers) return;
    if (cells.moments.count * 2 >= cells.filled() || named_date) {
      stays_text(column, first_of(cells.numbers), "is not a date");
    } else if (cells.numbers.count * 2 >= cells.filled() &&
               !header_has(column.header, vocabulary().id_header)) {
      stays_text(column, first_of(cells.moments), "is not a number");
    }
  }

  void stays_text(const FileColumn& column, const Sighting& cell, const std::string& why) {
    schema_.warnings.push_back(about(column, cell) + " " + why + ", so the column is text");
  }

  // Whether a column of the right kind shows the thing.
  [[nodiscard]] bool any_shows(bool (*kind)(ColumnType), Sighting Evidence::*thing) const {
    return std::ranges::any_of(schema_.columns, [&](const FileColumn& column) {
      return kind(column.type) && static_cast<bool>(evidence(column).*thing);
    });
  }

  void settle_numbers(FileColumn& column) {
    const Evidence& cells = evidence(column);
    column.mark = mark_of(column);
    settle_unit(column);
    if (cells.failed_formulas)
      schema_.warnings.push_back(about(column, cells.failed_formulas) + " was read as null");
    if (cells.point_only || cells.comma_only || cells.either_mark) schema_.decimal_mark = column.mark;
    const bool integers =
        cells.suffixed == 0 &&
        (column.mark == DecimalMark::point ? cells.integers_with_point : cells.integers_with_comma);
    const bool is_amount = !cells.unit.empty() && !precedent_.types.contains(column.name);
    if (!column.type_is_given && (!integers || is_amount)) column.type = ColumnType::numeric;
  }

  void settle_unit(FileColumn& column) {
    const Evidence& cells = evidence(column);
    if (column.is_added()) return;
    column.unit = survey_.layout.header.units[column.position];
    if (column.unit.name.empty() && column.unit.scale == 0) column.unit = unit_in_header(column.header);
    if (cells.scaled || cells.suffixed > 0) column.unit.scale = 0;
    if (cells.unit.empty()) return;
    const std::string stated = column.unit.name.empty() ? survey_.layout.titles.unit.name : column.unit.name;
    column.unit.name.clear();
    if (cells.other_unit) {
      schema_.warnings.push_back(about(column, cells.other_unit) + " is not in " + cells.unit +
                                 " like the others, so a sum of the column mixes units");
    } else if (cells.unitless && !may_be_same_unit(cells.unit, stated)) {
      schema_.warnings.push_back(about(column, cells.unitless) + " has no unit, though other cells are in " +
                                 cells.unit + "; the column gets none, and its sum may mix units");
    } else {
      column.unit.name = cells.unit;
    }
  }

  DecimalMark mark_of(const FileColumn& column) {
    if (options_.decimal_mark) return *options_.decimal_mark;
    const Evidence& cells = evidence(column);
    bool point = static_cast<bool>(cells.point_only);
    bool comma = static_cast<bool>(cells.comma_only);
    if (point && comma && !cells.either_mark) {
      schema_.warnings.push_back(about(column, cells.comma_only) + " has a decimal comma and " +
                                 excerpt(cells.point_only.text) +
                                 " a decimal point; each was read by its own");
    }
    // A workbook's own numbers have a point, whatever its text cells have.
    if (survey_.layout.dialect.sheet && cells.either_mark.count > cells.comma_only.count) point = true;
    if (!point && !comma) {
      point = any_shows(is_numeric, &Evidence::point_only);
      comma = any_shows(is_numeric, &Evidence::comma_only);
      // Semicolons are the habit of countries where the point separates thousands.
      if (point && !comma && survey_.layout.dialect.delimiter == ';' &&
          contains(cells.either_mark.text, '.')) {
        schema_.warnings.push_back(about(column, cells.either_mark) +
                                   " was read with a decimal point, as other columns have; the option "
                                   "\"decimal_mark\" changes that");
      }
    }
    if (point != comma || !cells.either_mark)
      return comma && !point ? DecimalMark::comma : DecimalMark::point;
    if (!point && precedent_.decimal_mark) return *precedent_.decimal_mark;
    if (!point && survey_.layout.dialect.delimiter == ',') {
      if (contains(cells.either_mark.text, ',')) {
        schema_.warnings.push_back(
            about(column, cells.either_mark) +
            " was read with a thousands separator; the option \"decimal_mark\" changes that");
      }
      return DecimalMark::point;
    }
    throw Error("22P02",
                about(column, cells.either_mark) + " could have a decimal mark or a thousands separator", "",
                R"(Give the option {"decimal_mark": "."} or {"decimal_mark": ","}.)");
  }

  void settle_dates(FileColumn& column) {
    const Evidence& cells = evidence(column);
    if (column.type == ColumnType::timestamptz && cells.unzoned && !column.type_is_given) {
      throw Error(
          "22007", about(column, cells.unzoned) + " has no time zone, though others have", "",
          "The option " + type_option(column, "timestamptz") + " reads it in the session's time zone.");
    }
    if (cells.second_date) {
      schema_.warnings.push_back(about(column, cells.second_date) + " holds two dates; the first was taken");
    }
    if (const Sighting& old = cells.last_century ? cells.last_century : cells.months.last_century) {
      schema_.warnings.push_back(about(column, old) +
                                 " has a two-digit year, which was read as before 2000; the option " +
                                 type_option(column, "text") + " keeps it as written");
    }
    if (!cells.day_first && !cells.month_first && !cells.either_order && !options_.date_order) return;
    column.order = order_of(column);
    schema_.date_order = column.order;
  }

  [[nodiscard]] bool year_may_lead(const FileColumn& column) const {
    return evidence(column).short_years.year_seems_to_lead() &&
           std::ranges::all_of(schema_.columns, [&](const FileColumn& each) {
             return !is_temporal(each.type) || evidence(each).short_years.year_may_lead;
           });
  }

  // The orders that the dates in the titles and the footer need.
  [[nodiscard]] std::set<DateOrder> orders_around() const {
    WordList lines = survey_.layout.titles.lines;
    for (const Skipped& run : survey_.skipped) {
      if (run.reason == "note") lines.push_back(run.text);
    }
    std::set<DateOrder> orders;
    for (std::string& line : lines) {
      std::ranges::replace_if(
          line, [](char c) { return !is_digit(c) && c != '/'; }, ' ');
      for (const std::string& word : split(line, ' ')) {
        const std::optional<Moment> moment = read_moment(word);
        if (!moment || moment->order || moment->parts[2] < 1000) continue;
        if (!moment->date(DateOrder::mdy)) orders.insert(DateOrder::dmy);
        if (!moment->date(DateOrder::dmy)) orders.insert(DateOrder::mdy);
      }
    }
    return orders;
  }

  // Dollars alone may be Australia's, where the day comes first. Files from elsewhere have ISINs or SEDOLs.
  [[nodiscard]] bool is_from_united_states() const {
    const auto has_header = [&](const WordList& words) {
      return std::ranges::any_of(schema_.columns,
                                 [&](const FileColumn& each) { return header_has(each.header, words); });
    };
    const auto in_dollars = [&](const FileColumn& each) {
      return evidence(each).unit == "$" || contains(each.header, '$');
    };
    return has_header({"cusip"}) && !has_header({"isin", "sedol"}) &&
           std::ranges::any_of(schema_.columns, in_dollars);
  }

  std::optional<DateOrder> order_of_file(const FileColumn& column) {
    const std::set<DateOrder> shown = orders_around();
    if (shown.size() > 1 || (shown.empty() && !is_from_united_states())) return std::nullopt;
    const DateOrder order = shown.empty() ? DateOrder::mdy : *shown.begin();
    schema_.warnings.push_back(about(column, evidence(column).either_order) + " was read as " +
                               std::string(order_name(order)) +
                               (shown.empty() ? ", since the file has CUSIPs and dollars"
                                              : ", like a date above or below the table") +
                               "; the option \"date_order\" changes that");
    return order;
  }

  DateOrder order_of(const FileColumn& column) {
    if (options_.date_order) return *options_.date_order;
    const Evidence& cells = evidence(column);
    if (cells.day_first && cells.month_first) {
      throw Error(
          "22007",
          about(column, cells.month_first) + " has the month first, but " + excerpt(cells.day_first.text) +
              " on line " + std::to_string(cells.day_first.line) + " has the day first",
          "",
          "Correct the dates, or keep them as written with the option " + type_option(column, "text") + ".");
    }
    if (year_may_lead(column) && precedent_.date_order) return *precedent_.date_order;
    if (year_may_lead(column)) {
      throw Error("22007", about(column, cells.short_years.dates) + " could have the year first or last", "",
                  R"(Give the option "date_order" as "ymd", "dmy" or "mdy".)");
    }
    if (cells.day_first || cells.month_first) return cells.day_first ? DateOrder::dmy : DateOrder::mdy;
    const bool day_first = any_shows(is_temporal, &Evidence::day_first);
    const bool month_first = any_shows(is_temporal, &Evidence::month_first);
    if (day_first != month_first) return day_first ? DateOrder::dmy : DateOrder::mdy;
    if (!day_first && cells.dotted) return DateOrder::dmy;
    if (!day_first && precedent_.date_order) {
      schema_.warnings.push_back(about(column, cells.either_order) + " was read as " +
                                 std::string(order_name(*precedent_.date_order)) +
                                 ", like the table's earlier file");
      return *precedent_.date_order;
    }
    if (const std::optional<DateOrder> order = day_first ? std::nullopt : order_of_file(column))
      return *order;
    throw Error("22007", about(column, cells.either_order) + " could have the day or the month first",
                "No date in the file settles it.",
                R"(Give the option {"date_order": "dmy"} or {"date_order": "mdy"}.)");
  }

  // What questions filter by: times, names and ids.
  void choose_indexes() {
    if (options_.indexes) {
      for (const std::string& name : *options_.indexes) find("indexes", name).indexed = true;
      return;
    }
    std::size_t count = 0;
    for (FileColumn& column : schema_.columns) {
      const Evidence& cells = evidence(column);
      const bool name = column.type == ColumnType::text && cells.longest <= max_indexed_bytes;
      const bool id = column.type == ColumnType::bigint && header_has(column.header, vocabulary().id_header);
      column.indexed =
          cells.filled() > 0 && (is_temporal(column.type) || name || id) && ++count <= max_indexes;
    }
  }

  const Survey& survey_;
  const Options& options_;
  const Precedent& precedent_;
  Schema schema_;
  std::vector<Evidence> of_sections_;
};

}  // namespace

Schema decide_schema(const Survey& survey, const Options& options, const Precedent& precedent) {
  return SchemaDecider(survey, options, precedent).decide();
}

std::string about_cell(std::uint64_t line, const std::string& column, std::string_view cell) {
  return "line " + std::to_string(line) + ", column \"" + column + "\": " + excerpt(cell);
}

}  // namespace fundqa::ingest

#include "ingest/options.h"

#include <algorithm>
#include <array>
#include <limits>

#include "base/error.h"
#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::array<std::string_view, 7> type_names = {"text", "bigint",    "numeric",    "boolean",
                                                        "date", "timestamp", "timestamptz"};

// The value of one option, read as what that option takes.
struct OptionValue {
  const std::string& key;
  const Json& json;

  void require(bool ok, const std::string& expected) const {
    if (ok) return;
    throw Error("22023",
                "invalid value for option \"" + key + "\": " + std::string(clip(json_text(json), 80)), "",
                "It takes " + expected + ".");
  }

  [[nodiscard]] std::string text() const { return json.is_string() ? json.get<std::string>() : ""; }

  [[nodiscard]] std::vector<std::string> texts() const {
    require(json.is_array() && std::ranges::all_of(json, &Json::is_string), "an array of strings");
    return json.get<std::vector<std::string>>();
  }

  [[nodiscard]] std::map<std::string, std::string> by_column() const {
    require(json.is_object() && std::ranges::all_of(json, &Json::is_string),
            "an object with a string for each column");
    return json.get<std::map<std::string, std::string>>();
  }

  [[nodiscard]] char delimiter() const {
    const std::string given = text() == "tab" || text() == "\\t" ? "\t" : text();
    require(given.size() == 1 && !contains(std::string_view("\"\r\n\0", 4), given[0]),
            R"(one character, such as ";" or "\t")");
    return given[0];
  }

  [[nodiscard]] std::map<std::string, ColumnType> types() const {
    std::map<std::string, ColumnType> types;
    for (const auto& [column, name] : by_column()) {
      const std::optional<ColumnType> type = parse_type(name);
      require(type.has_value(), "the types " + join({type_names.begin(), type_names.end()}, ", "));
      types[column] = type.value_or(ColumnType::text);
    }
    return types;
  }

  [[nodiscard]] Choice choice() const {
    require(!text().empty() || (json.is_number_unsigned() && json != 0), "a name, or a number from 1");
    return {text(), json.is_string() ? 0 : json.get<std::uint64_t>()};
  }

  // The first line and the last.
  [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> header_lines() const {
    if (json.is_number_unsigned()) return {json.get<std::uint64_t>(), json.get<std::uint64_t>()};
    const std::vector<std::string> ends = split(text(), '-');
    const auto is_line = [](const std::string& digits) { return is_digits(digits) && digits.size() < 18; };
    const bool is_range = ends.size() == 2 && std::ranges::all_of(ends, is_line);
    const std::uint64_t first = is_range ? std::stoull(ends[0]) : 0;
    const std::uint64_t last = is_range ? std::stoull(ends[1]) : 0;
    require(first > 0 && first <= last && last - first < 3,
            R"(a line number, a range of up to three lines such as "4-5", or 0 if there is no header)");
    return {first, last};
  }

  [[nodiscard]] Lines lines() const {
    const std::string expected = R"(an array of line numbers and ranges, such as [3, "10-12", "40-"])";
    require(json.is_array(), expected);
    const auto number = [&](const std::string& digits) {
      require(is_digits(digits) && digits.size() < 18, expected);
      return std::stoull(digits);
    };
    Lines lines;
    for (const Json& item : json) {
      const std::string run = item.is_string() ? item.get<std::string>() : json_text(item);
      const std::size_t dash = run.find('-');
      const std::string last = dash == std::string::npos ? run : run.substr(dash + 1);
      lines.runs.emplace_back(number(run.substr(0, dash)),
                              last.empty() ? std::numeric_limits<std::uint64_t>::max() : number(last));
    }
    return lines;
  }
};

void set_option(Options& options, const OptionValue& value) {
  if (value.key == "encoding") {
    value.require(!value.text().empty() && value.text().find_first_of("/\\.,") == std::string::npos,
                  R"(a name such as "windows-1251")");
    options.encoding = value.text();
  } else if (value.key == "delimiter") {
    options.delimiter = value.delimiter();
  } else if (value.key == "header_line") {
    const auto [first, last] = value.header_lines();
    options.header_line = last;
    options.header_lines_above = last - first;
  } else if (value.key == "decimal_mark") {
    value.require(value.text() == "." || value.text() == ",", R"("." or ",")");
    options.decimal_mark = static_cast<DecimalMark>(value.text()[0]);
  } else if (value.key == "date_order") {
    options.date_order = parse_order(fold(value.text()));
    value.require(options.date_order.has_value(), R"("dmy", "mdy" or "ymd")");
  } else if (value.key == "nulls") {
    options.nulls = value.texts();
    for (std::string& word : *options.nulls) std::ranges::transform(word, word.begin(), ascii_lower);
  } else if (value.key == "names") {
    options.names = value.by_column();
  } else if (value.key == "types") {
    options.types = value.types();
  } else if (value.key == "indexes") {
    options.indexes = value.texts();
  } else if (value.key == "skip_lines") {
    options.skip_lines = value.lines();
  } else if (value.key == "keep_lines") {
    options.keep_lines = value.lines();
  } else if (value.key == "sheet") {
    options.sheet = value.choice();
  } else if (value.key == "table") {
    options.table = value.choice();
  } else if (value.key == "skip_existing") {
    value.require(value.json.is_boolean(), "true or false");
    options.skip_existing = value.json.get<bool>();
  } else {
    throw Error("22023", "unknown option " + excerpt(value.key), "",
                "The options are sheet, table, encoding, delimiter, header_line, decimal_mark, date_order, "
                "nulls, names, "
                "types, indexes, skip_lines, keep_lines and skip_existing.");
  }
}

}  // namespace

std::string_view type_name(ColumnType type) { return type_names.at(static_cast<std::size_t>(type)); }

std::optional<ColumnType> parse_type(std::string_view name) {
  const auto* found = std::ranges::find(type_names, name);
  if (found == type_names.end()) return std::nullopt;
  return static_cast<ColumnType>(found - type_names.begin());
}

bool Lines::has(std::uint64_t line) const {
  return std::ranges::any_of(runs, [&](const auto& run) { return run.first <= line && line <= run.second; });
}

bool Choice::picks(std::size_t its_number, std::string_view its_name) const {
  return number == 0 ? fold(strip(name)) == fold(strip(its_name)) : number == its_number;
}

std::string Choice::text() const { return number == 0 ? excerpt(name) : std::to_string(number); }

Options parse_options(const Json& json) {
  if (!json.is_object()) throw Error("22023", "options must be a JSON object");
  Options options;
  for (const auto& [key, value] : json.items()) set_option(options, {key, value});
  return options;
}

}  // namespace fundqa::ingest

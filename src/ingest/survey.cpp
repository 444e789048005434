#include "ingest/survey.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "ingest/records.h"
#include "ingest/totals.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_skipped_runs = 200;

std::string on_line(std::uint64_t line) { return "line " + std::to_string(line); }

Error unclear_line(std::uint64_t line, const std::string& problem, std::string_view text) {
  const std::string list = "[" + std::to_string(line) + "]}";
  return {"22P04", on_line(line) + " " + problem, "It reads " + excerpt(text) + ".",
          "Leave it out with the option {\"skip_lines\": " + list +
              ", or load it with {\"keep_lines\": " + list + "."};
}

// How a line compares with the data rows above it.
struct Fit {
  std::size_t filled = 0;
  std::size_t fits = 0;     // figures under figures
  std::size_t misfits = 0;  // text under figures
  bool has_gap = false;     // it lacks what every row above has
  std::string_view first;   // filled cell
};

bool is_prose(std::string_view text) {
  return text.ends_with(':') || text.find(": ") != std::string_view::npos || text.starts_with('*') ||
         text.starts_with('#') || text.starts_with("©") || std::ranges::count(text, ' ') >= 6;
}

class Surveyor {
 public:
  Surveyor(Layout layout, const Options& options) : options_(options), row_(layout.headers.size()) {
    survey_.layout = std::move(layout);
    survey_.columns.resize(row_.size());
    named_ = row_.size();
    while (survey_.layout.header_line != 0 && named_ > 1 && headers()[named_ - 1].empty()) --named_;
  }

  void add(const Record& record) {
    const char* reason = record.line == survey_.layout.header_line ? nullptr : reason_to_skip(record);
    const bool data = reason == nullptr && record.line != survey_.layout.header_line;
    survey_.is_data.push_back(data);
    if (data) add_row(record);
    if (reason != nullptr) skip(record, reason);
    after_break_ = reason != nullptr;
  }

  Survey finish() {
    if (survey_.rows == 0) throw Error("22P04", "the file has no rows of data");
    check_short_rows();
    check_first_row();
    if (doubtful_total_) {
      warn(doubtful_total_, "was left out as a total, though it is not the sum of the rows above");
    }
    if (inner_notes_) warn(inner_notes_, "was left out as a note between the rows");
    return std::move(survey_);
  }

 private:
  [[nodiscard]] const std::vector<std::string>& headers() const { return survey_.layout.headers; }

  // Null for a row of data, whose cells are then in row_.
  const char* reason_to_skip(const Record& record) {
    if (std::ranges::all_of(record.cells, &std::string_view::empty)) return "blank";
    if (record.line < survey_.layout.header_line) return "above the header";
    if (options_.skip_lines.has(record.line)) return "skip_lines";
    const Fit fit = read_row(record);
    if (options_.keep_lines.has(record.line)) return nullptr;
    if (repeats_header(record)) return "repeated header";

    const TotalFinder::Verdict verdict = totals_.judge(row_, survey_.columns, fit.has_gap);
    if (verdict == TotalFinder::Verdict::total) return "total";
    if (verdict == TotalFinder::Verdict::doubtful) {
      doubtful_total_.add(record.line, record.text);
      return "total";
    }
    if (is_note(record, fit)) {
      notes_.add(record.line, record.text);
      return "note";
    }
    check_row(record, fit);
    return nullptr;
  }

  Fit read_row(const Record& record) {
    Fit fit;
    for (std::size_t at = 0; at < row_.size(); ++at) {
      row_[at] = read_value(at < record.cells.size() ? record.cells[at] : std::string_view(), options_);
      const Value& value = row_[at];
      const Evidence& column = survey_.columns[at];
      if (!value.text.empty() && fit.filled++ == 0) fit.first = value.text;
      if (value.is_empty()) {
        fit.has_gap = fit.has_gap || (column.empty == 0 && survey_.rows > 0);
      } else if (column.holds_figures()) {
        const bool alike = (value.number && column.numbers) || (value.moment && column.moments);
        ++(alike ? fit.fits : fit.misfits);
      }
    }
    return fit;
  }

  [[nodiscard]] bool repeats_header(const Record& record) const {
    return survey_.layout.header_line != 0 && record.cells.size() >= named_ &&
           std::equal(headers().begin(), headers().begin() + static_cast<std::ptrdiff_t>(named_),
                      record.cells.begin());
  }

  // A footer, a section's title or the like: a cell or two that do not fit the table.
  [[nodiscard]] bool is_note(const Record& record, const Fit& fit) const {
    const bool cut_short = record.cells.size() < named_;
    if (named_ == 1) return fit.misfits > 0 && (after_break_ || is_prose(fit.first));
    // Unquoted commas may split a footer's sentence into several cells.
    const bool sentence = fit.fits == 0 && is_prose(record.text) && (after_break_ || cut_short) &&
                          (cut_short || fit.misfits > 0) && record.text.find(", ") != std::string_view::npos;
    if (sentence) return true;
    if (fit.filled > 2 || (fit.filled == 2 && named_ < 3)) return false;
    if (!fit.has_gap && !cut_short && survey_.rows > 0 && fit.misfits == 0) return false;
    if (fit.misfits > 0 && fit.fits == 0) return true;
    if (fit.fits > 0) return fit.first.ends_with(':') || (after_break_ && cut_short);
    if (std::ranges::any_of(row_, &Value::is_figure) && survey_.rows == 0) return false;
    const bool ragged = static_cast<bool>(short_rows_);
    return is_prose(fit.first) || (after_break_ && fit.has_gap) || (cut_short && fit.filled == 1 && !ragged);
  }

  void check_row(const Record& record, const Fit& fit) {
    const bool overflows =
        record.cells.size() > row_.size() &&
        !std::ranges::all_of(std::span(record.cells).subspan(row_.size()), &std::string_view::empty);
    if (overflows) {
      throw Error("22P04", on_line(record.line) + " " + cell_count(record),
                  "It reads " + excerpt(record.text) + ".",
                  "Quote any cell that holds the delimiter, correct the option \"delimiter\" or "
                  "\"header_line\", or leave the line out with {\"skip_lines\": [" +
                      std::to_string(record.line) + "]}.");
    }
    if (after_break_ && fit.misfits > 1 && fit.fits == 0) {
      throw Error("22P04", on_line(record.line) + " seems to start another table",
                  "It reads " + excerpt(record.text) + ".",
                  "Load one table at a time: {\"skip_lines\": [\"" + std::to_string(record.line) +
                      "-\"]} takes the first, and {\"header_line\": " + std::to_string(record.line) +
                      "} the next.");
    }
    if (survey_.rows == 0) usual_cells_ = record.cells.size();
    const bool irregular = record.cells.size() != usual_cells_ && record.cells.size() != row_.size();
    if (irregular && fit.misfits > 0) throw unclear_line(record.line, cell_count(record), record.text);
    if (record.cells.size() < named_) {
      if (!record.terminated && !short_rows_) {
        throw unclear_line(record.line, "ends early: the file may have been cut off", record.text);
      }
      short_rows_.add(record.line, record.text);
    } else if (record.cells.back().empty()) {
      writes_empty_cells_ = true;
    }
  }

  [[nodiscard]] std::string cell_count(const Record& record) const {
    return "has " + std::to_string(record.cells.size()) + " cells, but the header has " +
           std::to_string(row_.size());
  }

  void add_row(const Record& record) {
    if (doubtful_total_) {
      throw unclear_line(doubtful_total_.line, "is labelled as a total, but is not the sum of the rows above",
                         doubtful_total_.text);
    }
    if (notes_) {
      const std::uint64_t count = inner_notes_.count + notes_.count;
      if (!inner_notes_) inner_notes_ = notes_;
      inner_notes_.count = count;
      notes_ = {};
    }
    if (survey_.rows++ == 0) first_row_.add(record.line, record.text);
    for (std::size_t at = 0; at < row_.size(); ++at) survey_.columns[at].add(row_[at], record.line);
  }

  void skip(const Record& record, const std::string& reason) {
    std::vector<Skipped>& runs = survey_.skipped;
    if (after_break_ && runs.back().reason == reason) {
      runs.back().last_line = record.line;
      return;
    }
    if (runs.size() == max_skipped_runs) runs.erase(runs.begin() + max_skipped_runs / 2);
    runs.push_back(
        {record.line, record.line, reason, reason == "blank" ? "" : std::string(clip(record.text, 80))});
  }

  // Some programs leave out the empty cells that end a row. Where others are written, a cell is missing.
  void check_short_rows() {
    if (!short_rows_) return;
    if (writes_empty_cells_) {
      throw unclear_line(short_rows_.line, "has fewer cells than the header", short_rows_.text);
    }
    warn(short_rows_, "has fewer cells than the header, so its last columns are null");
  }

  // A line of units, or the header's second line, would turn every column of figures into text.
  void check_first_row() const {
    const auto spoiled = std::ranges::count_if(survey_.columns, [&](const Evidence& column) {
      return column.texts.count == 1 && column.texts.line == first_row_.line && column.filled() > 2;
    });
    if (spoiled > 1 && !options_.keep_lines.has(first_row_.line)) {
      throw unclear_line(first_row_.line, "has text where the other rows have figures", first_row_.text);
    }
  }

  void warn(const Sighting& lines, const std::string& what) {
    const std::string more = lines.count > 1 ? " (and " + std::to_string(lines.count - 1) + " more)" : "";
    survey_.warnings.push_back(on_line(lines.line) + more + " " + what + ": " + excerpt(lines.text));
  }

  const Options& options_;
  Survey survey_;
  std::vector<Value> row_;
  std::size_t named_ = 0;  // the columns up to the last that has a header
  std::size_t usual_cells_ = 0;
  TotalFinder totals_;
  bool after_break_ = false;  // the line before was skipped
  bool writes_empty_cells_ = false;
  Sighting first_row_;
  Sighting short_rows_;
  Sighting doubtful_total_;
  Sighting notes_;  // since the last row of data: the footer, unless another row follows
  Sighting inner_notes_;
};

}  // namespace

Survey survey_file(Source& source, Layout layout, const Options& options) {
  RecordReader reader(source, layout.encoding, layout.delimiter);
  Surveyor surveyor(std::move(layout), options);
  while (const Record* record = reader.next()) surveyor.add(*record);
  return surveyor.finish();
}

}  // namespace fundqa::ingest

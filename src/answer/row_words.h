#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "check/phrasebook.h"

namespace fundqa {

// A result as words: each row is its labels and its figures.
class RowWords {
 public:
  struct Heading {
    std::string words;
    ValueType traits;
    bool is_label = false;
    bool is_silent = false;  // the sentence says its one value elsewhere
    bool may_lack = false;   // it is a detail of a listed row, so a null is not worth telling
    std::string form = {};   // of the phrasebook, to put around each value
  };

  RowWords(const Rows& rows, std::vector<Heading> headings, const Phrasebook& book);

  [[nodiscard]] const Heading& heading(std::size_t column) const { return headings_[column]; }
  [[nodiscard]] const std::vector<std::size_t>& label_columns() const { return labels_; }
  [[nodiscard]] const std::vector<std::size_t>& figure_columns() const { return figures_; }

  [[nodiscard]] std::string value(std::size_t row, std::size_t column) const;
  [[nodiscard]] std::string labels(std::size_t row, std::size_t skipped = 0) const;
  // Several figures always take their headings; one does if `headed`.
  [[nodiscard]] std::string figures(std::size_t row, bool headed) const;

  [[nodiscard]] std::string first_figure_then_others(std::size_t row) const;

  // The rows from `first` on, as far as a sentence can bear.
  [[nodiscard]] std::string entries(std::size_t first, bool headed) const;
  // The same for all rows, under each value of the first label if they are sorted by that.
  [[nodiscard]] std::string grouped_entries(bool headed) const;

 private:
  [[nodiscard]] std::string entry(std::size_t row, bool headed, std::size_t skipped) const;
  [[nodiscard]] std::string run(std::size_t first, std::size_t end, std::size_t shown, bool headed,
                                bool in_group) const;
  [[nodiscard]] std::vector<std::size_t> group_starts() const;
  [[nodiscard]] bool fits_whole() const;

  const Rows& rows_;
  std::vector<Heading> headings_;
  const Phrasebook& book_;
  std::vector<std::size_t> labels_;
  std::vector<std::size_t> figures_;
};

// The sentence, and a note if the rows were cut.
std::string with_note_of_cut(const std::string& sentence, const Rows& rows, const Phrasebook& book);

}  // namespace fundqa

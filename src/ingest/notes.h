#pragma once

#include "ingest/layout.h"
#include "ingest/row.h"

namespace fundqa::ingest {

// Recognises footers, section titles and other lines that are no rows of the table.
class NoteFinder {
 public:
  enum class Verdict { data, likely_data, likely_note, note };

  explicit NoteFinder(const Layout& layout) : layout_(layout) {}

  // `set_apart` says that a blank or skipped line comes before it.
  Verdict judge(const Record& record, const Row& row, bool set_apart);

 private:
  [[nodiscard]] bool is_split_sentence(const Record& record, const Row& row, bool set_apart) const;
  [[nodiscard]] Verdict judge_sparse(const Record& record, const Row& row, bool set_apart) const;
  [[nodiscard]] Verdict judge_words(const Row& row, bool set_apart, bool cut_short) const;

  const Layout& layout_;
  bool ragged_ = false;  // rows of data leave out their last cells
};

}  // namespace fundqa::ingest

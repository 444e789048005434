// What a table is about, and its shape. Each topic is a file of data/concepts.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "catalog/concepts/column_concepts.h"
#include "catalog/inference/study.h"

namespace fundqa {

struct Topic {
  ColumnConcepts concepts;
  std::string shape = "rows";
  bool proven = false;    // the shape
  std::string time = {};  // a column, or empty
  std::string series = {};

  // Formulas that depend on what the rows hold, by concept and in terms of concepts.
  std::map<std::string, std::string> formulas = {};
  // What the "with" and "without" of a topic's file may name, beside its concepts.
  std::set<std::string> features = {};

  std::map<std::string, std::string> wide_columns = {};  // column -> whose figures it holds
  std::string wide_role = {};                            // the concept of those figures
  std::string wide_value = {};                           // and the name of their field
};

// `time` is the column that plain inference chose, or empty. Nothing if the table is about no known topic.
std::optional<Topic> find_topic(const Study& study, const std::string& time);

// The steps of find_topic: see wide_series.cpp, series.cpp, ledgers.cpp, holdings.cpp and listings.cpp.
std::optional<Topic> as_wide_series(const Study& study, const std::string& time);
std::optional<Topic> as_bars(const Study& study, const std::string& time);
std::optional<Topic> as_series(const Study& study, const std::string& time);
std::optional<Topic> as_allocated_trades(const Study& study, const std::string& time);
std::optional<Topic> as_ledger_of_trades(const Study& study, const std::string& time);
std::optional<Topic> as_ledger_of_cash(const Study& study, const std::string& time);
std::optional<Topic> as_holdings(const Study& study, const std::string& time);
std::optional<Topic> as_listing(const Study& study, const std::string& time);

// Settles what holdings and listings share: the concepts of figures.json.
void note_figures(const Study& study, Topic& topic);

// The topic with the concepts that its columns would have, and nothing else decided.
Topic proposed_topic(const Study& study, const std::string& name, const std::string& time);

// Whether some column can only be about securities: an ISIN, a ticker, a number of shares.
bool shows_securities(const Study& study);

// The keys of the things that come back on each date, by the sample or by a unique index; or none.
WordList panel_keys(const Study& study, const std::string& time);
bool is_proven_panel(const Study& study, const std::string& time);

}  // namespace fundqa

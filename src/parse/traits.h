// What the reader needs to know of a table or a field, beyond its definition.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "catalog/dataset.h"

namespace fundqa::parse {

// These look in the lists of data/naming/reader.txt. A field has a word in its name, its label or its
// concept.
bool is_reader_word(const std::string& list, const std::string& word);
WordList reader_words_paired(const std::string& list, const std::string& word);
bool has_reader_word(const std::string& list, const Field& field);
bool has_word(const Field& field, const std::vector<std::string>& wanted);

// A table without dates may yet have a column of years; else null.
const Field* years_in(const Dataset& dataset);
bool holds_age(const Field& field);
bool holds_years(const Field& field);
bool is_referred_to(const Dataset& dataset, const std::vector<const Dataset*>& datasets);
const Condition* condition_of_concept(const Dataset& dataset, std::string_view wanted);  // or null
// Events with one figure have that for their size, though the definition names none.
std::string size_measure_of(const Dataset& dataset);
// The column that gives the same amount in that currency, as mv_usd does beside mv_nok; or null.
const Field* in_currency(const Dataset& dataset, const Field& amount, const std::string& currency);
bool lists_people(const Dataset& dataset);  // or firms: what "who" may ask for
bool is_series(const Dataset& dataset);
bool pays_dividends(const Dataset& dataset);  // its figure is the dividend per share
bool has_bars(const Dataset& dataset);        // a series with an open, a high and a low
// Whether it shows what was bought and sold: by its snapshots, or in a column of its own.
bool shows_trading(const Dataset& dataset);
// Whether one position may take several rows, as a 13F has one for each manager.
bool splits_positions(const Dataset& dataset);
bool is_held(const Dataset& dataset);                     // its rows are things held at some date
WordList without_legal_form(const std::string& company);  // its words, less such as "Inc"
bool names_security(const Field* field);
bool is_weighted_by_size(const Field& field);  // in the figure of several holdings together
bool rolls_up(const Field& field);
bool adds_up(const Field& field);

}  // namespace fundqa::parse

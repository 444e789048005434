// What the labels and notes of a financial report say about its figures: their year and their scale.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace fundqa::ingest {

// From data/ingest/reports.json, all in lower case.
struct ReportWords {
  using Numbered = std::map<std::string, int, std::less<>>;

  WordList introduces_table;
  WordList company;       // these end a company's name
  WordList abbreviation;  // its full stop ends no sentence
  Numbered scales;        // after a figure: "million", with its power of ten
  Numbered scale_notes;
  std::string scale_preposition;  // sets a note on scale apart from prose: "in millions"
  WordList unscaled;              // a label with one of these is not in the table's thousands or millions
  WordList percent;
  WordList percent_label;
  WordList open_before_year;  // "after 2013" and "2013 and beyond" are not the year 2013
  WordList open_after_year;
  Numbered counts;
};

const ReportWords& report_words();

bool mentions(std::string_view text, const WordList& phrases);

bool is_year_text(std::string_view text);

// The year that a label is for: "2009", "Dec. 31, 2009", "12/31/09", "FY09 sales". Empty unless there is
// just one.
std::string year_in(std::string_view label);

// The power of ten of the first scale that a label names, as in "$ in millions, except shares in thousands".
int scale_in(std::string_view label);

// "$ millions", "millions", "$", "%" or nothing.
std::string unit_name(std::string_view symbol, int scale);

}  // namespace fundqa::ingest

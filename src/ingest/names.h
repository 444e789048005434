#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {

// A distinct column name for each header: lower case, with _ for spaces and punctuation.
std::vector<std::string> column_names(const std::vector<std::string>& headers);

// `name`, or the first of name_2, name_3... that is not taken, within PostgreSQL's length.
std::string unused_name(std::string_view name, const std::vector<std::string>& taken);

// Whether the header has one of the words: "TradeDate" and "trade date" both have "date".
bool header_has(std::string_view header, const WordList& words);

// Whether that word is the header's last, which says what the column is: "Sort Code", but not "Code Date".
bool header_ends_with(std::string_view header, const WordList& words);

}  // namespace fundqa::ingest

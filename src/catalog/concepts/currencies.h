// The codes and signs of currencies, from ICU and data/concepts/currencies.txt.
#pragma once

#include <map>
#include <string>

namespace fundqa {

bool is_currency_code(const std::string& text);

// The code for a code or a sign; empty for any other text.
std::string currency_of(const std::string& text);

// The code that a lower-case word of a name stands for; empty if it is none.
std::string currency_in_name(const std::string& word);

// The currency of which one unit buys about so many units of each; empty if none clearly does.
std::string likely_base(const std::map<std::string, double>& rates);

}  // namespace fundqa

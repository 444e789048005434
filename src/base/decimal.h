#pragma once

#include <cstddef>
#include <string>

namespace fundqa {

// Numbers stay digits from the server to the sentence, so that none passes through a double.
bool is_decimal_text(const std::string& text);

// Rounded half away from zero, or padded, to so many decimals.
std::string rounded(const std::string& digits, std::size_t decimals);

// The same number without zeros at the end of its decimals.
std::string without_padding(std::string digits);

}  // namespace fundqa

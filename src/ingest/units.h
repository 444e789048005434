#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace fundqa::ingest {

struct Unit {
  std::string name;  // a currency, %, kg; perhaps none
  int scale = 0;     // 3: in thousands
};

// A cell that holds nothing else: USD  (%)  $000  "EUR m"  [m/s]
std::optional<Unit> read_unit(std::string_view cell);

// The currency or % and the scale that a header gives in brackets: "Value ($000)".
Unit unit_in_header(std::string_view header);

// The currency and the scale that a title states: "All amounts in thousands of euros".
Unit unit_in_title(std::string_view title);

bool is_currency(std::string_view unit);

// The ISO code, where a currency's sign can stand for only one; else the unit as it is.
std::string currency_code(const std::string& unit);

// $ may be USD.
bool may_be_same_unit(const std::string& one, const std::string& other);

}  // namespace fundqa::ingest

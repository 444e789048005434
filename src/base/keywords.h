#pragma once

#include <string_view>

namespace fundqa {

// Whether a name in lower case must be quoted in SQL. Only PostgreSQL knows, and it sets this as the library
// loads; with no server, no word is a keyword.
inline bool (*is_sql_keyword)(std::string_view word) = [](std::string_view /*word*/) { return false; };

}  // namespace fundqa

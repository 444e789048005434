#pragma once

#include <string_view>

namespace fundqa::pg {

// Whether to_server and to_utf8 would take the text, and not raise an error.
bool fits_server_encoding(std::string_view utf8);
bool fits_utf8(std::string_view server_text);

}  // namespace fundqa::pg

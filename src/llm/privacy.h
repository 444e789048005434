// Which stored values stay out of prompts, even with fundqa.llm_send_values on.
#pragma once

#include <string>
#include <string_view>

#include "catalog/catalog.h"

namespace fundqa {

// Whether its owner says so, or else its name is that of a secret or of personal data.
bool is_private(const Field& field);

// Whether a value has the form of a key, a hash, an e-mail address, or a telephone, card or account number.
bool looks_private(std::string_view value);

// Whether the value may not leave, for either reason. The owner's say overrules both.
bool is_private(const Field& field, std::string_view value);

// Whether a plan, SQL or reply names a private column along with its table.
bool names_private_column(const std::string& text, const Catalog& catalog);

// Whether a result has a private column, or a private value in a column of text.
bool holds_private(const Rows& rows, const Catalog& catalog);

}  // namespace fundqa

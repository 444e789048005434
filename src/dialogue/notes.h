#pragma once

#include <optional>
#include <string>

#include "catalog/catalog.h"
#include "parse/request.h"

namespace fundqa {

// A request as the notes of its turn, for a follow-up to edit.
std::string notes_of(const parse::Request& request);

// Nothing if the notes are another planner's or another release's, or name what is no longer there.
std::optional<parse::Request> request_in(const std::string& notes, const Catalog& catalog);

}  // namespace fundqa

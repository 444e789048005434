// What the planning call may give back.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "verify/agreement.h"

namespace fundqa {

// Schemas within what every provider takes: all members required, no others allowed, and no unions.
Json type_schema(const std::string& type);
Json list_schema(const Json& items);
Json choice_schema(const std::vector<std::string>& values);
Json object_schema(const Json& properties);

// Each is the same for every question, since providers compile and cache a schema by its bytes.
const Json& query_reply_schema();
const Json& report_reply_schema();

// What a report's formula may be named, which decides its unit. The first is the default.
const std::vector<std::string>& formula_units();

// In lower case; empty if the reply has none of the schemas' kinds.
std::string kind_of(const Json& reply);

std::vector<Gloss> glosses_in(const Json& reply);

// The reply's steps, after those of the earlier turns that it names as t1, t2... Throws Refusal.
Plan plan_in(const Json& reply, const Turns& turns);

// Puts the plans of the turns that `plan` names in front of it. Throws Refusal.
void inline_turns(Plan& plan, const Turns& turns);

}  // namespace fundqa

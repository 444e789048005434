// Builds jsonb straight from the tree: printing and parsing it would cost more than a small query does.
#include "pg/runtime/jsonb.h"

#include <cmath>

#include "base/text.h"

extern "C" {
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/numeric.h"
}

namespace fundqa::pg {
namespace {

constexpr int float_decimals = 3;  // the trace's times have no more
constexpr double float_scale = 1000;

bool is_plain_text(const std::string& text) {
  return pg_verify_mbstr(PG_UTF8, text.data(), static_cast<int>(text.size()), /*noError=*/true);
}

// Whether every value can be handed to PostgreSQL as it is.
bool is_plain_json(const Json& json) {
  if (const auto* text = json.get_ptr<const Json::string_t*>()) return is_plain_text(*text);
  if (const auto* number = json.get_ptr<const Json::number_unsigned_t*>()) return *number <= PG_INT64_MAX;
  if (const auto* number = json.get_ptr<const Json::number_float_t*>())
    return std::abs(*number) < 1e9 && std::round(*number * float_scale) / float_scale == *number;
  if (const auto* elements = json.get_ptr<const Json::array_t*>())
    return std::ranges::all_of(*elements, is_plain_json);
  const auto* members = json.get_ptr<const Json::object_t*>();
  return members == nullptr || std::ranges::all_of(*members, [](const auto& member) {
           return is_plain_text(member.first) && is_plain_json(member.second);
         });
}

JsonbValue string_value(const std::string& text) {
  JsonbValue value{};
  value.type = jbvString;
  value.val.string.val = const_cast<char*>(text.data());
  value.val.string.len = static_cast<int>(text.size());
  return value;
}

JsonbValue scalar_value(const Json& json) {
  if (const auto* text = json.get_ptr<const Json::string_t*>()) return string_value(*text);
  JsonbValue value{};
  value.type = json.is_number() ? jbvNumeric : json.is_boolean() ? jbvBool : jbvNull;
  if (json.is_boolean()) {
    value.val.boolean = json.get<bool>();
  } else if (json.is_number_float()) {
    value.val.numeric =
        int64_div_fast_to_numeric(std::llround(json.get<double>() * float_scale), float_decimals);
  } else if (json.is_number()) {
    value.val.numeric = int64_to_numeric(json.get<int64>());
  }
  return value;
}

// PostgreSQL may jump out of this, so nothing here has a destructor.
JsonbValue* push_json(JsonbParseState** state, const Json& json, JsonbIteratorToken scalar_as) {
  if (const auto* elements = json.get_ptr<const Json::array_t*>()) {
    pushJsonbValue(state, WJB_BEGIN_ARRAY, nullptr);
    for (const Json& element : *elements) push_json(state, element, WJB_ELEM);
    return pushJsonbValue(state, WJB_END_ARRAY, nullptr);
  }
  if (const auto* members = json.get_ptr<const Json::object_t*>()) {
    pushJsonbValue(state, WJB_BEGIN_OBJECT, nullptr);
    for (const auto& [name, member] : *members) {
      JsonbValue key = string_value(name);
      pushJsonbValue(state, WJB_KEY, &key);
      push_json(state, member, WJB_VALUE);
    }
    return pushJsonbValue(state, WJB_END_OBJECT, nullptr);
  }
  JsonbValue value = scalar_value(json);
  return pushJsonbValue(state, scalar_as, &value);
}

}  // namespace

Datum to_jsonb_datum(const Json& json) {
  if (GetDatabaseEncoding() != PG_UTF8 || !json.is_structured() || !is_plain_json(json))
    return jsonb_datum(replace_all(json_text(json), "\\u0000", "\\ufffd"));
  // NOLINTNEXTLINE(bugprone-exception-escape): each Json::get follows a test of the type
  return call([&]() noexcept {
    JsonbParseState* state = nullptr;
    return JsonbPGetDatum(JsonbValueToJsonb(push_json(&state, json, WJB_ELEM)));
  });
}

}  // namespace fundqa::pg

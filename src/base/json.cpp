#include "base/json.h"

#include "base/error.h"

namespace fundqa {

Json parse_json(std::string_view text) {
  constexpr std::size_t max_bytes = 4 << 20;
  constexpr int max_depth = 32;  // copying and printing recurse
  if (text.size() > max_bytes) throw Error("54000", "JSON text is longer than 4 MB");
  const auto limit_depth = [](int depth, Json::parse_event_t, Json&) {
    if (depth > max_depth) throw Error("54000", "JSON text is nested more than 32 levels deep");
    return true;
  };
  Json json = Json::parse(text, limit_depth, /*allow_exceptions=*/false);
  if (json.is_discarded()) throw Error("22P02", "invalid JSON text");
  return json;
}

std::string json_text(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

}  // namespace fundqa

#include "pg/runtime/text_array.h"

extern "C" {
#include "catalog/pg_type.h"
#include "utils/array.h"
}

namespace fundqa::pg {

Datum text_array(const std::vector<std::string>& texts) {
  std::vector<Datum> elements;
  elements.reserve(texts.size());
  for (const std::string& text : texts) elements.push_back(text_datum(text));
  return call([&]() noexcept {
    return PointerGetDatum(construct_array(elements.data(), static_cast<int>(elements.size()), TEXTOID, -1,
                                           false, TYPALIGN_INT));
  });
}

}  // namespace fundqa::pg

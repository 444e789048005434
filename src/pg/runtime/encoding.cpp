#include "pg/runtime/encoding.h"

#include "pg/runtime/boundary.h"

extern "C" {
#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
}

namespace fundqa::pg {
namespace {

bool is_convertible(std::string_view text, int from, int to) {
  if (from == to || text.empty()) return true;
  std::vector<unsigned char> source(text.begin(), text.end());
  std::vector<unsigned char> converted(text.size() * MAX_CONVERSION_GROWTH + 1);
  return call([&]() noexcept {
    const int size = static_cast<int>(text.size());
    if (GetDatabaseEncoding() == PG_SQL_ASCII)
      return pg_verify_mbstr(PG_UTF8, reinterpret_cast<const char*>(source.data()), size, true);
    const Oid conversion = FindDefaultConversionProc(from, to);
    return OidIsValid(conversion) &&
           pg_do_encoding_conversion_buf(conversion, from, to, source.data(), size, converted.data(),
                                         static_cast<int>(converted.size()), true) == size;
  });
}

}  // namespace

bool fits_server_encoding(std::string_view utf8) {
  return is_convertible(utf8, PG_UTF8, GetDatabaseEncoding());
}

bool fits_utf8(std::string_view server_text) {
  return is_convertible(server_text, GetDatabaseEncoding(), PG_UTF8);
}

}  // namespace fundqa::pg

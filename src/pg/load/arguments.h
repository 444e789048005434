#pragma once

#include <initializer_list>
#include <string>

#include "base/error.h"
#include "pg/runtime/boundary.h"

extern "C" {
#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif
}

namespace fundqa::pg {

// Refuses a null in the first arguments. A STRICT function would load nothing and say nothing.
inline void require_arguments(FunctionCallInfo fcinfo, std::initializer_list<const char*> names) {
  int number = 0;
  for (const char* name : names) {
    if (PG_ARGISNULL(number)) throw Error("22004", std::string("argument \"") + name + "\" must not be null");
    ++number;
  }
}

}  // namespace fundqa::pg

#pragma once

#include <memory>

#include "base/database.h"
#include "base/http.h"
#include "base/settings.h"

// What this backend offers the core.
namespace fundqa::pg {

Settings current_settings();

// For the length of one SQL function call.
std::unique_ptr<Database> open_database(const Settings& settings);

// Lives as long as the backend, so that connections are reused.
Http& http();

}  // namespace fundqa::pg

#pragma once

#include <zip.h>

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/error.h"
#include "ingest/source.h"

namespace fundqa::ingest {

Error damaged_workbook(const std::string& detail);

// The parts of a ZIP archive. Every method throws Error if it is damaged.
class Archive {
 public:
  // Refuses an archive that is encrypted, or whose parts add up to more than `most_bytes`.
  Archive(Source& source, std::uint64_t most_bytes);
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  ~Archive() = default;

  // Unpacked; nothing if there is no such part.
  [[nodiscard]] std::optional<std::uint64_t> size_of(const std::string& part) const;

  // Unpacks a part a piece at a time, for as long as `take` gives true. The last piece is empty.
  void read(const std::string& part, const std::function<bool(std::string_view)>& take);

 private:
  static zip_int64_t serve(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept;
  zip_int64_t obey(void* data, zip_uint64_t length, zip_source_cmd_t command);
  void check_parts(std::uint64_t most_bytes) const;
  [[noreturn]] void fail(const std::string& detail) const;

  Source& source_;
  std::uint64_t offset_ = 0;
  std::exception_ptr failure_;  // of the source; it waits here, since it must not cross libzip's C frames
  std::unique_ptr<zip_t, decltype(&zip_discard)> zip_{nullptr, zip_discard};
};

}  // namespace fundqa::ingest

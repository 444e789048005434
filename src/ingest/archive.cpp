#include "ingest/archive.h"

namespace fundqa::ingest {

Error damaged_workbook(const std::string& detail) {
  return {"22P04", "the workbook is damaged", detail, "Download it again, or open it and save it."};
}

Archive::Archive(Source& source, std::uint64_t most_bytes) : source_(source) {
  zip_source_t* bytes = zip_source_function_create(serve, this, nullptr);
  if (bytes == nullptr) throw std::bad_alloc();
  zip_.reset(zip_open_from_source(bytes, ZIP_RDONLY, nullptr));
  if (!zip_) {
    zip_source_free(bytes);
    fail("Its list of parts cannot be read; the file may have been cut off.");
  }
  if (failure_) std::rethrow_exception(failure_);
  check_parts(most_bytes);
}

void Archive::check_parts(std::uint64_t most_bytes) const {
  std::uint64_t left = most_bytes;
  const auto count = static_cast<zip_uint64_t>(zip_get_num_entries(zip_.get(), 0));
  for (zip_uint64_t at = 0; at < count; ++at) {
    zip_stat_t part;
    if (zip_stat_index(zip_.get(), at, 0, &part) != 0) fail("Its list of parts cannot be read.");
    if (part.encryption_method != ZIP_EM_NONE) {
      throw Error("22P04", "the file is encrypted", "", "Save it with no password.");
    }
    if (part.size > left) {
      throw Error(
          "54000",
          "the workbook unpacks to more than the limit of " + std::to_string(most_bytes >> 30U) + " GB", "",
          "Save the sheet as CSV and load that.");
    }
    left -= part.size;
  }
}

std::optional<std::uint64_t> Archive::size_of(const std::string& part) const {
  zip_stat_t found;
  if (zip_stat(zip_.get(), part.c_str(), ZIP_FL_NOCASE, &found) != 0) return std::nullopt;
  return found.size;
}

void Archive::read(const std::string& part, const std::function<bool(std::string_view)>& take) {
  const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> file(
      zip_fopen(zip_.get(), part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  if (!file) fail("One of its parts is missing or cannot be unpacked.");
  std::uint64_t left = size_of(part).value_or(0);
  std::string buffer(chunk_bytes, '\0');
  for (;;) {
    const zip_int64_t got = zip_fread(file.get(), buffer.data(), buffer.size());
    if (got < 0 || failure_) fail("One of its parts cannot be unpacked.");
    const auto length = static_cast<std::size_t>(got);
    if (length > left) fail("One of its parts is larger than its list says.");
    left -= length;
    if (!take({buffer.data(), length}) || length == 0) return;
  }
}

void Archive::fail(const std::string& detail) const {
  if (failure_) std::rethrow_exception(failure_);
  throw damaged_workbook(detail);
}

zip_int64_t Archive::serve(void* self, void* data, zip_uint64_t length, zip_source_cmd_t command) noexcept {
  auto& archive = *static_cast<Archive*>(self);
  try {
    return archive.obey(data, length, command);
  } catch (...) {
    archive.failure_ = std::current_exception();
    return -1;
  }
}

zip_int64_t Archive::obey(void* data, zip_uint64_t length, zip_source_cmd_t command) {
  switch (command) {
    case ZIP_SOURCE_SUPPORTS:
      return ZIP_SOURCE_SUPPORTS_SEEKABLE;
    case ZIP_SOURCE_STAT: {
      auto* status = static_cast<zip_stat_t*>(data);
      status->size = source_.size();
      status->valid |= ZIP_STAT_SIZE;
      return sizeof(zip_stat_t);
    }
    case ZIP_SOURCE_READ: {
      if (failure_) return -1;
      const std::size_t got = source_.read(offset_, {static_cast<char*>(data), length});
      offset_ += got;
      return static_cast<zip_int64_t>(got);
    }
    case ZIP_SOURCE_SEEK: {
      const zip_int64_t offset =
          zip_source_seek_compute_offset(offset_, source_.size(), data, length, nullptr);
      if (offset < 0) return -1;
      offset_ = static_cast<std::uint64_t>(offset);
      return 0;
    }
    case ZIP_SOURCE_TELL:
      return static_cast<zip_int64_t>(offset_);
    case ZIP_SOURCE_ERROR: {
      const zip_error_t error = {ZIP_ER_READ, 0, nullptr};
      return zip_error_to_data(&error, data, length);
    }
    default:  // there is nothing to open, close or free
      return 0;
  }
}

}  // namespace fundqa::ingest

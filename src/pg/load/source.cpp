#include "pg/load/source.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <utility>

#include "base/error.h"
#include "pg/runtime/boundary.h"

extern "C" {
#include "catalog/pg_authid.h"
#include "miscadmin.h"
#include "storage/buffile.h"
#include "storage/fd.h"
#include "utils/acl.h"
}

namespace fundqa::pg {
namespace {

constexpr std::uint64_t reported_bytes = std::uint64_t{32} << 20U;
constexpr int percent_step = 20;

std::int64_t modified_at(const struct stat& status) {
  return std::int64_t{status.st_mtim.tv_sec} * 1'000'000'000 + status.st_mtim.tv_nsec;
}

}  // namespace

ServerFile::ServerFile(std::string path) : path_(std::move(path)) {
  if (!call([]() noexcept { return has_privs_of_role(GetUserId(), ROLE_PG_READ_SERVER_FILES); })) {
    throw Error("42501", "permission denied to load a file from the server",
                "Only roles with privileges of the \"pg_read_server_files\" role may do that.",
                "Anyone may send the file's bytes to fundqa.load_csv.");
  }
  const char* name = to_server(path_);
  struct stat status {};
  // After an error, the transaction's abort closes the file.
  descriptor_ = call([&]() noexcept {
    // NOLINTNEXTLINE(misc-redundant-expression): two of these flags are 0 on Linux
    const int opened = OpenTransientFile(name, O_RDONLY | O_NONBLOCK | PG_BINARY);
    if (opened < 0 || fstat(opened, &status) != 0) {
      ereport(ERROR, (errcode_for_file_access(), errmsg("could not open file \"%s\" for reading: %m", name),
                      errhint("The server reads this path. To load a file from the client, send its bytes "
                              "to fundqa.load_csv.")));
    }
    if (!S_ISREG(status.st_mode)) {
      ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE), errmsg("\"%s\" is not a regular file", name)));
    }
    return opened;
  });
  size_ = static_cast<std::uint64_t>(status.st_size);
  modified_ = modified_at(status);
}

ServerFile::~ServerFile() { CloseTransientFile(descriptor_); }

std::size_t ServerFile::read(std::uint64_t offset, std::span<char> buffer) {
  std::size_t filled = 0;
  while (filled < buffer.size()) {
    const ssize_t got = pread(descriptor_, buffer.data() + filled, buffer.size() - filled,
                              static_cast<off_t>(offset + filled));
    if (got == 0) break;
    if (got > 0) {
      filled += static_cast<std::size_t>(got);
    } else if (errno != EINTR) {
      throw Error("58030", "could not read file \"" + path_ + "\": " + strerror(errno));
    }
  }
  return filled;
}

void ServerFile::check_unchanged() const {
  struct stat status {};
  if (fstat(descriptor_, &status) != 0 || modified_at(status) != modified_) {
    throw Error("55000", "file \"" + path_ + "\" changed while it was being loaded");
  }
}

TemporaryFile::TemporaryFile() : file_(call([]() noexcept { return BufFileCreateTemp(false); })) {}

void TemporaryFile::append(std::string_view bytes) {
  call([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    BufFileWrite(file_, const_cast<char*>(bytes.data()), bytes.size());  // const from PostgreSQL 16 on
  });
  size_ += bytes.size();
}

std::size_t TemporaryFile::read(std::uint64_t offset, std::span<char> buffer) {
  if (offset >= size_) return 0;
  return call([&]() noexcept {
    if (BufFileSeek(file_, 0, static_cast<off_t>(offset), SEEK_SET) != 0) {
      ereport(ERROR, (errcode_for_file_access(), errmsg("could not seek in a temporary file")));
    }
    return BufFileRead(file_, buffer.data(), buffer.size());
  });
}

void TemporaryFile::remove() {
  call([&]() noexcept { BufFileClose(file_); });
}

void WatchedSource::begin(const char* activity) {
  activity_ = activity;
  percent_ = 0;
}

void WatchedSource::announce(const char* activity) const {
  if (size() < reported_bytes) return;
  call([&]() noexcept { ereport(NOTICE, (errmsg("%s", activity), errhidecontext(true))); });
}

std::size_t WatchedSource::read(std::uint64_t offset, std::span<char> buffer) {
  const std::size_t length = source_.read(offset, buffer);
  const bool reported = activity_ != nullptr && size() >= reported_bytes;
  const int percent = reported ? static_cast<int>((offset + length) * 100 / size()) : 0;
  const bool due = percent >= percent_ + percent_step;
  if (due) percent_ = percent - percent % percent_step;
  call([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    if (due) ereport(NOTICE, (errmsg("%s: %d%%", activity_, percent_), errhidecontext(true)));
  });
  return length;
}

}  // namespace fundqa::pg

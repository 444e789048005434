#pragma once

#include <string>

#include "ingest/source.h"

struct BufFile;

namespace fundqa::pg {

// A regular file on the server. Opening it needs the privileges of pg_read_server_files.
class ServerFile final : public ingest::Source {
 public:
  explicit ServerFile(std::string path);
  ServerFile(const ServerFile&) = delete;
  ServerFile& operator=(const ServerFile&) = delete;
  ~ServerFile() override;

  [[nodiscard]] std::uint64_t size() const override { return size_; }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) override;

  // Throws Error if it was written to since it was opened.
  void check_unchanged() const;

 private:
  std::string path_;
  int descriptor_ = -1;
  std::uint64_t size_ = 0;
  std::int64_t modified_ = 0;
};

// One of the server's temporary files. After an error, the transaction's abort removes it.
class TemporaryFile final : public ingest::Spool {
 public:
  TemporaryFile();

  void append(std::string_view bytes) override;
  [[nodiscard]] std::uint64_t size() const override { return size_; }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) override;

  // Not left to a destructor, since it can fail.
  void remove();

 private:
  BufFile* file_;
  std::uint64_t size_ = 0;
};

// Makes the reading of another source cancellable, and reports its progress if it is large.
class WatchedSource final : public ingest::Source {
 public:
  explicit WatchedSource(ingest::Source& source) : source_(source) {}

  // Names the pass that starts now, for the progress notices.
  void begin(const char* activity);

  // Announces work that reads nothing.
  void announce(const char* activity) const;

  [[nodiscard]] std::uint64_t size() const override { return source_.size(); }
  std::size_t read(std::uint64_t offset, std::span<char> buffer) override;

 private:
  ingest::Source& source_;
  const char* activity_ = nullptr;
  int percent_ = 0;  // last reported
};

}  // namespace fundqa::pg

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace fundqa::ingest {

// The bytes of a file. It is read from start to end several times, and never held whole.
class Source {
 public:
  virtual ~Source() = default;

  [[nodiscard]] virtual std::uint64_t size() const = 0;

  // Fills `buffer`, or as much of it as the file has from `offset` on, and says how much that was.
  virtual std::size_t read(std::uint64_t offset, std::span<char> buffer) = 0;
};

class MemorySource final : public Source {
 public:
  explicit MemorySource(std::string_view bytes) : bytes_(bytes) {}

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

  std::size_t read(std::uint64_t offset, std::span<char> buffer) override {
    return bytes_.copy(buffer.data(), buffer.size(), std::min<std::uint64_t>(offset, bytes_.size()));
  }

 private:
  std::string_view bytes_;
};

// A file that is written once, from start to end, and then read.
class Spool : public Source {
 public:
  virtual void append(std::string_view bytes) = 0;
};

class MemorySpool final : public Spool {
 public:
  void append(std::string_view bytes) override { bytes_ += bytes; }

  [[nodiscard]] std::uint64_t size() const override { return bytes_.size(); }

  std::size_t read(std::uint64_t offset, std::span<char> buffer) override {
    return MemorySource(bytes_).read(offset, buffer);
  }

 private:
  std::string bytes_;
};

// How much is read at a time.
constexpr std::size_t chunk_bytes = std::size_t{64} * 1024;

}  // namespace fundqa::ingest

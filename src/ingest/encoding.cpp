#include "ingest/encoding.h"

#include <openssl/evp.h>
#include <unicode/utf8.h>

#include <array>
#include <memory>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

using namespace std::string_view_literals;

void refuse_binary_formats(std::string_view head) {
  constexpr const char* save = "Save the sheet as CSV and load that.";
  constexpr const char* unpack = "Unpack it and load the CSV file inside.";
  constexpr const char* again = "Export the data as CSV and load that.";
  struct Format {
    std::string_view start;
    std::string_view holds;
    const char* name;
    const char* hint;
  };
  static constexpr std::array formats = {
      Format{"PK\3\4", "opendocument", "an OpenDocument spreadsheet (.ods)", save},
      Format{"PK\3\4", "xl/", "an Excel workbook (.xlsx)", save},
      Format{"PK\3\4", "", "a ZIP archive or an Excel workbook (.xlsx)", "Unpack it, or save it as CSV."},
      Format{"\xD0\xCF\x11\xE0", "", "an Excel workbook (.xls) or another Office document", save},
      Format{"\x1F\x8B", "", "a gzip archive", unpack},
      Format{"\x28\xB5\x2F\xFD", "", "a Zstandard archive", unpack},
      Format{"\3757zXZ", "", "an xz archive", unpack},
      Format{"7z\xBC\xAF", "", "a 7-Zip archive", unpack},
      Format{"BZh", "1AY&SY", "a bzip2 archive", unpack},
      Format{"%PDF-", "", "a PDF document", again},
      Format{"PAR1\x15", "", "a Parquet file", again},
      Format{"SQLite format 3", "", "an SQLite database", again},
      Format{"\x89PNG", "", "a PNG image", again},
      Format{"\xFF\xD8\xFF", "", "a JPEG image", again},
      Format{"<?xml", "", "an XML document", again},
      Format{"<!DOCTYPE", "", "an HTML page", again},
      Format{"<!doctype", "", "an HTML page", again},
      Format{"<html", "", "an HTML page", again},
      Format{"<table", "", "an HTML page", again},
      Format{"{", "\":", "JSON", again},
      Format{"[{", "\":", "JSON", again},
      Format{"[\n", "\":", "JSON", again},
  };
  const std::string_view unpadded = strip(head);  // markup may follow a byte-order mark or blank lines
  for (const Format& format : formats) {
    const bool starts = head.starts_with(format.start) || unpadded.starts_with(format.start);
    if (starts && head.find(format.holds) != std::string_view::npos) {
      throw Error("22P04", std::string("the file is ") + format.name + ", not CSV", "", format.hint);
    }
  }
}

// From a byte-order mark, or from the zero bytes that UTF-16 gives every ASCII character.
const char* wide_encoding(std::string_view head) {
  if (head.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
  if (head.starts_with("\0\0\xFE\xFF"sv)) return "UTF-32BE";
  if (head.starts_with("\xFF\xFE")) return "UTF-16LE";
  if (head.starts_with("\xFE\xFF")) return "UTF-16BE";
  std::array<std::size_t, 2> zeros{};
  for (std::size_t at = 0; at < head.size(); ++at) zeros.at(at % 2) += head[at] == '\0' ? 1 : 0;
  if (zeros[1] > head.size() / 8 && zeros[0] <= zeros[1] / 16) return "UTF-16LE";
  if (zeros[0] > head.size() / 8 && zeros[1] <= zeros[0] / 16) return "UTF-16BE";
  return nullptr;
}

bool is_mostly_text(std::string_view head) {
  const auto controls =
      std::ranges::count_if(head, [](unsigned char c) { return c < '\t' || (c > '\r' && c < 0x1A); });
  return static_cast<std::size_t>(controls) * 50 <= head.size();
}

bool is_all_ascii(std::string_view bytes) {
  unsigned char bits = 0;
  for (const char c : bytes) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

// What a file's bytes above 127 look like when read as UTF-8.
struct HighBytes {
  std::uint64_t valid = 0;
  std::uint64_t invalid = 0;
  std::uint64_t in_runs = 0;  // invalid, straight after two more: a word of another script

  // Counts the characters that start in the first `length` bytes, and says where the last one ends.
  std::size_t count(std::string_view bytes, std::size_t length) {
    const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
    std::size_t at = 0;
    while (at < length) {
      const bool after_two = at > 1 && data[at - 1] > 0x7F && data[at - 2] > 0x7F;
      UChar32 point = 0;
      U8_NEXT(data, at, bytes.size(), point);
      valid += point > 0x7F ? 1 : 0;
      invalid += point < 0 ? 1 : 0;
      in_runs += point < 0 && after_two ? 1 : 0;
    }
    return at;
  }
};

HighBytes count_high_bytes(Source& source) {
  HighBytes high;
  std::string buffer(chunk_bytes + U8_MAX_LENGTH, '\0');
  for (std::uint64_t offset = 0;;) {
    const std::string_view bytes(buffer.data(), source.read(offset, buffer));
    if (bytes.empty()) return high;
    offset += is_all_ascii(bytes) ? bytes.size() : high.count(bytes, std::min(bytes.size(), chunk_bytes));
  }
}

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status) != 0) {
    throw Error("22023", "unknown encoding \"" + encoding + "\"", "",
                "Use a name such as UTF-8, UTF-16LE, windows-1251 or Shift_JIS.");
  }
  return converter;
}

}  // namespace

std::string detect_encoding(Source& source) {
  std::string head(4096, '\0');
  head.resize(source.read(0, head));
  refuse_binary_formats(head);
  if (const char* wide = wide_encoding(head)) return wide;
  if (!is_mostly_text(head)) {
    throw Error("22P04", "the file holds binary data, not CSV", "", "Export the data as CSV and load that.");
  }
  if (head.starts_with("\uFEFF")) return "UTF-8";

  const HighBytes high = count_high_bytes(source);
  if (high.in_runs * 5 > high.invalid && high.invalid > high.valid) {
    throw Error("22021", "the file is neither UTF-8 nor Windows-1252", "",
                R"(Name its encoding with an option such as {"encoding": "windows-1251"}.)");
  }
  // A mixture counts as UTF-8, so that reading stops at the line at fault.
  return high.invalid > high.valid * 20 ? "windows-1252" : "UTF-8";
}

std::string fingerprint(Source& source) {
  const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
  bool ok = context && EVP_DigestInit_ex(context.get(), EVP_sha256(), nullptr) == 1;
  std::string buffer(chunk_bytes, '\0');
  for (std::uint64_t offset = 0; ok && offset < source.size(); offset += buffer.size()) {
    ok = EVP_DigestUpdate(context.get(), buffer.data(), source.read(offset, buffer)) == 1;
  }
  std::array<unsigned char, 32> digest{};
  if (!ok || EVP_DigestFinal_ex(context.get(), digest.data(), nullptr) != 1) {
    throw Error("XX000", "could not compute the file's SHA-256");
  }
  constexpr std::string_view hex_digits = "0123456789abcdef";
  std::string hex;
  for (const unsigned char byte : digest) hex += {hex_digits[byte / 16], hex_digits[byte % 16]};
  return hex;
}

Decoder::Decoder(Source& source, const std::string& encoding)
    : source_(source),
      raw_(chunk_bytes, '\0'),
      from_(open_converter(encoding)),
      to_(open_converter("UTF-8")),
      pivot_(1024, u'\0'),
      pivot_source_(pivot_.data()),
      pivot_target_(pivot_.data()) {}

Decoder::Status Decoder::append_to(std::string& text) {
  const std::size_t length = source_.read(offset_, raw_);
  offset_ += length;
  const bool last = length < raw_.size();

  const std::size_t before = text.size();
  text.resize(before + (length + 4) * U8_MAX_LENGTH);
  char* target = text.data() + before;
  const char* bytes = raw_.data();
  UErrorCode status = U_ZERO_ERROR;
  ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &bytes, bytes + length,
                 pivot_.data(), &pivot_source_, &pivot_target_, pivot_.data() + pivot_.size(), 0,
                 static_cast<UBool>(last), &status);
  text.resize(static_cast<std::size_t>(target - text.data()));

  if (const std::size_t zero = text.find('\0', before); zero != std::string::npos) {
    text.resize(zero);
    return Status::invalid;
  }
  if (U_FAILURE(status) != 0) return Status::invalid;
  return last ? Status::end : Status::more;
}

}  // namespace fundqa::ingest

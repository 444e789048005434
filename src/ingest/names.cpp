#include "ingest/names.h"

#include <unicode/locid.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "base/text.h"

namespace fundqa::ingest {
namespace {

constexpr std::size_t max_name_bytes = 63;

std::string plain_name(std::string_view header) {
  header = clip(header, 8 * max_name_bytes);
  icu::UnicodeString lower =
      icu::UnicodeString::fromUTF8({header.data(), static_cast<int32_t>(header.size())});
  lower.toLower(icu::Locale::getRoot());
  // A Mac may write an accent apart from its letter, which nobody types.
  UErrorCode status = U_ZERO_ERROR;
  if (const auto* composer = icu::Normalizer2::getNFCInstance(status))
    lower = composer->normalize(lower, status);
  icu::UnicodeString name;
  bool gap = false;
  for (int32_t at = 0; at < lower.length(); at = lower.moveIndex32(at, 1)) {
    const UChar32 c = lower.char32At(at);
    const bool kept = u_isalnum(c) != 0 || (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0;
    if (kept && gap && name.length() > 0) name.append(u'_');
    if (kept) name.append(c);
    gap = !kept;
  }
  std::string utf8;
  return name.toUTF8String(utf8);
}

std::vector<std::string> header_words(std::string_view header) {
  std::string spaced;
  char previous = '\0';
  for (const char c : clip(header, 8 * max_name_bytes)) {
    if (c >= 'A' && c <= 'Z' && previous >= 'a' && previous <= 'z') spaced += ' ';
    spaced += previous = c;
  }
  return words_of(spaced);
}

}  // namespace

std::string unused_name(std::string_view name, const std::vector<std::string>& taken) {
  std::string candidate(clip(name, max_name_bytes));
  for (int count = 2; contains(taken, candidate); ++count) {
    const std::string suffix = "_" + std::to_string(count);
    candidate = std::string(clip(name, max_name_bytes - suffix.size())) + suffix;
  }
  return candidate;
}

std::vector<std::string> column_names(const std::vector<std::string>& headers) {
  std::vector<std::string> plain(headers.size());
  std::ranges::transform(headers, plain.begin(), plain_name);
  std::vector<std::string> taken = {"tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"};  // system columns
  std::vector<std::string> names;
  for (std::size_t at = 0; at < headers.size(); ++at) {
    std::string name = plain[at];
    if (name.empty()) {
      name = "column_" + std::to_string(at + 1);
    } else if (contains(headers[at], '%') && std::ranges::count(plain, name) > 1) {
      name += "_pct";  // "Gain $" and "Gain %", whichever comes first
    }
    names.push_back(unused_name(name, taken));
    taken.push_back(names.back());
  }
  return names;
}

bool header_has(std::string_view header, const WordList& words) {
  return std::ranges::any_of(header_words(header),
                             [&](const std::string& word) { return contains(words, word); });
}

bool header_ends_with(std::string_view header, const WordList& words) {
  const std::vector<std::string> parts = header_words(header);
  return !parts.empty() && contains(words, parts.back());
}

}  // namespace fundqa::ingest

#include "llm/credentials.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/sha.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <map>

#include "base/date.h"
#include "base/error.h"
#include "base/text.h"

namespace fundqa {
namespace {

using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

[[noreturn]] void bad_key_file(const std::string& fault) {
  throw Refusal(Reason::llm_failed, "The file that fundqa.api_key_file names " + fault + ".");
}

// A line break in a secret would start another header.
std::string header_safe(std::string_view secret) {
  if (!std::ranges::all_of(secret, [](char c) { return c > ' ' && c <= '~'; })) {
    bad_key_file("must hold the key alone on one line, or lines such as \"api_key = ...\"");
  }
  return std::string(secret);
}

std::string hex(const Digest& digest) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const unsigned char byte : digest) text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

Digest hmac(const std::vector<unsigned char>& key, const std::string& message) {
  const std::vector<unsigned char> bytes(message.begin(), message.end());
  Digest digest{};
  HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), bytes.data(), bytes.size(), digest.data(),
       nullptr);
  return digest;
}

// 20260101T000000Z
std::string aws_timestamp(std::chrono::sys_seconds now) {
  const Date day = std::chrono::floor<std::chrono::days>(now);
  const std::chrono::hh_mm_ss time(now - day);
  const auto clock = time.hours().count() * 10'000 + time.minutes().count() * 100 + time.seconds().count();
  return replace_all(iso_date(day), "-", "") + "T" + std::to_string(1'000'000 + clock).substr(1) + "Z";
}

using KeyProfile = std::map<std::string, std::string>;

// The lines of one profile: "default" if that has a key, and else the first that does. Empty if none has.
KeyProfile chosen_profile(std::string_view content) {
  std::vector<std::pair<std::string, KeyProfile>> profiles(1);
  for (const std::string& line : split(content, '\n')) {
    if (line.starts_with('[')) profiles.emplace_back(trim(line.substr(1, line.find(']') - 1)), KeyProfile{});
    if (const std::size_t equals = line.find('='); equals != std::string::npos)
      profiles.back().second.emplace(fold(trim(line.substr(0, equals))), trim(line.substr(equals + 1)));
  }
  std::erase_if(profiles, [](const auto& profile) {
    return !profile.second.contains("aws_access_key_id") && !profile.second.contains("api_key");
  });
  for (const auto& [name, profile] : profiles) {
    if (name == "default") return profile;
  }
  return profiles.empty() ? KeyProfile{} : profiles.front().second;
}

}  // namespace

std::string Credentials::redacted(std::string text) const {
  constexpr std::size_t shortest_secret = 6;  // local servers take placeholders such as "none"
  for (const std::string* secret : {&key, &aws_secret_access_key, &aws_session_token, &aws_access_key_id}) {
    if (secret->size() >= shortest_secret) text = replace_all(std::move(text), *secret, "[key]");
  }
  return text;
}

Credentials parse_credentials(std::string_view content) {
  Credentials credentials;
  if (trim(content).empty()) bad_key_file("is empty");
  KeyProfile values = chosen_profile(content);
  if (values.empty()) {
    credentials.key = header_safe(trim(content));
    return credentials;
  }
  credentials.key = header_safe(values["api_key"]);
  credentials.workspace_id = header_safe(values["workspace_id"]);
  credentials.aws_access_key_id = header_safe(values["aws_access_key_id"]);
  credentials.aws_secret_access_key = header_safe(values["aws_secret_access_key"]);
  credentials.aws_session_token = header_safe(values["aws_session_token"]);
  credentials.region = header_safe(values["region"]);
  if (!credentials.aws_access_key_id.empty() && credentials.aws_secret_access_key.empty())
    bad_key_file("lacks aws_secret_access_key");
  return credentials;
}

Credentials read_credentials(const std::string& path) {
  if (path.empty()) return {};
  constexpr std::size_t max_bytes = 16 << 10;
  std::error_code error;
  // Opening a pipe could block beyond any cancel.
  if (!std::filesystem::is_regular_file(path, error)) bad_key_file("is not a file that the server can read");
  std::ifstream file(path);
  if (!file) bad_key_file("is not a file that the server can read");
  std::string content(max_bytes, '\0');
  if (file.read(content.data(), max_bytes)) bad_key_file("is too large for a key");
  content.resize(static_cast<std::size_t>(file.gcount()));
  return parse_credentials(content);
}

void sign_for_bedrock(HttpRequest& request, const Credentials& credentials, std::chrono::sys_seconds now) {
  const std::size_t host_at = request.url.find("://") + 3;
  const std::size_t path_at = request.url.find('/', host_at);
  const std::string timestamp = aws_timestamp(now);
  std::map<std::string, std::string> headers = {{"content-type", "application/json"},
                                                {"host", request.url.substr(host_at, path_at - host_at)},
                                                {"x-amz-date", timestamp}};
  if (!credentials.aws_session_token.empty()) headers["x-amz-security-token"] = credentials.aws_session_token;

  // The path is signed encoded once more than it is sent.
  std::string canonical =
      "POST\n" + replace_all(percent_encoded(request.url.substr(path_at)), "%2F", "/") + "\n\n";
  std::vector<std::string> names;
  for (const auto& [name, value] : headers) {
    canonical.append(name).append(":").append(value).append("\n");
    names.push_back(name);
    if (name.starts_with("x-amz")) request.headers.emplace_back(name, value);
  }
  canonical += "\n" + join(names, ";") + "\n" + sha256_hex(request.body);

  std::vector<std::string> chain = {timestamp.substr(0, 8), credentials.region, "bedrock", "aws4_request"};
  const std::string scope = join(chain, "/");
  chain.push_back(join({"AWS4-HMAC-SHA256", timestamp, scope, sha256_hex(canonical)}, "\n"));
  const std::string secret = "AWS4" + credentials.aws_secret_access_key;
  std::vector<unsigned char> key(secret.begin(), secret.end());
  Digest signature{};
  for (const std::string& link : chain) {
    signature = hmac(key, link);
    key.assign(signature.begin(), signature.end());
  }
  request.headers.emplace_back("Authorization",
                               "AWS4-HMAC-SHA256 Credential=" + credentials.aws_access_key_id + "/" + scope +
                                   ", SignedHeaders=" + join(names, ";") + ", Signature=" + hex(signature));
}

std::string percent_encoded(std::string_view segment) {
  constexpr std::string_view digits = "0123456789ABCDEF";
  std::string encoded;
  for (const char c : segment) {
    const auto byte = static_cast<unsigned char>(c);
    const bool plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
                       contains(std::string_view("-._~"), c);
    encoded += plain ? std::string{c} : std::string{'%', digits[byte / 16], digits[byte % 16]};
  }
  return encoded;
}

std::string sha256_hex(std::string_view data) {
  Digest digest{};
  EVP_Digest(data.data(), data.size(), digest.data(), nullptr, EVP_sha256(), nullptr);
  return hex(digest);
}

}  // namespace fundqa

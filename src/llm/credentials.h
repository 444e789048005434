#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/http.h"

namespace fundqa {

// What fundqa.api_key_file holds: one key, or `name = value` lines, which may stand in profiles as in AWS's
// credentials file.
struct Credentials {
  std::string key;
  std::string workspace_id;  // Anthropic's, for a key that belongs to no one workspace
  std::string aws_access_key_id;
  std::string aws_secret_access_key;
  std::string aws_session_token;
  std::string region;

  // The text without any secret, for what a provider echoes.
  [[nodiscard]] std::string redacted(std::string text) const;
};

// Both throw Refusal, whose reason shows neither the path nor the content. An empty path gives no key.
Credentials parse_credentials(std::string_view content);
Credentials read_credentials(const std::string& path);

// Adds the headers of AWS Signature Version 4. libcurl before 8.14 signs Bedrock's model ids wrongly.
void sign_for_bedrock(HttpRequest& request, const Credentials& credentials, std::chrono::sys_seconds now);

std::string percent_encoded(std::string_view segment);
std::string sha256_hex(std::string_view data);

}  // namespace fundqa

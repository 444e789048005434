#include <gtest/gtest.h>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"

namespace fundqa {
namespace {

using namespace std::chrono_literals;

HttpRequest request_for(Provider provider, const std::string& endpoint, const Credentials& credentials = {}) {
  Settings settings;
  settings.provider = provider;
  settings.endpoint = endpoint;
  settings.model = "m";
  return encode_request({"rules", {"question"}, Json::object()}, settings, usual_dialect(settings),
                        credentials);
}

TEST(Providers, OnlyOpenAiItselfGetsItsOwnMembers) {
  for (const std::string endpoint :
       {"", "https://eu.api.openai.com/v1", "https://r.openai.azure.com/openai/v1"}) {
    const Json body = parse_json(request_for(Provider::openai, endpoint).body);
    EXPECT_EQ(member_at(body, "/store"), false) << endpoint;
    EXPECT_EQ(member_at(body, "/max_completion_tokens"), 16'384) << endpoint;
  }
  for (const std::string endpoint : {"https://llm.example/openai/v1", "https://api.openai.com.example/v1"}) {
    const Json body = parse_json(request_for(Provider::openai, endpoint).body);
    EXPECT_TRUE(body.contains("max_tokens") && !body.contains("store")) << endpoint;
  }
}

TEST(Providers, AWorkspaceGoesWithTheKey) {
  const HttpRequest request =
      request_for(Provider::anthropic, "", parse_credentials("api_key = k==\nworkspace_id = wrkspc_1\n"));
  using Header = std::pair<std::string, std::string>;
  EXPECT_TRUE(contains(request.headers, Header{"x-api-key", "k=="}));
  EXPECT_TRUE(contains(request.headers, Header{"anthropic-workspace-id", "wrkspc_1"}));
  EXPECT_EQ(parse_credentials("YWJj==\n").key, "YWJj==");
}

TEST(Providers, ProfilesAreNeverMixed) {
  const std::string other =
      "[other]\naws_access_key_id = B\naws_secret_access_key = b\naws_session_token = t\n";
  const Credentials chosen = parse_credentials(
      other + "[default]\n# region = x\naws_access_key_id = A\naws_secret_access_key = a\n");
  EXPECT_EQ(
      chosen.aws_access_key_id + chosen.aws_secret_access_key + chosen.aws_session_token + chosen.region,
      "Aa");
  EXPECT_EQ(parse_credentials("[default]\nregion = x\n" + other).aws_access_key_id, "B");
  EXPECT_THROW(parse_credentials("[default]\naws_access_key_id = A\n" + other), Refusal);
}

TEST(Providers, RetryAfterIsANumberOrADate) {
  const auto wait = [](const std::string& text) {
    HttpResponse response;
    response.headers["retry-after"] = text;
    return wait_asked(response, std::chrono::sys_days(std::chrono::year(2015) / 10 / 21) + 7h).value_or(-1ms);
  };
  EXPECT_EQ(wait("2"), 2s);
  EXPECT_EQ(wait("0.25"), 250ms);
  EXPECT_EQ(wait("Wed, 21 Oct 2015 07:00:09 GMT"), 9s);
  EXPECT_EQ(wait("Tue, 20 Oct 2015 07:00:09 GMT"), 0s);
  for (const char* text : {"", "soon", "-1", "nan", "1 2"}) EXPECT_EQ(wait(text), -1ms) << text;
}

}  // namespace
}  // namespace fundqa

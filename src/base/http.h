#pragma once

#include <chrono>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace fundqa {

struct HttpRequest {
  std::string url;
  std::vector<std::pair<std::string, std::string>> headers;
  std::string body;
  std::chrono::milliseconds timeout{};
};

struct HttpResponse {
  int status = 0;                              // 0: nothing came back, and `failure` says why
  std::map<std::string, std::string> headers;  // names in lower case
  std::string body;
  std::string failure;
  bool failure_may_pass = false;  // unlike, say, a certificate that is not trusted
};

// Both methods end at once on a cancel.
class Http {
 public:
  virtual ~Http() = default;
  virtual HttpResponse post(const HttpRequest& request) = 0;
  virtual void sleep(std::chrono::milliseconds duration) = 0;
};

}  // namespace fundqa

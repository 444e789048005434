#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace fundqa {

// Every stored value enters a prompt through this. With fundqa.llm_send_values off, it goes as a
// placeholder such as '#v1#', which is put back in the reply.
class ValueGate {
 public:
  explicit ValueGate(bool open) : open_(open) {}

  [[nodiscard]] bool is_open() const { return open_; }

  // The value as a quoted constant.
  std::string literal(const std::string& value);

  // A plan, SQL or reason, with placeholders for its quoted texts, but for periods and for those in `known`.
  std::string screened(const std::string& text, const std::string& known = {});

  // Puts the values back in every string of a reply.
  void restore(Json& reply) const;

 private:
  std::string placeholder(const std::string& value);

  bool open_;
  std::vector<std::string> withheld_;
};

}  // namespace fundqa

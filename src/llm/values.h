#pragma once

#include <string>
#include <vector>

#include "base/json.h"

namespace fundqa {

// Every stored value enters a prompt through this. If it is private, or fundqa.llm_send_values is off, it
// goes as a placeholder such as '#v1#', which is put back in the reply.
class ValueGate {
 public:
  explicit ValueGate(bool open) : open_(open) {}

  [[nodiscard]] bool is_open() const { return open_; }

  [[nodiscard]] bool withholds_any() const { return !withheld_.empty(); }

  // The value as a quoted constant.
  std::string literal(const std::string& value, bool is_private);

  // A plan, SQL or reason, with placeholders for the quoted texts that may not leave. Periods may, and so may
  // what is in `known`.
  std::string screened(const std::string& text, bool is_private, const std::string& known = {});

  // Puts the values back in every string of a reply.
  void restore(Json& reply) const;

 private:
  std::string placeholder(const std::string& value);

  bool open_;
  std::vector<std::string> withheld_;
};

}  // namespace fundqa

#pragma once

#include <cstddef>
#include <exception>
#include <string>
#include <utility>
#include <vector>

namespace fundqa::reports {

// A parse makes no sense on this report, or in this conversation.
struct Unread : std::exception {
  explicit Unread(std::string reply, std::string words = {})
      : reply(std::move(reply)), words(std::move(words)) {}

  std::string reply;  // its key in data/reports
  std::string words;  // those that it is about

  // Where several cells fit: the labels to choose from, for words that end at this byte of the question.
  std::vector<std::string> labels;
  std::size_t end = 0;
  bool near = false;  // the words are in each of the labels; otherwise the question left this open
};

[[noreturn]] inline void fail(const char* reply, std::string words = {}) {
  throw Unread(reply, std::move(words));
}

}  // namespace fundqa::reports

#include "answer/wrap.h"

#include "base/text.h"

namespace fundqa {

std::vector<std::string> wrapped(const std::string& text, std::size_t width) {
  std::vector<std::string> lines;
  for (const std::string& given_line : split(text, '\n')) {
    std::size_t room = 0;
    for (const std::string& word : split(given_line, ' ')) {
      const std::size_t length = code_points(word).size();
      if (length < room) {
        lines.back() += " " + word;
        room -= length + 1;
      } else {
        lines.push_back(word);
        room = width - std::min(width, length);
      }
    }
  }
  return lines;
}

}  // namespace fundqa

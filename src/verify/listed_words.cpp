#include "verify/listed_words.h"

#include <map>

#include "base/resources.h"

namespace fundqa {

const WordList& listed_words(const std::string& name) {
  static const std::map<std::string, WordList> lists = [] {
    std::map<std::string, WordList> read;
    for (const std::string& line : split(resources().at("prompts/words.txt"), '\n')) {
      if (line.starts_with('#')) continue;
      const std::size_t colon = line.find(':');
      std::ranges::move(split(line.substr(colon + 1), '|'), std::back_inserter(read[line.substr(0, colon)]));
    }
    return read;
  }();
  return lists.at(name);
}

}  // namespace fundqa

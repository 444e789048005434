#include "catalog/inference/word_lists.h"

#include "base/resources.h"

namespace fundqa {
namespace {

template <typename Map>
const WordList& words_at(const Map& lists, const std::string& key) {
  static const WordList none;
  const auto found = lists.find(key);
  return found == lists.end() ? none : found->second;
}

}  // namespace

WordLists::WordLists(std::string_view path) {
  for (const std::string& line : split(resources().at(path), '\n')) {
    if (line.starts_with('#')) continue;
    const std::string name = line.substr(0, line.find(':'));
    for (const std::string& entry : split(line.substr(name.size() + 1), ',')) {
      lists_[name].push_back(entry);
      entries_.insert(name + ":" + entry);
      if (const std::size_t sign = entry.find('='); sign != std::string::npos)
        rights_[name + ":" + entry.substr(0, sign)].push_back(entry.substr(sign + 1));
    }
  }
}

const WordList& WordLists::list(const std::string& name) const { return words_at(lists_, name); }

bool WordLists::has(const std::string& name, const std::string& entry) const {
  return entries_.contains(name + ":" + entry);
}

bool WordLists::has_part(const std::string& name, const WordList& words) const {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (has(name, words[at]) || (at > 0 && has(name, words[at - 1] + " " + words[at]))) return true;
  }
  return false;
}

const WordList& WordLists::paired_with(const std::string& name, const std::string& left) const {
  return words_at(rights_, name + ":" + left);
}

}  // namespace fundqa

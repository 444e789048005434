#include "catalog/inference/naming.h"

#include <map>
#include <optional>
#include <unordered_set>

#include "base/resources.h"
#include "base/text.h"

namespace fundqa {
namespace {

struct Vocabulary {
  std::map<std::string, WordList> lists;
  std::map<std::string, std::string> abbreviations;
  std::map<std::string, std::string> plurals;  // the irregular ones
  std::unordered_set<std::string> known;
};

// Lines of `list: entry, entry`. A list may take several lines.
Vocabulary read_vocabulary() {
  Vocabulary read;
  for (const std::string& line : split(resources().at("naming/en.txt"), '\n')) {
    if (line.starts_with('#')) continue;
    const std::size_t colon = line.find(':');
    for (const std::string& entry : split(line.substr(colon + 1), ',')) {
      read.lists[line.substr(0, colon)].push_back(entry);
      for (const std::string& word : words_of(entry)) read.known.insert(word);
    }
  }
  const auto read_pairs = [&](const std::string& list, std::map<std::string, std::string>& pairs) {
    for (const std::string& entry : read.lists.at(list)) {
      const WordList sides = split(entry, '=');
      pairs[sides.at(0)] = sides.at(1);
    }
  };
  read_pairs("abbreviation", read.abbreviations);
  read_pairs("plural", read.plurals);
  return read;
}

const Vocabulary& vocabulary() {
  static const Vocabulary read = read_vocabulary();
  return read;
}

// The fewest known words that make up `glued`. Two letters fit into too many words to count just anywhere.
std::optional<WordList> unglued(const std::string& glued) {
  std::vector<std::optional<WordList>> best(glued.size() + 1);
  best[0].emplace();
  for (std::size_t end = 2; end <= glued.size(); ++end) {
    for (std::size_t begin = 0; begin + 2 <= end; ++begin) {
      if (!best[begin] || (best[end] && best[end]->size() <= best[begin]->size() + 1)) continue;
      const std::string word = glued.substr(begin, end - begin);
      if (!is_known(word) || (word.size() == 2 && word != glued && !is_listed("glues", word))) continue;
      best[end] = best[begin];
      best[end]->push_back(word);
    }
  }
  return best.back();
}

// A long word may also follow a maker's initials, as in "ibcommission".
WordList split_glued(const std::string& glued) {
  // Many short pieces are more likely chance, in a word that no list has.
  if (const auto words = unglued(glued))
    return words->size() < 4 || 3 * words->size() <= glued.size() ? *words : WordList{glued};
  constexpr std::size_t initials = 2;
  constexpr std::size_t long_word = 6;
  std::optional<WordList> rest = unglued(glued.substr(std::min(initials, glued.size())));
  if (!rest || rest->empty() || rest->front().size() < long_word) return {glued};
  rest->insert(rest->begin(), glued.substr(0, initials));
  return *rest;
}

std::string spaced_at_capitals(const std::string& name) {
  const auto upper = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto lower = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string spaced;
  for (std::size_t at = 0; at < name.size(); ++at) {
    if (at > 0 && upper(name[at]) && (lower(name[at - 1]) || lower(name[at + 1]))) spaced += ' ';
    spaced += name[at];
  }
  return replace_all(spaced, "%", " percent ");
}

// "Mkt Val (Market Value)" says the same twice.
void drop_echo(WordList& words) {
  for (auto length = std::ssize(words) / 2; length > 0; --length) {
    if (!std::equal(words.begin(), words.begin() + length, words.begin() + length)) continue;
    words.erase(words.begin(), words.begin() + length);
    return;
  }
}

Name read_name(const std::string& text) {
  Name name;
  for (const std::string& part : words_of(spaced_at_capitals(text))) {
    for (const std::string& word : split_glued(part)) name.written.push_back(word);
  }
  if (name.written.empty()) name.written = {text};
  for (const std::string& word : name.written) {
    const auto found = vocabulary().abbreviations.find(word);
    const WordList meant =
        found == vocabulary().abbreviations.end() ? WordList{word} : split(found->second, ' ');
    name.words.insert(name.words.end(), meant.begin(), meant.end());
  }
  drop_echo(name.words);
  return name;
}

// What every column starts with, provided that most of what follows are words.
std::string shared_prefix(const Table& table) {
  WordList names;
  for (const TableColumn& column : table.columns) {
    if (!table.loaded || !column.primary) names.push_back(column.name);
  }
  if (names.size() < 3) return {};
  std::string prefix = names.front();
  for (const std::string& name : names) {
    while (!name.starts_with(prefix) || (name == prefix && !prefix.empty())) prefix.pop_back();
  }
  for (; prefix.size() >= 2; prefix.pop_back()) {
    const auto starts_with_word = [&](const std::string& name) {
      return is_known(read_name(name.substr(prefix.size())).written.front());
    };
    if (2 * std::ranges::count_if(names, starts_with_word) > std::ssize(names)) return prefix;
  }
  return {};
}

std::size_t last_word_at(const std::string& phrase) { return phrase.rfind(' ') + 1; }

}  // namespace

bool is_known(const std::string& word) {
  const auto& known = vocabulary().known;
  if (word.size() < 2) return false;
  return known.contains(word) || (word.size() > 3 && word.ends_with('s') && known.contains(singular(word)));
}

std::string Name::text() const { return join(words, " "); }

bool Name::is(const std::string& list) const { return is_listed(list, text()); }

bool Name::has(const std::string& list) const {
  for (std::size_t at = 0; at < words.size(); ++at) {
    if (is_listed(list, words[at]) || (at > 0 && is_listed(list, words[at - 1] + " " + words[at])))
      return true;
  }
  return false;
}

bool Name::ends_in(const std::string& list) const { return is_listed(list, words.back()); }

std::vector<Name> column_names(const Table& table) {
  const std::string prefix = shared_prefix(table);
  std::vector<Name> names;
  for (const TableColumn& column : table.columns) {
    names.push_back(read_name(column.name.substr(column.name.starts_with(prefix) ? prefix.size() : 0)));
  }
  return names;
}

Name table_name(const Table& table, const std::string& name) {
  const std::string prefix = fold(shared_prefix(table));
  const auto is_words = [](const Name& read) { return std::ranges::all_of(read.written, is_known); };
  Name read = read_name(name);
  for (std::size_t cut = 1; cut <= 3 && cut < name.size() && !is_words(read); ++cut) {
    const Name rest = read_name(name.substr(cut));
    if (prefix.starts_with(fold(name.substr(0, cut))) && is_words(rest)) read = rest;
  }
  if (read.written.size() > 1 && is_listed("table prefix", read.written.front())) {
    return read_name(join({read.written.begin() + 1, read.written.end()}, " "));
  }
  return read;
}

std::string head_noun(const Name& table_name) {
  const WordList& words = table_name.words;
  const auto many = std::find_if(words.rbegin(), words.rend(),
                                 [](const std::string& word) { return singular(word) != word; });
  return many != words.rend() ? *many : plural(is_known(words.back()) ? words.back() : table_name.text());
}

std::string recorded_thing(const Name& table_name) {
  const WordList& words = table_name.words;
  return words.size() > 1 && is_listed("record", singular(words.back())) ? singular(words[words.size() - 2])
                                                                         : "";
}

bool is_own_key(const Name& column_name, const std::string& noun) {
  const std::string text = column_name.text();
  if (column_name.is("identifier") || text == noun.substr(0, 1) + "id") return true;
  const std::string owner = text.substr(0, text.rfind(' '));
  return column_name.ends_in("identifier") && (" " + noun).ends_with(" " + owner);
}

const WordList& word_list(const std::string& list) { return vocabulary().lists.at(list); }

bool is_listed(const std::string& list, const std::string& phrase) {
  return contains(word_list(list), phrase);
}

bool label_has(const std::string& label, const std::string& list) {
  return Name{{}, words_of(label)}.has(list);
}

std::string singular(const std::string& phrase) {
  const std::size_t start = last_word_at(phrase);
  const std::string word = phrase.substr(start);
  for (const auto& [one, many] : vocabulary().plurals) {
    if (many == word) return phrase.substr(0, start) + one;
  }
  const auto ends = [&](std::initializer_list<const char*> endings) {
    return std::ranges::any_of(endings, [&](const char* ending) { return word.ends_with(ending); });
  };
  if (word.size() < 3 || !ends({"s"}) || ends({"ss", "us", "is"})) return phrase;
  if (ends({"ies"})) return phrase.substr(0, phrase.size() - 3) + "y";
  return phrase.substr(0, phrase.size() - (ends({"sses", "xes", "ches", "shes"}) ? 2 : 1));
}

std::string plural(const std::string& phrase) {
  const std::size_t start = last_word_at(phrase);
  const std::string word = phrase.substr(start);
  if (const auto found = vocabulary().plurals.find(word); found != vocabulary().plurals.end()) {
    return phrase.substr(0, start) + found->second;
  }
  const bool english = word.size() > 2 && word.back() >= 'a' && word.back() <= 'z';
  if (!english || singular(word) != word || word.ends_with("ed")) return phrase;
  if (word.back() == 'y' && !contains(std::string_view("aeiou"), word[word.size() - 2])) {
    return phrase.substr(0, phrase.size() - 1) + "ies";
  }
  const bool hisses =
      word.back() == 's' || word.back() == 'x' || word.ends_with("ch") || word.ends_with("sh");
  return phrase + (hisses ? "es" : "s");
}

std::string squeezed(const std::string& name) { return join(words_of(name), ""); }

}  // namespace fundqa

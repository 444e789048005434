#include "dialogue/guide_words.h"

#include <array>
#include <map>
#include <unordered_map>
#include <unordered_set>

#include "base/resources.h"
#include "base/text.h"

namespace fundqa {
namespace {

class RequestPhrases {
 public:
  explicit RequestPhrases(const Json& file) {
    for (const std::string& word : split(file.at("padding").get<std::string>(), '|'))
      padding_.insert(words_of(word).at(0));
    constexpr std::array kinds = {"help", "describe", "method", "sql", "restart", "dispute"};
    const std::vector<std::string> pointers = split(file.at("last_answer").get<std::string>(), '|');
    for (std::size_t kind = 0; kind < kinds.size(); ++kind) {
      for (const std::string& phrase : file.at("requests").at(kinds[kind]).get<std::vector<std::string>>()) {
        for (const std::string& pointer : phrase.find('$') == std::string::npos ? WordList{""} : pointers)
          add(replace_all(phrase, "$", pointer), static_cast<GuideRequest::Kind>(kind));
      }
    }
  }

  [[nodiscard]] WordList without_padding(WordList words) const {
    std::erase_if(words, [&](const std::string& word) { return padding_.contains(word); });
    return words;
  }

  // The longest phrase that fits.
  [[nodiscard]] std::optional<GuideRequest> read(const WordList& words, const std::string& language) const {
    std::optional<GuideRequest> request;
    std::string key;
    for (auto word = words.begin(); word != words.end(); ++word) {
      key += *word + ' ';
      const auto found = kinds_.find(word + 1 == words.end() ? key : key + '*');
      if (found != kinds_.end()) request = {found->second, language, {word + 1, words.end()}};
    }
    return request;
  }

 private:
  void add(const std::string& phrase, GuideRequest::Kind kind) {
    kinds_.emplace(join(without_padding(words_of(phrase)), " ") + (phrase.ends_with('*') ? " *" : " "), kind);
  }

  std::unordered_set<std::string> padding_;
  std::unordered_map<std::string, GuideRequest::Kind> kinds_;
};

const std::map<std::string, RequestPhrases>& request_phrases() {
  static const std::map<std::string, RequestPhrases> by_language = [] {
    constexpr std::string_view folder = "dialogue/";
    std::map<std::string, RequestPhrases> all;
    for (const auto& [path, text] : resources()) {
      if (path.starts_with(folder))
        all.emplace(path.substr(folder.size(), path.find('.') - folder.size()), parse_json(text));
    }
    return all;
  }();
  return by_language;
}

}  // namespace

std::optional<GuideRequest> read_guide_request(const std::string& text) {
  constexpr std::size_t longest_request = 160;
  if (text.size() > longest_request) return std::nullopt;
  const WordList words = words_of(text);
  for (const auto& [language, phrases] : request_phrases()) {
    if (auto request = phrases.read(phrases.without_padding(words), language)) return request;
  }
  return std::nullopt;
}

std::vector<std::string> plain_words(const std::string& text, const std::string& language) {
  return request_phrases().at(language).without_padding(words_of(text));
}

const Phrasebook& guide_book(const std::string& language) {
  static std::map<std::string, Phrasebook> books;
  if (const auto known = books.find(language); known != books.end()) return known->second;
  Json forms = Json::object();
  for (const std::string& own : {std::string("en"), language}) {
    for (const char* folder : {"sentences/", "dialogue/"}) {
      const auto file = resources().find(folder + own + ".json");
      if (file != resources().end()) forms.update(parse_json(file->second));
    }
    if (own == language) break;
  }
  return books.try_emplace(language, language, forms).first->second;
}

}  // namespace fundqa

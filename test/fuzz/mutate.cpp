#include "base/json.h"
#include "base/text.h"
#include "fuzz.h"

namespace fundqa::fuzz {
namespace {

const Texts extremes = {"0",     "-1",     "0.000", "2147483648", "99999999999999999999999",
                        "1e999", "\u00A0", "İ",     "𝟗",          "''"};

class Mutator {
 public:
  Mutator(const Target& target, std::mt19937& random) : target_(target), random_(random) {}

  std::string run() {
    std::string text = one_of(target_.seeds);
    for (std::size_t changes = 1 + below(2) * below(5); changes > 0; --changes) {
      Json json = Json::parse(text, nullptr, /*allow_exceptions=*/false);
      if (json.is_structured() && below(10) > 0) {
        change_member(json);
        text = json_text(json);
      } else {
        change_text(text);
      }
    }
    return text;
  }

 private:
  std::size_t below(std::size_t limit) { return random_() % limit; }
  const std::string& one_of(const Texts& texts) { return texts[below(texts.size())]; }
  const std::string& word() { return one_of(below(6) == 0 ? extremes : target_.words); }

  void change_text(std::string& text) { below(2) == 0 ? change_words(text) : change_bytes(text); }

  void change_words(std::string& text) {
    Texts words = split(text, ' ');
    if (words.empty()) words.emplace_back();
    const std::size_t at = below(words.size());
    const std::size_t way = below(4);
    if (way == 0) words[at].clear();
    if (way == 1) words[at] = word();
    if (way == 2) words[at] += " " + word();
    if (way == 3) std::swap(words[at], words[below(words.size())]);
    text = join(words, " ");
  }

  void change_bytes(std::string& text) {
    const std::size_t at = below(text.size() + 1);
    const std::size_t length = 1 + below(8);
    const std::string& other = one_of(target_.seeds);
    switch (below(8)) {
      case 0:
        text.erase(at, length);
        break;
      case 1:
        text.replace(at, 1, 1, static_cast<char>(below(256)));
        break;
      case 2:
        text = text.substr(0, at) + other.substr(below(other.size() + 1));
        break;
      case 3: {  // now and then often enough to pass a limit or a buffer's end
        const std::string piece = below(2) == 0 ? text.substr(at, length) : word();
        std::string repeated;
        for (std::size_t times = below(below(20) == 0 ? 20'000 : 8); times > 0; --times) repeated += piece;
        text.insert(at, repeated);
        break;
      }
      case 4:
        text.replace(at, length, word());
        break;
      default:
        text.insert(at, word());
    }
  }

  Json& any_part(Json& json) {
    if (!json.is_structured() || json.empty() || below(12) == 0) return json;
    return any_part(*std::next(json.begin(), static_cast<std::ptrdiff_t>(below(json.size()))));
  }

  void change_member(Json& json) {
    static const Json odd =
        Json::parse(R"([null, true, -1, 0, 1.5, 1e300, 18446744073709551615, "", [], {}, [[]], [null]])");
    Json& part = any_part(json);
    if (part.is_string() && below(4) > 0) {
      change_text(part.get_ref<std::string&>());
      return;
    }
    Json donor = Json::parse(one_of(target_.seeds), nullptr, /*allow_exceptions=*/false);
    Json graft = donor.is_discarded() || below(2) == 0 ? odd[below(odd.size())] : any_part(donor);
    if (part.is_array() && below(2) == 0) {
      part.push_back(std::move(graft));
    } else if (part.is_object() && below(2) == 0) {
      part[word()] = std::move(graft);
    } else {
      part = std::move(graft);
    }
  }

  const Target& target_;
  std::mt19937& random_;
};

}  // namespace

std::string mutant(const Target& target, std::mt19937& random) { return Mutator(target, random).run(); }

}  // namespace fundqa::fuzz

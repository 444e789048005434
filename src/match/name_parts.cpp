#include "match/name_parts.h"

#include "catalog/inference/naming.h"

namespace fundqa {
namespace {

constexpr int cost_of_other_order = 2;
constexpr int cost_of_head = 3;
constexpr int cost_of_modifier = 5;
constexpr int cost_of_any_part = 9;

bool has_role(const std::string& word, std::initializer_list<Word> roles) {
  const Lexicon& lexicon = Lexicon::of("en");
  const LexiconEntry* entry = lexicon.find(tokenize(word));
  if (entry == nullptr && !lexicon.singulars(word).empty())
    entry = lexicon.find(tokenize(lexicon.singulars(word).back()));
  return entry != nullptr && std::ranges::find_first_of(entry->words, roles) != entry->words.end();
}

bool connects(const std::string& word) { return has_role(word, {Word::preposition, Word::article}); }

std::string sorted_key(WordList stems) {
  std::ranges::sort(stems);
  return join(stems, " ");
}

int cost_of_run(bool starts_name, bool ends_name, bool rest_is_generic) {
  if (ends_name) return cost_of_head;
  return (rest_is_generic ? cost_of_modifier : cost_of_any_part) - (starts_name ? 1 : 0);
}

// Column names are short where questions are not.
std::string short_stem(const std::string& stem) {
  static const std::map<std::string, std::string> shorter = {{"maximum", "max"},
                                                             {"minimum", "min"},
                                                             {"averag", "avg"},
                                                             {"percentag", "percent"},
                                                             {"organiz", "organis"}};
  const auto found = shorter.find(stem);
  return found == shorter.end() ? stem : found->second;
}

std::string singular_at(const Sentence& sentence, std::size_t at) {
  const WordList singulars = sentence.lexicon().singulars(sentence[at].text);
  return singulars.empty() ? sentence[at].text : singulars.back();
}

// In "open, high and low prices", the place of "prices" for each word before "and"; else 0.
std::size_t shared_head(const Sentence& sentence, std::size_t word) {
  while (sentence[word + 1].text == "," && sentence[word + 2].text != "and") word += 2;
  const std::size_t joint = word + (sentence[word + 1].text == "," ? 2 : 1);
  return sentence[joint].text == "and" && joint + 2 < sentence.size() ? joint + 2 : 0;
}

// "director" and "directed" give the same.
std::string stem_of_verb(const std::string& word) {
  constexpr std::size_t shortest = 6;
  const bool is_agent = word.size() >= shortest && (word.ends_with("er") || word.ends_with("or"));
  return is_agent ? stem_by_script(word.substr(0, word.size() - 2) + "ed") : "";
}

// The neighbouring words of a sentence that may name something.
struct Runs {
  struct Run {
    std::size_t end;
    std::string last_stem;
    std::string sorted_stems = {};
    WordList glued_stems = {};
  };

  std::vector<std::vector<Run>> from;  // each token, the shortest first

  explicit Runs(const Sentence& sentence) : from(sentence.size()) {
    const auto is_link = [&](std::size_t at) {
      return sentence.is(at, Word::of) || sentence.is(at, Word::article) || sentence[at].text == "in";
    };
    for (std::size_t first = 0; first < sentence.size(); ++first) {
      from[first].reserve(Sentence::longest_phrase);
      WordList stems;
      std::string glued;
      for (std::size_t at = first; at < std::min(sentence.size(), first + Sentence::longest_phrase); ++at) {
        if (sentence[at].kind == Token::Kind::symbol || is_link(first)) break;
        glued += sentence[at].text;
        if (is_link(at)) continue;
        Run& run = from[first].emplace_back(Run{at + 1, short_stem(sentence.stems(at, 1))});
        stems.insert(std::ranges::upper_bound(stems, run.last_stem), run.last_stem);
        run.sorted_stems = join(stems, " ");
        // "Type of bed" for bedtype
        if (at == first + 2 && stems.size() == 2)
          run.glued_stems.push_back(stem_by_script(singular_at(sentence, at) + sentence[first].text));
        if (stems.size() <= 3)
          run.glued_stems.push_back(stems.size() == 1 ? stems[0] : stem_by_script(glued));
      }
    }
  }
};

}  // namespace

bool is_short_for(const std::string& word, const std::string& full) {
  if (word.size() < 3 || full.empty() || word[0] != full[0]) return false;
  std::size_t found = 0;
  for (const char letter : full) found += found < word.size() && word[found] == letter ? 1 : 0;
  return found == word.size();
}

bool is_generic(const std::string& word) { return has_role(word, {Word::generic}); }

NameParts::NameParts(const Dataset& dataset) {
  for (const std::string& name : {dataset.name, dataset.wording.label})
    add_name(name, {Span::Kind::rows, nullptr, 0}, false);
  for (const Field& field : dataset.fields) {
    if (field.formula) continue;
    for (const std::string& name : {field.name, field.wording.label})
      add_name(name, {Span::Kind::field, &field, 0},
               dataset.shape == TableShape::rows && !dataset.loaded && field.concept_name.empty());
    add_without_table(dataset, field);
    if (!field.unit.empty()) add(words_of(field.unit), {Span::Kind::word, &field, 0, "UNIT"});
    if (const WordList words = words_of(field.name); field.is_numeric() && words.size() > 1)
      add({words.back()}, {Span::Kind::word, &field, 0, "UNIT"});
  }
  admit_rivals();
  add_title(words_of(dataset.title));
  // The table pershing_square_holdings is that of Pershing Square.
  WordList owner = words_of(dataset.name);
  if (dataset.shape == TableShape::rows || owner.size() < 2) return;
  owner.pop_back();
  if (!is_known(owner.front()) && !is_digits(owner.front())) add_title(owner);
}

void NameParts::add_title(const WordList& title) {
  for (auto end = title.begin(); end != title.end();)
    add({title.begin(), ++end}, {Span::Kind::word, nullptr, 3, "TITLE"});
}

// In a table of students, stu_gpa is the GPA and sname the name.
void NameParts::add_without_table(const Dataset& dataset, const Field& field) {
  const WordList table = words_of(dataset.name);
  if (table.empty() || dataset.shape != TableShape::rows) return;
  WordList words = words_of(field.wording.label);
  if (field.name == dataset.name.substr(0, 1) + "name" && dataset.field("lname") == nullptr)
    words = {table[0], "name"};
  if (words.size() < 2 || !is_short_for(words[0], table[0])) return;
  words[0] = table[0];
  add(words, {Span::Kind::field, &field, 1});
  if (!has_role(words[1], {Word::generic, Word::preposition}))
    add({words.begin() + 1, words.end()}, {Span::Kind::field, &field, 1});
}

void NameParts::add_name(const std::string& name, Entry entry, bool any_part) {
  WordList words = words_of(name);
  if (words.empty()) return;
  entry.cost = 1;
  glued_[stem_by_script(join(words, ""))].push_back(entry);
  // "Budget in billions" is a budget, and "member of club" a member.
  if (const auto link = std::ranges::find_if(words, connects); link != words.end() && link != words.begin()) {
    entry.cost = cost_of_head;
    if ((!is_generic(*(link - 1)) && words[0] != "as") || link - words.begin() > 1 || words[0] == "date")
      add({words.begin(), link}, entry);
  }
  std::erase_if(words, connects);
  entry.cost = cost_of_other_order;
  if (words.size() > 1 || words != words_of(name)) add(words, entry);
  if (words.size() == 1 && entry.field != nullptr && !stem_of_verb(words[0]).empty()) {
    by_stems_[stem_of_verb(words[0])].push_back({entry.kind, entry.field, cost_of_modifier});
    stems_.insert(stem_of_verb(words[0]));
  }
  add_runs(words, entry, any_part);
}

// A name's last word says what kind of thing it is, so its ending stands for it. A figure or a year in it is
// no such word.
void NameParts::add_runs(const WordList& words, Entry entry, bool any_part) {
  const auto says_nothing = [&](const std::string& word) {
    return is_digits(word) || (entry.field == nullptr && has_role(word, {Word::generic}));
  };
  // Beside a fund's own figure may stand that of its category.
  const bool is_of_peers =
      entry.field != nullptr && entry.field->is_numeric() &&
      std::ranges::any_of(words, [](const std::string& word) { return is_listed("peers", word); });
  for (auto first = words.begin(); first != words.end(); ++first) {
    bool rest_is_generic = true;  // all the words after `end`
    for (auto end = words.end(); end != first; --end) {
      const bool is_whole = first == words.begin() && end == words.end();
      entry.cost = cost_of_run(first == words.begin(), end == words.end(), rest_is_generic);
      if (is_of_peers) entry.cost += 2;
      if (!is_whole && !std::all_of(first, end, says_nothing))
        add({first, end}, entry,
            rest_is_generic || any_part ||
                (end - first > 1 && entry.field != nullptr && entry.field->concept_name.empty()));
      rest_is_generic = rest_is_generic && is_generic(*(end - 1));
    }
  }
}

void NameParts::add(const WordList& words, const Entry& entry, bool is_offered) {
  WordList stems;
  for (const std::string& word : words) stems.push_back(short_stem(stem_by_script(word)));
  stems_.insert(stems.begin(), stems.end());
  if (!stems.empty()) (is_offered ? by_stems_ : rivals_)[sorted_key(stems)].push_back(entry);
}

// "Fee" may stand for a fee rate only as well as for a fee waiver, if the table has that too.
void NameParts::admit_rivals() {
  const auto is_measure = [](const Entry& entry) {
    return entry.field != nullptr && entry.field->role == Role::measure;
  };
  for (auto& [stems, rivals] : std::exchange(rivals_, {})) {
    const auto offered = by_stems_.find(stems);
    if (offered == by_stems_.end()) continue;
    const Entry best = std::ranges::min(offered->second, {}, &Entry::cost);
    for (const Entry& rival : rivals) {
      if (best.cost >= cost_of_modifier && is_measure(best) && is_measure(rival))
        offered->second.push_back({rival.kind, rival.field, best.cost});
    }
  }
}

bool NameParts::has_pair(const Sentence& sentence, std::size_t first, std::size_t second) const {
  return by_stems_.contains(
      sorted_key({short_stem(sentence.stems(first, 1)), short_stem(sentence.stems(second, 1))}));
}

std::vector<LooseMatch> NameParts::matches(const Sentence& sentence) const {
  const Runs& runs = sentence.once<Runs>();
  std::vector<LooseMatch> found;
  const auto offer = [&](const auto& index, const std::string& key, std::size_t first, std::size_t end) {
    const auto entries = index.find(key);
    if (entries == index.end()) return;
    for (const Entry& entry : entries->second) {
      Span span;
      std::tie(span.kind, span.field, span.text_value) = std::tuple(entry.kind, entry.field, entry.sort);
      found.push_back({{first, end - first, std::move(span)}, entry.cost});
    }
  };
  for (std::size_t first = 0; first < sentence.size(); ++first) {
    bool are_known = true;
    for (const Runs::Run& run : runs.from[first]) {
      are_known = are_known && stems_.contains(run.last_stem);
      if (are_known) offer(by_stems_, run.sorted_stems, first, run.end);
      for (const std::string& stem : run.glued_stems) offer(glued_, stem, first, run.end);
    }
    if (const std::size_t head = shared_head(sentence, first); head > 0 && has_pair(sentence, head - 1, head))
      offer(by_stems_,
            sorted_key({short_stem(sentence.stems(first, 1)), short_stem(sentence.stems(head, 1))}), first,
            first + 1);
  }
  return found;
}

}  // namespace fundqa

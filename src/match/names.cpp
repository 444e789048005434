#include "match/names.h"

#include <map>
#include <tuple>

#include "catalog/concepts/column_concepts.h"
#include "catalog/inference/naming.h"
#include "match/name_parts.h"
#include "match/vocabulary.h"

namespace fundqa {
namespace {

constexpr std::size_t few = 30;  // values of a column that holds kinds of things

bool holds_names(const Dataset& dataset, const Field& field) {
  if (field.type != FieldType::text || field.formula) return false;
  const bool calendar_label = !dataset.time.empty() && parse_grain(fold(field.name));
  return !calendar_label;
}

// In a list of securities, "ETFs" are many, and not the one whose ticker is ETF.
bool has_plurals(const Dataset& dataset, const Field& field) {
  return field.concept_name != "ticker" || !dataset.lists_things();
}

bool is_filler(const std::string& word, const Lexicon& lexicon) {
  const LexiconEntry* entry = lexicon.find(tokenize(word));
  return entry != nullptr && entry->words == std::vector{Word::filler};
}

// Short words and codes are too like each other, and people rarely mistype a first letter.
bool is_typo_of(const std::string& typed, const std::string& stored) {
  constexpr std::size_t shortest = 5;
  if (typed[0] != stored[0]) return false;
  // "Rated" is a word of its own, and no slip for "rate"; nor is "ClassB" one for "ClassA".
  const bool other_ending = typed.size() >= stored.size() && typed.back() != stored.back() &&
                            typed.starts_with(stored.substr(0, stored.size() - 1));
  // "Partly" is none for Party.
  if (typed.ends_with("ly") && !stored.ends_with("ly")) return false;
  return code_points(stored).size() >= shortest && !has_digit(stored) && !other_ending &&
         code_points(typed).front() == code_points(stored).front() && edit_distance(typed, stored) == 1;
}

// The nearest values are the match's own, and the rest its others.
void keep_nearest(LooseMatch& known, const NameMatch& found, int cost) {
  NameMatch& name = known.match.span.names[0];
  if (cost < known.cost) {
    if (name.way != NameMatch::Way::typo)
      name.others.insert(name.others.end(), name.values.begin(), name.values.end());
    std::tie(name.values, name.way, known.cost) = std::tie(found.values, found.way, cost);
  }
  const bool is_nearest = cost == known.cost;
  for (const std::string& value : found.values) {
    if (is_nearest || found.way != NameMatch::Way::typo)
      add_once(is_nearest ? name.values : name.others, value);
  }
  // The share classes of one company are one name.
  const auto differs = [&](const std::string& value) {
    return bare_name(value) != bare_name(name.values.at(0));
  };
  name.ambiguous = name.values.size() > 1 && (found.field->name == found.dataset->subject ||
                                              (known.cost > 0 && std::ranges::any_of(name.values, differs)));
}

// `root` is that of the typed word.
bool is_form_of(const std::string& value, const std::string& typed, const std::string& root,
                const Lexicon& lexicon) {
  std::vector<std::string> words = words_of(value);
  if (words.empty() || lexicon.root(words.back()) != root) return false;
  // "YOU BOUGHT" says no more than "Buy".
  if (words.size() > 1)
    std::erase_if(words, [&](const std::string& word) { return is_filler(word, lexicon); });
  // An irregular form is a verb: "Closed Won".
  if (words.size() == 2 && lexicon.root(words[1]) != stem_by_script(words[1])) words.erase(words.begin());
  if (words.size() != 1 || lexicon.root(words[0]) != root) return false;
  // "Rated" is not Rates.
  return lexicon.singulars(words[0]).empty() || contains(lexicon.singulars(words[0]), typed);
}

bool is_plural_of_things(const std::string& typed, const std::string& stored) {
  return is_concept_word("listed things", typed) && typed != stored;
}

// MATLS for "materials", HLDGS for "holdings": some of its letters in order, with its first and its last.
bool contracts(const std::string& stored, const std::string& word) {
  constexpr std::size_t shortest = 4;
  return stored.size() >= shortest && stored.size() + 2 <= word.size() && stored.back() == word.back() &&
         stored.find_first_of("aeiou", 2) == std::string::npos && is_short_for(stored, word);
}

int cost_of_part(bool is_whole, bool leading, bool typo) {
  return (is_whole ? 0 : leading ? 1 : 2) + (typo ? 3 : 0);
}

}  // namespace

struct NameFinder::Words {
  std::vector<std::size_t> positions;  // of the tokens that are words
  std::vector<WordList> singulars;     // of each word
  Spellings spellings;

  explicit Words(const Sentence& sentence) {
    WordList& words = spellings.words;
    for (std::size_t at = 0; at < sentence.size(); ++at) {
      if (sentence[at].kind == Token::Kind::symbol) continue;
      positions.push_back(at);
      words.push_back(sentence[at].text);
      singulars.push_back(sentence.lexicon().singulars(sentence[at].text));
    }
    for (std::size_t index = 0; index < positions.size(); ++index) {
      add_spellings_from(index);
      for (const std::string& singular : singulars[index]) add_once(words, singular);
      const auto unlisted = [&](std::size_t at) {
        return !has_digit(words[at]) && !sentence.has_entry(positions[at], 1);
      };
      if (index > 0 && unlisted(index - 1) && !has_digit(words[index]))
        words.push_back(words[index - 1] + words[index]);
    }
  }

  void add_spellings_from(std::size_t index) {
    constexpr std::size_t most_words = 16;
    Spelling run;
    for (std::size_t last = index; last < std::min(positions.size(), index + most_words); ++last) {
      for (const std::string& singular : singulars[last]) spellings.runs.emplace_back(run).add(singular);
      run.add(spellings.words[last]);
      spellings.runs.push_back(run);
    }
  }
};

NameFinder::NameFinder(const Sentence& sentence, std::vector<const Dataset*> datasets, Catalog& catalog)
    : sentence_(sentence),
      datasets_(std::move(datasets)),
      catalog_(catalog),
      positions_(sentence.once<Words>().positions),
      singulars_(sentence.once<Words>().singulars),
      spellings_(sentence.once<Words>().spellings) {}

std::vector<NameFinder::Candidate> NameFinder::gather(bool whole) const {
  std::vector<Candidate> candidates;
  for (const Dataset* dataset : datasets_) {
    for (const Field& field : dataset->fields) {
      if (!holds_names(*dataset, field)) continue;
      for (std::string& value : whole ? catalog_.spelt_by(*dataset, field, spellings_)
                                      : catalog_.candidates(*dataset, field, spellings_.words)) {
        std::vector<std::string> value_words = words_of(value);
        if (!value_words.empty())
          candidates.push_back({dataset, &field, std::move(value), std::move(value_words)});
      }
    }
  }
  return candidates;
}

// "Its" is no plural of IT, where "CDs" is that of CD.
bool NameFinder::is_false_plural(std::size_t index, const std::string& stored) const {
  const std::string stem = sentence_.text().substr(sentence_[positions_[index]].begin, 2);
  return stored.size() == 2 && upper_case(stem) != stem;
}

bool NameFinder::same_word(std::size_t index, const std::string& stored) const {
  // "Gas" is no plural of GA, nor "FTCS" of FTC.
  return word(index) == stored || (stored.size() > 2 && contains(singulars_[index], stored) &&
                                   !(sentence_.text()[sentence_[positions_[index]].end - 1] == 'S' &&
                                     upper_case(sentence_.text()) != sentence_.text()));
}

// How many words from `index` on spell the value. Spaces between letters may differ.
std::optional<std::size_t> NameFinder::whole_at(std::size_t index, const Candidate& candidate) const {
  constexpr std::size_t shortest_singular = 4;
  if (word(index)[0] != candidate.words[0][0]) return std::nullopt;
  const auto append = [](std::string& key, const std::string& next) {
    if (!key.empty() && has_digit(key.substr(key.size() - 1)) && has_digit(next)) key += ' ';
    key += next;
  };
  std::string stored;
  for (const std::string& part : candidate.words) append(stored, part);

  std::string typed;
  for (std::size_t last = index; last < positions_.size() && stored.starts_with(typed); ++last) {
    const std::size_t count = last - index + 1;
    // "an a" must not spell Ana.
    if (count > candidate.words.size() && sentence_.has_entry(positions_[index], 1)) break;
    for (const std::string& singular : singulars_[last]) {
      if (typed + singular == stored && !is_false_plural(last, stored) &&
          has_plurals(*candidate.dataset, *candidate.field))
        return count;
    }
    append(typed, word(last));
    if (typed == stored) return count;
    // "Semiconductor companies" are in Semiconductors.
    if (typed + "s" == stored && typed.size() > shortest_singular &&
        sentence_[positions_[last] + 1].text.ends_with('s'))
      return count;
  }
  return std::nullopt;
}

bool NameFinder::differs_by_number(std::size_t index, const Candidate& candidate) const {
  const std::vector<std::string>& stored = candidate.words;
  constexpr std::size_t shortest_prefix = 2;  // "t1" need not be meant as the code T7
  if (has_digit(stored.front()) || stored.front().size() < shortest_prefix ||
      index + stored.size() > positions_.size())
    return false;
  bool differs = false;
  for (std::size_t at = 0; at < stored.size(); ++at) {
    const std::string& typed = word(index + at);
    if (typed == stored[at]) continue;
    const bool may_be_year = typed.size() == 4 && typed >= "1900" && typed < "2100" && stored[at].size() != 4;
    if (!is_digits(typed) || !is_digits(stored[at]) || may_be_year) return false;
    differs = true;
  }
  return differs;
}

std::optional<Match> NameFinder::match_of(std::size_t index, std::size_t count, const Candidate& candidate,
                                          NameMatch::Way way) const {
  const std::size_t first = positions_[index];
  std::size_t end = positions_[index + count - 1] + 1;
  // BBB, BBB+ and BBB- are three ratings.
  const auto is_sign = [](const std::string& text) { return text == "+" || text == "-"; };
  const bool has_sign = is_sign(sentence_[end].text) && sentence_[end].glued &&
                        (!sentence_[end + 1].glued || sentence_[end + 1].kind == Token::Kind::symbol);
  const std::string stored_end = candidate.value.substr(candidate.value.size() - 1);
  if (way == NameMatch::Way::exact && candidate.words.size() == 1 && (has_sign || is_sign(stored_end))) {
    if (!has_sign || sentence_[end].text != stored_end) return std::nullopt;
    ++end;
  }
  if (sentence_.inside_word(first) || sentence_.inside_word(end)) return std::nullopt;
  for (std::size_t at = first; at < end; ++at) {
    const std::string& text = sentence_[at].text;
    const bool separates = sentence_[at].kind == Token::Kind::symbol &&
                           (!contains(std::array{"=", "#", "-", "'"}, text) ||
                            (text == "'" && candidate.field->concept_name == "ticker"));
    if (separates && candidate.value.find(text) == std::string::npos) return std::nullopt;
  }
  NameMatch name{candidate.dataset, candidate.field, {candidate.value}, way};
  if (const Field* named = candidate.dataset->field(candidate.field->names)) {
    name = {candidate.dataset, named,
            catalog_.named_by(*candidate.dataset, *candidate.field, candidate.value),
            std::max(way, NameMatch::Way::alias)};
    name.ambiguous = name.values.size() > 1;
    if (name.values.empty()) return std::nullopt;
  }
  Span span;
  span.kind = Span::Kind::name;
  span.names = {std::move(name)};
  return Match{first, end - first, std::move(span)};
}

std::vector<Match> NameFinder::whole_names() const {
  std::vector<Match> matches;
  for (const Candidate& candidate : gather(true)) {
    for (std::size_t index = 0; index < positions_.size(); ++index) {
      std::optional<Match> match;
      if (const auto count = whole_at(index, candidate)) {
        match = match_of(index, *count, candidate, NameMatch::Way::exact);
      } else if (differs_by_number(index, candidate)) {
        match = match_of(index, candidate.words.size(), candidate, NameMatch::Way::exact);
        if (match) match->span.kind = Span::Kind::absent;
      }
      if (match) matches.push_back(std::move(*match));
    }
  }
  return matches;
}

std::optional<Match> NameFinder::part_around(std::size_t index, const Candidate& candidate,
                                             std::size_t stored_index) const {
  const std::vector<std::string>& stored = candidate.words;
  const bool same = same_word(index, stored[stored_index]);
  if (!same && !is_typo_of(word(index), stored[stored_index])) return std::nullopt;
  std::size_t before = 0;
  while (before < std::min(index, stored_index) &&
         word(index - before - 1) == stored[stored_index - before - 1]) {
    ++before;
  }
  std::size_t after = 1;
  while (index + after < positions_.size() && stored_index + after < stored.size() &&
         same_word(index + after, stored[stored_index + after])) {
    ++after;
  }
  // Among many values, some hold any ordinary word; so only a value's start counts there.
  const bool leading = before == stored_index;
  if (!leading && candidate.field->name != candidate.dataset->subject &&
      catalog_.first_values(*candidate.dataset, *candidate.field, few + 1).size() > few) {
    return std::nullopt;
  }
  if (before + after == 1 && word(index).size() < 2) return std::nullopt;
  // "Yield" alone may name the fund High Yield; "yield" does not.
  const std::size_t token = positions_[index];
  const bool looks_common = before + after == 1 && sentence_.typed(token, 1) == word(index);
  const Field* subject = candidate.dataset->field(candidate.dataset->subject);
  if (!leading && looks_common && subject != nullptr && subject->priority >= telling_priority &&
      (candidate.field == subject || candidate.field->names == subject->name)) {
    const std::string& next = sentence_[token + 1].text;
    if (next != subject->wording.label && !contains(subject->wording.synonyms, next)) return std::nullopt;
  }
  // "Stocks" is no part of "London Stock Exchange".
  const bool is_last = stored_index + after == stored.size();
  if (!leading && !is_last && word(index) != stored[stored_index] && same) return std::nullopt;
  auto match =
      match_of(index - before, before + after, candidate, same ? NameMatch::Way::part : NameMatch::Way::typo);
  // "The investment fund" describes, and does not name.
  if (match && !leading && sentence_.is(match->first - 1, Word::definite))
    match->span.names[0].ambiguous = true;
  return match;
}

std::optional<Match> NameFinder::near_name(std::size_t token) {
  const auto position = std::ranges::find(positions_, token);
  if (position == positions_.end() || sentence_[token].kind != Token::Kind::letters) return std::nullopt;
  if (!near_candidates_) near_candidates_ = gather(false);
  std::optional<Match> best;
  for (const Candidate& candidate : *near_candidates_) {
    for (std::size_t at = 0; at < candidate.words.size(); ++at) {
      auto match = part_around(static_cast<std::size_t>(position - positions_.begin()), candidate, at);
      if (!match) continue;
      if (!best || match->count > best->count) {
        best = std::move(match);
      } else if (match->count == best->count && match->first == best->first) {
        merge_names(best->span.names, match->span.names, *datasets_.front());
      }
    }
  }
  return best;
}

// Some neighbouring words of the question that stand in one value, in the same order.
struct NameFinder::Run {
  std::size_t index = 0;
  std::size_t count = 0;
  bool leading = false;
  bool typo = false;
  int cost = 0;  // 0 if only such words as "Inc" are left out
};

// Whether one of the two words is the start of the other, as "Corp" is of "Corporation", or the stored one
// is a contraction.
bool NameFinder::shortens(std::size_t index, const std::string& stored) const {
  constexpr std::size_t shortest_abbreviation = 3;
  return std::min(stored.size(), word(index).size()) >= shortest_abbreviation && !has_digit(stored) &&
         (stored.starts_with(word(index)) || word(index).starts_with(stored) ||
          contracts(stored, word(index))) &&
         !sentence_.has_entry(positions_[index], 1);
}

// A filing leaves out the "of" of Bank of America: BANK AMER.
bool NameFinder::is_of_before(std::size_t index, const std::string& stored) const {
  return word(index) == "of" && index + 1 < positions_.size() &&
         (same_word(index + 1, stored) || shortens(index + 1, stored));
}

// A "semiconductor stock" is in Semiconductors, and a "restaurant" in Restaurants/Dining.
bool NameFinder::is_its_kind(std::size_t index, const Candidate& candidate) const {
  const bool is_kind = candidate.words.size() == 1
                           ? contains(std::array{"sector", "industry"}, candidate.field->concept_name)
                           : candidate.field->wording.label == "category";
  return is_kind && word(index) + "s" == candidate.words[0];
}

bool NameFinder::may_start_run(std::size_t index, const Candidate& candidate, std::size_t stored_index,
                               bool typo) const {
  const WordList& stored = candidate.words;
  if (word(index) != stored[stored_index] && !typo && !has_plurals(*candidate.dataset, *candidate.field))
    return false;
  // "Employees" is a word, and no slip for Employers.
  if (typo && (!is_typo_of(word(index), stored[stored_index]) || is_known(word(index)))) return false;
  // Among a statement's descriptions, some word is one letter from any short one: BLACK from "back".
  constexpr std::size_t shortest_payee = 6;
  if (typo && candidate.field->concept_name == "description" && word(index).size() < shortest_payee &&
      word(index) + "s" != stored[stored_index])
    return false;
  // What is "non-qualified" is not qualified.
  return stored_index == 0 || stored[stored_index - 1] != "non";
}

std::vector<NameFinder::Run> NameFinder::runs_from(std::size_t index, const Candidate& candidate,
                                                   std::size_t stored_index) const {
  const WordList& stored = candidate.words;
  const auto is_suffix = [&](const std::string& part) {
    const LexiconEntry* entry = sentence_.lexicon().find(tokenize(part));
    return entry != nullptr && contains(entry->words, Word::company);
  };
  const bool typo = !same_word(index, stored[stored_index]) && !is_its_kind(index, candidate);
  if (!may_start_run(index, candidate, stored_index, typo)) return {};
  std::vector<Run> runs;
  auto next = stored.begin() + static_cast<std::ptrdiff_t>(stored_index);
  const bool leading = std::all_of(stored.begin(), next, is_suffix);
  bool gaps = false;
  for (std::size_t at = index + 1;; ++at) {
    ++next;
    const bool is_whole = leading && !gaps && std::all_of(next, stored.end(), is_suffix);
    // "Liquid funds" are no part of "Nifty Liquid Fund Index".
    const bool is_inner = !leading && at > index + 1 && next != stored.end();
    if (!is_inner || !is_plural_of_things(word(at - 1), *(next - 1)))
      runs.push_back({index, at - index, leading, typo, cost_of_part(is_whole, leading, typo)});
    if (at == positions_.size()) break;
    const auto found = std::find_if(next, stored.end(), [&](const std::string& part) {
      return same_word(at, part) || shortens(at, part);
    });
    // "Vanguard funds" are all of Vanguard's, and not the one with that word further on in its name.
    const bool must_follow =
        word(at) == "s" || (at == index + 1 && is_concept_word("listed things", word(at)));
    if (found == stored.end() && at == index + 1 && leading && next != stored.end() &&
        is_of_before(at, *next)) {
      ++at;
      continue;
    }
    if (found == stored.end() || (found != next && must_follow)) break;
    gaps = gaps || found != next;
    next = found;
  }
  return runs;
}

// Among many values, some hold any ordinary word. So a lone word from inside a value names it only where the
// values are few, it is typed as a name, or a noun after it says that values are meant: "serum campaigns".
bool NameFinder::may_name(const Run& run, const Candidate& candidate, const std::vector<bool>& open) const {
  const std::size_t first = positions_[run.index];
  const std::size_t last = positions_[run.index + run.count - 1];
  const auto begin = open.begin() + static_cast<std::ptrdiff_t>(first);
  if (std::none_of(begin, begin + static_cast<std::ptrdiff_t>(last - first + 1), std::identity{}))
    return false;
  // The AT of AT&T is no preposition.
  const bool is_glued = run.count > 1 && sentence_[first + 1].glued;
  if ((sentence_.is(first, Word::preposition) && !is_glued) || sentence_.is(last, Word::preposition) ||
      candidate.value.starts_with("http"))
    return false;
  // "The investment fund" describes, and does not name.
  const bool is_plain = sentence_.typed(first, 1) == word(run.index);
  if (!run.leading && is_plain && sentence_.is(first - 1, Word::definite) &&
      candidate.field->name == candidate.dataset->subject && !candidate.dataset->lists_things() &&
      contains(std::array{sentence_[last].text, sentence_[last + 1].text}, candidate.field->wording.label)) {
    return false;
  }
  if (run.count > 1) return true;
  if (word(run.index).size() < 2 || sentence_[first].kind != Token::Kind::letters) return false;
  const Dataset& dataset = *candidate.dataset;
  const auto is_it = [&](const std::string& other) {
    return stem_by_script(other) == stem_by_script(word(run.index));
  };
  // "By sector" asks for a column, which this table may lack.
  if (is_plain && (sentence_[first - 1].text == "by" || sentence_.is(first - 1, Word::per)) &&
      is_concept_word("usual split", word(run.index)))
    return false;
  if ((is_plain && sentence_.is(first, Word::filler)) ||
      (sentence_.typed(first, 1).ends_with('s') && is_concept_word("listed things", word(run.index))) ||
      (!run.leading && std::ranges::any_of(words_of(dataset.name), is_it)))
    return false;
  const std::string& next = sentence_[last + 1].text;
  const auto names_it = [&](const Wording& wording) {
    const auto is_next = [&](const std::string& noun) {
      return stem_by_script(noun) == stem_by_script(next);
    };
    return !next.empty() && (std::ranges::any_of(words_of(wording.label), is_next) ||
                             std::ranges::any_of(wording.synonyms, is_next));
  };
  if (run.leading || !is_plain || names_it(candidate.field->wording) || names_it(dataset.wording) ||
      dataset.shape == TableShape::ledger) {
    return true;
  }
  return candidate.field->name != dataset.subject &&
         catalog_.first_values(dataset, *candidate.field, few + 1).size() <= few;
}

std::vector<LooseMatch> NameFinder::parts_of_names(const std::vector<bool>& open) {
  std::map<std::tuple<std::size_t, std::size_t, const Field*>, LooseMatch> best;
  const auto offer = [&](const Run& run, const Candidate& candidate) {
    auto match =
        match_of(run.index, run.count, candidate, run.typo ? NameMatch::Way::typo : NameMatch::Way::part);
    if (!match) return;
    const NameMatch found = match->span.names[0];
    keep_nearest(
        best.try_emplace({run.index, run.count, found.field}, LooseMatch{*match, run.cost}).first->second,
        found, run.cost);
  };
  for (const Candidate& candidate : gather(false)) {
    for (std::size_t index = 0; index < positions_.size(); ++index) {
      for (std::size_t at = 0; at < candidate.words.size(); ++at) {
        for (const Run& run : runs_from(index, candidate, at)) {
          if (may_name(run, candidate, open)) offer(run, candidate);
        }
      }
    }
  }
  std::vector<LooseMatch> matches;
  for (auto& [place, match] : best) matches.push_back(std::move(match));
  return matches;
}

std::optional<Match> NameFinder::inflected_name(std::size_t token) const {
  if (datasets_.empty()) return std::nullopt;
  const Lexicon& lexicon = sentence_.lexicon();
  const Dataset& dataset = *datasets_.front();
  const std::size_t begin = sentence_[token].begin;
  if (begin > 0 && sentence_.text()[begin - 1] == '-') return std::nullopt;  // "currency-hedged"
  const std::string root = lexicon.root(sentence_[token].text);
  Span span;
  span.kind = Span::Kind::name;
  for (const Field& field : dataset.fields) {
    if (!holds_names(dataset, field) || field.role != Role::dimension || field.name == dataset.subject ||
        !field.names.empty())
      continue;
    const std::size_t most = field.priority > 0 || dataset.shape == TableShape::ledger ? 4 * few : few;
    const std::vector<std::string> values = catalog_.first_values(dataset, field, most + 1);
    if (values.size() > most) continue;
    for (const std::string& value : values) {
      if (!is_form_of(value, sentence_[token].text, root, lexicon)) continue;
      merge_names(span.names, {{&dataset, &field, {value}, NameMatch::Way::alias, true}}, dataset);
    }
  }
  if (span.names.empty()) return std::nullopt;
  return Match{token, 1, std::move(span)};
}

WordList bare_name(const std::string& value) {
  WordList words = words_of(value);
  const Lexicon& lexicon = Lexicon::of("en");
  std::erase_if(words, [&](const std::string& word) {
    const LexiconEntry* entry = lexicon.find(tokenize(word));
    return entry != nullptr && contains(entry->words, Word::company);
  });
  return words;
}

std::vector<const Dataset*> worth_searching(const Sentence& sentence, std::vector<const Dataset*> datasets,
                                            Catalog& catalog) {
  if (std::ranges::all_of(datasets, &Dataset::cacheable)) return datasets;
  using enum Word;
  constexpr std::array plain_roles = {what,        be,    definite, of,      by,     per,     each,
                                      conjunction, count, total,    average, median, highest, lowest};
  std::vector<bool> is_plain(sentence.size());
  const auto mark = [&](const Match& match) {
    const std::string typed = sentence.typed(match.first, match.count);
    if (fold(typed).substr(match.first == 0 ? 1 : 0) != typed.substr(match.first == 0 ? 1 : 0)) return;
    std::fill_n(is_plain.begin() + static_cast<std::ptrdiff_t>(match.first), match.count, true);
  };
  for (const Match& match : match_lexicon(sentence)) {
    const bool is_grain = match.span.kind == Span::Kind::grain && !match.span.is(adverb);
    if (is_grain || std::ranges::find_first_of(match.span.words, plain_roles) != match.span.words.end())
      mark(match);
  }
  for (const Dataset* dataset : datasets) {
    for (const TermMatch& term : match_vocabulary(sentence, *dataset, catalog)) {
      if (term.exact && term.own_name) mark(term.match);
    }
  }
  for (std::size_t at = 0; at < sentence.size(); ++at) {
    if (!is_plain[at] && sentence[at].text != "?") return datasets;
  }
  std::erase_if(datasets, [](const Dataset* dataset) { return !dataset->cacheable; });
  return datasets;
}

void merge_names(std::vector<NameMatch>& names, const std::vector<NameMatch>& more, const Dataset& own) {
  for (const NameMatch& name : more) {
    const auto known = std::ranges::find(names, name.field, &NameMatch::field);
    if (known == names.end()) {
      names.push_back(name);
    } else if (name.way < known->way) {
      *known = name;
    } else if (name.way == known->way && name.values != known->values) {
      for (const std::string& value : name.values) add_once(known->values, value);
      std::ranges::sort(known->values);
      known->ambiguous = true;
    }
  }
  const auto likelihood = [&](const NameMatch& name) {
    // A declared name is as sure as a stored one.
    return std::tuple(std::max(name.way, NameMatch::Way::alias), name.dataset != &own, -name.field->priority,
                      name.way);
  };
  std::ranges::stable_sort(names, {}, likelihood);
}

}  // namespace fundqa

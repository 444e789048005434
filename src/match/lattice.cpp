#include "match/lattice.h"

#include "base/error.h"
#include "catalog/concepts/column_concepts.h"
#include "catalog/inference/naming.h"
#include "match/mention_costs.h"
#include "match/name_parts.h"
#include "match/names.h"
#include "match/vocabulary.h"

namespace fundqa {
namespace {

constexpr std::size_t most_likely_datasets = 8;
constexpr std::size_t most_related_datasets = 24;

std::string sort_of_direction(const Span& span) {
  constexpr std::array sorts = {std::pair(Word::up, "RISE"), std::pair(Word::down, "FALL"),
                                std::pair(Word::highest, "MOST"), std::pair(Word::lowest, "LEAST"),
                                std::pair(Word::average, "AVERAGE")};
  for (const auto& [word, sort] : sorts) {
    if (span.is(word)) return sort;
  }
  return "";
}

bool is_participle(const std::string& word) { return word.ends_with("ed") || word.ends_with("ing"); }

// Whether the table is called by the form in -ing of this word, as "bookings" is of "book".
bool is_root_of_name(const std::string& word, const Dataset& dataset) {
  const auto is_its_form = [&](const std::string& noun) {
    return singular(noun).ends_with("ing") && stem_by_script(noun) == stem_by_script(word);
  };
  return !is_participle(singular(word)) &&
         std::ranges::any_of(words_of(dataset.name + " " + dataset.wording.label), is_its_form);
}

bool stands_as_noun(const Sentence& sentence, std::size_t at) {
  return sentence.is(at - 1, Word::total) || sentence.is(at - 1, Word::of) ||
         sentence.is(at - 1, Word::preposition) || sentence.is(at - 1, Word::article) ||
         contains(sentence.entry(at - 2, 2).words, Word::count);
}

// The field that one word for another usually means; or null.
const Field* usually_meant(const Referent& referent) {
  const std::string& named = referent.field->concept_name;
  // Where all values are given in one currency, a holding's "currency" is the one that it trades in.
  if (named == "currency") return referent.dataset->field_of_concept("trading_currency");
  // The "price" of an order that was filled is not its limit.
  const bool is_limit = named == "order_price" || (referent.dataset->shape == TableShape::ledger &&
                                                   referent.field->name == "price" && named.empty());
  return is_limit && referent.cost == 0 ? referent.dataset->field_of_concept("price") : nullptr;
}

}  // namespace

Lattice::Lattice(const Sentence& sentence, const Dataset* in_mind, Catalog& catalog)
    : sentence_(sentence), catalog_(catalog) {
  choose_datasets(in_mind);
  offer_general();
  std::vector<const Dataset*> near;
  for (const Dataset* dataset : datasets_) {
    if (offer_terms(*dataset) || dataset == in_mind || datasets_.size() == 1) near.push_back(dataset);
  }
  std::ranges::stable_partition(datasets_, [&](const Dataset* dataset) { return contains(near, dataset); });
  offer_periods();
  for (std::size_t at = 0; at < near.size(); ++at) {
    for (const Relationship& link : near[at]->relationships) {
      const Dataset* other = catalog.find(link.dataset);
      if (contains(datasets_, other) && (link.to_one || other->cacheable)) add_once(near, other);
    }
  }
  offer_names(worth_searching(sentence, near, catalog));
  offer_names_with_nouns();
  offer_pairs();
  offer_quotations();
}

void Lattice::choose_datasets(const Dataset* in_mind) {
  datasets_ = likely_datasets(sentence_, catalog_, most_likely_datasets);
  if (in_mind != nullptr) add_once(datasets_, in_mind);
  std::erase_if(datasets_, [](const Dataset* dataset) { return dataset->report; });
  for (std::size_t at = 0; at < datasets_.size(); ++at) {
    for (const Relationship& link : datasets_[at]->relationships) {
      if (datasets_.size() == most_related_datasets) return;
      if (const Dataset* other = catalog_.find(link.dataset)) add_once(datasets_, other);
    }
  }
}

Mention& Lattice::offer(const std::string& sort, std::size_t first, std::size_t end, int cost) {
  const auto known = std::ranges::find_if(mentions_, [&](const Mention& mention) {
    return mention.first == first && mention.end == end && mention.sort == sort;
  });
  if (known != mentions_.end()) return *known;
  return mentions_.emplace_back(Mention{sort, first, end, cost, sentence_.typed(first, end - first),
                                        sentence_[first].begin, sentence_[end - 1].end,
                                        !sentence_.lexicon().singulars(sentence_[end - 1].text).empty()});
}

void Lattice::refer(const std::string& sort, const Match& match, const Referent& referent) {
  // The stocks of a table of stock prices are its names, and not its rows.
  const Field* series = sort == "ROWS" ? referent.dataset->field(referent.dataset->series) : nullptr;
  if (series != nullptr && is_concept_word("listed things", sentence_[match.end() - 1].text))
    return refer("LABEL", match, {referent.dataset, series, nullptr, {}, referent.cost});
  if (sentence_.inside_word(match.first)) return;
  std::vector<Referent>& referents = offer(sort, match.first, match.end()).referents;
  const auto known = std::ranges::find_if(referents, [&](const Referent& other) {
    return other.dataset == referent.dataset && other.field == referent.field &&
           other.condition == referent.condition;
  });
  if (known == referents.end()) {
    referents.push_back(referent);
  } else if (referent.cost < known->cost) {
    *known = referent;
  } else if (referent.cost == known->cost) {
    // "open" and "Open" are one name.
    for (const std::string& value : referent.values) add_once(known->values, value);
    const auto differs = [&](const std::string& value) {
      return words_of(value) != words_of(known->values[0]);
    };
    known->ambiguous =
        known->ambiguous || (known->values != referent.values && std::ranges::any_of(known->values, differs));
  }
}

void Lattice::offer_numbers() {
  constexpr std::size_t longest_count = 4;
  for (const auto& [first, count, span] : match_numbers(sentence_)) {
    if (span.kind == Span::Kind::unknown) continue;
    const bool plain = span.kind == Span::Kind::number && !span.ordinal && !span.percent;
    const char* sort = span.kind == Span::Kind::hour ? "HOUR" : span.ordinal ? "ORDINAL" : "PERCENT";
    offer(plain ? "NUMBER" : sort, first, first + count).value = span.number;
    if (plain && is_digits(span.number) && span.number.size() <= longest_count && span.number != "0")
      offer("WHOLE", first, first + count, span.number.size() == longest_count ? 4 : 0).value = span.number;
  }
}

void Lattice::offer_general() {
  offer_numbers();
  for (const auto& [first, count, span] : match_lexicon(sentence_)) {
    if (span.period) offer("PERIOD", first, first + count, 1).period = span.period;
    if (span.kind == Span::Kind::weekday) offer("WEEKDAY", first, first + count).value = span.text_value;
    if (span.kind == Span::Kind::grain)
      offer(span.is(Word::adverb) ? "ADVERB" : "GRAIN", first, first + count).value = span.text_value;
  }
  for (std::size_t at = 0; at < sentence_.size(); ++at) {
    if (sentence_[at].kind == Token::Kind::symbol) continue;
    // "US holdings" are not holdings for us.
    const bool is_code =
        stands_out(at, at + 1) && sentence_.is(at, Word::filler) && sentence_[at].text.size() <= 3;
    Mention& token = offer("TOKEN", at, at + 1, 4);
    token.value = token.text;
    const bool is_letter = token.text == "A" && at > 0 && sentence_[at - 1].kind == Token::Kind::letters &&
                           sentence_.typed(at - 1, 1) == sentence_[at - 1].text;
    // "C, S and I" are three names.
    const bool is_listed_letter = token.text == "I" && at > 1 && sentence_.is(at - 1, Word::conjunction) &&
                                  sentence_[at - 2].text.size() == 1 &&
                                  sentence_[at - 2].kind == Token::Kind::letters;
    token.exclusive = is_code || is_letter || is_listed_letter ||
                      (token.text == "I" && sentence_.is(at - 1, Word::definite));
  }
}

// "The last month in which it fell" is not the month before this one.
bool Lattice::is_picked_by_clause(std::size_t first, std::size_t count) const {
  const std::size_t end = first + count;
  return count == 2 && sentence_.is(first, Word::latest) &&
         (sentence_.is(end, Word::when) ||
          (sentence_.is(end, Word::preposition) && sentence_.is(end + 1, Word::which)));
}

void Lattice::offer_periods() {
  const auto dated =
      std::ranges::find_if(datasets_, [](const Dataset* dataset) { return !dataset->time.empty(); });
  const Dataset* dataset = dated != datasets_.end() ? *dated : datasets_.empty() ? nullptr : datasets_[0];
  const std::function<Date()> now = [&] { return dataset != nullptr ? catalog_.now(*dataset) : Date{}; };
  std::vector<Match> matches = match_periods(sentence_, now, now, [&] {
    const Field* time = dataset != nullptr ? dataset->field(dataset->time) : nullptr;
    return time != nullptr ? catalog_.date_range(*dataset, *time).first : std::nullopt;
  });
  // The calendar cannot tell which the last 30 trading days are.
  std::erase_if(matches, [&](const Match& match) {
    return match.span.period && !match.span.period->is_single() &&
           (sentence_.is(match.end() - 1, Word::session) ||
            contains(sentence_.entry(match.end() - 2, 2).words, Word::session));
  });
  for (const auto& [first, count, span] : matches) {
    if (!span.period && sentence_[first].kind == Token::Kind::digits)
      unclear_date_ = sentence_.typed(first, count);
    if (!span.period) continue;
    if (is_picked_by_clause(first, count)) continue;
    // "The APR" is no month.
    if (count == 1 && stands_out(first, first + 1) && sentence_.is(first - 1, Word::definite)) continue;
    Mention& period = offer("PERIOD", first, first + count);
    period.period = span.period;
    period.lacks_year = span.lacks_year;
  }
  drop_parts_of_figures(matches);
}

// No part of a date or a number is read without the rest: not the 2023 of 2023-04-05, nor the 5 of 2.5.
void Lattice::drop_parts_of_figures(const std::vector<Match>& matches) {
  const auto cuts_figure = [&](std::size_t at) {
    const auto is_digits_at = [&](std::size_t token) { return sentence_[token].kind == Token::Kind::digits; };
    const auto joins = [&](std::size_t token) {
      return contains(std::array{".", ",", ":", "/"}, sentence_[token].text) && sentence_[token].glued &&
             sentence_[token + 1].glued && is_digits_at(token - 1) && is_digits_at(token + 1);
    };
    return joins(at) || joins(at - 1);
  };
  std::erase_if(mentions_, [&](const Mention& mention) {
    const auto within = [&](std::size_t first, std::size_t end) {
      return first <= mention.first && mention.end <= end && end - first > mention.end - mention.first;
    };
    const auto in_date = [&](const Match& date) {
      return within(date.first, date.end()) && (!date.span.lacks_year || mention.sort == "PERIOD");
    };
    return mention.referents.empty() &&
           (cuts_figure(mention.first) || cuts_figure(mention.end) || std::ranges::any_of(matches, in_date));
  });
}

// A first and a last name may share one pair of quotes, which then go with them.
void Lattice::keep_full_name(std::size_t open, std::size_t close) {
  const auto name_at = [&](std::size_t first, std::size_t end) {
    return std::ranges::find_if(mentions_, [&](const Mention& any) {
      return any.sort == "NAME" && any.first == first && any.end == end && !any.referents[0].partial;
    });
  };
  const auto first = name_at(open + 1, open + 2);
  const auto last = name_at(open + 2, close);
  if (first == mentions_.end() || last == mentions_.end() || name_at(open + 1, close) != mentions_.end())
    return;
  std::tie(first->first, first->exclusive, last->end, last->exclusive) =
      std::tuple(open, true, close + 1, true);
}

void Lattice::offer_quotations() {
  for (std::size_t open = 0; open < sentence_.size(); ++open) {
    const std::string& quote = sentence_[open].text;
    const bool after_word = sentence_[open].glued && sentence_[open - 1].kind != Token::Kind::symbol;
    if ((quote != "\"" && quote != "'") || after_word || !sentence_[open + 1].glued) continue;
    std::size_t close = open + 2;
    while (close < sentence_.size() && (sentence_[close].text != quote || sentence_[close + 1].text == "s"))
      ++close;
    if (close >= sentence_.size()) continue;
    keep_full_name(open, close);
    // What is quoted is a value, and is never read as words.
    std::erase_if(mentions_, [&](const Mention& mention) {
      return mention.first > open && mention.end <= close && !mention.exclusive &&
             !(mention.first == open + 1 && mention.end == close && mention.sort != "TOKEN");
    });
    for (Mention& inside : mentions_) {
      if (inside.first != open + 1 || inside.end != close) continue;
      std::tie(inside.first, inside.end, inside.exclusive) = std::tuple(open, close + 1, true);
      if (inside.sort != "NAME") inside.cost += cost_of_common_word;
    }
    Mention& quoted = offer("QUOTED", open, close + 1);
    quoted.value = sentence_.typed(open + 1, close - open - 1);
    quoted.exclusive = true;
    open = close;
  }
}

// Whether the words only look like the name of the field.
bool Lattice::is_other_word(const Match& match, const Referent& referent) const {
  const Field& field = *referent.field;
  // "Rows" are not the numbers that the loader gave them.
  if (referent.dataset->loaded && field.name == referent.dataset->row_id && match.count == 1) return true;
  // "In March" says nothing of a column money_in.
  if (match.count == 1 && sentence_.is(match.first, Word::preposition) &&
      field.name != sentence_[match.first].text)
    return true;
  // "Bond funds" are of that kind, whatever figures have the word in their names.
  if (referent.cost >= cost_of_stem && field.role == Role::measure && !field.concept_name.empty() &&
      sentence_[match.end()].kind == Token::Kind::letters &&
      is_concept_word("listed things", plural(singular(sentence_[match.end()].text))))
    return true;
  return sentence_[match.first - 1].text == "net" && field.wording.label.starts_with("gross ") &&
         !sentence_.is(match.end(), Word::after);
}

void Lattice::offer_field(const Match& match, const Referent& referent) {
  const Field& field = *referent.field;
  if (is_other_word(match, referent)) return;
  // The header of a wide series is a name.
  const std::vector<WideColumn>& wide = referent.dataset->wide_columns;
  if (const auto column = std::ranges::find(wide, field.name, &WideColumn::field); column != wide.end()) {
    // What is "up" has only a stem in common with UPS.
    if (sentence_.typed(match.first, match.count) == "up") return;
    return refer("NAME", match,
                 {referent.dataset,
                  referent.dataset->field(referent.dataset->series),
                  nullptr,
                  {column->name},
                  referent.cost + (referent.cost > cost_of_stem ? cost_of_stem : 0),
                  referent.cost > cost_of_stem});
  }
  if (const Field* meant = usually_meant(referent); meant != nullptr && match.count == 1)
    return refer(meant->role == Role::measure ? "MEASURE" : "LABEL", match,
                 {referent.dataset, meant, nullptr, {}, referent.cost});
  Referent otherwise = referent;
  otherwise.cost += 3;
  if (const std::string sort = sort_of_direction(match.span); !sort.empty())
    return refer(sort, match, referent);
  // A column of months or years beside the table's own time says no more than that does.
  if (!referent.dataset->time.empty() &&
      parse_grain(sentence_.entry(match.first, std::min(match.count, Sentence::longest_phrase)).grain) &&
      !field.is_temporal())
    return;
  if (field.is_temporal()) return refer("DATE", match, referent);
  const bool is_measure = field.role == Role::measure;
  if (is_measure || (field.is_numeric() && field.role != Role::identifier && field.concept_name != "fund"))
    refer("MEASURE", match, is_measure ? referent : otherwise);
  if (!is_measure) refer("LABEL", match, referent);
}

// "The largest holding" is a thing, and "funds holding bonds" hold them.
bool Lattice::follows_determiner(std::size_t token) const {
  using enum Word;
  constexpr std::array determiners = {article,  definite, each,   which, biggest,
                                      smallest, top,      bottom, best,  worst};
  return std::ranges::any_of(determiners, [&](Word role) { return sentence_.is(token - 1, role); });
}

// "The index" may be passed over as the table's subject, unless it has a column of one too.
bool Lattice::hides_column(const Match& words, const Dataset& dataset) const {
  const std::string& last = sentence_[words.end() - 1].text;
  return sentence_.is(words.first, Word::definite) &&
         std::ranges::any_of(dataset.fields, [&](const Field& field) {
           return field.concept_name.empty() && field.role == Role::measure &&
                  field.name.starts_with(last + "_");
         });
}

void Lattice::offer_term(const TermMatch& term, const Dataset& dataset) {
  const auto& [match, exact, own_name] = term;
  const Span& span = match.span;
  Referent referent{&dataset, span.field, span.condition, {}, own_name ? 0 : 1};
  if (!exact) referent.cost = cost_of_stem;
  // To hold is no column "holdings".
  if (span.kind == Span::Kind::field && !exact && match.count == 1 &&
      sentence_.is(match.first, Word::light) && span.field->concept_name == "security")
    return;
  if (span.kind == Span::Kind::field) return offer_field(match, referent);
  if (span.kind == Span::Kind::name) return offer_name(match, 0);
  if (span.kind == Span::Kind::variant && !exact) return;
  if (span.kind == Span::Kind::variant) return refer("VARIANT", match, referent);
  if (span.kind == Span::Kind::word && hides_column(match, dataset)) return;
  if (span.kind == Span::Kind::word && contains(words_of(dataset.name), sentence_[match.first].text) &&
      catalog_.datasets().size() > 1)
    return refer("TITLE", match, referent);
  if (span.kind != Span::Kind::rows)
    return refer(span.kind == Span::Kind::word ? "VERB" : "CONDITION", match, referent);
  offer_rows(term, referent);
}

void Lattice::offer_rows(const TermMatch& term, const Referent& referent) {
  const auto& [match, exact, own_name] = term;
  const Dataset& dataset = *referent.dataset;
  const std::string& word = sentence_[match.first].text;
  // To book is to make a booking, but books are other things.
  const bool is_root = !exact && is_root_of_name(word, dataset);
  if (is_root && stands_as_noun(sentence_, match.first)) return;
  refer("ROWS", match, referent);
  const bool is_verb = !own_name && (sentence_.is(match.first, Word::light) || word.ends_with("ed"));
  const bool is_noun = dataset.wording.label.ends_with(word + "s") ||
                       (word.ends_with("ing") && follows_determiner(match.first));
  if (match.span.is(Word::rows) || (!is_noun && (is_verb || is_root || (!exact && is_participle(word)))))
    offer("ROWS", match.first, match.end()).value = match.span.is(Word::rows) ? "single" : "verb";
}

void Lattice::offer_part_of_term(const LooseMatch& part, const Dataset& dataset) {
  const auto& [match, cost] = part;
  const Referent referent{&dataset, match.span.field, nullptr, {}, cost};
  if (match.span.kind == Span::Kind::field) offer_field(match, referent);
  if (match.span.kind == Span::Kind::word) refer(match.span.text_value, match, referent);
  // "Funds hold" are no fund holdings.
  if (match.span.kind != Span::Kind::rows || (match.count > 1 && sentence_.is(match.end() - 1, Word::light)))
    return;
  // Nor are "products in the category" product categories.
  if (match.count > 2 && sentence_[match.first + 1].text == "in" && !contains(words_of(dataset.name), "in"))
    return;
  const std::string& word = sentence_[match.first].text;
  const WordList nouns = words_of(dataset.name + " " + dataset.wording.label);
  const bool is_own_word = contains(nouns, word) || contains(nouns, word + "s");
  const bool is_root = !is_own_word && match.count == 1 && is_root_of_name(word, dataset);
  if (is_root && stands_as_noun(sentence_, match.first)) return;
  refer("ROWS", match, referent);
  if (is_root || (is_participle(word) && !is_own_word))
    offer("ROWS", match.first, match.end()).value = "verb";
}

// The codes of the currencies that the table's amounts are in.
void Lattice::offer_currencies(const Dataset& dataset) {
  for (std::size_t at = 0; at < sentence_.size(); ++at) {
    if (sentence_[at].text.size() != 3 || !stands_out(at, at + 1)) continue;
    const std::string code = sentence_.typed(at, 1);
    if (std::ranges::count(dataset.fields, code, &Field::currency) > 0)
      offer("CURRENCY", at, at + 1, 1).value = code;
  }
}

bool Lattice::offer_terms(const Dataset& dataset) {
  offer_currencies(dataset);
  const std::vector<TermMatch>& terms = match_vocabulary(sentence_, dataset, catalog_);
  for (const TermMatch& term : terms) offer_term(term, dataset);
  const std::vector<LooseMatch> parts = match_parts_of_names(sentence_, dataset, catalog_);
  for (const LooseMatch& part : parts) {
    const auto is_exact = [&](const TermMatch& term) {
      // "Sales" may be the rows of store_sales, or their net sales.
      const Field* field = part.match.span.field;
      if (term.match.span.kind == Span::Kind::rows && field != nullptr && field->kind == MeasureKind::flow &&
          !dataset.lists_things() && field->wording.label.ends_with(sentence_[part.match.first].text))
        return false;
      if (term.match.span.kind == Span::Kind::rows && field != nullptr && part.cost == 1) return false;
      return term.exact && term.match.first == part.match.first && term.match.count == part.match.count;
    };
    if (part.match.span.text_value == "UNIT" || std::ranges::none_of(terms, is_exact))
      offer_part_of_term(part, dataset);
  }
  return !terms.empty() || !parts.empty();
}

void Lattice::offer_name(const Match& match, int cost) {
  for (const NameMatch& name : match.span.names) {
    const bool is_absent = match.span.kind == Span::Kind::absent;
    // "Bills" are a category so called before they are Bill's.
    const bool lacks_apostrophe = name.way == NameMatch::Way::exact && name.values.size() == 1 &&
                                  contains(name.values[0], '\'') &&
                                  !contains(sentence_.typed(match.first, match.count), '\'');
    refer(is_absent ? "ABSENT" : "NAME", match,
          {name.dataset, name.field, nullptr, is_absent ? WordList{} : name.values,
           is_absent ? cost_of_absence : cost + (lacks_apostrophe ? 1 : 0), name.way >= NameMatch::Way::part,
           name.ambiguous, name.others});
  }
}

void Lattice::offer_names(const std::vector<const Dataset*>& datasets) {
  for (const Match& match : NameFinder(sentence_, datasets, catalog_).whole_names()) offer_name(match, 0);
  searched_.insert(searched_.end(), datasets.begin(), datasets.end());
  mark_absent_subjects();
}

// In a table of just two funds, "both funds" and "the two funds" are their names: one word for each.
void Lattice::offer_pairs() {
  for (const Mention& noun : std::vector(mentions_)) {
    if (noun.sort != "LABEL" || !noun.plural || noun.referents.size() != 1 ||
        !contains(std::array{"both", "two"}, sentence_[noun.first - 1].text))
      continue;
    const Dataset& dataset = *noun.referents[0].dataset;
    const Field* subject = dataset.field(dataset.subject);
    if (noun.referents[0].field != subject || subject->type != FieldType::text ||
        dataset.shape == TableShape::rows)
      continue;
    const WordList names = catalog_.first_values(dataset, *subject, 3);
    if (names.size() != 2) continue;
    for (std::size_t at = 0; at < 2; ++at) {
      Mention& name = mentions_.emplace_back(noun);
      std::tie(name.sort, name.terminal, name.text, name.plural) =
          std::tuple("NAME", "ONE_OF_TWO", names[at], false);
      if (at == 0) std::tie(name.first, name.end) = std::pair(noun.first - 1, noun.first);
      name.referents = {{&dataset, subject, nullptr, {names[at]}}};
    }
  }
}

// A "king bed" is the bed type King.
void Lattice::offer_names_with_nouns() {
  for (const Mention& name : std::vector(mentions_)) {
    if (name.sort != "NAME" || sentence_[name.end].kind != Token::Kind::letters) continue;
    const std::string noun = sentence_.stems(name.end, 1);
    for (Referent referent : name.referents) {
      const std::string& column = referent.field->name;
      if (referent.dataset->shape != TableShape::rows || noun.size() < 3 || !column.starts_with(noun) ||
          !(column.ends_with("type") || column.ends_with("category")) ||
          referent.dataset->name.starts_with(noun))
        continue;
      referent.cost += cost_of_part_of_name;
      refer("NAME", {name.first, name.end + 1 - name.first, {}}, referent);
    }
  }
}

// The subject of a sister table, such as a fund that has trades, is known to be absent from this one.
void Lattice::mark_absent_subjects() {
  for (Mention& mention : mentions_) {
    for (std::size_t at = 0; mention.sort == "NAME" && at < mention.referents.size(); ++at)
      refer_to_sisters(mention, Referent(mention.referents[at]));
  }
}

void Lattice::refer_to_sisters(Mention& name, const Referent& known) {
  if (known.field->name != known.dataset->subject || known.values.empty()) return;
  for (const Relationship& link : known.dataset->relationships) {
    const Dataset* sister = catalog_.find(link.dataset);
    if (link.to_one || link.field != known.field->name || !contains(searched_, sister) ||
        link.other_field != sister->subject)
      continue;
    const Field* subject = sister->field(sister->subject);
    if (std::ranges::count(name.referents, subject, &Referent::field) > 0) continue;
    const bool is_there = known.values.size() == 1 && catalog_.is_stored(*sister, *subject, known.values[0]);
    name.referents.push_back({sister, subject, nullptr, is_there ? known.values : WordList{},
                              is_there ? known.cost : known.cost + cost_of_absence, known.partial});
  }
}

void Lattice::loosen(const std::vector<bool>& open) {
  std::vector<const Dataset*> rest = datasets_;
  std::erase_if(rest, [&](const Dataset* dataset) { return contains(searched_, dataset); });
  for (const Dataset* dataset : rest) {
    try {
      offer_names({dataset});
    } catch (const Refusal&) {
      if (searched_.empty()) throw;  // else it is some other table that cannot be read just now
    }
  }
  if (std::ranges::none_of(open, std::identity{})) return;
  for (const Dataset* dataset : searched_) {
    NameFinder finder(sentence_, {dataset}, catalog_);
    for (const auto& [match, cost] : finder.parts_of_names(open))
      offer_name(match, cost_of_part_of_name + cost);
    for (std::size_t at = 0; at < open.size(); ++at) {
      if (const auto form = open[at] ? finder.inflected_name(at) : std::nullopt) offer_name(*form, 1);
    }
  }
  mark_absent_subjects();
  offer_quotations();
}

}  // namespace fundqa

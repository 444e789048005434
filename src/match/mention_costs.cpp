// What each mention of the lattice costs, given the words and the mentions around it.
#include "match/mention_costs.h"

#include "catalog/concepts/column_concepts.h"
#include "catalog/inference/naming.h"
#include "match/lattice.h"
#include "match/name_parts.h"
#include "match/vocabulary.h"

namespace fundqa {
namespace {

// Among the fields of one dataset that hold a value, it belongs to that of the highest priority.
// In lower case, "tech" is a sector before it is a ticker.
void prefer_by_priority(std::vector<Referent>& referents, bool is_lower_case) {
  constexpr int minor_priority = 2;
  const auto rank = [&](const Field& field) {
    // A note may repeat the category of its row.
    if (field.concept_name.empty() && field.priority == 0 &&
        is_listed("remark", field.name.substr(0, field.name.find('_'))))
      return std::pair(-1, false);
    return std::pair(is_lower_case && (field.concept_name == "ticker" || field.concept_name == "security")
                         ? minor_priority
                         : field.priority,
                     !field.concept_name.empty());
  };
  const std::vector<Referent> before = referents;
  for (Referent& referent : referents) {
    const auto outranks = [&](const Referent& other) {
      // IT may be a ticker or a sector.
      if (!is_lower_case && other.field->concept_name == "ticker" && referent.field->concept_name == "sector")
        return false;
      return other.dataset == referent.dataset && rank(*other.field) > rank(*referent.field) &&
             (other.cost <= referent.cost || other.values.empty());
    };
    const auto rival = std::ranges::find_if(before, outranks);
    if (rival == before.end()) continue;
    if (!rival->values.empty()) referent.cost += 2;
    if (rival->values.empty() && referent.field->priority <= minor_priority)
      referent.cost += cost_of_absence + 2;
  }
}

// "Food" is the category Food & Drink, and not the shops that have the word in their names.
void prefer_category(std::vector<Referent>& referents) {
  const auto is_category = [](const Referent& any) {
    return any.dataset->shape == TableShape::ledger && any.field->wording.label.ends_with("category") &&
           !any.values.empty();
  };
  const auto category = std::ranges::find_if(referents, is_category);
  if (category == referents.end()) return;
  for (Referent& text : referents) {
    if (text.partial && text.dataset == category->dataset && text.field->concept_name == "description")
      text.cost = std::max(text.cost, category->cost + cost_of_common_word);
  }
}

// "Orders" are the rows of that table, and not those of order_items; "features" are not those of has_feature.
void prefer_table_of_things(std::vector<Referent>& tables) {
  const std::vector<Referent> before = tables;
  for (Referent& table : tables) {
    const auto is_referred = [&](const Referent& other) {
      const bool fits_better =
          other.cost < table.cost || (other.cost == table.cost && table.dataset->item.empty());
      return fits_better && std::ranges::any_of(table.dataset->relationships, [&](const Relationship& link) {
               return link.to_one && link.dataset == other.dataset->name;
             });
    };
    if (table.dataset->shape == TableShape::rows && std::ranges::any_of(before, is_referred))
      table.cost += cost_of_part_of_name;
  }
}

bool names_rows(const Referent& label) {
  return label.field->role == Role::identifier || contains(label.dataset->item, label.field->name);
}

// "Total fees" on a table called fees is no count of rows.
int cost_of_amount_noun(const Mention& rows, const Mention& measure) {
  const Referent& amount = measure.referents[0];
  const bool is_amount = amount.dataset == rows.referents[0].dataset && amount.field->role == Role::measure &&
                         !amount.field->wording.label.ends_with("number");
  const bool is_own_name = amount.cost <= cost_of_stem && amount.field->rollup == Rollup::sum;
  return is_amount && (is_own_name || !amount.dataset->lists_things()) ? cost_of_common_word + 2 : 0;
}

// A broker may call the quantity the "position".
bool is_size_of_holding(const Mention& measure) {
  const Referent& amount = measure.referents[0];
  return measure.plural && amount.field->concept_name == "quantity" &&
         amount.field->kind == MeasureKind::stock;
}

bool is_unit_of(const Referent& name, const Mention& measure) {
  return name.field->concept_name == "currency" &&
         contains(name.values, measure.referents[0].field->currency);
}

// "Industrials" shares only a stem with a column "industry".
bool is_other_word(const Mention& mention) {
  return mention.sort == "LABEL" && std::ranges::all_of(mention.referents, [&](const Referent& any) {
           const std::string& label = any.field->wording.label;
           return stem_by_script(fold(mention.text)) == stem_by_script(label) &&
                  singular(fold(mention.text)) != singular(label);
         });
}

// A year is a year before it is a number, and a name is a name though it stands in quotes.
int cost_of_sort_beside(const std::string& sort, const std::string& other) {
  if (sort == "PERIOD" && other == "VARIANT") return cost_of_part_of_name;
  if (sort == "QUOTED" && other == "NAME") return 2 * cost_of_common_word;
  if (sort == "WHOLE" && other == "PERIOD") return 3 * cost_of_common_word;
  if (sort == "NUMBER" && other == "PERIOD") return cost_of_common_word + 2;
  return 0;
}

int cost_of_name_beside(const Mention& mention, const Mention& other) {
  // "In AUD" is no holding of Australian dollars.
  if (mention.sort == "NAME" && other.sort == "CURRENCY" &&
      mention.referents[0].field->concept_name != "currency")
    return cost_of_common_word;
  // An order that was cancelled has the side "buy", but bought nothing.
  if (mention.sort == "NAME" && other.sort == "CONDITION" && !mention.plural &&
      other.referents[0].dataset->condition("is_unfilled") != nullptr &&
      mention.referents[0].field->concept_name == "side")
    return cost_of_common_word;
  return 0;
}

// Of two mentions of the same words. A whole value is that before it is part of a column's name.
int cost_beside(const Mention& mention, const Mention& other) {
  const auto is_loose = [](const Referent& referent) { return referent.cost >= cost_of_stem; };
  const bool is_part = !mention.referents.empty() && mention.sort != "NAME" &&
                       std::ranges::all_of(mention.referents, is_loose);
  const bool is_its_amount =
      mention.sort == "MEASURE" && other.sort == "ROWS" && cost_of_amount_noun(other, mention) > 0;
  if (is_part && !is_its_amount && mention.sort != "ROWS" && other.sort == "ROWS" &&
      std::ranges::all_of(mention.referents, [](const Referent& any) { return any.cost > cost_of_stem; }))
    return (other.referents[0].cost == 0 ? 2 : 1) * cost_of_common_word;
  if (mention.sort == "LABEL" && other.sort == "ROWS" && std::ranges::all_of(mention.referents, names_rows))
    return mention.referents[0].field->concept_name.empty() ? 3 : 2;
  if (mention.sort == "MEASURE" && other.sort == "ROWS" && is_size_of_holding(mention))
    return 2 * cost_of_common_word;
  if (const int cost = cost_of_sort_beside(mention.sort, other.sort); cost > 0) return cost;
  if (const int cost = cost_of_name_beside(mention, other); cost > 0) return cost;
  if ((is_part || is_other_word(mention)) && other.sort == "NAME" &&
      !std::ranges::all_of(other.referents, is_loose))
    return 3 * cost_of_common_word;
  // "Interest income" is the category so called, before it is all interest.
  if (mention.sort == "CONDITION" && other.sort == "NAME" && mention.end - mention.first > 1 &&
      mention.referents[0].cost > 0 && other.referents[0].field->concept_name.empty() &&
      !other.referents[0].partial && !other.referents[0].values.empty())
    return 2 * cost_of_common_word;
  // A table with no dates may hold some as text.
  if (mention.sort == "PERIOD" && other.sort == "NAME" && other.referents[0].dataset->time.empty() &&
      !other.referents[0].partial && mention.end - mention.first > 2)
    return 2 * cost_of_common_word;
  if ((mention.sort == "MEASURE" || mention.sort == "LABEL") && other.sort == "CONDITION" &&
      !other.referents[0].condition->concept_name.empty() &&
      (mention.referents[0].field->concept_name == "commission" ||
       mention.referents[0].field->wording.label.ends_with("interest")))
    return 3 * cost_of_common_word;
  return 0;
}

int cost_of_rows_beside(const Mention& rows, const Mention& other) {
  const Dataset* dataset = rows.referents[0].dataset;
  if (other.sort == "MEASURE") return is_size_of_holding(other) ? 0 : cost_of_amount_noun(rows, other);
  // "ETFs" are any funds, unless some are of the type ETF.
  const auto is_its_type = [&](const Referent& name) {
    return name.dataset == dataset && !name.partial && !name.values.empty() && dataset->lists_things() &&
           !contains(dataset->item, name.field->name) && name.field->concept_name != "ticker";
  };
  if (other.sort == "NAME" && rows.referents[0].cost > 0 && std::ranges::any_of(other.referents, is_its_type))
    return 3 * cost_of_common_word;
  // A table of allergy types may have a row for each allergy, and the type as a column.
  const auto is_its_kind = [&](const Referent& column) {
    return column.cost < cost_of_stem && column.dataset == dataset &&
           !contains(dataset->item, column.field->name) && column.field->role == Role::dimension &&
           dataset->shape == TableShape::rows;
  };
  if (other.sort == "LABEL" && std::ranges::any_of(other.referents, is_its_kind)) return cost_of_part_of_name;
  return cost_beside(rows, other);
}

// "What percent of the fund" may ask for a weight, but "what percent of funds" does not.
bool asks_for_share(const Mention& word, const Sentence& sentence) {
  const Referent& column = word.referents[0];
  const bool is_of = sentence.is(word.end, Word::of);
  if (column.field->kind != MeasureKind::weight)
    return column.cost > 0 && (is_of || sentence.is(word.first - 1, Word::what));
  const Field* subject = column.dataset->field(column.dataset->subject);
  return is_of && subject != nullptr && sentence[word.end + 1].text == plural(subject->wording.label);
}

// The "costs" of trades are their fees, but what they "cost" is not.
bool is_singular_of_charges(const Mention& word) {
  const Field* field = word.sort == "MEASURE" && !word.plural ? word.referents[0].field : nullptr;
  return field != nullptr && field->concept_name == "fee" && word.referents[0].cost > 0 &&
         !contains(field->wording.synonyms, fold(word.text)) &&
         contains(field->wording.synonyms, plural(fold(word.text)));
}

// Of a mention that touches or overlaps another.
int cost_of_overlap(const Mention& mention, const Mention& other) {
  // "EUR value" is in euros, whatever currency its rows are priced in.
  if (mention.sort == "NAME" && other.sort == "MEASURE" && other.first == mention.end &&
      is_unit_of(mention.referents[0], other))
    return 4 * cost_of_common_word;
  // "Reinvest Shares" is one value, and no figure with a word before it.
  if (mention.sort == "MEASURE" && other.sort == "NAME" && other.end == mention.end &&
      other.first < mention.first && !other.referents[0].partial &&
      other.referents[0].field->concept_name == "side")
    return 2 * cost_of_common_word;
  // The "value fund" is of that category, and no fund that is ranked by value.
  if ((mention.sort == "ROWS" || mention.sort == "LABEL") && !mention.plural && other.sort == "NAME" &&
      other.end == mention.end && other.first + 1 == mention.first && !other.referents[0].partial &&
      other.referents[0].dataset->lists_things() && !names_rows(other.referents[0]))
    return 2 * cost_of_common_word;
  // The "total spent" is no column called Total.
  if (mention.sort == "MEASURE" && fold(mention.text) == "total" && other.first == mention.end &&
      (other.sort == "RISE" || other.sort == "FALL" ||
       (other.sort == "CONDITION" && mention.referents[0].field->concept_name.empty())))
    return 3 * cost_of_common_word;
  // A "stock purchase" is one kind of row, and no stock.
  if (mention.sort == "LABEL" && other.sort == "CONDITION" && other.first == mention.first &&
      other.end > mention.end)
    return cost_of_common_word;
  // The year of "year to date" is no noun, nor are the days of a column "number of days".
  const bool is_in_column = other.sort == "MEASURE" && other.first < mention.first &&
                            other.end == mention.end && other.referents[0].cost == 0;
  if (mention.sort == "GRAIN" &&
      (is_in_column || (other.sort == "PERIOD" && other.first == mention.first && other.end > mention.end)))
    return 3 * cost_of_common_word;
  // The 10 of a name such as "10 Yr" counts nothing.
  if (other.sort == "NAME" && other.first == mention.first && other.end > mention.end &&
      is_digits(mention.value) && mention.sort != "TOKEN" && !other.referents[0].partial)
    return 2 * cost_of_common_word;
  return 0;
}

}  // namespace

bool Lattice::stands_out(std::size_t first, std::size_t end) const {
  const auto is_upper = [](const std::string& text) {
    return std::ranges::none_of(text, [](char c) { return (c >= 'a' && c <= 'z') || c < 0; }) &&
           fold(text) != text;
  };
  const std::string typed = sentence_.typed(first, end - first);
  return typed.size() > 1 && is_upper(typed) && !is_upper(sentence_.typed(0, sentence_.size()));
}

// A common word is that word first, and a value only where nothing else fits; unless it is typed as a name.
int Lattice::cost_as_name(const Mention& mention) const {
  const bool capitalised = mention.first > 0 && fold(mention.text) != mention.text &&
                           (mention.text != "I" || sentence_.is(mention.first - 1, Word::definite) ||
                            sentence_.is(mention.first - 1, Word::conjunction));
  const std::size_t count = mention.end - mention.first;
  if (mention.exclusive || capitalised || stands_out(mention.first, mention.end) ||
      count > Sentence::longest_phrase)
    return 0;
  const LexiconEntry& entry = sentence_.entry(mention.first, count);
  if (((contains(entry.words, Word::filler) || contains(entry.words, Word::it)) &&
       mention.text.size() <= 4) ||
      mention.text.size() == 1)
    return cost_of_function_word;
  // What is "up" has risen, though some ticker be UP.
  const auto is_security = [](const Referent& any) {
    return any.field->concept_name == "ticker" || any.field->concept_name == "security";
  };
  if ((contains(entry.words, Word::up) || contains(entry.words, Word::down)) &&
      std::ranges::all_of(mention.referents, is_security))
    return cost_of_function_word;
  const bool is_term = std::ranges::any_of(mentions_, [&](const Mention& other) {
    const auto is_close = [](const Referent& referent) { return referent.cost < cost_of_stem; };
    return other.first == mention.first && other.end == mention.end && other.sort != "NAME" &&
           other.sort != "TOKEN" &&
           (other.referents.empty() || std::ranges::any_of(other.referents, is_close));
  });
  const auto is_weak = [](Word word) {
    return contains(std::array{Word::filler, Word::verb, Word::light, Word::up, Word::down}, word);
  };
  return is_term || !std::ranges::all_of(entry.words, is_weak) ? cost_of_common_word : 0;
}

// Words for a field that refers to another table are first that table's, where they are its words too.
void Lattice::prefer_referred(Mention& label) const {
  for (Referent& referent : label.referents) {
    for (const Relationship& link : referent.dataset->relationships) {
      if (!link.to_one || link.field != referent.field->name) continue;
      for (const Mention& other : mentions_) {
        const auto is_there = [&](const Referent& any) { return any.dataset->name == link.dataset; };
        if (other.first == label.first && other.end == label.end &&
            std::ranges::any_of(other.referents, is_there))
          referent.cost += other.sort == "ROWS" && referent.field->is_numeric() ? cost_of_common_word : 1;
      }
    }
  }
}

// "Gilt funds" are those of that category, and not those that happen to have the word in their names.
void Lattice::prefer_kinds(Mention& name) const {
  constexpr std::size_t few_kinds = 3;
  for (Referent& thing : name.referents) {
    if (!thing.partial || thing.values.size() + thing.others.size() < 2 || !thing.dataset->lists_things() ||
        !contains(thing.dataset->item, thing.field->name))
      continue;
    const auto is_kind = [&](const Referent& any) {
      return any.dataset == thing.dataset && !contains(any.dataset->item, any.field->name) &&
             any.field->concept_name != "other_name" && !any.values.empty() && any.values.size() <= few_kinds;
    };
    const auto names_kind = [&](const Mention& other) {
      const bool ends_alike =
          other.end == name.end ||
          (other.end + 1 == name.end &&
           is_concept_word("listed things", plural(sentence_[other.end].text))) ||
          (other.end + 1 == name.end && is_concept_word("listed things", sentence_[other.end].text));
      return other.sort == "NAME" && other.first == name.first && ends_alike &&
             std::ranges::any_of(other.referents, is_kind);
    };
    if (std::ranges::any_of(mentions_, names_kind)) thing.cost += 3 * cost_of_common_word;
  }
}

// A first and a last name are of one table.
void Lattice::prefer_table_of_neighbour(Mention& name) const {
  for (const Mention& other : mentions_) {
    if (other.sort != "NAME" || (other.first != name.end && other.end != name.first) ||
        fold(other.text) == other.text || fold(name.text) == name.text)
      continue;
    const auto has_both = [&](const Referent& own) {
      return std::ranges::any_of(other.referents, [&](const Referent& any) {
        return any.dataset == own.dataset && any.field != own.field && !any.partial &&
               any.dataset->shape == TableShape::rows && any.field->wording.label.ends_with("name");
      });
    };
    if (std::ranges::any_of(name.referents, has_both)) std::erase_if(name.referents, std::not_fn(has_both));
  }
}

// "Balanced funds" are the funds of that kind, and not one that is called Balanced Fund.
bool Lattice::is_kind_and_noun(const Mention& name) const {
  const auto is_kind = [&](const Mention& other) {
    return other.sort == "NAME" && other.first == name.first && other.end + 1 == name.end &&
           !other.referents[0].partial;
  };
  const auto is_noun = [&](const Mention& other) {
    return (other.sort == "ROWS" || other.sort == "LABEL") && other.first + 1 == name.end &&
           other.end == name.end;
  };
  const WordList& values = name.referents[0].values;
  return !values.empty() && !fold(values[0]).ends_with(fold(sentence_[name.end - 1].text)) &&
         std::ranges::any_of(mentions_, is_kind) && std::ranges::any_of(mentions_, is_noun);
}

int Lattice::cost_beside_others(const Mention& mention) const {
  if (!mention.referents.empty() && mention.end == mention.first + 1 &&
      contains(sentence_.entry(mention.first, 2).words, Word::count))
    return 3 * cost_of_common_word;  // "number of"
  if (!mention.referents.empty() && sentence_.is(mention.first, Word::occasions) &&
      (contains(sentence_.entry(mention.first - 2, 2).words, Word::count) ||
       sentence_.is(mention.first - 1, Word::most)))
    return 3 * cost_of_common_word;  // "how many times"
  // "The last time" asks when, whatever column is so called.
  if (mention.sort == "LABEL" && fold(mention.text) == "time" &&
      (sentence_.is(mention.first - 1, Word::latest) || sentence_.is(mention.first - 1, Word::earliest)))
    return 3 * cost_of_common_word;
  if (mention.sort == "LABEL" && sentence_[mention.end - 1].text == "named")
    return (mention.end == mention.first + 1 ? 3 : 1) * cost_of_common_word;
  // What was "paid in rent" was not paid in.
  if (mention.sort == "CONDITION" && fold(mention.text) == "paid in" &&
      sentence_[mention.end].kind == Token::Kind::letters && !sentence_.is(mention.end, Word::preposition))
    return cost_of_function_word * 2;
  if (is_singular_of_charges(mention)) return 3 * cost_of_common_word;
  // "How many budgets" counts rows, whatever column they have.
  const bool is_counted = contains(sentence_.entry(mention.first - 2, 2).words, Word::count);
  if (mention.sort == "ROWS" && is_counted && mention.plural && mention.referents[0].cost == 0 &&
      !mention.referents[0].dataset->loaded)
    return 0;
  if (mention.sort == "NAME" && mention.plural && is_kind_and_noun(mention)) return 2 * cost_of_common_word;
  // "What share of" asks for no number of shares.
  if ((mention.sort == "MEASURE" || mention.sort == "LABEL") && !mention.plural &&
      mention.end == mention.first + 1 && sentence_.is(mention.first, Word::share) &&
      asks_for_share(mention, sentence_))
    return 4 * cost_of_common_word;
  return cost_of_neighbours(mention);
}

int Lattice::cost_of_neighbours(const Mention& mention) const {
  int of_same_words = 0;
  for (const Mention& other : mentions_) {
    if (other.first > mention.end || other.end < mention.first) continue;
    if (const int cost = cost_of_overlap(mention, other); cost > 0) return cost;
    if (of_same_words == 0 && other.first == mention.first && other.end == mention.end)
      of_same_words =
          mention.sort == "ROWS" ? cost_of_rows_beside(mention, other) : cost_beside(mention, other);
  }
  return of_same_words;
}

// The least cost of a mention's referents is the parser's to know; the rest is the binder's.
std::vector<MentionPtr> Lattice::mentions() const {
  std::vector<MentionPtr> all;
  for (Mention mention : mentions_) {
    prefer_referents(mention);
    mention.generic =
        mention.sort == "LABEL" && mention.end == mention.first + 1 && is_generic(fold(mention.text));
    const int common = mention.sort == "NAME" ? cost_as_name(mention) : 0;
    mention.cost += common + cost_beside_others(mention);
    if (!mention.referents.empty()) {
      const int least = std::ranges::min(mention.referents, {}, &Referent::cost).cost;
      mention.cost += least;
      for (Referent& referent : mention.referents) referent.cost -= least;
    }
    // Right after its column, even a common word is a value. A long number may by itself be an id.
    constexpr std::size_t shortest_serial = 4;
    const bool is_serial =
        mention.sort == "NUMBER" && is_digits(mention.text) && mention.text.size() >= shortest_serial;
    // But "which names has it held" means no ticker HAS, and "how many funds own it" no fund IT.
    const bool is_function_word =
        mention.end == mention.first + 1 && fold(mention.text) == mention.text &&
        (sentence_.is(mention.first, Word::whether) || sentence_.is(mention.first, Word::it));
    if (is_serial || (common > 0 && !is_function_word)) {
      Mention other = mention;
      other.terminal = is_serial ? "SERIAL" : "VALUE";
      other.cost -= common;
      all.push_back(std::make_shared<const Mention>(std::move(other)));
    }
    all.push_back(std::make_shared<const Mention>(std::move(mention)));
  }
  return all;
}

void Lattice::prefer_referents(Mention& mention) const {
  if (mention.sort == "NAME") prefer_by_priority(mention.referents, fold(mention.text) == mention.text);
  if (mention.sort == "NAME" && fold(mention.text) == mention.text) prefer_category(mention.referents);
  if (mention.sort == "NAME") prefer_kinds(mention);
  if (mention.sort == "NAME") prefer_table_of_neighbour(mention);
  if (mention.sort == "LABEL") prefer_referred(mention);
  if (mention.sort == "ROWS") prefer_table_of_things(mention.referents);
}

}  // namespace fundqa

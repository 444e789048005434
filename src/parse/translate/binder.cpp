#include "parse/translate/binder.h"

#include <cmath>
#include <limits>

#include "base/text.h"
#include "catalog/inference/naming.h"

namespace fundqa::parse {
namespace {

constexpr int most_hops = 4;
constexpr int cost_of_named_table = 4;
constexpr int cost_of_other_table = 5;
constexpr int cost_of_step = 2;
constexpr int cost_of_sister = 12;

}  // namespace

std::string Attempt::add(Step step) {
  if (const Dataset* from = catalog.find(step.from)) tables.insert(from);
  step.name = "s" + std::to_string(plan.steps.size() + 1);
  return plan.steps.emplace_back(std::move(step)).name;
}

void Attempt::guess(Guess what, int at_cost) {
  guesses.insert(what);
  cost += at_cost;
}

void Attempt::assume(const std::string& key, std::initializer_list<std::string> arguments) {
  add_once(assumptions, lexicon.say(key, arguments));
}

std::string Attempt::either(const WordList& choices) const {
  if (choices.size() < 2) return join(choices, "");
  return join({choices.begin(), choices.end() - 1}, ", ") + " " + lexicon.say("or") + " " + choices.back();
}

Binder::Binder(Attempt& attempt, const Dataset& base) : attempt_(attempt), base_(base), ways_{{&base, ""}} {
  for (std::size_t at = 0; at < ways_.size() && ways_[at].hops < most_hops; ++at) {
    for (const Relationship& link : ways_[at].dataset->relationships) {
      if (link.to_one) add_way(Way(ways_[at]), link);
    }
  }
}

// The more of its field's own words the question has, and the fewer it lacks, the higher.
int Binder::fit_of(const Relationship& link) const {
  const auto has = [](const std::string& text, const std::string& word) {
    return std::ranges::count(words_of(text), stem_by_script(word), stem_by_script) > 0;
  };
  int fit = 0;
  for (const std::string& word : words_of(link.field)) {
    if (word != "id" && !has(link.dataset, word)) fit += has(attempt_.question, word) ? 4 : -1;
  }
  return fit;
}

// Two columns of one name may list different things.
bool Binder::shares_values(const Dataset& from, const Relationship& link, const Dataset& to) const {
  constexpr std::size_t sample = 20;
  const Field& own = *from.field(link.field);
  const Field* other = to.field(link.other_field);
  if (other == nullptr || own.type != FieldType::text || own.role == Role::identifier ||
      from.shape != TableShape::rows || !from.cacheable || !to.cacheable)
    return true;
  const WordList values = attempt_.catalog.first_values(from, own, sample);
  return values.empty() || std::ranges::any_of(values, [&](const std::string& value) {
           return attempt_.catalog.is_stored(to, *other, value);
         });
}

// Of two fields that lead to one table, that is followed which the question names. With neither, the check
// rejects the plan.
void Binder::add_way(const Way& from, const Relationship& link) {
  const Dataset* to = attempt_.catalog.find(link.dataset);
  if (to == nullptr || to == &base_ || from.dataset->field(link.field) == nullptr) return;
  if (link.by_name && !shares_values(*from.dataset, link, *to)) return;
  Way way{to,          to->name, from.hops + 1, Expr::name(link.field, from.qualifier), link.other_field,
          from.dataset};
  const auto is_twin = [&](const Relationship& other) {
    return other.to_one && other.dataset == link.dataset;
  };
  if (std::ranges::count_if(from.dataset->relationships, is_twin) > 1) {
    const auto is_likelier = [&](const Relationship& other) {
      return is_twin(other) && &other != &link && fit_of(other) >= fit_of(link);
    };
    if (fit_of(link) <= 0 || std::ranges::any_of(from.dataset->relationships, is_likelier)) return;
    way.qualifier = link.field;
  }
  const auto known = std::ranges::find(ways_, to, &Way::dataset);
  if (known == ways_.end()) {
    ways_.push_back(std::move(way));
  } else if (known->hops == way.hops) {
    known->qualifier = to->name;
  }
}

const Binder::Way* Binder::way_to(const Dataset* dataset) const {
  const auto found = std::ranges::find(ways_, dataset, &Way::dataset);
  return found == ways_.end() ? nullptr : &*found;
}

const Binder::Way& Binder::way_into(const Dataset* dataset) const {
  const Way* way = way_to(dataset);
  if (way == nullptr) throw Misfit();
  return *way;
}

void Binder::describe(const Meaning& noun) {
  described_ = nullptr;
  noun_ = noun;
  if (noun.given()) described_ = home_of(noun);
}

Meaning Binder::referred(const Meaning& noun) const {
  Meaning rows{"owner_of", {noun}};
  return noun.is("LABEL") && base_.shape == TableShape::rows && home_of(rows) != home_of(noun) ? rows : noun;
}

// Whether keys lead there, and not only columns of like names.
bool Binder::is_joined(const Dataset& dataset) const {
  const auto refers = [](const Dataset* from, const Dataset* to) {
    return std::ranges::any_of(from->relationships, [&](const Relationship& link) {
      return link.to_one && (to == nullptr || link.dataset == to->name);
    });
  };
  return refers(&dataset, nullptr) || std::ranges::any_of(attempt_.datasets, [&](const Dataset* other) {
           return refers(other, &dataset);
         });
}

int Binder::distance(const Dataset* dataset) const {
  const Way* way = way_to(dataset);
  const int hops = way != nullptr ? way->hops : is_joined(*dataset) ? cost_of_step : cost_of_sister;
  if (dataset == described_ || (described_ == nullptr && dataset == &base_)) return 0;
  if (described_ == nullptr) return hops + (contains(attempt_.named, dataset) ? 1 : 2);
  return hops + (contains(attempt_.named, dataset) ? cost_of_named_table : cost_of_other_table);
}

const Referent* Binder::likeliest(const Mention& mention, const Fits& fits) const {
  const Referent* best = nullptr;
  for (const Referent& referent : mention.referents) {
    if (fits && !fits(referent)) continue;
    if (best == nullptr || referent.cost + distance(referent.dataset) < best->cost + distance(best->dataset))
      best = &referent;
  }
  return best;
}

// Whether the table only says more of the rows that refer to it: they have its key for their own, or it
// spells out their codes.
bool Binder::extends(const Way& way) {
  constexpr std::size_t most_fields_of_codes = 3;
  const Dataset& table = *way.dataset;
  const auto describes = [](const Field& field) { return field.wording.label.ends_with("description"); };
  return table.shape == TableShape::rows &&
         (way.from.text == way.previous->row_id ||
          (table.fields.size() <= most_fields_of_codes && std::ranges::any_of(table.fields, describes)));
}

void Binder::note_guesses(const Mention& mention, const Referent& chosen) {
  constexpr int cost_of_function_word = 20;
  const Way* way = way_to(chosen.dataset);
  const auto note = [&](Guess what, bool holds) {
    if (holds) attempt_.guesses.insert(what);
  };
  // A key is as good as the field that it refers to.
  const auto is_its_origin = [&](const Referent& other) {
    return other.cost == 0 && is_same_thing(chosen, other);
  };
  const int own_cost =
      chosen.cost == 1 && std::ranges::any_of(mention.referents, is_its_origin) ? 0 : chosen.cost;
  const bool is_own =
      way != nullptr && way->previous == (described_ != nullptr ? described_ : &base_) && extends(*way);
  const bool is_typed_as_name = !chosen.values.empty() && fold(mention.text) != mention.text;
  note(is_typed_as_name ? Guess::part_of_name : Guess::loose_word, mention.cost + own_cost > 1);
  note(Guess::function_word, mention.cost >= cost_of_function_word && fold(mention.text) == mention.text);
  // "Professors" and "king bed" hold their values whole, and "female" is a standard's word for its code.
  note(Guess::loose_name, !chosen.values.empty() && !mention.text.starts_with(fold(chosen.values[0])) &&
                              fold(mention.text) == mention.text);
  // An entrepreneur's name is that of the one table that entrepreneurs refer to.
  const bool is_only_parent = way != nullptr && way->previous == described_ && described_ == &base_ &&
                              std::ranges::count(base_.relationships, true, &Relationship::to_one) == 1 &&
                              std::ranges::count(mention.referents, &base_, &Referent::dataset) == 0 &&
                              fold(mention.text).starts_with("name");
  note(Guess::borrowed_column, mention.generic && described_ != nullptr && chosen.dataset != described_ &&
                                   !is_only_parent && !(is_own && way->from.text == way->previous->row_id));
  note(Guess::second_referent, own_cost > 0);
  // "The revenue of customers": a figure by its own name says where the rows are.
  const bool names_base = chosen.dataset == &base_ && chosen.field != nullptr && adds_up(*chosen.field) &&
                          mention.cost + chosen.cost <= 1 && mention.referents.size() == 1;
  if (names_base) attempt_.guesses.erase(Guess::unnamed_table);
  // A proper name that only one column holds says where it is.
  const bool is_proper =
      !chosen.values.empty() && !chosen.partial && mention.referents.size() == 1 &&
      fold(mention.text) != mention.text &&
      (chosen.field->name == chosen.dataset->subject || contains(chosen.dataset->item, chosen.field->name));
  // "The lowest salary in each department": no other column is called just that.
  const bool is_base_column = chosen.dataset == &base_ && chosen.field != nullptr && !mention.generic &&
                              mention.cost + chosen.cost <= 2 && chosen.cost == 0 &&
                              std::ranges::count(mention.referents, 0, &Referent::cost) == 1;
  note(Guess::other_table, !names_base && !is_base_column && !is_own && !is_proper &&
                               distance(chosen.dataset) > 0 &&
                               (described_ != nullptr || !contains(attempt_.named, chosen.dataset)));
  note(Guess::far_table, way != nullptr && way->hops > 1 && !is_proper);
}

const Referent& Binder::choose(const Mention& mention, bool reached, const Fits& fits) {
  const auto will_do = [&](const Referent& referent) {
    return (!reached || way_to(referent.dataset) != nullptr) && (!fits || fits(referent));
  };
  const Referent* best = likeliest(mention, will_do);
  if (best == nullptr) throw Misfit(attempt_.lexicon.say("unread", {mention.text}));
  const int cost = best->cost + distance(best->dataset);
  attempt_.cost += cost;
  if (mention.generic && described_ != nullptr && best->dataset != described_)
    attempt_.cost += cost_of_other_table;
  note_guesses(mention, *best);
  std::vector<const Referent*> rivals;
  for (const Referent& referent : mention.referents) {
    if (will_do(referent) && referent.cost + distance(referent.dataset) == cost) rivals.push_back(&referent);
  }
  std::erase_if(rivals, [&](const Referent* rival) { return rival != best && is_same_thing(*rival, *best); });
  if (rivals.size() == 1) return taken(*best);
  if (!attempt_.tie) {
    WordList replies;
    for (const Referent* rival : rivals) replies.push_back(reply_for(*rival, rivals));
    attempt_.tie = {attempt_.lexicon.say("which_name", {mention.text, attempt_.either(replies)}),
                    mention.begin_byte, mention.end_byte, replies};
  }
  if (attempt_.tie->begin == mention.begin_byte)
    return taken(*rivals[std::min(attempt_.choice, rivals.size() - 1)]);
  attempt_.has_further_ties = true;
  return taken(*best);
}

const Field* Binder::origin_of(const Referent& referent) const {
  for (const Relationship& link : referent.dataset->relationships) {
    const bool refers = link.to_one && referent.field != nullptr && link.field == referent.field->name;
    const Dataset* other = refers ? attempt_.catalog.find(link.dataset) : nullptr;
    const Way* way = way_to(other);
    if (way != nullptr && way->previous == referent.dataset && way->from.text == link.field)
      return other->field(link.other_field);
  }
  return referent.field;
}

// A key and the field that it refers to are one thing, and so are a ticker and the name beside it.
bool Binder::is_same_thing(const Referent& a, const Referent& b) const {
  if (a.field == nullptr || b.field == nullptr || a.values != b.values || way_to(a.dataset) == nullptr ||
      way_to(b.dataset) == nullptr)
    return false;
  const auto names = [](const Field& one, const Field& other) {
    return one.names == other.name || one.counted_by == other.name ||
           (one.concept_name == "ticker" && other.concept_name == "security");
  };
  return origin_of(a) == origin_of(b) ||
         (a.dataset == b.dataset && (names(*a.field, *b.field) || names(*b.field, *a.field)));
}

const Referent& Binder::taken(const Referent& referent) {
  used_.insert(referent.dataset);
  attempt_.fields.insert(referent.field);
  attempt_.tables.insert(referent.dataset);
  return referent;
}

// Words that fit this referent and none of its rivals.
std::string Binder::reply_for(const Referent& referent, const std::vector<const Referent*>& rivals) const {
  const std::string& language = attempt_.lexicon.language();
  std::string reply = referent.field != nullptr       ? label(*referent.field)
                      : referent.condition != nullptr ? referent.condition->wording.in(language)
                                                      : "";
  const auto is_namesake = [&](const Referent* rival) {
    return rival->dataset != referent.dataset && (rival->field == nullptr || label(*rival->field) == reply);
  };
  if (std::ranges::any_of(rivals, is_namesake)) reply = referent.dataset->wording.in(language) + " " + reply;
  return std::string(trim(referent.values.empty() ? reply : reply + " " + referent.values.at(0)));
}

const Dataset* Binder::home_of(const Meaning& meaning) const {
  if (meaning.is("of") && meaning[0].is("MEASURE") && meaning[0].mention->referents.size() == 1)
    return home_of(meaning[0]);
  if (meaning.is_any({"of", "is", "during"}) && meaning[1].given()) {
    // A value is in the table of the column that is named with it.
    const Meaning* value = meaning.is("is") ? meaning[0].find("NAME") : nullptr;
    const Meaning* column = meaning[1].find([](const Meaning& part) { return part.mention != nullptr; });
    if (value == nullptr || column == nullptr || column->is("ROWS") || meaning[1].is("of"))
      return home_of(meaning[1]);
    const Referent* found = likeliest(*column->mention, [&](const Referent& referent) {
      return std::ranges::count(value->mention->referents, referent.field, &Referent::field) > 0;
    });
    return found != nullptr ? found->dataset : home_of(meaning[1]);
  }
  if (meaning.is("owner_of")) {
    const Referent* found = likeliest(*meaning[0].mention);
    const auto way = std::ranges::find_if(ways_, [&](const Way& any) {
      return any.previous == found->dataset && any.from.text == found->field->name;
    });
    return way != ways_.end() ? way->dataset : found->dataset;
  }
  if (meaning.mention) {
    const Referent* found = likeliest(*meaning.mention);
    return found != nullptr ? found->dataset : nullptr;
  }
  for (const Meaning& argument : meaning.args) {
    if (const Dataset* home = home_of(argument)) return home;
  }
  return meaning.is_any({"called", "name_of", "id_of"}) ? described_ : nullptr;
}

Column Binder::column(const Dataset& dataset, const std::string& field) {
  const Way* way = way_to(&dataset);
  require(way != nullptr && dataset.field(field) != nullptr);
  used_.insert(&dataset);
  return {Expr::name(field, way->qualifier), &dataset, dataset.field(field)};
}

const Dataset& Binder::owner(const Meaning& noun) {
  if (noun.is("ROWS")) return *choose(*noun.mention, true).dataset;
  return described_ != nullptr ? *described_ : base_;
}

Column Binder::column(const Meaning& meaning) {
  if (meaning.mention) {
    const Referent& found =
        choose(*meaning.mention, true, [](const Referent& any) { return any.field != nullptr; });
    Column own = column(*found.dataset, found.field->name);
    const bool is_part =
        words_of(meaning.mention->text).size() <
        std::max(words_of(found.field->name).size(), words_of(found.field->wording.label).size());
    if (!is_part) return own;
    return found.field->is_numeric() ? by_name(own) : readable(own);
  }
  if (meaning.is("of")) {
    const auto is_its = [&](const Referent& referent) {
      return std::ranges::count(meaning[1].mention->referents, referent.dataset, &Referent::dataset) > 0;
    };
    const Dataset* before = std::exchange(described_, home_of(meaning[1]));
    // An "exhibition attendance" may be in the rows that refer to the exhibitions.
    const auto is_beneath = [&](const Referent& referent) {
      return meaning[0].is("MEASURE") && base_.shape == TableShape::rows && referent.dataset == &base_ &&
             way_to(described_) != nullptr;
    };
    const bool is_own = std::ranges::any_of(meaning[0].mention->referents, is_its);
    if (!is_own) attempt_.cost += cost_of_other_table;
    const Referent& found = choose(*meaning[0].mention, true, is_own ? Fits(is_its) : Fits(is_beneath));
    described_ = before;
    return column(*found.dataset, found.field->name);
  }
  if (meaning.is("year_in")) {
    Column years = column(meaning[0]);
    require(holds_years(*years.field));
    return years;
  }
  if (meaning.is("time")) return time();
  if (meaning.is("holding")) return column(*meaning.find("NAME"));
  if (meaning.is("called")) return column_called(meaning[0].name);
  if (meaning.is("concept")) return concept_column(meaning[0].name);
  if (meaning.is("subject")) return readable(column(base_, base_.subject));
  if (meaning.is("id_of")) return id_column(owner(meaning[0]));
  require(meaning.is("name_of"));
  const Meaning& noun = meaning[0].given() ? meaning[0] : noun_;
  if (noun.is("LABEL")) {
    const Column own = column(noun);
    require(own.field->type == FieldType::text);
    return own;
  }
  const Dataset& dataset = owner(noun);
  const std::vector<Expr> names = proper_names_of(dataset);
  return {names.back(), std::ranges::find(ways_, names.back().qualifier, &Way::qualifier)->dataset,
          field_of(names.back())};
}

Column Binder::column_called(const std::string& words) {
  const auto has_it = [&](const Way& way) {
    return std::ranges::any_of(way.dataset->fields,
                               [&](const Field& field) { return has_word(field, split(words, '|')); });
  };
  const Way* own = way_to(described_ != nullptr ? described_ : &base_);
  require(own != nullptr);
  const bool is_elsewhere = !has_it(*own) && std::ranges::count_if(ways_, has_it) == 1;
  const Dataset& dataset = is_elsewhere ? *std::ranges::find_if(ways_, has_it)->dataset : *own->dataset;
  if (is_elsewhere) attempt_.cost += cost_of_other_table;
  for (const std::string& word : split(words, '|')) {
    std::vector<const Field*> found;
    for (const Field& field : dataset.fields) {
      if ((field.type != FieldType::text || words.starts_with("location")) && !field.formula &&
          has_word(field, {word}))
        found.push_back(&field);
    }
    if (found.size() == 1) return column(dataset, found[0]->name);
    require(found.empty());
  }
  throw Misfit();
}

Column Binder::concept_column(const std::string& name) {
  for (const Way& way : ways_) {
    if (const Field* field = way.dataset->field_of_concept(name)) return column(*way.dataset, field->name);
  }
  throw Misfit();
}

// The row id of a loaded file is none of the user's.
Column Binder::id_column(const Dataset& dataset) {
  if (const Field* series = dataset.field(dataset.series); series != nullptr && series->is_numeric())
    return column(dataset, series->name);
  const Field* key = dataset.field(dataset.row_id);
  if (!dataset.loaded && key != nullptr && !key->name.ends_with("name"))
    return column(dataset, dataset.row_id);
  const auto is_id = [&](const Field& field) {
    return field.role == Role::identifier && field.is_numeric() && field.name != dataset.row_id;
  };
  const auto in_item = [&](const Field& field) { return is_id(field) && contains(dataset.item, field.name); };
  auto found = std::ranges::find_if(dataset.fields, in_item);
  if (found == dataset.fields.end()) {
    require(std::ranges::count_if(dataset.fields, is_id) == 1);
    found = std::ranges::find_if(dataset.fields, is_id);
  }
  return column(dataset, found->name);
}

std::vector<Expr> Binder::names_of(const Dataset& dataset) {
  std::vector<Expr> names;
  for (const std::string& name : dataset.item) names.push_back(readable(column(dataset, name)).expr);
  for (const Field& field : dataset.fields) {
    const bool is_personal = has_reader_word("part of a name", field) && has_word(field, {"name"});
    if (is_personal && field.type == FieldType::text) add_once(names, column(dataset, field.name).expr);
  }
  // Players whose key is that of a person go by that person's name.
  for (const Relationship& link : dataset.relationships) {
    const Dataset* whole = attempt_.catalog.find(link.dataset);
    if (!link.to_one || way_to(whole) == nullptr || !whole->lists_things()) continue;
    const bool shares_key = dataset.item == WordList{link.field} && link.field == dataset.row_id;
    if (shares_key || (whole->wording.label == "people" && dataset.field("name") == nullptr)) {
      for (const Expr& name : names_of(*whole)) {
        if (name.text != link.other_field) add_once(names, name);
      }
    }
  }
  return names;
}

std::vector<Expr> Binder::proper_names_of(const Dataset& dataset) {
  if (is_series(dataset) && !dataset.series.empty()) return {readable(column(dataset, dataset.subject)).expr};
  const auto own_names = [&](const Dataset& owner) {
    std::vector<Expr> names = names_of(owner);
    std::erase_if(names, [&](const Expr& name) {
      return field_of(name)->type != FieldType::text ||
             (owner.shape == TableShape::rows && !has_reader_word("proper name", *field_of(name)) &&
              field_of(name)->concept_name.empty() && !name.text.ends_with("name") &&
              !contains(words_of(owner.name), field_of(name)->name));
    });
    return names;
  };
  std::vector<Expr> names = own_names(dataset);
  const bool has_own = !names.empty();
  for (const Relationship& link : dataset.relationships) {
    const Dataset* other = attempt_.catalog.find(link.dataset);
    if (has_own || !link.to_one || way_to(other) == nullptr || other->field("name") == nullptr) continue;
    require(names.empty());
    names = own_names(*other);
  }
  require(!names.empty());
  return names;
}

// "Which churches" are asked for by their names, where a table has only their ids.
Column Binder::by_name(const Column& column) {
  const auto way = std::ranges::find(ways_, column.expr, &Way::from);
  if (way == ways_.end()) return column;
  const bool says_id = std::ranges::any_of(
      words_of(attempt_.question), [](const std::string& word) { return is_reader_word("key", word); });
  const auto name = std::ranges::find_if(way->dataset->item, [&](const std::string& field) {
    return way->dataset->field(field) != nullptr && way->dataset->field(field)->type == FieldType::text;
  });
  return says_id || name == way->dataset->item.end() ? readable(column) : this->column(*way->dataset, *name);
}

Column Binder::readable(const Column& column) {
  const auto way = std::ranges::find(ways_, column.expr, &Way::from);
  const bool is_id = column.field->role == Role::identifier && !column.field->concept_name.empty();
  return is_id && way != ways_.end() && !way->dataset->item.empty()
             ? this->column(*way->dataset, way->dataset->item[0])
             : column;
}

bool Binder::stands_for(const Expr& expr, const std::string& field) const {
  if (expr.kind != Expr::Kind::name) return false;
  const auto way = std::ranges::find(ways_, expr.qualifier, &Way::qualifier);
  if (way == ways_.end() || way->hops == 0) return expr.text == field;
  return way->from == Expr::name(field) && (contains(way->dataset->item, expr.text) || expr.text == way->to);
}

Expr Binder::identity_of(const Dataset& dataset) {
  const Way* way = way_to(&dataset);
  require(way != nullptr);
  return column(dataset, way->hops > 0 ? way->to : dataset.row_id).expr;
}

// On average, in one series. A series that starts late makes this more than it is.
double Binder::days_between_rows(const Column& when) const {
  constexpr std::size_t most_series = 200;
  const Field* series = base_.wide_columns.empty() ? base_.field(base_.series) : nullptr;
  if (!is_series(base_) || (series != nullptr && series->type != FieldType::text)) return 0;
  const std::size_t names =
      series != nullptr ? attempt_.catalog.first_values(base_, *series, most_series).size() : 1;
  const auto [first, last] = attempt_.catalog.date_range(base_, *when.field);
  const double steps = (base_.estimated_rows / static_cast<double>(std::max<std::size_t>(names, 1))) - 1;
  return first && last && steps > 0 ? static_cast<double>((*last - *first).count()) / steps : 0;
}

// Each month of such a series goes by the date of its row.
bool Binder::is_monthly(const Column& when) const {
  constexpr std::size_t dates_of_year = 13;
  double days = days_between_rows(when);
  if (days >= shortest_month && !base_.series.empty() && base_.wide_columns.empty()) {
    const WordList dates = attempt_.catalog.first_values(*when.dataset, *when.field, dates_of_year);
    const std::optional<Date> first = dates.size() > 1 ? parse_date(dates.front()) : std::nullopt;
    const std::optional<Date> last = first ? parse_date(dates.back()) : std::nullopt;
    days = first && last
               ? static_cast<double>((*last - *first).count()) / static_cast<double>(dates.size() - 1)
               : 0;
  }
  return days >= shortest_month && days <= shortest_month + 3;
}

// So does each week of a weekly one.
bool Binder::is_weekly(const Column& when) const {
  constexpr double week = 7;
  constexpr double slack = 0.2;
  return (base_.series.empty() || !base_.wide_columns.empty()) &&
         std::abs(days_between_rows(when) - week) < slack;
}

Unit Binder::day() {
  const Column when = time();
  return {Unit::Kind::time, when.dataset, when.field, unary("day", when.expr)};
}

Expr Binder::time_or_year() {
  const Dataset& dataset = described_ != nullptr ? *described_ : base_;
  const Field* years = years_in(dataset);
  return years != nullptr && !dated_by ? column(dataset, years->name).expr : time().expr;
}

Column Binder::time() {
  if (dated_by) return *dated_by;
  for (const Dataset* dataset : {described_ != nullptr ? described_ : &base_, &base_}) {
    if (way_to(dataset) == nullptr) continue;
    if (!dataset->time.empty()) return column(*dataset, dataset->time);
    if (std::ranges::count_if(dataset->fields, &Field::is_temporal) == 1 && !is_held(*dataset))
      return column(*dataset, std::ranges::find_if(dataset->fields, &Field::is_temporal)->name);
  }
  throw Misfit(attempt_.lexicon.say("no_dates", {base_.name}), Reason::not_in_data);
}

Unit Binder::calendar_unit(const std::string& grain) {
  const Column when = time();
  if ((grain == "month" && is_monthly(when)) || (grain == "week" && is_weekly(when)))
    return {Unit::Kind::time, when.dataset, when.field, unary("day", when.expr)};
  // Monthly figures have no best day.
  if ((grain == "day" || grain == "week") && is_monthly(when))
    throw Misfit(attempt_.lexicon.say("only_monthly", {base_.name}), Reason::not_in_data);
  // A list of funds has one date, and no weeks.
  require(base_.shape != TableShape::one_snapshot || !base_.lists_things() ||
          when.field->name != base_.time || grain == "day");
  require(grain != "hour" || when.field->type != FieldType::date);
  return {Unit::Kind::time, when.dataset, when.field, unary(grain, when.expr)};
}

Unit Binder::unit(const Meaning& noun) {
  using enum Unit::Kind;
  if (noun.is_any({"with", "distinct"})) return unit(noun[0]);
  if (noun.is("item") && base_.shape == TableShape::ledger && !base_.item.empty())
    return {key, &base_, base_.field(base_.item[0]), Expr::name(base_.item[0])};
  // "Ten professors" are rows of the table in which that is a value.
  if (noun.is("kind")) {
    require(noun[0].mention->plural && home_of(noun) == &base_ &&
            (base_.shape == TableShape::rows ||
             (is_held(base_) && noun[0].mention->referents.at(0).field->concept_name == "security_type")));
    return {rows, &base_};
  }
  if (noun.is_any({"things", "item"})) return {rows, &base_, nullptr, {}, noun.is("things")};
  if (noun.is("ROWS")) {
    const Dataset* before = std::exchange(described_, nullptr);
    const Dataset* dataset = choose(*noun.mention, true).dataset;
    described_ = before;
    return {rows, dataset, nullptr, {}, noun.mention->value == "single"};
  }
  if (noun.is_any({"GRAIN", "ADVERB"})) return calendar_unit(noun.value());
  if (noun.is("of") && noun[0].is("GRAIN")) {
    const Column when = column(noun[1]);
    return {Unit::Kind::time, when.dataset, when.field, unary(noun[0].value(), when.expr)};
  }
  const Column found = column(noun);
  if (found.field->is_numeric() && found.field->role == Role::dimension && !base_.time.empty())
    attempt_.cost += 2 * cost_of_other_table;
  if (found.field->name == found.dataset->time && is_series(base_))
    return {Unit::Kind::time, found.dataset, found.field, unary("day", found.expr)};
  return {key, found.dataset, found.field, found.expr};
}

bool Binder::is_detour() const {
  std::set<const Dataset*> branches;
  for (const Dataset* dataset : used_) {
    const Way* way = way_to(dataset);
    if (way == nullptr) continue;
    while (way->hops > 1) way = way_to(way->previous);
    branches.insert(way->dataset);
  }
  return branches.size() == 1 && !branches.contains(&base_);
}

const Field* Binder::field_of(const Expr& expr) const {
  if (expr.kind != Expr::Kind::name) return nullptr;
  const auto way = std::ranges::find(ways_, expr.qualifier, &Way::qualifier);
  return way == ways_.end() ? nullptr : way->dataset->field(expr.text);
}

bool Binder::reaches(const Expr& expr, const std::function<bool(const Expr&)>& test) const {
  return expr.any([&](const Expr& part) {
    if (test(part)) return true;
    if (const Field* field = field_of(part)) return field->formula && reaches(*field->formula, test);
    const Condition* condition = part.kind == Expr::Kind::name ? base_.condition(part.text) : nullptr;
    return condition != nullptr && reaches(condition->formula, test);
  });
}

std::string Binder::label(const Field& field) const { return field.wording.in(attempt_.lexicon.language()); }

Expr binary(const std::string& function, Expr left, Expr right) {
  return Expr::call(function, {std::move(left), std::move(right)});
}

Expr unary(const std::string& function, Expr argument) { return Expr::call(function, {std::move(argument)}); }

Expr percent_of(Expr part, Expr whole, const std::string& factor) {
  return binary("/", binary("*", Expr::number(factor), std::move(part)), std::move(whole));
}

}  // namespace fundqa::parse

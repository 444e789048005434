#include "catalog/concepts/column_concepts.h"

#include <unordered_map>

#include "base/resources.h"
#include "catalog/concepts/currencies.h"
#include "catalog/definitions/definition.h"

namespace fundqa {
namespace {

Json read_topic(const std::string& topic) {
  static const Json common = parse_json(resources().at("concepts/common.json"));
  Json read = parse_json(resources().at("concepts/" + topic + ".json"));
  if (read.contains("builds_on")) {
    Json beneath = parse_json(resources().at("concepts/" + read["builds_on"].get<std::string>() + ".json"));
    read.erase("builds_on");
    beneath.merge_patch(read);
    read = std::move(beneath);
  }
  if (!read.contains("names")) read["names"] = Json::object();
  for (const auto& [name, field] : read.at("fields").items()) {
    Json whole = member(common.at("fields"), name);
    overlay(whole, field);
    field = whole;
    // A file may call its sectors industries.
    if (name == "industry") read["names"][name].update(common["names"]["sector"]);
    if (common.at("names").contains(name)) read["names"][name].update(common["names"][name]);
  }
  if (read["names"].empty()) read.erase("names");
  return read;
}

// One name of columns.txt. Names are tried in the order of their ranks.
struct ConceptName {
  std::size_t rank = 0;
  std::string concept_name;
  bool sure = false;
  std::string start;  // the words before a star
  std::string end;    // and after one
};

struct TopicNames {
  std::unordered_multimap<std::string, ConceptName> exact;  // by the name, squeezed
  std::vector<ConceptName> starred;

  explicit TopicNames(const std::string& topic) {
    for (const auto& [wanted, field] : topic_definition(topic).at("fields").items()) {
      const WordList& sure = concept_lists().list(topic + "." + wanted);
      const WordList& possible = concept_lists().list(topic + "." + wanted + "?");
      add(wanted, true, concept_lists().list(topic + "." + wanted + "!"));
      add(wanted, true, sure.empty() && possible.empty() ? concept_lists().list(wanted) : sure);
      add(wanted, false, possible.empty() ? concept_lists().list(wanted + "?") : possible);
      add(wanted, false, concept_lists().list(topic + "." + wanted + "+"));
    }
  }

  void add(const std::string& wanted, bool sure, const WordList& names) {
    for (const std::string& name : names) {
      const std::size_t rank = exact.size() + starred.size();
      const std::string words = join(words_of(name), " ");
      if (name.ends_with('*')) starred.push_back({rank, wanted, sure, words + " ", ""});
      if (name.starts_with('*')) starred.push_back({rank, wanted, sure, "", " " + words});
      if (!contains(name, '*')) exact.emplace(squeezed(name), ConceptName{rank, wanted, sure, "", ""});
    }
  }
};

const TopicNames& topic_names(const std::string& topic) {
  static std::map<std::string, TopicNames> read;
  return read.try_emplace(topic, topic).first->second;
}

// As a label. A "monthly return" compounds to that of a year, and "% of value" has lost its first word.
bool misleads(const std::string& wanted, const Name& name) {
  return name.words.front() == "of" || (wanted == "return" && has_concept_word(name, "frequency"));
}

// "Total market value" and "holding ticker" say no more than their other words. A "total price" does.
std::string without_fillers(WordList words) {
  std::erase_if(words, [](const std::string& word) { return is_concept_word("name filler", word); });
  if (words.size() > 2 && words.front() == "total") words.erase(words.begin());
  return join(words, "");
}

// "value in eur" is a value.
std::string without_units(const WordList& words) {
  std::string rest;
  for (const std::string& word : words) {
    if (currency_in_name(word).empty() && !is_concept_word("unit filler", word) &&
        concept_lists().paired_with("scale", word).empty())
      rest += word;
  }
  return rest;
}

}  // namespace

const WordLists& concept_lists() {
  static const WordLists lists("concepts/columns.txt");
  return lists;
}

bool has_concept_word(const Name& name, const std::string& list) {
  return concept_lists().has_part(list, name.words) || concept_lists().has_part(list, name.written);
}

const Json& topic_definition(const std::string& topic) {
  static std::map<std::string, Json> topics;
  if (!topics.contains(topic)) topics[topic] = read_topic(topic);
  return topics.at(topic);
}

void read_all_topics() {
  for (const char* topic :
       {"bars", "dividends", "holdings", "ledger", "listing", "marketing", "series", "trades"})
    topic_names(topic);
}

WordList spellings_of(const ColumnRole& guess) {
  WordList spellings = {squeezed(guess.column->name)};
  for (const WordList* words : {&guess.name.written, &guess.name.words})
    add_once(spellings, join(*words, ""));
  if (guess.role != Role::measure) return spellings;
  if (guess.unit == "%") add_once(spellings, join(guess.name.words, "") + "percent");
  for (const WordList* words : {&guess.name.written, &guess.own.words})
    add_once(spellings, without_units(*words));
  return spellings;
}

// Each name of the topic that a column has: the likeliest names first, and for each the closest spellings.
struct ColumnConcepts::Matches {
  struct Match {
    const std::string* concept_name;
    bool sure;
    const ColumnRole* guess;
  };

  std::multimap<std::pair<std::size_t, std::size_t>, Match> ranked;

  Matches(const std::string& topic, const std::vector<ColumnRole>& columns) {
    const TopicNames& names = topic_names(topic);
    for (const ColumnRole& guess : columns) {
      for (std::size_t at = 0; at < guess.spellings.size(); ++at) {
        for (auto [name, end] = names.exact.equal_range(guess.spellings[at]); name != end; ++name)
          ranked.insert({{name->second.rank, at}, {&name->second.concept_name, name->second.sure, &guess}});
      }
      if (guess.name.words.size() == 1) continue;
      constexpr std::size_t last_rank = 100'000;
      for (auto [name, end] = names.exact.equal_range(without_fillers(guess.name.words)); name != end;
           ++name) {
        // The "number of holdings" is no bare number, which may be a quantity.
        if (name->second.sure || guess.role != Role::measure)
          ranked.insert({{last_rank + name->second.rank, 0}, {&name->second.concept_name, false, &guess}});
      }
      const std::string text = guess.name.text();
      for (const ConceptName& name : names.starred) {
        if (text.starts_with(name.start) && text.ends_with(name.end) && !guess.name.has("qualifier"))
          ranked.insert({{name.rank, 0}, {&name.concept_name, name.sure, &guess}});
      }
    }
  }
};

ColumnConcepts::ColumnConcepts(const Table& table, const std::vector<ColumnRole>& columns,
                               const Findings& findings, std::string topic,
                               const std::map<std::string, std::string>& declared)
    : table_(&table), roles_(&columns), findings_(&findings), topic_(std::move(topic)) {
  for (const auto& [column_name, wanted] : declared) {
    for (const auto& [name, field] : topic_definition(topic_).at("fields").items()) {
      if (!wanted.empty() && field.value("concept", name) == wanted) fill(name, column_name);
    }
    declared_.insert(column_name);
  }
  const Matches matches(topic_, columns);
  match_names(matches, true);
  match_balance();
  match_names(matches, false);
  match_values();
}

std::string ColumnConcepts::column(const std::string& wanted) const {
  const auto found = filled_.find(wanted);
  return found == filled_.end() ? "" : found->second;
}

std::string ColumnConcepts::concept_of(const std::string& column_name) const {
  for (const auto& [name, column] : filled_) {
    if (column == column_name) return name;
  }
  return {};
}

bool ColumnConcepts::has_any(std::initializer_list<const char*> wanted) const {
  return std::ranges::any_of(wanted, [&](const char* name) { return has(name); });
}

void ColumnConcepts::assign(const std::string& wanted, const std::string& column_name) {
  if (declared_.contains(column_name) || declared_.contains(column(wanted))) return;
  filled_.erase(concept_of(column_name));
  filled_.erase(wanted);
  fill(wanted, column_name);
}

bool ColumnConcepts::is_free(const std::string& column_name) const {
  return !declared_.contains(column_name) && concept_of(column_name).empty();
}

const ColumnRole* ColumnConcepts::role_of(const std::string& column_name) const {
  const auto found = std::ranges::find(*roles_, table_->column(column_name), &ColumnRole::column);
  return found != roles_->end() ? &*found : nullptr;
}

// A name that nobody could read gives way to the concept's.
void ColumnConcepts::fill(const std::string& wanted, const std::string& column_name) {
  if (has(wanted) || !is_free(column_name) || !topic_definition(topic_).at("fields").contains(wanted)) return;
  const ColumnRole* guess = role_of(column_name);
  if (guess == nullptr) return;
  filled_[wanted] = column_name;
  sure_.insert(wanted);
  own_label_.erase(wanted);
  if (std::ranges::all_of(guess->name.words, is_known) && guess->name.words.front() != "column" &&
      !misleads(wanted, guess->name))
    own_label_.insert(wanted);
}

void ColumnConcepts::match_names(const Matches& matches, bool sure) {
  for (const auto& [rank, match] : matches.ranked) {
    const ColumnRole* guess = match.guess;
    const std::string& wanted = *match.concept_name;
    if (match.sure != sure || has(wanted) || !is_free(guess->column->name)) continue;
    if (suits(wanted, *guess)) {
      filled_[wanted] = guess->column->name;
      if (sure) sure_.insert(wanted);
      if (!sure && !misleads(wanted, guess->name)) own_label_.insert(wanted);
    } else if (sure && member(topic_definition(topic_).at("fields").at(wanted), "role") == "time") {
      mistyped_.emplace(wanted, guess->column->name);
    }
  }
}

bool ColumnConcepts::suits_as_label(const std::string& wanted, const ColumnRole& guess) const {
  const auto shows = [&](const char* trait) { return guess.shows(trait); };
  const FieldType type = guess.column->type;
  if (wanted == "currency") return shows("currencies") || (table_->traits.empty() && type == FieldType::text);
  if (shows("links") || (shows("percentages") && wanted != "position_change")) return false;
  if ((wanted == "ticker" && shows("isins")) || (wanted == "description" && shows("sparse"))) return false;
  if (wanted == "security" && shows("codes") && contains(concept_lists().list("ticker?"), guess.name.text()))
    return false;
  return type == FieldType::text || (type == FieldType::integer && guess.role != Role::measure);
}

bool ColumnConcepts::suits(const std::string& wanted, const ColumnRole& guess) const {
  const Json& field = topic_definition(topic_).at("fields").at(wanted);
  const auto shows = [&](const char* trait) { return guess.shows(trait); };
  Field typed;
  typed.type = guess.column->type;
  if (member(field, "role") == "time") return typed.is_temporal();
  if (member(field, "role") == "identifier") return !typed.is_temporal();
  if (member(field, "role") == "dimension") return suits_as_label(wanted, guess);
  if (!typed.is_numeric() || guess.role == Role::identifier) return false;
  // A "number" is an id, unless it has a sign.
  if (guess.name.is("serial")) return shows("negative");
  if (wanted == "weight") return shows("up to a hundred") || shows("up to one") || table_->traits.empty();
  // An "implied vol" in percent is a volatility.
  if (wanted == "volume" && guess.unit == "%") return false;
  // "Total quantity" is no total of money.
  const bool counts = guess.name.words.front() == "total" && guess.name.ends_in("counted");
  return (guess.unit != "%" && !counts) || !field.contains("money");
}

// Whatever they are called, a balance is what moves by an amount.
void ColumnConcepts::match_balance() {
  const std::vector<const Finding*> movers = findings_->all("moves");
  if (movers.empty()) return;
  fill("balance", movers.front()->columns[0]);
  // Rows of one day may be in any order, which can hide the way that a column moves the balance.
  const auto is_called_side = [&](const Finding* mover) {
    const std::string name = role_of(mover->columns[1])->name.text();
    return is_concept_word("debit?", name) || is_concept_word("credit?", name);
  };
  if (movers.size() == 2 && std::ranges::all_of(movers, is_called_side)) return;
  const auto moving = [&](const char* way) { return std::ranges::find(movers, way, &Finding::note); };
  const auto is_sparse = [&](const Finding* mover) { return table_->has_trait(mover->columns[1], "sparse"); };
  if (movers.size() == 2 && moving("up") != movers.end() && moving("down") != movers.end()) {
    fill("credit", (*moving("up"))->columns[1]);
    fill("debit", (*moving("down"))->columns[1]);
  } else if (movers.size() == 2 && std::ranges::any_of(movers, is_sparse)) {
    // The debits are stored with a minus.
    for (const Finding* mover : movers)
      fill(table_->has_trait(mover->columns[1], "mostly negative") ? "debit" : "credit", mover->columns[1]);
  } else {
    fill("amount", movers.back()->columns[1]);
  }
  if (const Finding* account = findings_->first("account")) {
    const std::string& key = account->columns[0];
    if (!table_->has_trait(key, "currencies")) fill("fund", key);
  }
}

void ColumnConcepts::match_values() {
  for (const ColumnRole& guess : *roles_) {
    if (guess.column->type != FieldType::text) continue;
    if (guess.shows("country names") && !has("country")) {
      fill("country", guess.column->name);
      keep_label("country");
    }
    if (guess.shows("isins")) fill("isin", guess.column->name);
    if (guess.shows("cusips")) fill("cusip", guess.column->name);
    if (guess.shows("currencies") && !has_concept_word(guess.name, "local currency"))
      fill("currency", guess.column->name);
  }
  for (const Finding* product : findings_->all("product")) match_product(*product);
  // A column of percentages that add up to a whole is the weights, where each is its row's share of the
  // value.
  for (const Finding* share : findings_->all("proportional")) {
    if (share->columns[1] != column("market_value") && share->columns[0] != column("weight")) continue;
    fill("weight", share->columns[0]);
    fill("market_value", share->columns[1]);
  }
}

void ColumnConcepts::fill_product(const std::string& value, const std::string& price) {
  const char* gross = topic_ == "holdings" ? "market_value" : "principal";
  const auto same_factors = [&](const Finding* other) { return contains(other->columns, price); };
  // Beside a value in the base currency, the product is the local one.
  if (has(gross) && !std::ranges::any_of(findings_->all("product", {column(gross)}), same_factors))
    fill("local_market_value", value);
  if (has(gross)) return;
  fill(gross, value);
  sure_.erase(gross);
}

// Of value = quantity * price, any one that is known gives the others. So does a column of securities.
void ColumnConcepts::match_product(const Finding& product) {
  if (product.note.starts_with('?') || (topic_ != "holdings" && topic_ != "ledger")) return;
  const std::string& value = product.columns[0];
  std::string quantity = product.columns[1];
  std::string price = product.columns[2];
  const auto counts = [&](const std::string& name) {
    return table_->has_trait(name, "whole") || table_->has_trait(name, "negative");
  };
  const bool known = column("quantity") == quantity || column("price") == price;
  const bool swapped = column("quantity") == price || column("price") == quantity;
  if (!known && !swapped && (counts(quantity) == counts(price) || product.note != "0")) return;
  if (swapped || (!known && counts(price))) std::swap(quantity, price);
  // An exchange of coins calls the quantity the amount.
  if (!has("quantity") && column("amount") == quantity && column("price") == price) {
    assign("quantity", quantity);
    fill("amount", value);
  }
  const auto may_be = [&](const char* wanted, const std::string& name) {
    return has(wanted) ? column(wanted) == name : is_free(name);
  };
  // A change is the price times a percentage, and no value of that many shares.
  const ColumnRole& factor = *role_of(quantity);
  const bool in_percent = factor.unit == "%" || contains(factor.name.words, "percent");
  if (in_percent || !may_be("quantity", quantity) || !may_be("price", price)) return;
  for (const auto& [wanted, name] : {std::pair("quantity", quantity), std::pair("price", price)}) {
    if (has(wanted)) continue;
    fill(wanted, name);
    sure_.erase(wanted);
  }
  fill_product(value, price);
}

}  // namespace fundqa

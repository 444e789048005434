// Tables of things held: on one date, or once for each date.
#include "catalog/concepts/topics.h"

namespace fundqa {
namespace {

// Sales by shop and day also have a quantity, a price and their product. But there the price stays and the
// quantity moves.
bool moves_like_holdings(const Study& study, const ColumnConcepts& concepts) {
  const std::string quantity = concepts.column("quantity");
  const std::string price = concepts.column("price");
  return !price.empty() && concepts.has("market_value") && study.shows(quantity, "sticky") &&
         !study.shows(price, "sticky") && !study.role(quantity).name.has("in store") &&
         !study.role(concepts.column("market_value")).name.has("flow");
}

bool holds_things(const Study& study, const ColumnConcepts& concepts, const std::string& time) {
  const bool named = concepts.has_any({"security", "ticker", "isin", "cusip", "security_id"});
  const bool valued = concepts.has("market_value");
  const bool weighed = study.findings.has("weights", {concepts.column("weight")});
  const bool called_so = has_concept_word(study.name, "table of holdings") ||
                         study.given.shape.find("snapshot") != std::string::npos;
  if (concepts.is_sure("fund") &&
      (concepts.is_sure("market_value") || concepts.has("pl_ytd") || (valued && named)))
    return true;
  if (concepts.is_sure("market_value") && concepts.has("quantity")) return true;
  if (named && called_so && concepts.has_any({"market_value", "quantity", "weight"})) return true;
  if (named && weighed && concepts.has_any({"market_value", "quantity", "sector"})) return true;
  if (moves_like_holdings(study, concepts)) return true;
  if (!named || !shows_securities(study)) return false;
  if (weighed || (concepts.has("weight") && study.role(concepts.column("weight")).unit == "%" &&
                  concepts.has_any({"sector", "quantity", "market_value", "isin"})))
    return true;
  return concepts.has("quantity")
             ? concepts.has_any({"market_value", "price", "fund", "fund_id", "cost_basis"}) ||
                   study.shows(time, "panel")
             : concepts.is_sure("market_value");
}

// The date on which each lot was bought is no as-of date: balances must not be taken from the newest alone.
std::string as_of_column(const Study& study, const ColumnConcepts& concepts, const std::string& plain) {
  if (study.given.time) return plain;
  std::string named = concepts.column("as_of");
  if (study.shows(named, "panel")) return named;
  if (const Finding* panel = study.findings.first("panel"); panel != nullptr && named.empty())
    return panel->columns[0];
  const std::string& time = named.empty() ? plain : named;
  if (time.empty() || study.shows(time, "sparse")) return {};
  const Name& name = study.role(time).name;
  if (name.has("snapshot time") || is_proven_panel(study, time)) return time;
  const bool of_lots =
      concepts.has_any({"security", "ticker", "isin"}) &&
      (study.shows(time, "scattered") || (study.shows(time, "unique") && !study.shows(time, "constant")));
  return of_lots || (named.empty() && (name.has("event time") || study.shows(time, "scattered"))) ? "" : time;
}

// Of the keys of a snapshot, the one with more values is the thing held, and the other its holder.
void name_by_keys(const Study& study, const WordList& keys, ColumnConcepts& concepts) {
  if (keys.empty() || keys.size() > 2) return;
  const auto assign = [&](const std::string& key, const char* as_text, const char* as_number) {
    if (concepts.concept_of(key).empty())
      concepts.assign(study.role(key).column->type == FieldType::text ? as_text : as_number, key);
  };
  if (!concepts.has_any({"security", "ticker", "isin", "cusip", "security_id"}) &&
      (keys.size() == 2 || concepts.has("quantity")))
    assign(keys.back(), study.shows(keys.back(), "codes") ? "ticker" : "security", "security_id");
  if (keys.size() == 2 && !concepts.has_any({"fund", "fund_id"})) assign(keys.front(), "fund", "fund_id");
}

// Where no name says so, the first column of words that hardly repeat names the holdings.
void name_by_values(const Study& study, ColumnConcepts& concepts) {
  for (const ColumnRole& guess : study.columns) {
    const std::string& column = guess.column->name;
    if (guess.column->type != FieldType::text || guess.role != Role::dimension ||
        !concepts.concept_of(column).empty() || !study.shows(column, "unique") ||
        std::ranges::any_of(guess.name.words, is_known))
      continue;
    const char* wanted = study.shows(column, "codes") ? "ticker" : "security";
    if (!concepts.has(wanted)) concepts.assign(wanted, column);
  }
}

}  // namespace

std::optional<Topic> as_holdings(const Study& study, const std::string& time) {
  Topic topic = proposed_topic(study, "holdings", time);
  ColumnConcepts& concepts = topic.concepts;
  if (!holds_things(study, concepts, time)) return std::nullopt;
  topic.time = as_of_column(study, concepts, time);
  if (concepts.column("as_of") != topic.time) concepts.remove("as_of");
  name_by_keys(study, panel_keys(study, topic.time), concepts);
  name_by_values(study, concepts);
  if (!concepts.has("market_value") && concepts.has("local_market_value"))
    concepts.assign("market_value", concepts.column("local_market_value"));
  // Only a load samples again whenever it adds rows.
  const bool one_date = topic.time.empty() || (study.table.loaded && study.shows(topic.time, "constant"));
  topic.shape = one_date ? "one_snapshot" : "snapshots";
  const auto names_rows = [&](const char* wanted) {
    return concepts.has(wanted) && !study.shows(concepts.column(wanted), "repeats");
  };
  const bool each_once =
      !study.table.traits.empty() && (names_rows("security") || names_rows("ticker") || names_rows("isin"));
  topic.proven = topic.time.empty()
                     ? each_once || study.findings.has("weights", {concepts.column("weight")})
                     : study.shows(topic.time, "constant") || is_proven_panel(study, topic.time);
  if (study.shows(concepts.column("security"), "cash") && !concepts.has("security_type"))
    topic.formulas["is_cash"] = "starts_with(security, 'cash')";
  return topic;
}

}  // namespace fundqa

#include "catalog/concepts/topics.h"

namespace fundqa {
namespace {

std::optional<Topic> as_marketing(const Study& study, const std::string& time) {
  Topic topic = proposed_topic(study, "marketing", time);
  const ColumnConcepts& concepts = topic.concepts;
  const bool advertises = concepts.has_any({"campaign", "channel"}) && concepts.has("cost") &&
                          (concepts.is_sure("revenue") || concepts.has_any({"clicks", "impressions"}) ||
                           concepts.is_sure("conversions"));
  if (!advertises && !(concepts.has("clicks") && concepts.has_any({"impressions", "cost"})))
    return std::nullopt;
  if (concepts.has("date") && !study.given.time) topic.time = concepts.column("date");
  return topic;
}

// Each row is a fund or a security: a screener, a list of prices, or the table that others refer to.
std::optional<Topic> as_listing(const Study& study, const std::string& time) {
  Topic topic = proposed_topic(study, "listing", time);
  ColumnConcepts& concepts = topic.concepts;
  const bool has_figures = concepts.has_any({"price", "assets", "expense_ratio", "market_cap"});
  // With a time and none of these figures, the rows are events, even while each fund has only one.
  if (!time.empty() && !has_figures && !study.role(time).name.has("of a listing")) return std::nullopt;
  const auto names_rows = [&](const char* wanted) {
    if (!concepts.has(wanted)) return false;
    const ColumnRole& guess = study.role(concepts.column(wanted));
    const bool nearly = has_figures && guess.shows("recurs") && !guess.shows("repeats");
    return (guess.unique || nearly) && !guess.shows("constant") && guess.column->parent == 0;
  };
  const bool is_fund_figure = concepts.has_any({"assets", "expense_ratio"}) || topic.features.contains("nav");
  if (!concepts.has("fund") && concepts.has("security") &&
      (concepts.has("expense_ratio") || topic.features.contains("nav")))
    concepts.assign("fund", concepts.column("security"));
  const bool of_funds = names_rows("fund") && (concepts.is_sure("fund") || is_fund_figure);
  const bool of_securities =
      (names_rows("ticker") || names_rows("isin") || names_rows("cusip")) &&
      (concepts.has_any({"isin", "cusip", "sector", "exchange", "market_cap", "security_type"}) ||
       (concepts.has("price") && concepts.is_sure("ticker")) || concepts.is_sure("security"));
  if (!of_funds && !of_securities) return std::nullopt;
  if (!of_funds) concepts.remove("fund");
  if (has_figures) topic.shape = "one_snapshot";
  topic.proven = has_figures;
  return topic;
}

// Where the owner gives a shape, a topic that has another does not apply; any suits "rows".
bool suits_given_shape(const Study& study, const Topic& topic) {
  const std::string& given = study.given.shape;
  const bool held = topic.concepts.topic() == "holdings" && (given == "snapshots" || given == "one_snapshot");
  return given.empty() || given == topic.shape || held || (given == "rows" && topic.shape != "wide_series") ||
         (topic.shape == "rows" && given == "snapshots");
}

}  // namespace

Topic proposed_topic(const Study& study, const std::string& name, const std::string& time) {
  Topic topic{
      .concepts = ColumnConcepts(study.table, study.columns, study.findings, name, study.given.concepts),
      .time = time};
  const std::string price = topic.concepts.column("price");
  if (!price.empty() && has_concept_word(study.role(price).name, "nav")) topic.features.insert("nav");
  return topic;
}

bool shows_securities(const Study& study) {
  const ColumnConcepts concepts(study.table, study.columns, study.findings, "ledger", study.given.concepts);
  const std::string quantity = concepts.column("quantity");
  return concepts.is_sure("security") || concepts.is_sure("ticker") ||
         concepts.has_any({"isin", "cusip", "security_id"}) ||
         (!quantity.empty() && contains(study.role(quantity).name.words, "shares"));
}

WordList panel_keys(const Study& study, const std::string& time) {
  if (const Finding* panel = study.findings.first("panel", {time}))
    return {panel->columns.begin() + 1, panel->columns.end()};
  for (WordList keys : study.table.unique_keys) {
    if (std::erase(keys, time) > 0) return keys;
  }
  return {};
}

bool is_proven_panel(const Study& study, const std::string& time) {
  const auto has_time = [&](const WordList& keys) { return contains(keys, time); };
  return study.shows(time, "panel") || std::ranges::any_of(study.table.unique_keys, has_time);
}

// The topics that ask most of a table come first.
std::optional<Topic> find_topic(const Study& study, const std::string& time) {
  for (const auto step : {as_wide_series, as_bars, as_marketing, as_allocated_trades, as_ledger_of_trades,
                          as_holdings, as_series, as_ledger_of_cash, as_listing}) {
    std::optional<Topic> topic = step(study, time);
    if (!topic || !suits_given_shape(study, *topic)) continue;
    if (!study.given.shape.empty()) topic->shape = study.given.shape;
    return topic;
  }
  return std::nullopt;
}

}  // namespace fundqa

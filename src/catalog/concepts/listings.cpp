// Tables in which each row is a fund or a security: a screener, a list of prices, or one that others refer
// to.
#include "catalog/concepts/topics.h"

namespace fundqa {
namespace {

bool has_company_figures(const ColumnConcepts& concepts) {
  return concepts.is_sure("market_cap") || concepts.has_any({"pe_ratio", "pb_ratio", "eps"});
}

bool has_quoted_figures(const ColumnConcepts& concepts) {
  return has_company_figures(concepts) ||
         concepts.has_any({"price", "assets", "expense_ratio", "market_cap"});
}

bool has_fund_figures(const Study& study, const Topic& topic) {
  return topic.concepts.has("expense_ratio") || topic.features.contains("nav") ||
         (topic.concepts.has("assets") && has_concept_word(study.name, "table of funds"));
}

bool names_rows(const Study& study, const ColumnConcepts& concepts, const char* wanted) {
  if (!concepts.has(wanted)) return false;
  const ColumnRole& guess = study.role(concepts.column(wanted));
  const bool nearly = has_quoted_figures(concepts) && guess.shows("recurs") && !guess.shows("repeats");
  return (guess.unique || nearly) && !guess.shows("constant") && guess.column->parent == 0;
}

bool lists_securities(const Study& study, const Topic& topic) {
  const ColumnConcepts& concepts = topic.concepts;
  const auto names = [&](const char* wanted) { return names_rows(study, concepts, wanted); };
  if (!names("ticker") && !names("isin") && !names("cusip"))
    return has_company_figures(concepts) && names("security");
  return concepts.has_any({"isin", "cusip", "sector", "exchange", "market_cap", "security_type"}) ||
         (concepts.has("price") && concepts.is_sure("ticker")) || concepts.is_sure("security") ||
         has_company_figures(concepts) || has_fund_figures(study, topic);
}

// Beside figures that only a fund or a company has, the first words that hardly repeat name the rows.
void find_names(const Study& study, ColumnConcepts& concepts) {
  if (const std::string named = concepts.column("security"); study.shows(named, "repeats")) {
    concepts.remove("security");
    if (contains(study.role(named).name.words, "issuer") && concepts.has("expense_ratio"))
      concepts.assign("fund_house", named);
  }
  if (concepts.has_any({"security", "fund"}) || study.table.traits.empty()) return;
  for (const ColumnRole& guess : study.columns) {
    if (guess.column->type != FieldType::text || guess.role != Role::dimension ||
        !concepts.concept_of(guess.column->name).empty() || guess.shows("repeats") || guess.shows("prose") ||
        guess.shows("sparse") || guess.shows("codes"))
      continue;
    if (concepts.has("ticker") && guess.name.text().find("name") == std::string::npos) continue;
    return concepts.assign("security", guess.column->name);
  }
}

// Among funds, one small "cost" or "expense" is the expense ratio. An "exit fee" is not.
void find_expense_ratio(const Study& study, ColumnConcepts& concepts) {
  const auto is_it = [&](const ColumnRole& guess) {
    return guess.role == Role::measure && has_concept_word(guess.name, "cost of a fund") &&
           !has_concept_word(guess.name, "other charge of a fund") &&
           (guess.unit == "%" || guess.shows("hundredths")) &&
           concepts.concept_of(guess.column->name).empty();
  };
  if (!concepts.has("expense_ratio") && has_concept_word(study.name, "table of funds") &&
      std::ranges::count_if(study.columns, is_it) == 1)
    concepts.assign("expense_ratio", std::ranges::find_if(study.columns, is_it)->column->name);
}

// Among funds, a small "fee" is a rate, which no total may add up.
void find_fee(const Study& study, ColumnConcepts& concepts) {
  for (const ColumnRole& guess : study.columns) {
    if (guess.role == Role::measure && guess.name.words.back() == "fee" && !guess.shows("whole") &&
        (guess.shows("up to one") || guess.shows("fractions")) &&
        concepts.concept_of(guess.column->name).empty()) {
      concepts.assign("fee_rate", guess.column->name);
      return concepts.keep_label("fee_rate");
    }
  }
}

// The day of a fund's launch or of its last dividend is not when its figures were taken.
bool dates_figures(const Study& study, const std::string& time) {
  const ColumnRole& guess = study.role(time);
  return study.given.time || guess.name.has("snapshot time") ||
         !(guess.name.has("of a listing") || (!guess.shows("constant") && guess.name.words.size() > 1));
}

}  // namespace

std::optional<Topic> as_listing(const Study& study, const std::string& time) {
  Topic topic = proposed_topic(study, "listing", time);
  ColumnConcepts& concepts = topic.concepts;
  find_expense_ratio(study, concepts);
  const bool of_companies = has_company_figures(concepts);
  const bool has_figures = has_quoted_figures(concepts);
  // With a time and none of these figures, the rows are events, even while each fund has only one.
  if (!time.empty() && !has_figures && !study.role(time).name.has("of a listing")) return std::nullopt;
  const bool fund_figures = has_fund_figures(study, topic);
  if (fund_figures || of_companies) find_names(study, concepts);
  if (fund_figures && !concepts.has("fund") && concepts.has("security"))
    concepts.assign("fund", concepts.column("security"));
  const bool of_funds = names_rows(study, concepts, "fund") &&
                        (concepts.is_sure("fund") || fund_figures || concepts.has("assets"));
  if (!of_funds && !lists_securities(study, topic)) return std::nullopt;
  if (!of_funds) concepts.remove("fund");
  if (of_funds || fund_figures) topic.features.insert("funds");
  if (of_funds) find_fee(study, concepts);
  if (fund_figures && !concepts.has("assets")) topic.features.insert("funds by market cap");
  if (!of_funds && !fund_figures && (of_companies || concepts.has("sector")))
    topic.features.insert("companies");
  note_figures(study, topic);
  if (!has_figures) return topic;
  topic.shape = "one_snapshot";
  topic.proven = true;
  if (!time.empty() && !dates_figures(study, time)) topic.time.clear();
  return topic;
}

}  // namespace fundqa

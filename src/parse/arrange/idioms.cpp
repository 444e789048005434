#include "parse/arrange/idioms.h"

#include "base/text.h"

namespace fundqa::parse {
namespace {

// "How concentrated is it in its top 10", "the most concentrated in its top 10"
void settle_concentration(Request& request) {
  Meaning count = request.option("top_share")[0];
  const bool is_asked = request.marks.erase("concentrated") > 0;
  // "How concentrated is it? The share of the top 5."
  if (is_asked && request.has("share") && request.rankings.size() == 1 && !request.head.given())
    count = std::exchange(request.rankings, {}).at(0)[Request::count];
  if (!count.given()) return require(!is_asked);
  const Meaning figure{"call", {{"concentration"}, {"size"}, count}};
  if (request.rankings.empty() && (request.marks.erase("share") > 0 || is_asked)) {
    require(request.part.empty() && request.outputs.empty());
    request.marks.erase("ranked_part");
    request.cost += 2;  // the share of a ranking comes to the same
    return request.outputs.push_back(about(figure));
  }
  require(request.rankings.size() == 1 && request.rankings.at(0)[Request::best][2][0].is("hhi"));
  request.rankings.at(0).args.at(Request::best).set(2, figure);
}

// "Securities containing oil" are what is asked for.
void list_searched(Request& request) {
  if (request.head.given() || !request.outputs.empty() || !request.rankings.empty() ||
      request.marks.size() > request.marks.count("distinct") || request.filters.empty())
    return;
  const Meaning& filter = request.filters.at(0)[0];
  if (filter.is("text") && filter[1].is("LABEL") && is_plural(filter[1]))
    request.outputs.push_back(about(filter[1]));
}

// "Holdings and trades for Alder, how many?"
void count_named_rows(Request& request) {
  const auto is_bare_count = [](const Meaning& output) {
    return output[0].is("count") && !output[0][0].given();
  };
  const auto count = std::ranges::find_if(request.outputs, is_bare_count);
  if (count == request.outputs.end()) return;
  // "How many parts has each? List its name and the number."
  const auto counts = [](const Meaning& output) { return output[0].is("count"); };
  const auto ranks_by_count = [](const Meaning& ranking) { return ranking[Request::figure].is("count"); };
  if (std::any_of(request.outputs.begin(), count, counts) ||
      (request.outputs.size() > 1 && std::ranges::any_of(request.rankings, ranks_by_count)))
    return void(request.outputs.erase(count));
  // "Shops with more than 5 clerks, and how many"
  const auto tested = std::ranges::find_if(request.filters, [](const Meaning& filter) {
    return filter[0].is("test") && filter[0][0].is("count");
  });
  if (tested != request.filters.end() && (request.lists_head || request.asks_for_label()))
    return count->set(0, (*tested)[0][0]);
  if (request.outputs.size() == 2 && is_label(request.outputs.at(0)[0]) &&
      !request.outputs.at(0)[0].is("name_of") &&
      (request.has("distinct") || request.outputs.at(0)[0].is("GRAIN")) && request.splits.empty() &&
      !is_rows(request.head)) {
    request.lists_head = false;
    request.head = request.outputs.at(0)[0];
    request.outputs = {about({"count", {request.head}})};
  } else if (request.lists_head && (request.splits.empty() || request.ask.empty()) &&
             request.rankings.empty()) {
    const auto is_noun = [](const Meaning& output) {
      return output[0].is("name_of") && is_rows(output[0][0]);
    };
    if (std::ranges::count_if(request.outputs, is_noun) + 1 != std::ssize(request.outputs)) return;
    *count = about({"count", {request.head}});
    for (Meaning& output : request.outputs) output.args.at(0).name = "count";
    request.lists_head = false;
  }
}

// In "the long/short ratio by value" the figure comes last; in "all funds together" no fund is asked for.
void settle_basis(Request& request) {
  std::vector<Meaning>& outputs = request.outputs;
  const Meaning noun = request.head.given() || outputs.size() != 1 ? request.head : outputs.at(0)[0];
  if (request.ask == "how_much" && (request.has("total") || request.has("combined")) &&
      request.splits.empty() && request.rankings.empty() && is_label(noun) && is_plural(noun)) {
    std::erase_if(outputs, [](const Meaning& output) { return is_label(output[0]); });
    std::tie(request.head, request.lists_head) = std::pair(Meaning{"none"}, false);
  }
  // What things "add up to" is one figure, and so is the value of "everything but Acme".
  const bool is_one = (request.has("sum") && request.rankings.empty()) ||
                      (request.head.is("things") && request.head[0].given());
  if (is_one && request.asks_for_figure() && request.ask == "what") request.lists_head = false;
  // "Foreign holdings: total value" lists none.
  if (request.ask.empty() && is_rows(request.head) && outputs.size() == 1 && is_sum(outputs.at(0)) &&
      request.splits.empty() && request.rankings.empty() && request.sorts.empty() && !request.has("each") &&
      request.head.is("ROWS") && request.head.mention->referents.at(0).dataset->shape != TableShape::rows)
    request.lists_head = false;
  if (request.has("all") && request.has("combined") && outputs.size() > 1 && is_label(outputs.back()[0])) {
    outputs.pop_back();
    if (is_label(request.head))
      std::tie(request.head, request.lists_head) = std::pair(Meaning{"none"}, false);
  }
  if (outputs.size() != 1 || !outputs.at(0)[0].is("sides") || outputs.at(0)[0][1].given() ||
      !request.option("basis").given())
    return;
  outputs.at(0).args.at(0).set(1, request.option("basis")[0]);
  std::erase_if(request.options, [](const Meaning& option) { return option.is("basis"); });
}

void mark_sum(Request& request, Meaning& ranking) {
  // "Top 10 total weight", "the ten largest between them"
  const Meaning& by = ranking[Request::figure];
  const bool sums_weights = !ranking[Request::noun].given() && request.outputs.empty() && by.is("apply") &&
                            by[0].is("sum") && by[1].is("MEASURE") &&
                            by[1].mention->referents.at(0).field->kind == MeasureKind::weight;
  if (sums_weights) ranking.set(Request::figure, Meaning(by[1]));
  const bool is_one_figure = request.outputs.empty()
                                 ? request.ask == "how_much"
                                 : request.outputs.size() == 1 && request.outputs.at(0)[0].is("MEASURE");
  if (sums_weights ||
      ((request.has("combined") || request.has("total")) && request.splits.empty() && is_one_figure))
    request.marks.insert("sum");
}

// "What do the top 10 add up to", and "their weight", are one figure.
void settle_sum(Request& request) {
  if (request.rankings.size() != 1 || !request.rankings.at(0)[Request::count].given() || request.has("share"))
    return;
  Meaning& ranking = request.rankings.at(0);
  mark_sum(request, ranking);
  // "The total weight of the top 5" is one figure, and so is their weight.
  const auto is_one_weight = [](const Meaning& asked) {
    return asked.is("weight") || (asked.is("MEASURE") && !is_plural(asked) &&
                                  asked.mention->referents.at(0).field->kind == MeasureKind::weight);
  };
  if (!ranking[Request::noun].given() && !request.head.given() && request.splits.empty() &&
      request.outputs.size() == 1 &&
      (is_sum(request.outputs.at(0)) ||
       (is_one_weight(request.outputs.at(0)[0]) && !ranking[Request::figure].given() &&
        request.marks.empty()) ||
       (request.has("combined") && request.asks_for_figure())))
    ranking.set(Request::noun, request.head = {"item"});
  const Meaning asked = request.outputs.size() == 1 ? request.outputs.at(0)[0] : Meaning{"none"};
  const bool is_weight =
      (!request.lists_head || request.has("sum")) && ranking[Request::noun].given() && is_one_weight(asked);
  // "The top 5 in total", where nothing else could be the total.
  const bool is_bare_total = ranking[Request::figure].text() == "apply(sum)";
  if ((request.has("total") || is_bare_total) && (is_bare_total || !ranking[Request::figure].given()) &&
      ranking[Request::best][1].is("top") && ranking[Request::count].given() && request.outputs.empty() &&
      !request.option("basis").given() && !is_label(ranking[Request::noun]) && request.splits.empty()) {
    ranking.set(Request::figure, {"none"});
    request.marks.insert("sum");
  }
  if (!is_weight && (!request.has("sum") || (!request.outputs.empty() && !asked.is("MEASURE")))) return;
  const Meaning figure = asked.given() ? asked : ranking[Request::figure];
  request.outputs = {about({"apply", {{"sum"}, figure.given() ? figure : Meaning{"size"}}})};
  if (!ranking[Request::noun].given()) ranking.set(Request::noun, request.head = {"item"});
  request.lists_head = false;
}

// "The average price of Alder, weighted by quantity"
void settle_weight(Request& request) {
  const Meaning weight = request.option("weighted_by")[0];
  if (!weight.given()) return;
  require(request.outputs.size() == 1);
  Meaning& figure = request.outputs.at(0).args.at(0);
  require(figure.is("MEASURE") || (figure.is("apply") && figure[0].is("avg")));
  figure = {"call", {{"weighted_avg"}, Meaning(figure.is("apply") ? figure[1] : figure), weight}};
  std::erase_if(request.options, [](const Meaning& option) { return option.is("weighted_by"); });
}

// "The return, using the adjusted close"
void settle_level(Request& request) {
  const Meaning level = request.option("from_level")[0];
  if (!level.given()) return;
  require(request.outputs.size() == 1);
  Meaning& figure = request.outputs.at(0).args.at(0);
  figure = {"of_level", {Meaning(figure.is("apply") && figure[0].is("sum") ? figure[1] : figure), level}};
  std::erase_if(request.options, [](const Meaning& option) { return option.is("from_level"); });
}

// "On an annual basis", "not annualised"
void settle_annual(Request& request) {
  const bool is_annual = request.marks.erase("annual") > 0;
  if (!is_annual && request.marks.erase("in_all") == 0) return;
  require(request.outputs.size() == 1 && request.outputs.at(0)[0].is("call"));
  Meaning& function = request.outputs.at(0).args.at(0).args.at(0);
  require(function.is("total_return") || (is_annual && function.is("volatility")));
  if (is_annual && function.is("total_return")) function = {"annualized_return"};
}

// "Debits over 500, with dates" are single rows, and not the totals of days.
void settle_dates_of_rows(Request& request) {
  const auto tests_entries = [](const Meaning& filter) {
    const Meaning& tested = filter[0][0];
    return filter[0].is("test") && tested.is("MEASURE") && tested.mention->plural &&
           tested.mention->referents.at(0).dataset->shape == TableShape::ledger;
  };
  const auto is_date = [](const Meaning& noun) {
    return noun.is_any({"GRAIN", "DATE"}) && fold(noun.mention->text).starts_with("date");
  };
  const auto shows_date = [&](const Meaning& output) { return is_date(output[0]); };
  const auto is_column = [&](const Meaning& output) { return shows_date(output) || output[0].is("MEASURE"); };
  const bool asks_dates =
      request.head.given() ? is_date(request.head) : std::ranges::any_of(request.outputs, shows_date);
  if (!asks_dates || request.ask != "list" || !request.rankings.empty() || !request.splits.empty() ||
      std::ranges::none_of(request.filters, tests_entries) ||
      !std::ranges::all_of(request.outputs, is_column))
    return;
  for (Meaning& filter : request.filters) filter.set(1, {"none"});
  request.outputs.clear();
  request.head = {"things"};
  request.lists_head = true;
}

// In a plain table "the average salary per department" is that of each, and no average of their totals.
void split_average(Request& request) {
  if (request.outputs.size() != 1 || !request.splits.empty() || !request.rankings.empty()) return;
  Meaning& average = request.outputs.at(0).args.at(0);
  if (!average.is("apply") || !average[1].is("per") || !average[1][0].is("MEASURE") ||
      !average[1][1].is("ROWS"))
    return;
  const Meaning per = average[1];
  const Dataset* table = per[0].mention->referents.at(0).dataset;
  if (table->shape != TableShape::rows ||
      std::ranges::count(per[1].mention->referents, table, &Referent::dataset) > 0)
    return;
  request.splits.push_back({"split", {per[1], {"each"}}});
  average.set(1, per[0]);
}

// "Transactions" and "trades" are counted, where "dividends" and "sales" are added up.
bool names_entries(const Request& request) {
  const auto is_trades = [](const Meaning& filter) {
    const Meaning& kind = filter[0][0];
    return kind.is("CONDITION") && is_plural(kind) &&
           kind.mention->referents.at(0).condition->concept_name == "trade";
  };
  const Dataset* table = request.head.is("ROWS") && is_plural(request.head)
                             ? request.head.mention->referents.at(0).dataset
                             : nullptr;
  return std::ranges::any_of(request.filters, is_trades) ||
         (table != nullptr && table->shape == TableShape::ledger && table->default_measure.empty());
}

// "How much per month, on average" is one figure.
void settle_average(Request& request) {
  std::vector<Meaning>& outputs = request.outputs;
  const bool is_bare = outputs.size() == 1 && outputs.at(0)[0].text() == "apply(avg)";
  const bool is_marked = request.has("average") && outputs.size() <= 1 && !request.asks_for_label();
  // An average "per transaction" is none for each of their ids.
  std::erase_if(request.splits, [&](const Meaning& split) {
    const Referent* key = split[0].is("LABEL") ? &split[0].mention->referents.at(0) : nullptr;
    return is_bare && split[1].is("per") && key != nullptr && key->field->role == Role::identifier &&
           key->field->concept_name.empty() && key->dataset->shape == TableShape::ledger &&
           words_of(split[0].mention->text).size() == 1;
  });
  if ((!is_bare && !is_marked) || request.splits.size() != 1 || !request.splits.at(0)[1].is("per") ||
      !request.splits.at(0)[0].is("GRAIN") || !request.rankings.empty())
    return;
  Meaning figure = is_bare || outputs.empty() ? Meaning{"none"} : outputs.at(0)[0];
  if (is_bare && names_entries(request)) figure = {"count"};
  outputs = {about({"apply", {{"avg"}, {"per", {figure, request.splits.at(0)[0]}}}})};
  request.splits.clear();
  request.marks.erase("average");
}

// "The highest close, and when" ranks the days.
void rank_for_when(Request& request) {
  const Meaning figure = request.outputs.size() == 1 ? request.outputs.at(0)[0] : Meaning{"none"};
  if (request.ask != "when" || !request.rankings.empty() || !figure.is("apply") ||
      !figure[0].is_any({"max", "min"}) || !figure[1].is_any({"MEASURE", "none"}))
    return;
  const Meaning best{"best", {{figure[0].is("max") ? "desc" : "asc"}, {"value"}}};
  request.rankings = {{"ranking", {best, {"none"}, {"none"}, figure[1], request.head}}};
  request.outputs.clear();
}

}  // namespace

void complete_outputs(Request& request) {
  settle_concentration(request);
  list_searched(request);
  split_average(request);
  count_named_rows(request);
  settle_basis(request);
}

void combine_figures(Request& request) {
  rank_for_when(request);
  settle_sum(request);
  settle_weight(request);
  settle_average(request);
  settle_annual(request);
  settle_level(request);
  settle_dates_of_rows(request);
}

}  // namespace fundqa::parse

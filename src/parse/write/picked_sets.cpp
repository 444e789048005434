// Rankings that only pick some things, of which the question then asks more.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

bool is_summed_up(const Meaning& output) {
  return output[0].find([](const Meaning& part) {
    return part.is_any({"apply", "count", "where"});
  }) != nullptr;
}

bool is_newest(const Meaning& ranking) {
  return ranking[Request::best].text() == "best(desc, time)" && !ranking[Request::count].given() &&
         !ranking[Request::place].given();
}

}  // namespace

// A ranking that is not of what the question lists picks some things, of which the question then asks more.
bool PlanWriter::only_picks(const Meaning& ranking) const {
  const Meaning& noun = ranking[Request::noun];
  const bool is_summed = std::ranges::any_of(request_.outputs, is_summed_up) || request_.has("combined");
  const bool is_by_count = noun.text() == request_.head.text() && is_label(noun) &&
                           request_.outputs.size() == 1 && request_.outputs.at(0)[0].is("count") &&
                           !ranking[Request::figure].given();

  return noun.given() && !request_.lists_head && !request_.asks_for_label() && is_summed &&
         (ranking[Request::best][1].name != "time" || is_rows(noun)) && !is_by_count;
}

// "Outside the top 10"
void PlanWriter::leave_out_ranked() {
  require(request_.rankings.size() == 1 && !request_.has("share") && !is_series(base_) &&
          request_.splits.empty());
  Meaning ranking = std::exchange(request_.rankings, {}).at(0);
  if (!ranking[Request::noun].given() || ranking[Request::noun].is("things"))
    ranking.set(Request::noun, {"item"});
  require(ranking[Request::count].given() && is_held(base_));
  request_.filters.push_back(about({"not", {ranked_set(ranking)}}));
  if (request_.asks_for_figure() && !request_.head.is("ROWS"))
    std::tie(request_.head, request_.lists_head) = std::pair(Meaning{"none"}, false);
}

bool PlanWriter::ranks_head(const Meaning& noun) const {
  const Meaning& head = request_.head;
  return !noun.given() || noun.text() == head.text() ||
         (noun.is("LABEL") && head.is("LABEL") && !is_plural(noun) &&
          noun.mention->referents.at(0).field == head.mention->referents.at(0).field);
}

// The fund with the largest position is not the largest fund.
bool PlanWriter::is_ranked_for_label(const Meaning& noun) const {
  return is_held(base_) && !base_.lists_things() && request_.head.is("LABEL") && !is_plural(noun) &&
         request_.lists_head && std::ranges::all_of(request_.filters, is_period_filter);
}

// What is "in the latest filing" is all of the newest date, which snapshots are read at anyway.
void PlanWriter::drop_newest_snapshot() {
  if (base_.snapshots && std::ranges::none_of(request_.filters, is_period_filter))
    std::erase_if(request_.rankings,
                  [&](const Meaning& ranking) { return is_newest(ranking) && only_picks(ranking); });
}

void PlanWriter::embed_rankings() {
  std::vector<Meaning> kept;
  const bool is_part = request_.has("ranked_part");
  if (take("outside")) return leave_out_ranked();
  drop_newest_snapshot();
  for (const Meaning& ranking : std::vector(request_.rankings)) {
    const Meaning& noun = ranking[Request::noun];
    const bool is_head = ranks_head(noun);
    const auto is_split = [&](const Meaning& split) { return split[0].text() == noun.text(); };
    const bool picks = only_picks(ranking) || (request_.ranked_filters && request_.lists_head);
    words_.describe({"none"});
    const bool is_heads_figure = ranks_by_heads_figure(ranking);
    const bool is_own_rows = words_.home_of(noun) == &base_ && is_rows(noun) && !picks;
    if (is_own_rows && is_ranked_for_label(noun)) request_.head = noun;
    if (std::ranges::any_of(request_.splits, is_split) || is_heads_figure ||
        (!is_part && !picks && (is_own_rows || is_head))) {
      kept.push_back(ranking);
      if (!is_head && !is_own_rows) kept.back().set(Request::noun, request_.head);
      continue;
    }
    require(!is_part || !is_series(base_));
    const Meaning filter = about(ranked_set(ranking), noun);
    (is_part ? request_.part : request_.filters).push_back(filter);
    if (!is_head || !is_part) continue;
    if (!is_rows(noun)) request_.head = {"none"};
    request_.lists_head = false;
  }
  request_.rankings = kept;
  require(kept.size() <= 1);
}

bool PlanWriter::ranks_by_heads_figure(const Meaning& ranking) {
  const Dataset* measured =
      ranking[Request::figure].is("MEASURE") ? words_.home_of(ranking[Request::figure]) : nullptr;
  return measured != nullptr && measured == words_.home_of(request_.head) &&
         measured != words_.home_of(ranking[Request::noun]);
}

// The step keeps the filters that describe its noun, the period and the subject.
Meaning PlanWriter::ranked_set(const Meaning& ranking) {
  const Meaning& noun = ranking[Request::noun];
  require(noun.given());
  Request inner{
      .ask = "", .head = noun, .lists_head = true, .rankings = {ranking}, .options = request_.options};
  std::erase_if(inner.options, [](const Meaning& option) {
    return !option.is_any({"basis", "limit", "year", "variant", "ranked_date", "title"});
  });
  std::erase_if(request_.options, [](const Meaning& option) { return option.is_any({"basis", "limit"}); });
  for (std::size_t at = 0; at < request_.filters.size(); ++at) {
    const Meaning& filter = request_.filters[at];
    // The date of holdings is that of the whole question.
    const bool is_its_date = is_time_filter(filter[0]) && (base_.snapshots || is_series(base_));
    if (at >= request_.ranked_filters.value_or(at + 1) && !is_its_date) continue;
    const Meaning* name = filter[0].is("is") ? filter[0].find("NAME") : nullptr;
    const bool is_subject =
        name != nullptr && std::ranges::any_of(name->mention->referents, [&](const Referent& any) {
          const Binder::Way* way = words_.way_to(any.dataset);
          return any.cost == 0 && way != nullptr &&
                 words_.stands_for(Expr::name(any.field->name, way->qualifier), base_.subject);
        });
    if (is_subject || is_time_filter(filter[0]) || filter[1].text() == noun.text() || !filter[1].given() ||
        filter[0][0].is("CONDITION"))
      inner.filters.push_back(filter);
  }
  const bool has_basis = ranking[Request::figure].given() || inner.option("basis").given();
  if (!has_basis && ranking[Request::best][1].is("top") && !request_.outputs.empty() &&
      request_.outputs.at(0)[0].is("MEASURE"))
    inner.rankings.at(0).set(Request::figure, request_.outputs.at(0)[0]);
  std::vector<const Dataset*> starts = {words_.home_of(noun) != nullptr ? words_.home_of(noun) : &base_,
                                        &base_};
  starts.insert(starts.end(), attempt_.datasets.begin(), attempt_.datasets.end());
  const Attempt before = attempt_;
  for (const Dataset* start : starts) {
    try {
      PlanWriter writer(inner, attempt_, *start);
      const std::string step = writer.write(true);
      require(!writer.labels_.empty());
      Expr key = writer.labels_.at(0);
      key.rewrite([&](Expr& part) {
        if (part.kind == Expr::Kind::name && part.qualifier.empty() && start != &base_)
          part.qualifier = start->name;
      });
      const Expr test = binary("in", key, Expr::name(step));
      return {"among", {{expr_text(test)}, noun}};
    } catch (const Misfit&) {
      std::tie(attempt_.plan, attempt_.cost, attempt_.assumptions) =
          std::tie(before.plan, before.cost, before.assumptions);
    }
  }
  throw Misfit();
}

}  // namespace fundqa::parse

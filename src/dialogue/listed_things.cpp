// Follow-ups about what the last answer listed: its things, its groups, or its one figure.
#include "base/text.h"
#include "dialogue/editor.h"
#include "dialogue/ellipsis.h"
#include "dialogue/pointing.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {

// "Which are above that?" starts anew, with the last answer for its bound.
Request Editor::against_answer() {
  require(last_.outputs.size() == 1 && is_figure_output(last_.outputs.at(0)) && last_.splits.empty() &&
          !last_.has("share"));
  const Meaning was = last_.outputs.at(0)[0];
  const Meaning& inner = was.is("apply") ? was[1] : was;
  const Meaning& measure = inner.is("counted") ? inner[0] : inner;
  require(measure.is_any({"MEASURE", "of", "called"}) && !is_sum(last_.outputs.at(0)));
  const Dataset* table = catalog_.find(turn_.plan.value_or(Plan{.steps = {{}}}).steps.back().from);
  require(table != nullptr && (table->lists_things() || table->shape == TableShape::rows));
  new_.lists_head = new_.lists_head || new_.ask == "which" || new_.ask == "who";
  if (!new_.head.given() || new_.head.is("things")) {
    new_.head = last_.head.is("ROWS") ? last_.head : Meaning{"things"};
    new_.lists_head = new_.lists_head || new_.outputs.empty();
  }
  for (Meaning& filter : new_.filters) {
    Meaning* bound = find_in(filter, [](const Meaning& part) { return part.is("answer"); });
    if (bound == nullptr) continue;
    *bound = figure_answered(turn_);
    Meaning& test = filter.args.at(0);
    if (test.is("graded")) test = {"test", {test[0][1], {"bound", {test[0][0], test[1]}}}};
    require(test.is("test") && (!test[0].given() || test[0].is("called") || share_a_field(test[0], measure)));
    test.set(0, measure);
    filter.set(1, new_.head);
  }
  // The verb of "which films grossed more" asks for no column.
  std::erase_if(new_.outputs,
                [&](const Meaning& output) { return new_.lists_head && share_a_field(output[0], measure); });
  for (const char* mark : {"it", "them", "now"}) new_.marks.erase(mark);
  return std::move(new_);
}

// "Which have two or more?", after a figure for each.
Request Editor::with_bound_on_groups() {
  const Meaning figure = (*std::ranges::find_if(last_.outputs, is_figure_output))[0];
  const Meaning& said = new_.filters.at(0)[0][0];
  require(!said.given() ||
          (said.name == figure.name && (said.is("count") || said[0].name == figure[0].name)));
  const Meaning test{"test", {figure, new_.filters.at(0)[0][1]}};
  std::erase_if(last_.filters, [&](const Meaning& old) { return replaces(test, old[0]); });
  const Meaning groups = grouped_by(last_);
  last_.filters.push_back(about(test, groups));
  // Those that have no rows are in no group, and so are found from their own table.
  if (figure.is("count") && figure[0].is("ROWS") && groups.is("ROWS") && holds_for_none(test[1])) {
    std::erase_if(last_.outputs, is_figure_output);
    last_.splits.clear();
    std::tie(last_.head, last_.lists_head, last_.ask) = std::tuple(groups, true, "which");
  }
  last_.marks.insert("same");
  last_.cost = new_.cost;
  return std::move(last_);
}

// "Which has the most?"
Request Editor::with_ranking_of_groups() {
  const Meaning& ranking = new_.rankings.at(0);
  const Meaning figure = (*std::ranges::find_if(last_.outputs, is_figure_output))[0];
  const Meaning& said = ranking[Request::figure];
  require(!said.given() || (figure.is("apply") ? figure[0].name == said[0].name : said[0].is("sum")));
  const Meaning noun = grouped_by(last_);
  const Meaning& count = ranking[Request::count];
  last_.rankings = {{"ranking",
                     {{"best", {ranking[Request::best][0], {"value"}}},
                      count.given() ? count : Meaning{"1"},
                      ranking[Request::place],
                      figure,
                      noun}}};
  std::erase_if(last_.outputs, is_figure_output);
  if (last_.head.is("ROWS") && !is_same_noun(last_.head, noun) && !is_same_noun(last_.head, figure[0]))
    last_.related.push_back(last_.head);
  if (is_label(noun) && last_.outputs.empty()) last_.outputs = {about(noun)};
  std::tie(last_.head, last_.lists_head, last_.ask, last_.cost) = std::tuple(noun, true, "which", new_.cost);
  last_.splits.clear();
  last_.sorts.clear();
  last_.marks.insert("same");
  return std::move(last_);
}

// "Which have both?", after the same question with two filters in turn.
void Editor::join_two_turns(const std::optional<Request>& before) {
  require(before && before->filters.size() == last_.filters.size() && last_.rankings.empty() &&
          !last_.asks_for_figure());
  const std::vector<Meaning> earlier = before.value_or(Request{}).filters;
  std::size_t joined = 0;
  for (std::size_t at = 0; at < earlier.size(); ++at) {
    if (earlier[at][0].text() == last_.filters[at][0].text()) continue;
    const auto side = [&](const Meaning& filter) {
      return filter[1].is("ROWS") && !is_same_noun(filter[1], listed_by(last_))
                 ? Meaning{"and", {{"some", {filter[1]}}, filter[0]}}
                 : filter[0];
    };
    last_.filters[at] = about({"both", {side(earlier[at]), side(last_.filters[at])}}, listed_by(last_));
    ++joined;
  }
  require(joined == 1 && new_.filters.empty() && new_.rankings.empty() && !new_.asks_for_figure());
  new_ = {.cost = new_.cost};
}

// "The cheapest one" and "those events" are things of the last turn, and "which have" asks of what it
// listed.
void Editor::name_things_meant() {
  const Meaning listed = listed_by(last_);
  if (!is_in_plain_table(listed)) return;
  // "Who handled the most" is one of the people listed.
  if (new_.ask == "who" && !new_.head.given() && new_.outputs.empty() && new_.rankings.size() == 1 &&
      new_.rankings.at(0)[Request::figure].is("count") && last_.head.is("ROWS") &&
      lists_people(*last_.head.mention->referents.at(0).dataset))
    new_.ask = "which";
  // "The town of the largest of them" ranks no towns.
  if (new_.has("them") && is_label(new_.head) && new_.ask != "which" && new_.rankings.size() == 1 &&
      last_.head.is("ROWS") && !new_.rankings.at(0)[Request::best][1].is("count")) {
    std::tie(new_.head, new_.lists_head) = std::pair(Meaning{"none"}, false);
    new_.rankings.at(0).set(Request::noun, last_.head);
  }
  if (new_.rankings.size() == 1) rank_among_listed(new_.rankings.at(0));
  replace_ones(listed);
  const Meaning& pointed = new_.option("pointed")[0];
  if (pointed.is("ROWS") && !new_.has("each") && !new_.head.given() && last_.head.is("ROWS") &&
      !is_same_noun(pointed, last_.head)) {
    new_.head = pointed;
    for (Meaning& output : new_.outputs) output.set(1, new_.head);
  }
  // "The move for each" stands beside each.
  const auto is_column = [](const Meaning& output) { return output[0].mention != nullptr; };
  if (new_.has("each") && new_.splits.empty() && !last_.asks_for_figure() && !new_.outputs.empty() &&
      std::ranges::all_of(new_.outputs, is_column))
    new_.marks.insert("add");
}

void Editor::replace_ones(const Meaning& listed) {
  const bool is_nounless =
      new_.ask == "which" && (!new_.head.given() || is_ones(new_.head)) && new_.outputs.empty();
  const Meaning meant = last_.head.is("ROWS") && !is_nounless ? last_.head : listed;
  if (is_nounless && !last_.head.given()) std::tie(last_.head, last_.lists_head) = std::pair(listed, true);
  const bool is_related = std::erase_if(new_.related, is_ones) > 0;
  if (is_related && new_.head.given() && (new_.rankings.empty() || last_.rankings.empty()))
    new_.marks.insert("them");
  // "Just the ones in Oslo" limits the last figure.
  if (is_ones(new_.head) && new_.ask.empty() && new_.outputs.empty() && new_.rankings.empty() &&
      last_.asks_for_figure())
    new_.head = {"none"};
  if (is_ones(new_.head))
    new_.head = is_nounless && !last_.head.is("ROWS") ? Meaning{"none"}
                : last_.head.given()                  ? last_.head
                                                      : meant;
  for (auto* meanings : {&new_.filters, &new_.outputs, &new_.rankings}) {
    for (Meaning& meaning : *meanings) {
      while (Meaning* ones = find_in(meaning, is_ones)) *ones = meant;
    }
  }
}

// After the top three by salary, "the youngest one" is one of the three.
void Editor::rank_among_listed(Meaning& ranking) {
  const Meaning& noun = ranking[Request::noun];
  const Meaning& best = ranking[Request::best];
  const bool has_own_figure = best[2].given() || best[1].is("time") || ranking[Request::figure].given();
  if ((is_ones(noun) || (!noun.given() && new_.ask == "which")) && has_own_figure &&
      !last_.rankings.empty() && turn_.row_count > 1 && last_.splits.empty() && last_.head.is("ROWS")) {
    new_.marks.insert("them");
    if (!new_.head.given()) new_.head = last_.head;
  }
  if (noun[1].is("one") && !ranking[Request::count].given()) ranking.set(Request::count, {"1"});
}

// "Who has it?", after the highest score.
void Editor::rank_by_extreme() {
  const Meaning figure = last_.outputs.size() == 1 ? last_.outputs.at(0)[0] : Meaning{"none"};
  if (!figure.is("apply") || !is_in_plain_table(figure[1]) || !last_.rankings.empty()) return;
  require(figure[0].is_any({"max", "min"}) && last_.splits.empty());
  const Meaning best{"best", {{figure[0].is("max") ? "desc" : "asc"}, {"value"}}};
  const Meaning& ranked = new_.head.given() ? new_.head : last_.head;
  last_.rankings = {{"ranking", {best, {"1"}, {"none"}, figure[1], ranked}}};
  last_.outputs.clear();
  last_.lists_head = last_.head.given();
  last_.ask = new_.ask;
  new_.marks.erase("it");
}

// The late orders that picked some customers are not all "their orders": the customers take the filter's
// place.
void Editor::pin_things_picked(const Meaning& noun) {
  if (!new_.head.is("ROWS") || is_same_noun(new_.head, noun) ||
      is_same_noun(new_.option("pointed")[0], new_.head))
    return;
  const Dataset* asked = new_.head.mention->referents.at(0).dataset;
  const auto is_of_asked = [&](const Meaning& part) {
    return part.mention && !part.is("ROWS") && !part.mention->referents.empty() &&
           std::ranges::all_of(part.mention->referents,
                               [&](const Referent& any) { return any.dataset == asked; });
  };
  const auto picks_some = [&](const Meaning& filter) {
    return !filter[0][0].is("count") &&
           (filter[0].find(is_of_asked) != nullptr || is_same_noun(filter[1], new_.head));
  };
  if (!noun.is("ROWS") || std::ranges::none_of(last_.filters, picks_some)) return;
  const Meaning things = things_answered(turn_, 0, false, catalog_);
  require(things.given());
  last_.filters = {about(things, noun)};
  last_.related.clear();
}

// "Who" names no rows, though a follow-up may speak of them.
void Editor::name_listed_rows() {
  if (!last_.head.given() && listed_by(last_).is("ROWS") && is_in_plain_table(listed_by(last_)))
    last_.head = std::exchange(last_.splits, {}).at(0)[0];
  if (last_.head.given() || !last_.outputs.empty()) return;
  const Meaning rows = rows_answered(turn_, catalog_);
  if (!is_in_plain_table(rows)) return;
  std::tie(last_.head, last_.lists_head, last_.ask) = std::tuple(rows, true, "list");
  for (Meaning& ranking : last_.rankings) {
    if (!ranking[Request::noun].given()) ranking.set(Request::noun, rows);
    if (!ranking[Request::count].given() && turn_.row_count == 1) ranking.set(Request::count, {"1"});
  }
}

// "And the rest?" Of several conditions it would be unclear which is turned round.
void Editor::turn_to_others() {
  if (!last_.head.given() && last_.asks_for_label()) last_.head = rows_answered(turn_, catalog_);
  require(last_.rankings.empty() && last_.splits.empty() && !last_.has("share") && last_.head.is("ROWS") &&
          is_in_plain_table(last_.head) && last_.filters.size() + last_.related.size() == 1);
  require(!new_.option("others").given() || is_same_noun(new_.option("others")[0], last_.head));
  const Meaning was = last_.filters.empty() ? Meaning{"some", {last_.related.at(0)}} : last_.filters.at(0)[0];
  const bool is_denial = was.is_any({"not", "lacks"});
  require(!was.is_any({"both", "and"}) && (!is_denial || !was[0].is("and")));
  Meaning others = is_denial ? was[0] : Meaning{"lacks", {was}};
  // Those with no rows at all are among the rest, as only a bound on the count can say.
  if (was.is("test") && was[0].is("count")) {
    const auto& opposite = opposite_comparisons();
    require(was[1].is("bound") && !was[1][0].is("<>") && opposite.contains(was[1][0].name));
    others = {"test", {was[0], {"bound", {{opposite.at(was[1][0].name)}, was[1][1]}}}};
  }
  last_.filters = {about(others, last_.head)};
  last_.related.clear();
}

// After the songs of the female artists, "and the male artists?" asks for songs still.
bool Editor::only_carries_filter() const {
  const auto takes_a_place = [&](const Meaning& fresh) {
    return std::ranges::any_of(last_.filters, [&](const Meaning& old) {
      return replaces(fresh[0], old[0]) && is_same_noun(old[1], new_.head);
    });
  };
  return new_.has("same") && new_.ask.empty() && new_.outputs.empty() && new_.head.is("ROWS") &&
         !new_.filters.empty() && std::ranges::all_of(new_.filters, takes_a_place);
}

// A noun that is added to a list, or that only carries a filter, leaves the question about the same things.
void Editor::keep_head() {
  if (!is_in_plain_table(new_.head) || !new_.rankings.empty()) return;
  const bool has_subject = last_.head.given() || !last_.outputs.empty();
  const bool is_other = !is_same_noun(new_.head, last_.head);
  if (new_.has("add") && new_.filters.empty() && has_subject) {
    if (new_.lists_head && is_other)
      new_.outputs.insert(new_.outputs.begin(), about({"name_of", {new_.head, {"any"}}}));
  } else if (only_carries_filter()) {
    if (is_other && std::ranges::none_of(last_.related,
                                         [&](const Meaning& noun) { return is_same_noun(noun, new_.head); }))
      new_.related.push_back(new_.head);
  } else if ((!new_.lists_head || (new_.has("only") && is_other && new_.ask.empty() &&
                                   !new_.filters.empty() && last_.head.given())) &&
             new_.outputs.empty() && !new_.has("of_figure") && !new_.has("all") && !new_.has("details")) {
    require(!new_.filters.empty() || new_.ask == "who" || new_.ask == "which" || new_.has_verb ||
            new_.has("only"));
    if (is_other && is_rows(new_.head)) new_.related.push_back(new_.head);
    require(is_rows(new_.head) || !new_.filters.empty());
  } else {
    return;
  }
  std::tie(new_.head, new_.lists_head) = std::pair(Meaning{"none"}, false);
}

// "Which plant is it from?", "Who teaches them?"
bool Editor::turns_to_other_rows() const {
  if (!is_in_plain_table(last_.head) || !last_.head.is("ROWS") ||
      !(points_back() || new_.has("each") || (new_.has("there") && new_.ask == "who")) ||
      asks_for_each_listed() || !last_.splits.empty())
    return false;
  if (new_.ask == "who" && !new_.head.given() && new_.outputs.empty())
    return new_.has("object") || !lists_people(*last_.head.mention->referents.at(0).dataset);
  return new_.head.is("ROWS") && !is_same_noun(new_.head, last_.head);
}

// Of the last request there stays only what picked its things.
Request Editor::about_other_rows() {
  require(new_.rankings.empty() || last_.rankings.empty());
  if (!pinned_) pin_things_picked(last_.head);
  for (const char* mark : {"it", "them", "now", "there"}) new_.marks.erase(mark);
  std::erase_if(new_.options, [](const Meaning& option) { return option.is("pointed"); });
  if (new_.marks.erase("each") > 0 && new_.head.given())
    new_.outputs.push_back(about({"name_of", {last_.head, {"any"}}}));
  for (Meaning filter : last_.filters) {
    if (!filter[1].given()) filter.set(1, last_.head);
    new_.filters.push_back(filter);
  }
  for (const Meaning& ranking : last_.rankings) {
    new_.rankings.push_back(ranking);
    if (!ranking[Request::noun].given()) new_.rankings.back().set(Request::noun, last_.head);
  }
  std::ranges::copy_if(last_.options, std::back_inserter(new_.options), [](const Meaning& option) {
    return option.is_any({"basis", "limit", "ranked_date", "date", "year"});
  });
  // Those who do something with them are the rows of that verb, if it has a table of its own.
  const auto is_agent = [](const Meaning& noun) {
    return noun.value() == "verb" && lists_people(*noun.mention->referents.at(0).dataset);
  };
  if (const auto agent = std::ranges::find_if(new_.related, is_agent);
      agent != new_.related.end() && !new_.head.given()) {
    std::tie(new_.head, new_.lists_head) = std::pair(*agent, true);
    new_.related.erase(agent);
  }
  last_.related.push_back(last_.head);
  std::ranges::copy_if(last_.related, std::back_inserter(new_.related),
                       [&](const Meaning& noun) { return !is_same_noun(noun, new_.head); });
  return std::move(new_);
}

bool Editor::asks_for_each_listed() const {
  const auto is_total = [](const Meaning& output) { return output[0].is_any({"count", "apply"}); };
  return new_.has("each") && new_.splits.empty() && last_.splits.empty() && !new_.outputs.empty() &&
         std::ranges::all_of(new_.outputs, is_total) && is_in_plain_table(listed_by(last_));
}

// After a return for each year, "how many were positive?" counts the years.
void Editor::count_groups_shown() {
  const auto is_bare_test = [](const Meaning& filter) {
    return filter[0].is("move") || (filter[0].is("test") && !filter[0][0].given());
  };
  if (new_.outputs.size() != 1 || new_.outputs.at(0)[0].text() != "count" || new_.filters.size() != 1 ||
      !is_bare_test(new_.filters.at(0)) || last_.head.given() || last_.outputs.size() != 1 ||
      !last_.asks_for_figure())
    return;
  // One total of some holdings leaves those to be counted.
  if (turn_.row_count <= 1 && last_.splits.empty() && !is_of_one_series(last_)) return;
  require(last_.rankings.empty() && last_.splits.size() <= 1);
  Meaning figure = last_.outputs.at(0)[0];
  Meaning groups = last_.splits.empty() ? Meaning{"subject"} : std::exchange(last_.splits, {}).at(0)[0];
  if (figure.is("per")) std::tie(figure, groups) = std::pair(Meaning(figure[0]), Meaning(figure[1]));
  require(!groups.is("subject") || turn_.row_count > 1);
  Meaning& test = new_.filters.at(0).args.at(0);
  if (test.is("test")) test.set(0, figure);
  new_.outputs.at(0).args.at(0).set(0, groups);
  last_.head = groups;
}

// "How many rooms does each have?"
void Editor::split_by_listed() {
  require(last_.rankings.empty());
  const Meaning noun = listed_by(last_);
  require(!new_.option("pointed").given() || is_same_noun(new_.option("pointed")[0], noun));
  pin_things_picked(noun);
  for (Meaning& filter : last_.filters) {
    if (!filter[1].given()) filter.set(1, noun);
  }
  std::erase_if(last_.outputs,
                [&](const Meaning& output) { return is_figure_output(output) || !is_rows(noun); });
  last_.outputs.insert(last_.outputs.end(), new_.outputs.begin(), new_.outputs.end());
  std::erase_if(last_.related, [&](const Meaning& other) { return is_same_noun(other, new_.head); });
  last_.splits = {{"split", {noun, {"each"}}}};
  if (last_.head.is("ROWS") && !is_same_noun(last_.head, noun) && !is_same_noun(last_.head, new_.head) &&
      !last_.filters.empty())
    last_.related.push_back(last_.head);
  std::tie(last_.head, last_.lists_head, last_.ask) = std::tuple(new_.head, false, "");
  last_.sorts.clear();
  last_.marks.erase("distinct");
  std::tie(new_.head, new_.outputs, new_.ask) = std::tuple(Meaning{"none"}, std::vector<Meaning>{}, "");
  new_.marks.erase("each");
}

}  // namespace fundqa::parse

#include "dialogue/follow_up.h"

#include "base/text.h"
#include "dialogue/editor.h"
#include "dialogue/ellipsis.h"
#include "dialogue/pointing.h"
#include "parse/translate/translator.h"

namespace fundqa {
namespace parse {
namespace {

bool has_name(const Meaning& meaning) { return meaning.find("NAME") != nullptr; }

}  // namespace

bool names_holdings(const Meaning& filter) {
  const Meaning& name = filter[0][0];
  if (!filter[0].is("is") || !name.is("NAME")) return false;
  const Referent& holding = name.mention->referents.at(0);
  return is_held(*holding.dataset) && !holding.dataset->lists_things() && names_security(holding.field) &&
         !holding.partial;
}

Meaning* find_in(std::vector<Meaning>& meanings, std::initializer_list<std::string_view> names) {
  for (Meaning& meaning : meanings) {
    if (Meaning* found = find_in(meaning, [&](const Meaning& part) { return part.is_any(names); }))
      return found;
  }
  return nullptr;
}

bool names_subject(const Meaning& filter) {
  const Meaning* name = filter[0].find("NAME");
  return name != nullptr &&
         name->mention->referents.at(0).field->name == name->mention->referents.at(0).dataset->subject;
}

bool share_a_field(const Meaning& a, const Meaning& b) {
  const auto has_referents = [](const Meaning& part) {
    return part.mention && !part.mention->referents.empty();
  };
  const Meaning* first = a.find(has_referents);
  const Meaning* second = b.find(has_referents);
  if (first == nullptr || second == nullptr) return false;
  return std::ranges::any_of(first->mention->referents, [&](const Referent& one) {
    return std::ranges::any_of(second->mention->referents, [&](const Referent& other) {
      const bool both_kinds = one.condition != nullptr && other.condition != nullptr &&
                              !one.condition->concept_name.empty() && !other.condition->concept_name.empty();
      const auto is_security = [](const Referent& any) {
        return names_security(any.field) && !any.values.empty() && any.cost == 0;
      };
      return both_kinds || (is_security(one) && is_security(other)) ||
             (one.field != nullptr && one.field == other.field && (one.cost == 0 || other.cost == 0));
    });
  });
}

bool replaces(const Meaning& fresh, const Meaning& old) {
  if (fresh[1].is("id_of") && old[1].is("id_of")) return true;
  if (fresh[1].is("id_of") && old.is("is") && old[0].is("NUMBER")) return true;
  if (fresh.is_any({"is", "is_any", "role"}))
    return old.is_any({"is", "is_any", "role", "not"}) && share_a_field(fresh, old);
  if (fresh.is("test")) return old.is("test") && (!fresh[0].given() || fresh[0].text() == old[0].text());
  return fresh.is_any({"during", "weekday", "hour", "traded"}) && fresh.name == old.name;
}

Meaning* find_in(Meaning& meaning, const std::function<bool(const Meaning&)>& test) {
  if (test(meaning)) return &meaning;
  for (Meaning& argument : meaning.args) {
    if (Meaning* found = find_in(argument, test)) return found;
  }
  return nullptr;
}

Request Editor::run(const std::optional<Request>& before) {
  const bool had_names_in_figure = std::ranges::any_of(last_.outputs, has_name);
  for (const char* mark : {"add", "only", "same", "then", "compare", "each", "them"}) last_.marks.erase(mark);
  if (is_of_last_average(new_, last_)) new_.filters.at(0).args.at(0).args.at(1).set(1, {"answer"});
  if (is_of_other_kind(new_, last_)) new_.head = {"none"};
  if (new_.holds_against_answer()) return against_answer();
  if (is_of_groups(new_, last_))
    return new_.rankings.empty() ? with_bound_on_groups() : with_ranking_of_groups();
  resolve_pointers(before);
  if (turns_to_other_rows()) return about_other_rows();
  if (asks_for_each_listed()) split_by_listed();
  count_groups_shown();
  rank_by_last_count();
  // After "who holds it", "how much does each have?" is of each of those.
  if (new_.has("each") && new_.ask == "how_much" && last_.ask == "who" && !last_.head.given() &&
      new_.splits.empty())
    new_.splits = {{"split", {{"subject"}, {"each"}}}};
  edit_filters();
  edit_head();
  edit_outputs();
  edit_rankings();
  edit_options();
  edit_splits();
  if (!new_.sorts.empty()) last_.sorts = new_.sorts;
  edit_marks();
  // After the overlap of two funds, "which stocks?" are not all that there are.
  require(!had_names_in_figure || std::ranges::any_of(last_.outputs, has_name) ||
          std::ranges::any_of(last_.filters, has_name) || std::ranges::any_of(last_.rankings, has_name) ||
          new_.asks_for_figure());
  last_.has_verb = last_.has_verb || new_.has_verb;
  last_.cost = new_.cost;
  return std::move(last_);
}

void Editor::resolve_pointers(const std::optional<Request>& before) {
  // What was asked of it with "is it" has not picked it.
  if (last_.ask == "whether" && last_.marks.erase("tests_it") > 0 && new_.ask != "whether" && points_back())
    last_.filters.pop_back();
  require_something_meant();
  // "Is that up or down?" asks which.
  require(new_.ask != "whether" || !new_.has("perform") || !last_.asks_for_figure());
  rank_within_named_group();
  keep_deepest_drawdown();
  // "The same month in 2021" is not all of that year.
  if (new_.option("that").given() && std::ranges::any_of(new_.filters, is_period_filter))
    throw Refusal(Reason::not_understood, Lexicon::of("en").say("unsure"));
  widen_period();
  widen_to_whole();
  measure_from_peak();
  point_at_ranking();
  take_amount_of_share();
  name_what_is_counted();
  point_with_bare_figure();
  point_at_ranked();
  const bool asks_for_thing = new_.ask == "who" || new_.ask == "which" ||
                              (new_.ask == "what" && (new_.lists_head || new_.asks_for_label()));
  if (new_.has("it") && asks_for_thing && !new_.asks_for_figure() && new_.filters.empty() &&
      new_.rankings.empty())
    rank_by_extreme();
  resume_ranking(before);
  name_listed_rows();
  if (new_.marks.erase("others") > 0 || new_.option("others").given()) turn_to_others();
  if (new_.marks.erase("both_turns") > 0) join_two_turns(before);
  compare_two_sides();
  if (before) compare_two_turns(*before);
  name_things_meant();
  keep_head();
  if (last_.ask == "whether" && new_.ask != "whether" && !new_.outputs.empty()) last_.ask.clear();
  if (new_.option("lift").given()) lift(new_.option("lift")[0]);
  if (points_at_subject()) {
    last_ = {.filters = last_.filters};
  } else if (points_at_result()) {
    pin_result();
  }
  if (!pinned_ && !new_.outputs.empty() && new_.outputs.at(0).find("change") != nullptr &&
      last_ranked_by_time())
    last_.outputs = {about(std::exchange(last_.rankings, {}).at(0)[Request::figure])};
  if (before && !new_.has("then")) span_two_turns(*before);
}

// After the weight of one sector, "the top 5 in it" are no sectors.
void Editor::rank_within_named_group() {
  const std::vector<Meaning>& keys = last_.splits.empty() ? last_.outputs : last_.splits;
  const Meaning& group = last_.head.is("LABEL") || keys.empty() ? last_.head : keys.at(0)[0];
  const auto names_it = [&](const Meaning& filter) {
    return filter[0].is("is") && filter[0][0].is("NAME") && share_a_field(group, filter[0]);
  };
  if (!new_.head.given() && new_.rankings.size() == 1 && new_.rankings.at(0)[Request::count].mention &&
      group.is("LABEL") && last_.rankings.empty() && std::ranges::any_of(last_.filters, names_it))
    last_ = {.filters = last_.filters};
}

// The drawdown of a period is its deepest, and stays so when the period goes. Its trough is not the lowest
// price.
void Editor::keep_deepest_drawdown() {
  Meaning* loss = last_.outputs.empty()
                      ? nullptr
                      : find_in(last_.outputs.at(0), [](const Meaning& part) { return part.is("loss"); });
  if (loss == nullptr || !(*loss)[0].is("call")) return;
  if ((*loss)[0][0].is("drawdown") && std::ranges::any_of(last_.filters, is_period_filter))
    loss->args.at(0).set(0, {"max_drawdown"});
  require(!(*loss)[0][0].is("max_drawdown") || new_.ask != "when" || new_.rankings.empty());
}

// After a day, "that year" is the year of that day.
void Editor::widen_period() {
  const std::optional<Grain> grain = parse_grain(new_.option("that")[0].value());
  // In "rank them by 2025 return", the year is the figure's own.
  if (const Meaning* own = last_.option("basis").find("during");
      grain && own != nullptr && std::ranges::none_of(last_.filters, is_period_filter))
    last_.filters.push_back(about(*own));
  const auto filter = std::ranges::find_if(last_.filters, is_period_filter);
  if (!grain || filter == last_.filters.end() || !(*filter)[0][0].is("PERIOD")) return;
  Mention said = *(*filter)[0][0].mention;
  const Period period = said.period.value_or(Period{});
  const CalendarUnit from = period.from.value_or(CalendarUnit{});
  if (!period.is_single() || from.grain >= *grain) return;
  require(from.start && !said.lacks_year);
  said.period = Period::of(*grain, from.start.value_or(Date{}));
  filter->args.at(0).args.at(0).mention = std::make_shared<const Mention>(std::move(said));
}

// "How many in the fund altogether?" leaves all but the fund and the date, and the figure "of all of them
// combined" leaves a ranking.
void Editor::widen_to_whole() {
  // A share "of its book" is one of all that the fund holds.
  const Meaning& noun = new_.outputs.size() == 1 ? new_.outputs.at(0)[0] : new_.option("");
  if (new_.has("share") && noun.is("LABEL") && !is_plural(noun) &&
      noun.mention->referents.at(0).field->concept_name == "fund") {
    std::tie(new_.head, new_.lists_head) = std::pair(Meaning{"none"}, false);
    new_.outputs.clear();
    new_.marks.insert({"whole", "by_size"});
  }
  if (points_back()) return;
  const bool follows_one = turn_.row_count == 1 && !last_.rankings.empty();
  if (follows_one && new_.has("combined") && new_.has("all")) last_ = {.filters = last_.filters};
  // After the largest purchase, "the fees overall" owe nothing to it.
  if (follows_one && new_.option("lift")[0].is("overall") && !new_.outputs.empty()) {
    std::erase_if(new_.options, [](const Meaning& option) { return option.is("lift"); });
    last_ = {};
  }
  if (!new_.has("portfolio") || !new_.has("total") || new_.outputs.empty()) return;
  std::erase_if(last_.filters,
                [](const Meaning& filter) { return !is_period_filter(filter) && !names_subject(filter); });
  last_ = {.filters = last_.filters};
}

// After the highest price, of all time or of the last year, "how far below that?" is the drawdown.
void Editor::measure_from_peak() {
  if (new_.outputs.size() != 1 || new_.outputs.at(0)[0].text() != "call(drawdown, answer)") return;
  const Meaning shown = last_.outputs.size() == 1 ? last_.outputs.at(0)[0] : Meaning{"none"};
  const Meaning ranking = last_.rankings.size() == 1 ? last_.rankings.at(0) : Meaning{"none"};
  const Meaning& peak = ranking.given() ? ranking[Request::figure] : shown[1];
  require(ranking.given() ? ranking[Request::best].text() == "best(desc, value)"
                          : shown.is("apply") && shown[0].is("max"));
  require(turn_.row_count == 1 && !is_label(last_.head) && (!peak.given() || peak.is("MEASURE")));
  require(std::ranges::all_of(last_.filters, [](const Meaning& filter) {
    return filter[0][0].is_any({"NAME", "trailing"});
  }));
  last_ = {.filters = last_.filters};
  new_ = {.outputs = {about({"call", {{"drawdown"}, peak.given() ? peak : Meaning{"level"}}})},
          .cost = new_.cost};
}

// After the first of a ranking, "the second" is the next, and "how many is that?" is the count that it won
// by.
void Editor::point_at_ranking() {
  // After one day, "the 12th" is another.
  require(!new_.option("pointed")[2].is("bare") ||
          (!last_.rankings.empty() && !has_digit(new_.option("pointed")[0].mention->text)));
  if (last_.rankings.size() != 1 || turn_.row_count != 1 || !last_.splits.empty() || !new_.filters.empty() ||
      new_.head.given())
    return;
  Meaning& ranking = last_.rankings.at(0);
  if (const Meaning place = new_.option("pointed")[0];
      place.is("ORDINAL") && place.value() != "1" && new_.outputs.empty()) {
    ranking.set(Request::place, place);
    new_ = {.cost = new_.cost};
  } else if (new_.has("it") && new_.outputs.size() == 1 && new_.outputs.at(0)[0].text() == "count" &&
             ranking[Request::figure].is("count")) {
    new_.outputs.at(0).set(0, ranking[Request::figure]);
  }
}

// After the share of some holdings, "and in dollars?" is their amount, and no share of what is held in
// dollars.
void Editor::take_amount_of_share() {
  const Meaning& name = new_.filters.size() == 1 ? new_.filters.at(0)[0][0] : new_.option("");
  const bool names_money = name.is("NAME") && name.mention->referents.at(0).field->concept_name == "currency";
  const bool asks_money = names_money || (new_.filters.empty() && new_.option("currency").given());
  if (!last_.has("share") || !last_.has("pinned") || !asks_money || !new_.outputs.empty() || new_.has("only"))
    return;
  require(!names_money);
  std::ranges::copy(last_.part, std::back_inserter(last_.filters));
  last_ = {.outputs = {about({"apply", {{"sum"}, {"size"}}})}, .filters = last_.filters};
}

// After one holding, "how many do I have?" are its shares. After a count of days, "and down days?" is a
// count.
void Editor::name_what_is_counted() {
  if (new_.outputs.size() != 1 || !new_.rankings.empty()) return;
  const Meaning asked = new_.outputs.at(0)[0];
  const auto is_one_holding = [](const Meaning& filter) {
    const Referent* name = filter[0][0].is("NAME") ? &filter[0][0].mention->referents.at(0) : nullptr;
    return name != nullptr && is_held(*name->dataset) && names_security(name->field) &&
           name->values.size() == 1;
  };
  if (asked.text() == "count" && new_.says_held() && new_.filters.empty() && !new_.head.given() &&
      std::ranges::any_of(last_.filters, is_one_holding))
    new_.outputs = {about({"concept", {{"quantity"}}})};
  if (asked.is("GRAIN") && new_.ask.empty() && !new_.filters.empty() && last_.outputs.size() == 1 &&
      last_.outputs.at(0)[0].is("count") && last_.outputs.at(0)[0][0].value() == asked.value())
    new_.outputs.clear();
}

// The "total weight" after the top ten is theirs, and so is "how many holdings" after the largest sector.
void Editor::point_with_bare_figure() {
  const bool sums_up = new_.outputs.size() == 1 && new_.ask.empty() && new_.filters.empty() &&
                       new_.marks.size() == new_.marks.count("combined") && new_.rankings.empty();
  // A column may be called "total value".
  if (sums_up && last_.lists_head && new_.outputs.at(0)[0].is("MEASURE") &&
      fold(new_.outputs.at(0)[0].mention->text).starts_with("total "))
    new_.outputs.at(0).set(0, {"apply", {{"sum"}, new_.outputs.at(0)[0]}});
  if (sums_up && !last_.rankings.empty() && last_.splits.empty() && !last_ranked_by_time()) {
    if ((is_sum(new_.outputs.at(0)) || new_.has("combined")) && turn_.row_count > 1)
      new_.marks.insert("them");
    const bool counts_others =
        new_.head.given() && new_.outputs.at(0)[0].is("count") && !is_same_noun(new_.head, last_.head);
    if ((counts_others || (is_sum(new_.outputs.at(0)) && !is_in_plain_table(last_.head))) &&
        last_.head.is("LABEL") && turn_.row_count == 1)
      new_.marks.insert("it");
  }
  if (is_of_the_one(new_) && turn_.row_count == 1) {
    new_.marks.insert("it");
    new_.head = {"none"};
  }
}

// After the largest holding, "how many shares?" asks of that one, and "the gain on each" of all that were
// ranked. Neither ranks anew, and nor do "volume that day" and "break it down by month".
void Editor::point_at_ranked() {
  if (last_.rankings.empty() || !last_.splits.empty() || points_back() || last_ranked_by_time()) return;
  const std::string ranked = last_.head.is("GRAIN") ? last_.head.value() : last_.ask == "when" ? "day" : "";
  if (new_.option("that")[0].value() == ranked && turn_.row_count == 1) new_.marks.insert("it");
  if (new_.head.given() || !new_.rankings.empty()) return;
  if (new_.has("apart") && turn_.row_count == 1) new_.marks.insert("it");
  if (new_.outputs.empty() || !new_.splits.empty() || new_.has("same") || is_in_plain_table(last_.head))
    return;
  const bool asks = !new_.ask.empty() || new_.outputs.at(0)[0].is("counted");
  if (new_.has("each") && turn_.row_count > 1) new_.marks.insert("them");
  if (asks && turn_.row_count == 1 && new_.filters.empty()) new_.marks.insert("it");
}

void Editor::edit_marks() {
  if (new_.has("share")) take_share();
  if (new_.splits.empty() && (new_.has("total") || (new_.has("them") && new_.has("whole")) ||
                              (new_.has("combined") && (new_.has("them") || last_.rankings.empty()))))
    take_together();
  last_.marks.erase("moved_to_now");
  // After the dividends of each, "which paid the most" names no other payment.
  if (!new_.rankings.empty() && !last_.splits.empty() && !last_.filters.empty() &&
      new_.marks.erase("paid") > 0)
    new_.marks.erase("lacks_figure");
  // "2021 so far" is not all time.
  if (new_.has("ever") && std::ranges::none_of(new_.filters, is_period_filter))
    std::erase_if(last_.filters, is_period_filter);
  if (asks_for_now() && std::erase_if(last_.filters, is_period_filter) > 0)
    last_.marks.insert("moved_to_now");
  if (new_.has("firm")) lift({"subject"});
  for (const std::string& mark : new_.marks) {
    if (!contains(std::array{"it", "them", "then", "compare", "all", "perform", "present", "acts",
                             "of_figure", "listed", "object", "with", "there", "either", "against"},
                  mark))
      last_.marks.insert(mark);
  }
  if (new_.ask == "whether" && new_.has("it") && new_.filters.size() == 1 && last_.filters.size() > 1)
    last_.marks.insert("tests_it");
  last_.marks.insert("same");
}

// "It" is not one of several rows, and "them" is not the one thing that a ranking found.
void Editor::require_something_meant() const {
  const bool is_bare = !new_.head.given() && new_.outputs.empty() && new_.filters.empty() &&
                       new_.rankings.empty() && new_.splits.empty() && new_.sorts.empty() &&
                       new_.options.empty() && new_.related.empty();
  if (!is_bare || !is_in_plain_table(last_.head)) return;
  require(!new_.has("it") || new_.marks.size() > 1 || !new_.ask.empty() || turn_.row_count <= 1);
  require(!new_.has("them") || new_.ask != "list" || turn_.row_count != 1 || last_.rankings.empty());
}

// "Drop the product filter", "across all funds"
void Editor::lift(const Meaning& noun) {
  if (noun.is("overall") && !last_.splits.empty()) return last_.splits.clear();
  const auto is_kind = [](const Meaning& filter) { return filter[0][0].is("CONDITION"); };
  const bool has_period = std::ranges::any_of(last_.filters, is_period_filter) &&
                          (std::ranges::any_of(last_.filters, is_kind) || is_of_one_series(last_));
  const auto is_lifted = [&](const Meaning& filter) {
    if (noun.is("subject")) return names_subject(filter);
    if (noun.is("overall") && last_.has("pinned") && !points_back()) return true;
    // After the sales of June, "overall" are sales still.
    if (noun.is("overall") && has_period) return is_period_filter(filter);
    return !noun.given() || noun.is("overall") ||
           (noun.is_any({"GRAIN", "DATE"}) ? is_period_filter(filter) : share_a_field(noun, filter[0]));
  };
  require(std::erase_if(last_.filters, is_lifted) > 0);
}

// After a fund's largest holding, "their total value" is the fund's, and so is all that is asked of "that
// fund".
bool Editor::points_at_subject() const {
  const Meaning& noun = new_.option("pointed")[0];
  const auto names_it = [&](const Meaning& filter) {
    return filter[0].is("is") && share_a_field(noun, filter[0]);
  };
  if (noun.is("LABEL") && !last_.rankings.empty() && !share_a_field(noun, last_.head) && !new_.has("share") &&
      std::ranges::any_of(last_.filters, names_it))
    return true;
  return new_.has("them") && turn_.row_count == 1 && !last_.rankings.empty() && !last_.filters.empty() &&
         std::ranges::any_of(new_.outputs, is_sum);
}

bool Editor::points_back() const {
  return new_.has("it") || new_.has("them") || new_.option("pointed").given();
}

bool Editor::last_ranked_by_time() const {
  return last_.rankings.size() == 1 && last_.rankings.at(0)[Request::best][1].is("time");
}

bool Editor::asks_for_now() const {
  return new_.has("present") || (new_.has("now") && new_.filters.empty() && new_.outputs.empty() &&
                                 new_.rankings.empty() && new_.splits.empty());
}

// "Which sector is Acme in?", and then "that sector".
bool Editor::points_at_label() const {
  const Meaning& noun = new_.option("pointed")[0];
  return noun.is("LABEL") && last_.rankings.empty() && last_.outputs.size() == 1 &&
         last_.outputs.at(0)[0].is("LABEL") && share_a_field(noun, last_.outputs.at(0)[0]);
}

// After those that rose by a fifth in one year, "how did they do in another?" tests them no more.
bool Editor::points_at_tested() const {
  const auto is_test = [](const Meaning& filter) { return filter[0].is_any({"test", "move"}); };
  return new_.has("them") && new_.has("perform") && std::ranges::any_of(new_.filters, is_period_filter) &&
         std::ranges::any_of(last_.filters, is_test);
}

bool Editor::points_at_result() const {
  const bool asks_for_latest = !new_.rankings.empty() && new_.rankings.at(0)[Request::best][1].is("time");
  const bool asks_more = !new_.outputs.empty() || new_.head.given() || !new_.filters.empty() ||
                         new_.has("total") || new_.has("sum") || !new_.splits.empty() || new_.has_verb ||
                         asks_for_latest;
  if (new_.option("pointed")[0].is("ORDINAL")) return true;
  if (new_.option("pointed")[0].is("first")) {
    require(!last_.sorts.empty() || !last_.rankings.empty());
    return true;
  }
  // "And its smallest" turns the ranking round.
  require(last_.rankings.empty() || new_.outputs.size() != 1 || !new_.outputs.at(0)[0].is("apply") ||
          new_.outputs.at(0)[0][1].given() || !new_.outputs.at(0)[0][0].is_any({"max", "min"}) ||
          turn_.row_count != 1);
  // "How much was it?" asks for the amount of the entry that was found.
  if (new_.ask == "how_much" && new_.outputs.empty() && new_.filters.empty() && !new_.has("holds") &&
      !new_.has("share") && last_ranked_by_time())
    return false;
  const bool is_recount = new_.outputs.size() == 1 && new_.outputs.at(0)[0].is("count") &&
                          !new_.outputs.at(0)[0][0].given() && new_.filters.empty();
  // After the latest price, "it" is still the stock.
  const bool was_latest = last_ranked_by_time() && last_.rankings.at(0)[Request::figure].given();
  if (was_latest && std::ranges::any_of(new_.filters, is_period_filter)) return false;
  return (points_back() || (new_.has("there") && turn_.row_count == 1)) && asks_more && !is_recount &&
         (!last_.rankings.empty() || points_at_label() || points_at_tested()) &&
         (new_.ask != "when" || asks_for_latest);
}

// "That sector" takes the place of the thing that is in it.
void Editor::turn_to_label(const Meaning& value) {
  // "Its weight in that sector" would keep the thing, too.
  require(!new_.has("it") && !new_.has("them"));
  require(share_a_field(new_.option("pointed")[0], value));
  std::erase_if(last_.filters, std::not_fn(is_period_filter));
}

// What was said of how the things were ranked is not said of what is asked of them now.
void Editor::drop_terms_of_ranking(const Meaning& things) {
  for (const char* mark : {"perform", "percent"}) last_.marks.erase(mark);
  // After the deepest drawdown, "how did it do" asks for no drawdown.
  if (new_.has("perform") && new_.outputs.empty() && is_of_one_series(last_))
    last_.outputs = {about({"performance"})};
  // "Its latest price" is not that of the period which it was ranked in.
  if (!things.is("during") && new_.rankings.size() == 1 &&
      new_.rankings.at(0)[Request::figure].is("MEASURE") &&
      new_.rankings.at(0)[Request::best].text() == "best(desc, time)")
    std::erase_if(last_.filters, is_period_filter);
}

// "The total of those" is that of the entries that were ranked. Gives whether that is asked.
bool Editor::sums_up_ranked() {
  if (!(new_.has("total") || new_.has("sum")) || !new_.outputs.empty() || !new_.filters.empty() ||
      last_.rankings.size() != 1 || !last_.splits.empty() || is_in_plain_table(last_.head))
    return false;
  if (!last_.head.given()) last_.head = {"things"};
  Meaning& ranking = last_.rankings.at(0);
  ranking.set(Request::noun, last_.head);
  const Meaning& figure = ranking[Request::figure];
  new_.outputs = {about({"apply", {{"sum"}, figure.given() ? figure : Meaning{"size"}}})};
  return true;
}

// The things that the last answer named become a filter, in place of the ranking that found them.
void Editor::pin_result() {
  const Meaning& pointed = new_.option("pointed")[0];
  const std::size_t place = pointed.is("ORDINAL") ? std::stoul(pointed.value()) : pointed.is("first") ? 1 : 0;
  require(place > 0 || turn_.row_count == 1 || !new_.has("it") || new_.has("share"));
  const Meaning things = things_answered(turn_, place, pointed.is("LABEL"), catalog_);
  if (!things.given()) {
    // The ranking stays, and finds them again before any further filter tests them.
    require(place == 0 && !points_at_label() && new_.rankings.empty() && new_.ask != "whether");
    last_.marks.insert("beside");
    if (sums_up_ranked()) return;
    if (!new_.filters.empty()) last_.ranked_filters = last_.filters.size();
    return require(new_.filters.empty() || last_.lists_head);
  }
  if (things.is("during")) std::erase_if(last_.filters, is_period_filter);
  if (points_at_label()) turn_to_label(things);
  last_.filters.push_back(about(things, is_in_plain_table(last_.head) ? last_.head : Meaning{"none"}));
  if (last_.outputs.size() <= 1 && last_.rankings.size() == 1 &&
      last_.rankings.at(0)[Request::figure].given())
    last_.outputs = {about(last_.rankings.at(0)[Request::figure])};
  std::erase_if(last_.options, [](const Meaning& option) { return option.is_any({"basis", "limit"}); });
  std::erase_if(last_.filters, [](const Meaning& filter) { return filter[0].is_any({"test", "move"}); });
  if (new_.has("share") && new_.outputs.empty()) last_.head = {"none"};
  if (place > 0 || turn_.row_count == 1 || new_.head.given() || !last_.head.given()) {
    std::erase_if(last_.outputs, std::not_fn(is_figure_output));
    if (!is_rows(last_.head) || (new_.head.given() && !is_in_plain_table(last_.head))) last_.head = {"none"};
    last_.lists_head = false;
  }
  last_.ask = new_.ask;
  drop_terms_of_ranking(things);
  last_.rankings.clear();
  last_.sorts.clear();
  last_.marks.insert("pinned");
  pinned_ = true;
}

}  // namespace parse

parse::Request edited(parse::Request last, const parse::Request& fragment, const Turn& turn,
                      const std::optional<parse::Request>& before, const Catalog& catalog) {
  return parse::Editor(std::move(last), fragment, turn, catalog).run(before);
}

}  // namespace fundqa

// Follow-ups that reach back: to the turn before the last, or to both sides of a comparison.
#include "base/text.h"
#include "dialogue/editor.h"
#include "dialogue/ellipsis.h"
#include "language/lexicon.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

// A value that an answer gave, and that nobody typed.
bool is_answered(const Meaning& filter) { return filter[0][0].mention && filter[0][0].mention->end == 0; }

}  // namespace

// After the best month and then its figure, "and the worst month?" is not of that month. After the share of
// one fund's top ten, "and the top 20?" and "the same for Birch" are shares of other holdings.
bool Editor::resume_after_pin(const Request& earlier) {
  if (!last_.has("pinned") || !last_.rankings.empty() || earlier.rankings.size() != 1 ||
      is_in_plain_table(earlier.head) || (points_back() && !new_.head.is("GRAIN")) ||
      (new_.head.given() && !is_same_noun(new_.head, earlier.head)))
    return false;
  const Meaning& fresh = new_.rankings.size() == 1 ? new_.rankings.at(0) : new_.option("");
  const bool ranks_again = fresh.given() && new_.filters.empty() && !fresh[Request::best][1].is("time") &&
                           (new_.has("same") || fresh[Request::place].given());
  const bool names_fund =
      !fresh.given() && new_.outputs.empty() && new_.filters.size() == 1 && names_subject(new_.filters.at(0));
  const bool says_how_many = fresh[Request::count].mention || new_.option("number").given();
  const bool is_share = last_.has("share") && earlier.rankings.at(0)[Request::count].mention &&
                        (names_fund || (ranks_again && says_how_many && fresh[Request::best][0].is("desc")));
  // After the total of the top two, "the top 3" may be a total or a list.
  const bool was_total = last_.has("sum") || last_.has("total") || std::ranges::any_of(last_.outputs, is_sum);
  if (!is_share && (!ranks_again || (was_total && says_how_many))) return false;
  last_ = earlier;
  new_.marks.erase("it");
  if (is_share) {
    // The top five of one sector would have that sector for their whole.
    require(std::ranges::all_of(earlier.filters, [](const Meaning& filter) {
      return names_subject(filter) || is_period_filter(filter);
    }));
    last_.marks.insert({"share", "whole", "by_size", "ranked_part"});
    last_.lists_head = false;
    last_.ask.clear();
  }
  return true;
}

// After the smallest town and then its postcode, "and the largest?" ranks all the towns again.
void Editor::resume_ranking(const std::optional<Request>& before) {
  const auto is_answer = [&](const Meaning& filter) {
    return is_answered(filter) &&
           (is_in_plain_table(filter[1]) || (is_of_one_series(last_) && !new_.rankings.empty() &&
                                             is_ones(new_.rankings.at(0)[Request::noun])));
  };
  const bool is_bare = new_.rankings.size() == 1 && !new_.rankings.at(0)[Request::figure].given() &&
                       !points_back() &&
                       (!new_.head.given() || is_ones(new_.head) || is_same_noun(new_.head, last_.head)) &&
                       new_.outputs.empty() && new_.filters.empty() && new_.ask.empty();
  const Request earlier = before.value_or(Request{});
  if (resume_after_pin(earlier)) return;
  if (!is_bare || !last_.rankings.empty() || std::ranges::none_of(last_.filters, is_answer)) return;
  if (earlier.rankings.size() != 1 || std::ranges::any_of(last_.outputs, is_figure_output))
    throw Misfit(Lexicon::of("en").say("unsure"));
  const std::vector<Meaning> shown = std::exchange(last_, earlier).outputs;
  last_.outputs = shown;
}

// After the beta of one series to another, "which did better?" is of those two.
void Editor::compare_two_sides() {
  const Meaning* call = last_.outputs.size() == 1 ? last_.outputs.at(0).find("call") : nullptr;
  const auto own = std::ranges::find_if(last_.filters, names_subject);
  if (new_.ask != "which" || new_.rankings.size() != 1 || (new_.head.given() && !is_ones(new_.head)) ||
      !new_.outputs.empty() || call == nullptr || !(*call)[2].is("NAME") || own == last_.filters.end() ||
      !(*own)[0][0].is("NAME"))
    return;
  own->args.at(0).set(0, {"versus", {(*own)[0][0], (*call)[2]}});
  last_ = {.filters = last_.filters};
  new_.head = {"none"};
}

// After one figure for Canada and then for France, "which is larger?" is of those two.
void Editor::compare_two_turns(const Request& before) {
  const bool asks_which = new_.ask == "which" && new_.rankings.size() == 1 && new_.filters.empty() &&
                          !new_.rankings.at(0)[Request::count].given() &&
                          (!new_.head.given() || new_.head.is("things"));
  // After a sector's holdings, or a country's sectors, "which one" is one of those.
  const bool has_things =
      last_.asks_for_label() || (is_ones(new_.head) && last_.head.given() && is_plural(last_.head));
  if (!asks_which || !last_.rankings.empty() || !last_.splits.empty() || last_.lists_head || has_things ||
      before.filters.size() != last_.filters.size() || !before.rankings.empty())
    return;
  const auto text_of = [](const Meaning& filter) { return filter[0].text(); };
  const auto [earlier, later] = std::ranges::mismatch(before.filters, last_.filters, {}, text_of, text_of);
  if (later == last_.filters.end() || !(*later)[0].is_any({"is", "during"}) ||
      !replaces((*later)[0], (*earlier)[0]))
    return;
  later->args.at(0).set(0, {"versus", {(*earlier)[0][0], (*later)[0][0]}});
  // Of two periods, neither is "the one".
  require((*later)[0].is("is") || !is_ones(new_.head) ||
          std::ranges::none_of(last_.filters, [](const Meaning& filter) { return filter[0][0].is("NAME"); }));
  new_.head = last_.head = {"none"};
  if (last_.ask == "how_much" && last_.outputs.empty()) last_.outputs = {about({"size"})};
}

// After a figure on two dates, "the return" is that between them.
void Editor::span_two_turns(const Request& before) {
  const auto earlier = std::ranges::find_if(before.filters, is_period_filter);
  const auto later = std::ranges::find_if(last_.filters, is_period_filter);
  const auto is_change = [](const Meaning& part) { return part.is_any({"change", "total_return"}); };
  if (earlier == before.filters.end() || later == last_.filters.end() || earlier->text() == later->text() ||
      new_.outputs.size() != 1 || new_.outputs.at(0).find(is_change) == nullptr || !new_.filters.empty()) {
    return;
  }
  later->args.at(0).set(0, {"versus", {(*earlier)[0][0], (*later)[0][0]}});
}

}  // namespace fundqa::parse

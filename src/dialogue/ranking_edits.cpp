// A follow-up that ranks: what it keeps of the last ranking, and what gives way to it.
#include "base/text.h"
#include "dialogue/editor.h"
#include "dialogue/ellipsis.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {

void Editor::rank_by(const Meaning& figure) {
  last_.rankings.at(0).set(Request::figure, figure);
  Meaning& best = last_.rankings.at(0).args.at(Request::best);
  best.args.resize(2);
  // After the day of the high, "and the low?" is the day of the lowest.
  const Rollup rollup = figure.is("MEASURE") ? figure.mention->referents.at(0).field->rollup : Rollup::none;
  if (last_.ask == "when" && (rollup == Rollup::min || rollup == Rollup::max))
    best.set(0, {rollup == Rollup::min ? "asc" : "desc"});
  std::erase_if(last_.options, [](const Meaning& option) { return option.is("basis"); });
  std::erase_if(last_.outputs, is_figure_output);
}

// "And the bottom 3?" ranks by the same figure.
void Editor::keep_basis(Meaning& fresh) const {
  const Meaning best = fresh[Request::best];
  const Meaning& old = last_.rankings.at(0);
  const bool keeps_kind = best[1].is_any({"top", "count", "value"}) || old[Request::figure].given();
  fresh.set(Request::figure, old[Request::figure]);
  // After the cheapest, "the top 5" are the five cheapest.
  const bool asks_for_more =
      !old[Request::best][1].is("top") && !new_.has("same") && !old[Request::count].mention;
  const bool goes_on =
      best[1].is("top") && best[0].is("desc") && (old[Request::best][1].is("value") || asks_for_more);
  if (keeps_kind)
    fresh.set(Request::best,
              {"best",
               {goes_on ? old[Request::best][0] : best[0],
                old[Request::best][1].is("time") ? best[1] : old[Request::best][1], old[Request::best][2]}});
  if (!fresh[Request::count].given() && is_plural(fresh[Request::noun]) &&
      !fresh[Request::noun][1].is("one") && new_.ask.empty())
    fresh.set(Request::count, old[Request::count]);
}

// A ranking with no noun is of what was listed, or of the split.
void Editor::keep_noun(Meaning& fresh) {
  // After the largest holding of each fund, "the smallest" is a holding of each.
  if (!fresh[Request::noun].given() && !last_.splits.empty() && last_.rankings.size() == 1)
    fresh.set(Request::noun, last_.rankings.at(0)[Request::noun]);
  if (!fresh[Request::noun].given() || fresh[Request::noun].is("things"))
    fresh.set(Request::noun, last_.splits.empty() ? last_.head : Meaning{"none"});
  if (!last_.splits.empty() && !fresh[Request::noun].given()) last_.head = {"none"};
  if (!last_.splits.empty() && !fresh[Request::noun].given()) last_.lists_head = false;
}

void Editor::require_things_to_rank(const Meaning& fresh) const {
  // After a ranking, "the last one" may be the last of that.
  require(!fresh[Request::count].is("1") || (last_.rankings.empty() && last_.sorts.empty()));
  // "And the top 10?" is not of the few holdings that were in question, unless it points to them.
  const bool ranks_holdings = !is_label(listed_by(last_)) && !last_.head.is("GRAIN") &&
                              last_.splits.empty() && new_.splits.empty() && last_.ask != "when" &&
                              !fresh[Request::best][1].is("time");
  require(!ranks_holdings || pinned_ || points_back() || new_.head.is("things") || new_.ask == "which" ||
          std::ranges::none_of(last_.filters, names_holdings));
  // After one name's figure, "which one did better" is not its best day.
  require(new_.ask != "which" || !is_ones(fresh[Request::noun]) || !last_.splits.empty() ||
          last_.lists_head || !last_.rankings.empty() || !is_of_one_series(last_));
}

// After today's biggest gainer in percent, "the biggest loser" is today's, and in percent.
bool Editor::turn_ranked_move(const Meaning& fresh) {
  const Meaning& moved = fresh[Request::figure];
  Meaning* way = find_in(last_.filters, {"way"});
  if (!moved.is_any({"RISE", "FALL"}) || way == nullptr || last_.rankings.size() != 1 || points_back())
    return false;
  *way = {"way", {{moved.is("RISE") ? ">" : "<"}, moved}};
  if (fresh[Request::count].given()) last_.rankings.at(0).set(Request::count, fresh[Request::count]);
  return true;
}

// After a count, "the most of them" is the highest such count.
void Editor::rank_by_last_count() {
  if (!new_.has("them") || !is_label(new_.head) || new_.rankings.size() != 1 || !last_.splits.empty() ||
      last_.outputs.size() != 1 || !last_.outputs.at(0)[0].is("count"))
    return;
  Meaning& fresh = new_.rankings.at(0);
  if (fresh[Request::best][1].is("count") && !fresh[Request::figure].given())
    fresh.set(Request::figure, last_.outputs.at(0)[0]);
}

void Editor::edit_rankings() {
  if (new_.rankings.empty()) return;
  Meaning fresh = new_.rankings.at(0);
  // After the weight of the top 10, "the top 3" have one too.
  if (Meaning* call = find_in(last_.outputs, {"call"}); call != nullptr && (*call)[0].is("concentration") &&
                                                        fresh[Request::best].text() == "best(desc, top)" &&
                                                        fresh[Request::count].given() && !new_.head.given())
    return call->set(2, fresh[Request::count]);
  require_things_to_rank(fresh);
  if (turn_ranked_move(fresh)) return;
  const Meaning best = fresh[Request::best];
  const bool is_plural_noun = fresh[Request::noun].mention != nullptr && is_plural(fresh[Request::noun]);
  Meaning* statistic = find_in(last_.outputs, {"apply"});
  const bool is_bare = !fresh[Request::count].given() && !fresh[Request::noun].given() &&
                       last_.splits.empty() && new_.ask != "which" && new_.ask != "when";
  if (new_.has("add") && statistic != nullptr && !fresh[Request::figure].given() &&
      !fresh[Request::count].given() && best[1].is("value")) {
    const Meaning further{"apply", {{best[0].is("desc") ? "max" : "min"}, (*statistic)[1]}};
    return last_.outputs.push_back(about(further, last_.outputs.back()[1]));
  }

  if (is_bare && statistic != nullptr && last_.rankings.empty() && !fresh[Request::figure].given() &&
      !best[1].is("time")) {
    statistic->args.at(0) = {best[0].is("desc") ? "max" : "min"};
    return;
  }
  // After the average fee of each, the "cheapest" has the lowest average.
  if (statistic != nullptr && last_.splits.size() == 1 && !fresh[Request::figure].given() &&
      (best[2].is("called") || share_a_field(best[2], *statistic)))
    fresh.args.at(Request::best).args.resize(2);
  // After a list in order, "the top 2" are its first.
  if (last_.sorts.size() == 1 && !is_label(last_.sorts.at(0)[0]) && !fresh[Request::figure].given() &&
      best[1].is("top"))
    fresh.set(Request::figure, last_.sorts.at(0)[0]);
  if (!last_.rankings.empty() && !fresh[Request::figure].given() && !best[2].given() && !best[1].is("time")) {
    keep_basis(fresh);
  } else if (is_in_plain_table(last_.head)) {
    std::erase_if(last_.options, [](const Meaning& option) { return option.is("basis"); });
  }
  make_room_for(fresh);
  keep_noun(fresh);
  if (!fresh[Request::count].given() && !best[1].is("top") && !is_plural_noun)
    fresh.set(Request::count, {"1"});
  last_.sorts.clear();
  last_.rankings = {fresh};
}

// What the last request showed or split by gives way to a new ranking.
void Editor::make_room_for(const Meaning& fresh) {
  if (fresh[Request::figure].given() && last_.splits.empty()) std::erase_if(last_.outputs, is_figure_output);
  // The "drop" of "the biggest drop" said what was ranked.
  if (fresh[Request::figure].given() && !last_.rankings.empty() &&
      !last_.rankings.at(0)[Request::figure].given() && !new_.has("them"))
    std::erase_if(last_.filters,
                  [](const Meaning& filter) { return filter[0].is("move") && !filter[0][1].given(); });
  // After a count or an average of some things, "the biggest one" is one of them.
  const bool is_one_of_summed = (is_ones(fresh[Request::noun]) ||
                                 (fresh[Request::count].mention && !fresh[Request::noun].given() &&
                                  last_.head.is("ROWS") && last_.rankings.empty() && !last_.has("pinned"))) &&
                                new_.outputs.empty() &&
                                (last_.has("combined") || find_in(last_.outputs, {"apply"}) != nullptr);
  if (last_.splits.empty() && (is_one_of_summed || find_in(last_.outputs, {"count"}) != nullptr)) {
    last_.marks.erase("combined");
    std::erase_if(last_.outputs, is_figure_output);
    last_.lists_head = true;
  }
  // "Who is the tallest" asks for more than the columns that were shown.
  if (last_.head.is("ROWS") && is_in_plain_table(last_.head) && last_.splits.empty() &&
      new_.outputs.empty() && (new_.ask == "who" || new_.ask == "which")) {
    last_.lists_head = true;
    if (new_.ask == "who") std::erase_if(last_.outputs, std::not_fn(is_figure_output));
  }
  // "The biggest single expense" is no group's.
  if (fresh[Request::count].mention && fold(fresh[Request::count].mention->text) == "single")
    last_.splits.clear();
  // After a figure by month, the months are ranked.
  std::erase_if(last_.splits, [&](const Meaning& split) {
    return fresh[Request::noun].is("GRAIN") && split[0].is_any({"GRAIN", "ADVERB"}) &&
           split[0].value() == fresh[Request::noun].value();
  });
  // After a figure by architect name, the architects are ranked, and not within each name.
  std::erase_if(last_.splits, [&](const Meaning& split) {
    const Meaning& noun = fresh[Request::noun];
    if (!noun.is("ROWS") || !is_in_plain_table(noun) || !split[0].is("LABEL")) return false;
    const Referent& key = split[0].mention->referents.at(0);
    return key.dataset == noun.mention->referents.at(0).dataset &&
           contains(key.dataset->item, key.field->name);
  });
}

}  // namespace fundqa::parse

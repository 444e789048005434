// Each part of a follow-up takes the place of the last request's part of that kind, or stands beside it.
#include "base/text.h"
#include "dialogue/editor.h"
#include "dialogue/ellipsis.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

// Names that an answer gave, and that nobody typed.
bool is_pinned_list(const Meaning& filter) {
  const Meaning& name = filter[0][0];
  if (!name.is("NAME")) return false;
  const WordList& values = name.mention->referents.at(0).values;
  return values.size() > 1 && name.mention->text == join(values, ", ");
}

// "Payments that went out" said one kind twice.
void drop_later_kinds(std::vector<Meaning>& filters, std::vector<Meaning>::iterator from,
                      const Meaning& fresh) {
  const auto is_stale = [&](const Meaning& other) {
    return replaces(fresh, other[0]) && other[0][0].is("CONDITION");
  };
  if (fresh[0].is("CONDITION")) filters.erase(std::remove_if(from, filters.end(), is_stale), filters.end());
}

}  // namespace

void Editor::edit_filters() {
  std::vector<Meaning> added;
  for (Meaning filter : new_.filters) {
    Meaning& fresh = filter.args.at(0);
    if (!filter[1].given()) filter.set(1, last_.head);
    if (fresh[1][1].is("figure_of") && new_.has("it") && !last_.filters.empty() &&
        last_.filters.front()[0].is("is"))
      filter.set(2, last_.filters.front()[0]);
    if ((fresh.is("move") && !fresh[1].given() && edit_move(fresh)) || edit_span(fresh) ||
        edit_other_side(fresh))
      continue;
    name_figure_bounded(fresh);
    const auto is_replaced = [&](const Meaning& old) { return takes_place_of(fresh, old); };
    const auto old = std::ranges::find_if(last_.filters, is_replaced);
    const auto old_part = std::ranges::find_if(last_.part, is_replaced);
    if (old_part != last_.part.end() && (old == last_.filters.end() || !fresh.is("during"))) {
      *old_part = filter;
    } else if (old != last_.filters.end() && is_further_test(fresh, (*old)[0])) {
      old->set(0,
               fresh.is("test") ? Meaning{"and", {(*old)[0], fresh}} : Meaning{"both", {(*old)[0], fresh}});
    } else if (old != last_.filters.end()) {
      replace_filter(*old, fresh);
      drop_later_kinds(last_.filters, old + 1, fresh);
    } else if (!replace_in_figure(fresh)) {
      added.push_back(filter);
    }
  }
  last_.filters.insert(last_.filters.end(), added.begin(), added.end());
  if (new_.option("instead_of")[0].is_any({"is", "during"}) || (new_.has("either") && new_.has("same")))
    require(added.empty());
}

// What "it" has just been found to be stays.
bool Editor::takes_place_of(const Meaning& fresh, const Meaning& old) const {
  return replaces(fresh, old[0]) &&
         !(pinned_ && fresh.is("is") && &old == &last_.filters.back() && new_.has("of"));
}

// After a return over 5 years, "and over 3?" is no bound.
bool Editor::edit_span(const Meaning& fresh) {
  // Nor, after a stored 5 year return, is "over 3 years" one on a fund's age.
  const auto has_span = [](const Meaning& meaning) {
    const Meaning* figure = meaning.find("MEASURE");
    return figure != nullptr && has_digit(figure->mention->text);
  };
  require(!fresh.is("test") || !fresh[0].is("MEASURE") || fold(fresh[0].mention->text) != "years" ||
          (std::ranges::none_of(last_.rankings, has_span) && std::ranges::none_of(last_.outputs, has_span)));
  if (!fresh.is("test") || fresh[0].given() || !fresh[1][0].is(">") || !fresh[1][1].is("NUMBER") ||
      !new_.has("same"))
    return false;
  Meaning* span = find_in(last_.filters, {"trailing"});
  if (span == nullptr) span = find_in(last_.outputs, {"trailing"});
  if (span == nullptr || find_in(last_.filters, {"test"}) != nullptr) return false;
  require(is_digits(fresh[1][1].value()) && fresh[1][1].value().size() <= 2);
  span->set(0, fresh[1][1]);
  return true;
}

// After a beta or a correlation, "and with Birch?" names the other side.
bool Editor::edit_other_side(const Meaning& fresh) {
  Meaning* call = find_in(last_.outputs, {"call"});
  const Meaning* name = fresh.find("NAME");
  if (name == nullptr || call == nullptr || !(*call)[2].is("NAME")) return false;
  // Two names are a new pair.
  const auto own =
      std::ranges::find_if(last_.filters, [&](const Meaning& old) { return replaces(fresh, old[0]); });
  if (fresh[0].is("and") && fresh[0][0].is("NAME") && fresh[0][1].is("NAME") &&
      (*call)[0].is("return_corr") && own != last_.filters.end()) {
    own->set(0, {"is", {fresh[0][0]}});
    call->set(2, fresh[0][1]);
    return true;
  }
  const Meaning* dropped = new_.option("instead_of").find("NAME");
  const bool drops_it = dropped != nullptr && dropped->mention->referents.at(0).values ==
                                                  (*call)[2].mention->referents.at(0).values;
  if (!new_.has("against") && !fresh.is("role") && !drops_it) return false;
  call->set(2, *name);
  return true;
}

// "Only those under 300" are so by the one figure that was shown, and so is what is "higher than Birch".
void Editor::name_figure_bounded(Meaning& fresh) const {
  const auto is_test = [](const Meaning& filter) { return filter[0].is("test"); };
  const auto shown = std::ranges::find_if(last_.outputs, is_figure_output);
  if (fresh.is("test") && !fresh[0].given() && std::ranges::none_of(last_.filters, is_test) &&
      std::ranges::count_if(last_.outputs, is_figure_output) == 1 &&
      (((*shown)[0].is("MEASURE") && is_in_plain_table((*shown)[0])) ||
       (new_.ask == "whether" && new_.has("it"))))
    fresh.set(0, (*shown)[0]);
}

// "Which of them also row?" keeps what picked them.
bool Editor::is_further_test(const Meaning& fresh, const Meaning& old) const {
  const bool is_of_them = new_.has("them") && (new_.ask == "which" || new_.ask == "who" ||
                                               new_.ask == "whether" || new_.has_verb);
  return is_of_them && is_in_plain_table(last_.head) && fresh.name == old.name && !pinned_ &&
         (fresh.is("test") ? fresh[0].given() : fresh.is("is") && old[0].is("NAME"));
}

// "And red?" turns a test round; "which of those closed red" adds one.
bool Editor::edit_move(const Meaning& fresh) {
  Meaning* way = new_.has("them") || new_.has("only") ? nullptr : find_in(last_.filters, {"way"});
  if (way != nullptr) {
    // After the weight that rose, what "fell" is a weight.
    const Meaning moved = (*way)[1];
    *way = fresh[0];
    if (!fresh[0][1].given() && moved.is("MEASURE")) way->set(1, moved);
  }
  return way != nullptr || turn_extreme(fresh[0]) || asks_for_gain(fresh[0]);
}

// After what a holding is worth, "and the gain?" is its further figure.
bool Editor::asks_for_gain(const Meaning& way) {
  if (!way[1].is_any({"RISE", "FALL"}) || !is_held(*way[1].mention->referents.at(0).dataset) ||
      last_.lists_head || !last_.asks_for_figure() || !last_.rankings.empty() || new_.has("only") ||
      new_.has("them") || !new_.ask.empty() || new_.head.given() || !new_.outputs.empty() ||
      last_.outputs.at(0)[0].is("count") || is_plural(way[1]))
    return false;
  new_.outputs = {about(way[1])};
  return true;
}

// After "did Alder beat Birch?", "by how much?" is the gap between them.
void Editor::ask_for_gap() {
  const auto contest = std::ranges::find_if(last_.filters, [](const Meaning& filter) {
    return filter[0].is("test") && filter[0][1][1].is("figure_of");
  });
  if (contest == last_.filters.end()) return;
  const Meaning rival = (*contest)[0][1][1][0];
  require((*contest)[0][0].is("performance") && rival.is("NAME"));
  last_.filters.erase(contest);
  new_.outputs = {about({"call", {{"excess_return"}, {"level"}, rival}})};
  last_.ask = "how_much";
}

// After the biggest rise, "and fall?" is the biggest fall.
bool Editor::turn_extreme(const Meaning& way) {
  // After the biggest winner, "and loser?" is the biggest loser.
  if (last_.rankings.size() == 1 && way[1].is_any({"RISE", "FALL"}) && !new_.has("them") &&
      last_.rankings.at(0)[Request::figure].is_any({"RISE", "FALL"})) {
    last_.rankings.at(0).set(Request::figure, way[1]);
    return true;
  }
  Meaning* extreme = find_in(last_.outputs, {"apply"});
  const auto is_move = [](const Meaning& part) { return part.is_any({"change", "total_return"}); };
  if (extreme == nullptr || !(*extreme)[0].is("max") || extreme->find(is_move) == nullptr) return false;
  if (Meaning* fall = find_in(last_.outputs, {"falling"})) *fall = Meaning((*fall)[0]);
  if (way[0].is("<")) extreme->set(1, {"falling", {(*extreme)[1]}});
  return true;
}

bool Editor::replace_in_figure(const Meaning& fresh) {
  Meaning* where = find_in(last_.outputs, {"where"});
  if (where == nullptr) where = find_in(last_.options, {"where"});
  if (where == nullptr || !replaces(fresh, (*where)[1])) return false;
  where->args.at(1) = fresh;
  return true;
}

void Editor::replace_filter(Meaning& old, Meaning fresh) {
  // One fund's largest holdings are not another's.
  const auto is_other_list = [&](const Meaning& other) { return &other != &old && is_pinned_list(other); };
  require(!fresh.is("is") || std::ranges::none_of(last_.filters, is_other_list));
  const Meaning was = old[0];
  if (fresh.is("during")) {
    require(last_.option("basis").find("during") == nullptr);
    if (Meaning* shift = find_in(fresh, [](const Meaning& part) { return part.is("shift"); }))
      shift->set(2, was[0]);
    if (!fresh[1].given()) fresh.set(1, was[1]);
    keep_year(was);
  }
  if (fresh.is("test") && !fresh[0].given()) fresh.set(0, was[0]);
  // After all the Alder funds, "and Birch?" are all of those.
  if (was.is("is_any") && fresh.is("is") && fresh[0].is("NAME") && fresh[0].mention->referents.at(0).partial)
    fresh = {"is_any", {fresh[0], was[1]}};
  if (new_.has("either")) fresh = {"or", {was, fresh}};
  if ((new_.has("add") || new_.has("compare")) && fresh.name == was.name && fresh.is_any({"is", "during"}))
    fresh.set(0, {new_.has("add") ? "and" : "versus", {fresh[0], was[0]}});
  old.set(0, fresh);
  for (Meaning& other : last_.filters) {
    if (other[2].text() == was.text()) other.set(2, fresh);
  }
}

// "And Q3?" is of the year that was in question.
void Editor::keep_year(const Meaning& old) {
  const Meaning* dated =
      old.find([](const Meaning& part) { return part.is("PERIOD") && !part.mention->lacks_year; });
  const std::optional<CalendarUnit> from =
      dated != nullptr ? dated->mention->period.value_or(Period{}).from : std::nullopt;
  if (!from || !from->start) return;
  int year = year_of(*from->start);
  for (const Meaning* shift = &old[0]; shift->is("shift"); shift = &(*shift)[2]) {
    if ((*shift)[0].value() == "year") year += std::stoi((*shift)[1].name);
  }
  set_option({"year", {{std::to_string(year)}}});
}

void Editor::set_option(const Meaning& option) {
  std::erase_if(last_.options, [&](const Meaning& old) { return old.name == option.name; });
  last_.options.push_back(option);
}

void Editor::list_things() {
  // After the weight of the top 10, "what are they?" lists those ten.
  if (const Meaning* call = find_in(last_.outputs, {"call"});
      call != nullptr && (*call)[0].is("concentration")) {
    last_.head = {"item"};
    last_.rankings = {
        {"ranking", {{"best", {{"desc"}, {"top"}}}, (*call)[2], {"none"}, {"none"}, last_.head}}};
  }
  if (!last_.head.given() && std::ranges::all_of(last_.outputs, is_figure_output) && last_.rankings.empty() &&
      find_in(last_.filters, {"move", "streak"}) == nullptr)
    last_.head = {"things"};
  std::erase_if(last_.outputs, is_figure_output);
  last_.splits.clear();
  for (const char* mark : {"total", "sum", "combined", "share", "whole", "by_size", "amount"})
    last_.marks.erase(mark);
  std::ranges::copy(std::exchange(last_.part, {}), std::back_inserter(last_.filters));
  last_.lists_head = last_.head.given();
  last_.ask = "list";
}

void Editor::edit_head() {
  const bool is_bare = new_.outputs.empty() && new_.rankings.empty() && !new_.head.given();
  last_.related.insert(last_.related.end(), new_.related.begin(), new_.related.end());
  if (is_bare && new_.splits.empty() && !new_.has("trend") && !new_.has("share") &&
      (new_.ask == "list" || new_.ask == "which" || (new_.ask == "what" && new_.has("them"))))
    return list_things();
  if (asks_for_its_day()) {
    new_.outputs.clear();
    return ask_when();
  }
  if (new_.ask == "when") return ask_when();
  edit_question_word(is_bare);
  // "Only count the orders of May" limits the last figure.
  const bool has_figure = last_.asks_for_figure() && new_.outputs.empty();
  require(has_figure || !new_.has("of_figure"));
  if (!new_.head.given() || new_.head.is("things") || new_.has("of_figure")) return;
  if (new_.has("all") && !is_rows(new_.head) && new_.outputs.empty()) return lift(new_.head);
  replace_head();
}

void Editor::edit_question_word(bool is_bare) {
  if (is_bare && new_.ask == "how_much" && last_.ask == "whether") ask_for_gap();
  if (new_.has("listed") && last_.head.given() && new_.splits.empty() && !new_.outputs.empty()) {
    list_things();
    new_.marks.insert("add");
  }
  if (new_.ask == "where" && is_bare && is_in_plain_table(last_.head)) {
    last_.outputs.clear();
    last_.ask = "where";
  }
  if (is_bare && new_.ask == "what" && new_.has_verb && pinned_) last_.outputs.clear();
  if (new_.ask == "who" || (new_.ask == "whether" && !new_.has("compare")) ||
      (new_.ask == "how_much" && new_.outputs.empty())) {
    last_.ask = new_.ask;
    if (new_.ask != "who" || new_.rankings.empty()) last_.outputs.clear();
    if (new_.ask == "who" && new_.rankings.empty() && !new_.filters.empty()) last_.splits.clear();
    last_.lists_head = false;
  }
}

void Editor::drop_splits_of_head(bool was_count) {
  // After a count for each town, "list the Oxford ones" are no counts.
  if (was_count && new_.ask == "list" && new_.outputs.empty() && new_.rankings.empty() &&
      new_.head.is("ROWS"))
    last_.splits.clear();
  // After a figure by year, "which years" are those.
  std::erase_if(last_.splits, [&](const Meaning& split) {
    return new_.head.is("GRAIN") && split[0].value() == new_.head.value();
  });
}

void Editor::replace_head() {
  // "And trades?" counts them as the holdings were counted.
  Meaning* count = find_in(last_.outputs, {"count"});
  const bool recounts = count != nullptr && new_.outputs.empty() && new_.ask.empty() && new_.rankings.empty();
  if (recounts) count->set(0, new_.head);
  // "Only funds over 1bn" limits the last figure.
  if (!recounts && new_.has("only") && new_.head.is("ROWS") && new_.outputs.empty() &&
      !new_.filters.empty() && !last_.splits.empty() && last_.asks_for_figure())
    return;
  if (!recounts && new_.lists_head && !new_.has("add") && new_.rankings.empty()) last_.outputs.clear();
  drop_splits_of_head(count != nullptr);
  const bool is_related = last_.head.given() && last_.head.text() != new_.head.text() && points_back();
  if (is_related && new_.has("each") && new_.splits.empty()) {
    last_.splits = {{"split", {last_.head, {"each"}}}};
  } else if (is_related && !pinned_ && !last_.filters.empty()) {
    last_.related.push_back(last_.head);
  }
  if (is_related && !new_.has("add")) last_.sorts.clear();
  for (auto* meanings : {&last_.filters, &last_.outputs}) {
    for (Meaning& meaning : *meanings) {
      if (!is_related && meaning[1].text() == last_.head.text()) meaning.set(1, new_.head);
    }
  }
  for (Meaning& ranking : last_.rankings) {
    if (!is_related) ranking.set(Request::noun, new_.head);
  }
  last_.head = new_.head;
  last_.lists_head = new_.lists_head && !recounts;
}

bool Editor::asks_for_its_day() const {
  // After the best weekly return, that may be its week.
  const Meaning* per = last_.outputs.size() == 1 ? last_.outputs.at(0).find("per") : nullptr;
  const std::string grain = per != nullptr ? (*per)[1].value() : "day";
  const bool is_bare = (new_.ask == "what" || new_.ask == "which") && new_.filters.empty();
  return (new_.has("it") || new_.has("within") || is_bare) && new_.outputs.size() == 1 &&
         new_.rankings.empty() && last_.rankings.empty() &&
         (new_.outputs.at(0)[0].is("DATE") ||
          (new_.outputs.at(0)[0].is("GRAIN") &&
           contains(WordList{"day", grain}, new_.outputs.at(0)[0].value())));
}

// "When was that?" asks for the day of the highest or the lowest.
void Editor::ask_when() {
  last_.ask = "when";
  // A later figure is of the same thing too, and ranks nothing.
  if (new_.has("it") && !last_.rankings.empty() && new_.option("date").given()) last_.marks.insert("beside");
  const Meaning figure = last_.outputs.empty() ? Meaning{"none"} : last_.outputs.at(0)[0];
  last_.outputs.clear();
  if (last_.rankings.size() == 1 && !last_.rankings.at(0)[Request::figure].given() && figure.is("MEASURE"))
    last_.rankings.at(0).set(Request::figure, figure);
  if (!new_.rankings.empty() || !last_.rankings.empty() || !figure.given() || figure.is("count")) return;
  const bool is_extreme = figure.is("apply") && figure[0].is_any({"max", "min"});
  const Field* field = figure.is("MEASURE") ? figure.mention->referents.at(0).field : nullptr;
  require(is_extreme || (field != nullptr && (field->rollup == Rollup::max || field->rollup == Rollup::min)));
  const bool is_highest = is_extreme ? figure[0].is("max") : field->rollup == Rollup::max;
  last_.rankings = {{"ranking",
                     {{"best", {{is_highest ? "desc" : "asc"}, {"value"}}},
                      {"none"},
                      {"none"},
                      !is_extreme                                            ? figure
                      : figure[1].is("per") && figure[1][1].value() == "day" ? figure[1][0]
                                                                             : figure[1],
                      {"none"}}}};
}

void Editor::edit_outputs() {
  if (new_.outputs.empty()) return;
  const auto old = std::ranges::find_if(last_.outputs, is_figure_output);
  const Meaning was = old != last_.outputs.end() ? (*old)[0] : Meaning{"none"};
  std::vector<Meaning> outputs = new_.outputs;
  // After the average volume, "which day was highest?" had the highest volume.
  if (new_.rankings.size() == 1 && !new_.rankings.at(0)[Request::figure].given() &&
      outputs.at(0)[0].is("GRAIN") && new_.rankings.at(0)[Request::best][1].is("value") && was.is("apply") &&
      was[1].is("MEASURE") && last_.splits.empty())
    new_.rankings.at(0).set(Request::figure, was[1]);
  // After a figure for each month, "the average" is that of the months.
  if (outputs.at(0)[0].text() == "apply(avg)" && last_.splits.size() == 1 && new_.splits.empty() &&
      last_.splits.at(0)[0].is_any({"GRAIN", "ADVERB"}) && !was.is("count") && !new_.has("add") &&
      (!was.is("apply") || was[0].is("sum")))
    outputs.at(0).args.at(0).set(1, {"per", {{"none"}, std::exchange(last_.splits, {}).at(0)[0]}});
  for (Meaning& output : outputs) {
    complete(output.args.at(0), was);
    if (!output[1].given() && !output[0].is("count") && !is_label(last_.head)) output.set(1, last_.head);
  }
  std::erase_if(last_.options, [](const Meaning& option) { return option.is("currency"); });
  const Meaning& first = outputs.at(0)[0];
  const bool has_pronoun = new_.has("it") || new_.has("them");
  if (!last_.rankings.empty() && !has_pronoun && !new_.has("add") && outputs.size() == 1 &&
      first.is_any({"MEASURE", "varied", "call"}) && new_.ask.empty() && !last_.has("beside"))
    return rank_by(first);
  // "And the lowest total?" ranks again.
  if (last_.rankings.size() == 1 && !has_pronoun && !pinned_ && !new_.has("add") && outputs.size() == 1 &&
      new_.ask.empty() && first.is("apply") && first[0].is_any({"max", "min"}) && first[1].is("MEASURE") &&
      (is_in_plain_table(last_.head) || is_same_noun(first[1], last_.rankings.at(0)[Request::figure]))) {
    last_.rankings.at(0).set(Request::best, {"best", {{first[0].is("max") ? "desc" : "asc"}, {"value"}}});
    return rank_by(first[1]);
  }
  if (new_.has("add")) return add_outputs(outputs);
  replace_outputs(outputs, has_pronoun);
  if (!new_.has("share") && last_.marks.erase("share") > 0) {
    last_.filters.insert(last_.filters.end(), last_.part.begin(), last_.part.end());
    last_.part.clear();
  }
  if (contains(std::array{"when", "where", "who", "list"}, last_.ask) || new_.ask == "who" ||
      (last_.ask == "which" && !last_.lists_head && last_.rankings.empty()))
    last_.ask = new_.ask;
}

void Editor::add_outputs(const std::vector<Meaning>& outputs) {
  const Meaning& first = outputs.at(0)[0];
  // "With children?" after a count is no further column.
  if (last_.outputs.size() == 1 && last_.outputs.at(0)[0].is("count") && !grouped_by(last_).given() &&
      is_in_plain_table(first)) {
    require(new_.has("with") && outputs.size() == 1);
    return last_.filters.push_back(about({"some", {first}}, last_.head));
  }
  last_.outputs.insert(last_.outputs.end(), outputs.begin(), outputs.end());
}

void Editor::replace_outputs(std::vector<Meaning> outputs, bool has_pronoun) {
  const Meaning first = outputs.at(0)[0];
  const bool sums_up = first.is_any({"count", "apply"}) &&
                       (has_pronoun || first.text() == "count" || !first[0].given() || last_.splits.empty());
  // What was paid for a holding says nothing of its further figures.
  if (first.is("counted") && last_.ask == "how_much") last_.ask.clear();
  if (first.is_any({"counted", "worth"}) && std::ranges::any_of(last_.filters, names_holdings)) {
    for (const char* verb : {"paid", "paid_out", "bought", "lacks_figure"}) last_.marks.erase(verb);
  }
  const bool keeps_labels = !sums_up && !is_label(first) && !has_pronoun;
  if (sums_up && first.is("count") && !first[0].given()) count_listed(outputs.at(0).args.at(0));
  std::erase_if(last_.outputs,
                [&](const Meaning& output) { return !keeps_labels || is_figure_output(output); });
  last_.outputs.insert(last_.outputs.end(), outputs.begin(), outputs.end());
  if (sums_up || is_label(first)) {
    last_.lists_head = last_.lists_head && is_label(first) && !is_rows(last_.head) && has_pronoun;
    if ((has_pronoun || is_label(first)) && !new_.has("each")) last_.splits.clear();
    if (sums_up) last_.sorts.clear();
  }
}

// "How many is that?" counts what was listed.
void Editor::count_listed(Meaning& count) {
  const auto label = std::ranges::find_if_not(last_.outputs, is_figure_output);
  if (!last_.head.given() && label != last_.outputs.end()) last_.head = (*label)[0];
  if (last_.head.given()) count.set(0, last_.head);
  // What two funds both hold is listed once.
  const auto is_both = [](const Meaning& filter) { return filter[0].is("both"); };
  require(last_.head.given() || std::ranges::none_of(last_.filters, is_both));
}

// What a new figure leaves out is the old one's.
void Editor::complete(Meaning& fresh, const Meaning& was) const {
  const Meaning& measure = was.is_any({"apply"}) ? was[1] : was.is("change") ? was[0] : was;
  // After a count for each, "the average" is of those counts and of no column.
  require(!fresh.is("apply") || fresh[1].given() || !fresh[0].is("avg") || !was.is("count") ||
          last_.splits.empty());
  if (fresh.is("apply") && !fresh[1].given() && !was.is("count")) fresh.set(1, measure);
  if (fresh.is("apply") && fresh[1].is("per") && !fresh[1][0].given() && !was.is("count"))
    fresh.args.at(1).set(0, measure);
  // After "how many shares", "how many" are shares still.
  if (fresh.text() == "count" && was.is("counted") && !new_.head.given()) fresh = was;
  if (fresh.is("change") && !fresh[0].given()) fresh.set(0, measure);
  // After a beta, "their correlation" has the same other side.
  if (fresh.text() == "call(return_corr, level)" && was.is("call")) fresh.set(2, was[2]);
  if (fresh.is("indicator") && was.is("indicator") && !fresh[2].given() && !fresh[0].is("rsi"))
    fresh.set(2, was[2]);
  if (fresh.is("MEASURE") && was.is_any({"apply", "change"}) && new_.ask.empty() && !new_.has("it") &&
      !new_.has("them")) {
    const Meaning inner = fresh;
    fresh = was;
    const std::size_t slot = was.is("apply") ? 1 : 0;
    fresh.set(slot, was[slot].is("per") ? Meaning{"per", {inner, was[slot][1]}} : inner);
  }
}

void Editor::edit_splits() {
  // After the top holdings, the "sector split" is not the top of each sector.
  if (!new_.splits.empty() && new_.splits.at(0)[1].is("breakdown") && !last_.rankings.empty()) {
    require(!last_.rankings.at(0)[Request::count].given());
    last_.rankings.clear();
    std::tie(last_.head, last_.lists_head) = std::pair(Meaning{"none"}, false);
  }
  if (!new_.splits.empty()) {
    if (!new_.has("add")) last_.splits.clear();
    last_.splits.insert(last_.splits.end(), new_.splits.begin(), new_.splits.end());
  }
  // After one fund, "in every fund" leaves it.
  std::erase_if(last_.filters, [&](const Meaning& filter) {
    const Meaning& test = filter[0].is("role") ? filter[0][1] : filter[0];
    return test.is("is") && test[0].is("NAME") && !is_pinned_list(filter) && new_.filters.empty() &&
           new_.splits.size() == 1 && new_.splits[0][1].is("each") &&
           (!points_back() || new_.has("listed")) && test[0].mention->referents.at(0).values.size() == 1 &&
           share_a_field(new_.splits[0][0], test);
  });
  // After one year, "for every year" leaves it.
  std::erase_if(last_.filters, [&](const Meaning& filter) {
    const std::optional<Period> period =
        filter[0].is("during") && filter[0][0].mention ? filter[0][0].mention->period : std::nullopt;
    return period && period->is_single() && period->from && new_.filters.empty() && new_.splits.size() == 1 &&
           new_.splits[0][0].is("GRAIN") && parse_grain(new_.splits[0][0].value()) == period->from->grain;
  });
  if (new_.has("trend")) last_.splits = new_.splits;
}

void Editor::edit_options() {
  for (const Meaning& option : new_.options) {
    if (option.is("number")) {
      set_number(option[0]);
    } else if (option.is("basis") && !option[0].given()) {
      // "By percent" is the same figure in other terms.
      std::erase_if(last_.options, [](const Meaning& old) { return old.is("currency"); });
      last_.marks.insert("percent");
    } else if (option.is("basis") && !last_.rankings.empty()) {
      rank_by(option[0]);
    } else if (option.is("basis") && !last_.lists_head && !new_.has("sort")) {
      last_.outputs = {about(option[0])};
    } else if (!option.is_any({"instead_of", "others", "lift", "pointed", "that"})) {
      Meaning* varied = option.is("variant") ? find_in(last_.outputs, {"varied"}) : nullptr;
      if (option.is("variant") && varied == nullptr) varied = find_in(last_.rankings, {"varied"});
      if (option.is("variant") && varied == nullptr) varied = find_in(last_.options, {"varied"});
      if (varied != nullptr) *varied = Meaning((*varied)[0]);
      set_option(option);
    }
  }
}

// "Make it 5": the one number that the last question had.
void Editor::set_number(const Meaning& number) {
  std::vector<Meaning*> places;
  if (!last_.rankings.empty()) places.push_back(&last_.rankings.at(0).args.at(Request::count));
  if (Meaning* bound = find_in(last_.filters, {"bound"})) places.push_back(&bound->args.at(1));
  if (Meaning* indicator = find_in(last_.outputs, {"indicator"});
      indicator != nullptr && (*indicator)[2].given())
    places.push_back(&indicator->args.at(2));
  require(places.size() == 1 &&
          (last_.rankings.empty() ||
           (is_digits(number.value()) && number.value().size() < 5 && number.value() != "0")));
  *places[0] = number;
}

// "Those in total" are no longer listed.
void Editor::take_together() {
  // After a count of entries, "total?" is what they come to.
  const auto is_count = [](const Meaning& output) { return output[0].is("count"); };
  if (new_.outputs.empty() && new_.filters.empty() && last_.splits.empty() && !last_.filters.empty() &&
      (!is_in_plain_table(last_.head) ||
       (last_.head.is("ROWS") && !last_.head.mention->referents.at(0).dataset->default_measure.empty() &&
        last_.head.mention->referents.at(0).dataset->intents.empty() && new_.marks.size() == 1)))
    std::erase_if(last_.outputs, is_count);
  // After a figure for each year, it is that of all years.
  if (new_.has("total") && new_.outputs.empty() && new_.filters.empty() && new_.rankings.empty() &&
      last_.rankings.empty())
    last_.splits.clear();
  std::erase_if(last_.outputs, std::not_fn(is_figure_output));
  if (is_label(last_.head)) last_.head = {"none"};
  if (new_.has("total") && new_.has("them") && last_.outputs.empty() && !is_in_plain_table(last_.head))
    last_.marks.insert("sum");
  last_.lists_head = false;
}

// "As a share of the fund": what the last question picked out is the part.
void Editor::take_share() {
  last_.part = new_.part;
  // "How much of it" is no share of the number of holdings.
  if (new_.has("amount") && new_.outputs.empty())
    std::erase_if(last_.outputs, [](const Meaning& output) { return output[0].is("count"); });
  if (!last_.part.empty()) return;
  // What was spent on food is a part of all that was spent.
  const auto is_kind = [](const Meaning& filter) {
    return filter[0][0].is("CONDITION") &&
           filter[0][0].mention->referents.at(0).dataset->shape == TableShape::ledger;
  };
  const bool has_name =
      std::ranges::any_of(last_.filters, [](const Meaning& filter) { return filter[0][0].is("NAME"); });
  for (std::size_t at = last_.filters.size(); at-- > 0 && last_.splits.empty();) {
    const auto is_it = [&](const Meaning& whole) {
      return whole[0].text() == last_.filters.at(at)[0].text();
    };
    const bool is_whole = last_.has("pinned") && !last_.part.empty() &&
                          share_a_field(new_.option("pointed")[0], last_.filters.at(at)[0]);
    if (is_period_filter(last_.filters.at(at)) || is_whole || std::ranges::any_of(new_.filters, is_it) ||
        (has_name && is_kind(last_.filters.at(at))))
      continue;
    last_.part.push_back(last_.filters.at(at));
    last_.filters.erase(last_.filters.begin() + static_cast<std::ptrdiff_t>(at));
  }
  if (new_.outputs.empty() && (new_.head.given() || new_.has("whole"))) last_.outputs.clear();
}

}  // namespace fundqa::parse

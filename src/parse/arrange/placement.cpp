// Where a part cannot stand. Each test throws Misfit for words that look like one reading and mean another.
#include "base/text.h"
#include "match/mention_costs.h"
#include "parse/arrange/arranger.h"
#include "parse/traits.h"

namespace fundqa::parse {
namespace {

// Whether two sides, each and(some(noun), filter), test the same column of the same rows.
bool is_repeated(const Meaning& first, const Meaning& second) {
  const auto referent = [](const Meaning& meaning) {
    const Meaning* word =
        meaning.find([](const Meaning& part) { return part.mention && !part.mention->referents.empty(); });
    return word != nullptr ? word->mention->referents[0] : Referent{};
  };
  return first[0][0].is("ROWS") && second[0][0].is("ROWS") &&
         referent(first[0]).dataset == referent(second[0]).dataset &&
         referent(first[0]).dataset->shape == TableShape::rows &&
         referent(first[1]).field == referent(second[1]).field;
}

bool is_one_day(const Meaning& trailing) {
  return trailing[0].value() == "1" && trailing[1].value() == "day";
}

}  // namespace

// "The largest holding" ranks holdings.
bool Arranger::follows_bare_extreme() const {
  const Meaning& before = request_.outputs.empty() ? none : request_.outputs.back()[0];
  const Meaning& figure = before.is("where") ? before[0] : before;
  return after({"output"}) && figure.is("apply") && !figure[1].given() && figure[0].is_any({"max", "min"});
}

void Arranger::require_place_for_link(const Meaning& part) const {
  const std::string& kind = part[0].name;
  require(!follows_bare_extreme() || (kind != "verb" && !part[1].is("holds")));
  // In "how much rent have I paid", the rent is no verb.
  require(!after({"verb"}) || !verb_follows_how_much_);
  require((!last_.empty() || !request_.marks.empty() || !request_.options.empty()) && !after({"stop", "or"}));
  if (kind == "that")
    require(!request_.ask.empty() || request_.splits.empty() || !request_.outputs.empty() ||
            request_.lists_head || !after({"noun"}));
  // "Among issuers, who has the most" asks.
  require(kind != "that" || !after({"comma"}) || !request_.ask.empty() || !request_.outputs.empty());
  // In "which county is that in", it points.
  require(kind != "that" || !after({"do", "be"}));
  if (kind == "that")
    require(!after({"ask", "and", "that"}) || request_.head.given() || request_.has("them"));
}

void Arranger::require_place_for_mark(const Meaning& part) const {
  const std::string& mark = part[0].name;
  require(!part[1].is("opening") || after({"", "stop", "comma", "and"}));
  require(mark != "portfolio" || !after({"ask"}) || request_.ask != "which");
  // "Funds that hold all the bonds" asks more than that they hold one. In mid-sentence, "only" limits what
  // follows it, which takes a rule of its own.
  require((mark != "all" && mark != "only") || !has_ || !request_.lists_head);
  require(mark != "all" || !after({"verb"}) || last_content_ != "count");
  // So it does in "which are in all three", "which does only Alder hold" and "who sold all their Acme".
  require(mark != "all" || !request_.lists_head || !after({"be"}) || request_.ask != "which");
  require(mark != "only" || !request_.lists_head || request_.ask != "which" || !after({"do", "keep"}));
  require(mark != "all" || !after({"keep"}) || last_filter_ != "traded" || request_.ask.empty());
}

void Arranger::require_place_for_noun(const Meaning& part) const {
  // In "the biggest one day fall", the one goes with the day.
  require(!after({"rank_of", "of"}) || part[1].given() || !part[0].is("GRAIN") || !context_.is("things"));
  // "In one sector" tests each sector.
  require(!after({"noun"}) || part[1].given() || !context_.is("things") || !context_[1].is("one") ||
          request_.related.empty() || !part[0].mention || part[0].mention->referents.empty() ||
          part[0].mention->referents.at(0).dataset->shape == TableShape::rows);
  // "Which stocks have I bought" asks for no dates of purchase.
  require(request_.ask != "which" || !part[0].is("of") || !part[0][0].is("DATE") || !is_plural(part[0][1]));
  // "That person" opens no clause.
  require(!after({"that"}) || !part[0].is("things") || !part[0][1].is("person"));
  // "At least 20 funds" counts them.
  require(!after({"keep"}) || !follows_bare_bound_ || part[1].given());
  // In "how many inverse funds" the first word describes the second.
  require(!after({"output"}) || last_content_ != "count" || !request_.outputs.back()[0][0].is("LABEL") ||
          is_plural(request_.outputs.back()[0][0]) || part[1].given() ||
          !(part[0].is("ROWS") || (part[0].is("LABEL") && is_plural(part[0]))) || part[0].value() == "verb");
  // So it does in "list leveraged funds".
  require(!after({"noun"}) || last_content_ != "label" || part[1].given() || !part[0].is("ROWS") ||
          !request_.outputs.back()[0].is("LABEL") ||
          !request_.outputs.back()[0].mention->text.ends_with("ed"));
  // So it does in "for each customer gender" and "movie ratings".
  const bool follows_one = context_.is("ROWS") && !is_plural(context_) && after({"noun", "output"});
  require(part[1].given() ||
          !(follows_one && part[0].is("ROWS") && is_plural(part[0]) && part[0].value() != "verb"));
  require(part[1].given() || !after({"split"}) || !part[0].is("LABEL") || is_plural(part[0]) ||
          request_.outputs.empty());
  require(!part[1].is("own") || !after({"noun"}) || last_content_ != "label");
  // "Allergies and their types" are not the rows of the table that lists the allergies.
  require(!part[1].is("own") || !part[0].is("ROWS") || !context_.is("LABEL") ||
          context_.mention->referents.at(0).dataset != part[0].mention->referents.at(0).dataset);
  // "How many budget records" counts the records.
  require(!after({"output"}) || !request_.outputs.back()[0].is("counted") || !part[0].is("things") ||
          part[1].given());
  // In "has the most isolation" the noun is what ranks.
  require(part[1].given() || !is_label(part[0]) ||
          !((after({"rank"}) && has_) ||
            (after({"of"}) && !is_plural(part[0]) && request_.rankings.back()[Request::best][1].is("count") &&
             !request_.rankings.back()[Request::figure].given())));
  // "What did the fund sell" asks for no fund.
  require(!after({"do"}) || request_.ask != "what" || request_.head.given() || !request_.outputs.empty() ||
          !part[0].is("LABEL") || is_plural(part[0]) ||
          !part[0].mention->referents.at(0).dataset->snapshots ||
          part[0].mention->referents.at(0).field->name != part[0].mention->referents.at(0).dataset->subject);
  // "Which rooms are accessible" asks for no column.
  require(!after({"be"}) || !request_.lists_head || !request_.head.is("ROWS") || part[1].given() ||
          !part[0].is("LABEL") || is_plural(part[0]) || joined_);
  // "Books with the same author" holds rows against each other.
  require(last_mark_ != "same" || !request_.head.given() || !(has_ || in_clause_));
  // "Held by all funds" asks more than that some fund holds it.
  require(!part[2].is("all") || !has_ || !(request_.lists_head || is_label(context_)) || !is_label(part[0]) ||
          request_.asks_for_figure() || !request_.rankings.empty());
  // So does "works in all shops", though "in all" may ask for a total.
  require(last_mark_ != "total" || !after({"verb"}) || !request_.lists_head || !part[0].is("ROWS"));
  require(!part[2].is("all") || !(after({"verb"}) || request_.lists_head) || !is_rows(request_.head) ||
          !part[0].is("ROWS") || joined_);
  require(part[1].given() || !follows_bare_extreme());
}

void Arranger::require_place_for_extreme(bool follows_label, bool follows_preposition) const {
  // After what is asked for, "the highest price" ranks it.
  require(joined_ || (!follows_label && !request_.lists_head && !context_.given()));
  require(!asks_for_one());
  // So does it in "utility with the highest margin".
  require(!follows_preposition || !(after({"keep"}) || (last_mark_ == "portfolio" && last_.empty())) ||
          !request_.outputs.empty());
}

void Arranger::require_place_for(const Meaning& figure, bool follows_preposition) const {
  require(figure.find([](const Meaning& any) {
    return any.is("apply") && any[0].is("sum") && !any[1].given();
  }) == nullptr);
  const bool follows_label = last_content_ == "label" || (request_.lists_head && request_.outputs.empty());
  if (figure.is("apply") && figure[0].is_any({"max", "min"}))
    require_place_for_extreme(follows_label, follows_preposition);
  // Those that "cut their number of holdings" need have trimmed none.
  require(!after({"keep"}) || last_filter_ != "traded" || !figure.is("count") || !request_.asks_for_label());
  require(!after({"rank", "of"}) || !figure.is("where") || !figure[1][0].is("trailing") ||
          !is_one_day(figure[1][0]));
  // "Which holding" asks for a thing, and not for how much of it is held.
  require(!after({"ask"}) || request_.ask != "which" || !figure.is("MEASURE") || is_plural(figure) ||
          figure.mention->referents.at(0).field->concept_name != "position");
  require(!after({"rank_by"}) || follows_preposition);
  // In "the biggest increase in volume", that is what increased.
  const Meaning& ranked = after({"rank_by"}) ? request_.rankings.back()[Request::figure] : none;
  require(!ranked.is("change") || ranked[0].given() || !figure.is("MEASURE"));
  // Parts of the names of two columns, side by side, name a third that the table lacks.
  const Meaning& label = request_.outputs.empty() ? none : request_.outputs.back()[0];
  const auto is_part = [](const Meaning& word) { return word.mention && word.mention->cost > cost_of_stem; };
  require(!after({"noun"}) || last_content_ != "label" || follows_preposition || !is_part(label) ||
          !(is_part(figure) || label.is("DATE")));
  // In "100 or more shares" the bound is of that figure.
  require(!after({"keep"}) || !follows_bare_bound_ || follows_preposition || !figure.is("MEASURE"));
  // In "the cheapest mid cap fund", the figure describes the fund.
  require(!after({"rank"}) || follows_preposition || !figure.is("MEASURE") ||
          figure.mention->referents.at(0).field->formula ||
          !request_.rankings.back()[Request::best][2].given() || request_.head.given());
  // "How many bonds mature" counts no dates.
  require(!figure.is("count") || !figure[0].is("with") || !bare(figure[0]).is("DATE") ||
          is_plural(bare(figure[0])));
  require(last_mark_ != "breakdown" || !follows_preposition || !request_.asks_for_figure());
  require(joined_ || last_content_ == "label" || !request_.asks_for_figure() || sharing_);
  require(!(after({"have", "or"}) && follows_label && request_.rankings.empty()));
  // "Which storms caused deaths" asks for those that did, and not for every storm's.
  require(!after({"verb"}) || request_.ask != "which" || !request_.rankings.empty() || follows_preposition ||
          !figure.is("MEASURE"));
  // In "revenue and online cost" the filter is of the second figure alone.
  require(!(after({"keep"}) && filter_follows_and_ && has_figure()));
  require(!after({"have"}) || request_.outputs.empty() || !request_.head.given() ||
          !request_.rankings.empty());
}

// Of a bound that names no figure.
void Arranger::require_place_for_bound(const Meaning& test) const {
  // In "invested more than 500" the bound is of that figure.
  const bool follows_figure = after({"output"}) || (after({"be"}) && last_content_ == "output" && in_clause_);
  require(!follows_figure || !request_.outputs.back()[0].is("MEASURE"));
  // "Has more weight in Acme" holds nothing against that weight.
  require(!after({"have"}) || test[1][1].find("MEASURE") == nullptr);
  // In "down more than $500" it is of the fall.
  require(!after({"keep"}) || last_filter_ != "move" || request_.filters.empty() ||
          request_.filters.back()[0][1].given() ||
          request_.filters.back()[0][0][1].is_any({"RISE", "FALL"}) || test.find("PERCENT") != nullptr);
}

// Of is(value, the column that is named with it).
void Arranger::require_place_for_name(const Meaning& filter) const {
  const Meaning& value = filter[0];
  const Meaning& column = filter[1];
  // In "has the lowest TER" the last word is a figure, though it be a ticker too.
  require(!after({"rank"}) || !has_ || !value.is("NAME") ||
          !request_.rankings.back()[Request::best][1].is("value") ||
          request_.rankings.back()[Request::best][2].given() ||
          !names_security(value.mention->referents.at(0).field));
  if (!after({"ask"}) || (request_.ask != "which" && request_.ask != "what")) return;
  // "What sector is Acme in" asks for the sector.
  if (value.is("NAME") && column.is("LABEL") && column.mention->first < value.mention->first) {
    const auto holds_it = [&](const Referent& own) {
      return std::ranges::count(value.mention->referents, own.field, &Referent::field) > 0 ||
             !own.field->names.empty();
    };
    require(std::ranges::any_of(column.mention->referents, holds_it));
  }
  if (request_.ask != "which") return;
  // "Which three holdings" are so many, and the one of "which one yields" is no figure.
  require(!value.is("WHOLE") || (!is_plural(column) && value.value() != "1"));
  // "Which index" asks for one, though one of them be called Index.
  require(!value.is("NAME") || value.mention->referents.at(0).dataset->wide_columns.empty() ||
          fold(value.mention->text) != value.mention->text);
}

void Arranger::require_place_for_filter(const Meaning& part) const {
  // Only a follow-up opens with "or".
  require(!after({"or"}) || (last_content_.empty() && request_.has("same")));
  // "How many budgets are over 500" asks, and is no test of a column of budgets.
  require(!last_.empty() || !part[0].is("test") || !part[0][0].is("counted") ||
          !part[0][0][0].mention->referents.at(0).field->concept_name.empty());
  require(!part[0].is("only") || !last_.empty());
  // Only of things that are picked or counted does "have deaths" say that they have some.
  require(!part[1].is("of_amount") ||
          (request_.rankings.empty() && adds_up(*part[0][0].mention->referents.at(0).field) &&
           (request_.ask == "which" || last_content_ == "count") && request_.filters.empty()));
  // A figure "in both funds" is one for each.
  require(!part[0].is("both") || last_content_ != "output" || request_.head.given() ||
          request_.asks_for_label());
  if (part[0].is("is")) require_place_for_name(part[0]);
  // "Books under 5 and books over 50" need no "both".
  if (part[0].is("both") && part[0][2].given()) require(is_repeated(part[0][0], part[0][1]));
  require(!part[0].is("test") || !part[0][0].is("count") || context_.given() || !request_.splits.empty() ||
          !request_.marks.empty());
  if (part[0].is("test") && !part[0][0].given()) require_place_for_bound(part[0]);
  // "Excluding A and B" excludes both, which takes a rule of its own.
  require(!(after({"and", "comma"}) && last_filter_ == "not" && part[0].is_any({"is", "during"}) &&
            last_content_ == "keep"));
  require(!all_named_ || !part[0].is_any({"move", "test"}));
  // "At least 4 dividends" counts them, and "ranked 11 to 15" are places.
  require(!after({"keep"}) || !follows_bare_bound_ || !part[0].is("is") ||
          !part[0][0].is_any({"CONDITION", "NAME"}) || !is_plural(part[0][0]));
  require(!part[0].is("test") || last_mark_ != "rank");
  // "The biggest buys" are no holding's size.
  require(!follows_bare_extreme() || !part[0].is("traded"));
  // "The first 10 days" are not the last ten, nor is "the biggest one day fall" that of the last day.
  require(!after({"rank", "of"}) || !part[0][0].is("trailing") ||
          (!request_.rankings.back()[Request::best][1].is("time") && !is_one_day(part[0][0])));

  // "When did it last close below 5" asks for one day.
  require(request_.ask != "when" || !part[0].is("test") || !part[0][0].is("closing") ||
          !part[0][0][0].is("MEASURE"));
  // "Whose latest price is above 5" ranks nothing.
  require(!after({"rank", "of"}) || !part[0].is("test") || !part[0][0].is("MEASURE") ||
          !request_.rankings.back()[Request::best][1].is("time") ||
          request_.rankings.back()[Request::figure].given() || !request_.head.given());
}

void Arranger::require_place_for_split(const Meaning& part) const {
  // "The number of rooms for hotels that have more than 5" is that of each.
  require(!part[1].is("for") || (last_content_ == "count" && is_plural(part[0]) &&
                                 part[0].mention->referents.at(0).dataset->shape == TableShape::rows));
  // "The average month-end NAV" is not each month's average.
  require(!part[1].is("end") || !after({"output"}) || request_.outputs.back()[0].text() != "apply(avg)");
  // "Across the serum campaigns" takes them together.
  require(!part[1].is("across") || !part[0].is("with"));
  // "The median across positions" is one figure.
  const bool sums_up =
      !request_.outputs.empty() &&
      (is_sum(request_.outputs.back()) || request_.has("total") || request_.has("combined") ||
       (is_rows(part[0]) && request_.outputs.back()[0].is("apply")));
  require(!part[1].is("across") || !sums_up);
  // What "rose every quarter" did so in all of them.
  require(!part[2].is("every") || !contains(std::array{"move", "test", "traded"}, last_filter_));
  // So what was "held in every quarter", or "sold in every month", was so in all of them.
  const Meaning& asked = request_.outputs.empty() ? none : request_.outputs.back()[0];
  const bool picks =
      request_.asks_for_figure()
          ? asked.is("count") && (request_.says_held() || asked[0].is("LABEL") || request_.head.is("LABEL"))
          : request_.ask == "which";
  require(!part[2].is("every") || !picks || !request_.rankings.empty() ||
          !(request_.says_held() || request_.has_verb));
  // What is "in both funds" is in each of them.
  require(!part[2].is("both") ||
          (!request_.rankings.empty() && request_.rankings[0][Request::figure].given()) ||
          (request_.asks_for_figure() && (!request_.outputs.back()[0].is("count") || !request_.has_verb)));
}

// In "which peak has the most isolation" the noun is meant as a figure, even if its column holds text.
bool Arranger::names_amount(const Meaning& noun, bool follows_preposition) const {
  if (!noun.is("LABEL") || is_plural(noun) || !context_.given() || !(has_ || follows_preposition))
    return false;
  const Referent& column = noun.mention->referents.at(0);
  return column.field->concept_name.empty() && column.field->name != column.dataset->subject &&
         (column.dataset->loaded || column.dataset->relationships.empty());
}

void Arranger::require_countable(const Meaning& best, const Meaning& figure, const Meaning& noun) const {
  // To have "the most students" is to have many.
  require(!after({"have", "verb"}) || !best[1].is("count") || best[2].given() || !is_rows(noun));
  // "The most quarters" are many, and not the fourth.
  require(!best[1].is("count") || !figure.is("MEASURE") || !is_plural(figure) ||
          figure.mention->referents.at(0).field->role == Role::measure ||
          !parse_grain(figure.mention->referents.at(0).field->name));
  // "The most land" is an amount, and no count of lands.
  const Meaning& counted = figure[0].is("of") ? figure[0][0] : figure[0];
  require(!figure.is("count") || !counted.is_any({"LABEL", "DATE"}) || is_plural(counted));
}

void Arranger::require_place_for_ranking(const Meaning& noun, bool is_of) const {
  // "The ETF with the earliest launch" is no date.
  require(!is_of || !noun.is("DATE") || !after({"keep"}) || request_.head.given() ||
          !request_.outputs.empty() || !request_.ask.empty() ||
          !noun.mention->referents.at(0).dataset->lists_things());
  // "Everything but the top 10" leaves them out.
  require(!after({"but"}) || request_.has("same"));
}

}  // namespace fundqa::parse

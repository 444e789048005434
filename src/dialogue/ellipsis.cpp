#include "dialogue/ellipsis.h"

#include "base/text.h"
#include "dialogue/editor.h"
#include "language/lexicon.h"
#include "parse/translate/binder.h"

namespace fundqa {
namespace {

using namespace parse;

// "How much tax have I paid?"
bool asks_what_was_paid(const Request& request) {
  return request.ask == "how_much" && request.has("paid_out") && request.outputs.size() == 1 &&
         request.filters.empty() && !request.head.given() && request.splits.empty() &&
         request.rankings.empty();
}

// Whether a request has too few parts to stand by itself.
bool is_fragment(const Request& request) {
  const std::size_t parts = request.outputs.size() + request.filters.size() + request.splits.size() +
                            request.rankings.size() + request.part.size();
  // "For the Green party?" asks for nothing.
  const bool is_kind = request.head.is("ROWS") && request.filters.size() == 1 && request.splits.empty() &&
                       request.marks.empty();
  if ((is_in_plain_table(request.head) || is_kind) && !request.lists_head && request.ask.empty() &&
      request.outputs.empty() && request.rankings.empty() && !request.has("details"))
    return true;
  if (request.head.given())
    return (request.has("only") && request.outputs.empty()) || (request.has("share") && parts == 0) ||
           (request.has("all") && parts == 0 && !request.lists_head);
  if (request.outputs.size() == 1 && request.outputs.at(0)[0].text() == "count")
    return request.filters.size() <= 1 || !request.has_verb;
  if (request.has("trend") && request.outputs.empty()) return true;
  if (request.outputs.empty() && request.rankings.empty())
    return (request.ask.empty() && !request.has("perform") && (parts <= 1 || request.filters.size() < 2) &&
            !(request.has("compare") && parts > 1)) ||
           parts == 0;
  if (parts > 1 || (request.has("portfolio") && !request.ask.empty()) || asks_what_was_paid(request))
    return false;
  if (!request.rankings.empty())
    return !request.rankings.at(0)[Request::figure].given() || request.ask == "which";
  const Meaning& figure = request.outputs.at(0)[0];
  return !(figure.is("apply") && figure[1].given()) && !(is_label(figure) && is_plural(figure));
}

// "Total value?"
bool is_bare_total(const Request& request) {
  return request.ask.empty() && request.outputs.size() == 1 && is_sum(request.outputs.at(0)) &&
         !request.head.given() && request.filters.empty() && request.splits.empty() && request.marks.empty();
}

bool is_subject(const Meaning& noun) {
  const Referent& named = noun.mention->referents.at(0);
  return named.field != nullptr && named.field->name == named.dataset->subject;
}

// "Which are below the average?"
bool is_bare_average(const Request& request) {
  const Meaning& test = request.filters.size() == 1 ? request.filters.at(0)[0] : request.head;
  return test.is("test") && !test[0].given() && test[1][1].text() == "average";
}

bool is_bare_bound(const Request& request) {
  if (request.filters.size() != 1 || !request.rankings.empty() || !request.splits.empty() ||
      request.asks_for_figure() || !request.related.empty())
    return false;
  const Meaning& test = request.filters.at(0)[0];
  return test.is("test") &&
         (!test[0].given() || test[0].text() == "count" || (test[0].is("apply") && !test[0][1].given())) &&
         (test[1].find("NUMBER") != nullptr || is_digits(test[1][1].name));
}

// "Names and phones?", "What are the names?"
bool is_bare_columns(const Request& request) {
  const auto is_column = [&](const Meaning& output) {
    const Meaning& what = output[0];
    const bool is_vague =
        (what.is_any({"name_of", "id_of"}) && !what[0].given()) || (what.mention && what.mention->generic);
    return is_vague ||
           (what.mention && (request.ask.empty() || request.outputs.size() > 1 || !is_plural(what)));
  };
  return !request.outputs.empty() && std::ranges::all_of(request.outputs, is_column) &&
         !request.head.given() && request.filters.empty() && request.splits.empty() &&
         request.rankings.empty() && !request.has("distinct") && !request.has("all");
}

// "Which has the most?", "Which town has the highest average?"
bool is_bare_ranking(const Request& request) {
  if (request.rankings.size() != 1 || !request.filters.empty() || !request.splits.empty() ||
      !request.related.empty() || request.has("add") || request.asks_for_figure() ||
      request.option("basis").given())
    return false;
  const Meaning& best = request.rankings.at(0)[Request::best];
  const Meaning& figure = request.rankings.at(0)[Request::figure];
  return best[1].is_any({"count", "value", "size"}) &&
         (figure.given() ? figure.is("apply") && !figure[1].given() : !best[2].given());
}

// "What is the average price?"
bool is_bare_statistic(const Request& request) {
  const auto is_statistic = [](const Meaning& output) {
    return output[0].is("apply") && output[0][1].is("MEASURE");
  };
  return !request.outputs.empty() && std::ranges::all_of(request.outputs, is_statistic) &&
         !request.head.given() && request.filters.empty() && request.splits.empty() &&
         request.rankings.empty() && request.marks.empty() && request.options.empty();
}

// "Gilt funds?"
bool is_bare_kind(const Request& request) {
  return request.ask.empty() && request.head.is("ROWS") && request.filters.size() == 1 &&
         request.filters.at(0)[0].is("is") && request.outputs.empty() && request.rankings.empty() &&
         request.splits.empty() && request.related.empty() && request.marks.empty();
}

// "Average buy price?", "How many trades?", "Change since March?": a figure with no question word, no verb
// and no name. A total is more often meant of all.
bool is_lone_figure(const Request& request) {
  if (!request.ask.empty() || request.outputs.size() != 1 || !request.splits.empty() ||
      !request.rankings.empty())
    return false;
  const Meaning& figure = request.outputs.at(0)[0];
  const auto is_kind = [](const Meaning& filter) { return filter[0][0].is("CONDITION"); };
  if (figure.is("change"))
    return !figure[0].given() && !request.head.given() &&
           std::ranges::all_of(request.filters, is_period_filter);
  if (figure.is("count"))
    return figure[0].is_any({"ROWS", "LABEL"}) && request.filters.empty() && request.marks.empty() &&
           !request.has_verb && !is_in_plain_table(figure[0]) && !is_subject(figure[0]);
  return figure.is("apply") && !figure[0].is("sum") && !request.head.given() &&
         std::ranges::all_of(request.filters, is_kind) &&
         std::ranges::includes(std::set<std::string>{"acts", "paid", "paid_out"}, request.marks);
}

// "The largest sector"
bool picks_one_group(const Request& request) {
  return request.rankings.size() == 1 && !request.rankings.at(0)[Request::count].mention &&
         request.head.is("LABEL") && !is_plural(request.head) &&
         !names_security(request.head.mention->referents.at(0).field) && request.splits.empty();
}

// One ranking, with nothing to pick, split or show beside it.
bool is_lone_ranking(const Request& request) {
  return request.rankings.size() == 1 && request.filters.empty() && request.splits.empty() &&
         !request.asks_for_figure() && !request.option("basis").given();
}

// "Which fund holds the most?": of the security that was in question.
bool lacks_security(const Request& request) {
  if (!is_lone_ranking(request)) return false;
  const Meaning& ranked = listed_by(request);
  return ranked.is("LABEL") && ranked.mention->referents.at(0).field->concept_name == "fund" &&
         request.rankings.at(0)[Request::best][1].is("count") &&
         !request.rankings.at(0)[Request::figure].given();
}

bool picks_by_name(const Meaning& filter) {
  return filter[0].is_any({"is", "is_any", "role"}) && filter[0].find("NAME") != nullptr;
}

bool is_of_security(const Request& request) {
  const auto has_security = [](const Meaning& meaning) {
    const Meaning* name = meaning.find("NAME");
    return name != nullptr && names_security(name->mention->referents.at(0).field);
  };
  return std::ranges::any_of(request.filters, has_security) ||
         std::ranges::any_of(request.outputs, has_security);
}

// "Lowest in 2023?", "Biggest gain?"
bool lacks_series(const Request& request) {
  const auto ranks_names = [](const Meaning& ranking) {
    return ranking[Request::best][1].is_any({"performance", "top"}) || ranking[Request::count].given() ||
           ranking[Request::figure].is_any({"RISE", "FALL"});
  };
  return request.ask.empty() && !request.head.given() && request.splits.empty() &&
         !request.asks_for_label() && request.marks.size() == request.marks.count("ever") &&
         std::ranges::all_of(request.filters, is_period_filter) &&
         std::ranges::none_of(request.rankings, ranks_names);
}

// "Which month was highest?", "Worst day?"
bool ranks_periods(const Request& request) {
  return is_lone_ranking(request) && listed_by(request).is("GRAIN") &&
         !request.rankings.at(0)[Request::figure].given() && request.marks.empty() &&
         !request.rankings.at(0)[Request::best][1].is("time");
}

// Whether the last question showed or ranked those same periods.
bool is_of_periods(const Request& request, const Request& last) {
  const auto is_grain = [&](const Meaning& part) {
    return part.is_any({"GRAIN", "ADVERB"}) && part.value() == listed_by(request).value();
  };
  const auto has_grain = [&](const Meaning& meaning) { return meaning.find(is_grain) != nullptr; };
  return is_grain(last.head) || std::ranges::any_of(last.splits, has_grain) ||
         std::ranges::any_of(last.outputs, has_grain);
}

// "What is the total loss?"
bool is_total_of_moves(const Request& request) {
  return request.outputs.size() == 1 && is_sum(request.outputs.at(0)) &&
         request.outputs.at(0)[0][1].is_any({"RISE", "FALL"}) && !request.head.given() &&
         request.filters.empty() && request.splits.empty();
}

// Whether it lists or counts some things, and so leaves their total to be asked.
bool picks_without_total(const Request& request) {
  const auto is_amount = [](const Meaning& output) {
    return is_figure_output(output) && !output[0].is_any({"count", "units"});
  };
  if (std::ranges::any_of(request.outputs, is_amount) || request.ask == "how_much" || request.has("total") ||
      request.has("share") || !request.splits.empty())
    return false;
  return request.rankings.empty() ? !request.filters.empty()
                                  : request.rankings.at(0)[Request::count].mention && !is_label(request.head);
}

bool speaks_of_ones(const Request& request) {
  return is_ones(request.head) || std::ranges::any_of(request.related, is_ones);
}

// "Which ticker had the most?"
bool ranks_by_count(const Request& request) {
  if (!is_lone_ranking(request) || !listed_by(request).is("LABEL")) return false;
  const Meaning& figure = request.rankings.at(0)[Request::figure];
  return !is_in_plain_table(listed_by(request)) &&
         request.rankings.at(0)[Request::best].text() == "best(desc, count)" &&
         (!figure.given() || figure.text() == "count");
}

// "Which stocks?"
bool is_bare_which(const Request& request) {
  return request.ask == "which" && request.head.is("ROWS") && !is_in_plain_table(request.head) &&
         !request.has_verb && request.outputs.empty() && request.filters.empty() &&
         request.rankings.empty() && request.splits.empty();
}

// "Which were founded before 1900?"
bool lacks_noun(const Request& request) {
  return (request.ask == "which" || request.ask == "who") &&
         (!request.head.given() || request.head.is("things")) && request.outputs.empty() &&
         request.splits.empty();
}

// "What is the average amount?", "The highest price?"
bool is_bare_statistic_of_amount(const Request& request) {
  return is_bare_statistic(request) && !request.outputs.at(0)[0][0].is("sum") &&
         !is_in_plain_table(request.outputs.at(0)[0][1]);
}

// "Which were over 500?", "Which is the biggest position?"
bool asks_which_is(const Request& request) {
  const bool ranks_rows = is_lone_ranking(request) && request.head.is("ROWS") && !is_plural(request.head) &&
                          !is_in_plain_table(request.head) && !request.has("firm") &&
                          !request.has("portfolio");
  return request.has("which_is") && (ranks_rows || (lacks_noun(request) && request.rankings.empty()));
}

// "Which merchants?", "Name the companies"
bool asks_for_names(const Request& request) {
  const Meaning& noun = listed_by(request);
  if (!noun.is("LABEL") || !is_plural(noun) || is_in_plain_table(noun)) return false;
  const Field* field = noun.mention->referents.at(0).field;
  const bool names_rows = names_security(field) || field->concept_name == "description";
  return (request.ask == "which" || (request.ask == "list" && names_rows)) && !request.has_verb &&
         request.outputs.size() == 1 && request.filters.empty() && request.rankings.empty() &&
         request.splits.empty() && request.marks.empty();
}

// "Which years were negative?"
bool tests_periods(const Request& request) {
  const auto is_test = [](const Meaning& filter) { return filter[0].is_any({"move", "test"}); };
  return request.ask == "which" &&
         (request.outputs.empty() ? request.head : request.outputs.at(0)[0]).is("GRAIN") &&
         !request.filters.empty() && std::ranges::all_of(request.filters, is_test) &&
         request.rankings.empty() && request.splits.empty();
}

// "Without Birch, what is the total?"
bool leaves_some_out(const Request& request) {
  const auto is_denial = [](const Meaning& filter) { return filter[0].is("not") && filter[0][0].is("is"); };
  return !request.filters.empty() && std::ranges::all_of(request.filters, is_denial) &&
         !request.head.given() && request.splits.empty() && !request.has("portfolio");
}

// "When was the first purchase?", "What price did I sell at?"
bool lacks_what_was_traded(const Request& request) {
  if (request.filters.size() != 1 || request.head.given() || !request.splits.empty()) return false;
  const Meaning& kind = request.filters.at(0)[0][0];
  const Condition* side = kind.is("CONDITION") ? kind.mention->referents.at(0).condition : nullptr;
  const Meaning& figure = request.outputs.size() == 1 ? request.outputs.at(0)[0] : request.head;
  const bool asks_price =
      figure.is("MEASURE") && figure.mention->referents.at(0).field->concept_name == "price";
  return side != nullptr && contains(std::array{"buy", "sell"}, side->concept_name) &&
         (request.ask == "when" || asks_price);
}

// "What were the scores?"
bool asks_for_one_column(const Request& request) {
  return (request.ask == "what" || request.ask == "who") && request.outputs.size() == 1 &&
         request.outputs.at(0)[0].is("LABEL") && is_in_plain_table(request.outputs.at(0)[0]) &&
         request.filters.empty() && request.splits.empty() && request.rankings.empty() &&
         request.related.empty() && request.marks.empty() && !request.head.is("ROWS");
}

// "Total value?" after the average fee of one firm's funds, or after the group with the most rows.
bool is_figure_of_group(const Request& last) {
  if (picks_one_group(last) || (last.rankings.size() == 1 && last.head.is("LABEL") && !is_plural(last.head) &&
                                last.rankings.at(0)[Request::figure].is("count")))
    return !is_in_plain_table(last.head);
  const Meaning& figure = last.outputs.size() == 1 ? last.outputs.at(0)[0] : last.head;
  return figure.is("apply") && figure[0].is("avg") && last.splits.empty() && last.rankings.empty() &&
         std::ranges::any_of(last.filters, picks_by_name);
}

// "Biggest loser?"
bool ranks_bare_move(const Request& request) {
  return is_lone_ranking(request) && !request.head.given() && request.options.empty() &&
         request.rankings.at(0)[Request::figure].is_any({"RISE", "FALL"});
}

bool ranks_what_moved(const Request& last) {
  return last.rankings.size() == 1 && last.filters.size() == 1 && last.filters.at(0)[0].is("move");
}

// "Which paid the most?"
bool ranks_payers(const Request& request) {
  return is_lone_ranking(request) && request.has("paid") && !request.head.given() && request.outputs.empty();
}

bool is_split_once(const Request& last) { return last.splits.size() == 1 && last.rankings.empty(); }

bool is_of_one_thing(const Request& last) {
  return is_of_security(last) || (!last.rankings.empty() && !is_plural(last.head));
}

bool is_figure_of_names(const Request& last) {
  return last.outputs.size() == 1 && last.outputs.at(0).find("NAME") != nullptr;
}

bool has_subject(const Request& last) {
  return std::ranges::any_of(last.filters, picks_by_name) || picks_one_group(last);
}

bool is_of_group(const Request& last) { return has_subject(last) && !is_of_security(last); }

// By more than a period.
bool picks_several(const Request& last) {
  return !std::ranges::all_of(last.filters, is_period_filter) && !is_in_plain_table(listed_by(last)) &&
         !is_of_one_series(last);
}

bool lists_some_rows(const Request& last) {
  return picks_without_total(last) && picks_several(last) && last.rankings.empty();
}

bool sums_up_some_rows(const Request& last) {
  return picks_several(last) && !last.lists_head && !last.asks_for_label() && last.rankings.empty() &&
         last.splits.empty() && !is_of_security(last);
}

bool counts_some_rows(const Request& last) {
  return !last.filters.empty() && last.rankings.empty() && last.splits.empty() && last.outputs.size() == 1 &&
         last.outputs.at(0)[0].is("count") && !is_of_security(last);
}

bool lists_what_moved(const Request& last) {
  return last.lists_head && last.filters.size() == 1 && last.filters.at(0)[0].is("move");
}

// After a question about the things of an ordinary table.
bool goes_on_from_list(const Request& request, const Request& last) {
  const Meaning& listed = listed_by(last);
  if (!is_in_plain_table(listed)) return false;
  const Dataset* table = (last.head.is("ROWS") ? last.head : listed).mention->referents.at(0).dataset;
  if (speaks_of_ones(request)) return true;
  if (is_bare_statistic(request)) {
    const auto is_of_table = [&](const Meaning& output) {
      return std::ranges::count(output[0][1].mention->referents, table, &Referent::dataset) > 0;
    };
    const bool picks_some = last.rankings.empty()
                                ? !last.filters.empty()
                                : last.rankings.at(0)[Request::count].given() && is_plural(last.head);
    return last.head.is("ROWS") && last.splits.empty() && picks_some && table->intents.empty() &&
           std::ranges::all_of(request.outputs, is_of_table);
  }
  if (lacks_noun(request))
    return request.ask == "which" ||
           (listed.is("ROWS") && lists_people(*table) && !last.asks_for_figure() && request.filters.empty());
  const auto is_theirs = [&](const Meaning& output) {
    return !output[0].mention ||
           std::ranges::count(output[0].mention->referents, table, &Referent::dataset) > 0;
  };
  const bool picked_some = !last.filters.empty() && last.splits.empty() && !last.asks_for_figure();
  return (is_bare_columns(request) || (picked_some && asks_for_one_column(request))) &&
         std::ranges::all_of(request.outputs, is_theirs);
}

// A question that could stand alone, and the kind of question after which it does not.
struct Fragment {
  bool (*is)(const Request&);
  bool (*follows)(const Request&);
};

constexpr std::array fragments = {
    Fragment{lacks_security, is_of_security},        Fragment{is_of_the_one, is_of_one_thing},
    Fragment{is_bare_which, is_figure_of_names},     Fragment{is_lone_figure, has_subject},
    Fragment{asks_what_was_paid, has_subject},       Fragment{is_bare_statistic_of_amount, lists_some_rows},
    Fragment{asks_which_is, lists_some_rows},        Fragment{asks_for_names, sums_up_some_rows},
    Fragment{tests_periods, is_of_one_series},       Fragment{ranks_by_count, counts_some_rows},
    Fragment{is_total_of_moves, lists_what_moved},   Fragment{leaves_some_out, is_of_group},
    Fragment{ranks_payers, is_split_once},           Fragment{ranks_bare_move, ranks_what_moved},
    Fragment{lacks_what_was_traded, is_of_security}, Fragment{is_bare_total, is_figure_of_group},
    Fragment{is_bare_total, picks_without_total}};

}  // namespace

bool is_ones(const Meaning& noun) { return noun.is("things") && noun[1].is_any({"one", "ones"}); }

bool is_of_the_one(const Request& request) {
  return request.head.is("ROWS") && !is_plural(request.head) && !is_in_plain_table(request.head) &&
         request.outputs.size() == 1 && request.outputs.at(0)[0].is_any({"size", "MEASURE"}) &&
         request.filters.empty() && request.rankings.empty() && request.splits.empty() &&
         request.marks.empty();
}

bool is_of_one_series(const Request& request) {
  return std::ranges::any_of(request.filters, [](const Meaning& filter) {
    return filter[0][0].is("NAME") && is_series(*filter[0][0].mention->referents.at(0).dataset);
  });
}

bool is_in_plain_table(const Meaning& noun) {
  if (noun.is_any({"of", "name_of", "counted"})) return is_in_plain_table(noun[0]);
  return noun.mention && !noun.mention->referents.empty() &&
         noun.mention->referents.at(0).dataset->shape == TableShape::rows;
}

bool is_same_noun(const Meaning& a, const Meaning& b) {
  if (!a.mention || !b.mention) return a.text() == b.text();
  const auto is_shared = [&](const Referent& own) {
    return std::ranges::any_of(b.mention->referents, [&](const Referent& other) {
      return own.dataset == other.dataset && own.field == other.field;
    });
  };
  return std::ranges::any_of(a.mention->referents, is_shared) ||
         stem_key(tokenize(a.mention->text)) == stem_key(tokenize(b.mention->text));
}

const Meaning& listed_by(const Request& request) {
  if (!request.head.given() && request.splits.size() == 1 && request.splits.at(0)[0].is("ROWS") &&
      !request.asks_for_figure() && request.rankings.empty())
    return request.splits.at(0)[0];
  const Meaning& label = request.outputs.size() == 1 ? request.outputs.at(0)[0] : request.head;
  if (!label.is("LABEL")) return request.head;
  // A list of their names is one of the things themselves.
  const Referent& column = label.mention->referents.at(0);
  const bool names_rows = contains(column.dataset->item, column.field->name) ||
                          column.field->role == Role::identifier || label.mention->generic;
  return request.head.given() && (names_rows || request.lists_head) ? request.head : label;
}

const Meaning& grouped_by(const Request& request) {
  const auto is_total = [](const Meaning& output) { return output[0].is_any({"count", "apply"}); };
  const Meaning& none = request.option("");
  if (std::ranges::count_if(request.outputs, is_figure_output) != 1 || !request.rankings.empty()) return none;
  if (request.splits.size() == 1) return request.splits.at(0)[0];
  if (!request.splits.empty() || std::ranges::none_of(request.outputs, is_total) ||
      !(request.asks_for_label() || request.lists_head))
    return none;
  return request.head.given() ? request.head
                              : (*std::ranges::find_if_not(request.outputs, is_figure_output))[0];
}

bool is_of_groups(const Request& request, const Request& last) {
  const Meaning& groups = grouped_by(last);
  const Meaning& noun =
      request.head.given() || request.outputs.empty() ? request.head : request.outputs.at(0)[0];
  return (is_bare_bound(request) || is_bare_ranking(request)) && is_in_plain_table(groups) &&
         std::ranges::all_of(request.outputs,
                             [&](const Meaning& output) { return is_same_noun(output[0], groups); }) &&
         (!noun.given() || noun.is("things") || is_same_noun(noun, groups));
}

bool is_of_last_average(const Request& request, const Request& last) {
  return is_bare_average(request) && last.outputs.size() == 1 && last.outputs.at(0)[0].is("apply") &&
         last.outputs.at(0)[0][0].is("avg") && last.splits.empty() &&
         is_in_plain_table(last.outputs.at(0)[0][1]);
}

bool is_of_other_kind(const Request& request, const Request& last) {
  const auto is_replaced = [&](const Meaning& old) { return replaces(request.filters.at(0)[0], old[0]); };
  return is_bare_kind(request) && last.asks_for_figure() && !last.lists_head &&
         is_same_noun(request.head, last.head) && std::ranges::any_of(last.filters, is_replaced);
}

bool may_go_on(const Request& request) {
  const auto is_it = [&](const Fragment& fragment) { return fragment.is(request); };
  return std::ranges::any_of(fragments, is_it) || asks_for_one_column(request) || is_bare_kind(request) ||
         ranks_periods(request) || is_bare_bound(request) || is_bare_columns(request) ||
         lacks_noun(request) || is_bare_ranking(request) || speaks_of_ones(request) ||
         is_bare_average(request) || is_bare_statistic(request) || lacks_series(request);
}

bool goes_on(const Request& request, const Request& last) {
  const auto follows = [&](const Fragment& fragment) {
    return fragment.is(request) && fragment.follows(last);
  };
  if (std::ranges::any_of(fragments, follows)) return true;
  if (is_bare_total(request)) return false;
  if (ranks_periods(request))
    return is_of_periods(request, last) || is_of_one_series(last) ||
           (request.rankings.at(0)[Request::best][1].is("value") &&
            std::ranges::any_of(last.filters, picks_by_name));
  if (lacks_series(request) && is_of_one_series(last)) return true;
  if (is_of_groups(request, last) || is_of_last_average(request, last) || is_of_other_kind(request, last))
    return true;
  return goes_on_from_list(request, last);
}

bool is_elliptical(const Request& request) {
  // "Overall" goes back on the last turn only where the question has nothing of its own to be overall of.
  if (request.option("lift")[0].is("overall") && !request.option("pointed").given())
    return !request.head.given() && request.filters.empty() && request.splits.empty() &&
           request.rankings.empty();
  const auto has_option = [&](const char* name) { return request.option(name).given(); };
  const auto is_marked = [&](const char* mark) { return request.has(mark); };
  const bool is_whole = !request.ask.empty() && request.head.given() &&
                        (!request.outputs.empty() || !request.rankings.empty()) && !request.filters.empty();
  const bool asks_total = request.outputs.size() == 1 && request.outputs.at(0)[0].is_any({"count", "apply"});
  const bool is_for_each = request.has("each") && request.splits.empty() &&
                           (asks_total || request.ask == "who" || !request.head.given()) &&
                           !request.lists_head && (request.filters.empty() || !request.head.given());
  const bool shifts =
      std::ranges::any_of(request.filters, [](const Meaning& filter) { return filter[0][0].is("shift"); });
  if (std::ranges::any_of(std::array{"it", "them", "then", "others", "both_turns"}, is_marked) || shifts ||
      is_for_each || request.holds_against_answer() ||
      std::ranges::any_of(std::array{"instead_of", "others", "lift", "pointed", "number"}, has_option)) {
    return true;
  }
  // "In which year?", "Over how many payments?"
  if (request.has("within") && request.filters.empty() && request.rankings.empty() && !request.has_verb)
    return true;
  if (std::ranges::any_of(std::array{"same", "add"}, is_marked) ||
      (request.has("only") && !request.head.given()))
    return !is_whole || request.has("add");
  // "Which one is up the most?" and "how does Birch compare?" name no other.
  const auto is_name = [](const Meaning& filter) { return filter.find("NAME") != nullptr; };
  if (is_ones(request.head) && request.ask == "which" && std::ranges::none_of(request.filters, is_name))
    return true;
  if (request.has("compare") && request.outputs.empty() && request.filters.size() == 1 &&
      request.filters.at(0)[0][0].is("NAME") && !request.head.given() && request.splits.empty())
    return true;
  if (request.head.is("things") &&
      std::max(request.filters.size() + request.rankings.size(), request.related.size()) == 1)
    return request.ask != "list" || request.has("only");
  return is_fragment(request);
}

}  // namespace fundqa

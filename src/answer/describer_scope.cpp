// Words for whole steps: which rows they are about, and what they give.
#include <algorithm>

#include "answer/describer.h"
#include "base/text.h"

namespace fundqa {

struct Describer::Conditions {
  std::vector<std::string> who;
  std::vector<std::string> periods;
  std::vector<std::string> others;
};

std::string spaced(std::vector<std::string> parts) {
  std::erase(parts, "");
  return join(parts, " ");
}

void Describer::add_condition(Conditions& conditions, const Expr& condition, std::size_t step) const {
  if (condition.is_call("during") && plays(condition.args[0], step, &Dataset::time)) {
    return conditions.periods.push_back(period_words(condition, step));
  }
  const auto is_text = [](const Expr& choice) { return choice.kind == Expr::Kind::string; };
  const bool names_subjects = (condition.is_call("=") || condition.is_call("in")) && conditions.who.empty() &&
                              plays(condition.args[0], step, &Dataset::subject) &&
                              std::all_of(condition.args.begin() + 1, condition.args.end(), is_text);
  if (names_subjects) {
    for (std::size_t at = 1; at < condition.args.size(); ++at)
      conditions.who.push_back(condition.args[at].text);
  } else {
    const std::string said = condition_words(condition, step);
    conditions.others.push_back(condition.is_call("or") ? "(" + said + ")" : said);
  }
}

// What goes without saying in the plan: the snapshot's date, and that no subject was named.
std::string Describer::table_scope(std::size_t table_step, std::size_t step) const {
  const Query& query = checked_.queries()[table_step];
  if (query.dataset == nullptr) return {};
  std::vector<std::string> parts;
  const Field* subject = query.dataset->field(query.dataset->subject);
  bool mentioned = subject == nullptr || !query.dataset->series.empty() || !query.grouped;
  for (std::optional<std::size_t> at = step; at && !mentioned;
       at = find_step(checked_.queries()[*at].from, *at)) {
    Step copy = step_at(*at);
    for (const Expr* expr : expressions_of(copy)) {
      mentioned = mentioned || expr->any([&](const Expr& part) { return part == Expr::name(subject->name); });
    }
  }
  if (!mentioned)
    parts.push_back(book_.say("scope.all", {book_.plural(subject->wording.in(book_.language()))}));
  const auto is_newest = [](const Term& test) { return test.has(Term::Kind::newest); };
  if (evidence_ != nullptr && std::ranges::any_of(query.where, is_newest)) {
    const DateRange& days = evidence_->steps[table_step].days;
    if (days.last && days.first == days.last)
      parts.push_back(book_.say("scope.as_of", {book_.day(*days.last)}));
  }
  return spaced(parts);
}

Describer::Setting Describer::setting(std::size_t step) const {
  std::vector<std::size_t> chain = {step};
  while (const std::optional<std::size_t> source =
             find_step(checked_.queries()[chain.front()].from, chain.front())) {
    chain.insert(chain.begin(), *source);
  }
  Conditions conditions;
  std::vector<std::string> cuts;
  for (const std::size_t at : chain) {
    const Step& part = step_at(at);
    for (const Expr& condition : part.where) add_condition(conditions, condition, at);
    for (const Expr& condition : part.having)
      add_condition(conditions, with_outputs_in_place(condition, at), at);
    if (at != step && part.limit && !part.order.empty()) {
      cuts.push_back(
          book_.say("scope.top", {book_.count(*part.limit), result_words(part.order[0].expr, at)}));
    }
  }
  Setting setting{conditions.who, {}, {}};
  const auto is_per_row = [](const Term* aggregate) {
    return aggregate->text != "count" && aggregate->text != "sum" && aggregate->is_numeric();
  };
  if (chain.size() > 1 && std::ranges::any_of(checked_.queries()[step].aggregates(), is_per_row)) {
    const std::size_t source = chain[chain.size() - 2];
    std::vector<std::string> keys;
    for (const Output& key : step_at(source).by) {
      if (!plays(key.expr, source, &Dataset::series)) keys.push_back(words(key.expr, source));
    }
    if (!keys.empty()) setting.before_who = book_.say("scope.per", {book_.list(keys)});
  }
  const std::string tests =
      conditions.others.empty() ? "" : book_.say("scope.where", {book_.list(conditions.others)});
  setting.after_who =
      spaced({book_.list(conditions.periods), tests, spaced(cuts), table_scope(chain.front(), step)});
  return setting;
}

std::string Describer::scope(std::size_t step) const {
  const Setting parts = setting(step);
  return spaced({parts.before_who, parts.who.empty() ? "" : book_.say("scope.who", {book_.list(parts.who)}),
                 parts.after_who});
}

std::string Describer::source_noun(std::size_t step) const {
  const Query& query = checked_.queries()[step];
  if (const std::optional<std::size_t> source = find_step(query.from, step)) return result_noun(*source);
  const std::string label = query.dataset == nullptr ? "" : query.dataset->wording.in(book_.language());
  return label.empty() ? book_.say("noun.rows") : label;
}

std::string Describer::result_noun(std::size_t step) const {
  const Step& own = step_at(step);
  if (own.by.empty()) return source_noun(step);
  const std::size_t first = own.by.size() > 1 && plays(own.by[0].expr, step, &Dataset::series) ? 1 : 0;
  if (own.by.size() > first + 1) return book_.say("noun.rows");
  const std::string form = "noun." + checked_.queries()[step].columns[first].term.calendar;
  return book_.has(form) ? book_.say(form) : book_.plural(column_words(first, step));
}

std::string Describer::summary(std::size_t step) const {
  const Step& own = step_at(step);
  std::vector<std::string> keys;
  std::vector<std::string> figures;
  for (const Output& key : own.by) keys.push_back(words(key.expr, step));
  for (const Output& output : own.select) figures.push_back(words(output.expr, step));
  if (own.each_row || figures.empty()) return book_.say("plan.figures", {result_noun(step), scope(step)});
  if (keys.empty()) return book_.say("plan.figures", {book_.list(figures), scope(step)});
  return book_.say("plan.by", {book_.list(figures), book_.list(keys), scope(step)});
}

}  // namespace fundqa

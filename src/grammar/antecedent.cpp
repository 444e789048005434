#include "grammar/antecedent.h"

namespace fundqa::grammar {

void narrow_to_results(Request& request, const Turn& turn, const Draft& draft, const Context& context) {
  const bool one = draft.pointer == Draft::Pointer::it;
  if (request.rows && context.dataset.item.empty()) context.unsure();
  const Key key = request.rows ? Key{Expr::name(context.dataset.item.front()), {}} : request.asked.front();
  const auto column = std::ranges::find(turn.columns, output_name({key.expr, {}}));
  std::span<const std::vector<Cell>> rows = turn.first_rows;
  const std::size_t place = draft.pointing_word.ordinal && draft.pointing_word.number.size() < 4
                                ? std::stoul(draft.pointing_word.number)
                                : 0;
  const bool known = place > 0 ? place <= rows.size() && request.splits.empty()
                     : one     ? turn.row_count == 1
                               : rows.size() == turn.row_count;
  if (column == turn.columns.end() || !known || turn.first_rows.empty())
    context.unread(draft.pointing_word.text);

  if (place > 0) rows = rows.subspan(place - 1, 1);
  Selection found{key.expr, {}};
  const Field* field = context.field_of(key.expr);
  for (const std::vector<Cell>& row : rows) {
    const Cell& cell = row.at(static_cast<std::size_t>(column - turn.columns.begin()));
    if (!cell) context.unsure();
    found.choices.push_back(
        {*cell, {field != nullptr && field->is_numeric() ? Expr::number(*cell) : Expr::string(*cell)}});
  }
  Request narrowed;
  narrowed.dataset = request.dataset;
  narrowed.time = request.time;
  narrowed.figures = request.figures;
  narrowed.periods = request.periods;
  // "How many holdings does it have" is about the thing itself; "and its P&L" keeps the same filters.
  if (draft.fragment || !one || request.rows || key.is_time()) {
    narrowed.selections = request.selections;
    std::erase_if(narrowed.selections, [&](const Selection& old) {
      return old.key == key.expr || old.mode > Selection::Mode::without;
    });
  }
  if (key.is_time()) {
    const std::optional<Grain> grain = parse_grain(key.expr.text);
    const std::string& label = found.choices[0].label;
    const std::optional<Date> day = parse_date(grain == Grain::year ? label + "-01-01" : label);
    if (!one || !grain || !day) context.unsure();
    narrowed.periods = {Period::of(*grain, *day)};
  } else {
    narrowed.selections.push_back(std::move(found));
  }
  request = std::move(narrowed);
}

void move_to_dataset(Request& request, const Draft& draft, const Context& context) {
  const Dataset* from = context.catalog.find(request.dataset);
  const bool only_counts =
      std::ranges::all_of(request.figures, [](const Expr& figure) { return figure.is_call("count"); });
  const bool has_own_figures = !draft.request.figures.empty();
  if (from == nullptr || !(draft.names_rows || has_own_figures) || !request.tests.empty() ||
      !request.memberships.empty() ||
      !(only_counts || has_own_figures || draft.pointer == Draft::Pointer::it)) {
    context.unsure();
  }
  const auto move = [&](Expr& key) {
    const Field* old = key.qualifier.empty() ? from->field(key.text) : nullptr;
    const auto twin = std::ranges::find_if(context.dataset.fields, [&](const Field& field) {
      return old != nullptr && field.wording.label == old->wording.label;
    });
    if (twin == context.dataset.fields.end()) context.unsure();
    key = Expr::name(twin->name);
  };
  for (Key& key : request.asked) move(key.expr);
  for (Key& key : request.splits) move(key.expr);
  for (Selection& selection : request.selections) {
    move(selection.key);
    const auto names = context.dataset.names.find(selection.key.text);
    for (Selection::Choice& choice : selection.choices) {
      if (names == context.dataset.names.end() || !names->second.contains(choice.label)) continue;
      choice.values.clear();
      for (const std::string& value : names->second.at(choice.label))
        choice.values.push_back(Expr::string(value));
    }
  }
  if (!only_counts) request.figures.clear();
  request.dataset = context.dataset.name;
  request.time = context.dataset.time;
}

}  // namespace fundqa::grammar

// Whether an answer lists rows, and with which columns.
#include "parse/write/plan_writer.h"

namespace fundqa::parse {
namespace {

// The column that says whom a bank's row is with; or empty.
std::string payee_of(const Dataset& dataset) {
  const Field* payee = dataset.field_of_concept("description");
  return payee != nullptr && dataset.shape == TableShape::ledger && dataset.item.empty() ? payee->name : "";
}

}  // namespace

// A plain number in a list of things, such as an age, is not added up unasked.
bool PlanWriter::is_figure_of_row(const Expr& figure) const {
  const Field* field = words_.field_of(figure);
  return is_per_row(figure) || (base_.shape == TableShape::rows && field != nullptr && !field->formula &&
                                field->concept_name.empty() && base_.lists_things());
}

bool PlanWriter::lists_rows() const {
  const auto is_bare_figure = [&](const Expr& figure) { return is_bare(figure); };
  if (totals_ || words_.tests_items || !tests_.empty() || stage_ ||
      !std::ranges::all_of(figures_, is_bare_figure) ||
      !std::ranges::all_of(sorts_, is_bare_figure, &Ordering::expr) || (ranking_ && !is_bare(ranking_->by))) {
    return false;
  }
  if (head_groups_rows() && !head_is(Unit::Kind::key))
    return head_is(Unit::Kind::rows) && lists_rows_beneath_head();
  if (ranking_ && head_is_own_rows()) return !ranks_items();
  // The county with the most wins, in a list of teams, has those of all its teams.
  const Field* ranked = ranking_ ? words_.field_of(ranking_->by) : nullptr;
  if (ranked != nullptr && adds_up(*ranked) && request_.rankings.at(0)[Request::figure].is("counted") &&
      head_ && head_->kind == Unit::Kind::key && !contains(base_.item, head_->field->name))
    return false;
  if (ranking_)
    return splits_.empty() && !ranking_->by_time && ranking_->limit == 1 && is_figure_of_row(ranking_->by);
  return figures_.empty() ? lists_labels_of_rows() : lists_figures_of_rows();
}

// The head is of a table that the rows refer to.
bool PlanWriter::lists_rows_beneath_head() const {
  // "Which plant makes the heaviest part" ranks parts, and adds up no weights.
  if (ranking_) {
    const Meaning& ranked = request_.rankings.at(0)[Request::noun];
    if (base_.shape == TableShape::rows && ranked.is("ROWS") && words_.home_of(ranked) == &base_) return true;
  }
  const auto orders_rows = [&](const Ordering& sort) { return is_per_row(sort.expr); };
  return figures_.empty() &&
         (std::ranges::count(labels_, "", &Expr::qualifier) > 0 || std::ranges::any_of(sorts_, orders_rows));
}

bool PlanWriter::lists_labels_of_rows() const {
  const bool of_rows = head_is_own_rows();
  if (labels_.empty()) return of_rows && lists_head_;
  const auto is_other_column = [&](const Ordering& sort) {
    const Field* field = words_.field_of(sort.expr);
    return field != nullptr && !contains(labels_, sort.expr) &&
           (of_rows || is_figure_of_row(sort.expr) || field->role != Role::measure);
  };
  return std::ranges::any_of(sorts_, is_other_column) ||
         (of_rows && !request_.has("distinct") && (lists_head_ || base_.lists_things()));
}

bool PlanWriter::names_one_thing() const {
  return std::ranges::any_of(base_.fields, [&](const Field& field) {
    return (field.role == Role::identifier || contains(base_.item, field.name) ||
            (base_.lists_things() && (names_security(&field) || field.name == base_.subject))) &&
           is_pinned(field.name);
  });
}

bool PlanWriter::lists_figures_of_rows() const {
  const bool of_rows = head_is_own_rows();
  if (request_.has("distinct") || (!splits_.empty() && !(of_rows && lists_head_))) return false;
  if (of_rows && (lists_head_ || !labels_.empty())) return true;
  const bool is_plural_figure = std::ranges::any_of(request_.outputs, [](const Meaning& output) {
    return output[0].is("MEASURE") && is_plural(output[0]);
  });
  const auto is_formula = [&](const Expr& figure) {
    return words_.field_of(figure) != nullptr && words_.field_of(figure)->formula;
  };
  if (of_rows && is_plural_figure && std::ranges::none_of(figures_, is_formula) &&
      base_.shape == TableShape::rows && base_.default_measure.empty() && request_.ask != "how_much")
    return true;
  // All the holdings in one currency have one rate.
  if (figures_.size() == 1 && labels_.empty() && words_.field_of(figures_.at(0)) != nullptr &&
      words_.field_of(figures_.at(0))->concept_name == "fx_rate" && is_held(base_))
    return false;
  return std::ranges::any_of(figures_, [&](const Expr& figure) { return is_figure_of_row(figure); }) &&
         !request_.has("combined") &&
         (!names_one_thing() || !labels_.empty() ||
          (base_.shape == TableShape::rows && base_.lists_things()));
}

void PlanWriter::show(const std::string& field, std::vector<Expr>& columns) {
  if (base_.field(field) != nullptr) add_once(columns, words_.readable(words_.column(base_, field)).expr);
}

// All the columns of a narrow table; of a wide one, those that tell most.
void PlanWriter::show_other_fields(std::vector<Expr>& columns) {
  constexpr std::ptrdiff_t narrow = 14;
  constexpr std::array telling_concepts = {"quantity", "price", "amount",     "gross_amount",
                                           "weight",   "fee",   "description"};
  const bool all = request_.has("details") || std::ranges::count_if(base_.fields, [](const Field& field) {
                                                return !field.formula;
                                              }) <= narrow;
  for (const Field& field : base_.fields) {
    const bool telling = field.name == base_.size_measure || field.name == base_.default_measure ||
                         field.priority >= telling_priority ||
                         (base_.intents.empty() && contains(telling_concepts, field.concept_name));
    const bool is_own_id =
        field.name == base_.row_id && (base_.loaded || (!request_.has("details") && base_.lists_things()));
    const bool is_wide = std::ranges::count(base_.wide_columns, field.name, &WideColumn::field) > 0;
    const bool shows_one = is_pinned(base_.series);  // of a wide series, which then has one figure
    if (!field.formula && (shows_one ? !is_wide : !base_.is_unpivoted(field)) && (all ? !is_own_id : telling))
      show(field.name, columns);
  }
}

// Each row goes by its name, its subject and its date, and shows what was tested.
void PlanWriter::show_whole_rows(std::vector<Expr>& columns) {
  if (!labels_.empty() && labels_.at(0).text == base_.row_id) add_once(columns, labels_.at(0));
  for (const std::string& name : base_.item) show(name, columns);
  if (base_.shape == TableShape::rows) {
    for (const Expr& name : words_.names_of(base_)) add_once(columns, name);
  }
  if (lists_head_ && head_ && head_->kind == Unit::Kind::key) add_once(columns, head_->expr);
  for (const Expr& label : labels_) add_once(columns, label);
  show(base_.subject, columns);
  if (ranking_) show(payee_of(base_), columns);
  if (!base_.snapshots || (ranking_ && ranking_->by_time)) show(base_.time, columns);
  for (const Expr& figure : figures_) add_once(columns, figure);
  for (const Expr& figure : words_.shown) {
    if (is_bare(figure)) add_once(columns, figure.is_call("abs") ? figure.args.at(0) : figure);
  }
  const bool only_ranked =
      figures_.empty() ||
      (ranking_ && figures_.size() == 1 && base_.shape == TableShape::rows && base_.default_measure.empty());
  if (!only_ranked || !labels_.empty() || !splits_.empty()) return;
  show_other_fields(columns);
  show_names_tied(columns);
}

void PlanWriter::show_names_tied(std::vector<Expr>& columns) {
  // Rows that only tie others together go by the names of those.
  for (const Relationship& link : base_.relationships) {
    if (link.to_one && base_.shape == TableShape::rows && base_.item.empty() &&
        contains(columns, Expr::name(link.field)))
      add_once(columns, words_.by_name(words_.column(base_, link.field)).expr);
  }
}

void PlanWriter::require_list_is_meant() {
  const bool names_rows = base_.lists_things() && std::ranges::any_of(labels_, [&](const Expr& label) {
                            return label.qualifier.empty() && contains(base_.item, label.text);
                          });
  require(!request_.has("distinct") || labels_.empty() || sorts_.empty() || ranking_ || names_rows);
  require(!request_.has("total") ||
          (request_.ask != "how_much" && (figures_.size() < 2 || lists_head_ || ranking_)));
  // The portfolio has one figure, and not each holding's.
  require(!request_.has("portfolio") || head_ || !labels_.empty() || ranking_ || !step_.where.empty() ||
          figures_.size() != 1 ||
          is_plural(request_.outputs.empty() ? request_.head : request_.outputs.at(0)[0]));
  // "Who runs it" and "what does it make" ask for more than its own row, and "the CPA" for one figure.
  const bool asks_for_object = request_.ask == "what" && request_.has("acts") && request_.outputs.empty() &&
                               !request_.head.given() && base_.shape == TableShape::rows &&
                               base_.lists_things();
  require((request_.ask != "who" && !asks_for_object) || request_.asks_for_label() || !names_one_thing());
  const Field* only =
      figures_.size() == 1 && request_.outputs.size() == 1 ? words_.field_of(figures_.at(0)) : nullptr;
  require(only == nullptr || only->kind != MeasureKind::ratio || head_ || ranking_ || !step_.where.empty() ||
          request_.ask != "what" || is_plural(request_.outputs.at(0)[0]));
}

void PlanWriter::write_rows() {
  require_list_is_meant();
  std::vector<Expr> columns = splits_;
  if ((lists_head_ && !head_groups_rows()) ||
      (labels_.empty() && !(head_ && base_.lists_things() && !figures_.empty() && !ranking_)))
    show_whole_rows(columns);
  if (lists_head_ && head_ && head_->kind == Unit::Kind::key) add_once(columns, head_->expr);
  for (const Expr& label : labels_) add_once(columns, label);
  if (lists_head_ && head_ && head_->kind == Unit::Kind::rows && head_->dataset != &base_) {
    for (const Expr& key : words_.keys_of(*head_)) add_once(columns, key);
  }
  for (const Expr& figure : figures_) add_once(columns, figure);
  // A list of the name that was typed is no answer.
  const auto pins_it = [&](const Expr& test) {
    return test.is_call("=") && test.args.at(0) == columns.at(0);
  };
  require(columns.size() != 1 || names_column() || std::ranges::none_of(step_.where, pins_it));
  step_.each_row = true;
  for (const Expr& column : columns) step_.select.push_back(output(column));
  // A row that refers to nothing has none of the things asked for.
  for (const Expr& label : labels_) {
    const Dataset* other = attempt_.catalog.find(label.qualifier);
    if (other != nullptr && other != &base_ && contains(attempt_.named, other))
      add_once(step_.where, is_given(words_.identity_of(*other)));
  }
  step_.where.insert(step_.where.end(), weekdays_.begin(), weekdays_.end());
  step_.joins = words_.joins;
  write_order();
}

}  // namespace fundqa::parse

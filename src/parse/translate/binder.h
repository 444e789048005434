#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "base/text.h"
#include "catalog/catalog.h"
#include "language/lexicon.h"
#include "parse/request.h"
#include "parse/strain.h"
#include "parse/traits.h"
#include "plan/plan.h"

namespace fundqa::parse {

// What to ask, and the bytes of the question that a reply would replace.
struct QuestionBack {
  std::string text;
  std::size_t begin = 0;
  std::size_t end = 0;
  WordList replies = {};
  std::string before_reply = {};  // so that "149" may stand for "campaign 149"
};

// One try at making a plan of a request. The binders of all its steps share it.
struct Attempt {
  Catalog& catalog;
  const Lexicon& lexicon;
  const std::string& question;
  const std::vector<const Dataset*>& datasets;  // that a step may start from
  std::size_t choice = 0;                       // which referent to take, where some words fit several alike

  std::vector<const Dataset*> named = {};   // by a noun of the question
  std::vector<const Dataset*> hinted = {};  // by any word: "ordered" tells of the orders
  Plan plan = {};
  int cost = 0;
  WordList assumptions = {};
  std::optional<QuestionBack> ambiguous = {};  // a name that could be several values
  std::optional<QuestionBack> tie = {};  // the words that `choice` is for, with a reply for each referent
  std::optional<Refusal> absent = {};    // a name that the table lacks, which counts only if all else fits
  bool has_further_ties = false;
  std::set<Guess> guesses = {};
  std::set<const Field*> fields = {};  // that words were taken for
  std::set<const Dataset*> tables = {};

  // Adds the step under a fresh name, which it gives.
  std::string add(Step step);
  void guess(Guess what, int at_cost);
  void assume(const std::string& key, std::initializer_list<std::string> arguments);
  [[nodiscard]] std::string either(const WordList& choices) const;
};

// A field as the base table reaches it.
struct Column {
  Expr expr;
  const Dataset* dataset = nullptr;
  const Field* field = nullptr;
};

// What a noun counts: the rows of a table, the values of a field, or days, months and so on.
struct Unit {
  enum class Kind { rows, key, time };

  Kind kind = Kind::rows;
  const Dataset* dataset = nullptr;
  const Field* field = nullptr;
  Expr expr = {};       // of a key or a time
  bool single = false;  // each row by itself, and not all those of one item

  bool operator==(const Unit&) const = default;
};

// Decides which field some words stand for, as seen from the table that a step starts from.
// Throws Misfit where none will do.
class Binder {
 public:
  // The one way from the base to a table in which each of its rows has one match.
  struct Way {
    const Dataset* dataset;
    std::string qualifier;
    int hops = 0;
    Expr from = {};       // the field by which the last hop leaves
    std::string to = {};  // and that at which it arrives
    const Dataset* previous = nullptr;
  };

  using Fits = std::function<bool(const Referent&)>;

  Binder(Attempt& attempt, const Dataset& base);

  [[nodiscard]] Attempt& attempt() const { return attempt_; }
  [[nodiscard]] const Dataset& base() const { return base_; }
  [[nodiscard]] const Way* way_to(const Dataset* dataset) const;  // or null
  [[nodiscard]] const Way& way_into(const Dataset* dataset) const;

  // Words are bound to the table of this noun first, from now on.
  void describe(const Meaning& noun);
  // In place of a field that refers to another table, a noun for the rows there.
  [[nodiscard]] Meaning referred(const Meaning& noun) const;
  [[nodiscard]] const Dataset* described() const { return described_; }
  [[nodiscard]] const Meaning& described_noun() const { return noun_; }

  // The referent that fits best. It may lie in a table that the base does not reach, unless `reached`.
  const Referent& choose(const Mention& mention, bool reached, const Fits& fits = {});
  // The same with no cost and no doubt, or null.
  [[nodiscard]] const Referent* likeliest(const Mention& mention, const Fits& fits = {}) const;

  // The table that a meaning's words point to; null if they point to none.
  [[nodiscard]] const Dataset* home_of(const Meaning& meaning) const;

  Column column(const Meaning& meaning);
  Column column(const Dataset& dataset, const std::string& field);
  Column concept_column(const std::string& name);
  Unit unit(const Meaning& noun);
  Unit calendar_unit(const std::string& grain);

  // The columns that name one of a table's rows to a reader, and the one that tells them apart.
  std::vector<Expr> names_of(const Dataset& dataset);
  // What "the name" of one of its rows is: its own, or that of the one table that it refers to and that has
  // names.
  std::vector<Expr> proper_names_of(const Dataset& dataset);
  Expr identity_of(const Dataset& dataset);

  // In place of a field that refers to another table, the name of the row there.
  Column readable(const Column& column);
  Column by_name(const Column& column);  // the same of any such field, unless the question asks for ids
  // Whether the expression is this field of the base, or a name of what that field refers to.
  [[nodiscard]] bool stands_for(const Expr& expr, const std::string& field) const;

  // The dataset's own time, or else its only date.
  Column time();
  Expr time_or_year();
  Unit day();
  static constexpr double shortest_month = 28;
  [[nodiscard]] double days_between_rows(const Column& when) const;
  [[nodiscard]] bool is_monthly(const Column& when) const;
  [[nodiscard]] bool is_weekly(const Column& when) const;
  std::optional<Column> dated_by;  // the date that the question names in place of that

  // Whether the base does no more than lead to one other table, in which all the words lie.
  [[nodiscard]] bool is_detour() const;

  // Null unless the expression is a bare field.
  [[nodiscard]] const Field* field_of(const Expr& expr) const;
  // Whether a part of the expression, or of a formula that it names, passes the test.
  [[nodiscard]] bool reaches(const Expr& expr, const std::function<bool(const Expr&)>& test) const;
  [[nodiscard]] std::string label(const Field& field) const;

 private:
  [[nodiscard]] bool is_joined(const Dataset& dataset) const;
  [[nodiscard]] int distance(const Dataset* dataset) const;
  [[nodiscard]] std::string reply_for(const Referent& referent,
                                      const std::vector<const Referent*>& rivals) const;
  Column column_called(const std::string& words);
  Column id_column(const Dataset& dataset);
  const Dataset& owner(const Meaning& noun);
  static bool extends(const Way& way);
  void note_guesses(const Mention& mention, const Referent& chosen);
  [[nodiscard]] const Field* origin_of(const Referent& referent) const;
  [[nodiscard]] bool is_same_thing(const Referent& a, const Referent& b) const;
  const Referent& taken(const Referent& referent);
  [[nodiscard]] int fit_of(const Relationship& link) const;
  [[nodiscard]] bool shares_values(const Dataset& from, const Relationship& link, const Dataset& to) const;
  void add_way(const Way& from, const Relationship& link);

  Attempt& attempt_;
  const Dataset& base_;
  std::vector<Way> ways_;
  const Dataset* described_ = nullptr;
  Meaning noun_{"none"};
  std::set<const Dataset*> used_;
};

Expr binary(const std::string& function, Expr left, Expr right);
Expr unary(const std::string& function, Expr argument);
Expr percent_of(Expr part, Expr whole, const std::string& factor = "100");

}  // namespace fundqa::parse

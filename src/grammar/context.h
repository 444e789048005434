#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "base/error.h"
#include "grammar/request.h"
#include "match/reading.h"
#include "plan/proposal.h"

namespace fundqa::grammar {

// The grammar cannot account for the question, which an LLM yet might.
struct Unread : Refusal {
  using Refusal::Refusal;
};

// The question lacks something that only its author knows.
struct AskBack : std::runtime_error {
  AskBack(Clarification clarification, std::string draft)
      : runtime_error(clarification.text), clarification(std::move(clarification)), draft(std::move(draft)) {}

  Clarification clarification;
  std::string draft;  // the question, with `gap` where a reply belongs

  static constexpr std::string_view gap = "___";
};

// One attempt to understand a question against one dataset.
class Context {
 public:
  Context(const Question& question, const Dataset& dataset, Catalog& catalog)
      : question(question), dataset(dataset), catalog(catalog), lexicon(Lexicon::of(question.language)) {}

  [[noreturn]] void unread(const std::string& words) const;
  [[noreturn]] void unsure() const;

  [[noreturn]] void no_dates(const std::string& words) const;

  // Asks back; each reply would stand in for the bytes from `begin` to `end` of the question.
  [[noreturn]] void ask_back(const std::string& text, std::size_t begin, std::size_t end,
                             const std::vector<std::string>& replies) const;

  [[nodiscard]] std::string either(const std::vector<std::string>& choices) const;
  [[nodiscard]] const std::string& label(const Field& field) const {
    return field.wording.in(question.language);
  }

  [[nodiscard]] Expr reference(const Dataset& owner, const Field& field) const;
  [[nodiscard]] const Field* field_of(const Expr& name) const;
  [[nodiscard]] Key time_key(const std::string& grain) const;
  [[nodiscard]] Date now() const { return catalog.now(dataset); }

  // The value that is `example` with another number at its end, if it ends in one. Throws if that is not
  // stored.
  [[nodiscard]] std::optional<std::string> with_number(const Field& field, const std::string& example,
                                                       const std::string& number) const;

  // Whether a key tells things apart, such as customers, and not a handful of kinds.
  [[nodiscard]] bool has_many_values(const Expr& key) const;

  // Whether the figure may be stored with a minus on some kinds of row, as purchases are in a ledger.
  [[nodiscard]] bool may_be_signed(const Expr& figure) const;

  // Whether rows are readings of a level through time, as prices are. Questions are then about its days.
  [[nodiscard]] bool is_series() const { return level() != nullptr; }
  [[nodiscard]] const Field* level() const;

  // Whether the expression, or a formula that it names, calls one of these functions.
  [[nodiscard]] bool calls(const Expr& expr, std::initializer_list<std::string_view> functions) const;
  [[nodiscard]] bool looks_back(const Expr& expr) const;

  const Question& question;
  const Dataset& dataset;
  Catalog& catalog;
  const Lexicon& lexicon;
  std::vector<std::string> assumptions;
};

// avg(x), max(x) and the like; not count.
bool is_statistic(const Expr& expr);
bool is_count(const Expr& expr);
inline bool is_aggregate(const Expr& expr) { return is_statistic(expr) || is_count(expr); }

bool is_one_day(const Period& period);

// Whether a bare mention of the field means something for a group of rows.
bool rolls_up(const Field& field);

Expr binary(const std::string& function, Expr left, Expr right);
Expr percentage(Expr part, Expr whole);
Expr is_given(Expr value);         // not null
Expr rows_that(const Expr& test);  // their count

}  // namespace fundqa::grammar

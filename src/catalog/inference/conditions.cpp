#include "catalog/inference/conditions.h"

#include "base/text.h"

namespace fundqa {
namespace {

// No condition takes a column's name.
bool add_condition(const Table& table, const std::string& name, const std::string& label, const Expr& formula,
                   Json& definition) {
  if (table.column(name) != nullptr) return false;
  definition["conditions"][name] = {{"formula", expr_text(formula)}, {"label", label}};
  return true;
}

// "ICU" for icu_stay, "breached SLA" for sla_breached.
WordList synonyms_of_flag(const WordList& words, const std::vector<ColumnRole>& all) {
  const bool has_tail = is_listed("flag tail", join({words.begin() + 1, words.end()}, " "));
  WordList synonyms = paired_with("alike", has_tail ? words.front() : join(words, " "));
  if (has_tail && !names_a_column(words.front(), all)) synonyms.push_back(words.front());
  if (words.size() == 2 && words[1].ends_with("ed")) {
    synonyms.push_back(words[1] + " " + words[0]);
    synonyms.push_back(words[1] + " the " + words[0]);
  }
  return synonyms;
}

void add_flag(const Table& table, const std::vector<ColumnRole>& all, const ColumnRole& flag,
              Json& definition) {
  WordList words = flag.name.words;
  if (words.size() > 1 && is_listed("flag", words.front())) words.erase(words.begin());
  if (words.size() > 1 && words.back() == "flag") words.pop_back();
  const std::string label = join(words, " ");
  std::string name = join(words, "_");
  if (table.column(name) != nullptr) name = "is_" + name;
  const Expr yes = flag.column->type == FieldType::boolean ? Expr::call("true") : Expr::number("1");
  const Expr formula = Expr::call("=", {Expr::name(flag.column->name), yes});
  if (!add_condition(table, name, label, formula, definition)) return;
  if (const WordList synonyms = synonyms_of_flag(words, all); !synonyms.empty())
    definition["conditions"][name]["synonyms"] = synonyms;
  if (words.size() == 1 && label.ends_with("ed"))  // "unsolicited"
    add_condition(table, "un" + label, "un" + label, Expr::call("not", {formula}), definition);
  definition["fields"][flag.column->name]["label"] = label + " flag";
}

}  // namespace

void infer_conditions(const Table& table, const std::vector<ColumnRole>& all, const ColumnRole& guess,
                      Json& definition) {
  const Expr column = Expr::name(guess.column->name);
  if (guess.flag) add_flag(table, all, guess, definition);
  if (guess.shows("gaps")) {
    for (const std::string& word : paired_with("lacking", guess.name.words.back()))  // "unassigned"
      add_condition(table, word, word, Expr::call("is_null", {column}), definition);
  }
  if (guess.adds && guess.name.has("in store") && !guess.name.has("money"))
    add_condition(table, "out_of_stock", "out of stock", Expr::call("<=", {column, Expr::number("0")}),
                  definition);
}

}  // namespace fundqa

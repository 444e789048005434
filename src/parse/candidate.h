#pragma once

#include <set>
#include <variant>
#include <vector>

#include "check/check.h"
#include "parse/translate/binder.h"

namespace fundqa::parse {

// What one parse comes to, from one table.
struct Candidate {
  std::variant<Plan, QuestionBack, Refusal> outcome;
  int cost = 0;
  const Dataset* base = nullptr;
  std::string question = {};  // which says so plainly, if words fit several things alike
  std::string reply = {};     // the words in it that do
  WordList assumptions = {};
  bool is_clear = true;
  bool is_second_parse = false;
  bool drops_context = false;  // it stands by itself, where a likelier parse goes on from the last turn
  bool fits_loosely = false;   // some words are not taken for the field that they fit best
  Strain strain = Strain::none;
  WordList guesses = {};
  Request request = {};
  bool follows_up = false;
  WordList rules = {};
  std::string parse = {};
  std::set<const Field*> fields = {};  // that its words were taken for
  std::set<const Dataset*> tables = {};
  std::shared_ptr<const CheckedPlan> checked = {};
};

inline bool has_plan(const Candidate& candidate) { return std::holds_alternative<Plan>(candidate.outcome); }

// Whether they differ at most in the order of their conditions.
bool is_same(const Candidate& a, const Candidate& b);

// "Which fund is the cheapest" asks for all that are. "The top 1" and "the largest payment" ask for one.
bool asks_for_leaders(const Candidate& candidate);

// Of readings that fit alike, drops those that leave nothing to choose.
void drop_needless(std::vector<Candidate>& candidates);

}  // namespace fundqa::parse

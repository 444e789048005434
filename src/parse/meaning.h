#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "match/mention.h"

namespace fundqa::parse {

// What the action of a rule builds: a constructor with its arguments, a constant, or a mention.
// Its words are not yet bound to one table, so it can be tried against each, and edited by a follow-up.
struct Meaning {
  std::string name;  // of the constructor; the constant's text; the mention's sort; or "none"
  std::vector<Meaning> args = {};
  MentionPtr mention = nullptr;

  [[nodiscard]] bool is(std::string_view wanted) const { return name == wanted; }
  [[nodiscard]] bool is_any(std::initializer_list<std::string_view> wanted) const;
  [[nodiscard]] bool given() const { return name != "none"; }

  // Past the end this is `none`, as an optional item that is absent is.
  [[nodiscard]] const Meaning& operator[](std::size_t at) const;

  void set(std::size_t at, Meaning argument);

  // The first of itself and its descendants that passes the test, or null.
  [[nodiscard]] const Meaning* find(const std::function<bool(const Meaning&)>& test) const;
  [[nodiscard]] const Meaning* find(std::string_view wanted) const;

  // The value of a mention, or the text of a constant.
  [[nodiscard]] const std::string& value() const { return mention ? mention->value : name; }

  // As `explain` shows it: or(is(NAME "Alder"), during(PERIOD "2022")).
  [[nodiscard]] std::string text() const;
};

}  // namespace fundqa::parse

#include "parse/meaning.h"

#include "base/text.h"

namespace fundqa::parse {

bool Meaning::is_any(std::initializer_list<std::string_view> wanted) const { return contains(wanted, name); }

const Meaning& Meaning::operator[](std::size_t at) const {
  static const Meaning none{"none"};
  return at < args.size() ? args[at] : none;
}

void Meaning::set(std::size_t at, Meaning argument) {
  if (args.size() <= at) args.resize(at + 1, {"none"});
  args[at] = std::move(argument);
}

const Meaning* Meaning::find(const std::function<bool(const Meaning&)>& test) const {
  if (test(*this)) return this;
  for (const Meaning& argument : args) {
    if (const Meaning* found = argument.find(test)) return found;
  }
  return nullptr;
}

const Meaning* Meaning::find(std::string_view wanted) const {
  return find([&](const Meaning& part) { return part.is(wanted); });
}

std::string Meaning::text() const {
  if (mention) return name + " \"" + mention->text + '"';
  std::vector<std::string> shown;
  for (const Meaning& argument : args) shown.push_back(argument.text());
  while (!shown.empty() && shown.back() == "none") shown.pop_back();
  return shown.empty() ? name : name + "(" + join(shown, ", ") + ")";
}

}  // namespace fundqa::parse

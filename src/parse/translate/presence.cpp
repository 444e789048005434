// Has, has no, has both and has only: of the rows of one group, or of those of another table.
#include "base/text.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {
namespace {

constexpr int cost_of_related_step = 2;
constexpr int cost_of_other_way = 2;

void list_pieces(const Meaning& scope, std::vector<Meaning>& pieces) {
  if (scope.is("and")) {
    for (const Meaning& each : scope.args) list_pieces(each, pieces);
  } else if (scope.is("some") && scope[0].is("with")) {
    list_pieces({"some", {scope[0][0]}}, pieces);
    list_pieces(scope[0][1], pieces);
  } else if (scope.given()) {
    pieces.push_back(scope);
  }
}

// The noun whose rows a test counts, as in "more than 2 parts"; or null.
const Meaning* counted_in(const Meaning& piece) {
  return piece.is("test") && piece[0].is("count") && is_rows(piece[0][0]) ? &piece[0][0] : nullptr;
}

}  // namespace

bool holds_for_none(const Meaning& bound) {
  return bound.is("between")
             ? bound[0].value() == "0"
             : bound[0].is_any({"<", "<=", "<>"}) || (bound[1].value() == "0" && !bound[0].is(">"));
}

bool Translator::is_foreign(const Meaning& meaning) const {
  if (meaning.is_any({"lacks", "both", "only", "not", "or", "and", "said_of"})) return false;
  const Dataset* home = home_of(meaning);
  if (home == nullptr && (meaning.is("during") || (meaning.is("test") && !meaning[0].given())))
    home = described();
  return home != nullptr && way_to(home) == nullptr;
}

bool Translator::groups_rows(const Unit& unit) const {
  return unit.kind != Unit::Kind::rows || unit.dataset != &base();
}

// In a list of hospitals, two may share a name.
bool Translator::names_each_row(const Unit& unit) const {
  return unit.field != nullptr && unit.dataset == &base() && base().lists_things() && !is_series(base()) &&
         contains(base().item, unit.field->name);
}

std::vector<Expr> Translator::keys_of(const Unit& unit) {
  if (unit.kind != Unit::Kind::rows) return {unit.expr};
  std::vector<Expr> keys = names_of(*unit.dataset);
  if (unit.dataset != &base()) add_once(keys, identity_of(*unit.dataset));
  require(!keys.empty());
  return keys;
}

Expr Translator::own_key(const Unit& unit) {
  const std::vector<Expr> keys = keys_of(unit);
  const bool has_identity =
      unit.kind == Unit::Kind::rows && (unit.dataset != &base() || contains(keys, Expr::name(base().row_id)));
  return has_identity ? identity_of(*unit.dataset) : keys.back();
}

Expr Translator::is_among(const Unit& unit, Step step) {
  const bool is_row = !groups_rows(unit) && step.each_row;
  Expr key = is_row ? identity_of(base()) : own_key(unit);
  // Two share classes may have one name. They are matched as they are counted, by their codes.
  if (const Field* name = field_of(key); name != nullptr && is_held(base()) && !name->counted_by.empty())
    key = Expr::name(name->counted_by);
  step.from = base().name;
  std::vector<Output>& outputs = is_row ? step.select : step.by;
  outputs.insert(outputs.begin(), {key, {}});
  return binary("in", key, Expr::name(attempt().add(std::move(step))));
}

// The tables that reach both the anchor and all the homes, with their hops, the fewest first.
std::vector<std::pair<int, const Dataset*>> Translator::starts_between(
    const Dataset& anchor, const std::vector<const Dataset*>& homes) const {
  std::vector<std::pair<int, const Dataset*>> starts;
  for (const Dataset* start : attempt().datasets) {
    const Binder from(attempt(), *start);
    const Way* back = from.way_to(&anchor);
    const auto is_reached = [&](const Dataset* home) { return from.way_to(home) != nullptr; };
    if (way_to(start) != nullptr || back == nullptr || !std::ranges::all_of(homes, is_reached)) continue;
    int hops = back->hops;
    for (const Dataset* home : homes) hops += from.way_into(home).hops;
    // Customers who ordered a kite did so by way of the orders, though a review is the shorter way to it.
    if (!std::ranges::all_of(attempt().hinted, is_reached)) hops += cost_of_other_way;
    starts.emplace_back(hops - (contains(attempt().named, start) ? 1 : 0), start);
  }
  std::ranges::stable_sort(starts, {}, &std::pair<int, const Dataset*>::first);
  return starts;
}

// Gives whether the step holds the things that fail, and not those that pass.
bool Translator::add_filters(Step& step, const std::vector<Meaning>& filters) {
  bool holds_others = false;
  Meaning noun{"none"};
  for (const Meaning& piece : filters) {
    const Meaning& what = piece.is("about") ? piece[0] : piece;
    const bool names_rows = what.is("some") && is_rows(what[0]);
    if (names_rows) noun = what[0];
    describe(piece.is("about") ? piece[1] : noun);
    if (names_rows) continue;
    Expr test = filter(what);
    // Things with no such rows are in no group, so "fewer than 2" is "not 2 or more".
    if (counted_in(what) != nullptr && holds_for_none(what[1])) {
      test = unary("not", std::move(test));
      holds_others = !holds_others;
    }
    // Grouping the other table's own rows would show the figure too.
    const bool is_of_group = needs_group(test) || (what.is("test") && is_sum(what));
    if (is_of_group) attempt().cost += 2 * cost_of_related_step;
    (is_of_group ? step.having : step.where).push_back(std::move(test));
  }
  // "Allergic to milk and cat" may mean either or both.
  require(std::ranges::none_of(sides, &Sides::apart));
  return holds_others;
}

// In how many quarters, or on how many dates, there is a snapshot.
Expr Translator::periods_held(const Meaning& noun) {
  const Expr period = unit(noun).expr;
  return unary("count_distinct",
               period.is_call("day") && time().field->type == FieldType::date ? time().expr : period);
}

// What was held in every quarter was held in as many as its fund has.
Expr Translator::throughout(const Meaning& meaning) {
  require(base().snapshots && is_held(base()) && tested && tested->kind != Unit::Kind::time);
  const Expr periods = periods_held(meaning[0]);
  std::vector<Expr> of_fund;
  std::ranges::copy_if(inherited, std::back_inserter(of_fund), [&](const Expr& test) {
    return !test.args.empty() && stands_for(test.args.at(0), base().subject);
  });
  return binary("=", periods, scalar(periods, std::move(of_fund)));
}

Expr Translator::has_related(const std::vector<Meaning>& filters, bool negated) {
  const bool tests_rows = tested && tested->kind == Unit::Kind::rows;
  const Dataset* anchor = tested && tested->kind == Unit::Kind::rows ? tested->dataset : &base();
  std::vector<const Dataset*> homes;
  for (const Meaning& piece : filters) {
    const Meaning& what = piece.is("about") ? piece[0] : piece;
    if (piece.is("about")) describe(piece[1]);
    homes.push_back(home_of(what) != nullptr ? home_of(what) : described());
  }
  const auto starts = starts_between(*anchor, homes);
  if (starts.empty() && filters.size() == 1 && filters.at(0).is("some") && homes.at(0) != nullptr)
    return negated ? unary("not", sister_presence(*homes.at(0))) : sister_presence(*homes.at(0));
  require(starts.size() == 1 || (starts.size() > 1 && starts.at(0).first < starts.at(1).first));
  attempt().guess(Guess::related_rows,
                  (tests_rows ? 1 : 3) * cost_of_related_step + std::max(0, starts.at(0).first - 1));

  Translator other(attempt(), *starts.at(0).second);
  other.stated_year = stated_year;
  const Way& back = other.way_into(anchor);
  Step step;
  step.from = other.base().name;
  step.by = {{back.from, {}}};
  const bool holds_others = other.add_filters(step, filters);
  Expr test = binary("in", column(*anchor, back.to).expr, Expr::name(attempt().add(std::move(step))));
  return negated != holds_others ? unary("not", std::move(test)) : test;
}

// "Funds with trades", where both tables have funds but neither lists them.
Expr Translator::sister_presence(const Dataset& sister) {
  if (!tested || tested->kind != Unit::Kind::key) throw Misfit();
  const Field& key = *tested->field;
  for (const std::string& name : {key.counted_by, key.name}) {
    for (const Relationship& link : base().relationships) {
      if (link.dataset != sister.name || link.field != name) continue;
      Step step;
      step.from = sister.name;
      step.by = {{Expr::name(link.other_field), {}}};
      attempt().cost += cost_of_related_step;
      return binary("in", Expr::name(name), Expr::name(attempt().add(std::move(step))));
    }
  }
  throw Misfit();
}

Expr Translator::presence(const Meaning& thing) {
  if (is_rows(thing[0])) {
    const Unit found = unit(thing[0]);
    require(found.dataset != &base());
    return unary("not", unary("is_null", identity_of(*found.dataset)));
  }
  const Column found = column(thing[0]);
  // To be "in the fund" is to be held, and not to have a fund's name.
  require(!base().snapshots || found.field->name != base().subject);
  if (const std::optional<Expr> yes = says_yes(found)) return *yes;
  if (adds_up(*found.field) || (found.field->unit == "%" && base().shape == TableShape::rows))
    return binary("<>", binary("coalesce", found.expr, Expr::number("0")), Expr::number("0"));
  return unary("not", unary("is_null", found.expr));
}

// The period and the subject of the question hold for the rows that are looked for, unless they name their
// own.
Expr Translator::has_rows(const Expr& test) {
  require(tested.has_value() && !needs_group(test));
  tests_items = tests_items || !groups_rows(tested.value_or(Unit{}));
  Step step;
  step.where = {test};
  // What "paid in May but not in June" did not pay then.
  if (test.is_call("during")) step.where.insert(step.where.end(), kind_tests.begin(), kind_tests.end());
  for (const Expr& outer : inherited) {
    const auto is_shared = [&](const Expr& part) {
      return part.kind == Expr::Kind::name && test.any([&](const Expr& own) { return own == part; });
    };
    if (!outer.any(is_shared)) step.where.push_back(outer);
  }
  return is_among(tested.value_or(Unit{}), std::move(step));
}

bool Translator::is_of_other_table(const Unit& key) const {
  return key.dataset != &base() || std::ranges::any_of(base().relationships, [&](const Relationship& link) {
           return link.to_one && link.field == key.field->name;
         });
}

void Translator::require_testable_lack(const std::vector<Meaning>& pieces) const {
  require(!pieces.empty());
  const auto has = [&](const auto& test) { return std::ranges::any_of(pieces, test); };
  // In "no ticker in 2024" the period is that of the whole question.
  require(!has([](const Meaning& piece) { return piece.is("some") && piece[0].is("LABEL"); }) ||
          !has(is_time_filter) || base().shape == TableShape::rows);
  // Where a series or a period has no rows, there is nothing to test.
  require(!is_series(base()) ||
          !has([](const Meaning& piece) { return piece.is("some") && piece[0].find("MEASURE") != nullptr; }));
  require(base().shape != TableShape::ledger || !tested || tested->kind != Unit::Kind::time);
}

// Of a thing that has several rows, a test is denied if it holds for none of them.
Expr Translator::denied(const Expr& test) {
  if (test.is_call("not")) return test.args.at(0);
  const bool of_group =
      tested && tested->kind != Unit::Kind::time && !needs_group(test) && !is_series(base()) &&
      (groups_rows(*tested) || (is_held(base()) && !tested->single && reaches(test, [&](const Expr& part) {
                                  return part.kind == Expr::Kind::name &&
                                         (stands_for(part, base().subject) || part.text == base().time);
                                })));
  const bool is_own = tested && test.any([&](const Expr& part) {
    const bool is_its_column = part.kind == Expr::Kind::name && !part.qualifier.empty() &&
                               way_into(tested->dataset).qualifier == part.qualifier;
    return part == tested->expr || is_its_column;
  });
  return unary("not", of_group && !is_own ? has_rows(test) : test);
}

Expr Translator::lacking(const Meaning& scope) {
  std::vector<Meaning> pieces;
  list_pieces(scope, pieces);
  require_testable_lack(pieces);
  const Dataset* outer = described();
  const Meaning noun = described_noun();
  const auto rows = std::ranges::find_if(
      pieces, [](const Meaning& piece) { return piece.is("some") && is_rows(piece[0]); });
  if (rows != pieces.end()) describe((*rows)[0]);
  const auto foreign = std::ranges::count_if(pieces, [&](const Meaning& piece) { return is_foreign(piece); });
  if (foreign > 0) {
    require(foreign == std::ssize(pieces));
    // "Who wrote the reviews that have no date" says what the reviews lack.
    if (rows == pieces.end() && noun.is("ROWS") && is_foreign(noun) && home_of(scope) == home_of(noun))
      return has_related({about({"lacks", {scope}}, noun)});
    // A town has no gymnast if none of its people is one.
    const bool of_groups = tested && tested->kind == Unit::Kind::key && tested->dataset == &base() &&
                           base().lists_things() && !contains(base().item, tested->field->name) &&
                           tested->field->role != Role::identifier &&
                           is_referred_to(base(), attempt().datasets);
    return of_groups ? unary("not", has_rows(has_related(pieces))) : has_related(pieces, true);
  }
  require(!tested || tested->kind != Unit::Kind::key || base().shape != TableShape::rows ||
          !is_of_other_table(*tested) || std::ranges::all_of(pieces, [&](const Meaning& piece) {
            return home_of(piece) == tested->dataset && tested->dataset != &base();
          }));
  // Here the things that have no rows at all would be missed.
  require(!tested || tested->kind != Unit::Kind::rows || tested->dataset == &base() || rows == pieces.end() ||
          described() == outer || way_into(described()).hops > way_into(tested->dataset).hops);
  const bool of_own_rows = rows != pieces.end() && (described() == &base() || described() == nullptr);
  // A name with no prices in a year is not one that has some in another.
  require(!is_series(base()) || !of_own_rows || scope.find("during") == nullptr);
  std::vector<Expr> tests;
  const std::size_t known = sides.size();
  for (const Meaning& piece : pieces) {
    if (!(of_own_rows && &piece == &*rows)) tests.push_back(filter(piece));
  }
  sides.resize(known);
  describe(noun);
  require(!tests.empty());
  return denied(joined("and", tests));
}

// A price was never above 100 if its highest is not.
Expr Translator::never(const Meaning& scope) {
  Expr denied = lacking(scope);
  require(denied.is_call("not") && shown.size() == 1);
  Expr& test = denied.args.at(0);
  test_extreme(test);
  return denied;
}

void Translator::test_extreme(Expr& test) {
  const Field* level = field_of(shown.at(0));
  require(level != nullptr && level->kind == MeasureKind::level && test.args.size() == 2 &&
          test.args[1].is_constant() && contains(std::array{"<", "<=", ">", ">="}, test.text));
  test.args.at(0) = shown.at(0) = unary(test.text.starts_with('<') ? "min" : "max", shown.at(0));
}

Expr Translator::having_both(const Meaning& meaning) {
  std::vector<Expr> tests;
  for (const Meaning& side : std::span(meaning.args).first(2)) {
    std::vector<Meaning> pieces;
    list_pieces(side, pieces);
    if (std::ranges::all_of(pieces, [&](const Meaning& piece) { return is_foreign(piece); })) {
      tests.push_back(has_related(pieces));
      continue;
    }
    std::erase_if(pieces, [](const Meaning& piece) { return piece.is("some") && is_rows(piece[0]); });
    std::vector<Expr> each;
    for (const Meaning& piece : pieces) each.push_back(filter(piece));
    if (base().shape == TableShape::rows) attempt().guess(Guess::loose_word, 0);
    require(tested && !is_series(base()) && (groups_rows(*tested) || is_held(base())));
    // No fund is both Alder and Birch.
    require(each.size() != 1 || !is_tested_value(each.at(0)));
    tests.push_back(has_rows(joined("and", each)));
    // Each thing is listed with the rows of both sides, and of no others.
    if (&side == &meaning[1] && pieces.size() == 1 && !groups_rows(tested.value_or(Unit{})))
      tests.push_back(binary("or", filter(meaning[0]), each.at(0)));
  }
  return joined("and", tests);
}

// Whether a test only names one of the things that it is to tell apart.
bool Translator::is_tested_value(const Expr& test) const {
  return tested && test.is_call("=") && test.args.at(0) == tested->expr;
}

Expr Translator::having_only(const Meaning& filter_meaning) {
  require(tested && groups_rows(*tested) && !is_foreign(filter_meaning));
  const Expr test = filter(filter_meaning);
  // "The only 64th position" is no position that has nothing but itself.
  require(!is_tested_value(test));
  return unary("not", has_rows(unary("not", test)));
}

}  // namespace fundqa::parse

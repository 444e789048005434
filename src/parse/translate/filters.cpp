// Filters on names and text, and the logic that joins filters.
#include "base/text.h"
#include "catalog/concepts/column_concepts.h"
#include "match/names.h"
#include "parse/translate/translator.h"

namespace fundqa::parse {

struct Translator::Value {
  std::vector<Expr> constants;
  std::optional<Expr> test = {};  // where the values are too many to list
};

namespace {

constexpr std::size_t most_listed_values = 40;
constexpr std::size_t most_candidates = 150;  // of more, the catalog may have left some out
constexpr std::size_t most_choices = 12;
constexpr std::size_t shortest_payee = 6;

// Gives how the list is joined: by its last conjunction, or as "and" where it has only commas.
std::string list_choices(const Meaning& meaning, std::vector<const Meaning*>& choices) {
  if (!meaning.is_any({"and", "or", "plus", "versus", "list"})) {
    choices.push_back(&meaning);
    return "";
  }
  choices.push_back(&meaning[0]);
  const std::string rest = list_choices(meaning[1], choices);
  require(rest.empty() || meaning.is("list") || meaning.is(rest));
  return !rest.empty() ? rest : meaning.is("list") ? "and" : meaning.name;
}

Expr is_one_of(const Expr& key, std::vector<Expr> values) {
  const char* function = values.size() == 1 ? "=" : "in";
  values.insert(values.begin(), key);
  return Expr::call(function, std::move(values));
}

const Referent* referent_in(const Meaning& choice, const Field* field) {
  const std::vector<Referent>& referents = choice.mention->referents;
  const auto found = std::ranges::find(referents, field, &Referent::field);
  return found == referents.end() ? nullptr : &*found;
}

// "ACM and Brill Inc"
bool mixes_names_and_tickers(const std::vector<const Meaning*>& choices) {
  const auto is_security = [](const Meaning* choice) {
    return choice->is("NAME") && names_security(choice->mention->referents.at(0).field);
  };
  const auto holds_all = [&](const Referent& referent) {
    return std::ranges::all_of(
        choices, [&](const Meaning* any) { return referent_in(*any, referent.field) != nullptr; });
  };
  return std::ranges::all_of(choices, is_security) &&
         std::ranges::none_of(choices.at(0)->mention->referents, holds_all);
}

Expr negation(Expr test) {
  if (test.is_call("=") && test.args.at(1).kind == Expr::Kind::string)
    return Expr::call("<>", std::move(test.args));
  return unary("not", std::move(test));
}

// The free text of a ledger names nothing, so all that hold the words are meant.
bool is_free_text(const Dataset& dataset, const Field& field) {
  return dataset.shape == TableShape::ledger && field.name != dataset.subject &&
         (!contains(dataset.item, field.name) || dataset.field_of_concept("quantity") == nullptr);
}

// A part of such a name is the issuer's.
bool names_bonds(const Dataset& dataset, const Field& field) {
  return field.concept_name == "security" && is_held(dataset) &&
         (dataset.field_of_concept("coupon") != nullptr ||
          dataset.field_of_concept("credit_rating") != nullptr);
}

bool has_text(const std::string& value, const Mention& mention) {
  return fold(value).find(fold(mention.text)) != std::string::npos;
}

}  // namespace

Expr Translator::filter(const Meaning& meaning) {
  using Reader = Expr (Translator::*)(const Meaning&);
  static const std::map<std::string, Reader> readers = {{"is", &Translator::named},
                                                        {"is_any", &Translator::named},
                                                        {"event", &Translator::event},
                                                        {"role", &Translator::in_role},
                                                        {"text", &Translator::searched},
                                                        {"test", &Translator::compared},
                                                        {"graded", &Translator::compared},
                                                        {"move", &Translator::moved},
                                                        {"traded", &Translator::traded},
                                                        {"previously", &Translator::earlier},
                                                        {"streak", &Translator::streak},
                                                        {"during", &Translator::timed},
                                                        {"weekday", &Translator::timed},
                                                        {"hour", &Translator::timed},
                                                        {"sessions", &Translator::in_last_sessions},
                                                        {"some", &Translator::presence},
                                                        {"flag", &Translator::flagged},
                                                        {"throughout", &Translator::throughout}};
  if (meaning.is_any({"and", "or", "not"})) {
    // "Did we make or lose" asks which, and picks no rows.
    const auto is_bare_move = [](const Meaning& side) { return side.is("move") && !side[1].given(); };
    require(!meaning.is("or") || !std::ranges::all_of(meaning.args, is_bare_move));
    // What is denied, or is one of two alternatives, is not set side by side.
    const std::size_t known = sides.size();
    Expr test = meaning.is("not") ? negation(filter(meaning[0])) : filter(meaning[0]);
    if (meaning[1].given()) test = binary(meaning.name, std::move(test), filter(meaning[1]));
    sides.resize(known);
    return test;
  }
  if (meaning.is("said_of")) {
    require(is_rows(meaning[1]) && !meaning[1].is("with"));
    const Meaning outer = described_noun();
    describe(meaning[1]);
    Expr test = filter(meaning[0]);
    describe(outer);
    return test;
  }
  // Two denials in a row are more often a slip than a yes.
  require(!meaning.is("lacks") || !meaning[0].is("lacks"));
  if (meaning.is("lacks"))
    return meaning[1].given() && is_series(base()) ? never(meaning[0]) : lacking(meaning[0]);
  if (meaning.is("both")) return having_both(meaning);
  if (meaning.is("only")) return having_only(meaning[0]);
  if (meaning.is("holds")) return figure(meaning[0]);
  if (is_foreign(meaning)) return has_related({meaning});
  if (meaning.is("among")) return parse_expr(meaning[0].name);
  const auto reader = readers.find(meaning.name);
  require(reader != readers.end());
  return (this->*reader->second)(meaning);
}

Expr Translator::named(const Meaning& meaning) {
  if (meaning.is("is")) return listed(meaning[0], meaning[1], {});
  // "The serum campaigns" are all those with the word in their names, and so are "Alder funds".
  const Meaning& noun = described_noun();
  const bool of_issuer = meaning[1].is("of_issuer");
  require(of_issuer ||
          (noun.mention != nullptr && noun.mention->plural && meaning[0].find("NAME") != nullptr));
  const auto is_its = [&](const Referent& name) {
    if (of_issuer)
      return name.partial && name.field->concept_name == "security" && !name.dataset->lists_things();
    return name.partial && std::ranges::any_of(noun.mention->referents, [&](const Referent& thing) {
             return thing.field == name.field ||
                    (thing.field == nullptr && thing.dataset == name.dataset &&
                     (name.dataset->lists_things() || name.field->name != name.dataset->subject));
           });
  };
  const bool before = std::exchange(takes_all, true);
  Expr test = listed(meaning[0], {"none"}, is_its);
  takes_all = before;
  return test;
}

// "From Denver" is no destination, and "to Denver" no origin.
Expr Translator::in_role(const Meaning& meaning) {
  const Lexicon& lexicon = Lexicon::of("en");
  const auto plays = [&](const Field& field, Word role) {
    return field.type == FieldType::text &&
           std::ranges::any_of(words_of(field.name), [&](const std::string& word) {
             const LexiconEntry* entry = lexicon.find(tokenize(word));
             return entry != nullptr && contains(entry->words, role);
           });
  };
  const Word role = meaning[0].is("from") ? Word::origin : Word::destination;
  const Word opposite = meaning[0].is("from") ? Word::destination : Word::origin;
  const auto is_opposite = [&](const Referent& referent) {
    return referent.field != nullptr && plays(*referent.field, opposite) && !plays(*referent.field, role);
  };
  require(meaning[1].is("is"));
  const Meaning* name = meaning[1].find("NAME");
  if (name != nullptr && std::ranges::all_of(name->mention->referents, is_opposite))
    throw Refusal(Reason::unknown_name,
                  attempt().lexicon.say("unknown_role", {meaning[0].name, name->mention->text}));
  return listed(meaning[1][0], meaning[1][1], [&](const Referent& referent) {
    const auto plays_role = [&](const Field& field) { return plays(field, role); };
    return referent.field == nullptr ||
           (!is_opposite(referent) &&
            (plays_role(*referent.field) || std::ranges::none_of(referent.dataset->fields, plays_role)));
  });
}

// The field that holds all the names; or that which is said to.
Column Translator::column_of_names(const std::vector<const Meaning*>& choices, const Meaning& said,
                                   const Fits& role) {
  const auto is_name = [](const Meaning* choice) { return choice->is_any({"NAME", "ABSENT"}); };
  const auto first = std::ranges::find_if(choices, is_name);
  const auto holds_all = [&](const Referent& referent) {
    return std::ranges::all_of(choices, [&](const Meaning* choice) {
      return !is_name(choice) || referent_in(*choice, referent.field) != nullptr;
    });
  };
  if (said.given() && first != choices.end() && said.mention) {
    // A ticker is a further name of the company, under which its values are found.
    const auto named_field = [](const Referent& any) {
      return any.field->names.empty() ? any.field : any.dataset->field(any.field->names);
    };
    const std::set<Guess> before = attempt().guesses;
    const Referent& found = choose(*said.mention, true, [&](const Referent& any) {
      return any.field != nullptr && holds_all({any.dataset, named_field(any)});
    });
    // That the column holds the value bears out the words for it.
    for (const Guess settled : {Guess::loose_word, Guess::second_referent}) {
      if (!before.contains(settled) && (*first)->is("NAME") &&
          !referent_in(**first, named_field(found))->partial)
        attempt().guesses.erase(settled);
    }
    return column(*found.dataset, named_field(found)->name);
  }
  if (said.given()) return column(said);
  require(first != choices.end());
  const Referent& found = choose(*(*first)->mention, true,
                                 [&](const Referent& any) { return holds_all(any) && (!role || role(any)); });
  // Where all amounts are in dollars, that word picks no rows.
  require(found.field->concept_name != "currency" || found.values.empty() ||
          fold(found.values.at(0)) == fold((*first)->mention->text) ||
          attempt().catalog.first_values(*found.dataset, *found.field, 2).size() > 1);
  // The coin that a fee was paid in is not that which was bought.
  const auto is_of_charge = [](const std::string& word) { return is_concept_word("of a charge", word); };
  require(base().shape != TableShape::ledger || !found.field->concept_name.empty() ||
          std::ranges::none_of(words_of(found.field->wording.label), is_of_charge));
  if ((*first)->mention->referents.size() > 1 && !found.partial && !found.values.empty() &&
      std::ranges::count((*first)->mention->referents, found.dataset, &Referent::dataset) > 1) {
    attempt().assume("chosen_field", {(*first)->mention->text, label(*found.field)});
  }
  return column(*found.dataset, found.field->name);
}

Refusal Translator::absent(const std::string& name, const Column& column) const {
  return {Reason::unknown_name, attempt().lexicon.say("unknown_name", {name, column.dataset->name})};
}

// In "the NAV of 122639", the number is the fund's.
bool Translator::numbers_a_series(const Meaning& number) const {
  const Field* series = base().field(base().series);
  return series != nullptr && series->is_numeric() && number.is("NUMBER") && is_digits(number.value()) &&
         attempt().catalog.is_stored(base(), *series, number.value());
}

Expr Translator::literal(const Meaning& choice, const Column& column) {
  const Mention& mention = *choice.mention;
  Catalog& catalog = attempt().catalog;
  if (column.field->type != FieldType::text) {
    require(column.field->is_numeric() && (!choice.is("QUOTED") || is_digits(mention.value)));
    if (column.field->role == Role::identifier && is_digits(mention.value) &&
        !catalog.is_stored(*column.dataset, *column.field, mention.value))
      throw absent(label(*column.field) + " " + mention.value, column);
    require(column.field->name == base().series || !numbers_a_series(choice));
    if (mention.value == column.field->missing)
      throw Refusal(Reason::not_in_data,
                    attempt().lexicon.say("stands_for_none", {label(*column.field), mention.value}));
    // Few look for a row by the very amount.
    if (column.field->role == Role::measure) attempt().guess(Guess::loose_word, 0);
    return Expr::number(mention.value);
  }
  if (choice.is("QUOTED")) return Expr::string(mention.value);
  // "Product 2, 3 or 4": the same words with each number.
  const WordList example = catalog.first_values(*column.dataset, *column.field, 1);
  require(!example.empty() && !example[0].empty() && is_digits(mention.text) &&
          is_digits(example[0].substr(example[0].size() - 1)));
  const std::string value =
      example[0].substr(0, example[0].find_last_not_of("0123456789") + 1) + mention.text;
  if (!catalog.is_stored(*column.dataset, *column.field, value)) throw absent(value, column);
  return Expr::string(value);
}

// The wires that were "received" are those of Wire Received, and not of Wire Sent.
void Translator::narrow_by_verb(WordList& values, const Mention& name) const {
  const WordList rest =
      words_of(attempt().question.substr(std::min(name.end_byte, attempt().question.size())));
  if (std::ranges::any_of(std::array{"or", "and", "not"},
                          [&](const char* word) { return contains(rest, word); }))
    return;
  for (const std::string& word : rest) {
    const auto lacks_it = [&](const std::string& value) { return !contains(words_of(value), word); };
    if (word.ends_with("ed") && !std::ranges::all_of(values, lacks_it)) std::erase_if(values, lacks_it);
  }
}

// Each filer spells a company in its own way: with "Inc", or without.
WordList Translator::all_spellings(const Column& column, const Referent& referent) const {
  WordList values = referent.values;
  const std::string value = values.at(0);
  const Dataset& dataset = *column.dataset;
  // A broker writes ACM on a dividend, and ACM.TO on a trade.
  if (column.field->concept_name == "ticker" && dataset.shape == TableShape::ledger && !referent.partial) {
    for (const std::string& other : attempt().catalog.candidates(dataset, *column.field, words_of(value))) {
      if (other.starts_with(value + ".") &&
          is_concept_word("exchange ending", fold(other.substr(value.size() + 1))))
        add_once(values, other);
    }
  }
  if (referent.partial || column.field->concept_name != "security" || !is_held(dataset) ||
      dataset.subject.empty() || dataset.item.size() < 2)
    return values;
  for (const std::string& other : attempt().catalog.candidates(dataset, *column.field, bare_name(value))) {
    if (without_legal_form(other) == without_legal_form(value)) add_once(values, other);
  }
  return values;
}

// Whether a name stands for all the values that hold its words. `all` is what the question says of that.
bool Translator::means_all(const Mention& mention, const Referent& referent, const Column& column,
                           bool all) const {
  const std::string& nearest = referent.values.at(0);
  const bool is_kind =
      referent.partial && mention.plural && !contains(words_of(nearest), words_of(mention.text).back());
  // Not all "biotechs", "REITs" or "pharma stocks" have the word in their names.
  const bool is_common = fold(mention.text) == mention.text;
  const bool has_trades = column.dataset->field_of_concept("sector") != nullptr ||
                          column.dataset->field_of_concept("industry") != nullptr;
  const bool names_trade =
      (is_kind && (is_common || (has_trades && column.dataset->lists_things()))) ||
      (has_trades && all && is_common && (referent.ambiguous || !referent.others.empty()));
  require(!names_trade || column.field->concept_name != "security");
  // "Acme and Brill together" are those two, and not Acme Hotels as well.
  const bool is_whole = names_security(column.field) && !mention.plural &&
                        bare_name(nearest) == bare_name(mention.text) && !base().lists_things() &&
                        !described_noun().is("LABEL");
  return (all && !is_whole) || is_kind || (referent.partial && is_free_text(base(), *column.field));
}

// Only the first name that fits several values is asked about.
void Translator::ask_which(const Mention& mention, WordList& values) {
  Attempt& work = attempt();
  if (work.ambiguous) return;
  values.resize(std::min(values.size(), most_choices));
  work.ambiguous = {work.lexicon.say("which_name", {mention.text, work.either(values)}), mention.begin_byte,
                    mention.end_byte, values};
}

Expr Translator::concept_condition(const std::string& name) {
  const Condition* condition = condition_of_concept(base(), name);
  require(condition != nullptr);
  return Expr::name(condition->name);
}

// A ledger's kind of row that the question implies, and has no word for.
Expr Translator::event(const Meaning& meaning) {
  Expr test = concept_condition(meaning[0].name);
  kinds.push_back(meaning[0].name);
  return test;
}

// Some words for a kind of thing are found among values that do not tell that kind.
void Translator::require_is_no_kind(const Mention& mention, const Referent& name,
                                    const Column& column) const {
  // Few of those who sell food have it in their names.
  require(!name.partial || column.field->concept_name != "description" ||
          fold(mention.text) != mention.text || !is_reader_word("kind of spending", singular(mention.text)));
  if (!is_held(base()) || base().lists_things()) return;
  // Few insurers have "insurance" in their names.
  require(!name.partial || !names_security(column.field) ||
          !is_reader_word("industry", singular(fold(mention.text))));
  // The company whose ticker is CASH is no cash.
  const auto has_the_word = [&](const std::string& value) { return has_text(value, mention); };
  require(!is_reader_word("kind of asset", mention.text) || !names_security(column.field) ||
          name.values.empty() || std::ranges::any_of(name.values, has_the_word));
  // Shares in a cash account are no cash.
  const auto is_account_type = [](const std::string& value) {
    return is_reader_word("account type", fold(value));
  };
  require(fold(mention.text) != "cash" || !column.field->concept_name.empty() ||
          !std::ranges::all_of(attempt().catalog.first_values(*column.dataset, *column.field, 4),
                               is_account_type));
}

// The test for a merchant that this statement also writes in short; else nothing.
std::optional<Expr> Translator::with_short_names(const Mention& merchant, const Column& column) const {
  std::vector<Expr> tests = {binary("contains", column.expr, Expr::string(merchant.text))};
  for (const std::string& name : reader_words_paired("short merchant", fold(merchant.text))) {
    if (!attempt().catalog.candidates(*column.dataset, *column.field, {words_of(name).at(0)}).empty())
      tests.push_back(binary("contains", column.expr, Expr::string(name)));
  }
  return tests.size() > 1 ? std::optional(joined("or", tests)) : std::nullopt;
}

// The test that looks for the words in the text, where a list of the values would be long or fall short.
std::optional<Expr> Translator::search_for(const Mention& mention, const Referent& name, const Column& column,
                                           const WordList& values, bool all) const {
  const auto holds_text = [&](const std::string& value) { return has_text(value, mention); };
  // A bank runs a payee's name into the words around it.
  const bool is_in_text =
      column.field->concept_name == "description" && name.partial && mention.text.size() >= shortest_payee;
  // A short word is found inside many others, as POS is in DEPOSIT.
  const auto holds_word = [&](const std::string& value) {
    return contains(words_of(value), fold(mention.text));
  };
  const bool is_word = mention.text.size() < shortest_payee && std::ranges::all_of(values, holds_word);
  if (auto test = is_in_text ? with_short_names(mention, column) : std::nullopt) return test;
  if (all && (values.size() > most_listed_values || is_in_text) && std::ranges::all_of(values, holds_text))
    return binary(is_word ? "has_words" : "contains", column.expr, Expr::string(mention.text));
  return std::nullopt;
}

Translator::Value Translator::value_of(const Meaning& choice, const Column& column, bool all) {
  const Mention& mention = *choice.mention;
  Attempt& work = attempt();
  if (choice.is_any({"NUMBER", "WHOLE", "QUOTED"})) return {{literal(choice, column)}};
  const Referent* referent = referent_in(choice, column.field);
  require(referent != nullptr);
  if (referent->values.empty()) {
    if (!work.absent) work.absent = absent(mention.text, column);
    return {{Expr::string(mention.text)}};
  }

  WordList values = all_spellings(column, *referent);
  // The rows of a statement's balances are never read.
  require(!column.dataset->total_rows || !is_concept_word("balance row", fold(values.at(0))));
  require_is_no_kind(mention, *referent, column);
  const bool of_issuer = referent->partial && names_bonds(base(), *column.field);
  all = of_issuer || means_all(mention, *referent, column, all);
  // Other values hold the words too, and nothing says that the nearest is meant.
  if (!all && !referent->others.empty() && base().shape == TableShape::rows &&
      !fold(values.at(0)).starts_with(fold(mention.text)))
    work.guess(Guess::one_of_several, 0);
  if (all) values.insert(values.end(), referent->others.begin(), referent->others.end());
  if (referent->partial && is_free_text(base(), *column.field)) narrow_by_verb(values, mention);
  const auto holds_text = [&](const std::string& value) { return has_text(value, mention); };
  if (of_issuer && std::ranges::any_of(values, holds_text)) std::erase_if(values, std::not_fn(holds_text));
  require(values.size() < most_candidates || std::ranges::all_of(values, holds_text));
  if (const std::optional<Expr> test = search_for(mention, *referent, column, values, all)) return {{}, test};
  if (referent->ambiguous && !all) ask_which(mention, values);
  return listed_value(values, *referent, mention);
}

Translator::Value Translator::listed_value(const WordList& values, const Referent& referent,
                                           const Mention& mention) {
  if (referent.partial && values.size() <= most_choices)
    attempt().assume("corrected", {mention.text, join(values, ", ")});
  Value value;
  for (const std::string& text : values) value.constants.push_back(Expr::string(text));
  return value;
}

Expr Translator::listed(const Meaning& choices, const Meaning& column, const Fits& role) {
  std::vector<const Meaning*> each;
  const std::string conjunction = list_choices(choices, each);
  // "USD/CAD" is one pair, and not two rates.
  require(!choices.is("list") || each.size() != 2 || !choices[0].is("NAME") ||
          choices[0].mention->referents.at(0).field->concept_name != "currency");
  Sides found{{}, {}, conjunction == "versus", conjunction != "or" && conjunction != "plus"};
  std::vector<Expr> constants;
  const auto is_condition = [](const Meaning* choice) { return choice->is("CONDITION"); };
  if (std::ranges::any_of(each, is_condition)) {
    require(!column.given() && std::ranges::all_of(each, is_condition));
    for (const Meaning* choice : each) {
      const Referent& referent = choose(*choice->mention, true);
      // Kinds of row exclude each other, as "buys and sells" do; "open and amended" may both hold.
      require(conjunction != "and" || !referent.condition->concept_name.empty());
      kinds.push_back(referent.condition->concept_name);
      found.tests.push_back(Expr::name(referent.condition->name, way_into(referent.dataset).qualifier));
    }
  } else if (!column.given() && mixes_names_and_tickers(each)) {
    for (const Meaning* choice : each) found.tests.push_back(listed(*choice, column, role));
  } else {
    const Column key = column_of_names(each, column, role);
    found.key = key.expr;
    for (const Meaning* choice : each) {
      Value value = value_of(*choice, key, takes_all);
      if (value.test || value.constants.size() > 1) found.key.reset();
      constants.insert(constants.end(), value.constants.begin(), value.constants.end());
      found.tests.push_back(value.test ? *value.test : is_one_of(key.expr, std::move(value.constants)));
    }
  }
  Expr test = found.key ? is_one_of(*found.key, constants) : joined("or", found.tests);
  if (each.size() > 1) sides.push_back(std::move(found));
  return test;
}

// The test for a yes, if the column holds only yes and no.
std::optional<Expr> Translator::says_yes(const Column& flag) const {
  if (flag.field->type == FieldType::boolean) return flag.expr;
  if (flag.field->role != Role::dimension ||
      (flag.field->type != FieldType::text && flag.field->type != FieldType::integer))
    return std::nullopt;
  WordList values = attempt().catalog.first_values(*flag.dataset, *flag.field, 3);
  const bool has_no =
      std::erase_if(values, [](const std::string& value) { return is_reader_word("no", fold(value)); }) > 0;
  if (values.size() != 1 || !is_reader_word("yes", fold(values[0]))) return std::nullopt;
  if (flag.field->type == FieldType::text) return binary("=", flag.expr, Expr::string(values[0]));
  return has_no || flag.field->name.ends_with("_yn")
             ? std::optional(binary("=", flag.expr, Expr::number("1")))
             : std::nullopt;
}

// "Leveraged funds" have a yes in that column.
Expr Translator::flagged(const Meaning& meaning) {
  const std::optional<Expr> yes = says_yes(column(meaning[0]));
  require(yes && !meaning[0].mention->plural);
  return yes.value_or(Expr{});
}

Expr Translator::searched(const Meaning& meaning) {
  const Column found = column(meaning[1]);
  require(found.field->type == FieldType::text);
  // In "contains the most", a word of the language is no text to look for.
  const std::string& sought = meaning[2].value();
  require(!meaning[2].is("TOKEN") || sought.size() < 3 || fold(sought) != sought ||
          attempt().lexicon.find(tokenize(sought)) == nullptr);
  // Nor is the name of a column.
  const auto is_called_so = [&](const Field& field) {
    return singular(field.wording.label) == singular(sought);
  };
  require(!meaning[2].is("TOKEN") || meaning[1].mention || std::ranges::none_of(base().fields, is_called_so));
  // "New Jersey" is not to be cut in two.
  const std::string rest =
      attempt().question.substr(std::min(meaning[2].mention->end_byte, attempt().question.size()));
  require(!meaning[2].is("TOKEN") || fold(sought) == sought || rest.size() < 2 || rest[0] != ' ' ||
          rest[1] < 'A' || rest[1] > 'Z');
  return binary(meaning[0].name, found.expr,
                Expr::string(meaning[2].is("NAME") ? meaning[2].mention->text : sought));
}

}  // namespace fundqa::parse

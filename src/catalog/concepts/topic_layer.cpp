#include "catalog/concepts/topic_layer.h"

#include "catalog/definitions/definition.h"
#include "catalog/inference/time_spans.h"

namespace fundqa {
namespace {

void erase_words(Json& part, const std::function<bool(const std::string&)>& test) {
  if (!part.contains("synonyms")) return;
  std::erase_if(part["synonyms"].get_ref<Json::array_t&>(),
                [&](const Json& word) { return test(fold(word.get<std::string>())); });
}

void add_word(Json& part, const Json& word) {
  if (word.is_string() && word != member(part, "label") && !contains(member(part, "synonyms"), word))
    part["synonyms"].push_back(word);
}

// A topic's file, written out for one table: in the names of its columns, less what it cannot give.
class TopicLayer {
 public:
  TopicLayer(const Study& study, const Topic& topic)
      : study_(study),
        topic_(topic),
        concepts_(topic.concepts),
        layer_(topic_definition(concepts_.topic())),
        columns_(concepts_.columns()) {
    if (!topic.wide_columns.empty()) {
      columns_[topic.wide_role] = topic.wide_value;
      columns_[topic.wide_role == "fx_rate" ? "currency" : "name"] = topic.series;
    }
  }

  Json written_out() && {
    add_optional_layers();
    const Json choices = take_choices();
    add_formulas();
    yield_to_columns();
    mark_concepts();
    join_names_of_securities();
    keep_columns(layer_, [&](const std::string& role) { return columns_.contains(role); });
    choose(choices);
    if (!layer_.contains("fields")) layer_["fields"] = Json::object();
    for (Json& field : layer_["fields"]) {
      if (!field.contains("adds_as")) field.erase("repeated_per");
    }
    rename_fields(layer_, columns_);
    return std::move(layer_);
  }

 private:
  Json& field(const std::string& role) { return layer_["fields"][role]; }

  void add_optional_layers() {
    for (const bool wanted : {true, false}) {
      const char* key = wanted ? "with" : "without";
      const Json layers = member(layer_, key);
      layer_.erase(key);
      for (const auto& [name, further] : layers.items()) {
        const bool has = name == "series" ? !topic_.series.empty()
                                          : columns_.contains(name) || topic_.features.contains(name);
        if (has == wanted) overlay(layer_, further);
      }
    }
  }

  Json take_choices() {
    Json choices = Json::object();
    for (const char* key : {"subject", "default_measure", "size_measure", "item"}) {
      if (layer_.contains(key)) choices[key] = layer_[key];
      layer_.erase(key);
    }
    return choices;
  }

  [[nodiscard]] Json first_known(const Json& roles) const {
    if (roles.is_string()) return first_known(Json::array({roles}));
    for (const Json& role : roles) {
      if (const auto other = merged_.find(role.get<std::string>()); other != merged_.end())
        return other->second;
      if (member(layer_, "fields").contains(role.get<std::string>())) return role;
    }
    return nullptr;
  }

  void choose(const Json& choices) {
    for (const auto& [key, roles] : choices.items()) {
      if (key != "item") {
        if (const Json role = first_known(roles); !role.is_null()) layer_[key] = role;
        continue;
      }
      for (const Json& part : roles) {
        if (const Json role = first_known(part); !role.is_null()) layer_[key].push_back(role);
      }
    }
    if (item_.empty()) return;
    layer_["item"] = item_;
  }

  void add_formulas() {
    for (const auto& [name, formula] : topic_.formulas) {
      layer_[layer_["fields"].contains(name) ? "fields" : "conditions"][name]["formula"] = formula;
    }
    for (const auto& [role, column] : columns_) {
      // A stored ratio is the formula's for a group of rows, where both are known to be in percent.
      const Json formula = member(field(role), "formula");
      if (formula.is_string() && member(field(role), "kind") == "ratio" &&
          member(field(role), "unit") == "%" && study_.role(column).unit == "%")
        field(role)["rolls_up_as"] = formula;
      field(role).erase("formula");
    }
    // An amount without its sign gives way to the cash flow.
    if (topic_.formulas.contains("cash_flow") && columns_.contains("amount")) {
      field("amount")["concept"] = "gross_amount";
      erase_words(field("cash_flow"), [](const std::string& word) { return word == "amount"; });
    }
    if (!study_.given.linked_value.empty() && concepts_.topic() == "holdings" &&
        !columns_.contains("market_value")) {
      Expr value = parse_expr(study_.given.linked_value);
      value.rewrite([&](Expr& part) {
        if (part == Expr::name(concepts_.column("quantity"))) part.text = "quantity";
      });
      field("market_value")["formula"] = expr_text(value);
      layer_["fields"].erase("price");
    }
  }

  // A column that has a formula's name is the table's own word on that figure.
  void yield_to_columns() {
    std::map<std::string, const ColumnRole*> by_spelling;
    for (const ColumnRole& guess : study_.columns) {
      by_spelling.emplace(squeezed(guess.column->name), &guess);
      if (layer_.contains("conditions")) layer_["conditions"].erase(guess.column->name);
    }

    for (const auto& [role, derived] : layer_["fields"].items()) {
      const auto namesake = by_spelling.find(squeezed(role));
      if (!derived.contains("formula") || namesake == by_spelling.end()) continue;
      const std::string& column = namesake->second->column->name;
      derived.erase("formula");
      derived.erase("unit");
      if (const std::string other = concepts_.concept_of(column); !other.empty()) {
        merged_[role] = other;
      } else if (namesake->second->role == Role::measure && !study_.given.concepts.contains(column)) {
        columns_[role] = column;
      }
    }
    for (const auto& [role, other] : merged_) {
      Json both = field(role);
      overlay(both, field(other));
      field(other) = both;
      layer_["fields"].erase(role);
    }
    rename_fields(layer_, merged_);
  }

  void mark_concepts() {
    for (const auto& [role, known] : layer_["fields"].items()) {
      known.erase("money");
      if (!known.contains("concept") && member(known, "role") != "time") known["concept"] = role;
      const auto column = columns_.find(role);
      if (column == columns_.end() || study_.table.column(column->second) == nullptr) continue;
      if (study_.given.concepts.contains(column->second)) known["basis"]["concept"] = "declared";
      if (!study_.table.written_unit(column->second).empty()) known.erase("unit");
      if (concepts_.keeps_label(role) && !(role == "price" && topic_.features.contains("nav"))) {
        const Json label = std::exchange(known["label"], study_.role(column->second).label);
        add_word(known, label);
      }
    }
  }

  void name_by_ticker() {
    const std::string code = "ticker";
    field(code).erase("names");
    for (const Json& word : member(field("security"), "synonyms")) add_word(field(code), word);
    field("security").erase("synonyms");
    item_ = {code};
    if (topic_.shape == "snapshots" && study_.shows(columns_[code], "gaps")) item_.emplace_back("cusip");
  }

  // Of a ticker and a name that go together, that which does not tell the series apart names the other.
  void join_names_of_series() {
    if (!columns_.contains("security") || !columns_.contains("ticker")) return;
    const bool by_ticker = topic_.series == columns_["ticker"];
    const std::string& other = columns_[by_ticker ? "security" : "ticker"];
    if ((by_ticker || topic_.series == columns_["security"]) &&
        study_.findings.has("determines", {other, topic_.series}))
      field(by_ticker ? "security" : "ticker")["names"] = by_ticker ? "ticker" : "security";
  }

  // A code is one more name of a security only where no name has two codes, as share classes do.
  void join_names_of_securities() {
    if (!topic_.series.empty()) return join_names_of_series();
    if (!columns_.contains("security") || (concepts_.topic() == "listing" && columns_.contains("fund")) ||
        concepts_.topic() == "trades" || concepts_.topic() == "series")
      return;
    const std::string& name = columns_["security"];
    if (columns_.contains("security_id")) field("security")["counted_by"] = "security_id";
    for (const std::string code : {"ticker", "isin", "cusip", "sedol"}) {
      if (!columns_.contains(code) || study_.table.traits.empty()) continue;
      const std::string& column = columns_[code];
      if (study_.findings.has("determines", {name, column})) {
        field(code)["names"] = "security";
      } else if (concepts_.topic() != "ledger" && tells_more_apart(code)) {
        item_ = {"security", code};
      }
      if (code == "ticker" && has_loose_names()) {
        name_by_ticker();
        if (topic_.shape == "snapshots" || is_respelt_by_funds()) return;
      }
    }
    if (item_.size() == 2 && !field("security").contains("counted_by") &&
        !topic_.features.contains("issuers") && !study_.shows(columns_[item_[1]], "gaps") &&
        !is_shared(item_[1]))
      field("security")["counted_by"] = item_[1];
  }

  // Two companies on different exchanges may have one ticker.
  [[nodiscard]] bool is_shared(const std::string& code) const {
    return topic_.shape == "one_snapshot" && code == "ticker" && !study_.shows(columns_.at(code), "unique") &&
           !study_.findings.has("determines", {columns_.at(code), columns_.at("security")});
  }

  // A broker words the description of one security in several ways, and a company changes its name.
  [[nodiscard]] bool has_loose_names() const {
    const std::string& name = columns_.at("security");
    const std::string& ticker = columns_.at("ticker");
    const auto determines = [&](const std::string& one, const std::string& other) {
      return study_.findings.has("determines", {one, other});
    };
    if (concepts_.topic() == "ledger")
      return !determines(ticker, name) && study_.role(name).name.has("narrative");
    if (is_respelt_by_funds()) return true;
    const bool needs_cusip = study_.shows(ticker, "gaps");
    if (topic_.shape != "snapshots" || (needs_cusip && !columns_.contains("cusip"))) return false;
    const std::string& code = needs_cusip ? columns_.at("cusip") : ticker;
    return (!determines(code, name) && determines(name, code)) || is_respelt();
  }

  // Files that were put together keep each fund's own spelling. An issuer's bonds share its ticker.
  [[nodiscard]] bool is_respelt_by_funds() const {
    return topic_.shape == "one_snapshot" && columns_.contains("fund") &&
           !topic_.features.contains("bonds") && study_.findings.has("respelt");
  }

  // A CUSIP keeps its ticker, where the filers spell its issuer in several ways.
  [[nodiscard]] bool is_respelt() const {
    if (!columns_.contains("cusip")) return false;
    const std::string& cusip = columns_.at("cusip");
    return study_.findings.has("determines", {cusip, columns_.at("ticker")}) &&
           !study_.findings.has("determines", {cusip, columns_.at("security")}) &&
           (study_.shows(columns_.at("ticker"), "gaps") ||
            study_.findings.has("determines", {columns_.at("ticker"), cusip}));
  }

  // An issuer's bonds share its ticker, and only their ISINs tell them apart.
  [[nodiscard]] bool tells_more_apart(const std::string& code) const {
    const std::string& column = columns_.at(code);
    if (study_.shows(column, "sparse")) return false;
    if (item_.size() < 2) return true;
    const std::string& chosen = columns_.at(item_[1]);
    return !study_.shows(column, "repeats") && study_.shows(chosen, "repeats");
  }

  const Study& study_;
  const Topic& topic_;
  const ColumnConcepts& concepts_;
  Json layer_;
  std::map<std::string, std::string> columns_;  // by concept
  std::map<std::string, std::string> merged_;   // a formula -> the concept of the column that has its name
  WordList item_;                               // in place of the file's
};

// "Ticker" is another word for the security only where no column is called so.
void respect_column_names(Json& layer, const Json& plain) {
  std::map<std::string, std::string> owners;
  for (const Json* fields : {&std::as_const(layer)["fields"], &plain["fields"]}) {
    for (const auto& [name, field] : fields->items()) owners[fold(field.value("label", name))] = name;
  }
  for (const auto& [name, field] : layer["fields"].items()) {
    const std::string own = name;
    erase_words(field, [&](const std::string& word) { return owners.contains(word) && owners[word] != own; });
  }
  if (!layer.contains("conditions")) return;
  for (Json& condition : layer["conditions"])
    erase_words(condition, [&](const std::string& word) {
      return owners.contains(word) || owners.contains(plural(word));
    });
}

// In a ledger, "income" and "spent" pick rows, and are no other words for any amount.
void withdraw_directions(const Json& layer, Json& plain) {
  const Json& conditions = member(layer, "conditions");
  const auto picks_rows = [&](const std::string& word) {
    return (word == "income" && (conditions.contains("is_income") || conditions.contains("is_inflow"))) ||
           contains(member(member(conditions, "is_outflow"), "synonyms"), Json(word));
  };
  for (Json& field : plain["fields"]) erase_words(field, picks_rows);
}

// Where a type of transaction is called "expense", that word does not mean all money out.
void respect_types(const Study& study, Json& layer) {
  const auto is_a_type = [&](const std::string& word) {
    return std::ranges::any_of(study.columns, [&](const ColumnRole& guess) {
      return (guess.name.ends_in("row kind") || guess.name.is("row kind")) && guess.shows("says " + word);
    });
  };
  for (const char* way : {"is_inflow", "is_outflow"}) {
    if (member(layer, "conditions").contains(way)) erase_words(layer["conditions"][way], is_a_type);
  }
}

// "Yen" for JPY, and "tech" for Technology.
WordList nicknames_of(const std::string& header) {
  WordList names;
  for (const char* kind : {"currency", "sector"}) {
    for (const auto& [name, values] : topic_definition("listing")["names"][kind].items()) {
      if (!contains(values, Json(header))) continue;
      names.push_back(name);
      add_once(names, singular(name));
    }
  }
  return names;
}

void add_spoken_headers(const Topic& topic, Json& definition) {
  for (const auto& [column, header] : topic.wide_columns) {
    // "The fund" is the column Fund Return, and then no word for all the columns.
    if (const WordList words = words_of(header);
        words.size() == 2 && is_concept_word("stored return", words[1])) {
      definition["names"][topic.series][words[0]].push_back(header);
      erase_words(definition["fields"][topic.series],
                  [&](const std::string& word) { return word == words[0]; });
    }
    for (const std::string& name : nicknames_of(header))
      definition["names"][topic.series][name] = WordList{header};
    for (const std::string& entry : concept_lists().list("index")) {
      const WordList sides = split(entry, '=');
      if (squeezed(header) == sides.at(1) || fold(header).starts_with(sides.at(1) + " "))
        definition["names"][topic.series][sides[0]].push_back(header);
    }
    for (const std::string& entry : concept_lists().list("coin")) {
      const WordList sides = split(fold(entry), '=');
      const WordList words = words_of(header);
      if (words.empty() || !contains(sides, words.front())) continue;
      definition["names"][topic.series][sides.at(sides[0] == words.front() ? 1 : 0)].push_back(header);
    }
  }
}

void add_spoken_tickers(const Topic& topic, Json& definition) {
  if (topic.series.empty() || topic.series != topic.concepts.column("ticker")) return;
  for (const std::string& entry : concept_lists().list("index")) {
    const WordList sides = split(entry, '=');
    definition["names"][topic.series][sides[0]].push_back("^" + upper_case(sides.at(1)));
  }
  if (topic.concepts.has("security")) return;
  for (const std::string& entry : concept_lists().list("main coin")) {
    const WordList sides = split(entry, '=');
    definition["names"][topic.series][sides[0]] = WordList{sides.at(1), sides.at(1) + "-USD"};
  }
}

// "S&P 500" for ^GSPC; "ETH" for ethereum, and the reverse. A name whose values are not stored is never
// matched.
void add_spoken_names(const Study& study, const Topic& topic, Json& definition) {
  add_spoken_headers(topic, definition);
  add_spoken_tickers(topic, definition);
  for (const ColumnRole& guess : study.columns) {
    const bool by_name = guess.shows("coin names");
    if (!by_name && (!guess.shows("coin symbols") ||
                     (topic.concepts.topic() == "series" && topic.concepts.has("security"))))
      continue;
    if (member(definition["fields"], guess.column->name).contains("names")) continue;
    for (const std::string& entry : concept_lists().list("coin")) {
      const WordList sides = split(entry, '=');
      const std::string& name = sides.at(0);
      const std::string& symbol = sides.at(1);
      if (by_name && definition["names"][guess.column->name].contains(symbol)) continue;
      definition["names"][guess.column->name][by_name ? symbol : name] =
          by_name ? WordList{name, upper_case(name.substr(0, 1)) + name.substr(1)}
                  : WordList{symbol, symbol + "-USD"};
    }
  }
}

// The topic has words of its own for the columns that it knows: of the guesses, only their names stay.
void withdraw_field_guesses(const Topic& topic, const Json& layer, Json& plain) {
  for (const auto& [name, field] : plain["fields"].items()) {
    const Json& upper = member(layer["fields"], name);
    if (upper.is_null() || field.contains("formula")) continue;
    const std::string label = field["label"];
    if (upper.contains("label") && !topic.concepts.keeps_label(topic.concepts.concept_of(name)) &&
        (topic.concepts.topic() != "listing" || member(upper, "kind") == "ratio")) {
      erase_words(field, [&](const std::string& word) { return word != label + " name"; });
    }
    if (upper.contains("label") && fold(upper["label"].get<std::string>()) != label &&
        !contains(member(upper, "synonyms"), Json(label)))
      field["synonyms"].push_back(label);
    for (const char* key :
         {"most_words", "least_words", "up_words", "down_words", "priority", "rollup", "balance", "flow"})
      field.erase(key);
    if (topic.concepts.topic() != "listing") field.erase("counted_by");
    if (plain.contains("names") && member(upper, "concept") == "side") plain["names"].erase(name);
  }
  if (member(member(plain["fields"], "margin"), "formula").is_string() && layer["fields"].contains("margin"))
    plain["fields"].erase("margin");
  for (const auto& [role, column] : topic.concepts.mistyped()) {
    const Json& known = topic_definition(topic.concepts.topic())["fields"][role];
    if (!layer["fields"].contains(column) && !topic.concepts.has(role))
      plain["fields"][column]["label"] = known["label"];
  }
}

// "EURUSD" in eurusd_h1, or "MSFT" in close_msft, says no more than that the table is meant.
void add_own_names(const Study& study, const Topic& topic, Json& layer) {
  const bool one_series = topic.series.empty() && topic.shape == "series";
  // The names in bank_prices are banks.
  const WordList& nouns = study.name.words;
  const std::string role = topic.wide_columns.empty() ? topic.concepts.column("ticker") : topic.series;
  if (!topic.series.empty() && topic.series == role && nouns.size() > 1 &&
      is_concept_word("kind of name", nouns[0]))
    add_word(layer["fields"][role], nouns[0]);
  const bool one_fund = topic.concepts.topic() == "holdings" && !topic.concepts.has_any({"fund", "fund_id"});
  if (!one_series && !one_fund) return;
  WordList words = split(study.table.dataset, '_');
  if (topic.concepts.topic() == "bars") add_once(words, ticker_in_headers(study.table));
  for (const std::string& word : words) {
    if (word.size() > 2 && !is_known(word) && !has_digit(word) && word != study.table.dataset)
      layer["verbs"].push_back(word);
  }
  for (const std::string& entry : concept_lists().list("coin")) {
    const WordList names = split(fold(entry), '=');
    if (one_series && std::ranges::find_first_of(words, names) != words.end())
      std::ranges::copy(names, std::back_inserter(layer["verbs"]));
  }
}

void withdraw_row_guesses(const Study& study, const Topic& topic, Json& layer, Json& plain) {
  const std::string& name = topic.concepts.topic();
  erase_words(plain, [](const std::string& word) { return word.ends_with(" volume"); });
  add_own_names(study, topic, layer);
  if (name == "listing") {
    // The rows of an ETF screener are no screeners.
    const bool says_rows = is_concept_word("listed things", study.name.words.back());
    if (says_rows || !layer.contains("label")) {
      add_word(layer, member(layer, "label"));
      layer.erase("label");
    } else {
      plain["synonyms"] = Json::array({std::exchange(plain["label"], layer["label"])});
    }
    return erase_words(layer, [&](const std::string& word) { return plain["label"] == word; });
  }
  if (name != "marketing" || !contains(member(plain, "item"), member(plain, "subject")))
    plain.erase("subject");
  if (name != "marketing") plain.erase("item");
  if (name == "trades") plain.erase("conditions");
  // A profit among a company's figures is not how its shares performed.
  if (name == "holdings") plain.erase("default_measure");
  // In a table called spending, to spend still picks the rows that went out.
  const Json& spending = member(member(member(layer, "conditions"), "is_outflow"), "synonyms");
  if (contains(spending, Json(singular(head_noun(study.name))))) {
    plain["label"] = layer["label"];
    plain.erase("synonyms");
    return;
  }
  if (name == "ledger" && has_concept_word(study.name, "table of trades")) {
    add_word(layer, std::exchange(layer["label"], plain["label"]));
    layer.erase("labels");
    return;
  }
  if (!layer.contains("label")) return;
  Json nouns = {{"label", layer["label"]}};
  if (!member(plain, "synonyms").empty()) add_word(nouns, plain["synonyms"][0]);
  // Among bond positions, "bonds" are the rows; among fund holdings, "funds" are not.
  const std::string thing = recorded_thing(study.name);
  if (is_listed("asset", thing) && !topic.concepts.has("security_type")) add_word(nouns, plural(thing));
  add_word(nouns, plain["label"]);
  if (!std::ranges::all_of(study.name.words, is_known)) add_word(nouns, study.name.text());
  plain["synonyms"] = nouns.value("synonyms", Json::array());
  plain.erase("verbs");
}

// In a table called prices, "prices" are the figures, and not the rows.
void give_nouns_to_figures(const Name& name, Json& definition) {
  std::set<std::string> figures;
  for (const Json& field : definition["fields"]) {
    if (!field.contains("concept") || !field.contains("kind")) continue;
    figures.insert(fold(field.value("label", "")));
    for (const Json& word : member(field, "synonyms")) figures.insert(fold(word.get<std::string>()));
  }
  const auto is_figure = [&](const std::string& word) { return figures.contains(singular(word)); };
  erase_words(definition, is_figure);
  if (!is_figure(definition["label"])) {
    // A table called fred has no "freds".
    if (!is_known(name.words.back())) definition["label"] = "rows";
    if (definition["label"] == "rows") add_word(definition, name.text());
    return;
  }
  definition["label"] = "rows";
  definition.erase("synonyms");
}

// "Company" and "trade" cannot mean both a row and the column that names it.
void give_nouns_to_rows(const Study& study, const Topic& topic, Json& definition) {
  const auto means_rows = [&](const std::string& word) {
    return definition["label"] == plural(word) ||
           contains(member(definition, "synonyms"), Json(plural(word)));
  };
  const std::string& name = topic.concepts.topic();
  const bool names_rows = name == "listing" || (name == "holdings" && member(definition, "item").size() > 1);
  if (names_rows && topic.concepts.has("security"))
    erase_words(definition["fields"][topic.concepts.column("security")], means_rows);
  for (const ColumnRole& guess : study.columns) {
    const bool identifies = guess.role == Role::identifier || guess.name.ends_in("own key");
    if (name == "ledger" && identifies && guess.name.words.front() == "trade")
      erase_words(definition["fields"][guess.column->name], means_rows);
  }
}

// DGS10 is the yield for 10 years, and DGS3MO that for 3 months.
WordList tenor_words(const Name& name) {
  WordList words = name.words;
  if (words.size() < 2 || !is_concept_word("yield code", words.front())) return words;
  words.erase(words.begin());
  if (words.size() == 1) words.emplace_back(name.words.front() == "dtb" ? "month" : "year");
  return words;
}

void add_wide_columns(const Study& study, const Topic& topic, Json& definition) {
  definition["wide_value"] = topic.wide_value;
  definition["wide_columns"] = Json::object();
  Json& fields = definition["fields"];
  fields[topic.series]["label"] = topic.wide_role == "fx_rate" ? "currency" : "name";
  if (topic.features.contains("value"))
    add_word(fields[topic.wide_value], std::exchange(fields[topic.wide_value]["label"], "value"));
  const Json kind = fields[topic.wide_value]["kind"];
  const Json basis = {{"kind", topic.proven && topic.features.contains("sure kind") ? "proven" : "guessed"}};
  fields[topic.wide_value]["basis"] = basis;
  for (const ColumnRole& guess : study.columns) {
    const auto column = topic.wide_columns.find(guess.column->name);
    if (column == topic.wide_columns.end()) continue;
    definition["wide_columns"][column->first] = column->second;
    fields[column->first] = {
        {"role", "measure"}, {"kind", kind}, {"basis", basis}, {"label", column->second}};
    if (!guess.unit.empty()) fields[column->first]["unit"] = guess.unit;
    // Where all are quoted in one currency, the other names each pair.
    const auto has_same_quote = [&](const auto& other) {
      return other.second.ends_with(column->second.substr(3));
    };
    if (topic.features.contains("pair") && column->second.find('/') == 3 &&
        std::ranges::all_of(topic.wide_columns, has_same_quote))
      definition["names"][topic.series][column->second.substr(0, 3)] = WordList{column->second};
    const std::optional<TimeSpan> tenor = span_in(tenor_words(guess.name));
    if (topic.wide_role != "yield" || !tenor || !tenor->rest.empty()) continue;
    for (const std::string& name : tenor->spellings)
      definition["names"][topic.series][name] = WordList{column->second};
  }
}

void add_shape(const Study& study, const Topic& topic, Json& definition) {
  definition["shape"] = topic.shape;
  definition["basis"]["shape"] = topic.proven ? "proven" : "guessed";
  definition.erase("time");
  definition.erase("snapshots");
  if (!topic.time.empty()) definition["time"] = topic.time;
  // More dates may come to a table that has one now.
  const bool dated_holdings = topic.concepts.topic() == "holdings" && study.given.shape.empty();
  if (!topic.time.empty() && (topic.shape == "snapshots" || dated_holdings)) definition["snapshots"] = true;
  if (topic.series.empty()) return;
  definition["series"] = topic.series;
  const bool is_id = member(definition["fields"][topic.series], "role") == "identifier";
  definition["subject"] = is_id && topic.concepts.has("fund") ? topic.concepts.column("fund") : topic.series;
  definition["basis"]["series"] = topic.proven ? "proven" : "guessed";
}

}  // namespace

void apply_topic(const Study& study, const Topic& topic, Json& definition) {
  Json layer = TopicLayer(study, topic).written_out();

  respect_column_names(layer, definition);
  withdraw_field_guesses(topic, layer, definition);
  withdraw_directions(layer, definition);
  respect_types(study, layer);
  withdraw_row_guesses(study, topic, layer, definition);
  overlay(definition, layer);
  if (!topic.wide_columns.empty()) add_wide_columns(study, topic, definition);
  give_nouns_to_rows(study, topic, definition);
  if (topic.concepts.topic() == "series") give_nouns_to_figures(study.name, definition);
  add_shape(study, topic, definition);
  add_spoken_names(study, topic, definition);
  // A file of one account is not about accounts. Only a load samples again whenever it adds rows.
  if (topic.concepts.topic() == "ledger" && study.table.loaded &&
      study.shows(definition.value("subject", ""), "constant"))
    definition.erase("subject");
}

}  // namespace fundqa

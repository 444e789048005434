#include "parse/arrange/arranger.h"

#include "base/text.h"
#include "language/lexicon.h"
#include "parse/arrange/idioms.h"
#include "parse/traits.h"

namespace fundqa::parse {
namespace {

constexpr int cost_of_bare_label = 4;  // "customer revenue", with nothing between

// A "USD rate" is no share of the rows, and nor is an "interest rate".
bool names_price_of_money(const Meaning& modifier) {
  const Meaning* word = modifier.find([](const Meaning& part) { return part.is_any({"NAME", "CONDITION"}); });
  if (word == nullptr) return false;
  const Field* field = word->mention->referents.at(0).field;
  return (field != nullptr && field->concept_name == "currency") ||
         is_reader_word("has a rate", fold(word->mention->text));
}

bool tells_time(const Meaning& label) {
  return label.is_any({"GRAIN", "DATE", "year_in"}) ||
         (label.is("LABEL") && holds_years(*label.mention->referents.at(0).field));
}

// "Cheapest first" says both the figure and the direction.
Meaning sort_from(const Meaning& sort) {
  const Meaning& best = sort[1];
  // "From most to least volatile" says the figure last.
  const Meaning& key = sort[0].given() ? sort[0] : best[2].given() ? best[2] : sort[2][2];
  require(!sort[2].given() || sort[2][0].name != best[0].name || sort[2][2].text() != best[2].text());
  require(!best[1].is("performance"));
  if (best[1].is("time") && !key.given())
    return {"sort", {{"none"}, {best[0].is("desc") ? "newest" : "oldest"}}};
  return {"sort", {key, best[0], {sort[0].given() ? "none" : "implied"}}};
}

}  // namespace

Request Arranger::run(const std::vector<Meaning>& parts) {
  require(!parts.empty());
  asks_later_ =
      std::ranges::any_of(parts, [](const Meaning& part) { return part.is("ask") && part[0].is("which"); });
  for (const Meaning& part : parts) {
    take(part);
    last_mark_ = part.is("mark") ? part[0].name : "";
    if (!part.is_any({"mark", "title"})) last_ = part.is_any({"link", "joint"}) ? part[0].name : part.name;
  }
  require_whole_sentence(parts);
  if (request_.has("details") && request_.outputs.empty() && is_rows(request_.head))
    request_.lists_head = true;
  if (needs_figure_ && !has_figure()) request_.marks.insert("lacks_figure");
  // In "the role description and id", the id is the role's too.
  for (std::size_t at = 0; at < owners_.size() && owners_.size() == request_.outputs.size(); ++at) {
    Meaning& output = request_.outputs.at(at);
    const bool is_generic = output[0].mention && output[0].mention->generic;
    if (!output[1].given() && !output[0].is("count") && (is_generic || !owners_[at].is("owner_of")))
      output.set(1, owners_[at]);
  }
  // "Which names appear in every filing" asks for those in all.
  require(!split_follows_verb_ || request_.asks_for_figure() || !request_.rankings.empty());
  // "The numbers of the rooms on each floor" are counts.
  const auto is_numbers = [](const Meaning& output) { return output[0].is("id_of") && output[0][1].given(); };
  require(std::ranges::none_of(request_.outputs, is_numbers) ||
          (request_.outputs.size() == 1 && request_.splits.empty()));
  complete_outputs(request_);
  settle_share();
  hoist_filters();
  settle_difference();
  combine_figures(request_);
  return std::move(request_);
}

void Arranger::require_whole_sentence(const std::vector<Meaning>& parts) const {
  // A verb with no object tells of something that the question does not name, unless it links two nouns.
  require(last_ != "verb" || last_content_ != "noun" || !request_.related.empty() || request_.has("it") ||
          request_.has("them") || (in_clause_ && request_.asks_for_label()));
  // "The 5 worst daily returns, with their names" are not five names for each day.
  const auto splits_rank = [](const Meaning& a, const Meaning& b) {
    return a.is("rank") && b.is("split") && b[1].is("adverb");
  };
  require(!request_.head.is_any({"LABEL", "ROWS"}) ||
          std::ranges::adjacent_find(parts, splits_rank) == parts.end());
  // In "have made a booking" the last word is the object, though it may be a verb elsewhere.
  const auto is_verb = [](const Meaning& part) { return part.is("link") && part[0].is("verb"); };
  require(parts.size() < 2 || !std::all_of(parts.end() - 2, parts.end(), is_verb));
}

void Arranger::take(const Meaning& part) {
  using Taker = void (Arranger::*)(const Meaning&);
  static const std::map<std::string, Taker> takers = {
      {"ask", &Arranger::take_ask},         {"link", &Arranger::take_link},
      {"joint", &Arranger::take_joint},     {"mark", &Arranger::take_mark},
      {"noun", &Arranger::take_noun},       {"output", &Arranger::take_output},
      {"keep", &Arranger::take_filter},     {"split", &Arranger::take_split},
      {"rank", &Arranger::take_ranking},    {"rank_by", &Arranger::take_ranking},
      {"rank_of", &Arranger::take_ranking}, {"rank_at", &Arranger::take_ranking},
      {"of", &Arranger::take_ranking},      {"numbered", &Arranger::take_numbered},
      {"share", &Arranger::take_share}};
  if (part.is("pointed") && part[2].is("each")) request_.marks.insert("each");
  if (part.is("pointed") && points_within(part)) return;
  if (part.is("each_of")) {
    require(part.find("NAME") != nullptr);
    request_.splits.push_back({"split", {{"holding", {part[0][0]}}}});
    return take_filter({"keep", {part[0]}});
  }
  if (const auto taker = takers.find(part.name); taker != takers.end()) return (this->*taker->second)(part);
  if (part.is("sort")) return take_sort(part[1].is("best") ? sort_from(part) : part);
  request_.options.push_back(part);
  if (part.is("title")) return;
  require(!part.is("basis") || last_mark_ != "breakdown");

  last_content_ = part.name;
}

void Arranger::take_sort(const Meaning& sort) {
  require(!sort[2].is("further") || after({"sort"}));
  // In "sorted by fare, cheapest first" the second part is only the direction.
  if (after({"sort"}) && sort[2].is("implied") && !request_.sorts.back()[1].given()) {
    request_.sorts.back().set(1, sort[1]);
  } else {
    request_.sorts.push_back(sort);
  }
  if (!request_.outputs.empty()) joined_ = false;
  last_content_ = "sort";
}

bool Arranger::after(std::initializer_list<std::string_view> kinds) const { return contains(kinds, last_); }

bool Arranger::has_figure() const {
  const auto is_measured = [](const Meaning& meaning) {
    return meaning.find([](const Meaning& part) { return part.is_any({"MEASURE", "CONDITION", "size"}); });
  };
  const auto is_count = [](const Meaning& output) { return output[0].is("count"); };
  return (request_.asks_for_figure() && !std::ranges::all_of(request_.outputs, is_count)) ||
         request_.ask == "how_much" || std::ranges::any_of(request_.rankings, is_measured) ||
         std::ranges::any_of(request_.filters, is_measured) || request_.option("basis").given();
}

// "The number of delegates from that party", after "each party".
bool Arranger::points_within(const Meaning& pointed) const {
  const Meaning& noun = pointed[0];
  // In "countries that climbers are from", a clause begins.
  require(pointed[2].given() || noun.is_any({"ORDINAL", "first"}) || !after({"noun", "output"}) ||
          !contains(std::array{"noun", "count"}, last_content_));
  require(!pointed[1].is("it") || !noun.mention ||
          (!is_plural(noun) && (!noun.is("GRAIN") || !request_.splits.empty())));
  const auto is_it = [&](const Meaning& earlier) {
    return earlier.find([&](const Meaning& part) {
      const auto stems = [](const Meaning& any) { return stem_key(tokenize(any.mention->text)); };
      return part.mention && noun.mention &&
             (" " + stems(part) + " ").find(" " + stems(noun) + " ") != std::string::npos;
    }) != nullptr;
  };
  return std::ranges::any_of(request_.splits, is_it) || std::ranges::any_of(request_.outputs, is_it) ||
         is_it(request_.head);
}

// The filters from here on test what the ranking has picked.
void Arranger::end_ranked_filters() {
  if (!request_.ranked_filters) request_.ranked_filters = request_.filters.size();
}

bool Arranger::follows_whether() const { return opened_with_whether_ && after({"stop"}); }

// "Are there shops with no staff? List them."
void Arranger::list_in_place_of_whether() {
  if (request_.ask == "whether") request_.ask = "list";
  request_.lists_head = request_.head.given();
}

void Arranger::take_ask(const Meaning& part) {
  const std::string& word = part[0].name;
  const bool opens = after({"", "stop", "comma", "and", "ask", "split"}) ||
                     ((!request_.head.given() || (!request_.splits.empty() && !request_.lists_head)) &&
                      request_.outputs.empty());
  require(opens || word == "how_much");
  // "How much did we get when we sold it" asks for no date.
  require(word != "when" || request_.ask != "how_much" || after({"and", "comma", "stop"}));
  if (word == "list") require(!after({"keep"}) || request_.has("all"));
  if (part[1].is("opening")) require(after({"", "stop"}));
  if (part[1].is_any({"within", "of_name", "only", "made"})) request_.marks.insert(part[1].name);
  if (part[1].is("currency")) request_.options.push_back(part[1]);
  // "The highest stake, which company" ranks the companies.
  require(word != "which" || request_.outputs.size() != 1 || !request_.outputs[0][0].is("apply") ||
          !request_.outputs[0][0][0].is_any({"max", "min"}) || request_.head.given());
  if (word == "whether") require(last_.empty() && !request_.has("perform") && !request_.has("percent"));
  opened_with_whether_ = opened_with_whether_ || word == "whether";
  const bool is_weak = word == "what" || word == "list";
  if (request_.ask.empty() || !is_weak) request_.ask = word;
  if (follows_whether() && word != "how_much") list_in_place_of_whether();
  // "Of the top 10, which have" picks the ten first.
  if (word == "which" && request_.head.given() && !request_.rankings.empty() &&
      (request_.rankings.back()[Request::count].given() || request_.option("limit").given())) {
    end_ranked_filters();
    request_.lists_head = true;
  }
  context_ = request_.head;
  joined_ = asking_ = true;
}

void Arranger::take_link_in_share(const std::string& kind) {
  if (kind == "do" && !in_part_ && after({"keep"}) && request_.outputs.empty() && !request_.head.given())
    has_own_subject_ = true;
  if (last_content_ != "share" || share_[0].is("whole")) in_part_ = true;
}

void Arranger::note_sense_of_verb(const std::string& sense) {
  request_.marks.insert(sense);
  if (sense != "paid_out") return;
  request_.marks.insert("paid");
  // "What did I pay" asks for an amount.
  if (after({"ask"}) && request_.ask == "what") request_.ask = "how_much";
}

void Arranger::take_link(const Meaning& part) {
  const std::string& kind = part[0].name;
  require_place_for_link(part);
  if (part[1].given()) note_sense_of_verb(part[1].name);
  verb_follows_how_much_ = kind == "verb" && after({"ask"}) && request_.ask == "how_much";
  verb_follows_joint_ = kind == "verb" && after({"comma", "and"});
  in_clause_ = in_clause_ || kind == "that";
  // "How many of the top 10 are"
  if (!in_clause_ && !request_.rankings.empty() && request_.rankings.back()[Request::count].given() &&
      request_.outputs.size() == 1 && request_.outputs[0][0].is("count"))
    end_ranked_filters();
  needs_figure_ = needs_figure_ || kind == "figure";
  if (kind == "figure" || kind == "verb") request_.marks.insert("acts");
  // The main verb is said of the head; that of a relative clause, of the noun before it.
  if (kind != "that" && !after({"that"}) &&
      (request_.lists_head || (is_rows(request_.head) && request_.splits.empty())) && kind != "verb")
    context_ = request_.head;
  const bool opens_question = after({"ask"}) && (kind == "be" || kind == "do");
  if (opens_question && request_.ask == "which" && kind == "be" && last_mark_ != "them")
    request_.marks.insert("which_is");
  if (!opens_question && kind != "be") asking_ = false;
  if (kind == "have" || kind == "verb") has_ = true;
  request_.has_verb = request_.has_verb || kind != "that";
  if (sharing_) take_link_in_share(kind);
}

// "The names of players" may be one column, and yet has a noun to point at.
bool Arranger::follows_compound() const {
  const Meaning& label = request_.outputs.empty() ? none : request_.outputs.back()[0];
  return label.is("LABEL") && contains(words_of(label.mention->text), "of") && is_plural(label);
}

void Arranger::take_joint(const Meaning& part) {
  const std::string& kind = part[0].name;
  // "Cost vs value" are two figures side by side.
  require(!part[1].is("of_figures") ||
          (last_content_ == "output" && request_.outputs.back()[0].is("MEASURE")));
  // In "dates, places and names", the places are no verb.
  require(!after({"verb"}) || !verb_follows_joint_);
  // "All but" and "everything but" leave out what follows.
  require(kind != "but" || (last_mark_ != "all" && !(after({"noun"}) && request_.head.is("things"))));
  if (last_.empty()) request_.marks.insert("same");
  joined_ = true;
  asks_again_ = asks_again_ || (kind != "but" && (!request_.outputs.empty() || request_.head.given()));
  follows_clause_ = follows_clause_ || request_.head.given() || name_.given() || follows_compound();
  // In "MTD and YTD P&L" the first is a figure by itself.
  if (after({"variant"}) && (kind == "and" || kind == "comma") && request_.outputs.empty() &&
      !request_.head.given()) {
    add_output(request_.options.back()[0]);
    request_.options.pop_back();
    joined_ = true;
  }
  if (kind == "or") request_.marks.insert("either");
  if (kind == "than") {
    require(request_.has("more") || request_.has("less") || request_.has("times"));
    return void(filters_before_than_ = request_.filters.size());
  }
  if (kind == "but" && is_label(context_) && !request_.head.given()) adopt_label();
  if (kind == "stop" || (kind == "but" && request_.head.given())) context_ = request_.head;
  if (kind == "stop" || (kind != "but" && !request_.outputs.empty() && last_content_ != "keep"))
    asking_ = true;
  if (asking_) has_ = false;
}

// "For each dorm, its name", "the price of Alder and how many does it have"
bool Arranger::has_antecedent() const {
  const auto is_each = [](const Meaning& split) { return split[1].is("each"); };
  return std::ranges::any_of(request_.splits, is_each) ||
         (!request_.outputs.empty() && !request_.has("it") && !request_.has("them") && asks_again_ &&
          follows_clause_);
}

// A pronoun is not the noun of its own clause: "trainers who teach them" teach what the last turn was
// about.
bool Arranger::has_earlier_noun(const Meaning& pronoun) const {
  if (after({"", "do"}) || (after({"be"}) && request_.filters.empty() && request_.rankings.empty()))
    return false;
  const auto is_noun = [](const Meaning& noun) { return noun.value() != "verb"; };
  const bool is_other_clause =
      follows_clause_ || !request_.splits.empty() || std::ranges::any_of(request_.related, is_noun);
  if (is_rows(request_.head) && is_other_clause && !pronoun[1].is("of") && !after({"rank_of"})) return true;
  // In "the weight of bonds in it", it is not the bonds.
  if (pronoun[1].is("of") && after({"keep"}) && request_.filters.size() == 1 && !request_.head.given() &&
      !request_.outputs.empty())
    return false;
  if (pronoun[0].is("it")) return name_.given() && name_.find("CONDITION") == nullptr;
  const bool follows_label =
      request_.asks_for_label() &&
      (!is_rows(request_.head) ||
       (asks_again_ && is_plural(request_.outputs.at(0)[0]) && request_.outputs.at(0)[0].mention &&
        !request_.outputs.at(0)[0].mention->generic));
  return !request_.outputs.empty() &&
         (!request_.splits.empty() || (pronoun[1].is("subject") && (follows_label || is_other_clause)));
}

void Arranger::take_pronoun(const Meaning& pronoun) {
  if (has_antecedent() || has_earlier_noun(pronoun)) return;
  request_.marks.insert(pronoun[0].name);
  points_at_part_ = in_part_;
  if (pronoun[1].is("none") && after({"verb", "have"})) request_.marks.insert("object");
  if (pronoun[1].is("none") && after({"ask"}) && request_.ask == "list") request_.marks.insert("listed");
  // "Which of them" asks for those, whatever nouns follow.
  is_of_them_ = !request_.head.given() && (after({"ask"}) ? pronoun[1].is("of") && asks_for_one()
                                                          : pronoun[0].is("them") && after({"output"}) &&
                                                                request_.outputs.back()[0].text() == "count");
}

void Arranger::take_mark(const Meaning& part) {
  const std::string& mark = part[0].name;
  require_place_for_mark(part);
  if (part[1].is_any({"dated", "of_figure", "of_labels"})) request_.marks.insert(part[1].name);
  if (mark == "then" && part[1].is("GRAIN")) request_.options.push_back({"that", {part[1]}});
  if (mark == "sum" || part[1].is("sum")) request_.marks.insert({"sum", "combined"});
  // "A, B and C all fell" is said of one time.
  const bool follows_names =
      after({"keep"}) && std::ranges::any_of(request_.filters, [](const Meaning& filter) {
        return filter[0].is("is") && filter[0][0].is_any({"and", "list"});
      });
  if (mark == "all" && (follows_names || (after({"do"}) && last_content_ != "noun"))) all_named_ = true;
  if (mark == "it" || mark == "them") return take_pronoun(part);
  if (part[1].is("them") && !has_antecedent() && !follows_clause_ && !name_.given() &&
      !request_.asks_for_label())
    request_.marks.insert("them");
  if (mark == "there" && has_antecedent()) return;
  // "Down from there" is from the last answer's price, and from no place.
  require(!part[1].is("place"));
  // "Are there" points nowhere; "the largest there" does.
  if (mark == "there" && !after({"be"})) request_.marks.insert({"same", "there"});
  // "Now by sector" only goes on, where "do we have now" is a time.
  if (mark == "now" && request_.has_verb) request_.marks.insert("present");
  if (mark != "there") request_.marks.insert(mark);
}

// Gives the bare noun, and keeps the filters that stood before it.
Meaning Arranger::unwrap(const Meaning& noun) {
  if (noun.is("distinct")) request_.marks.insert("distinct");
  require(!noun.is("ROWS") || noun.value() != "verb");
  if (!noun.is_any({"with", "distinct"})) return noun;
  // "Which options expired" asks for no dates.
  require(request_.ask != "which" || !noun[0].is("DATE") || !noun[0].mention->text.ends_with("ed"));
  require(!noun[1].is("some") || (!is_plural(noun[1]) && is_plural(noun[0]) && noun[1][0].value() != "verb"));
  Meaning bare = unwrap(noun[0]);
  if (noun.is("with")) add_filter(noun[1], bare);
  return bare;
}

// "With their prices"
void Arranger::note_addition() {
  require(last_.empty());
  request_.marks.insert({"add", "with"});
}

void Arranger::note_owner() {
  // "In what year was his show": a time owns nothing.
  const bool has_owner = request_.head.given() || (context_.given() && !tells_time(context_));
  if (has_owner || has_antecedent()) return;
  // "List the futures with their notional" lists them.
  if (request_.ask == "list" && after({"and"}) && name_[0].is("NAME") && is_plural(name_[0]) &&
      request_.outputs.empty()) {
    std::tie(request_.head, request_.lists_head) = std::pair(Meaning{"things"}, true);
  } else {
    request_.marks.insert("them");
  }
}

void Arranger::take_occasions(Meaning verb) {
  Mention noun = *verb.mention;
  noun.value.clear();
  verb.mention = std::make_shared<const Mention>(std::move(noun));
  request_.outputs.at(0).set(0, {"count", {verb}});
  request_.head = std::move(verb);
}

void Arranger::take_table_as_verb(const Meaning& table) {
  // "Which funds traded it" says where to look, and asks for no rows.
  if (!last_.empty()) take_link({"link", {{"have"}}});
  if (is_label(context_) && !request_.head.given()) adopt_label();
  // "How many times was it reserved" counts the reservations.
  if (request_.has("occasions") && request_.outputs.size() == 1 && request_.has("it"))
    return take_occasions(table);
  request_.related.push_back(table);
}

void Arranger::take_noun(const Meaning& part) {
  require_place_for_noun(part);
  if (part[2].is("all")) request_.marks.insert("all");
  if (part[1].is("added")) note_addition();
  // So does "who lives in it", with a table called lives_in.
  const bool follows_who = after({"ask"}) && request_.ask == "who" && !part[1].given() &&
                           part[0].is("ROWS") &&
                           part[0].mention->referents.at(0).dataset->shape == TableShape::rows;
  if (part[0].is("ROWS") && (part[0].value() == "verb" || follows_who)) return take_table_as_verb(part[0]);
  const bool counts_too = after({"and", "or"}) && last_content_ == "count" && !part[1].given() &&
                          (is_rows(part[0]) || request_.outputs.back()[0][0].is("distinct"));
  if (counts_too) return request_.outputs.push_back(about({"count", {part[0]}}));
  require(!after({"or"}) || (is_rows(part[0]) && is_rows(request_.head) && last_content_ == "noun"));
  require(!part[1].is("of") || !part[0].is("distinct") || !request_.asks_for_figure() ||
          !contains(std::array{"noun", "count", "output"}, last_content_) || !is_plural(part[0]));
  if (part[1].is("own")) note_owner();
  if (part[2].is("own") && !request_.head.given() && !name_.given() && !has_antecedent())
    request_.marks.insert("them");
  if (in_part_ && part[1].is("of") && !request_.head.given()) request_.marks.insert("noun_in_part");
  require(!part[1].is("of") || !part[0].is("distinct") || is_rows(part[0]) || request_.outputs.empty() ||
          is_label(request_.outputs.back()[0]));
  place_noun(unwrap(part[0]), !part[1].is("of") && (asking_ || part[1].is("own")), part[1].is("own"));
}

void Arranger::place_noun(const Meaning& noun, bool asked, bool is_owned) {
  // "Which have a shop" asks for no shops.
  if (request_.ask == "which" && has_ && !request_.head.given() && request_.outputs.empty() &&
      request_.filters.empty() && noun.is("ROWS") &&
      noun.mention->referents.at(0).dataset->shape == TableShape::rows) {
    request_.marks.insert("them");
    is_of_them_ = true;
  }
  if (follows_whether() && asked) list_in_place_of_whether();
  if (is_of_them_ && (noun.is("ROWS") || (noun.is("LABEL") && !asked)))
    return request_.related.push_back(context_ = noun);
  asked = asked && !(is_of_them_ && noun.is("DATE"));
  if (asked && is_label(noun)) return place_label(noun, is_owned);
  if (noun.is("DATE") && !asked) return request_.options.push_back({"date", {noun}});
  const bool has_label = context_.given() && is_label(context_) && !request_.head.given();
  if (has_label && !after({"noun", "output", "keep", "and"})) adopt_label();
  place_beside_head(noun, asked, is_owned);
  // "The name and age of the pilot": what is asked is of this noun.
  for (Meaning& output : request_.outputs) {
    if (!output[1].given() && !output[0].is("count")) output.set(1, noun);
  }
  context_ = noun;
  last_content_ = "noun";
  joined_ = false;
}

// The first noun is the head. A later one is asked for too, or is related to it.
void Arranger::place_beside_head(const Meaning& noun, bool asked, bool is_owned) {
  if (!request_.head.given()) {
    request_.head = noun;
    request_.lists_head = asked && (request_.outputs.empty() || joined_);
  } else if (asked &&
             (after({"and", "comma", "or"}) || (asks_again_ && after({"ask"}) && is_rows(noun) &&
                                                !request_.lists_head && request_.asks_for_label()))) {
    // "The phones of customers and staff" are those of both.
    require(request_.lists_head || last_content_ != "noun" || !is_rows(noun) || request_.outputs.empty() ||
            is_owned);
    add_output({"name_of", {noun, {"any"}}});
  } else {
    require(!is_label(noun) || !after({"be", "do"}));
    request_.related.push_back(noun);
  }
}

void Arranger::place_label(const Meaning& noun, bool is_owned) {
  require(joined_ || request_.outputs.empty());
  add_output(noun);
  // "For each plant, its name"
  if (is_owned && !request_.splits.empty() && context_.is("ROWS") && !request_.head.given())
    request_.outputs.back().set(1, context_);
  // "How many parts has each plant? Show the names."
  if (noun.mention && noun.mention->generic && request_.splits.size() == 1 &&
      request_.splits[0][0].is("ROWS") && request_.outputs.front()[0].is("count") && after({"ask", "stop"}))
    request_.outputs.back().set(1, request_.splits[0][0]);
  if (!request_.head.given() && !context_.given()) context_ = noun;
  if (noun.is("id_of") && noun[1].given() && !request_.head.given()) request_.head = context_ = noun[0];
  note_compound(noun);
  last_content_ = "label";
}

// In "the role id and name", and in "the name and id of the role", both are the role's.
void Arranger::note_compound(const Meaning& label) {
  if (const Meaning* rows = label.find("ROWS")) owner_ = *rows;
  if (!label.is("LABEL")) return;
  const WordList words = words_of(label.mention->text);
  if (words.size() < 2) return;
  owner_ = {"owner_of", {label}};
  for (std::size_t at = 0; at < owners_.size() && contains(words, "of"); ++at) {
    if (!owners_[at].given()) owners_[at] = owner_;
  }
}

// "Which funds have trades": a label that no noun owns is itself what is asked about.
void Arranger::adopt_label() {
  request_.head = context_;
  request_.lists_head = true;
}

void Arranger::add_output(const Meaning& what) {
  request_.outputs.push_back(about(what));
  owners_.push_back(owner_);
  joined_ = false;
}

bool Arranger::asks_for_one() const {
  return contains(std::array{"who", "when", "which"}, request_.ask) && !request_.has("which_is");
}

void Arranger::take_output(const Meaning& part) {
  const Meaning& figure = is_sum(part) && part[0][1].is("count") ? part[0][1] : part[0];
  require_place_for(figure, part[1].given());
  if (last_content_ == "label" && after({"noun"})) request_.cost += cost_of_bare_label;
  if (part[1].is("own")) note_owner();
  // "Which had the deepest drawdown" ranks by it.
  require(request_.ask != "which" || !after({"have"}) || !figure.is("loss"));
  if (part[2].given()) request_.marks.insert(part[2].name);
  if (last_.empty() && part[1].is("of") && figure.is("count")) request_.marks.insert("within");
  if (last_content_ == "rank" && after({"and"})) request_.marks.insert("beside");
  if (part[1].is("added")) note_addition();
  // "The average height and weight" are two averages.
  const Meaning before = request_.outputs.empty() ? none : request_.outputs.back()[0];
  const bool shares_statistic = figure.is("MEASURE") && before.is("apply") && before[1].is("MEASURE") &&
                                after({"and", "comma"}) && last_content_ == "output";
  add_figures(shares_statistic ? Meaning{"apply", {before[0], figure}} : figure);
  // "How many months in 2021"
  const Meaning& counted =
      figure.is("where") && figure[0].is("count") && figure[0][0].is("GRAIN") ? figure[0] : figure;
  if (counted.is("count") && counted[0].given()) {
    context_ = bare(counted[0]);
    if (!request_.head.given() && request_.outputs.size() == 1) request_.head = context_;
  }
  last_content_ = figure.is("count") ? "count" : "output";
  asking_ = false;
}

const Meaning& Arranger::bare(const Meaning& noun) {
  return noun.is_any({"with", "distinct"}) ? bare(noun[0]) : noun;
}

// "The least and greatest price" are two figures.
void Arranger::add_figures(const Meaning& figure) {
  if (!figure.is("apply") || !figure[0].is("and")) return add_output(figure);
  for (const Meaning& statistic : figure[0].args) add_figures({"apply", {statistic, figure[1]}});
}

// "The largest company that fell" need not have fallen most.
void Arranger::keep_ranking_by_size() {
  Meaning& ranking = request_.rankings.back();
  const Meaning& noun = ranking[Request::noun];
  if (ranking[Request::best][1].is("size") && !ranking[Request::figure].given() &&
      noun.is_any({"ROWS", "LABEL"}) && !is_series(*noun.mention->referents.at(0).dataset))
    ranking.set(Request::figure, {"size"});
}

// In "fell in May by more than 5%", the bound is of the fall.
bool Arranger::bounds_earlier_move(const Meaning& filter) {
  if (!filter.is("test") || filter[0].given() || filter[1].find("PERCENT") == nullptr || !after({"keep"}))
    return false;
  const auto said = std::find_if_not(request_.filters.rbegin(), request_.filters.rend(), is_period);
  if (said == request_.filters.rend() || !(*said)[0].is("move") || (*said)[0][1].given()) return false;
  said->args.at(0).set(1, filter[1]);
  return true;
}

void Arranger::take_filter(const Meaning& part) {
  if (part[0].is("test") && part[0][0].is("count") && request_.ask == "which" && has_ && !context_.given())
    request_.marks.insert("them");
  require_place_for_filter(part);
  if (part[1].is("against")) {
    require(last_content_.empty() && request_.has("same"));
    request_.marks.insert("against");
  }
  filter_follows_and_ = after({"and", "comma"}) && last_content_ == "output";
  if (part[0].is("move") && last_content_ == "rank") keep_ranking_by_size();
  if (bounds_earlier_move(part[0])) return;
  // What holds "neither A nor B" has no row of either.
  if (part[0].is("not") && part[0][0].is("or") && has_ && last_content_ == "label")
    return take_filter({"keep", {{"lacks", {part[0][0]}}}});
  if (is_label(context_) && !request_.head.given() && has_) adopt_label();
  // In "more than 5 positions above 4%", the second bound is of the positions.
  const Meaning& before = request_.filters.empty() ? none : request_.filters.back()[0];
  const bool tests_counted = after({"keep"}) && part[0].is("test") && before.is("test") &&
                             before[0].is("count") && before[0][0].is("ROWS");
  add_filter(part[0], request_.ranked_filters ? none : tests_counted ? Meaning(before[0][0]) : context_);
  follows_bare_bound_ = part[0].is("test") && !part[0][0].given() && part[0][1][1].is("NUMBER");
  last_filter_ = part[0].name;
  last_content_ = "keep";
}

void Arranger::add_filter(const Meaning& filter, const Meaning& noun) {
  if (!filter.given()) return;
  if (filter.is("and")) {
    for (const Meaning& each : filter.args) add_filter(each, noun);
    return;
  }
  // "New positions that were opened" says one thing twice.
  const auto is_same = [&](const Meaning& known) { return known[0].text() == filter.text(); };
  if (filter.is("traded") && std::ranges::any_of(request_.filters, is_same)) return;
  (in_part_ ? request_.part : request_.filters).push_back(about(filter, noun, name_));
  if (filter.is_any({"is", "both"})) name_ = filter;
}

void Arranger::take_split(const Meaning& part) {
  if (part[2].is("apart")) request_.marks.insert("apart");
  if (part[0].is("and")) {
    for (const Meaning& noun : part[0].args) take_split({"split", {noun, part[1]}});
    return;
  }
  require_place_for_split(part);
  // "The best paid in their department" are ranked within it.
  if (part[1].is("own")) {
    require(!request_.rankings.empty());
    return take_split({"split", {part[0], {"each"}}});
  }
  const Meaning noun = unwrap(part[0]);
  require(!part[1].is("per") || !noun.is("MEASURE") ||
          noun.mention->referents.at(0).field->role != Role::measure ||
          (last_content_ == "count" && !request_.outputs.back()[0][0].given()));
  // "By net assets" says what is measured.
  require(!noun.is("MEASURE") || !contains(std::array{MeasureKind::stock, MeasureKind::weight},
                                           noun.mention->referents.at(0).field->kind));
  // "Used by parties" says who uses them.
  require((part[1].given() && !part[1].is("across")) || !after({"verb"}) || !noun.is("ROWS"));
  split_follows_verb_ = split_follows_verb_ ||
                        (after({"verb"}) && (request_.ask == "which" || (!part[1].given() && in_clause_))) ||
                        (request_.ask == "which" && part[1].is("adverb"));
  if (noun.is("things") && (request_.head.given() || !request_.outputs.empty()))
    return void(request_.marks.insert("each"));
  // "The name and id of each account"
  for (Meaning& output : request_.outputs) {
    if (is_rows(noun) && part[1].is("each") && last_content_ == "label" && !output[1].given() &&
        is_label(output[0]))
      output.set(1, noun);
  }
  request_.splits.push_back({"split", {noun, part[1], context_}});
  if (is_rows(noun)) context_ = noun;
  last_content_ = "split";
}

void Arranger::take_numbered(const Meaning& part) {
  // The "one" of "which one has" counts no rows of a table called has_part.
  require(!part[1].is("ROWS") || (part[1].value() != "verb" && !(after({"ask"}) && part[0].value() == "1")));
  // The best "over 3 years" is that of one period.
  require(!part[2].given() || !part[1].is("GRAIN") || request_.rankings.empty());
  // "In all 4 quarters" counts them; "all four stocks fell" does not.
  require((is_plural(part[1]) || part[0].value() == "1") && (last_mark_ != "all" || part[1].is("GRAIN")));
  if (request_.head.given() || (context_.given() && !part[2].given())) {
    // "Name two players" tests no names.
    require(!part[2].given() && !(after({"noun"}) && request_.ask.empty() && !request_.head.given()));
    return take_filter({"keep", {{"test", {{"count", {part[1]}}, {"bound", {{"="}, part[0]}}}}}});
  }
  // "Which of the four did best" asks for one.
  const bool asks_among = part[2].given() && after({"ask"}) && request_.ask == "which";
  if (asks_among) request_.marks.insert("one_of");
  if (!asks_among) request_.options.push_back({"limit", {part[0]}});
  place_noun(unwrap(part[1]), !part[2].given() || asks_among);
}

void Arranger::place_ranked_noun(const Meaning& noun, bool asked) {
  if (has_ && is_label(context_) && !request_.head.given()) adopt_label();
  if (asked && is_label(bare(noun)) && is_rows(request_.head) && !request_.lists_head)
    request_.related.push_back(std::exchange(request_.head, none));
  if (after({"do"})) last_ = "rank";
  place_noun(unwrap(noun), asked);
  if (is_label(bare(noun))) context_ = bare(noun);
}

void Arranger::take_ranking(const Meaning& part) {
  const bool is_of = part.is("of");
  const Meaning* inner = is_of ? &part[0] : &part;
  const Meaning& noun = inner->is("rank_of") ? (*inner)[1] : none;
  if (inner->is("rank_of")) inner = &(*inner)[0];
  const bool is_dated = inner->is("rank_at");
  const Meaning& figure = inner->is("rank_by") || is_dated ? (*inner)[1] : none;
  if (figure.given()) inner = &(*inner)[0];
  const Meaning& best = (*inner)[0];
  // "The shop with the latest open year", "that opened first"
  if (is_dated) {
    take_ranked_date(best, figure, noun, is_of);
    return add_ranking({"ranking", {best, (*inner)[1], (*inner)[2], none, context_}});
  }
  require_place_for_ranking(noun, is_of);
  const bool is_asked = asks_for_one();
  const bool is_of_extremes = figure.is("apply") && figure[0].is_any({"max", "min"});
  if (is_of_extremes && !figure[1].is("per")) request_.cost += cost_of_bare_label;
  require(!is_of_extremes || !figure[1].is("per") || context_.is_any({"LABEL", "ROWS"}));
  // With nothing to rank, "the highest price" is a figure.
  const bool is_bare =
      !noun.given() && figure.given() && !(*inner)[1].given() && !(*inner)[2].given() && best[1].is("value");
  require(!is_bare || is_asked || asks_later_ || figure[0].is_any({"sharpe", "sortino"}) ||
          (context_.given() && !after({"and", "comma", "stop"})));
  require(!figure.is("count") || noun.given() || context_.given() || is_asked || !request_.splits.empty() ||
          !figure[0].given() || request_.has("same"));
  require_countable(best, figure, noun);
  // To be "in the most quarters" is to be in many.
  require(!is_of || !best[1].is("count") || figure.given() || best[2].given() || !noun.given() ||
          !is_plural(noun) || (*inner)[1].given() || !context_.given());
  require(!figure.is("where") || !figure[1][0].is("trailing") || figure[1][0][0].value() != "1" ||
          figure[1][0][1].value() != "day" || !best[1].is("size"));
  require(figure.given() || best[2].given() || best[1].is("time") || !names_amount(noun, is_of));
  if (noun.given()) place_ranked_noun(noun, !is_of && asking_);
  if (is_label(context_) && !request_.head.given()) adopt_label();
  if (request_.has("whole") || (in_part_ && noun.given())) request_.marks.insert("ranked_part");
  add_ranking({"ranking", {best, (*inner)[1], (*inner)[2], figure, context_}});
}

void Arranger::take_ranked_date(const Meaning& best, const Meaning& figure, const Meaning& noun, bool is_of) {
  if (noun.given()) {
    require(figure.mention->text.ends_with("ed"));
    place_ranked_noun(noun, !is_of && asking_);
  }
  require(best[1].is("time") && last_ != "and" &&
          (is_rows(context_) || (!context_.given() && request_.ask == "which" && figure.is("DATE"))));
  request_.options.push_back({"ranked_date", {figure}});
}

// In "the top 3 towns with the largest area", the second says how the first ranks.
void Arranger::add_ranking(Meaning ranking) {
  const Meaning& before = request_.rankings.empty() ? none : request_.rankings.back();
  // In "the best performers, top 5", it says how many.
  if (before.given() && !before[Request::count].given() && after({"comma"}) &&
      ranking[Request::count].given() && ranking[Request::best].text() == "best(desc, top)" &&
      !ranking[Request::figure].given() && before[Request::noun].text() == ranking[Request::noun].text())
    return request_.rankings.back().set(Request::count, ranking[Request::count]);
  if (before[Request::best][1].is("top") && before[Request::best][0].is("desc") &&
      !before[Request::figure].given() && !ranking[Request::count].given() &&
      before[Request::noun].text() == ranking[Request::noun].text()) {
    ranking.set(Request::count, before[Request::count]);
    request_.rankings.pop_back();
  }
  request_.rankings.push_back(std::move(ranking));
  last_content_ = "rank";
  joined_ = false;
}

void Arranger::take_share(const Meaning& part) {
  require(!sharing_);
  if (part[1].is("asked"))
    require((request_.ask == "how_much" || (request_.ask == "what" && !request_.rankings.empty())) &&
            request_.outputs.empty());
  // A bare share word may be "rate", too.
  const Meaning& before = request_.filters.empty() ? none : request_.filters.back()[0];
  require(!part[0].is("bare") || !after({"keep"}) || !before[0].is("CONDITION") ||
          !names_price_of_money(before));
  request_.marks.insert("share");
  share_ = part;
  sharing_ = true;
  filters_before_share_ = request_.filters.size();
  if (!request_.rankings.empty() && (part[0].is("whole") || !after({"rank", "of"})))
    request_.marks.insert("ranked_part");
  if (part[0].is("whole")) request_.marks.insert("whole");
  if (part[0].is("amount")) request_.marks.insert("amount");
  if (part[0].is_any({"whole", "weight"})) request_.marks.insert("by_size");
  if (part[0].is("rate")) {
    // In "what did Ada rate" it is a verb.
    require(!names_price_of_money(part[1]) && !after({"do"}));
    request_.part.push_back(about(part[1]));
  }
  if (part[0].is("wins")) request_.part.push_back(about({"move", {{"way", {{">"}}}}}));
  if (part[0].is_any({"rate", "wins", "chance"})) request_.marks.insert("of_rows");
  last_content_ = "share";
  joined_ = true;
  asking_ = false;
}

Request arrange(const std::vector<Meaning>& parts) { return Arranger().run(parts); }

}  // namespace fundqa::parse

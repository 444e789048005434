#include "llm/form.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "base/text.h"
#include "llm/client.h"
#include "llm/reply.h"
#include "verify/word_gate.h"

namespace fundqa {
namespace {

struct Filling {
  std::string compute;
  std::string by;
  std::string order;
};

class Form {
 public:
  explicit Form(const Reading& reading) : reading_(reading), measures_(recognised_measures(reading)) {
    const Dataset& dataset = *reading.dataset;
    for (const Span& span : reading.spans) {
      if (span.kind == Span::Kind::field && span.field->role != Role::measure) {
        offer_key(span.field->wording.label, Expr::name(span.field->name));
        if (counted_ == nullptr) counted_ = span.field;
      }
      if (span.kind == Span::Kind::grain)
        offer_key(span.text_value, Expr::call(span.text_value, {Expr::name(dataset.time)}));
      const Field* subject = span.is(Word::who) ? dataset.field(dataset.subject) : nullptr;
      if (const Field* field = is_second_name(span) ? span.names.front().field : subject) {
        offer_key(field->wording.label, Expr::name(field->name));
      }
    }
    if (keys_.size() == 3)
      keys_.emplace_back(keys_[1].first + " and " + keys_[2].first,
                         std::vector{keys_[1].second[0], keys_[2].second[0]});
  }

  [[nodiscard]] std::vector<std::string> computations() const {
    std::vector<std::string> names = {measures_.empty() ? "count" : "total"};
    if (measures_.empty() && counted_ != nullptr) names.emplace_back("distinct");
    if (says(Word::average)) names.emplace_back("average");
    if (says(Word::median)) names.emplace_back("median");
    return names;
  }

  [[nodiscard]] std::vector<std::string> keys() const {
    std::vector<std::string> labels;
    for (const auto& key : keys_) labels.push_back(key.first);
    return labels;
  }

  [[nodiscard]] std::vector<std::string> orders() const {
    const auto words = {Word::highest, Word::lowest, Word::best, Word::worst,  Word::biggest, Word::smallest,
                        Word::most,    Word::fewest, Word::top,  Word::bottom, Word::rank};
    if (std::ranges::none_of(words, [&](Word word) { return says(word); })) return {"none"};
    return {"highest", "lowest"};
  }

  [[nodiscard]] Step step_of(const Filling& filling) const {
    Step step;
    step.name = "s1";
    step.from = reading_.dataset->name;
    step.where = recognised_filters(reading_);
    const auto key = std::ranges::find(keys_, filling.by, &Key::first);
    if (key == keys_.end() || !contains(computations(), filling.compute) ||
        !contains(orders(), filling.order))
      return step;
    for (const Expr& expr : key->second) step.by.push_back({expr, ""});
    step.select = figures(filling.compute);
    if (filling.order != "none" && !step.select.empty()) {
      step.order.push_back({step.select.front().expr, filling.order == "highest"});
      step.limit = limit();
    }
    return step;
  }

 private:
  using Key = std::pair<std::string, std::vector<Expr>>;

  [[nodiscard]] bool says(Word word) const {
    return std::ranges::any_of(reading_.spans, [&](const Span& span) { return span.is(word); });
  }

  [[nodiscard]] bool is_second_name(const Span& span) const {
    return span.kind == Span::Kind::name && std::ranges::any_of(reading_.spans, [&](const Span& other) {
             return other.begin < span.begin && other.kind == Span::Kind::name &&
                    other.names.front().field == span.names.front().field;
           });
  }

  void offer_key(const std::string& label, const Expr& expr) { add_once(keys_, Key{fold(label), {expr}}); }

  [[nodiscard]] std::vector<Output> figures(const std::string& compute) const {
    if (compute == "count") return {{Expr::call("count"), ""}};
    if (compute == "distinct") {
      const std::string& name = counted_->counted_by.empty() ? counted_->name : counted_->counted_by;
      return {{Expr::call("count_distinct", {Expr::name(name)}), ""}};
    }
    std::vector<Output> outputs;
    for (const Field* measure : measures_) {
      const Expr name = Expr::name(measure->name);
      outputs.push_back(
          {compute == "total" ? name : Expr::call(compute == "average" ? "avg" : compute, {name}), ""});
    }
    return outputs;
  }

  [[nodiscard]] std::optional<std::size_t> limit() const {
    constexpr std::size_t max_digits = 4;
    bool wants_all = says(Word::rank) || says(Word::comparative);
    for (const Span& span : reading_.spans) {
      if (span.kind == Span::Kind::number && is_digits(span.number) && span.number.size() <= max_digits)
        return std::stoul(span.number);
      wants_all =
          wants_all || (span.plural && (span.kind == Span::Kind::grain ||
                                        (span.field != nullptr && span.field->role != Role::measure)));
    }
    return wants_all ? std::nullopt : std::optional<std::size_t>(1);
  }

  const Reading& reading_;
  std::vector<const Field*> measures_;
  const Field* counted_ = nullptr;
  std::vector<Key> keys_ = {{"none", {}}};
};

[[noreturn]] void refuse_untied(const std::string& words) {
  throw Refusal(Reason::not_understood, words.empty()
                                            ? "The LLM's plan does not follow from the words of the question."
                                            : "I could not account for \"" + words + "\" in this question.");
}

void require_a_way(const Form& form, const Reading& reading) {
  const auto unknown = std::ranges::find(reading.spans, Span::Kind::unknown, &Span::kind);
  if (unknown != reading.spans.end()) refuse_untied(unknown->text);
  std::string at_fault;
  for (const std::string& compute : form.computations()) {
    for (const std::string& key : form.keys()) {
      for (const std::string& order : form.orders()) {
        const std::optional<std::string> untied = untied_words(form.step_of({compute, key, order}), reading);
        if (!untied) return;
        if (at_fault.empty()) at_fault = *untied;
      }
    }
  }
  if (!at_fault.empty()) refuse_untied(at_fault);
  throw Refusal(Reason::not_understood, "I could not tell what to compute.");
}

// Hosted providers compile each new schema, so only local ones get one made for the question.
Json form_schema(const Form& form, bool narrowed) {
  const auto choice = [&](const std::vector<std::string>& values) {
    return narrowed ? choice_schema(values) : type_schema("string");
  };
  return object_schema({{"compute", choice(form.computations())},
                        {"by", choice(form.keys())},
                        {"order", choice(form.orders())}});
}

}  // namespace

Proposal plan_with_form(const LlmContext& context, const Question& question, const Turns& turns) {
  const Reading& reading = question.readings.front();
  const bool fits_two = question.readings.size() > 1 && question.readings[1].score >= reading.score;
  if (reading.dataset->report || fits_two || (!turns.empty() && may_be_elliptical(reading))) {
    throw Refusal(Reason::not_understood,
                  "This question needs more than an LLM may do at fundqa.llm_trust = low.");
  }
  const Form form(reading);
  require_a_way(form, reading);

  std::vector<std::string> fields = form.keys();
  if (fields.size() > 1) fields.erase(fields.begin());
  constexpr int reply_tokens = 64;
  const Prompt prompt{
      prompt_file("form.txt"),
      {"Q: " + clipped(question.text, question.text.size()) + "\nFields: " + join(fields, ", ")},
      form_schema(form, is_local(context.settings.provider)),
      reply_tokens};
  const Json reply = object_in(LlmClient(context.http, context.settings, context.usage).complete(prompt));
  const Filling filling{fold(text_at(reply, "/compute")), fold(text_at(reply, "/by")),
                        fold(text_at(reply, "/order"))};
  if (filling.compute.empty())
    throw Refusal(Reason::llm_failed, "The LLM's reply does not follow the schema.");

  // There is no second attempt: with so few choices, a model would pass by trying them all.
  const Step step = form.step_of(filling);
  if (const std::optional<std::string> untied = untied_words(step, reading)) refuse_untied(*untied);
  Proposal proposal;
  proposal.content = Plan{{step}};
  return proposal;
}

}  // namespace fundqa

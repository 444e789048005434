#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "check/check.h"
#include "check/phrasebook.h"
#include "match/reading.h"

namespace fundqa {

// How the rules would answer a question that stands alone.
struct Rehearsal {
  std::vector<std::string> datasets;
  std::string plan;  // checked, as JSON text
};

// Whether a question holds only words of the definitions, so that its rehearsal lasts as long as they do.
enum class Words { of_definitions, any };

// Reads, plans and checks a question without running it. Nothing if it would get no answer.
using Rehearse = std::function<std::optional<Rehearsal>(const std::string& question, Words words)>;

// Makes one list of questions to ask next. Each has been rehearsed, and no two have the same plan.
class Suggester {
 public:
  Suggester(Catalog& catalog, const Phrasebook& book, Rehearse rehearse, std::size_t wanted)
      : catalog_(catalog), book_(book), rehearse_(std::move(rehearse)), wanted_(wanted) {}

  // Questions of different kinds. Several datasets take turns.
  std::vector<std::string> examples(const std::vector<const Dataset*>& datasets) &&;

  // The same figure in another way, and another figure in the same way.
  std::vector<std::string> follow_ups(const CheckedPlan& answered) &&;

  // For a refused question: itself with a name or word mended, then what can be asked of what it names.
  std::vector<std::string> nearest(const Question& refused) &&;

  // What else the words of an answered question might have meant.
  std::vector<std::string> other_readings(const Question& question, const CheckedPlan& answered) &&;

 private:
  // What a question is about. The fields may be null; with no measure it counts rows.
  struct Focus {
    const Dataset* dataset = nullptr;
    const Field* measure = nullptr;
    const Field* key = nullptr;
  };

  [[nodiscard]] bool is_done() const;
  bool offer(const std::string& question, const Dataset* dataset, Words words);
  void offer_drafts(const std::vector<std::string>& drafts, const Dataset& dataset);
  void offer_mended(const Question& refused, const Span& span, const Dataset& dataset);
  void offer_in_place(const Question& question, const Span& span, const std::string& words);

  [[nodiscard]] std::string figure_of(const Focus& focus) const;
  [[nodiscard]] std::string split_draft(const Focus& focus) const;
  [[nodiscard]] std::string trend_draft(const Focus& focus) const;
  [[nodiscard]] std::vector<std::string> example_drafts(const Dataset& dataset) const;
  [[nodiscard]] std::vector<std::string> report_drafts(const Dataset& report) const;

  Catalog& catalog_;
  const Phrasebook& book_;
  Rehearse rehearse_;
  std::size_t wanted_;
  std::size_t rehearsals_ = 0;
  std::vector<std::string> plans_;  // that have been offered, or must not be
  std::vector<std::string> questions_;
};

}  // namespace fundqa

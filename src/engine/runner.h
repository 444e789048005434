#pragma once

#include <memory>
#include <string>

#include "answer/compiled.h"
#include "engine/progress.h"

namespace fundqa {

// Takes a proposal, whoever made it, through the check, the guard and the composer.
class Runner {
 public:
  enum class Mode { answer, explain };

  Runner(const Backend& backend, Catalog& catalog, Progress& progress, Mode mode)
      : backend_(backend), catalog_(catalog), progress_(progress), mode_(mode) {}

  // `compiled` is what an earlier run made of the same proposal, if that still holds. Throws Refusal.
  Answer run(const Proposal& proposal, const std::string& language,
             std::shared_ptr<const CompiledPlan> compiled = nullptr);

  // Of the last run; null unless that ran a plan.
  [[nodiscard]] const std::shared_ptr<const CompiledPlan>& compiled() const { return compiled_; }

 private:
  Answer run_plan(const Plan& plan, const Proposal& proposal, const std::string& language);
  Answer run_compiled(const Proposal& proposal, const std::string& language);
  Answer run_sql(const std::string& sql, const Proposal& proposal, const std::string& language);
  [[nodiscard]] bool is_allowed(const std::string& intent) const;
  void require_allowed(const std::string& intent) const;

  const Backend& backend_;
  Catalog& catalog_;
  Progress& progress_;
  Mode mode_;
  std::shared_ptr<const CompiledPlan> compiled_;
};

}  // namespace fundqa

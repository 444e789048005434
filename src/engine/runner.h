#pragma once

#include <string>

#include "engine/progress.h"

namespace fundqa {

// Takes a proposal, whoever made it, through the check, the guard and the composer.
class Runner {
 public:
  enum class Mode { answer, explain };

  Runner(const Backend& backend, Catalog& catalog, Progress& progress, Mode mode)
      : backend_(backend), catalog_(catalog), progress_(progress), mode_(mode) {}

  // Throws Refusal.
  Answer run(const Proposal& proposal, const std::string& language);

 private:
  Answer run_plan(const Plan& plan, const Proposal& proposal, const std::string& language);
  Answer run_sql(const std::string& sql, const Proposal& proposal, const std::string& language);
  void require_allowed(const std::string& intent) const;

  const Backend& backend_;
  Catalog& catalog_;
  Progress& progress_;
  Mode mode_;
};

}  // namespace fundqa

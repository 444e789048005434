// How the rows of a sample hang together in time. The findings are listed in findings.h.
#pragma once

#include "catalog/evidence/findings.h"
#include "catalog/evidence/sampled_rows.h"

namespace fundqa {

// Looks among `keys` for the fewest, up to three, whose values come back on each date. Gives them, the one
// with the fewest values first; or none.
SampledColumns find_panel(const SampledRows& sample, const SampledColumn& time, const SampledColumns& keys,
                          Findings& findings);

void find_dependencies(const SampledRows& sample, const SampledColumns& keys, Findings& findings);

void find_respellings(const SampledColumn& code, const SampledColumn& name, Findings& findings);

// Traits of a figure along time, within each thing:
//   walk      each value lies near the one before, and goes both up and down: a level
//   sticky    it often stays as it was: a quantity held
//   centred   small values on both sides of zero, each on its own: a return
class Movement {
 public:
  Movement(const SampledRows& sample, const SampledColumn& time, const SampledColumns& keys);
  [[nodiscard]] WordList traits(const SampledColumn& figure) const;

 private:
  Grouping things_;
  std::vector<std::size_t> order_;  // the rows, by thing and time
};

}  // namespace fundqa

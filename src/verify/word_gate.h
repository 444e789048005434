#pragma once

#include <optional>
#include <vector>

#include "match/reading.h"
#include "plan/plan.h"

namespace fundqa {

// The gate at trust `low`. Gives the first words of the question that are not tied to the step, or an empty
// text if the step adds something that no word asks for; nothing if the two agree.
std::optional<std::string> untied_words(const Step& step, const Reading& reading);

// The conditions that the question's names, period and named conditions stand for.
std::vector<Expr> recognised_filters(const Reading& reading);

// The measures that the question names, or else implies with a word such as "best" or "biggest".
std::vector<const Field*> recognised_measures(const Reading& reading);

// Whether the question opens as one that carries on ("and...", "only..."), or has too few words to stand
// alone.
bool is_fragment(const Reading& reading);

// Whether it is a fragment, or has a word such as "it" or "same".
bool may_be_elliptical(const Reading& reading);

}  // namespace fundqa

// What a refusal does to a conversation: a follow-up may lean on a question that was never answered.
#pragma once

#include "grammar/draft.h"

namespace fundqa {

// Whether a question since the last answer made an edit that this reading would silently leave out.
bool lost_the_thread(const Turns& turns, const Reading& reading, const grammar::Context& context);

// With no answer yet: whether the draft edits the refused question before it.
bool edits_a_refusal(const Turns& turns, const grammar::Draft& draft, const grammar::Context& context);

}  // namespace fundqa

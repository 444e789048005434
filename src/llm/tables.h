#pragma once

#include <string>
#include <vector>

#include "dialogue/turn.h"
#include "llm/context.h"
#include "llm/values.h"
#include "match/reading.h"

namespace fundqa {

struct TableNotes {
  std::string text;
  std::vector<const Dataset*> detailed;  // the likeliest first
};

// What the model is told of the datasets, within a fixed size: the likeliest in detail, the next by their
// columns, and the rest by name. The same catalog and question always give the same text.
TableNotes describe_tables(const LlmContext& context, const Question& question, const Turns& turns,
                           ValueGate& values);

// One dataset in detail.
std::string describe_table(const Dataset& dataset, const Question& question, Catalog& catalog,
                           ValueGate& values);

// Whether a prompt holds the dataset in detail.
bool is_described_in(const std::string& prompt, const Dataset& dataset);

// A field's definition. Only `sample` comes from the rows.
std::string field_text(const Dataset& dataset, const Field& field, const std::string& sample = {});

}  // namespace fundqa

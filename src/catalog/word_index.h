// fundqa.words lists the datasets that use each word, and those that a column could be joined to. It is
// written when a dataset is registered or defined, and only says where to look first: it may be out of date.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/database.h"
#include "catalog/inference/relationships.h"
#include "catalog/table.h"

namespace fundqa {

using WordKey = std::int64_t;  // a hash, the same in every release and encoding

// A key that more datasets have says too little, and only one more than this is read for it.
constexpr std::size_t most_holders = 12;

// Of the datasets that any question may be about: reports, whose words are in their rows, and those not yet
// listed.
constexpr WordKey unlisted_key = 0;

// Of every run of neighbouring words.
std::vector<WordKey> question_keys(const std::string& question);

// Of the dataset with this name.
WordKey name_key(const std::string& dataset);

// Of the tables that have a column for the same thing; with `home`, of those that list such things.
WordKey link_key(const Table& table, const JoinColumn& column, bool home);

// As the table's owner.
void store_words(Database& database, const Table& table);

// For each key, relations that have it, whether or not the caller may read them.
std::vector<std::vector<std::uint32_t>> read_holders(Database& database, const std::vector<WordKey>& keys);

}  // namespace fundqa

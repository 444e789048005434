// What a sample shows about several columns together. It is stored among a table's traits, under the key "".
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/text.h"
#include "catalog/table.h"

namespace fundqa {

//   what          columns                  note
//   total         text                     the word in the row that is the sum of the others
//   panel         time, keys...            the same things recur: "exact" if once a date, "near", or "likely"
//   staggered     time, key                the same things recur, each on dates of its own
//   determines    a, b                     rows with one a have one b
//   respelt       code, name               many codes have several names; hardly a row has no code
//   product       c, a, b                  n, where |c| = |a * b| * 10^n; after a ? if few rows bear it out
//   opposed       cash, quantity           the two have opposite signs
//   weights       w, groups...             "100" or "1": what w adds up to in each group
//   fractions     w                        most funds' weights add up to roughly 1
//   proportional  w, value                 w is each row's share of the value
//   moves         balance, amount          "up", "down" or "either": how the balance moves by the amount
//   account       key                      each of its values has a balance of its own
//   bounds        high, low                high is never below low
//   side          text                     it names each row's event: "all" of them, or "most"
//   event         text                     event|phrase|phrases that override it...
//   cash          amount                   it has a minus on the events that cost money
//   base          rate                     the currency that the rates are per; a guess
//
// A note holds words of data/concepts, and never other stored values.
struct Finding {
  std::string what;
  std::string note;
  WordList columns;
};

class Findings {
 public:
  Findings() = default;
  explicit Findings(const Table& table);  // less those about columns that are gone

  void add(std::string what, WordList columns, std::string note = {});

  // Those of a kind whose columns start with these.
  [[nodiscard]] std::vector<const Finding*> all(std::string_view what, const WordList& columns = {}) const;
  [[nodiscard]] const Finding* first(std::string_view what, const WordList& columns = {}) const;
  [[nodiscard]] bool has(std::string_view what, const WordList& columns = {}) const {
    return first(what, columns) != nullptr;
  }

  [[nodiscard]] Json json() const;

 private:
  std::vector<Finding> findings_;
};

}  // namespace fundqa

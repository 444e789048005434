// usage: fuzz [SCALE [SEED [TARGET]]]
// Runs SCALE times as many inputs as the short run. With TARGET, runs that one and prints each input first,
// so that the last one printed is the one that a sanitizer stopped at.
#include <cstdlib>
#include <iostream>

#include "base/error.h"
#include "base/json.h"
#include "fuzz.h"
#include "workbooks.h"

namespace fundqa::fuzz {
namespace {

// Seeds that have gone stale would be refused at the door, and test nothing behind it.
bool has_good_seeds(const Target& target) {
  std::size_t refused = 0;
  for (const std::string& seed : target.seeds) {
    try {
      target.read(seed);
    } catch (const std::runtime_error& fault) {
      ++refused;
      std::cerr << target.name << ": a seed is refused: " << fault.what() << '\n';
    }
  }
  return refused * 3 <= target.seeds.size();
}

bool survives(const Target& target, long scale, unsigned seed, bool traced) {
  std::mt19937 random(seed);
  const long runs = target.runs * scale;
  long accepted = 0;
  int findings = 0;
  long run = 0;
  for (; run < runs && findings < 5; ++run) {
    const std::string input = mutant(target, random);
    if (traced) std::cerr << json_text(input) << '\n';
    try {
      target.read(input);
      ++accepted;
    } catch (const Error&) {    // NOLINT(bugprone-empty-catch): the right end for a bad input
    } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch)
    } catch (const std::exception& finding) {
      ++findings;
      std::cerr << target.name << ": " << finding.what() << "\n  input: " << json_text(input).substr(0, 2000)
                << '\n';
    }
  }
  std::cerr << target.name << ": " << run << " inputs, " << accepted << " accepted\n";
  return findings == 0;
}

}  // namespace
}  // namespace fundqa::fuzz

int main(int count, char** arguments) try {
  using namespace fundqa::fuzz;
  const long scale = count > 1 ? std::stol(arguments[1]) : 1;
  const auto seed = static_cast<unsigned>(count > 2 ? std::stoul(arguments[2]) : 1);
  const std::string only = count > 3 ? arguments[3] : "";
  int ran = 0;
  bool passed = true;
  for (const std::vector<Target>& targets : {file_targets(), workbook_targets(), language_targets()}) {
    for (const Target& target : targets) {
      if (!only.empty() && target.name != only) continue;
      passed = has_good_seeds(target) && survives(target, scale, seed, !only.empty()) && passed;
      ++ran;
    }
  }
  return passed && ran > 0 ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\nusage: fuzz [SCALE [SEED [TARGET]]]\n";
  return EXIT_FAILURE;
}

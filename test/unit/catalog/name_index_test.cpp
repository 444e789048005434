#include "catalog/names/name_index.h"

#include <gmock/gmock.h>

#include "base/text.h"
#include "catalog/names/dictionary.h"

namespace fundqa {
namespace {

using testing::ElementsAre;

TEST(NameIndex, FindsWordsAndTyposButNoSubstrings) {
  const NameIndex index({"Birchwood", "Cedar Growth", "Alder 1", "Société Générale"});
  EXPECT_THAT(index.candidates({"growth"}), ElementsAre("Cedar Growth"));
  EXPECT_THAT(index.candidates({"brichwood"}), ElementsAre("Birchwood"));
  EXPECT_THAT(index.candidates({"societe"}), ElementsAre("Société Générale"));
  EXPECT_THAT(index.candidates({"birch", "11"}), ElementsAre());
}

TEST(NameIndex, WholeNameSurvivesCommonWords) {
  std::vector<std::string> values = {"Zed"};
  for (int first = 0; first < 300; ++first) {
    for (int second = 0; second < 3; ++second) {
      values.push_back("Series " + std::to_string(first) + " class " + std::to_string(second + 1000));
    }
  }
  const auto found = NameIndex(values).candidates(words_of("zed in series 299 class 1002"));
  ASSERT_EQ(found.size(), max_candidates);
  EXPECT_EQ(found[0], "Series 299 class 1002");
  EXPECT_EQ(found[1], "Zed");
}

TEST(Dictionary, KeysCoverWordsPairsAndSlips) {
  EXPECT_THAT(dictionary_keys("Ёлка AB-1"),
              ElementsAre("=елкаab1", "=елкаab#", "елка", "~ека елка", "~ела елка", "~елк елка", "~елка елка",
                          "~лка елка", "ab", "елкаab", "1", "ab1"));
  EXPECT_THAT(dictionary_keys("--"), ElementsAre());
}

}  // namespace
}  // namespace fundqa

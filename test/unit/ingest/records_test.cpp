#include "ingest/records.h"

#include <gmock/gmock.h>

#include "base/text.h"

namespace fundqa::ingest {
namespace {

// "line:cell|cell" for each record.
std::vector<std::string> records_of(const std::string& bytes) {
  MemorySource source(bytes);
  const Dialect dialect;
  RecordReader reader(source, dialect);
  std::vector<std::string> records;
  while (const Record* record = reader.next()) {
    records.push_back(std::to_string(record->line) + ":" +
                      join({record->cells.begin(), record->cells.end()}, "|"));
  }
  return records;
}

TEST(Records, AreTheSameWhereverAChunkEnds) {
  const std::string tail = "\r\n\"a\"\"\r\nb\" ,=\"07\",€😀\r\n\r c ,\"\"";
  for (std::size_t before = 0; before <= tail.size(); ++before) {
    const std::string padding(chunk_bytes - before, 'x');
    EXPECT_THAT(records_of(padding + tail),
                testing::ElementsAre("1:" + padding, "2:a\"\nb|07|€😀", "4:", "5:c|"))
        << before;
  }
}

}  // namespace
}  // namespace fundqa::ingest

#include "ingest/top.h"

namespace fundqa::ingest {

Top read_top(Source& source, const Layout& layout, const Options& options) {
  constexpr std::size_t most_above = 40;
  constexpr std::size_t most_below = 300;
  Top top;
  std::size_t bytes_below = 0;
  bool after_blank = false;
  RecordReader reader(source, layout.dialect);
  while (top.below.size() < most_below && bytes_below < max_cell_bytes) {
    const Record* record = reader.next();
    if (record == nullptr || record->line > layout.last_line) break;
    const bool left_out =
        record->is_blank() || !layout.has(record->line) || options.skip_lines.has(record->line);
    if (record->line == layout.header_line) {
      top.header = KeptRecord(*record, after_blank);
    } else if (!left_out && record->line > layout.header_line) {
      top.below.emplace_back(*record, after_blank);
      bytes_below += record->text.size();
    } else if (!left_out && record->text.size() < chunk_bytes) {
      if (top.above.size() == most_above) top.above.erase(top.above.end() - 3);
      top.above.emplace_back(*record, after_blank);
    }
    after_blank = left_out;
  }
  if (top.header.line == layout.header_line) return top;
  throw Error("22023", "no row starts on line " + std::to_string(layout.header_line), "",
              R"(Correct the option "header_line".)");
}

}  // namespace fundqa::ingest

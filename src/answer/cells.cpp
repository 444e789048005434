#include "answer/cells.h"

#include "answer/grid.h"
#include "base/text.h"
#include "check/phrasebook.h"
#include "dialogue/guide_words.h"

namespace fundqa {
namespace {

Cell cell_unless_empty(const std::string& text) { return text.empty() ? Cell{} : text; }

// All that a panel must show beside the figures, since it has no other place for it.
std::string cells_note(const Answer& answer) {
  if (answer.reason.empty()) return answer.answer;
  const std::string instead =
      answer.suggestions.empty() ? "" : guide_book("en").say("guide.try", {join(answer.suggestions, " | ")});
  return spaced({answer.answer + ".", answer.reason, instead});
}

}  // namespace

void write_cells(const Answer& answer, const std::function<void(const std::vector<Cell>&)>& write) {
  const Cell status = std::string(status_name(answer.status));
  const Cell note = cells_note(answer);
  const Grid grid(answer);
  if (grid.size() == 0) write({{}, {}, {}, {}, {}, {}, status, note});
  for (std::size_t row = 0; row < grid.size(); ++row) {
    const Cell number = std::to_string(row + 1);
    const std::string label = grid.label(row);
    const Cell time = grid.time(row);
    if (grid.figures().empty()) write({number, label, time, {}, {}, {}, status, note});
    for (const std::size_t figure : grid.figures()) {
      const std::string series = grid.series(row, figure);
      write({number, grid.axis().empty() ? series : label, time, series, grid.cell(row, figure),
             cell_unless_empty(grid.headings()[figure].unit), status, note});
    }
  }
}

}  // namespace fundqa

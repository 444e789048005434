#include "ingest/row.h"

namespace fundqa::ingest {

void Row::read(const Record& record, const std::vector<Evidence>& columns, const Options& options) {
  *this = {.values = std::move(values), .first = {}};
  values.resize(columns.size());
  for (std::size_t at = 0; at < columns.size(); ++at) {
    Value& value = values[at];
    value.read(at < record.cells.size() ? record.cells[at] : std::string_view(), options);
    const Evidence& column = columns[at];
    if (!value.text.empty() && filled++ == 0) first = value.text;
    if (value.is_empty()) {
      const bool usually_filled = column.filled() > column.empty;
      gaps += usually_filled ? 1 : 0;
      lacks_label = lacks_label || (usually_filled && (column.texts || column.moments));
      continue;
    }
    ++(value.is_figure() ? figures : texts);
    dated = dated || value.kind == Value::Kind::moment;
    if (!column.holds_figures()) continue;
    const bool alike = (value.number && column.numbers) || (value.moment && column.moments);
    ++(alike ? fits : misfits);
  }
}

}  // namespace fundqa::ingest

#include "pg/functions/result_set.h"

#include "base/error.h"

extern "C" {
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplestore.h"
}

namespace fundqa::pg {

ResultSet::ResultSet(FunctionCallInfo fcinfo) : set_(reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo)) {
  if (set_ == nullptr || set_->expectedDesc == nullptr) {
    throw Error("42601", "a column definition list is required", "",
                "Call the function in FROM, followed by AS t(name type, ...).");
  }
  call([&]() noexcept {
    InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
    readers_ = TupleDescGetAttInMetadata(set_->setDesc);
    row_memory_ = AllocSetContextCreate(CurrentMemoryContext, "fundqa row", ALLOCSET_DEFAULT_SIZES);
  });
}

std::vector<std::string> ResultSet::column_names() const {
  std::vector<std::string> names(set_->setDesc->natts);
  for (std::size_t i = 0; i < names.size(); ++i) {
    names[i] = to_utf8(NameStr(TupleDescAttr(set_->setDesc, i)->attname));
  }
  return names;
}

void ResultSet::add(const std::vector<Cell>& cells) {
  MemoryContext outer = MemoryContextSwitchTo(row_memory_);
  std::vector<char*> texts(set_->setDesc->natts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    if (const Cell& cell = cells.at(i)) texts[i] = to_server(*cell);
  }
  call([&]() noexcept {
    CHECK_FOR_INTERRUPTS();
    tuplestore_puttuple(set_->setResult, BuildTupleFromCStrings(readers_, texts.data()));
  });
  MemoryContextSwitchTo(outer);
  MemoryContextReset(row_memory_);
}

}  // namespace fundqa::pg

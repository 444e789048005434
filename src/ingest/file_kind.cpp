#include "ingest/file_kind.h"

#include <array>
#include <string>

#include "base/error.h"
#include "ingest/vocabulary.h"

namespace fundqa::ingest {
namespace {

std::string first_bytes(Source& source) {
  std::string head(4096, '\0');
  head.resize(source.read(0, head));
  return head;
}

}  // namespace

bool is_archive(Source& source) { return first_bytes(source).starts_with("PK\3\4"); }

void refuse_other_formats(Source& source) {
  constexpr const char* unpack = "Unpack it and load the CSV file inside.";
  constexpr const char* again = "Export the data as CSV and load that.";
  struct Format {
    std::string_view start;
    std::string_view holds;
    const char* name;
    const char* hint;
  };
  static constexpr std::array formats = {
      Format{"\xD0\xCF\x11\xE0", "", "an encrypted workbook or one in the old format (.xls)",
             "Save it as .xlsx with no password, or as CSV."},
      Format{"\x1F\x8B", "", "a gzip archive", unpack},
      Format{"\x28\xB5\x2F\xFD", "", "a Zstandard archive", unpack},
      Format{"\3757zXZ", "", "an xz archive", unpack},
      Format{"7z\xBC\xAF", "", "a 7-Zip archive", unpack},
      Format{"BZh", "1AY&SY", "a bzip2 archive", unpack},
      Format{"%PDF-", "", "a PDF document", again},
      Format{"PAR1\x15", "", "a Parquet file", again},
      Format{"SQLite format 3", "", "an SQLite database", again},
      Format{"\x89PNG", "", "a PNG image", again},
      Format{"\xFF\xD8\xFF", "", "a JPEG image", again},
      Format{"<?xml", "", "an XML document", again},
      Format{"<!DOCTYPE", "", "an HTML page", again},
      Format{"<!doctype", "", "an HTML page", again},
      Format{"<html", "", "an HTML page", again},
      Format{"<table", "", "an HTML page", again},
      Format{"{", "\":", "JSON", again},
      Format{"[{", "\":", "JSON", again},
      Format{"[\n", "\":", "JSON", again},
  };
  const std::string head = first_bytes(source);
  const std::string_view unpadded = strip(head);  // markup may follow a byte-order mark or blank lines
  for (const Format& format : formats) {
    const bool starts = head.starts_with(format.start) || unpadded.starts_with(format.start);
    if (starts && head.find(format.holds) != std::string_view::npos) {
      throw Error("22P04", std::string("the file is ") + format.name + ", which cannot be loaded", "",
                  format.hint);
    }
  }
}

}  // namespace fundqa::ingest

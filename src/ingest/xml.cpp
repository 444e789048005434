#include "ingest/xml.h"

#include <expat.h>

namespace fundqa::ingest {
namespace {

// Expat keeps every open element, and the whole of an unfinished tag.
constexpr int max_xml_depth = 100;
constexpr std::int64_t max_tag_bytes = std::int64_t{4} << 20U;

std::string_view local_name(const char* name) {
  const char* end = name;
  for (; *end != '\0'; ++end) {
    if (*end == ':') name = end + 1;
  }
  return {name, static_cast<std::size_t>(end - name)};
}

class XmlParser {
 public:
  explicit XmlParser(XmlHandler& handler) : handler_(handler) {
    if (!parser_) throw std::bad_alloc();
    XML_SetUserData(parser_.get(), this);
    XML_SetElementHandler(parser_.get(), on_open, on_close);
    XML_SetCharacterDataHandler(parser_.get(), on_text);
    XML_SetStartDoctypeDeclHandler(parser_.get(), on_doctype);
  }

  // An empty piece ends the document.
  void parse(std::string_view piece) {
    const XML_Status status =
        XML_Parse(parser_.get(), piece.data(), static_cast<int>(piece.size()), piece.empty() ? 1 : 0);
    if (failure_) std::rethrow_exception(failure_);
    if (status != XML_STATUS_OK) {
      throw damaged_workbook(std::string("Its XML is faulty: ") +
                             XML_ErrorString(XML_GetErrorCode(parser_.get())) + ".");
    }
    quiet_bytes_ += std::ssize(piece);
    if (quiet_bytes_ > max_tag_bytes) throw damaged_workbook("Its XML has a tag of more than 4 MB.");
  }

 private:
  // An exception must not cross Expat's C frames, so it waits in failure_.
  template <typename Step>
  static void run(void* self, Step step) noexcept {
    auto& parser = *static_cast<XmlParser*>(self);
    if (parser.failure_) return;
    parser.quiet_bytes_ = 0;
    try {
      step(parser);
    } catch (...) {
      parser.failure_ = std::current_exception();
      XML_StopParser(parser.parser_.get(), XML_FALSE);
    }
  }

  static void on_open(void* self, const char* name, const char** attributes) {
    run(self, [&](XmlParser& parser) {
      if (++parser.depth_ > max_xml_depth) throw damaged_workbook("Its XML is nested too deeply.");
      parser.handler_.open(local_name(name), XmlAttributes(attributes));
    });
  }

  static void on_close(void* self, const char* name) {
    run(self, [&](XmlParser& parser) {
      --parser.depth_;
      parser.handler_.close(local_name(name));
    });
  }

  static void on_text(void* self, const char* text, int length) {
    run(self, [&](XmlParser& parser) { parser.handler_.text({text, static_cast<std::size_t>(length)}); });
  }

  static void on_doctype(void* self, const char* /*name*/, const char* /*system*/, const char* /*id*/,
                         int /*subset*/) {
    run(self, [](XmlParser&) { throw damaged_workbook("Its XML declares a document type."); });
  }

  XmlHandler& handler_;
  std::unique_ptr<XML_ParserStruct, decltype(&XML_ParserFree)> parser_{XML_ParserCreate(nullptr),
                                                                       XML_ParserFree};
  std::exception_ptr failure_;
  int depth_ = 0;
  std::int64_t quiet_bytes_ = 0;  // since the handler was last told anything
};

}  // namespace

std::string_view XmlAttributes::operator[](std::string_view name) const {
  for (const char** pair = pairs_; *pair != nullptr; pair += 2) {
    if (local_name(pair[0]) == name) return pair[1];
  }
  return {};
}

void read_xml(Archive& archive, const std::string& part, XmlHandler& handler) {
  XmlParser parser(handler);
  archive.read(part, [&](std::string_view piece) {
    parser.parse(piece);
    return !handler.has_enough();
  });
}

}  // namespace fundqa::ingest

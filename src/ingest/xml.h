#pragma once

#include <string>
#include <string_view>

#include "ingest/archive.h"

namespace fundqa::ingest {

// The attributes of an element. Here and in XmlHandler, names have lost their prefix: r:id is "id".
class XmlAttributes {
 public:
  explicit XmlAttributes(const char** pairs) : pairs_(pairs) {}

  // Empty if there is none.
  std::string_view operator[](std::string_view name) const;

 private:
  const char** pairs_;
};

// Is told of an XML document from start to end. Its methods may throw.
class XmlHandler {
 public:
  virtual ~XmlHandler() = default;

  virtual void open(std::string_view name, XmlAttributes attributes) = 0;
  virtual void close(std::string_view /*name*/) {}
  virtual void text(std::string_view /*piece*/) {}

  // Whether the rest may go unread.
  [[nodiscard]] virtual bool has_enough() const { return false; }
};

// Throws Error if the part is missing, or is not XML as workbooks have it.
void read_xml(Archive& archive, const std::string& part, XmlHandler& handler);

}  // namespace fundqa::ingest

// XML files as elements, through pugixml, which expands no entities and opens no other file.
#include <pugixml.hpp>

#include "failure.hpp"
#include "import/element.hpp"
#include "text.hpp"

namespace tumble::io {
namespace {

Element element_of(const Source& source, const pugi::xml_node& node, size_t depth) {
  // The offset is that of the name, which follows the bracket.
  Element element{.source = &source, .at = size_t(node.offset_debug() - 1), .tag = node.name()};
  if (depth == json::max_depth) {
    throw Failure(line_and_column(source.xml, element.at) + ": nested deeper than the limit of " +
                  std::to_string(depth));
  }
  for (const pugi::xml_attribute attribute : node.attributes()) {
    element.attributes.emplace_back(attribute.name(), attribute.value());
  }
  const bool holds_cells = element.tag == "data" || element.tag == "chunk";
  for (const pugi::xml_node child : node.children()) {
    if (child.type() != pugi::node_element) {
      element.text += child.value();
    } else if (holds_cells && std::string_view(child.name()) == "tile") {
      // An element for each cell would take fifty times the memory.
      element.text.append(child.attribute("gid").as_string("0")).append(",");
    } else {
      element.children.push_back(element_of(source, child, depth + 1));
    }
  }
  return element;
}

}  // namespace

void convert_xml(Source& source) {
  pugi::xml_document document;
  const pugi::xml_parse_result result = document.load_buffer(source.xml.data(), source.xml.size());
  if (!result) {
    const bool at_end = size_t(result.offset) + 1 >= source.xml.size();
    throw Failure(line_and_column(source.xml, size_t(result.offset)) +
                  ": not valid XML: " + (at_end ? "the file is cut short" : result.description()));
  }
  source.root = element_of(source, document.document_element(), 0);
}

}  // namespace tumble::io

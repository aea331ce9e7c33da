// Classes, custom properties and rules.
#include "import/tiled/classes.hpp"

#include "failure.hpp"
#include "import/strings.hpp"
#include "text.hpp"

namespace tumble::io::tiled {
namespace {

std::string complaint(std::string_view property, std::string_view expected, std::string_view value) {
  return excerpt(property) + ": expected " + std::string(expected) + ", found " + in_quotes(value);
}

}  // namespace

std::string_view class_of(const Element& element) {
  const bool has_type = element.tag == "tile" || element.tag == "object";
  return element.string(element.has("class") || !has_type ? "class" : "type");
}

Classes::Classes(Job& job) : job_(job), rule_used_(job.options.rules.size()) {
  for (const auto& [name, property, value] : job.options.rules) {
    const std::string rule = "the rule for " + in_quotes(name) + ": ";
    if (!Traits::knows(property)) throw Failure(rule + in_quotes(property) + " is not a property of physics");
    if (const auto expected = Traits().read(property, value))
      throw Failure(rule + complaint(property, *expected, value));
  }
  const std::string& path = job.options.project;
  if (path.empty()) return;
  try {
    project_ = parse_source(job.read(path), path, path);
  } catch (const Failure& failure) {
    throw Failure(path + ": " + failure.what());
  }
  for (const Element& type : project_->root.children) {
    if (type.tag == "propertytype") definitions_[type.string("name")] = &type;
  }
  if (definitions_.empty()) job.warn(path + ": it defines no classes");
}

Traits Classes::defaults_of(std::string_view class_name, size_t depth) {
  const auto definition = definitions_.find(class_name);
  if (definition == definitions_.end()) return {};
  if (!defaults_.contains(class_name)) {
    if (depth > json::max_depth) definition->second->fail("the class is part of itself, or lies too deep in others");
    Traits traits;
    add_properties(traits, *definition->second, depth + 1);
    defaults_[definition->first] = traits;
  }
  return defaults_[class_name];
}

void Classes::add_properties(Traits& traits, const Element& owner, size_t depth) {
  for (const Element& list : owner.children) {
    if (list.tag != "properties") continue;
    for (const Element& property : list.children) {
      // The members of a property that is of a class count as if they stood beside it.
      traits = traits.with(defaults_of(property.string("propertytype"), depth));
      add_properties(traits, property, depth);
      const std::string_view name = property.string("name");
      const std::string_view value = property.has("value") ? property.string("value") : property.text;
      // The game may mean something else by the name, so this is no error.
      if (const auto expected = traits.read(name, value); expected && job_.has_room_to_warn()) {
        job_.warn(property.place() + ": " + complaint(name, *expected, value) + "; it is ignored");
      }
    }
  }
}

Marks Classes::marks_of(const Element& element, std::string_view layer_name) {
  const std::string_view class_name = class_of(element);
  const bool group = element.tag == "group";
  // The name of a level says nothing of its layers.
  Marks marks = Marks::of_name(element.has("level") ? "" : layer_name, group ? NameOf::Group : NameOf::Layer)
                    .with(Marks::of_name(class_name, group ? NameOf::Group : NameOf::Class));
  marks.defaults = defaults_of(class_name, 0);
  add_properties(marks.own, element, 0);
  for (size_t i = 0; i < rule_used_.size(); ++i) {
    const ImportRule& rule = job_.options.rules[i];
    const auto names = [&](std::string_view name) { return !name.empty() && fits(rule.name, name); };
    if (!names(class_name) && !names(layer_name)) continue;
    marks.own.read(rule.property, rule.value);
    rule_used_[i] = true;
  }
  // A tileset of sensors still has tiles that are only pictures.
  if (element.tag != "tileset" && marks.defaults.with(marks.own).implies_solid()) marks.own.set(Trait::Implied, "true");
  return marks;
}

void Classes::check_rules() {
  for (size_t i = 0; i < rule_used_.size(); ++i) {
    if (!rule_used_[i]) job_.warn("no class or layer is named " + in_quotes(job_.options.rules[i].name));
  }
}

}  // namespace tumble::io::tiled

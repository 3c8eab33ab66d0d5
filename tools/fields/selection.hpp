// Some of a file's elements, numbered from zero.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "stored/field_file.hpp"

namespace fields {

class Selection {
public:
  struct Element {
    std::size_t block;
    std::size_t index;  ///< within it
  };

  /// Those whose box `wants` accepts. It must accept every box around such a one too, so that other
  /// blocks need not be read. Without it, all.
  Selection(stored::FieldFile& file, const std::function<bool(const stored::Box&)>& wants);

  stored::FieldFile& file() const { return *file_; }
  const std::vector<Element>& elements() const { return elements_; }
  int count() const { return static_cast<int>(elements_.size()); }

  /// Writes [component][node].
  void read(int element, const std::vector<stored::Component>& components, double* values) const;

private:
  stored::FieldFile* file_;
  std::vector<Element> elements_;
};

/// Of "coordinates", a field or one of its components.
std::vector<stored::Component> components_of(const stored::FieldFile& file,
                                             const std::string& name);

}  // namespace fields

// The fields that plugins have published for outputs and indicators.
#pragma once

#include <deque>
#include <string>

#include <weald/abi/state.h>
#include <weald/error.hpp>

namespace weald::engine {

class Fields {
public:
  void add(const weald_field& field) {
    for (const std::string& name : names_) {
      if (name == field.name) throw Error(Fault::bad_input, "two fields are named \"", name, "\".");
    }
    fields_.emplace_back(field).name = names_.emplace_back(field.name).c_str();
  }

  std::size_t size() const { return fields_.size(); }
  const weald_field& operator[](std::size_t index) const { return fields_[index]; }

private:
  std::deque<std::string> names_;
  std::deque<weald_field> fields_;
};

}  // namespace weald::engine

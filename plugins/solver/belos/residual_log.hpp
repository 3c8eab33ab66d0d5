// Belos's residuals, iteration by iteration. Only its GMRES takes a status test from outside, so
// they are read from the brief log that all its methods can write.
#pragma once

#include <sstream>
#include <string>

#include "../../trilinos/parameters.hpp"

#pragma GCC visibility push(default)
#include <BelosTypes.hpp>
#pragma GCC visibility pop

namespace belos {

class ResidualLog {
public:
  /// The parameters that make a solver write here.
  Teuchos::ParameterList parameters() {
    Teuchos::ParameterList list;
    list.set("Output Stream", Teuchos::rcpFromRef<std::ostream>(text_));
    list.set("Verbosity", static_cast<int>(Belos::StatusTestDetails));
    list.set("Output Style", static_cast<int>(Belos::Brief));
    list.set("Output Frequency", 1);
    return list;
  }

  /// Calls `visit` with each iteration's residual, relative to the first.
  template <class Visit>
  void replay(Visit visit) {
    long latest = 0;
    for (std::string line; std::getline(text_, line);) {
      // As in "Iter  3, [ 1] :  1.234567e-03". A restart repeats its iteration.
      std::istringstream words(line);
      std::string word;
      long iteration = 0;
      double residual = 0;
      if (!(words >> word >> iteration) || word != "Iter" || iteration <= latest) continue;
      if (!std::getline(words, word, ':') || !(words >> residual)) continue;
      latest = iteration;
      visit(residual);
    }
  }

private:
  std::stringstream text_;
};

}  // namespace belos

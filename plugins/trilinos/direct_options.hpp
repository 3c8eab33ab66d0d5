// The options that `direct` has both as a solver and as a preconditioner.
#pragma once

#include <weald/schema.hpp>

namespace trilinos {

inline void describe_factorisation(weald::Schema& schema) {
  schema
      .choice("method",
              "Amesos2's solver. tacho is a supernodal Cholesky factorisation. klu2 is an LU "
              "factorisation, which takes more memory, and in 3D far longer.",
              {"tacho", "klu2"})
      .otherwise("tacho");
  schema
      .text("parameters",
            "Amesos2's parameters for that method, as in {Equil: false} for klu2. In Trilinos 13, "
            "tacho has none.")
      .named()
      .otherwise("{}");
}

}  // namespace trilinos

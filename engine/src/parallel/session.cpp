#include "parallel/session.hpp"

#include <cstdlib>

#include <p4est_base.h>

#include "parallel/loss.hpp"

namespace weald::engine {

Session::Session() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  loss::start_watching(MPI_COMM_WORLD);
  sc_init(MPI_COMM_SELF, 0, 0, nullptr, SC_LP_ERROR);
  p4est_init(nullptr, SC_LP_ERROR);
  world_ = std::make_unique<World>(MPI_COMM_WORLD);
}

Session::~Session() {
  world_.reset();
  MPI_Finalize();
}

void Session::abort(int exit_code) {
  MPI_Abort(MPI_COMM_WORLD, exit_code);
  std::_Exit(exit_code);
}

}  // namespace weald::engine

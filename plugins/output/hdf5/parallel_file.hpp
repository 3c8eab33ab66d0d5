// A file that is laid out, filled through parallel HDF5 and MPI-IO.
#pragma once

#include <filesystem>
#include <functional>

#include <weald/world.hpp>

#include "funnel.hpp"
#include "stored/format.hpp"

namespace hdf5 {

/// Whether the HDF5 of this build can.
bool has_mpi_io();

/// Collective. Opens the file on all ranks, and closes it after `fill`, which is collective too.
/// Any rank may use the Put that `fill` is given.
void fill_in_parallel(const weald::World& world, const std::filesystem::path& path,
                      const stored::Header& header, const std::function<void(const Put&)>& fill);

}  // namespace hdf5

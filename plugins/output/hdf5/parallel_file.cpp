#include "parallel_file.hpp"

#include <vector>

#include <weald/file.hpp>

#include "stored/h5.hpp"

namespace hdf5 {

namespace h5 = stored::h5;

#ifdef H5_HAVE_PARALLEL
bool has_mpi_io() { return true; }

static void use_mpi_io(hid_t access, const weald::World& world) {
  h5::check(H5Pset_fapl_mpio(access, MPI_Comm_f2c(world.communicator()), MPI_INFO_NULL));
}
#else
bool has_mpi_io() { return false; }

static void use_mpi_io(hid_t /*access*/, const weald::World& /*world*/) {}
#endif

void fill_in_parallel(const weald::World& world, const std::filesystem::path& path,
                      const stored::Header& header, const std::function<void(const Put&)>& fill) {
  const auto blaming_the_system = [&](const auto& work) {
    try {
      work();
    } catch (const h5::Failure& failure) {
      throw weald::Error(weald::Fault::system, "cannot write ", path.string(), ": ", failure.what(),
                         ".");
    }
  };
  // MPI-IO need not report a full disk, so the room is taken beforehand.
  world.on_root([&] {
    const weald::File file = weald::File::open_to_write(path);
    file.resize(file.size(), true);
  });
  h5::Handle file;
  std::vector<h5::Handle> datasets;
  blaming_the_system([&] {
    const h5::Handle access = h5::file_access();
    use_mpi_io(access, world);
    file = h5::Handle(H5Fopen(path.c_str(), H5F_ACC_RDWR, access));
    for (std::size_t a = 0; a <= header.arrays.size(); ++a) {
      const std::string name = a < header.arrays.size() ? header.path_of(a) : "/blocks";
      datasets.emplace_back(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
    }
  });
  fill([&](const Parcel& parcel) {
    blaming_the_system([&] {
      const hid_t dataset = datasets[parcel.dataset];
      const std::uint64_t row = H5Dget_storage_size(dataset) / h5::shape_of(dataset)[0];
      const h5::Rows rows(dataset, parcel.offset / row, parcel.bytes.size() / row);
      h5::check(H5Dwrite(dataset, h5::Handle(H5Dget_type(dataset)), rows.in_memory, rows.in_file,
                         H5P_DEFAULT, parcel.bytes.data()));
    });
  });
  blaming_the_system([&] {
    datasets.clear();
    h5::check(H5Fflush(file, H5F_SCOPE_LOCAL));
    file.close();
  });
}

}  // namespace hdf5

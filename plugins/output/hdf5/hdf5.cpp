// Fields in one HDF5 file a sample, plain or compressed.
//
// All ranks encode their own blocks. The root then lays the file out, so that each dataset is one
// stretch of it, and the writers fill those stretches while the run steps on.
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weald/delivery.hpp>
#include <weald/kinds/output.hpp>
#include <weald/selection.hpp>

#include "encoding.hpp"
#include "funnel.hpp"
#include "parallel_file.hpp"
#include "stored/layout.hpp"
#include "xdmf.hpp"

namespace hdf5 {
namespace {

/// Enough for a parallel file system to reach its speed.
constexpr std::size_t parcel_bytes = 1 << 20;
/// Of their plain bytes, encoded coordinates may take this much from sample to sample.
constexpr double share_of_coordinates_kept = 1.0 / 16;

class Hdf5 final : public weald::BackgroundOutput {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Writes one fields/NAME-STEP.h5 for each sample, while the run steps on. ParaView opens "
        "plain ones through fields/NAME.xmf, and `weald export` decodes the others.");
    weald::declare_fields(schema, "The fields to write.");
    schema.plugin("codec", "How the fields are compressed.", "codec").otherwise("none");
    schema
        .plugin("geometry",
                "How the coordinates are. By default, a lossless codec serves them too, and beside "
                "a lossy one `wavelet` keeps them to 6e-14 of the largest.",
                "codec")
        .optional();
    schema
        .integer(
            "writers",
            "How many ranks write, each for equally many others. By default, one on each node.")
        .at_least(1)
        .optional();
    schema
        .choice("method",
                "`background` writes on a thread. `mpi-io` writes through parallel HDF5, and the "
                "run waits for it.",
                {"background", "mpi-io"})
        .otherwise("background");
  }

  static weald_output_calls calls() {
    weald_output_calls calls = BackgroundOutput::calls();
    calls.is_vital = 1;
    return calls;
  }

  Hdf5(const weald::Options& options, const weald::Context& context)
      : context_(context),
        world_(context.world()),
        mesh_(context.mesh()),
        name_(options.text("name")),
        uses_mpi_io_(options.text("method") == "mpi-io"),
        codec_(options["codec"], context, false),
        geometry_(geometry_of(options), context, true),
        funnel_(world_, options.has("writers") ? static_cast<int>(std::min<std::int64_t>(
                                                     options.integer("writers"), world_.size()))
                                               : 0),
        reader_(context),
        delivery_(world_) {
    if (uses_mpi_io_ && !has_mpi_io()) {
      options["method"].fail("this weald was built with a serial HDF5. Choose background.");
    }
    sources_.push_back({stored::coordinates_array(mesh_.dimension()),
                        [this](int element, double* nodes) { mesh_.coordinates(element, nodes); }});
    for (const weald::FieldChoice& field : weald::selected_fields(options, context)) add(field);
    for (std::size_t a = 1; a < sources_.size(); ++a) {
      if (sources_[a].array.name != sources_[0].array.name) continue;
      options.fail("a file has \"coordinates\" of its own. Rename that field.");
    }
    if (sources_.size() == 1) options.fail("name at least one field under \"fields\".");
  }

  void rebuild() override {
    blocks_.reset();
    coordinates_.reset();
  }

  void sample(std::int64_t step, double time) override {
    if (!blocks_) blocks_.emplace(context_);
    std::vector<Encoded> arrays = encode();
    stored::Header header{mesh_.dimension(),
                          mesh_.degree(),
                          step,
                          time,
                          mesh_.global_element_count(),
                          blocks_->global_count(),
                          {}};
    for (const Encoded& encoded : arrays) header.arrays.push_back(encoded.array);
    stored::number_columns(header);

    const paraview::Collection frames = collection();
    const bool is_plain = codec_.is_plain() && geometry_.is_plain();
    const std::string line = is_plain ? xdmf_line(header, frames.name_of(step), name_) : "";
    limit_memory(header);
    delivery_.send(
        {[=] { frames.publish(step, line); }, [=] { weald::remove_path(frames.draft()); }}, [&] {
          write(frames, header, arrays);
          if (is_plain) write_cells(header);
        });
    context_.record(name_, {"ratio", "error"}, {header.ratio(), header.error()});
  }

  bool finish(bool waits) override { return delivery_.finish(waits); }

  void rewind(std::int64_t step) override {
    world_.on_root([&] { collection().rewind(step); });
  }

private:
  weald::Options geometry_of(const weald::Options& options) const {
    if (options.has("geometry")) return options["geometry"];
    return codec_.is_lossy() ? options.parse_plugin("codec", "wavelet") : options["codec"];
  }

  paraview::Collection collection() const {
    return {context_.folder() / "fields", name_, xdmf_style()};
  }

  void add(const weald::FieldChoice& field) {
    stored::Array array{field.name(), {}};
    for (int c = 0; c < field.components(); ++c)
      array.components.push_back(field.component_name(c));
    sources_.push_back({array, [this, field](int element, double* values) {
                          if (field.components() == field.field().components()) {
                            return field.field().values(element, values);
                          }
                          reader_.move_to(element);
                          std::copy_n(reader_.values(field), mesh_.nodes_per_element(), values);
                        }});
  }

  Encoding& encoding_of(std::size_t array) { return array == 0 ? geometry_ : codec_; }

  /// A plain array has no pieces: it is read as it is written.
  std::vector<Encoded> encode() {
    const weald::Timer timer(context_, "encoding");
    const auto encoded = [&](std::size_t a, double kept) {
      Encoding& encoding = encoding_of(a);
      return encoding.is_plain() ? Encoded{sources_[a].array, 0, {}}
                                 : encoding.encode(sources_[a], *blocks_, kept);
    };
    std::vector<Encoded> arrays;
    arrays.push_back(coordinates_ ? *coordinates_ : encoded(0, share_of_coordinates_kept));
    if (!coordinates_ &&
        (!geometry_.is_lossy() || arrays[0].array.ratio * share_of_coordinates_kept >= 1)) {
      coordinates_ = arrays[0];
    }
    for (std::size_t a = 1; a < sources_.size(); ++a) arrays.push_back(encoded(a, 1));
    return arrays;
  }

  /// With their code, what waits for the disk stays below one copy of the fields.
  void limit_memory(const stored::Header& header) {
    const std::size_t components = header.columns() - header.dimension;
    const std::size_t values = header.elements * header.nodes() * components / world_.size();
    const double share = 0.75 - (codec_.is_plain() ? 0 : 1 / header.ratio());
    delivery_.set_limit(static_cast<std::size_t>(
        std::max(share, 0.1) *
        static_cast<double>(values * sizeof(double) * funnel_.ranks_served().size())));
  }

  void write(const paraview::Collection& frames, const stored::Header& header,
             std::vector<Encoded>& arrays) {
    std::vector<std::uint64_t> offsets;
    world_.on_root([&] {
      frames.begin();
      offsets = stored::lay_out(frames.draft(), header);
    });
    world_.broadcast(offsets);
    const auto fill = [&](const Put& store) {
      funnel_.run([&](const Put& put) { pack(header, arrays, put); }, store);
    };
    if (uses_mpi_io_) {
      fill_in_parallel(world_, frames.draft(), header, fill);
    } else {
      fill([&](Parcel parcel) {
        delivery_.write(frames.draft(), offsets[parcel.dataset] + parcel.offset,
                        std::move(parcel.bytes));
      });
    }
    if (world_.is_root()) delivery_.sync(frames.draft());
  }

  void pack(const stored::Header& header, std::vector<Encoded>& arrays, const Put& put) {
    std::vector<stored::Block> blocks;
    blocks.reserve(blocks_->count());
    for (std::size_t b = 0; b < blocks_->count(); ++b) blocks.push_back((*blocks_)[b]);
    for (std::size_t a = 0; a < arrays.size(); ++a) {
      arrays[a].array.is_plain() ? pack_plain(a, blocks, put)
                                 : pack_code(a, arrays[a], blocks, put);
    }
    Parcel table{
        arrays.size(), blocks_->first() * stored::Block::record_bytes(header.columns()), {}};
    std::int64_t number = blocks_->first();
    for (const stored::Block& block : blocks) block.append_record(number++, table.bytes);
    put(std::move(table));
  }

  void pack_plain(std::size_t a, std::vector<stored::Block>& blocks, const Put& put) {
    const int width = sources_[a].array.width();
    for (std::size_t b = 0; b < blocks.size(); ++b) {
      const weald::Patch patch = blocks_->patch(b);
      const double* values = blocks_->read(sources_[a], b);
      put({a, blocks[b].first * patch.nodes() * width * sizeof(double),
           blocks[b].add_plain(patch, width, values)});
    }
  }

  void pack_code(std::size_t a, Encoded& encoded, std::vector<stored::Block>& blocks,
                 const Put& put) {
    Parcel parcel{a, encoded.offset, {}};
    for (std::size_t p = 0; p < encoded.pieces.size(); ++p) {
      if (p % encoded.array.width() == 0) {
        encoding_of(a).restore(sources_[a], *blocks_, p / encoded.array.width(),
                               &encoded.pieces[p]);
      }
      const Encoded::Piece piece = std::move(encoded.pieces[p]);
      blocks[p / encoded.array.width()].chunks.emplace_back(piece.code());
      parcel.bytes.insert(parcel.bytes.end(), piece.bytes.begin(), piece.bytes.end());
      if (parcel.bytes.size() < parcel_bytes) continue;
      put(std::exchange(parcel, {a, parcel.offset + parcel.bytes.size(), {}}));
    }
    put(std::move(parcel));
  }

  /// Each writer adds its share of those that this launch has not yet written.
  void write_cells(const stored::Header& header) {
    if (header.elements <= elements_with_cells_) return;
    const std::filesystem::path path = context_.folder() / "fields" / cells_name(header, name_);
    world_.on_root([&] {
      if (!weald::path_exists(path)) weald::File::create(path);
    });
    const std::int64_t start = std::exchange(elements_with_cells_, header.elements);
    const auto cut = [&](int rank) {
      return start + (header.elements - start) * rank / world_.size();
    };
    const std::uint64_t each = cell_bytes_of_an_element(header);
    const auto most = static_cast<std::int64_t>(parcel_bytes / each);
    for (const int rank : funnel_.ranks_served()) {
      for (std::int64_t first = cut(rank); first < cut(rank + 1); first += most) {
        const std::int64_t count = std::min(most, cut(rank + 1) - first);
        delivery_.write(path, first * each, [=] { return cells_of(header, first, count); });
      }
    }
  }

  weald::Context context_;
  weald::World world_;
  weald::Mesh mesh_;
  std::string name_;
  bool uses_mpi_io_;
  Encoding codec_, geometry_;
  Funnel funnel_;
  weald::FieldReader reader_;
  std::vector<Source> sources_;  // the coordinates, and then the fields
  std::int64_t elements_with_cells_ = 0;
  weald::Delivery delivery_;

  // Of the present mesh, from its first sample on.
  std::optional<Blocks> blocks_;
  std::optional<Encoded> coordinates_;
};

}  // namespace
}  // namespace hdf5

WEALD_PLUGIN(hdf5::Hdf5, "hdf5")

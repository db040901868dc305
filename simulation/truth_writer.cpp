#include "simulation/truth_writer.hpp"

#include <fmt/ranges.h>
#include <zlib.h>

#include "protocol/draft.hpp"

namespace hairtrigger::simulation {

class TruthWriter::File {
 public:
  File(const std::filesystem::path& path, std::string_view columns) : draft(path, IfExists::replaceUnlessRecording) {
    file_.reset(gzopen(draft.path().c_str(), "wb1"));
    check(file_ != nullptr);
    put(fmt::format("event,{},run,lumi_section\n", columns));
  }

  template <class... Args>
  void row(const EventId& id, const Args&... fields) {
    put(fmt::format("{},{},{},{}\n", id.event, fmt::join(std::tie(fields...), ","), id.run, id.lumiSection));
  }

  void close() { check(gzclose(file_.release()) == Z_OK); }

  Draft draft;

 private:
  void put(const std::string& text) { check(gzfwrite(text.data(), text.size(), 1, file_.get()) == 1); }

  void check(bool succeeded) const {
    if (!succeeded) throw std::system_error(errno, std::generic_category(), draft.path());
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_{nullptr, gzclose};
};

TruthWriter::TruthWriter(const std::filesystem::path& folder) {
  std::filesystem::create_directories(folder);
  vertices_ = std::make_unique<File>(folder / "truth_vertices.csv.gz", "vertex,z");
  particles_ = std::make_unique<File>(folder / "truth_particles.csv.gz",
                                      "particle,vertex,charge,pt,eta,phi,tip,zip,layers,hard_scatter");
  crossings_ = std::make_unique<File>(folder / "truth_crossings.csv.gz", "particle,module,x_local,y_local");
  showers_ = std::make_unique<File>(folder / "truth_showers.csv.gz", "charge,energy,pt,eta,phi");
}

TruthWriter::~TruthWriter() = default;

void TruthWriter::write(const EventId& id, const Truth& truth) {
  for (size_t i = 0; i < truth.vertexZ.size(); ++i) vertices_->row(id, i, truth.vertexZ[i]);
  for (size_t i = 0; i < truth.particles.size(); ++i) {
    const TrueParticle& p = truth.particles[i];
    particles_->row(id, i, p.vertex, p.charge, p.pt, p.eta, p.phi, p.tip, p.zip, p.layers, p.vertex == 0 ? 1 : 0);
  }
  for (const Crossing& crossing : truth.crossings) {
    crossings_->row(id, crossing.particle, crossing.module, crossing.x, crossing.y);
  }
  for (const TrueShower& s : truth.showers) showers_->row(id, s.charge, s.energy, s.pt, s.eta, s.phi);
}

void TruthWriter::finish() {
  const std::array files{vertices_.get(), particles_.get(), crossings_.get(), showers_.get()};
  for (File* file : files) file->close();
  for (File* file : files) file->draft.commit();
}

}  // namespace hairtrigger::simulation

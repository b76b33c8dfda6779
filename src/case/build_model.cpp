#include "src/case/build_model.hpp"

#include <algorithm>

#include "src/case/cut_mold.hpp"
#include "src/case/model_size.hpp"
#include "src/case/placing.hpp"

namespace wetout {
namespace {

Vec3 thinnest_axis(const Box& box) {
  const Vec3 size = box.high - box.low;
  return std::ranges::min(std::array{Vec3{0, 0, 1}, Vec3{0, 1, 0}, Vec3{1, 0, 0}}, {},
                          [&](Vec3 axis) { return dot(axis, size); });
}

void share_from_root(const Communicator& comm, WholeMold& mold) {
  mold.sections.resize(comm.value_of(0, mold.sections.size()));
  for (Section& section : mold.sections) {
    comm.broadcast(section.plies);
    section.resolved = comm.value_of(0, section.resolved);
    section.lifted = comm.value_of(0, section.lifted);
    section.meeting = comm.value_of(0, section.meeting);
    section.channel = comm.value_of(0, section.channel);
  }
  comm.broadcast(mold.ports);
  mold.bounds = comm.value_of(0, mold.bounds);
  mold.nodes_to_come = comm.value_of(0, mold.nodes_to_come);
}

Model build_model(const Communicator& comm, const Case& input, WholeMold mold,
                  const std::function<Share(WholeMold&)>& cut) {
  check_model_size(comm, input, mold);
  share_from_root(comm, mold);
  Share share = cut(mold);
  Model model;
  model.subdomain = std::move(share.subdomain);
  model.sections = std::move(mold.sections);
  model.fabric_names = input.fabric_names;
  model.columns = extrude(comm, model.sections, model.subdomain);
  for (const int part : share.parts) {
    model.parts.resize(model.columns.nodes_in(Layer::all, count(model.parts)).end, part);
  }
  model.has_solids = comm.any(model.subdomain.mesh.dimension() == 3);
  model.process = input.process;
  if (model.process.opening == Vec3{}) model.process.opening = thinnest_axis(mold.bounds);
  model.run = input.run;
  model.solver = input.solver;
  place_ports(comm, input, mold, model);
  place_sensors(comm, input, mold, model);
  return model;
}

}  // namespace

Model distribute_model(const Communicator& comm, const Case& input, WholeMold mold,
                       std::vector<double> shares) {
  shares.resize(comm.size(), 1);
  return build_model(comm, input, std::move(mold),
                     [&](WholeMold& whole) { return cut_for_ranks(comm, input, whole, shares); });
}

Model model_in_parts(const Case& input, WholeMold mold, int parts) {
  Model model = build_model(Communicator(MPI_COMM_SELF), input, std::move(mold),
                            [&](WholeMold& whole) { return cut_on_one_rank(input, whole, parts); });
  model.solver = {.product = input.solver.product};
  return model;
}

}  // namespace wetout

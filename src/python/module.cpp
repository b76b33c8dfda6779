// wetout._core, which the package's Python modules wrap. It checks no arrays: they do.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "postprocess/verdict.hpp"
#include "src/api/runtime.hpp"
#include "src/cli/plan_request.hpp"
#include "src/python/session.hpp"
#include "src/python/stored_fields.hpp"

namespace nb = nanobind;

namespace wetout::python {
namespace {

using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

template <class T>
using ArrayIn = nb::ndarray<const T, nb::c_contig, nb::device::cpu>;

template <class T>
std::span<const T> span_of(const ArrayIn<T>& array) {
  return {array.data(), array.size()};
}

template <class T>
nb::ndarray<nb::numpy, T, nb::ndim<1>> to_numpy(std::vector<T> values) {
  auto* kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* vector) noexcept { delete static_cast<std::vector<T>*>(vector); });
  return {kept->data(), {kept->size()}, owner};
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release released;
  return work();
}

nb::bytes to_bytes(const std::string& text) { return nb::bytes(text.data(), text.size()); }

void bind_input_error(nb::module_& module) {
  const nb::object type = nb::steal(PyErr_NewExceptionWithDoc(
      "wetout.InputError", "A case, mesh or argument is wrong. The message says where, and what to do.",
      PyExc_ValueError, nullptr));
  module.attr("InputError") = type;
  const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      // Names from users' files may hold any bytes, which %s replaces.
      PyErr_Format(static_cast<PyObject*>(python_type), "%s", error.what());
    }
  };
  nb::register_exception_translator(translate, type.ptr());
}

void bind_input(nb::module_& module) {
  nb::dict corners;
  for (const KindTraits& kind : kind_traits) corners[std::string(kind.name).c_str()] = kind.corners;
  module.attr("CORNERS") = corners;
  module.attr("MOST_THREADS") = most_threads;
  module.def("read_text_file",
             [](const std::filesystem::path& path) { return to_bytes(read_text_file(path)); });

  nb::class_<ArrayMesh>(module, "ArrayMesh")
      .def("__init__",
           [](ArrayMesh* self, const ArrayIn<double>& points) { new (self) ArrayMesh(span_of(points)); })
      .def("add_cells", [](ArrayMesh& self, const std::string& kind,
                           const ArrayIn<Index>& corners) { self.add_cells(kind, span_of(corners)); })
      .def("add_cell_group", [](ArrayMesh& self, const std::string& name,
                                const ArrayIn<Index>& cells) { self.add_cell_group(name, span_of(cells)); })
      .def("add_node_group", [](ArrayMesh& self, const std::string& name, const ArrayIn<Index>& nodes) {
        self.add_node_group(name, span_of(nodes));
      });

  nb::class_<CaseText>(module, "CaseText")
      .def(
          "__init__",
          [](CaseText* self, const nb::bytes& text, const std::filesystem::path& path,
             const std::vector<std::string>& overrides, const std::optional<std::shared_ptr<ArrayMesh>>& mesh,
             const std::string& unit) {
            new (self) CaseText{{text.c_str(), text.size()}, path, overrides, mesh.value_or(nullptr), unit};
          },
          nb::arg("text"), nb::arg("path"), nb::arg("overrides"), nb::arg("mesh").none(), nb::arg("unit"))
      .def("resolve", [](const CaseText& self) {
        const Case input = self.parse();
        return std::pair(to_bytes(input.understood), input.mesh.unit.in_si);
      });
}

void bind_moment(nb::module_& module) {
  nb::class_<Moment::OfPort>(module, "PortMoment")
      .def_ro("name", &Moment::OfPort::name)
      .def_ro("is_gate", &Moment::OfPort::is_gate)
      .def_ro("is_open", &Moment::OfPort::is_open)
      .def_ro("pressure", &Moment::OfPort::pressure)
      .def_ro("flow", &Moment::OfPort::flow)
      .def_ro("volume", &Moment::OfPort::volume);
  nb::class_<Moment::OfSensor>(module, "SensorMoment")
      .def_ro("name", &Moment::OfSensor::name)
      .def_ro("pressure", &Moment::OfSensor::pressure)
      .def_ro("is_wet", &Moment::OfSensor::is_wet);
  nb::class_<Moment>(module, "Moment")
      .def_ro("time", &Moment::time)
      .def_ro("filled_fraction", &Moment::filled_fraction)
      .def_ro("force", &Moment::force)
      .def_ro("progress", &Moment::progress)
      .def_ro("fill_time", &Moment::fill_time)
      .def_ro("ended", &Moment::ended)
      .def_ro("ports", &Moment::ports)
      .def_ro("sensors", &Moment::sensors);
}

void bind_session(nb::module_& module) {
  using Names = std::vector<std::string>;
  nb::class_<Session>(module, "Session")
      .def(
          "__init__",
          [](Session* self, const CaseText& text, const std::string& device, int threads,
             const std::filesystem::path& folder, bool report, bool trace,
             const std::optional<Names>& controls, const Names& closed) {
            new (self)
                Session(text, plan_request(device, threads), {folder, report, trace}, {controls, closed});
          },
          nb::arg("case"), nb::arg("device"), nb::arg("threads"), nb::arg("folder"), nb::arg("report"),
          nb::arg("trace"), nb::arg("controls").none(), nb::arg("closed"), WithoutGil())
      .def("warnings", &Session::warnings)
      .def("step", &Session::step, nb::arg("until"), nb::arg("sensor").none(), WithoutGil())
      .def("switch_port", &Session::switch_port, WithoutGil())
      .def("moment", &Session::moment, WithoutGil())
      .def("frame",
           [](Session& self) {
             Frame frame = without_gil([&] { return self.frame(); });
             nb::dict fields;
             fields["pressure"] = to_numpy(std::move(frame.pressure));
             fields["fill"] = to_numpy(std::move(frame.fill));
             fields["thickness"] = to_numpy(std::move(frame.thickness));
             fields["fibre_fraction"] = to_numpy(std::move(frame.fibre_fraction));
             return fields;
           })
      .def("arrival", [](Session& self) { return to_numpy(without_gil([&] { return self.arrival(); })); })
      .def("node_ids", [](Session& self) { return to_numpy(without_gil([&] { return self.node_ids(); })); })
      .def("coordinates",
           [](Session& self) { return to_numpy(without_gil([&] { return self.coordinates(); })); })
      .def("finish", &Session::finish, WithoutGil())
      .def("close", &Session::close, WithoutGil());
}

template <class T>
auto read_dataset(const StoredFields& stored, const std::string& dataset, int columns) {
  return to_numpy(without_gil([&] { return stored.read<T>(dataset, columns); }));
}

void bind_results(nb::module_& module) {
  nb::class_<StoredFields>(module, "StoredFields")
      .def(nb::init<const std::filesystem::path&>())
      .def("summary", [](const StoredFields& self) { return json_text(self.run().summary); })
      .def("verdict", [](const StoredFields& self) { return verdict(self.run().summary); })
      .def("history", [](const StoredFields& self) { return to_bytes(self.run().history); })
      .def("read_floats", read_dataset<float>)
      .def("read_doubles", read_dataset<double>)
      .def("read_integers", read_dataset<std::int64_t>)
      .def("cells",
           [](const StoredFields& self) {
             nb::dict cells;
             for (auto& [kind, corners] : without_gil([&] { return self.cells(); }))
               cells[kind.c_str()] = to_numpy(std::move(corners));
             return cells;
           })
      .def("picture",
           [](const StoredFields& self) { return to_bytes(without_gil([&] { return self.picture(); })); });
}

}  // namespace
}  // namespace wetout::python

NB_MODULE(_core, module) {
  using namespace wetout::python;
  module.attr("VERSION") = WETOUT_VERSION;
  bind_input_error(module);
  bind_input(module);
  bind_moment(module);
  bind_session(module);
  bind_results(module);
  Py_AtExit(wetout::end_mpi);  // after every Python object that might still call MPI
  wetout::join_launch();
}

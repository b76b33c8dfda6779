wetout_library(flow
  SOURCES cold_solve.cpp columns.cpp compaction.cpp curve.cpp delaunay.cpp estimate.cpp fill_archive.cpp fill_ending.cpp
          fill_partition.cpp gate_distances.cpp
          line_elements.cpp outcome.cpp pace.cpp process.cpp projected_areas.cpp runner_contact.cpp section.cpp
          sensor_corners.cpp sheet.cpp shell_elements.cpp solid_elements.cpp spot.cpp stack_joint.cpp well.cpp well_index.cpp
  KERNELS air.cpp arrival.cpp bag.cpp equations.cpp fields.cpp fill.cpp front.cpp gates.cpp gravity.cpp
          ledger.cpp network.cpp pockets.cpp probes.cpp recede.cpp state.cpp valves.cpp
  USES wetout_linear
  PRIVATE OpenMP::OpenMP_CXX)

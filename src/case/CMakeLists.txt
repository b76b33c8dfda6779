wetout_library(case
  SOURCES build_model.cpp groups.cpp overrides.cpp read_case.cpp read_mesh_source.cpp spelling.cpp table.cpp
          units.cpp
          csv.cpp cut_mold.cpp direction_file.cpp mesh_scale.cpp model_size.cpp toml_size.cpp
          lay_preforms.cpp lay_runners.cpp lay_sides.cpp laying.cpp library.cpp list_directions.cpp place_ports.cpp place_sensors.cpp plan_for_case.cpp
          read_preforms.cpp read_process.cpp read_runners.cpp read_resin.cpp read_schedules.cpp read_selection.cpp
          read_scatter.cpp whole_mold.cpp
  USES wetout_flow
  PRIVATE FastFloat::fast_float fmt::fmt OpenMP::OpenMP_CXX tomlplusplus::tomlplusplus)

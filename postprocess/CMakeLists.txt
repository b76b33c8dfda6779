wetout_library(postprocess
  SOURCES account_json.cpp annotations.cpp case_difference.cpp checkpoint.cpp hdf5_file.cpp hdf5_reader.cpp
          own_files.cpp result_folder.cpp sensors_csv.cpp spoken.cpp stored_run.cpp summary.cpp verdict.cpp
          vtkhdf.cpp write_file.cpp
  USES wetout_flow nlohmann_json::nlohmann_json
  PRIVATE fmt::fmt HDF5::HDF5 OpenMP::OpenMP_CXX)

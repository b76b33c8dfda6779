wetout_library(flow
  SOURCES delaunay.cpp fill_partition.cpp outcome.cpp shell_elements.cpp solid_elements.cpp
  KERNELS arrival.cpp fill.cpp front.cpp ledger.cpp network.cpp state.cpp
  USES wetout_linear
  PRIVATE OpenMP::OpenMP_CXX)

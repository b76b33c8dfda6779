wetout_library(flow
  SOURCES delaunay.cpp outcome.cpp shell_elements.cpp solid_elements.cpp
  KERNELS arrival.cpp fill.cpp front.cpp ledger.cpp network.cpp state.cpp
  USES wetout_linear
  PRIVATE OpenMP::OpenMP_CXX)

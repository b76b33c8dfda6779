wetout_library(mesh
  SOURCES boundary.cpp cluster_graph.cpp element_geometry.cpp file_cursor.cpp gmsh.cpp locality.cpp locate.cpp mesh.cpp
          mesh_builder.cpp partition.cpp quadrature.cpp shapes.cpp subdomain.cpp
  PRIVATE FastFloat::fast_float fmt::fmt METIS::METIS OpenMP::OpenMP_CXX)

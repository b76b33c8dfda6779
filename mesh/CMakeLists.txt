wetout_library(mesh
  SOURCES formats/file_cursor.cpp formats/gmsh.cpp formats/mesh_builder.cpp formats/read_mesh.cpp
          formats/frame.cpp formats/group_maker.cpp formats/id_index.cpp formats/id_list.cpp formats/lims.cpp
          formats/includes.cpp formats/line_reader.cpp formats/sources.cpp formats/text.cpp
          formats/abaqus/abaqus.cpp formats/abaqus/assembly.cpp formats/abaqus/blocks.cpp
          formats/abaqus/data_lines.cpp formats/abaqus/element_types.cpp formats/abaqus/faces.cpp
          formats/abaqus/keyword.cpp formats/abaqus/sets.cpp
          formats/nastran/card.cpp formats/nastran/card_types.cpp formats/nastran/comments.cpp
          formats/nastran/coordinate_systems.cpp formats/nastran/groups.cpp formats/nastran/nastran.cpp
          formats/nastran/sets.cpp
          bisection.cpp boundary.cpp cluster_graph.cpp element_geometry.cpp locality.cpp locate.cpp mesh.cpp
          nearest.cpp partition.cpp quadrature.cpp shapes.cpp subdomain.cpp
          edge_path.cpp grading.cpp marks.cpp shell_sides.cpp subdivision.cpp
          json_shape.cpp merge.cpp problems.cpp whole_file.cpp
  PRIVATE nlohmann_json::nlohmann_json
          FastFloat::fast_float fmt::fmt METIS::METIS nanoflann::nanoflann OpenMP::OpenMP_CXX)

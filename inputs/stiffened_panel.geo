// A curved skin, 1200 x 600 mm, with two blade stiffeners and a gap along one edge where the fabric
// falls short of the mold's wall. In mm. To remake the mesh:
//   gmsh -2 -bin stiffened_panel.geo
length = 1200;
radius = 900;
blade = 50;
size = 15;

// Stations round the arc: edge, end of the gap, first blade, second blade, edge.
arc[] = {-300, -296, -110, 110, 300};
Point(100) = {0, 0, -radius};
For i In {0:4}
  Point(i + 1) = {0, radius * Sin(arc[i] / radius), radius * (Cos(arc[i] / radius) - 1), size};
EndFor
For i In {1:4}
  Circle(i) = {i, 100, i + 1};
EndFor
For i In {2:3}
  Point(i + 4) = {0, (radius + blade) * Sin(arc[i] / radius), (radius + blade) * Cos(arc[i] / radius) - radius, size};
  Line(i + 3) = {i + 1, i + 4};
EndFor

For i In {1:6}
  swept[] = Extrude {length, 0, 0} { Curve{i}; };
  far_end[i] = swept[0];
  surface[i] = swept[1];
EndFor

// The skin is in triangles and the blades in quadrilaterals.
Recombine Surface{surface[5], surface[6]};
Mesh.MeshSizeMax = size;

Physical Surface("gap") = {surface[1]};
Physical Surface("skin") = {surface[2], surface[3], surface[4]};
Physical Surface("stiffeners") = {surface[5], surface[6]};
Physical Curve("inlet") = {1:4};
Physical Curve("outlet") = {far_end[4]};

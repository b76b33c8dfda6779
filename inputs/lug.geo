// A thick lug, 200 x 100 x 24 mm, with a bore through its round end and a gate 16 mm across on its top
// face. In mm. To remake the mesh:
//   gmsh -3 -bin lug.geo
SetFactory("OpenCASCADE");
thickness = 24;

Box(1) = {0, -50, 0, 150, 100, thickness};
Cylinder(2) = {150, 0, 0, 0, 0, thickness, 50};
Cylinder(3) = {150, 0, 0, 0, 0, thickness, 22};
BooleanUnion(4) = { Volume{1}; Delete; }{ Volume{2}; Delete; };
BooleanDifference(5) = { Volume{4}; Delete; }{ Volume{3}; Delete; };
Disk(100) = {40, 0, thickness, 8};
BooleanFragments{ Volume{5}; Delete; }{ Surface{100}; Delete; }

gate[] = Surface In BoundingBox{31, -9, thickness - 1, 49, 9, thickness + 1};
Mesh.MeshSizeMax = 6;
MeshSize{ PointsOf{ Surface{gate[]}; } } = 2;

Physical Volume("laminate") = Volume{:};
Physical Surface("gate") = gate[];

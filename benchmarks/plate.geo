// A 1 x 0.5 m plate of about 16,000 nodes, for the comparison with Lizzy.
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 1, 0.5};
Mesh.MeshSizeMax = 0.0061;
Physical Surface("body") = {1};
Physical Curve("left") = {4};
Physical Curve("right") = {2};

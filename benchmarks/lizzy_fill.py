"""Fills the benchmark's shell with Lizzy, and prints the fill time.

lizzy_fill.py MESH SOLVER      SOLVER: a name in lizzy.SolverType
"""

import sys

import lizzy

mesh, solver = sys.argv[1:]
model = lizzy.LizzyModel()
model.read_mesh_file(mesh)
model.set_simulation_parameters(output_interval=50, progress_bar=False)
model.create_resin("resin", 0.1)
model.assign_resin("resin")
for group, k in (("body", 1e-10), ("track", 1e-8), ("patch", 5e-12)):
    model.create_material(group, (k, k, k), 0.5, 0.003)
    model.assign_material(group, group)
model.create_pressure_inlet("main", 1e5)
model.assign_inlet("main", "left")
model.initialise_solver(lizzy.SolverType[solver])
model.solve()
print(model.current_time)

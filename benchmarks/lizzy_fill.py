"""Fills plate.geo's mesh with Lizzy, and prints the fill time.

lizzy_fill.py MESH SOLVER      SOLVER: a name in lizzy.SolverType
"""

import sys

import lizzy

mesh, solver = sys.argv[1:]
model = lizzy.LizzyModel()
model.read_mesh_file(mesh)
model.set_simulation_parameters(output_interval=50, lightweight=True, in_memory_solve=True)
model.create_resin("resin", 0.1)
model.assign_resin("resin")
model.create_material("fabric", (1e-10, 1e-10, 1e-10), 0.5, 0.003)
model.assign_material("fabric", "body")
model.create_pressure_inlet("main", 1e5)
model.assign_inlet("main", "left")
model.initialise_solver(lizzy.SolverType[solver])
model.solve()
print(model.current_time)

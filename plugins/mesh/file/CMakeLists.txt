weald_add_plugin(mesh-file file.cpp scanner.cpp layout.cpp listing.cpp gmsh.cpp gmsh_types.cpp
  abaqus.cpp abaqus_cards.cpp abaqus_sets.cpp abaqus_types.cpp hohqmesh.cpp shapes.cpp faces.cpp
  boundaries.cpp cracks.cpp periodic.cpp extrusion.cpp hilbert.cpp)

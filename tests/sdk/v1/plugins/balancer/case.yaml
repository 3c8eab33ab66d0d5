# Refines a mesh twice, and lets my-plugin share it out. Colour fields/vtk.pvd by `rank` to see how.
mesh: {type: box, min: [0, 0], max: [1, 1], level: 3}
degree: 3

physics:
  type: poisson
  source: 1
  boundary:
    default: {value: 0}

adapt:
  passes: 2
  indicator: {type: expression, value: 0.4 - x}
  refine_above: 0
  max_level: 5

balancer: {type: my-plugin, share: 0.5}

output:
  - {type: vtk}

# A front moves to the right, and my-plugin keeps the finest elements on it.
parameters:
  exact: erf((x - 0.3 - t) / sqrt(0.004 + 0.004 * t))

mesh: {type: box, min: [0, 0], max: [1, 0.25], trees: [4, 1], level: 1}
degree: 6

physics:
  type: advection-diffusion
  velocity: [1, 0]
  diffusivity: 0.001
  initial: {u: exact}
  boundary:
    xmin: {value: -1}
    default: {flux: 0}

time: {end: 0.3, dt: 0.001}

adapt:
  passes: 1
  every: {steps: 4}
  indicator: {type: my-plugin, field: u, value: 0}
  refine_above: 0.6
  coarsen_below: 0.4
  max_level: 2

output:
  - {type: error, field: u, exact: exact}
  - {type: vtk, every: {time: 0.1}}

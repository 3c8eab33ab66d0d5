# A quarter of the cylindrical blast of Sedov and Taylor, on a mesh that follows the shock.
# The energy starts in a small disc. Ahead of the shock the pressure is 1e-7 of that in the disc.
parameters:
  released: 1  # the energy of the whole blast
  start: 0.04
  r2: x^2 + y^2

mesh:
  type: box
  min: [0, 0]
  max: [1, 1]
  level: 3
degree: 3

physics:
  type: euler
  initial:
    density: 1
    pressure: 1e-5 + 0.4 * released * 3 / (pi * start^2) * max(1 - r2 / start^2, 0)^2
  boundary: {default: wall}

time: {end: 0.6}

fields:
  jumps: log(pressure + 0.01)

adapt:
  passes: 3
  every: {steps: 20}
  indicator: {type: gradient, field: jumps}
  refine_above: 0.4
  coarsen_below: 0.1
  max_level: 6

output:
  - {type: slice, field: density, every: {time: 0.02}}
  - {type: vtk, fields: [density, pressure, limited]}
  - {type: integrals, every: {time: 0.02}, values: {mass: density, total: energy}}
  - {type: probes, name: axis, fields: [density], points: {from: [0.001, 0], to: [0.999, 0], count: 500}}
  - type: probes
    name: diagonal
    fields: [density]
    points: {from: [0.001 / sqrt(2), 0.001 / sqrt(2)], to: [0.999 / sqrt(2), 0.999 / sqrt(2)], count: 500}

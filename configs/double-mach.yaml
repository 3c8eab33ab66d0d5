# A shock of Mach 10 runs up a ramp of 30 degrees, and reflects with two triple points: the problem of
# Woodward and Colella (1984), in the frame of the ramp. Raise adapt.max_level to see the jet curl up.
parameters:
  height: 2
  is_behind: x < 0

mesh:
  type: box
  min: [-0.25, 0]
  max: [2.5, height]
  trees: [11, 6]
  level: 1
  map:
    - x
    - y + max(x, 0) * tan(pi / 6) * (1 - y / height / 2)
degree: 3

physics:
  type: euler
  initial:
    density: if(is_behind, 8, 1.4)
    velocity:
      - if(is_behind, 8.25, 0)
      - 0
    pressure: if(is_behind, 116.5, 1)
  boundary:
    xmin: {density: 8, velocity: [8.25, 0], pressure: 116.5}
    ymin: wall
    xmax: outflow
    # The undisturbed shock.
    ymax:
      density: if(x < 10 * t, 8, 1.4)
      velocity:
        - if(x < 10 * t, 8.25, 0)
        - 0
      pressure: if(x < 10 * t, 116.5, 1)

time: {end: 0.18}

adapt:
  every: {steps: 8}
  indicator: {type: gradient, field: density}
  refine_above: 0.5
  coarsen_below: 0.15
  max_level: 4

output:
  - {type: slice, field: density, every: {time: 0.005}}
  - {type: vtk, fields: [density, pressure, limited]}

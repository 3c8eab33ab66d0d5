# An earthquake at a point of a uniform solid, with all six components of the moment tensor. It lies
# on a vertex, so eight elements share it. The run ends before an echo of the boundary matters.
mesh:
  type: box
  min: [-3, -3, -3]
  max: [3.8, 3.8, 3.8]
  grid:
    x: [-3, -1.8, -1.1, -0.5, 0, 0.5, 1, 1.6, 2.4, 3.8]
    y: [-3, -1.8, -1.1, -0.5, 0, 0.5, 1, 1.6, 2.4, 3.8]
    z: [-3, -1.8, -1.1, -0.5, 0, 0.5, 1, 1.6, 2.4, 3.8]
degree: 6

physics:
  type: elastic
  density: 2
  p_speed: 1.8
  s_speed: 1
  boundary: {default: absorbing}
  sources:
    - position: [0, 0, 0]
      moment: [1, -0.5, 0.3, 0.8, -0.4, 0.6]
      history: (1 + erf((t - 0.9) / (0.2 * sqrt(2)))) / 2

time: {end: 3, cfl: 0.5}

output:
  - {type: probes, every: {time: 0.02}, fields: [velocity], points: [[1.3, 0.8, 0.3]]}
  - {type: slice, every: {time: 0.1}, field: velocity_x}

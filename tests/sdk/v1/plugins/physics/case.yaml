# A dam breaks between water of depth 1 and of depth 0.1. Stoker's exact solution has a rarefaction,
# a plateau and a bore. The plateau's depth is the root of the jump conditions for these two depths.
parameters:
  g: 9.81
  plateau: 0.3961748168
  flow: 2 * (sqrt(g) - sqrt(g * plateau))
  bore: plateau * flow / (plateau - 0.1)
  fan: (2 * sqrt(g) - x / t)^2 / (9 * g)
  exact: if(x > bore * t, 0.1, if(x > (flow - sqrt(g * plateau)) * t, plateau, min(fan, 1)))

mesh: {type: box, min: [-1, 0], max: [1, 0.05], trees: [40, 1]}
degree: 3

physics:
  type: my-plugin
  gravity: g
  initial:
    depth: if(x < 0, 1, 0.1)
    discharge: [0, 0]
  boundary: {default: wall}

time: {end: 0.25}

output:
  - {type: integrals, mean: true, values: {error: abs(depth - exact), depth: depth}}
  - {type: probes, fields: [depth, limited], points: {from: [-1, 0], to: [1, 0], count: 201}}

# Sod's shock tube: a rarefaction, a contact and a shock. The parameters make it any Riemann problem.
parameters:
  density_left: 1
  velocity_left: 0
  pressure_left: 1
  density_right: 0.125
  velocity_right: 0
  pressure_right: 0.1

mesh: {type: box, min: [0, 0], max: [1, 0.01], trees: [100, 1]}
degree: 3

physics:
  type: euler
  initial:
    density: if(x < 0.5, density_left, density_right)
    velocity:
      - if(x < 0.5, velocity_left, velocity_right)
      - 0
    pressure: if(x < 0.5, pressure_left, pressure_right)
  boundary: {xmin: outflow, xmax: outflow, default: wall}

time: {end: 0.25}

output:
  - type: probes
    fields: [density, velocity_x, pressure, limited]
    points: {from: [0.0005, 0.005], to: [0.9995, 0.005], count: 1000}

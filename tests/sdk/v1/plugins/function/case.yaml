# Calls my-plugin for a source and for boundary values. Bessel's J0 is its own negative Laplacian.
functions:
  bessel: {type: my-plugin, order: 0}

mesh: {type: box, min: [0, 0], max: [3, 3], level: 2}
degree: 6

physics:
  type: poisson
  source: bessel(x, y)
  boundary:
    default: {value: "bessel(x, y)"}

output:
  - {type: error, field: u, exact: "bessel(x, y)"}

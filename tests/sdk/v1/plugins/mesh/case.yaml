# Conducts heat through the ring of my-plugin, and compares with the exact solution.
mesh: {type: my-plugin, inner: 1, outer: 2, level: 1}
degree: 5

physics:
  type: poisson
  boundary:
    inner: {value: 0}
    outer: {value: 1}

output:
  - {type: error, field: u, exact: log(x^2 + y^2) / log(4)}
  - {type: vtk}

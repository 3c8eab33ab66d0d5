# Preconditions Poisson's equation with my-plugin, and compares with the exact solution.
parameters:
  exact: sin(pi*x) * sin(pi*y) * exp(x)

mesh: {type: box, min: [0, 0], max: [1, 1], level: 3}
degree: 4

physics:
  type: poisson
  source: (2*pi^2 - 1) * exact - 2*pi * cos(pi*x) * sin(pi*y) * exp(x)
  boundary:
    default: {value: 0}
  solvers:
    u:
      type: gmres
      tolerance: 1e-9
      preconditioner: {type: my-plugin, sweeps: 3}

output:
  - {type: error, field: u, exact: exact}

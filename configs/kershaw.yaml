# The Kershaw mesh, on which the CEED benchmarks try Poisson solvers. Along x, the cells of the unit
# cube crowd now towards one corner of the cross-section and now towards the opposite one, so that
# they are both stretched and sheared. The smaller `skew`, the harder: 1 is a uniform mesh, and the
# usual values are 0.3 and 0.05, as in --set parameters.skew=0.05.
parameters:
  skew: 0.3
  # From -1, where the cells crowd towards y = z = 0, to 1. Its kinks lie on faces of the trees.
  sway: 2 * max(0, min(6*x - 1, 2 - 3*x), min(6*x - 4, 1)) - 1
  exact: sin(pi*x) * sin(pi*y) * sin(pi*z)

mesh:
  type: box
  min: [0, 0, 0]
  max: [1, 1, 1]
  trees: [6, 6, 6]
  level: 1
  map:
    - x
    - y + sway * (1 - skew) * min(y, 1 - y)
    - z + sway * (1 - skew) * min(z, 1 - z)
degree: 7

physics:
  type: poisson
  source: 3 * pi^2 * exact
  boundary:
    default: {value: 0}
  solvers:
    u: {type: gmres, tolerance: 1e-8}

output:
  - {type: error, field: u, exact: exact}

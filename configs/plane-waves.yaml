# A pressure wave and a shear wave cross a periodic cube obliquely, and a patch of finer elements
# within it. Lame's constants are lambda = 4 and mu = 2.
parameters:
  P: sin(2*pi * (x + y - 2 * sqrt(2) * t))   # moves along (1, 1, 0), and shakes along it
  S: cos(2*pi * (y + z - sqrt(2) * t))       # moves along (0, 1, 1), and shakes along x
  fineness: 2

mesh:
  type: box
  min: [0, 0, 0]
  max: [1, 1, 1]
  periodic: [x, y, z]
  level: fineness
  refine:
    - {where: max(x, y, z) < 0.49 && min(x, y, z) > 0.01, level: fineness + 1}
degree: 4

physics:
  type: elastic
  density: 2
  p_speed: 2
  s_speed: 1
  initial:
    velocity: [P + S, P, 0]
    stress:
      xx: -3 * sqrt(2) * P
      yy: -3 * sqrt(2) * P
      zz: -2 * sqrt(2) * P
      xy: -sqrt(2) * (P + S)
      xz: -sqrt(2) * S

time: {end: 0.25}

output:
  - {type: error, field: velocity, exact: [P + S, P, 0]}

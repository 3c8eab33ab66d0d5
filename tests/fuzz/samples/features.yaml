---
parameters: {Re: 1.d2, "width": 0.1, bump: "exp(-((x - 0.5)^2 + y**2) / width^2)"}
tables:
  pump: {path: sheet.csv, columns: [time, flow], period: 2}
mesh: {type: Box, min: [0, 0], max: [max(1, 0.5), 1], refine: [{where: x < 0.1 && y > 0, level: 1}]}
physics:
  type: Navier_Stokes
  viscosity: >
    1 /
    Re
  boundary:
    ymax: &lid {velocity: [pump(t) * if(x > 0, bump, 0), 0]}
    ymin: {<<: *lid}
    default: wall
fields: {speed: 'hypot(velocity_x, dx(velocity_y))'}
time: {end: 1, walltime: 1-02:00:00}
output:
  - {type: probes, fields: [speed], points: {path: sheet.csv}, every: {walltime: 10 min}}
...

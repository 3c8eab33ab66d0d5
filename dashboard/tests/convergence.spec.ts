import { button, card, expect, numberIn, pointAt, test } from "./harness/fixtures";

const plate = (preconditioner: string) => `mesh: {type: box, min: [0, 0], max: [1, 1], level: 2}
physics:
  type: poisson
  source: 1
  boundary: {default: {value: 0}}
  solvers: {u: {tolerance: 1e-8, history: true, preconditioner: ${preconditioner}}}
`;

test("the residual histories of a set of trials are compared", async ({ page, open, service }) => {
  const iterations = [];
  for (const method of ["multigrid", "jacobi"]) {
    const id = await service.submit(plate(method), { name: `trial-${method}` });
    iterations.push((await service.until(id, "completed")).summary.solves?.u?.iterations);
  }
  await open("/?search=trial-");
  await expect(page.locator("tbody tr")).toHaveCount(2);
  await page.getByLabel("Select all on this page").check();
  await button(page, "Compare 2 runs").click();

  const chart = card(page, "Convergence: u");
  await expect(chart.getByRole("button")).toHaveText([/trial-jacobi/, /trial-multigrid/]);
  const residuals = chart.locator(".legend b");
  await pointAt(chart, 0.001);
  await expect(residuals).toHaveText(["1", "1"]);
  await pointAt(chart, 0.998);
  await expect.poll(() => numberIn(residuals.first())).toBeLessThan(1e-8);
  const means = page.getByRole("row", { name: /^Mean iterations: u/ }).getByRole("cell");
  await expect(means).toHaveText(iterations.reverse().map(String));

  await page.getByRole("link", { name: "trial-jacobi" }).first().click();
  await expect(card(page, "Convergence: u")).toContainText("the latest solve");
});

import { readFileSync } from "node:fs";

import { VORTICES } from "./harness/cases";
import { button, card, expect, numberIn, openTab, pointAt, test as base } from "./harness/fixtures";

const test = base.extend<object, { vortices: string }>({
  vortices: [
    async ({ service }, use) => {
      await use(
        (await service.until(await service.submit(VORTICES, { name: "thick" }), "completed")).id,
      );
    },
    { scope: "worker" },
  ],
});

test("the series, timers, log, files and case of a real run", async ({ page, open, vortices }) => {
  await open(`/runs/${vortices}/series`);
  const energy = card(page, "energy").locator(".legend b");
  await expect.poll(() => numberIn(energy)).toBeCloseTo(0.25 * Math.exp(-4 * 0.5 * 0.2), 3);
  await pointAt(card(page, "energy"), 0.5);
  await expect.poll(() => numberIn(energy)).toBeCloseTo(0.25 * Math.exp(-4 * 0.5 * 0.1), 3);
  await expect(card(page, "velocity_x")).toContainText(/point 0 .*point 29 /);
  await page.getByLabel("Points to plot").fill("3, 17");
  await page.keyboard.press("Enter");
  await expect(card(page, "velocity_x").getByRole("button")).toHaveText([/point 3 /, /point 17 /]);
  await expect(card(page, "Along the points").getByRole("img")).toHaveAccessibleName(/by x$/);

  await openTab(page, "Timers");
  await expect(card(page, "Kernels").getByRole("row", { name: /^advection/ })).toContainText(/\d%/);
  await expect(
    page
      .getByRole("row", { name: /^step / })
      .getByRole("cell")
      .nth(2),
  ).toHaveText("20");
  const advection = page.getByRole("row", { name: /^advection / });
  const shown = await advection.count();
  await button(page, "step").click();
  await expect(advection).toHaveCount(shown - 1);

  await page.keyboard.press("7");
  await expect(page.locator("pre")).toContainText("start at step 0");
  await page.getByLabel("Filter lines").fill("COMPLETED");
  await expect(page.locator("pre")).toHaveText("completed (steps) at step 20");

  await openTab(page, "Files");
  await page.getByRole("table").getByRole("link", { name: "series" }).click();
  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "integrals.csv" }).click();
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(
    /^step,time,energy\n0,0,0\.2/,
  );

  await openTab(page, "Case");
  await expect(page.getByRole("textbox", { name: "Case" })).toContainText("viscosity: 0.5");
});

test("the time slider shows the flow decay, and a frame has a link", async ({
  page,
  open,
  vortices,
}) => {
  await open(`/runs/${vortices}/flow`);
  const largest = page.locator(".colour-bar span").last();
  await expect(page.getByRole("img", { name: "|velocity| at step 20" })).toBeVisible();
  await expect.poll(() => numberIn(largest)).toBeCloseTo(Math.exp(-2 * 0.5 * 0.2), 1.7);

  await page.getByRole("slider", { name: "Frame" }).press("Home");
  await page.keyboard.press("ArrowRight");
  await expect(page).toHaveURL(/step=5$/);
  await page.reload();
  await expect(page.locator(".moment")).toHaveText("t = 0.05, step 5");
  await expect.poll(() => numberIn(largest)).toBeCloseTo(Math.exp(-2 * 0.5 * 0.05), 1.7);
  await page.getByLabel("Range of the colours").selectOption("all");
  await expect.poll(() => numberIn(largest)).toBeCloseTo(1, 1.7);

  await button(page, "Play").click();
  await expect(page.locator(".moment")).toHaveText("t = 0.2, step 20");
  await expect(button(page, "Play")).toBeVisible();
});

test("two runs are overlaid, with just the keys in which they differ", async ({
  page,
  open,
  service,
  vortices,
}) => {
  const reworded = `# The same but for two keys.\n${VORTICES.replace("dt: 0.01", "dt: 1e-2")}`;
  const set = { "physics.viscosity": 0.1, "output.slice.pixels": 32 };
  const thin = await service.submit(reworded, { name: "thin", set });
  await open(`/compare?run=${vortices}&run=gone`);
  await expect(page.getByText("The run gone is gone")).toBeVisible();
  await button(page, "Leave it out").click();
  await service.until(thin, "completed");
  await button(page, "Choose runs").click();
  await page.getByRole("dialog").getByRole("checkbox", { name: /^thin/ }).first().check();
  await button(page, "Done").click();

  await expect(card(page, "Difference of the cases").locator("tbody tr")).toHaveText([
    /^physics.viscosity\s*0.5\s*0.1$/,
    /^output.slice.pixels\s*64\s*32$/,
  ]);
  await expect(card(page, "Iterations: pressure").getByRole("button")).toHaveText([
    /thick/,
    /thin/,
  ]);
  const energies = card(page, "integrals: energy").locator(".legend b");
  await expect
    .poll(() => numberIn(energies.nth(0)))
    .toBeCloseTo(0.25 * Math.exp(-4 * 0.5 * 0.2), 3);
  await expect
    .poll(() => numberIn(energies.nth(1)))
    .toBeCloseTo(0.25 * Math.exp(-4 * 0.1 * 0.2), 3);

  const speedAt = (x: number) => Math.sin(x) * Math.cos(1) * Math.exp(-2 * 0.1 * 0.2);
  const ofThin = (title: string) => numberIn(card(page, title).locator(".legend b").nth(1));
  await expect.poll(() => ofThin("probes: latest velocity_x by x")).toBeCloseTo(speedAt(6), 2);
  await page.getByLabel("Probe point to follow").fill("10");
  await page.keyboard.press("Enter");
  await expect.poll(() => ofThin("probes: velocity_x[10]")).toBeCloseTo(speedAt(60 / 29), 2);
});

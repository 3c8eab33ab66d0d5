import { button, card, expect, test } from "./harness/fixtures";

// u = x + 10 z + t, compressed.
const RISING = `mesh: {type: box, min: [0, 0, 0], max: [1, 1, 1], level: 1}
degree: 3
physics:
  type: advection-diffusion
  diffusivity: 0
  source: 1
  initial: {u: x + 10 * z}
  boundary: {default: {flux: 0}}
fields: {v: [1, 2, y]}
time: {steps: 4, dt: 0.5}
output:
  - {type: hdf5, fields: [u, v], every: {steps: 2}, codec: {type: wavelet, tolerance: 1e-6}}
`;

test("any field, plane and time is cut from the compressed files", async ({
  page,
  open,
  service,
}) => {
  const run = await service.until(await service.submit(RISING), "completed");
  await open(`/runs/${run.id}/fields`);
  const fields = card(page, "Stored fields");
  const middle = async () => Number(await fields.locator(".ends span").nth(2).innerText());
  await expect(page.getByRole("img", { name: "u at step 4" })).toBeVisible();
  await expect(fields).toContainText(/wavelet, [\d.]+ : 1, largest error/);
  await expect.poll(middle).toBeCloseTo(7.5);

  await page.getByRole("slider", { name: "Frame" }).fill("1");
  await expect.poll(middle).toBeCloseTo(6.5);
  await page.getByRole("slider", { name: "Move the plane" }).fill("20");
  await expect.poll(middle).toBeCloseTo(2.5);
  await page.getByLabel("Normal").fill("y");
  await page.keyboard.press("Enter");
  await page.getByLabel("Field", { exact: true }).selectOption("v_z");
  await page.getByLabel("Offset").fill("0.25");
  await page.keyboard.press("Enter");
  await expect.poll(middle).toBeCloseTo(0.25);
  await page.reload();
  await expect(page.getByRole("img", { name: "v_z at step 2" })).toBeVisible();

  await page.getByLabel("Offset").fill("3");
  await page.keyboard.press("Enter");
  await expect(fields).toContainText("This plane misses the mesh");
  await page.getByLabel("Offset").fill("1");
  await page.keyboard.press("Enter");
  await button(page, "Play").click();
  await expect(page.getByRole("img", { name: "v_z at step 4" })).toBeVisible();
});

test("a run without stored fields says how to get them", async ({ page, open, folder }) => {
  await open(`${await folder("bare").start().end().route()}/fields`);
  await expect(card(page, "Stored fields")).toContainText("type: hdf5");
});

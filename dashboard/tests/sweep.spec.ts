import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { VORTICES } from "./harness/cases";
import { card, expect, test } from "./harness/fixtures";
import { weald } from "./harness/service";

test("the runs of a sweep are compared, in its order", async ({ page, open, service }, info) => {
  const [file, folder] = [info.outputPath("case.yaml"), `study-${info.repeatEachIndex}`];
  writeFileSync(file, VORTICES);
  const varied = "physics.viscosity=[0.5, 0.25]";
  await weald("sweep", file, "--vary", varied, "-o", join(service.data, folder));
  await service.idOf(`${folder}/viscosity=0.5`);
  await open(`/runs/${await service.idOf(`${folder}/viscosity=0.25`)}`);
  await page.getByRole("link", { name: "Compare the sweep" }).click();

  await expect(page.locator(".chip")).toHaveText(["viscosity=0.5", "viscosity=0.25"]);
  await expect(card(page, "Difference of the cases").locator("tbody tr")).toHaveText([
    /physics.viscosity\s*0.5\s*0.25/,
  ]);
  const energies = card(page, "Results").getByRole("row", { name: "integrals: energy" });
  const found = await energies.locator("td").allInnerTexts();
  // The energy decays as exp(-4 viscosity t), up to t = 0.2.
  expect(Number(found[0])).toBeCloseTo(Math.exp(-0.4) / 4, 3);
  expect(Number(found[1])).toBeCloseTo(Math.exp(-0.2) / 4, 3);
});

// A real `weald serve` over a scratch folder.

import { execFile, spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { promisify } from "node:util";
import { expect } from "@playwright/test";

import type { Run, RunList, RunRow } from "../../src/api/types";

const WEALD =
  process.env.WEALD ?? fileURLToPath(new URL("../../../build/bin/weald", import.meta.url));

export const TOKEN = "a-token-for-the-browser-tests";

const ENVIRONMENT = {
  ...process.env,
  WEALD_TOKEN: TOKEN,
  // The ranks share their cores with the browser, and with the runs of other tests.
  OMPI_MCA_mpi_yield_when_idle: "1",
  OMPI_MCA_hwloc_base_binding_policy: "none",
};

/** Runs a command to its end. */
export const weald = (...words: string[]) =>
  promisify(execFile)(WEALD, words, { env: ENVIRONMENT });

export class Service {
  readonly data = mkdtempSync(join(tmpdir(), "weald-dashboard-"));
  url = "";
  private process: ChildProcess | undefined;

  constructor(private readonly options: string[] = []) {}

  /** After a `kill`, on the same port. */
  async start(): Promise<this> {
    const port = this.url ? new URL(this.url).port : "0";
    const words = ["serve", "--port", port, "--data", this.data, ...this.options];
    const child = (this.process = spawn(WEALD, words, { env: ENVIRONMENT }));
    let printed = "";
    this.url = await new Promise<string>((resolve, reject) => {
      const read = (chunk: Buffer) => {
        printed += chunk.toString();
        const link = /(http:\S+)\?token=/.exec(printed)?.[1];
        if (link) resolve(link);
      };
      child.stdout.on("data", read);
      child.stderr.on("data", read);
      child.on("error", reject);
      child.on("exit", () => reject(new Error(`The service ended:\n${printed}`)));
    });
    await expect(() => this.api("service")).toPass({ intervals: [50] });
    return this;
  }

  async kill(): Promise<void> {
    const child = this.process;
    this.process = undefined;
    if (child?.kill("SIGKILL")) await once(child, "exit");
  }

  /** Stops the runs that it launched, which would outlive it. */
  async close(): Promise<void> {
    if (!this.process) await this.start();
    await this.stopRuns();
    await this.kill();
    rmSync(this.data, { recursive: true, force: true, maxRetries: 5 });
  }

  async stopRuns(): Promise<void> {
    await expect(async () => {
      const { runs } = await this.api<RunList>("runs");
      // A folder that a test wrote has no engine to stop.
      const isReal = (run: RunRow) => existsSync(join(this.data, run.folder, "submission.json"));
      const live = runs.filter((run) => isReal(run) && run.actions.includes("stop"));
      for (const run of live) await this.api(`runs/${run.id}/actions`, { action: "stop" });
      expect(live).toEqual([]);
    }).toPass({ intervals: [200] });
  }

  /** The link that signs a browser in, to the view `route`. */
  link(route = "/"): string {
    return `${this.url}?token=${TOKEN}#${route}`;
  }

  async api<T>(path: string, body?: unknown): Promise<T> {
    const response = await fetch(`${this.url}api/v1/${path}`, {
      headers: { Authorization: `Bearer ${TOKEN}`, "Content-Type": "application/json" },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as T;
  }

  async submit(text: string, options: Record<string, unknown> = {}): Promise<string> {
    return (await this.api<{ id: string }>("runs", { case: text, ...options })).id;
  }

  async until(id: string, status: string): Promise<Run> {
    const show = () => this.api<Run>(`runs/${id}`);
    await expect.poll(async () => (await show()).status, { intervals: [100] }).toBe(status);
    return show();
  }

  /** The id of the run in a folder, once the service has found it. */
  async idOf(folder: string): Promise<string> {
    const find = async () =>
      (await this.api<RunList>("runs?limit=1000")).runs.find((run) => run.folder === folder)?.id;
    await expect.poll(find, { intervals: [100] }).toBeDefined();
    return (await find()) ?? "";
  }
}

// One function for each route of the service.

import type { Schema } from "../cases/schema";
import { apiUrl, connection, get, post, request, type Query } from "./http";
import type * as answers from "./types";

const SECONDS_TO_ANSWER = 10;

/** Also the heartbeat: a tunnel that has died can hold a request for minutes. */
export const getService = () =>
  get<answers.Service>(apiUrl(["service"]), AbortSignal.timeout(1000 * SECONDS_TO_ANSWER));

export async function signIn(token: string): Promise<void> {
  const headers = { Authorization: `Bearer ${token}` };
  await request("session", { method: "POST", headers });
  connection.set("online");
}

export async function signOut(): Promise<void> {
  await request("session", { method: "DELETE" });
  connection.set("signed-out");
}

export const getSchema = (signal: AbortSignal) => get<Schema>(apiUrl(["schema"]), signal);

export const getExamples = async (signal: AbortSignal) =>
  (await get<{ examples: answers.Example[] }>(apiUrl(["examples"]), signal)).examples;

export const checkCase = (body: answers.Submission, signal: AbortSignal) =>
  post<answers.Check>(apiUrl(["check"]), body, signal);

export const launch = (body: answers.Submission) => post<{ id: string }>(apiUrl(["runs"]), body);

export const listRuns = (query: Query, signal: AbortSignal) =>
  get<answers.RunList>(apiUrl(["runs"], query), signal);

export const getRun = (id: string, signal: AbortSignal) =>
  get<answers.Run>(apiUrl(["runs", id]), signal);

export interface Order {
  action: answers.Action;
  set?: Record<string, string>;
  ranks?: number;
  launcher?: string;
  time?: string;
  account?: string;
  partition?: string;
}

export const act = (id: string, order: Order) =>
  post<answers.RunRow>(apiUrl(["runs", id, "actions"]), order);

export const eventsUrl = (id: string, after: number) => apiUrl(["runs", id, "events"], { after });

export const getHistory = (id: string, query: Query, signal: AbortSignal) =>
  get<answers.History>(apiUrl(["runs", id, "history"], query), signal);

export const getKernels = (id: string, signal: AbortSignal) =>
  get<answers.Kernels>(apiUrl(["runs", id, "kernels"]), signal);

export const listSeries = async (id: string, signal: AbortSignal) =>
  (await get<{ series: { name: string; bytes: number }[] }>(apiUrl(["runs", id, "series"]), signal))
    .series;

export const getSeries = (id: string, name: string, query: Query, signal: AbortSignal) =>
  get<answers.Series>(apiUrl(["runs", id, "series", name], query), signal);

export const listStored = async (id: string, signal: AbortSignal) =>
  (await get<{ outputs: answers.StoredOutput[] }>(apiUrl(["runs", id, "fields"]), signal)).outputs;

export const getCut = (id: string, name: string, step: number, view: Query, signal: AbortSignal) =>
  request(apiUrl(["runs", id, "fields", name, String(step), "slice"], view), { signal });

export const listFiles = (id: string, under: string, signal: AbortSignal) =>
  get<{ files: answers.RunFile[]; truncated: boolean }>(
    apiUrl(["runs", id, "files"], { under }),
    signal,
  );

export const listLevel = (id: string, query: Query, signal: AbortSignal) =>
  get<answers.Level>(apiUrl(["runs", id, "folder"], query), signal);

export const fileUrl = (id: string, path: string) =>
  apiUrl(["runs", id, "files", ...path.split("/")]);

export const getFile = (id: string, path: string, signal: AbortSignal, firstByte = 0) =>
  request(fileUrl(id, path), {
    signal,
    headers: firstByte > 0 ? { Range: `bytes=${firstByte}-` } : {},
  });

export const getCase = async (id: string, signal: AbortSignal) =>
  (await getFile(id, "case.yaml", signal)).text();

export const getLog = (id: string, query: Query, signal?: AbortSignal) =>
  get<answers.LogStretch>(apiUrl(["runs", id, "log"], query), signal);

// All that says what a page shows is in the URL's fragment, so any view is a link.

import { queryString, type Query } from "../api/http";
import { Store } from "../store";

export interface Route {
  path: string[];
  query: URLSearchParams;
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function parse(hash: string): Route {
  const [path = "", ...query] = hash.replace(/^#/, "").split("?");
  return {
    path: path.split("/").filter(Boolean).map(decoded),
    query: new URLSearchParams(query.join("?")),
  };
}

export const route = new Store(parse(location.hash));
addEventListener("hashchange", () => route.set(parse(location.hash)));

export function link(path: string[], query: Query = {}): string {
  return `#/${path.map(encodeURIComponent).join("/")}${queryString(query)}`;
}

export function go(href: string): void {
  location.hash = href;
}

/** Changes some of the current view's settings, without a new entry in the browser's history. */
export function adjust(changes: Query): void {
  const { path, query } = route.value;
  const kept = Object.fromEntries([...query.keys()].map((key) => [key, query.getAll(key)]));
  const href = link(path, { ...kept, ...changes });
  route.set(parse(href));
  // Safari throws beyond 100 changes in ten seconds, which a slider can reach.
  try {
    history.replaceState(null, "", href);
  } catch {
    // The next change brings the address up to date.
  }
}

export function wholeNumber(query: URLSearchParams, key: string): number | undefined {
  const text = query.get(key) ?? "";
  return /^\d{1,15}$/.test(text) ? Number(text) : undefined;
}

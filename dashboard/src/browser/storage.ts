// Browser storage, for conveniences only: where it is forbidden or full, nothing is remembered.

type Area = "localStorage" | "sessionStorage";

/** The version of what is stored is part of its key. */
const PREFIX = "weald.1.";

export function recall(area: Area, key: string): string | null {
  try {
    return window[area].getItem(PREFIX + key);
  } catch {
    return null;
  }
}

export function remember(area: Area, key: string, value: string | null): void {
  try {
    if (value === null) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, value);
  } catch {
    // The page works without.
  }
}

// Light or dark: the system's choice, until the user makes one.

import { recall, remember } from "./storage";
import { Store } from "../store";

type Theme = "light" | "dark";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = (): Theme => (systemIsDark.matches ? "dark" : "light");

function preferred(): Theme {
  const chosen = recall("localStorage", "theme");
  return chosen === "light" || chosen === "dark" ? chosen : ofSystem();
}

export const theme = new Store(preferred());

function show(shown: Theme): void {
  document.documentElement.dataset.theme = shown;
  theme.set(shown);
}

show(theme.value);
systemIsDark.addEventListener("change", () => show(preferred()));

/** Going back to the system's theme also goes back to following it. */
export function toggleTheme(): void {
  const other = theme.value === "dark" ? "light" : "dark";
  remember("localStorage", "theme", other === ofSystem() ? null : other);
  show(other);
}

/** A colour of the theme, for a canvas. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

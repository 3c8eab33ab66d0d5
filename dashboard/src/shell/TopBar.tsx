import { Keyboard, LogOut, Moon, Plus, Sun } from "lucide-preact";
import { useState } from "preact/hooks";

import { signOut } from "../api/routes";
import type { Service } from "../api/types";
import { useRequest } from "../api/useRequest";
import { useStore } from "../store";
import { IconButton } from "../widgets/buttons";
import logo from "./logo.svg";
import { go, link } from "../browser/route";
import { Shortcuts } from "./Shortcuts";
import { theme, toggleTheme } from "../browser/theme";
import { useKeys } from "../browser/useKeys";

export function TopBar({ section, service }: { section: string; service: Service | undefined }) {
  const isDark = useStore(theme) === "dark";
  const [showsKeys, setShowsKeys] = useState(false);
  const leaving = useRequest();
  useKeys({
    r: () => go(link([])),
    n: () => go(link(["new"])),
    t: toggleTheme,
    "?": () => setShowsKeys(true),
  });
  const current = (name: string) => (section === name ? "page" : undefined);

  return (
    <header class="top-bar">
      <button class="skip" onClick={() => document.querySelector("main")?.focus()}>
        Skip to the content
      </button>
      <a class="brand" href={link([])}>
        <img src={logo} alt="" />
        weald
      </a>
      <nav aria-label="Sections">
        <a href={link([])} aria-current={current("runs")}>
          Runs
        </a>
        <a href={link(["compare"])} aria-current={current("compare")}>
          Compare
        </a>
      </nav>
      {service && (
        <span class="cores" title={`weald ${service.version}, ${service.user} on ${service.host}`}>
          {service.busy_cores} of {service.cores} cores busy
        </span>
      )}
      <div class="row tight">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={() => setShowsKeys(true)} />
        <IconButton
          icon={isDark ? Sun : Moon}
          label={isDark ? "Light theme" : "Dark theme"}
          onClick={toggleTheme}
        />
        <IconButton icon={LogOut} label="Sign out" onClick={() => leaving.send(signOut)} />
      </div>
      <a class="button primary" href={link(["new"])} aria-label="New run">
        <Plus />
        <span class="if-room">New run</span>
      </a>
      {showsKeys && <Shortcuts onClose={() => setShowsKeys(false)} />}
    </header>
  );
}

import { useLayoutEffect, useRef } from "preact/hooks";

const TYPING = "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable=true]";

/** Single-key shortcuts, which rest while the user types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent) {
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      if (event.target instanceof Element && event.target.closest(TYPING)) return;
      const action = latest.current[event.key];
      if (!action || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      action();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
}

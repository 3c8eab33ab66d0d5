import { Dialog } from "../widgets/Dialog";

const SHORTCUTS: Record<string, [string[], string][]> = {
  Anywhere: [
    [["r"], "Go to the runs"],
    [["n"], "Start a new run"],
    [["t"], "Switch between light and dark"],
    [["?"], "Show this list"],
  ],
  "The list of runs": [
    [["/"], "Search"],
    [["j", "k"], "Next and previous run"],
    [["x"], "Select the run"],
    [["c"], "Compare the selected runs"],
  ],
  "A run": [
    [["1", "9"], "First to last tab"],
    [[",", "."], "Previous and next frame of the flow"],
    [["p"], "Play or pause the flow"],
  ],
  "The editor": [
    [["Ctrl Space"], "Complete"],
    [["Ctrl i"], "Explain the option at the cursor"],
    [["F8"], "Go to the next error"],
    [["Ctrl Enter"], "Launch"],
    [["Esc", "Tab"], "Leave the editor"],
  ],
};

export function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
        <section key={place}>
          <h3>{place}</h3>
          <dl class="facts">
            {shortcuts.map(([keys, effect]) => (
              <div key={effect}>
                <dt>{effect}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </Dialog>
  );
}

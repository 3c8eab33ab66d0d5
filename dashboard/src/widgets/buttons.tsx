import { Check, Download, Link, type LucideIcon } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  disabled?: boolean;
}

export function IconButton({ icon: Icon, label, ...rest }: IconButtonProps) {
  return (
    <button type="button" class="button icon" title={label} aria-label={label} {...rest}>
      <Icon />
    </button>
  );
}

export function DownloadLink({ href, text = "Download" }: { href: string; text?: string }) {
  return (
    <a class="button" href={href} download>
      <Download />
      {text}
    </a>
  );
}

interface ChoiceProps<T> {
  label: string;
  options: readonly (readonly [value: T, text: string, count?: number])[];
  value: T;
  onChange: (value: T) => void;
}

/** One of a few, side by side. */
export function Choice<T extends string>({ label, options, value, onChange }: ChoiceProps<T>) {
  return (
    <div class="choice" role="group" aria-label={label}>
      {options.map(([option, text, count]) => (
        <button key={option} aria-pressed={option === value} onClick={() => onChange(option)}>
          {text} {count !== undefined && <span class="muted">{count}</span>}
        </button>
      ))}
    </div>
  );
}

interface ToggleProps {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Toggle({ label, isOn, onChange }: ToggleProps) {
  return (
    <label class="toggle">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      {label}
    </label>
  );
}

/** The address never holds the token, so it is safe to pass on. */
export function CopyLink() {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setCopied(false), 2000);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy() {
    try {
      await navigator.clipboard.writeText(location.href);
      setCopied(true);
    } catch {
      // Only pages from localhost or over HTTPS have a clipboard.
      prompt("Copy this link:", location.href);
    }
  }
  return (
    <IconButton
      icon={isCopied ? Check : Link}
      label={isCopied ? "Copied" : "Copy a link to this view"}
      onClick={() => void copy()}
    />
  );
}

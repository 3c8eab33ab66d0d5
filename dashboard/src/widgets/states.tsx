// What stands in for content that is absent, on its way, or broken.

import { CircleAlert, Info, TriangleAlert, WifiOff, type LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";

import type { Resource } from "../api/useResource";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
}

export function Empty({ icon: Icon, title, children }: EmptyProps) {
  return (
    <div class="empty">
      <Icon />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

function Loading() {
  return (
    <div class="empty loading" role="status">
      <span class="spinner" />
      Loading…
    </div>
  );
}

/** For a resource that has no data yet. */
export function Pending({ of }: { of: Pick<Resource<unknown>, "error" | "refresh"> }) {
  if (!of.error) return <Loading />;
  if (of.error.status === 0) return <Empty icon={WifiOff} title="Waiting for the service" />;
  return (
    <Empty icon={CircleAlert} title="This could not be loaded">
      <p class="message">{of.error.message}</p>
      <button class="button" onClick={of.refresh}>
        Try again
      </button>
    </Empty>
  );
}

const ICONS = { info: Info, warn: TriangleAlert, bad: CircleAlert };

interface CalloutProps {
  tone: keyof typeof ICONS;
  children: ComponentChildren;
}

export function Callout({ tone, children }: CalloutProps) {
  const Icon = ICONS[tone];
  return (
    <div class={`callout ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div class="message">{children}</div>
    </div>
  );
}

"""What `weald report` prints."""

import csv
import sys
from collections.abc import Sequence
from dataclasses import astuple, fields

from weald.costs.energy import energy_of
from weald.costs.profile import Profile, Timer
from weald.costs.roofline import kernels_in, this_machine
from weald.costs.scaling import Scaled, Size, strong_scaling, weak_scaling
from weald.display import console
from weald.display.table import show_table
from weald.display.wording import count


def show_profile(profile: Profile) -> None:
    summary, event = profile.summary, profile.event
    ranks = count(summary.get("ranks", 1), "rank")
    console.say(f"{profile.folder.path}: its last launch up to step {event['step']:,}, on {ranks}")
    timers = profile.timers()
    total = sum(it.mean for it in timers if len(it.path) == 1) or 1
    heads = "share", "calls", "min", "mean", "max", "deviation", "waiting", "messages", "reductions"
    show_table(["Seconds by call path", *heads], [_timer_row(it, total) for it in timers])
    _show_kernels(profile)
    if exchanges := event.get("exchanges"):
        counts = ", ".join(f"{method} {number:,}" for method, number in exchanges.items())
        console.say(f"Exchanges of shared nodes: {counts}")
    energy = energy_of(profile)
    if energy is None:
        console.say(
            "Energy: not available. It needs readable RAPL counters, or Slurm's accounting."
        )
    else:
        console.say(f"Energy: {energy.joules:,.0f} J, from {energy.source}")


def show_scaling(sizes: Sequence[Size]) -> None:
    for table in strong_scaling(sizes):
        _scaling_table("Strong scaling", table)
    if table := weak_scaling(sizes):
        _scaling_table("Weak scaling", table)


def print_csv(profiles: Sequence[Profile]) -> None:
    """One run's timers, or a row for each of several runs."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    if len(profiles) == 1:
        writer.writerow(field.name for field in fields(Timer))
        writer.writerows(["/".join(it.path), *astuple(it)[1:]] for it in profiles[0].timers())
        return
    sizes = [Size.of(it.folder) for it in profiles]
    writer.writerow(["scaling", "run", "cores", "unknowns", "seconds", "speed_up", "efficiency"])
    tables = [*(("strong", it) for it in strong_scaling(sizes)), ("weak", weak_scaling(sizes))]
    for kind, table in tables:
        writer.writerows([kind, *astuple(it.size), it.speed_up, it.efficiency] for it in table)


def _timer_row(timer: Timer, total: float) -> list[str]:
    seconds = timer.min, timer.mean, timer.max, timer.deviation, timer.waiting
    return [
        "  " * (len(timer.path) - 1) + timer.path[-1],
        f"{timer.mean / total:.1%}",
        f"{timer.calls:,}",
        *("-" if it is None else f"{it:,.3f}" for it in seconds),
        *("-" if it is None else f"{it:,.0f}" for it in (timer.messages, timer.reductions)),
    ]


def _show_kernels(profile: Profile) -> None:
    if not profile.event.get("kernels"):
        return
    machine = this_machine()
    rows = [
        [
            it.name,
            f"{it.seconds:,.3f}",
            *(f"{amount / 1e9:,.2f}" for amount in (it.flops, it.bytes)),
            *(f"{amount / it.seconds / 1e9:.1f}" for amount in (it.flops, it.bytes)),
            f"{it.share:.0%}",
            it.bound,
        ]
        for it in kernels_in(profile.event, machine)
    ]
    show_table(
        [
            "Kernels",
            "core-seconds",
            "Gflop",
            "GB",
            "Gflop/s",
            "GB/s",
            "of the roofline",
            "bound by",
        ],
        rows,
    )
    console.say(
        f"One core here reaches {machine.flops / 1e9:.0f} Gflop/s in double precision, and "
        f"{machine.bandwidth / 1e9:.0f} GB/s from memory. Data in a cache can pass 100%."
    )
    theirs = profile.summary.get("versions", {}).get("processor", machine.processor)
    if theirs != machine.processor:
        console.say(f"The run had another processor, {theirs}. Report there for its roofline.")


def _scaling_table(title: str, table: list[Scaled]) -> None:
    heads = [title, "cores", "unknowns", "for each core", "seconds", "speed-up", "efficiency"]
    rows = [
        [
            it.size.name,
            *(
                f"{n:,}"
                for n in (it.size.cores, it.size.unknowns, it.size.unknowns // it.size.cores)
            ),
            f"{it.size.seconds:.4g}",
            f"{it.speed_up:.2f}",
            f"{it.efficiency:.0%}",
        ]
        for it in table
    ]
    show_table(heads, rows)

"""`weald report`."""

from pathlib import Path
from typing import Annotated

import typer


def report(
    folders: Annotated[
        list[Path],
        typer.Argument(metavar="DIR...", help="Run folders, or a sweep's.", readable=False),
    ],
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print the timers of one run, or the scaling of several.")
    ] = False,
) -> None:
    """Show where the time went, and how several runs scale."""
    from weald.costs.profile import Profile
    from weald.costs.scaling import Size
    from weald.costs.tables import print_csv, show_profile, show_scaling
    from weald.errors import WealdError
    from weald.folder.run_folder import RunFolder
    from weald.sweep.folder import SweepFolder

    profiles: list[Profile] = []
    for folder in folders:
        sweep = SweepFolder.load(folder)
        profiles += map(Profile.of, sweep.completed_runs() if sweep else [RunFolder(folder)])
    try:
        if as_csv:
            print_csv(profiles)
            return
        for profile in profiles:
            show_profile(profile)
        if len(profiles) > 1:
            show_scaling([Size.of(it.folder) for it in profiles])
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        names = " or ".join(map(str, folders))
        raise WealdError(f"The summary or the timers of {names} are damaged: {error!r}.") from None

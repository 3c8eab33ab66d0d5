"""The examples at the end of each command's help."""

import inspect

import typer
from typer.main import get_command_name

EXAMPLES = {
    "": [
        "weald doctor",
        "weald new case cavity mine.yaml",
        "weald run mine.yaml -n 2",
        "weald serve",
    ],
    "run": [
        "weald run cavity.yaml -n 4 --set parameters.Re=1000",
        "weald run wing.yaml -n 256 -o runs/wing --slurm --time 12h",
    ],
    "resume": [
        "weald resume runs/wing --set time.end=40",
        "weald resume runs/wing -n 8 --step 200",
    ],
    "status": ["weald status runs/wing"],
    "stop": ["weald stop runs/wing"],
    "set": ["weald set runs/wing time.end=400 'output.vtk.every={steps: 5}'"],
    "check": ["weald check wing.yaml", "weald check wing.yaml -n 256 --set degree=7"],
    "plugins": ["weald plugins", "weald plugins navier-stokes"],
    "schema": ["weald schema > weald.schema.json"],
    "tune": ["weald tune wing.yaml -n 8 -o best.yaml"],
    "sweep": ["weald sweep cavity.yaml --vary 'degree=[4, 6]' --vary 'ranks=[1, 2]' -o study"],
    "export": ["weald export hdf5-0000000100.h5 wake.vtu --field velocity"],
    "report": ["weald report runs/wing", "weald report runs/on-8 runs/on-64 --csv"],
    "serve": ["weald serve", "weald serve --data /scratch/runs --port 0"],
    "submit": ["weald submit cavity.yaml -n 4 --follow"],
    "new": ["weald new case cavity", "weald new plugin solver my-solver"],
    "new case": ["weald new case cavity mine.yaml"],
    "new plugin": ["weald new plugin preconditioner block-jacobi"],
    "test-plugin": ["weald test-plugin block-jacobi --plugin-path block-jacobi/build"],
    "doctor": ["weald doctor", "weald doctor --image weald.sif --plugin-path block-jacobi/build"],
    "completion": [
        "weald completion bash > ~/.weald.bash      # source it in ~/.bashrc",
        "weald completion zsh > ~/.weald.zsh        # in ~/.zshrc, after compinit",
        "weald completion fish > ~/.config/fish/completions/weald.fish",
    ],
}


def complete_help(app: typer.Typer, prefix: str = "") -> None:
    """Gives each command its examples, and its whole first sentence in the list of commands."""
    for command in app.registered_commands:
        assert command.callback is not None
        name = command.name or get_command_name(command.callback.__name__)
        command.epilog = _epilog(prefix + name)
        command.short_help = (inspect.getdoc(command.callback) or "").partition("\n\n")[0]
    for group in app.registered_groups:
        assert group.typer_instance is not None
        complete_help(group.typer_instance, f"{prefix}{group.name} ")
    app.info.epilog = _epilog(prefix.strip())


def _epilog(command: str) -> str | None:
    # The mark \b keeps the lines of a paragraph apart.
    lines = [f"  {line}" for line in EXAMPLES.get(command, [])]
    return "\n".join(["\b", "Examples:", *lines]) if lines else None

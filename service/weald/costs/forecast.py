"""What `weald check -n` adds to the engine's answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from weald.costs.model import Network, Prediction
from weald.costs.sample import fit_model
from weald.errors import Exit, WealdError

_WASTEFUL, _SOUND = 0.5, 0.7


@dataclass(frozen=True)
class Forecast:
    prediction: Prediction | None
    warning: str | None


def forecast(
    case: Path, overrides: Sequence[str], plugin_paths: Sequence[Path], elements: int, ranks: int
) -> Forecast:
    """A case that cannot be sampled is still valid."""
    try:
        model = fit_model(case, overrides, plugin_paths)
    except WealdError as error:
        if error.code == Exit.STOPPED:
            raise WealdError("The check was stopped.", Exit.STOPPED) from None
        return Forecast(None, f"No time is predicted: {error}")
    prediction = model.predict(elements, ranks, Network())
    if prediction.efficiency >= _WASTEFUL:
        return Forecast(prediction, None)
    return Forecast(
        prediction,
        f"{ranks:,} ranks have too little work, at {elements / ranks:.3g} elements each. Up to "
        f"{model.most_ranks(elements, _SOUND, Network()):,} would be {_SOUND:.0%} efficient.",
    )

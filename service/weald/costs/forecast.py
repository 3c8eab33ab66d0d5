"""What `weald check -n` adds to the engine's answer."""

from dataclasses import asdict, dataclass

from weald.costs.model import Model, Prediction
from weald.costs.network import BETWEEN_NODES, Network, measure_network
from weald.costs.sample import Sampler
from weald.display.wording import count
from weald.errors import Exit, WealdError
from weald.folder.documents import Document
from weald.launch.cores import count_cores

_WASTEFUL, _SOUND = 0.5, 0.7


@dataclass(frozen=True)
class Forecast:
    prediction: Prediction | None
    warning: str | None = None

    def added_to(self, answer: Document) -> Document:
        return answer | {
            "warnings": [*answer["warnings"], *filter(None, [self.warning])],
            "prediction": self.prediction and asdict(self.prediction),
        }

    def lines(self) -> list[str]:
        lines = []
        if it := self.prediction:
            lines.append(
                f"  predicted on {count(it.ranks, 'rank')}: {it.seconds:.2g} s a step or steady "
                f"solve, {it.efficiency:.0%} efficient"
            )
        if it and it.network:
            source = "measured here" if it.network.is_measured else "assumed"
            lines.append(
                f"  messages, {source}: a latency of {it.network.latency * 1e6:.2g} us, and "
                f"{it.network.bandwidth / 1e9:.3g} GB/s"
            )
        return lines + [f"warning: {self.warning}"] * bool(self.warning)


def forecast(sampler: Sampler, ranks: int) -> Forecast:
    """A case that cannot be sampled is still valid."""
    here = (measure_network() if ranks > 1 else None) or BETWEEN_NODES
    try:
        model = sampler.fit(min(ranks, 2), here)
    except WealdError as error:
        if error.code == Exit.STOPPED:
            raise WealdError("The check was stopped.", Exit.STOPPED) from None
        return Forecast(None, f"No time is predicted: {error}")
    elements = sampler.size["elements"]
    prediction = _predict(model, elements, ranks, here)
    if prediction.efficiency >= _WASTEFUL:
        return Forecast(prediction)
    most = 1
    while _predict(model, elements, 2 * most, here).efficiency >= _SOUND:
        most *= 2
    return Forecast(
        prediction,
        f"{ranks:,} ranks have too little work, at {elements / ranks:.3g} elements each. Up to "
        f"{most:,} would be {_SOUND:.0%} efficient.",
    )


def _predict(model: Model, elements: int, ranks: int, here: Network) -> Prediction:
    return model.predict(elements, ranks, here if ranks <= count_cores().total else BETWEEN_NODES)

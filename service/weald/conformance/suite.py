"""The checks in their order. Each returns what it has shown, or raises what is wrong."""

from collections.abc import Callable, Iterator
from functools import cached_property

from weald.catalog import option_rows
from weald.conformance.comparison import expect_close, expect_identical
from weald.conformance.contracts import judge
from weald.conformance.hosts import PORTABLE_KINDS
from weald.conformance.subject import write_flow
from weald.conformance.trials import STEPS, Trial, Trials
from weald.doctor.finding import Finding
from weald.errors import WealdError
from weald.folder.documents import Document

_RANKS = 3
_COLLECTIVE = "Every rank must make the same collective calls, and reduce what all need."
_REGISTER = "Keep what must survive in context.state(), and derive all else in rebuild()."


class NothingToShowError(Exception):
    """The case gives a check no hold."""


class Suite:
    def __init__(self, trials: Trials) -> None:
        self._trials = trials
        self._subject = trials.subject
        self._own_results = [self._subject.choice["name"]] if self._subject.kind == "output" else []

    def findings(self) -> Iterator[Finding]:
        """A check is left out if it could only repeat an earlier failure."""
        yield _found("declaration", self._declaration, "Describe it in describe().")
        yield (alone := _found("one rank", self._one_rank))
        if alone.status == "fail":
            return
        yield (several := _found("several ranks", self._several_ranks, _COLLECTIVE))
        if several.status != "fail":
            remedy = f"Do not assume that a rank has elements. {_COLLECTIVE}"
            yield _found("empty ranks", self._empty_ranks, remedy)
            yield (adapted := _found("adaptation", self._adaptation, _REGISTER))
            if adapted.status != "fail":
                yield _found("restart", self._restart, _REGISTER)
                yield _found("recovery", self._recovery, _REGISTER)
            if self._subject.kind in PORTABLE_KINDS:
                yield _found("3D", self._three_dimensions)
        yield from judge(self._trials.completed)

    def _declaration(self) -> str:
        plugin = self._subject.plugin
        silent = [f'"{row.key}"' for row in option_rows(plugin) if not row.description.strip()]
        if silent or not plugin["summary"].strip():
            raise WealdError(f"Nothing is said of {', '.join(silent) or 'what it does'}.")
        return "it has a summary, and every option a description"

    def _one_rank(self) -> str:
        return f"the run completes, on {self._alone.summary['elements']} elements"

    def _several_ranks(self) -> str:
        self._expect_close(self._alone, self._trials.run("several-ranks", _RANKS))
        return f"{_RANKS} ranks give the result of one"

    def _empty_ranks(self) -> str:
        if self._subject.kind == "balancer":
            one_element: Document = {"mesh.level": 0}
            reference = self._trials.run("one-element", 1, one_element)
            trial = self._trials.run("empty-ranks", _RANKS, one_element)
        else:
            reference = self._alone
            trial = self._trials.run("empty-ranks", 4, {"balancer": "conformance-gaps"})
        self._expect_close(reference, trial)
        if trial.result("conformance-ranks")["fewest"] > 0:
            raise NothingToShowError("No rank could be left without elements.")
        return "ranks without elements change nothing"

    def _adaptation(self) -> str:
        self._expect_close(self._trials.run("adapted-alone", 1, self._adapting), self._adapted)
        changes = self._adapted.events("adapt")
        refined, merged = (sum(it[key] for it in changes) for key in ("refined", "coarsened"))
        if refined == 0:
            raise NothingToShowError("The mesh never changed. Give a case in which it does.")
        return f"{_RANKS} ranks give the result of one, over {refined} splits and {merged} merges"

    def _restart(self) -> str:
        self._expect_steps()
        is_checkpoint = self._subject.kind == "checkpoint"
        changes = self._adapting | self._saving
        if is_checkpoint:  # It need keep no more than its newest.
            changes["time.steps"] = STEPS // 2
        trial = self._trials.run("restart", _RANKS, changes)
        if all(event.get("volatile") for event in trial.events("checkpoint")):
            raise NothingToShowError("A volatile checkpoint ends with its run.")
        self._expect_identical(self._trials.resume(trial, _RANKS, STEPS // 2))
        if is_checkpoint:
            trial = self._trials.run("restart-on-fewer", _RANKS, changes)
        self._expect_close(self._adapted, self._trials.resume(trial, 2, STEPS // 2))
        return f"a resumed run ends as an unbroken one, on {_RANKS} ranks and on 2"

    def _recovery(self) -> str:
        self._expect_steps()
        drill = {"faults": [{"type": "kill", "rank": 1, "step": STEPS - 1}]}
        trial = self._trials.run("recovery", _RANKS, self._adapting | self._saving | drill)
        levels = [event["level"] for event in trial.events("recovery")]
        wanted = self._subject.name if self._subject.kind == "checkpoint" else "disk"
        if levels != [wanted]:
            taken = ", ".join(levels) or "nothing"
            raise WealdError(f"The run went back to {taken}, and not to {wanted}.")
        self._expect_identical(trial)
        return "a run that loses a rank ends as an unbroken one"

    def _three_dimensions(self) -> str:
        subject = self._subject
        case = write_flow(self._trials.scratch / "flow-3d.yaml", subject.kind, subject.choice, 3)
        changes = {"time.steps": 2, "mesh.refine": [{"where": "x + y + z < 0.1", "level": 2}]}
        alone = self._trials.run("3d-alone", 1, changes, case)
        self._expect_close(alone, self._trials.run("3d", _RANKS, changes, case))
        return f"{_RANKS} ranks give the result of one, with curved and hanging faces"

    @cached_property
    def _alone(self) -> Trial:
        return self._trials.run("one-rank", 1)

    @cached_property
    def _adapted(self) -> Trial:
        return self._trials.run("adapted", _RANKS, self._adapting)

    @property
    def _adapting(self) -> Document:
        subject = self._subject
        when = {"passes": 2} if subject.is_steady else {"every": {"steps": 2}}
        if subject.kind == "indicator":
            return {f"adapt.{key}": value for key, value in when.items()}
        rule = {"indicator": "conformance-patchy", "refine_above": 0.6, "coarsen_below": 0.4}
        return {"adapt": when | rule | {"max_level": subject.expanded["mesh"]["level"] + 1}}

    @property
    def _saving(self) -> Document:
        if self._subject.kind == "checkpoint":
            return {}
        return {"checkpoint": [{"type": "disk", "every": {"steps": STEPS // 2}}]}

    def _expect_steps(self) -> None:
        if self._subject.is_steady:
            raise NothingToShowError("A steady case has no steps to go back to.")

    def _expect_close(self, reference: Trial, other: Trial) -> None:
        expect_close(reference, other, self._own_results)

    def _expect_identical(self, trial: Trial) -> None:
        if self._subject.kind == "balancer":  # It may go by timings.
            self._expect_close(self._adapted, trial)
        else:
            expect_identical(self._adapted, trial, self._own_results)


def _found(subject: str, check: Callable[[], str], remedy: str = "") -> Finding:
    try:
        return Finding(subject, "ok", check())
    except NothingToShowError as reason:
        return Finding(subject, "note", f"Not tested. {reason}")
    except WealdError as error:
        return Finding(subject, "fail", str(error), remedy)

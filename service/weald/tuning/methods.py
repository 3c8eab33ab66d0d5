"""The solvers that are worth a trial, and how one takes the place of another in a case."""

import json
from dataclasses import dataclass

from weald.folder.documents import Document

GOALS = ("tolerance", "absolute_tolerance", "max_iterations", "projection")
"""The options that say what a solve is to reach, and not how. A trial leaves them alone."""


@dataclass(frozen=True, eq=False)
class Method:
    name: str
    options: Document
    is_light: bool = False
    """Whether it can pay on a system that Jacobi's method solves in a few iterations."""

    def overrides(self, solve: str, present: Document) -> list[str]:
        """`present` are the options that the solve has now."""
        if not self.options:
            return []
        dropped = {key: None for key in present if key not in (*GOALS, "history", "type")}
        return [
            f"physics.solvers.{solve}.{key}={json.dumps(value)}"
            for key, value in (dropped | self.options).items()
        ]


def _krylov(solver: str, preconditioner: str | Document) -> Document:
    return {"type": solver, "preconditioner": preconditioner}


def _multigrid(**options: str) -> Document:
    return {"type": "multigrid", **options}


OWN = Method("as-given", {}, is_light=True)
JACOBI = Method("cg-jacobi", _krylov("cg", "jacobi"), is_light=True)
METHODS = (
    OWN,
    Method("cg-multigrid", _krylov("cg", "multigrid"), is_light=True),
    JACOBI,
    Method("single-reduction-cg-jacobi", _krylov("single-reduction-cg", "jacobi"), is_light=True),
    Method("cg-chebyshev", _krylov("cg", "chebyshev"), is_light=True),
    Method("single-reduction-cg-multigrid", _krylov("single-reduction-cg", "multigrid")),
    Method("gmres-multigrid", _krylov("gmres", "multigrid")),
    Method("gmres-multigrid-schwarz", _krylov("gmres", _multigrid(smoother="schwarz"))),
    Method("cg-multigrid-hypre", _krylov("cg", _multigrid(coarse="hypre"))),
    Method("cg-multigrid-direct", _krylov("cg", _multigrid(coarse="direct"))),
    Method("gmres-schwarz", _krylov("gmres", "schwarz")),
    Method("gmres-hypre", _krylov("gmres", "hypre")),
    Method("gmres-muelu", _krylov("gmres", "muelu")),
    Method("cg-low-energy", _krylov("cg", "low-energy")),
    Method("deflated-cg-jacobi", _krylov("deflated-cg", "jacobi")),
    Method("cg-bddc", _krylov("cg", "bddc")),
    Method("direct", {"type": "direct"}),
)

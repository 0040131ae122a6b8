"""A CNF and a DRAT proof behind each negative claim of a run."""

from collections.abc import Sequence
from typing import Any

from .... import models
from ....models.errors import counted
from ....models.io.reading import Notify
from ...solvers import require_clauses
from ...solvers.question import Oracle, Question, Reply
from ..running.job import Job, Result
from ..running.supervisor import Progress, run, scratch_folder
from .folders import Staging
from .recording import Recorder
from .rendering import Style

_ENDINGS = ("solved", "impossible", "gave_up", "timeout")  # after which the claims so far stand
_README = "README.txt"

_NOTE = """\
Proofs for a {puzzle} instance, encoded by {encoding}:

{instance}
{claims}

How to check them

Each NAME.drat refutes NAME.cnf. Any DRAT checker will do:

    drat-trim NAME.cnf NAME.drat

or, after `pip install dratify`, in Python:

    from dratify import check_proof, parse_dimacs
    print(check_proof(parse_dimacs(open("NAME.cnf").read()), open("NAME.drat").read()).ok)

What is taken on trust

- That each formula says what the puzzle's rules say. A proof shows only that its clauses have no model.
  Their rules are listed below; `puzzlesat export --format text` shows the clauses of each.
- Clauses that were computed beforehand, such as a table of positions, and clauses that leave out
  redundant answers. The proofs use them and do not derive them.
- That the claims build on one another: a formula may assume that the smaller bounds are refuted.
- Whatever was settled by counting (parity, area, orbits, one slime a move), or by a question that is
  not listed above.
{rules}"""


class _Prover(Recorder):
    """Proves each refuted bound at once, and the last refutation of a run that ends in "impossible"."""

    def __init__(self, job: Job, staging: Staging) -> None:
        super().__init__(job)
        self._staging = staging

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        reply = self.record(question, solver(question))
        if reply.verdict == "unsat" and question.bound is not None:
            self._prove_last(models.load(self.job.puzzle).describe_none_within(question.bound))
        return reply

    def finish(self, status: str) -> None:
        if status != "impossible" or not (last := self.last):
            return
        if self.replies[-1].verdict == "unsat" and last.bound is None and last.formula.only_clauses:
            self._prove_last(f"no answer at all ({last.about})")

    def _prove_last(self, claim: str) -> None:
        from ...solvers.formats.drat import refutation

        question, name = self.last, f"{len(self.replies):04}"
        assert question
        require_clauses(question.formula, "a DRAT proof", instead="no --proof")
        self._staging.add(
            {f"{name}.cnf": self.render_last(Style("dimacs")), f"{name}.drat": refutation(question)},
            claim=claim,
            formula=f"{name}.cnf",
            proof=f"{name}.drat",
            rules=list(question.formula.by_rule()),
        )


def run_with_proofs(job: Job, folder: str, notify: Notify, progress: Progress | None) -> Result:
    with scratch_folder() as scratch:
        staging = Staging(scratch, folder, "proofs", expected=[_README])
        result = run(job, _Prover(job, staging), progress=progress)
        if result.status in _ENDINGS:
            proofs = staging.reload()
            unproved = _unproved(result, proofs)
            staging.add({_README: _note(job, proofs, unproved)})
            staging.publish()
            notify("; ".join([f"wrote {counted(len(proofs), 'proof')} and a note to {folder}", *unproved]))
    return result


def _unproved(result: Result, proofs: Sequence[dict[str, Any]]) -> list[str]:
    """A remark on the run's strongest negative claim, if no proof bears it out."""
    if result.status == "impossible":
        claim, proved = "no answer at all", bool(proofs)
    else:
        claim = models.load(result.puzzle).describe_none_within(result.lower_bound - 1)
        proved = not result.lower_bound or any(proof["claim"] == claim for proof in proofs)
    reason = "it rests on counting, on integers or on several questions together"
    return [] if proved else [f'there is no proof of "{claim}": {reason}']


def _note(job: Job, proofs: Sequence[dict[str, Any]], unproved: Sequence[str]) -> str:
    claims = [f"{proof['formula']} and {proof['proof']}: {proof['claim']}" for proof in proofs]
    rules = dict.fromkeys(rule for proof in proofs for rule in proof["rules"])
    return _NOTE.format(
        puzzle=job.puzzle,
        encoding=job.encoding.name,
        instance=models.load(job.puzzle).write_instance(job.instance),
        claims="\n".join([*claims, *unproved]) or "There are no proofs: the run made no negative claim.",
        rules="".join(["\nThe formulas' rules\n\n" if rules else "", *(f"- {rule}\n" for rule in rules)]),
    )

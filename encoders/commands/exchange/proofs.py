"""`solve --proof`, which writes a CNF and a DRAT proof for each negative claim of a run."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from puzzlesat.encoders.formats.document import ExportOptions
from puzzlesat.encoders.formats.run_record import Recorded
from puzzlesat.encoders.formula.question import Oracle, Question, Reply, Satisfiability
from puzzlesat.encoders.runner.claims import run_audited
from puzzlesat.encoders.runner.events import Ended
from puzzlesat.encoders.runner.job import Job
from puzzlesat.encoders.runner.result import Progress, Result, RunStatus
from puzzlesat.encoders.runner.settings import describe
from puzzlesat.encoders.runner.supervisor import scratch_folder
from puzzlesat.models.support.errors import SolverFailed
from puzzlesat.models.support.messages import Notify, counted, printable

from .recording import Recorder
from .staging import Staged, Staging, is_cut_short

# After these endings the claims made so far are still valid, so their proofs are published.
_NORMAL_ENDINGS = (RunStatus.SOLVED, RunStatus.IMPOSSIBLE, RunStatus.GAVE_UP, RunStatus.TIMEOUT)
_NO_ANSWER = "no answer at all"
_SUBPROBLEM_CONFLICTS = 100_000
_MAX_SUBPROBLEM_INTEGERS = 1_500
_README = "README.txt"

_README_TEXT = """\
Proofs for a {puzzle} instance, encoded by {encoding}:

{instance}
{claims}

How to check them

Each NAME.drat refutes NAME.cnf. Check it with drat-trim:

    drat-trim NAME.cnf NAME.drat

What is taken on trust

- That each formula says what the puzzle's rules say. A proof shows only that its clauses have no model.
  Their rules are listed below; `puzzlesat export --format text` shows the clauses of each.
- Clauses that were computed beforehand, such as a table of positions, and clauses that leave out
  redundant answers. The proofs use them and do not derive them.
- That the lowering of counts, sums, integers and circuits to clauses is right.
- That the claims build on one another: a formula may assume that the smaller bounds are refuted.
- Whatever was settled by counting (parity, area, orbits, one slime a move), or by a question that is
  not listed above.
{rules}"""


class _Proof(NamedTuple):
    """The files of one proof, and what it establishes."""

    staged: Staged
    bound: float | None  # no answer has this size or a better one
    is_final: bool  # whether it alone shows that there is no answer, or no further answer


class _Prover(Recorder[_Proof]):
    """An observer that proves the unsatisfiable questions of a run.

    A refuted bound is proved at once. Any other refutation waits, and is proved only if the run's final claim rests on
    it.
    """

    def __init__(self, staging: Staging) -> None:
        super().__init__()
        self._staging = staging
        self._waiting: list[Recorded] = []
        self._ends_in_a_proof = False
        self.proofs: list[_Proof] = []

    def __call__(self, question: Question, solver: Oracle) -> Reply:
        reply = self.reply_to_encoding(self.record(question, solver(question)))
        if reply.verdict is Satisfiability.UNSAT and self.last:
            self._ends_in_a_proof = question.bound is not None
            if question.bound is None:
                self._waiting.append(self.last)
            else:
                puzzle = self.run.puzzle
                self._prove(self.last, puzzle.describe_bound(puzzle.sizing.bound_after(question.bound)))
        return reply

    def finish(self, ending: Ended) -> None:
        """Prove the waiting refutations on which the run's final claim rests."""
        if self._ends_in_a_proof:
            return
        if ending.status is RunStatus.IMPOSSIBLE and self.last and self._waiting == [self.last]:
            self._prove(self.last, f"{_NO_ANSWER} ({self.last.asked.about})", is_final=True)
            return
        for recorded in self._waiting:
            asked = recorded.asked
            supports_claim = recorded.improving or ending.status in (RunStatus.IMPOSSIBLE, RunStatus.GAVE_UP)
            ends_a_list = recorded is self.last and recorded.improving and asked.enumeration is not None
            # A question with a budget was only a step of a search, so no claim rests on it. The integers and the
            # conflicts are limited, because a SAT solver may never refute the sums that CP-SAT did.
            if supports_claim and asked.budget is None and len(asked.formula.domains) <= _MAX_SUBPROBLEM_INTEGERS:
                self._prove(recorded, f"{asked.about} is unsatisfiable", _SUBPROBLEM_CONFLICTS, ends_a_list)

    def receive(self, observation: _Proof) -> None:
        self._staging.add(observation.staged)
        self.proofs.append(observation)

    def _prove(self, recorded: Recorded, claim: str, budget: int | None = None, is_final: bool = False) -> None:
        """Refute a question again with proof logging, and stage its files, unless the conflict budget runs out."""
        from puzzlesat.encoders.backends.drat import drat_proof

        document = self.document(recorded, ExportOptions("dimacs"))
        question, name = document.question, f"{recorded.number:04}"
        try:
            drat = drat_proof(document.lowering.query(question), question.about, budget)
        except SolverFailed as error:
            raise SolverFailed(f"{self.run.job.claimant or self.run.solver} makes a false claim: {error}") from None
        if drat is not None:
            entry = {"claim": claim, "formula": f"{name}.cnf", "proof": f"{name}.drat", "bound": question.bound}
            rules = list(dict.fromkeys(block.rule.sentence for block in document.lowering.cnf.blocks))
            contents: dict[str, str | bytes] = {f"{name}.cnf": document.content(), f"{name}.drat": drat}
            self.send(_Proof(self._staging.write(contents, entry | {"rules": rules}), question.bound, is_final))


def run_with_proofs(job: Job, folder: str, notify: Notify, progress: Progress | None) -> Result:
    """Run a job, write its proofs and a README to `folder`, and return its result."""
    with scratch_folder() as scratch:
        staging = Staging(scratch, folder, "proofs", job.settings, expected=[_README])
        prover = _Prover(staging)
        result = run_audited(job, prover, notify=notify, progress=progress)
        if result.status in _NORMAL_ENDINGS:
            proofs = staging.questions
            unproved = _unproved_claims(job, result, prover.proofs)
            staging.add(staging.write({_README: _readme_text(job, proofs, unproved)}))
            staging.publish(is_complete=not is_cut_short(result))
            notify("; ".join([f"wrote {counted(len(proofs), 'proof')} and a note to {staging.target}", *unproved]))
    return result


def _unproved_claims(job: Job, result: Result, proofs: Sequence[_Proof]) -> list[str]:
    """Return a remark on the run's strongest negative claim if no single proof covers it, or else an empty list."""
    if result.status is RunStatus.IMPOSSIBLE:
        claim = _NO_ANSWER
        # A built-in encoding says "impossible" only after a bound that covers every answer.
        proved = any(proof.is_final or (proof.bound is not None and not job.encoding.is_users) for proof in proofs)
    elif job.all_answers and result.status is RunStatus.SOLVED:
        claim, proved = "no other answer", any(proof.is_final for proof in proofs)
    else:
        claim = job.puzzle.outline.sized(result.sizing).describe_bound(result.proved_bound)
        ruled_out = result.sizing.ruled_out_by(result.proved_bound)
        proved = not result.has_bound or any(proof.bound == ruled_out for proof in proofs)
    reason = "it rests on counting, on an optimum or on several questions together"
    return [] if proved else [f'there is no proof of "{claim}": {reason}']


def _readme_text(job: Job, proofs: Sequence[Mapping[str, Any]], unproved: Sequence[str]) -> str:
    """Return the README, which lists the claims, how to check them, and what is taken on trust."""
    claims = [f"{proof['formula']} and {proof['proof']}: {printable(proof['claim'])}" for proof in proofs]
    rules = dict.fromkeys(rule for proof in proofs for rule in proof["rules"])
    return _README_TEXT.format(
        puzzle=printable(job.puzzle.name),
        encoding=printable(f"{job.encoding.name} {describe(job.settings)}".strip()),
        instance="".join(f"{printable(line)}\n" for line in job.instance.splitlines()),
        claims="\n".join([*claims, *unproved]) or "There are no proofs: the run made no negative claim.",
        rules="".join(["\nThe formulas' rules\n\n" if rules else "", *(f"- {printable(rule)}\n" for rule in rules)]),
    )

"""The interface through which an encoding has its formulas solved, without knowing who solves them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import isfinite
from typing import TYPE_CHECKING, Any, SupportsFloat

from puzzlesat.encoders.formula.arguments import UncheckedReader
from puzzlesat.encoders.formula.formula import Formula
from puzzlesat.encoders.formula.question import UNNAMED_QUESTION, Draw, Oracle, Question, Satisfiability
from puzzlesat.encoders.formula.tags import invalid_call
from puzzlesat.encoders.formula.variables import Assignment
from puzzlesat.models.sizing import Sizing
from puzzlesat.models.support.errors import GaveUp

if TYPE_CHECKING:
    from puzzlesat.encoders.formula.size_promise import SizePromise
    from puzzlesat.encoders.frontends.translation import Translation

Model = Formula | Any  # Any is a model of cp_model, CPMpy or PySAT, whose own variables then serve as literals.
Pin = Callable[[Any], Iterable[Any]]  # Maps an answer to the literals that hold for it.


class OutOfBudget(GaveUp):
    """A question is still undecided after its budget of conflicts.

    Attributes:
        bound: What the solver proved of the objective: a lower bound, or an upper bound under `maximise`. It is None if
            nothing was proved.
    """

    bound: int | None = None


class Ask:
    """A callable that solves formulas: `ask(formula)` returns an Assignment, or None if there is none.

    An encoding receives one as the second argument of `solve(instance, ask)`. Each call is a *question*, which may go
    to a solver, to an exporter or to a stored result, so the encoding needs no code for any of them. Outside an
    encoding, `connect` returns one. The examples of the methods use this `ask`:

        >>> from puzzlesat import Formula, connect
        >>> ask = connect("minisat22")
        >>> formula = Formula()
        >>> a, b = formula.boolean("a"), formula.boolean("b")
        >>> formula.clause(a, b)
        >>> ask(formula, assume=[-a]).holds(b)
        True

    Attributes:
        bound: The worst size of answer that the user wants (`--bound`), or None.
        lower_bound: The best lower bound that has been proved so far. No answer is smaller than this.
        upper_bound: If the puzzle sets LARGER_IS_BETTER, no answer is larger than this. It is None until one is proved.
        takes_integers: Whether the solver takes integers natively. Any other solver gets them lowered to clauses.
    """

    def __init__(
        self,
        oracle: Oracle,
        bound: Any = None,
        on_proved: Callable[[float], None] = lambda _: None,
        takes_integers: bool = True,
        sizing: Sizing | None = None,
        takes_protos: bool = False,
    ) -> None:
        """Wrap an oracle. Programs call `connect` instead.

        Args:
            oracle: The function that replies to each question.
            bound: The worst size of answer that the user wants, or None.
            on_proved: Called with the new lower or upper bound whenever it tightens.
            takes_integers: Whether the oracle's solver takes integers natively.
            sizing: How the puzzle's sizes compare. Without a puzzle, an objective that is the size decides that.
            takes_protos: Whether the oracle is CP-SAT, under settings that let it solve a CpModel as it was written.
        """
        self.bound = bound
        self.lower_bound: Any = 0  # A bound is an int, unless the puzzle's sizes are fractions.
        self.upper_bound: Any = None
        self.takes_integers = takes_integers
        self._oracle, self._on_proved, self._takes_protos = oracle, on_proved, takes_protos
        self._sizing, self._has_puzzle = sizing or Sizing(), sizing is not None
        self.size_promise: SizePromise | None = None  # The runner checks each answer against it.
        self._translation: Translation | None = None  # The last one is kept, since models often just grow.

    def __repr__(self) -> str:
        proved = self.upper_bound if self._sizing.larger_is_better else self.lower_bound
        return f"<Ask: bound {self.bound}, {self._sizing.bound_name} {proved}>"

    def __call__(
        self,
        formula: Model,
        *,
        assume: Iterable[Any] = (),
        about: str = "",
        bound: float | None = None,
        objective_is_size: bool = False,
        budget: int | None = None,
        branch_on: Sequence[int] = (),
        cubes: Sequence[Sequence[int]] = (),
        tripwires: Mapping[int, int] = {},
        solver: str | None = None,
        relaxes: str = "",
        pin: Pin | None = None,
        draw: Draw | None = None,
        meanings: Mapping[str, str] = {},
    ) -> Assignment | None:
        """Solve a formula, and return a satisfying Assignment, or None if it is proved that there is none.

        If the formula has an objective, the assignment is a proved optimum, unless a time limit or Ctrl-C ends a run
        under `--optimal`. It is then the best one found, and its `optimal` is False. From then on, None for an
        objective means only that no solution was found in time. The hints `branch_on`, `cubes` and `tripwires`
        change how MiniSat or Glucose searches, and never the verdict.

        Args:
            formula: A Formula, a CpModel of OR-Tools, a cpmpy.Model, or PySAT's CNF or WCNF.
            assume: Literals that must hold for this question only.
            about: A few words that name the question in progress lines and exports.
            bound: A promise that, if the result is None, no answer to the puzzle has this size or a better one.
            objective_is_size: A promise that the best objective is the puzzle's best size, and that no answer is worse
                than its objective. The solver's bound and optimum are then the run's, and `--bound` limits the
                objective. It is refused for a WCNF whose weights have fractions.
            budget: The number of conflicts after which the solver stops.
            branch_on: Literals to branch on first, in order.
            cubes: Sets of assumptions to solve one at a time. Together they must cover every solution. They are
                ignored if a rule is left out, since they may then miss solutions.
            tripwires: A dictionary `{variable: literal}`. Each variable marks a dead end and is assumed false, and its
                literal becomes true whenever it does. MiniSat then need not propagate the assumption.
            solver: The name of a solver that suits this question. It is used unless the user chose one.
            relaxes: A rule of the puzzle that the formula does not include yet, for exports to mention.
            pin: A function from an answer to the literals that hold for it. With it, `explain` can name the constraints
                that forbid a right answer.
            draw: A function (assignment, instance, answer) that returns a caption and a picture, as text or SVG, of
                what this question decides. Only an export calls it, with None for a missing assignment or answer.
            meanings: For a CpModel or a cpmpy.Model, what each family of variables means, by its name and legend:
                `{"x[row, column]": "the cell's digit"}`.

        Raises:
            OutOfBudget: The budget ran out before the question was decided.
            GaveUp: The solver stopped undecided at a limit of its own, or no objective is within `--bound`.
            InputError: An argument is mistaken, such as an assumption on a variable of another formula.

        Example:
            >>> formula = Formula()
            >>> x = formula.integer("x", 9)
            >>> formula.equation([(2, x)], 6)
            >>> ask(formula).value(x)
            3
            >>> ask(formula, assume=[formula.has_value(x, 4)]) is None
            True
        """
        if bound is not None and not about:
            about = f"bound {bound}"
        # Another solver needs the model's constraints in the formula, and so does a limit on the objective.
        model = self._prepared(formula, as_written=self._takes_protos and not (solver or objective_is_size))
        question, read = _question(model, assume, about, objective_is_size, solver, pin, draw, meanings)
        question = question._replace(
            bound=None if bound is None else self._size(bound, "the bound"),
            budget=None if budget is None else read.size(budget, "the budget"),
            hints=read.hints(branch_on, cubes, tripwires),
            relaxes=relaxes,
        )
        assignment = self._decide(self._under_promise(question))
        return assignment and read.assignment(assignment)

    def solutions(
        self,
        formula: Model,
        over: Iterable[Any] | None = None,
        *,
        assume: Iterable[Any] = (),
        about: str = "",
        objective_is_size: bool = False,
        solver: str | None = None,
        pin: Pin | None = None,
        draw: Draw | None = None,
        meanings: Mapping[str, str] = {},
    ) -> Iterator[Assignment]:
        """Return an iterator over a formula's solutions or, if it has an objective, over ever better ones.

        When the iterator ends, it is proved that there is no other solution, or no better one. Under `--optimal`, a
        time limit or Ctrl-C may also end a search for better ones, so that the encoding can decode its last solution.
        Nothing that it claims after that counts. The formula is left unchanged, and you may edit it between two
        solutions.

        Args:
            formula: A Formula, a CpModel of OR-Tools, a cpmpy.Model, or PySAT's CNF or WCNF.
            over: The variables on which solutions must differ. The default is all of them.
            assume: Literals that must hold in every solution.
            about: A few words that name the questions in progress lines and exports.
            objective_is_size: A promise that the objective is the size of the answer, as in `ask` itself.
            solver: The name of a solver that suits these questions. It is used unless the user chose one.
            pin: A function from an answer to the literals that hold for it, for `explain`.
            draw: A function that draws each question for an export, as in `ask` itself.
            meanings: What each family of variables means, as in `ask` itself.

        Raises:
            GaveUp: The solver stopped undecided, so the solutions so far may not be all.

        Example:
            >>> formula = Formula()
            >>> x, y = formula.integer("x", 9), formula.integer("y", 9)
            >>> formula.product(x, y, 6)
            >>> sorted(assignment.value(x) for assignment in ask.solutions(formula, over=[x]))
            [1, 2, 3, 6]
        """
        from puzzlesat.encoders.formula.solutions import solutions

        arguments = _reusable(assume), about, objective_is_size, solver, pin, draw, meanings
        model = self._prepared(formula)
        question, read = _question(model, *arguments)
        over = read.all_variables() if over is None else _reusable(over)

        def distinguishing() -> Sequence[int]:
            if over is None:
                return range(1, question.formula.variables + 1)
            return list(dict.fromkeys(read.distinguishing(over)))

        variables = distinguishing()

        def current() -> tuple[Question, Sequence[int]]:
            """Return the question and its distinguishing variables, after any edit to another library's model."""
            nonlocal model, question, read, variables
            if not isinstance(model, Formula):
                earlier, model = model, _translated(formula, model)
                question, read = _question(model, *arguments)
                variables = variables if model is earlier else distinguishing()
            return self._under_promise(question), variables

        return (read.assignment(assignment) for assignment in solutions(current, self._decide))

    def rule_out(self, size: float) -> None:
        """Record a proof that no answer has this size or less, which raises `lower_bound`.

        Use it when the proof takes several questions. For a single question, pass `bound` to `ask`. If the puzzle sets
        LARGER_IS_BETTER, it rules out this size or more, and lowers `upper_bound`. If it sets WHOLE_SIZES = False, the
        bound becomes this size itself.

        Args:
            size: The worst size that has been proved impossible.

        Example:
            >>> ask.rule_out(4)
            >>> ask.lower_bound
            5
        """
        sizing = self._sizing
        bound = sizing.bound_after(self._size(size, "the size to rule out"))
        if sizing.is_better(sizing.joined(self.lower_bound, self.upper_bound), bound):
            self.lower_bound, self.upper_bound = sizing.split(bound)
            self._on_proved(bound)

    def beside(self, search: Callable[["Ask"], Iterator[None]]) -> Iterator[None]:
        """Set up a search for bounds, to run beside the encoding's search for answers.

        Args:
            search: A generator function that takes an Ask, and yields after each step of its search.

        Returns:
            An iterator, each `next` of which runs one step. If the run has a spare worker, that worker runs the whole
                search in parallel instead, and the iterator is empty.

        Example:
            >>> def refute(ask):
            ...     formula = Formula()
            ...     size = formula.integer("size", range(3, 9))
            ...     for bound in range(3):
            ...         ask(formula, assume=[formula.is_between([(1, size)], high=bound)], bound=bound)
            ...         yield
            >>> [ask.lower_bound for _ in ask.beside(refute)]
            [1, 2, 3]
        """
        return search(self)

    def _prepared(self, model: Model, as_written: bool = False) -> "Formula | Translation":
        """Return a Formula as it is, and any other model as its translation, which is kept for the next question."""
        if isinstance(model, Formula):
            return model
        earlier, self._translation = self._translation, None  # An error may leave a translation half updated.
        self._translation = _translated(model, earlier, as_written)
        self._translation.clear_values()
        return self._translation

    def _size(self, size: Any, meaning: str) -> float:
        """Return an argument as a size of the kind that the puzzle has, or raise InvalidCall."""
        if type(size) is int:
            return size
        if self._sizing.is_whole:
            from puzzlesat.encoders.formula.value_checks import whole

            return whole(size, meaning)
        if isinstance(size, bool) or not isinstance(size, SupportsFloat) or not isfinite(size):
            raise invalid_call(f"{meaning} must be a finite number, not {size!r}")
        return float(size)

    def _under_promise(self, question: Question) -> Question:
        """Return the question with `--bound` applied to its objective, if that is promised to be the size."""
        if not question.objective_is_size:
            return question
        if not self._has_puzzle and (sizing := Sizing(question.formula.sense < 0)) != self._sizing:
            self._sizing, self.size_promise = sizing, None
        if self.size_promise is None:
            from puzzlesat.encoders.formula.size_promise import SizePromise

            self.size_promise = SizePromise(self._sizing, self.bound, self.rule_out)
        return self.size_promise.with_limit(question)

    def _decide(self, question: Question) -> Assignment | None:
        """Put a question to the oracle, record any bound that it proves, and return the assignment or None."""
        promise = self.size_promise if question.objective_is_size else None
        question = promise.with_bound(question) if promise else question
        reply = self._oracle(question)
        if reply.verdict is Satisfiability.UNSAT and question.bound is not None:
            self.rule_out(question.bound)
        if promise:
            promise.record(question, reply)
        if reply.verdict is Satisfiability.UNKNOWN:
            if question.budget is None:
                raise GaveUp(f"the solver stopped at a limit of its own, without deciding {question.about}")
            undecided = OutOfBudget(f"{question.about} was not decided in {question.budget:,} conflicts")
            undecided.bound = None if reply.least is None else question.formula.sense * reply.least
            raise undecided
        return reply.assignment


def _translated(model: Any, earlier: "Translation | None", as_written: bool = False) -> "Translation":
    from puzzlesat.encoders.frontends.languages import translated

    return translated(model, earlier, as_written)


def _question(
    model: "Formula | Translation",
    assume: Iterable[Any],
    about: str,
    objective_is_size: bool,
    solver: str | None,
    pin: Pin | None,
    draw: Draw | None,
    meanings: Mapping[str, str],
) -> tuple[Question, UncheckedReader]:
    """Return the question about a model, and the reader that turns the model's variables into numbers."""
    _require_function(pin, "pin must be a function from an answer to literals")
    _require_function(draw, "draw must be a function (assignment, instance, answer)")
    formula, read = (model, model._read) if isinstance(model, Formula) else (model.formula, model)
    if meanings:
        from puzzlesat.encoders.formula.legends import describe_families

        describe_families(formula, meanings)
    question = Question(
        formula,
        assume=read.assumptions(() if assume is None else assume),
        about=str(about or UNNAMED_QUESTION),
        objective_is_size=bool(objective_is_size),
        solver=solver,
        pin=None if pin is None else lambda answer: read.literals(pin(answer)),
        draw=None if draw is None else lambda found, *run: draw(found and read.assignment(found), *run),
    )
    if isinstance(model, Formula):
        return question, read
    if objective_is_size and model.objective_scale != 1:
        raise invalid_call("objective_is_size needs whole weights, but this WCNF has fractions")
    return question._replace(hints=read.hints((), (), {}), own_proto=model.own_proto()), read


def _require_function(argument: object, requirement: str) -> None:
    if not (argument is None or callable(argument)):
        raise invalid_call(f"{requirement}, not {type(argument).__name__}")


def _reusable(collection: Iterable[Any]) -> Iterable[Any]:
    """Return an iterator's items as a list, since they are read again if the model is edited."""
    return list(collection) if isinstance(collection, Iterator) else collection

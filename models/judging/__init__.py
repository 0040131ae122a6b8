"""Verdicts on answers and on tests, plain and as contest systems want them."""

from .answers import ANSWER_LIMIT, Judgement, Verdict, check, read_answer, verdict_on

__all__ = ["ANSWER_LIMIT", "Judgement", "Verdict", "check", "read_answer", "verdict_on"]

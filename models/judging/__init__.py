"""Verdicts on answers and on tests, plain and as contest systems want them."""

from .answers import ANSWER_LIMIT, Status, Verdict, check, read_answer

__all__ = ["ANSWER_LIMIT", "Status", "Verdict", "check", "read_answer"]

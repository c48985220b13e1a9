"""When to give up on a model, and what to tell the user."""

from collections import Counter

from code2text.errors import Code2TextError, InputError, ServiceError
from code2text.llm.request import Failure

PATIENCE = 20
"""Failed calls before a run may stop early."""

OUTAGES = {
    Failure.UNREACHABLE: "the server cannot be reached; check llm.url and that it is up",
    Failure.OVERLOADED: "the server keeps answering 429 or 503; try later or lower llm.concurrency",
    Failure.SERVER_ERROR: "the server answers with 5xx errors; see its logs",
    Failure.TIMEOUT: "no answer came in time; raise llm.timeout or lower llm.concurrency",
}
_MISFITS = {
    Failure.TOO_LONG: "the prompt and llm.max_tokens do not fit in the model's context; lower "
    "llm.max_tokens, generation.items_per_call or generation.examples, or serve a longer context",
    Failure.SCHEMA_REFUSED: "the server refuses response_format; set llm.structured_output: false",
    Failure.REFUSED: "the server refuses the request (4xx); check llm.extra_body and its logs",
    Failure.CUT: "the answer was cut before its end; raise llm.max_tokens or ask for fewer texts "
    "per call, and if the model loops, disable whitespace in the server's JSON grammar",
    Failure.EMPTY: "the answer is empty; check the model's chat template and reasoning options",
    Failure.MALFORMED: "the answer is not a list of texts; use a server that enforces "
    "response_format, or a larger model",
    Failure.MISCOUNTED: "the answer has the wrong number of texts; ask for fewer per call",
}


class Health:
    """Counts the calls that ended, after their retries."""

    def __init__(self, model: str) -> None:
        self.answered = 0
        self.failures: Counter[Failure] = Counter()
        self._model = model
        self._outages_in_a_row = 0

    def record(self, failure: Failure | None) -> None:
        if failure is None:
            self.answered += 1
            self._outages_in_a_row = 0
            return
        self.failures[failure] += 1
        self._outages_in_a_row += failure in OUTAGES
        # These two are never about one prompt. Going on would turn an outage into a shortfall.
        if failure in (Failure.UNREACHABLE, Failure.OVERLOADED):
            raise self._error(failure)
        if failure in OUTAGES and self._outages_in_a_row >= PATIENCE:
            raise self._error(failure)
        if self.failures.total() >= PATIENCE:
            self.check()

    def check(self) -> None:
        """Raise if most calls have failed."""
        if self.failures.total() > self.answered:
            raise self._error(self.failures.most_common(1)[0][0])

    def _error(self, cause: Failure) -> Code2TextError:
        failed = self.failures.total()
        kind = ServiceError if cause in OUTAGES else InputError
        return kind(
            f"{failed} of {failed + self.answered} calls to {self._model} failed: {explain(cause)}"
        )


def explain(failure: Failure) -> str:
    return (OUTAGES | _MISFITS)[failure]

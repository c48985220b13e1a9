"""How many calls a server takes at once: halved when it says stop, then raised step by step."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class AdaptiveLimit:
    def __init__(self, ceiling: int) -> None:
        self.limit = float(ceiling)
        self._ceiling = ceiling
        self._in_flight = 0
        self._cuts = 0
        self._waiting: deque[asyncio.Future[None]] = deque()

    @asynccontextmanager
    async def slot(self) -> AsyncIterator[int]:
        """Yields the ticket that `overloaded` takes."""
        while self._in_flight >= int(self.limit):
            self._waiting.append(turn := asyncio.get_running_loop().create_future())
            await turn
        self._in_flight += 1
        try:
            yield self._cuts
        finally:
            self._in_flight -= 1
            free = int(self.limit) - self._in_flight
            while free > 0 and self._waiting:
                if not (turn := self._waiting.popleft()).done():
                    turn.set_result(None)
                    free -= 1

    def overloaded(self, ticket: int) -> None:
        # The refusals of one burst are one signal: calls sent before the last cut don't count.
        if ticket == self._cuts:
            self._cuts += 1
            self.limit = max(1.0, min(self.limit, self._in_flight) / 2)

    def succeeded(self) -> None:
        # A tenth more per wave: answers take seconds, so one more slot per wave would take hours.
        self.limit = min(self._ceiling, self.limit + max(0.1, 1 / self.limit))

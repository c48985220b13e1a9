"""Many coroutines, one blocking function that is cheaper in bulk."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """Runs `work` in a thread on whatever was submitted while it was busy, up to `capacity`."""

    def __init__(
        self, work: Callable[[list[Item]], Sequence[Result]], capacity: float = float("inf")
    ) -> None:
        self._work = work
        self._capacity = capacity
        self._thread = ThreadPoolExecutor(1)  # its own, so that it never queues behind other work
        self._waiting: deque[tuple[Item, int, asyncio.Future[Result]]] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def submit(self, item: Item, size: int = 1) -> Result:
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._waiting.append((item, size, result))
        if self._worker is None or self._worker.done():
            self._worker = asyncio.create_task(self._drain())
        return await result

    async def finish(self, *, drop_waiting: bool) -> None:
        """Wait for the thread, which cannot be interrupted."""
        if drop_waiting:
            self._waiting.clear()
        if self._worker is not None:
            await self._worker

    async def _drain(self) -> None:
        while self._waiting:
            items: list[Item] = []
            futures, load = [], 0
            while self._waiting and (not items or load + self._waiting[0][1] <= self._capacity):
                item, size, future = self._waiting.popleft()
                items.append(item)
                futures.append(future)
                load += size
            try:
                results = await asyncio.wrap_future(self._thread.submit(self._work, items))
            except Exception as error:
                for future in futures:
                    if not future.done():
                        future.set_exception(error)
            else:
                for future, result in zip(futures, results, strict=True):
                    if not future.done():
                        future.set_result(result)

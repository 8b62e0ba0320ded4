"""Detection of unseeded random draws, and replacement of the system's entropy by a fixed seed."""

import os
import random
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from types import BuiltinMethodType, CodeType, MethodType
from typing import Any, NamedTuple

from .author_code import AuthorCodeMonitor
from .callers import find_author_call, is_author_frame, iterate_frames
from .importing import when_imported
from .patching import observe_function

# Standard modules that pass the system's entropy on to their caller.
ENTROPY_MODULES = {"random", "secrets", "uuid"}
STATE_METHODS = {"seed", "getstate", "setstate", "get_state", "set_state"}


class Draw(NamedTuple):
    # The execute request, and the line of its top-level statement that was running.
    request_id: str
    statement_line: int
    # The innermost line of the author's code: in the cell of a request, or else in a file.
    source_request_id: str | None
    filename: str
    line: int


@dataclass
class GlobalGenerator:
    instance: Any
    # Returns a value that changes with each draw.
    read_state: Callable[[], object]
    last_state: object = None
    is_seeded: bool = False


class _SeedEntropy(int):
    """Entropy for NumPy. `RandomState(1)` requests some too, and discards it in the same call."""

    on_release: Callable[[], object]

    def __del__(self) -> None:
        self.on_release()

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


class EntropyLog:
    def __init__(self, monitor: AuthorCodeMonitor) -> None:
        self.monitor = monitor
        # The number of entropy reads at each location.
        self.draws: dict[Draw, int] = {}
        self._generators: list[GlobalGenerator] = []
        self._statement = Draw("", 0, None, "", 0)
        self._request_ids: dict[str, str] = {}
        # If set, the author's code gets its entropy from this generator.
        self._substitute: random.Random | None = None
        self._is_recording = True
        self._urandom = os.urandom

    def start(self, shell: Any) -> None:
        self.monitor.statement_observers.append(self._begin_statement)
        self.monitor.call_observers.append(self._check_call)
        shell.events.register("post_run_cell", lambda _: self.check_global_generators())
        module: Any = random
        os.urandom = module._urandom = self._read_bytes
        original_seed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if a is None and not isinstance(generator, random.SystemRandom):
                a = self._read_bytes(32)
            original_seed(generator, a, version)

        module.Random.seed, module.seed = seed, MethodType(seed, module._inst)
        self._add_generator(module, module._inst, random.getstate)
        when_imported("numpy.random", self._observe_numpy)

    def _observe_numpy(self, module: Any) -> None:
        def read_state() -> object:
            state = module.get_state(legacy=False)
            key = state["state"].get("key")
            return repr(state) if key is None else (key.tobytes(), state["state"]["pos"])

        module.bit_generator.randbits = self._read_seed
        self._add_generator(module, module.mtrand._rand, read_state)

    def _add_generator(
        self, module: Any, instance: object, read_state: Callable[[], object]
    ) -> None:
        generator = GlobalGenerator(instance, read_state, read_state())
        self._generators.append(generator)

        def record_seeding(*arguments: object, **options: object) -> None:
            if self._is_recording and find_author_call():
                self.check_global_generators()
                values = (*arguments, *options.values())
                generator.is_seeded = any(value is not None for value in values)

        observe_function(module, "seed", record_seeding)

    def _begin_statement(self, code: CodeType) -> None:
        self.check_global_generators()
        request_id = self._request_ids[code.co_filename] = self.monitor.request_id
        line = min((line for _, _, line in code.co_lines() if line), default=1)
        self._statement = Draw(request_id, line, request_id, code.co_filename, line)

    def check_global_generators(self) -> None:
        """Record a draw for the current statement if it advanced an unseeded global generator."""
        for generator in self._generators:
            if not generator.is_seeded:
                previous, generator.last_state = generator.last_state, generator.read_state()
                if previous != generator.last_state and not any(
                    draw[:2] == self._statement[:2] for draw in self.list_draws()
                ):
                    self.draws[self._statement] = int(self._is_recording)

    def _check_call(self, _: CodeType, callee: Any, argument: object) -> bool:
        """Record the exact line where the author calls an unseeded global generator directly."""
        # Monitoring reports other bound methods as a function and its first argument.
        owner = callee.__self__ if type(callee) is BuiltinMethodType else argument
        for generator in self._generators:
            is_unseeded = owner is generator.instance and not generator.is_seeded
            if is_unseeded and getattr(callee, "__name__", "") not in STATE_METHODS:
                self._record_draw()
        return False

    def _record_draw(self) -> Draw:
        frame = next(filter(is_author_frame, iterate_frames()))
        filename = frame.f_code.co_filename
        draw = self._statement
        if not filename.startswith("<"):
            draw = Draw(*draw[:2], self._request_ids.get(filename), filename, frame.f_lineno)
        self.draws[draw] = self.draws.get(draw, 0) + self._is_recording
        return draw

    def _read_bytes(self, size: int, /) -> bytes:
        call = find_author_call()
        if call and call.packages <= ENTROPY_MODULES:
            self._record_draw()
            if self._substitute:
                return self._substitute.randbytes(size)
        return self._urandom(size)

    def _read_seed(self, bit_count: int) -> int:
        if not find_author_call():
            return int.from_bytes(self._urandom(bit_count // 8), "big")
        read_bytes = self._substitute.randbytes if self._substitute else self._urandom
        entropy = _SeedEntropy.from_bytes(read_bytes(bit_count // 8), "big")
        draw, was_recording = self._record_draw(), self._is_recording
        caller = sys._getframe(1)
        call_site = (id(caller), caller.f_code, caller.f_lasti)

        def retract_draw() -> None:
            # Above this frame are `__del__` and the code that released the entropy.
            frame = sys._getframe(1).f_back
            if frame and (id(frame), frame.f_code, frame.f_lasti) == call_site:
                self.draws[draw] -= was_recording

        entropy.on_release = retract_draw
        return entropy

    def substitute_entropy(self, seed: object) -> None:
        """Derive all later entropy, and each unseeded global generator's state, from `seed`."""
        self._substitute = random.Random(repr(seed))
        for generator in self._generators:
            if not generator.is_seeded:
                generator.instance.seed(self._substitute.getrandbits(32))
                generator.last_state = generator.read_state()

    @contextmanager
    def replay_entropy(self, seed: int) -> Iterator[None]:
        """Give the block the same entropy as any other block with this `seed`."""
        previous, self._substitute = self._substitute, random.Random(seed)
        try:
            yield
        finally:
            self._substitute = previous

    @contextmanager
    def suspend_recording(self) -> Iterator[None]:
        """Record no draws in the block, and undo its use of unseeded global generators."""
        self.check_global_generators()
        unseeded = [generator.instance for generator in self._generators if not generator.is_seeded]
        states = [instance.__getstate__() for instance in unseeded]
        previous, self._is_recording = (self._is_recording, self._substitute), False
        try:
            yield
        finally:
            for instance, state in zip(unseeded, states, strict=True):
                instance.__setstate__(state)
            for generator in self._generators:
                generator.last_state = generator.read_state()
            self._is_recording, self._substitute = previous

    def create_seed(self) -> int:
        read_bytes = self._substitute.randbytes if self._substitute else self._urandom
        return int.from_bytes(read_bytes(16), "big")

    def list_draws(self) -> list[Draw]:
        return [draw for draw, count in self.draws.items() if count]

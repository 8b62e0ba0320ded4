"""What an `ipywidgets.interactive` shows for every setting of its controls."""

import io
import json
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from functools import wraps
from itertools import product
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from IPython.core.displaypub import DisplayPublisher
from IPython.core.getipython import get_ipython
from IPython.display import display
from IPython.utils.capture import capture_output
from jupyter_client.jsonutil import json_default

from ..markup import FRAMES_MIME
from .controls import MAX_FRAMES, Control, coarsen, control_of, set_widgets
from .entropy import EntropyLog
from .inputs import InputLog
from .parallel import ForkPool
from .patching import replace_attribute
from .snapshots import Change, Snapshot, StateError
from .state_access import FILE

Outputs = list[dict[str, Any]]


class _Stream(io.TextIOBase):
    def __init__(self, outputs: Outputs, name: str) -> None:
        self.outputs, self.name = outputs, name

    def write(self, text: str) -> int:
        self.outputs.append({"output_type": "stream", "name": self.name, "text": text})
        return len(text)


class _Publisher(DisplayPublisher):
    outputs: Outputs

    def publish(self, data: Any, metadata: Any = None, *_: Any, **__: Any) -> None:
        self.outputs.append(
            {"output_type": "display_data", "data": data, "metadata": metadata or {}}
        )

    def clear_output(self, wait: bool = False) -> None:
        self.outputs.clear()


def _frame(widget: Any, arguments: dict[str, Any]) -> str:
    """The outputs of one call, as JSON."""
    from ipywidgets.widgets.interaction import show_inline_matplotlib_plots

    shell: Any = get_ipython()
    outputs: Outputs = []
    usual, shell.display_pub = shell.display_pub, _Publisher()
    shell.display_pub.outputs = outputs
    with (
        redirect_stdout(_Stream(outputs, "stdout")),
        redirect_stderr(_Stream(outputs, "stderr")),
        # Python gives a warning only once, unless this makes it forget.
        warnings.catch_warnings(),
    ):
        try:
            result = widget.f(**arguments)
            show_inline_matplotlib_plots()
            if widget.auto_display and result is not None:
                display(result)
        except Exception as error:
            show_inline_matplotlib_plots()
            outputs[:] = [
                {"output_type": "error", "ename": type(error).__name__, "evalue": str(error)}
            ]
        finally:
            shell.display_pub = usual
    return json.dumps(outputs, default=json_default)


@dataclass
class CallHistory:
    # The source of the entropy in every call of one widget's function.
    seed: int
    # What each call that ipywidgets made has changed, oldest first.
    changes: list[list[Change]] = field(default_factory=list)


class FrameRenderer:
    """Calls a widget's function for each frame, from the state before ipywidgets called it."""

    def __init__(self, inputs: InputLog, entropy: EntropyLog) -> None:
        self.inputs, self.entropy, self.pool = inputs, entropy, ForkPool(inputs)
        self.histories: WeakKeyDictionary[Any, CallHistory] = WeakKeyDictionary()
        self.is_setting_widgets = False

    def install(self, module: Any) -> None:
        """Record what each call changes. `module` is `ipywidgets.widgets.interaction`."""
        original_update = module.interactive.update

        @wraps(original_update)
        def update(widget: Any, *arguments: object) -> None:
            if self.is_setting_widgets:
                return
            # It would show these itself, which is not a change that the function makes.
            module.show_inline_matplotlib_plots()
            history = self._get_history(widget)
            with self._track_state(widget) as snapshot, self.entropy.replay_entropy(history.seed):
                original_update(widget, *arguments)
            with self.inputs.unwatched():
                history.changes.append(snapshot.list_changes())

        module.interactive.update = update

    def _get_history(self, widget: Any) -> CallHistory:
        if widget not in self.histories:
            self.histories[widget] = CallHistory(self.entropy.create_seed())
        return self.histories[widget]

    @contextmanager
    def _track_state(self, widget: Any) -> Iterator[Snapshot]:
        """Take a snapshot, to which each file is added before the block first modifies it."""
        saved_paths = set()

        def save_file(path: Path | None) -> None:
            for member in (path, *path.rglob("*")) if path else ():
                if member not in saved_paths:
                    saved_paths.add(member)
                    snapshot.add_entry(member.name, member, FILE)

        roots = [(getattr(widget.f, "__name__", "function"), widget.f)]
        roots += [(control._kwarg, control) for control in widget.kwargs_widgets]
        with self.inputs.unwatched():
            snapshot = Snapshot(roots, excluded=[widget, widget.out])
        self.inputs.change_observers.append(save_file)
        try:
            yield snapshot
        finally:
            self.inputs.change_observers.remove(save_file)

    def bundle(self, widget: Any) -> dict[str, Any]:
        """Frames are listed with the last control changing fastest, and each is kept once."""
        controls = [control_of(each) for each in widget.kwargs_widgets]
        if not coarsen(controls):
            fewest = math.prod(each.count for each in controls)
            return {FRAMES_MIME: {"too_many": fewest, "limit": MAX_FRAMES}}
        settings = list(product(*(each.places for each in controls)))
        start = settings.index(tuple(each.start for each in controls))
        try:
            with self._undo_calls(widget):
                texts = self._render_frames(widget, controls, settings)
        except StateError as error:
            return {FRAMES_MIME: {"unrestorable": error.args}}
        numbers = {text: index for index, text in enumerate(dict.fromkeys([texts[start], *texts]))}
        content = {
            "controls": [_described(each) for each in controls if each.kind != "fixed"],
            "frames": [json.loads(text) for text in numbers],
            "order": [numbers[text] for text in texts],
            "limit": MAX_FRAMES,
        }
        return {FRAMES_MIME: content}

    @contextmanager
    def _undo_calls(self, widget: Any) -> Iterator[None]:
        """Run the block without the changes that earlier calls of the function made."""
        from ipywidgets.widgets.interaction import show_inline_matplotlib_plots

        # An open figure would otherwise appear in whichever frame each process renders first.
        show_inline_matplotlib_plots()
        replaced = []
        # The widgets' messages would describe states that no page shows.
        with (
            self.entropy.suspend_recording(),
            replace_attribute(type(widget.comm), "publish_msg", lambda *_, **__: None),
        ):
            try:
                with self.inputs.unwatched():
                    for changes in reversed(self._get_history(widget).changes):
                        reversals = list(filter(None, map(Change.compute_reversal, changes)))
                        replaced += [entry.reread() for entry in reversals]
                        for entry in reversals:
                            entry.restore()
                yield
            finally:
                with self.inputs.unwatched():
                    for entry in reversed(replaced):
                        entry.restore()

    def _render_frames(
        self, widget: Any, controls: list[Control], settings: list[tuple[float, ...]]
    ) -> list[str]:
        seed = self._get_history(widget).seed

        def restore_state() -> None:
            with self.inputs.unwatched():
                snapshot.restore()

        def render_frame(index: int) -> str:
            positions = zip(controls, settings[index], strict=True)
            arguments = {control.name: control.at(position)[0] for control, position in positions}
            try:
                with self.entropy.replay_entropy(seed):
                    with replace_attribute(self, "is_setting_widgets", True), capture_output():
                        set_widgets(controls, settings[index])
                    return _frame(widget, arguments)
            finally:
                restore_state()

        with self._track_state(widget) as snapshot:
            if snapshot.opaque_iterators:
                raise StateError(*snapshot.opaque_iterators[0])
            # Forked processes would share an open file's position, or a database connection.
            texts = None
            if not snapshot.holds_file_descriptors:
                texts = self.pool.map(render_frame, len(settings), restore_state)
            return texts or list(map(render_frame, range(len(settings))))


def _described(control: Control) -> dict[str, Any]:
    return {
        "label": control.label,
        "kind": control.kind,
        "values": [control.at(place)[1] for place in control.places],
        "start": control.places.index(control.start),
        "asked": control.size if control.stride > 1 else None,
    }

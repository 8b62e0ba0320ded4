"""Which earlier statements run before a cell, and whether a browser can run it.

Every earlier statement runs, unless it provably only draws, shows, or sets a variable that goes
unused. One that the browser cannot run blocks all that it may have changed. Statements, not cells,
are the unit: a cell that makes an update and plots it with matplotlib still supplies the update.
"""

import ast
import builtins
import re
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from importlib import import_module

from .effects import Effects, Judge, Sort
from .limits import DRAWING, FILES, NEWER, Local, module_obstacle, use_obstacle
from .statements import IPYTHON, Chain, Statement, chain_of, statements_of

# State that belongs to no variable: a library's options, and the two global generators.
SETTINGS, GENERATORS = "<settings>", ("<random>", "<numpy.random>")
BUILT_IN = {*dir(builtins), "display"}
# Built-in names that `from pylab import *` and the like replace.
OFTEN_REPLACED = {"abs", "all", "any", "divmod", "max", "min", "pow", "round", "sum"}
SETTER = re.compile(r".*\.(set_\w+|set[a-z]+|\w*filter\w*|getcontext|use|chdir|path\.\w+|rc\w*)")
GLOBAL_RANDOM = re.compile(r"((?:numpy\.)?random)\.(?!default_rng)[a-z]")
# Modules that are loaded anyway, so their names can be looked up.
KNOWN_STARS = {"lecture5", "math", "numpy"}
READS_ANY_NAME = {"eval", "exec", "globals", "locals", "vars"}


@dataclass(eq=False)
class Step:
    order: int
    cell: int
    statement: Statement
    needs: list[Step] = field(default_factory=list)
    # What the browser lacks for this statement or for one that it needs.
    obstacle: str = ""
    # Names that it reads and that nothing above defines.
    missing: set[str] = field(default_factory=set)
    # Whether it, or a statement whose variables it reads, can only fail.
    is_broken: bool = False
    draws: bool = False
    # The names that it reads, through functions too, and those that it may change in place.
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # The earlier step that it inherits its `obstacle` from, if it has none of its own.
    blocked_by: Step | None = None
    # Whether it may act on something that is no variable: an option, a generator, a file.
    has_wide_effect: bool = False


@dataclass(frozen=True)
class _Value:
    sort: Sort = Sort.UNKNOWN
    imported_as: str = ""
    # Definitions that using it may run, which look their names up only then.
    functions: frozenset[Statement] = frozenset()


class Flow:
    def __init__(self, local: Local) -> None:
        self.local, self.count = local, 0
        # The last statement to bind or change each name.
        self.writers: dict[str, Step] = {}
        self.values: dict[str, _Value] = {}
        # Names that may share an object, as a figure does with its data source.
        self.groups: dict[str, frozenset[str]] = {}
        # The last statement that runs whether or not it seems needed. It needs the one before.
        self.last_act: Step | None = None
        self.stars: tuple[str, ...] = ()
        # Set once a statement that the browser cannot run may have defined any name.
        self.unknown_names: Step | None = None

    def fork(self) -> Flow:
        other = copy(self)
        other.writers, other.values = dict(self.writers), dict(self.values)
        other.groups = dict(self.groups)
        return other

    def add_cell(self, cell: int, source: str, *, fails: bool = False) -> list[Step]:
        """A cell that `fails` stops part way, at a place that only running all of it shows."""
        steps: list[Step] = []
        for statement in statements_of(source):
            doubt = next((step.obstacle for step in steps if step.obstacle), "") if fails else ""
            steps.append(self._add(Step(self.count, cell, statement, obstacle=doubt), fails))
            self.count += 1
        return steps

    def _value(self, name: str) -> _Value:
        return self.values.get(name, _UNKNOWN)

    def _add(self, step: Step, must_run: bool) -> Step:
        statement = step.statement
        parts, step.reads = self._with_functions(statement)
        is_magic = IPYTHON in statement.reads
        if (step.reads & READS_ANY_NAME) - self.values.keys():
            step.reads |= self.values.keys()
        imported = {name: _Value(Sort.FROZEN, full) for name, full in statement.imports}
        self.values |= imported
        for module in KNOWN_STARS.intersection(_list_stars(statement)):
            # The import replaces these variables.
            for name in _list_exports(module) & self.values.keys():
                del self.values[name]
        uses = {full for part in parts for chain in part.chains for full in self._resolve(chain)}
        generators = {f"<{match[1]}>" for use in uses if (match := GLOBAL_RANDOM.match(use))}
        effects = self._effects(step)
        state = {SETTINGS} | (set() if _is_seeding(statement) else generators)
        step.needs = [self.writers[it] for it in sorted(step.reads | state) if it in self.writers]
        self._find_missing(step)
        fails = statement.node is None or (step.missing and KNOWN_STARS.issuperset(self.stars))
        step.is_broken = bool(fails) or any(it.is_broken for it in step.needs)
        step.obstacle = step.obstacle or self._obstacle(step, uses)
        if effects.gives is Sort.DRAWING and not step.obstacle:
            # A later cell can show a figure that the browser draws, so a change to it counts.
            effects.gives = Sort.UNKNOWN
        step.draws = statement.imports_bokeh or any(map(DRAWING.match, uses))
        if effects.acts and not is_magic:
            step.changes = self._reachable(step.reads) | {
                it for part in parts for it in part.changes
            }
            step.changes |= generators | ({SETTINGS} if self._sets_options(step, uses) else set())
            step.changes -= {it for it in step.changes if self._value(it).imported_as}
        is_for_its_effect = effects.acts and not isinstance(statement.node, ast.Assign | ast.Assert)
        sets_options = any(map(SETTER.fullmatch, uses)) or any(
            self._value(it).imported_as for it in statement.changes
        )
        step.has_wide_effect = bool(generators) or is_for_its_effect or sets_options
        stars = _list_stars(statement)
        if step.obstacle:
            self._block(step, stars, may_draw_numbers=effects.acts and not is_magic)
        else:
            self.stars += stars
            step.needs += [self.last_act] if self.last_act else []
            is_import = bool(statement.modules) and not statement.imports_bokeh
            # One that could only fail runs when a later statement needs it, and not otherwise.
            can_run = not (step.is_broken or step.missing)
            # Dropping the last reference to a file or a generator closes it.
            replaced = statement.binds & self.values.keys()
            releases = any(self.values[name].sort is Sort.UNKNOWN for name in replaced)
            if must_run or (can_run and (effects.acts or is_import or releases)):
                self.last_act = step
        self._bind(step, parts, effects, imported)
        return step

    def _effects(self, step: Step) -> Effects:
        def sort_of(name: str) -> Sort | None:
            return self.values[name].sort if name in self.values else None

        return Judge(sort_of, self._resolve).effects(step.statement.node, step.reads)

    def _with_functions(self, statement: Statement) -> tuple[list[Statement], set[str]]:
        parts = [statement]
        reads: set[str] = set()
        for part in parts:
            for name in part.reads - reads:
                reads.add(name)
                parts += [each for each in self._value(name).functions if each not in parts]
        return parts, reads

    def _resolve(self, chain: Chain) -> list[str]:
        """The full names that a chain may stand for: `np.sum` is `numpy.sum`."""
        if chain[0] in self.values:
            return [".".join((self.values[chain[0]].imported_as, *chain[1:]))]
        modules = []
        for module in reversed(self.stars):
            if module not in KNOWN_STARS:
                modules += [module] if chain[0] not in BUILT_IN - OFTEN_REPLACED else []
            elif chain[0] in _list_exports(module):
                return [".".join((each, *chain)) for each in (*modules, module)]
        return [".".join(chain), *(".".join((each, *chain)) for each in modules)]

    def _find_missing(self, step: Step) -> None:
        built_in = BUILT_IN - OFTEN_REPLACED if self.unknown_names else BUILT_IN
        step.missing = step.reads - self.writers.keys() - built_in - step.statement.binds
        for star in KNOWN_STARS.intersection(self.stars) if step.missing else ():
            step.missing -= _list_exports(star)

    def _obstacle(self, step: Step, uses: set[str]) -> str:
        statement, local = step.statement, self.local
        found = [
            NEWER if statement.is_too_new else "",
            *(module_obstacle(module, local) for module in sorted(statement.modules)),
            use_obstacle(uses, local),
            "" if statement.strings.isdisjoint(local.strings) else FILES,
        ]
        if own_obstacle := next(filter(None, found), ""):
            return own_obstacle
        earlier = [*step.needs, self.unknown_names if step.missing else None]
        step.blocked_by = next((each for each in earlier if each and each.obstacle), None)
        return step.blocked_by.obstacle if step.blocked_by else ""

    def _reachable(self, names: set[str]) -> set[str]:
        """The variables whose objects a statement that reads `names` could change."""
        near = {name for name in names if name in self.values}
        near = {name for name in near if self.values[name].sort is not Sort.FROZEN}
        return near.union(*(self.groups.get(name, ()) for name in near))

    def _sets_options(self, step: Step, uses: set[str]) -> bool:
        """Those of a library that the browser has."""
        changed = [self._value(name).imported_as for name in step.statement.changes]
        libraries = [*filter(SETTER.fullmatch, uses), *changed]
        return any(it and not module_obstacle(it, self.local) for it in libraries)

    def _block(self, step: Step, stars: tuple[str, ...], *, may_draw_numbers: bool) -> None:
        # Another library may draw from a global generator, which matters once it has a seed.
        if may_draw_numbers:
            step.changes |= self.writers.keys() & set(GENERATORS)
        if stars or (step.reads & READS_ANY_NAME) - self.values.keys():
            self.unknown_names = step
            step.changes |= {name for name, it in self.values.items() if not it.imported_as}

    def _bind(
        self, step: Step, parts: list[Statement], effects: Effects, imported: dict[str, _Value]
    ) -> None:
        functions = frozenset(part for part in parts if part.holds_function)
        changed = step.changes - {SETTINGS, *GENERATORS}
        # What it changed may now hold what it made, such as a function or an iterator.
        for name in changed if effects.gives is Sort.UNKNOWN else ():
            value = self._value(name)
            sort = Sort.GENERATOR if value.sort is Sort.GENERATOR else Sort.UNKNOWN
            self.values[name] = replace(value, sort=sort, functions=value.functions | functions)
        near = self._reachable(step.reads) | changed
        held = frozenset() if effects.gives is Sort.FROZEN else functions
        value = _Value(effects.gives, functions=held)
        for name in step.statement.binds:
            if step.statement.may_not_bind and name in self.values and name not in imported:
                near |= self._reachable({name})
                self.values[name] = _merge_values(self.values[name], value)
                continue
            self.values[name] = imported.get(name, value)
            former_group = self.groups.pop(name, frozenset()) - {name}
            self.groups |= dict.fromkeys(former_group, former_group)
        if effects.gives not in (Sort.FROZEN, Sort.DRAWING):
            near |= step.statement.binds - imported.keys()
            self.groups |= dict.fromkeys(near, frozenset(near))
        if not any(chain[-1] == "seed" for part in parts for chain in part.chains):
            # A generator has a writer only from its seed on.
            step.changes -= set(GENERATORS) - self.writers.keys()
        # It stands for each variable that it may change, so whatever made those must run first.
        kept = step.changes | (step.statement.binds if step.statement.may_not_bind else set())
        earlier = {name: self.writers[name] for name in sorted(kept) if name in self.writers}
        blocked = {name for name, writer in earlier.items() if writer.obstacle} - set(GENERATORS)
        step.needs += [writer for writer in earlier.values() if not writer.obstacle]
        bound = step.statement.binds - (blocked if step.statement.may_not_bind else set())
        self.writers |= dict.fromkeys((step.changes - blocked) | bound, step)


_UNKNOWN = _Value()


def _merge_values(earlier: _Value, later: _Value) -> _Value:
    """Return what is known of a variable that may hold either value."""
    is_inert = earlier.sort in (Sort.FROZEN, Sort.DATA, Sort.DRAWING) and not earlier.imported_as
    sort = later.sort if is_inert or earlier.sort is later.sort else Sort.UNKNOWN
    return _Value(sort, functions=earlier.functions | later.functions)


def _list_stars(statement: Statement) -> tuple[str, ...]:
    return tuple(module for name, module in statement.imports if name == "*")


@cache
def _list_exports(module_name: str) -> frozenset[str]:
    """Return the names that `from module_name import *` binds."""
    module = import_module(module_name)
    names = getattr(module, "__all__", None)
    return frozenset(names or (name for name in dir(module) if not name.startswith("_")))


def _is_seeding(statement: Statement) -> bool:
    """A seed starts the generator anew, whatever drew from it before."""
    return isinstance(statement.node, ast.Expr) and chain_of(statement.node.value)[-1] == "seed"


def with_needs(steps: list[Step]) -> list[Step]:
    """The steps and all that they need, in the order of running."""
    found, waiting = set(steps), list(steps)
    while waiting:
        new = set(waiting.pop().needs) - found
        found |= new
        waiting += new
    return sorted(found, key=lambda step: step.order)

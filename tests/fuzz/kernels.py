"""Random kernels in ordinary styles, each with a recipe and a scenario.

They are free of races and of undefined behaviour by construction. Every index stays within its dimension, a
written array has a dimension for each axis in which a thread keeps to its own place, and between two barriers
a shared array is either read or written.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field

PREAMBLE = """#include "scenario.h"
struct Triple { float x, y, z; };
struct Mixed { unsigned char x; short y; unsigned z; };
__device__ inline double bounded(double value) { return fmin(fmax(value, -999.0), 999.0); }
__device__ inline int first_multiple(const int *keys, int count, int divisor) {
    for (int k = 0; k < count; k++)
        if (keys[k] % divisor == 0)
            return k;
    return count;
}
"""

ATOMICS = ["Add", "Add", "Sub", "Min", "Max", "And", "Or", "Xor"]
EXTENTS = {"x": "w", "y": "h", "z": "d"}
MEMBERS = {"Triple": "xyz", "Mixed": "xyz", "float2": "xy", "float4": "xyzw", "uchar4": "xyzw"}
# What the harness fills the types with that it does not know.
FILLERS = {"Triple": "float", "float2": "float", "float4": "float"}
FILLERS |= {"Mixed": "short", "uchar4": "short", "size_t": "int"}
# For each kind of arithmetic: the type of its values, and those of its arrays. Exact sums may be reordered.
ARITHMETIC = {
    "wrapping": ("unsigned", ["unsigned", "unsigned", "int", "unsigned char", "short", "size_t", "Mixed", "uchar4"]),
    "real": ("float", ["float", "float", "float", "double", "Triple", "float2", "float4"]),
    "exact": ("double", ["int", "unsigned char"]),
}


@dataclass
class Array:
    name: str
    type: str
    dimensions: list[str]  # extents, outermost first
    halo: int = 0  # on both sides of the last dimension
    pitch: str = ""  # what is added to its length
    own: dict[str, str] = field(default_factory=dict)  # the thread's place, if the array is written
    same_as: str = ""  # the array that some launches pass in its stead

    def length(self, depth: int) -> str:
        extent = self.dimensions[depth]
        margin = f" + {2 * self.halo}" * bool(self.halo) + self.pitch
        return f"({extent}{margin})" if margin and depth == len(self.dimensions) - 1 else extent

    def size(self) -> str:
        return " * ".join(map(self.length, range(len(self.dimensions))))


class Kernel:
    """Writes the statements of one thread."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.arithmetic = self.pick("wrapping", "wrapping", "wrapping", "real", "real", "exact")
        self.type, self.array_types = ARITHMETIC[self.arithmetic]
        self.axes = "xyz"[: self.pick(1, 1, 1, 2, 2, 3)]
        self.arrays: list[Array] = []
        self.indices = [(axis, EXTENTS[axis]) for axis in self.axes]  # in scope, each with its extent
        self.variables: list[str] = []
        self.other_values: list[str] = []
        self.names = 0
        self.depth = 0  # of loops
        self.oddness = self.pick(0, 0.1, 0.3)  # few passes apply to a kernel that is odd all over
        self.atomic = self.pick(*ATOMICS)
        self.owns_bins = False  # each thread has one, so its atomics need not commute
        self.exits = ["break", "break", "continue", "continue", "return"]
        self.block = (1, 1, 1)
        self.loop_extents = ["n", "n", "n", "m", "3", "4", "8"]
        self.grid = ""  # in threads
        self.shared_bytes = "0"

    def pick(self, *choices):
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def name(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def new_array(self, is_written: bool) -> Array:
        axes = [EXTENTS[axis] for axis in self.axes]
        loops = [extent for _, extent in self.indices[len(axes) :] if self.chance(0.8)]
        dimensions = [extent for extent in axes[::-1] if is_written or self.chance(0.75)]
        for extent in dict.fromkeys(loops or self.pick([], [], [], [], ["2"], ["3"], ["4"], ["n"])):
            dimensions.insert(self.pick(0, len(dimensions), len(dimensions)), extent)
        if self.chance(0.15):
            self.random.shuffle(dimensions)
        is_exact_output = is_written and self.arithmetic == "exact"
        element = "double" if is_exact_output else self.pick(*self.array_types)
        array = Array(self.name("out" if is_written else "in"), element, dimensions or ["2"])
        array.halo, array.pitch = self.pick(0, 0, 0, 1, 2), self.pick("", "", "", " + pad")
        for axis in self.axes if is_written else "":
            array.own[EXTENTS[axis]] = f"({EXTENTS[axis]} - 1 - {axis})" if self.chance(0.07) else axis
        self.arrays.append(array)
        if is_written and self.chance(0.15):
            self.arrays.append(Array(**{**vars(array), "name": self.name("in"), "same_as": array.name}))
        return array

    def index(self, extent: str) -> str:
        counters = [name for name, its_extent in self.indices if its_extent == extent]
        if not counters:
            return str(self.random.randrange(int(extent))) if extent.isdigit() else self.pick("0", f"{extent} - 1")
        k, distance = self.pick(*counters), self.pick(1, 1, 2)
        if not self.chance(self.oddness):
            return k
        return self.pick(
            f"min((int){k} + {distance}, {extent} - 1)",
            f"max((int){k} - {distance}, 0)",
            f"{k} > 0 ? {k} - 1 : 0",
            f"{k} == {extent} - 1 ? {k} : {k} + 1",
            f"{extent} - 1 - {k}",
            f"{k} / 2",
            f"({k} + 1) % {extent}",
            f"keys[{self.pick(*self.indices)[0]}] % {extent}",
            "0",
        )

    def element(self, array: Array) -> str:
        indices = [array.own.get(extent) or f"({self.index(extent)})" for extent in array.dimensions]
        flat = indices[0]
        for depth in range(1, len(indices)):
            flat = f"({flat}) * {array.length(depth)} + {indices[depth]}"
        if array.halo:
            flat += f" + {1 if array.dimensions[-1] in array.own else self.random.randint(0, 2 * array.halo)}"
        member = "." + self.pick(*MEMBERS[array.type]) if array.type in MEMBERS else ""
        return f"({array.name} + {flat})[0]{member}" if self.chance(0.1) else f"{array.name}[{flat}]{member}"

    def place(self, is_written: bool) -> str:
        known = [array for array in self.arrays if not is_written or (array.own and not array.same_as)]
        known = [array for array in known if array.name != "mail"]
        is_new = not known or self.chance(0.6 / len(known))
        return self.element(self.new_array(is_written) if is_new else self.pick(*known))

    def leaf(self) -> str:
        if self.chance(0.6):
            return f"({self.type}){self.place(False)}"
        others = [*self.variables * 2, *self.other_values * 2, self.pick(*self.indices)[0], "3"]
        return f"({self.type}){self.pick(*others)}"

    def value(self, size: int = 2) -> str:
        if not size or self.chance(0.3):
            return self.leaf()
        left, right = self.value(size - 1), self.value(size - 1)
        if self.chance(self.oddness / 2):
            return f"({self.condition()} ? {left} : {right})"
        if self.arithmetic == "exact":
            return f"bounded({left} {self.pick('+', '-')} {right})"
        if self.arithmetic == "real":
            return self.pick(f"({left} + {right})", f"({left} * 0.25f - {right})", f"fmaxf({left}, {right})")
        return f"({left} {self.pick('+', '-', '^', '* 5 +', '*')} {right})"

    def operand(self) -> str:
        return f"bounded({self.value()})" if self.arithmetic == "exact" else self.value()

    def condition(self) -> str:
        k, extent = self.pick(*self.indices)
        if self.chance(0.15):
            return f"({self.condition()} {self.pick('&&', '||')} {self.condition()})"
        if self.chance(0.35):
            return f"{self.leaf()} > {self.leaf()}"
        tests = [f"{k} > 0", f"{k} >= 2", f"{k} + 1 < {extent}", f"{k} == {extent} - 1", f"{k} == 0", f"{k} % 3 != 1"]
        return self.pick(*tests, f"{k} <= {self.pick(*self.indices)[0]}", "pad > 0", "n < m")

    def scope(self, most: int, *opening: str) -> str:
        variables = list(self.variables)
        statements = [self.statement() for _ in range(self.random.randint(1, most))]
        self.variables = variables
        return "{\n" + "\n".join([*opening, *statements]) + "\n}"

    def loop(self) -> str:
        k, extent = self.name("k"), self.pick(*self.loop_extents)
        head = f"for ({self.pick('int', 'int', 'int', 'unsigned', 'size_t')} {k} = 0; {k} < {extent}; {k}++)"
        if self.chance(2 * self.oddness):
            other = self.pick(*self.indices)[0]
            head = self.pick(
                f"for (int {k} = 1; {k} < {extent}; {k}++)",
                f"for (int {k} = 1; {k} <= {extent} - 2; {k}++)",
                f"for (int {k} = 0; {k} < {extent}; {k} += {self.pick('2', '3', 'm')})",
                f"for (int {k} = {extent} - 1; {k} >= 0; {k}--)",
                f"for (int {k} = {other}; {k} < {extent}; {k}++)",
                f"for (int {k} = 0; {k} < {extent} && {k} < {other}; {k}++)",
                f"for (int {k} = 0; {other} % 3 != pad && {k} < {extent}; {k}++)",
                f"for (int {k} = 0; {k} < keys[{other}] % {extent}; {k}++)",
                f"for (int {k} = keys[{other}] % {extent}; {k} >= pad; {k}--)",
                f"for (int {k} = 0; {k} < {extent} && {k} <= (pad % 2 ? 0x7fffffff : m); {k}++)",
                f"for (int {k} = 0; {k} < {extent}; {k} += 1 + {self.pick(k, f'keys[{k}] % 3')})",
                f"for (int {k} = 0, end = {extent}; {k} < end; end -= keys[{k}] % 2, {k}++)",
            )
        opening = ""
        if self.chance(0.1):  # the index follows another counter
            head = f"for (int left = {extent}, next = 0; left > 0; left--)"
            opening = f"const int {k} = next++;"
        elif self.chance(0.05):
            head, opening = f"for (int next = 0; next != {extent};)", f"const int {k} = next; next += 1;"
        elif self.chance(self.oddness / 2):  # the body moves the counter
            head = f"for (int next = 0; next < {extent}; next++)"
            opening = f"const int {k} = next; if (keys[{k}] % 4 == 0) next++;"
        self.indices.append((k, extent))
        self.depth += 1
        jump = f"if ({self.condition()}) {self.pick(*self.exits)};" if self.chance(self.oddness / 2) else ""
        body = self.scope(3, opening + jump)
        self.depth -= 1
        self.indices.pop()
        return f"{head} {body}"

    def declaration(self) -> str:
        name, value = self.name("v"), self.pick("0", self.operand())
        if self.chance(self.oddness / 2):
            self.variables += [f"{name}[1]", f"{name}[{self.pick(*self.indices)[0]} % 2]"]
            return f"{self.type} {name}[2] = {{{value}, 1}};"
        self.variables.append(name)
        return f"{self.type} {name} = {value};"

    def update(self, target: str) -> str:
        if self.arithmetic != "wrapping" and self.chance(0.15):
            return f"{target} = fmax{'f' * (self.type == 'float')}({target}, {self.operand()});"
        return f"{target} {self.pick('=', '+=', '+=', '-=')} {self.operand()};"

    def tally(self) -> str:
        k = self.pick(*self.indices)[0]
        cell = self.pick("0", "pad", f"keys[{k}]", f"keys[{k}] % m", f"(int){k} % n", k)
        value = self.value(1) if self.arithmetic == "wrapping" else f"(unsigned)keys[{k}]"
        if self.owns_bins:
            return f"atomic{self.pick(*ATOMICS, *['Exch', 'Inc'] * 2)}(&bins[x % (gridDim.x * blockDim.x)], {value});"
        return f"atomic{self.atomic}(&bins[{cell}], {value});"

    def walk(self) -> str:
        """A loop that steps a pointer along the last dimension of an input."""
        array = Array(self.name("in"), self.array_types[0], [self.pick(*self.indices)[1], "n"])
        self.arrays.append(array)
        row, total = f"{array.name} + ({self.index(array.dimensions[0])}) * n", self.pick(*self.variables)
        loop = self.pick(
            f"int left = n; while (left--) {total} += *p++;",
            f"for (int k = 0; k < n; k++, p++) {total} += *p;",
            f"for (auto *end = p + n; p < end; p += 2) {total} += *p;",
            f"int k = 0; do {total} += p[k]; while (++k < n);",
        )
        return f"{{ const {array.type} *p = {row}; {loop} }}"

    def stepping(self) -> str:
        """A loop that reads an input at `at`, which it steps evenly or not, and which may outlive it."""
        array = Array(self.name("in"), self.array_types[0], ["2600"])
        self.arrays.append(array)
        total, point = self.pick(*self.variables), f"(int){self.pick(*self.indices)[0]}"
        distance = self.pick("1", "2", "m", "k", "k + 1", "by", "by", "keys[k] % 3", "keys[at % 8] % 3", f"{point} % 3")
        steps = [f"{total} += {array.name}[at{self.pick('', '', '', ' + by', ' + n + 5 - k')}];", f"at += {distance};"]
        steps += self.pick([], [], ["by++;"], ["by = k % 2;"], ["if (k == 2) by = 3;"], ["if (keys[k] % 2) at++;"])
        if self.chance(0.3):
            steps.append(f"if ({self.pick('keys[k + 1] % 8 == 0', 'k == m', 'at > 99')}) {self.pick(*self.exits)};")
        self.random.shuffle(steps)
        latch = f", {steps.pop()[:-1]}" if steps[-1].startswith("at") and self.chance(0.3) else ""
        head = self.pick(*["k = 0; k < n; k++"] * 4, "k = 1; k <= n; k++", "k = n; k > 0; k--", "k = 0; k < 6; k++")
        start = self.pick("0", point, f"first_multiple(keys + {point}, m, 3)")
        after = self.pick("", "", "", f"{total} += at;", f"{total} += k;", f"{total} += {array.name}[by];")
        counter = f"{self.pick('int', 'int', 'unsigned', 'long')} at = {start}"
        return f"{{ int k, by = 1; {counter};\nfor ({head}{latch}) {{ {' '.join(steps)} }}\n{after} }}"

    def search(self) -> str:
        """A loop that does nothing until its test holds, which is seldom."""
        k, extent = self.name("k"), self.pick("n", "n", "m", "40")
        start = self.pick("0", "0", "1", "pad", f"(int){self.pick(*self.indices)[0]} % 5")
        self.indices.append((k, extent))
        self.depth += 2
        seldom = f"keys[{k} + {self.pick('0', 'pad', f'(int){self.indices[0][0]} % 64')}] % {self.pick(4, 16, 64)} == 1"
        test = self.pick(seldom, f"{seldom} && {self.condition()}", f"seen == 7 || {seldom}", "seen > 240")
        trip = f"const {self.type} seen = {self.leaf()};\nif ({test}) {{ {self.scope(2)} break; }}"
        self.depth -= 2
        self.indices.pop()
        if self.chance(0.5):
            return f"for (int {k} = {start}; {k} < {extent}; {k}++) {{\n{trip}\n}}"
        goes_on = self.pick(f"{k} < {extent}", f"{k} <= {extent} - 1", f"pad != 1 && {k} < {extent}")
        loop = self.pick(
            f"while ({goes_on} && !({seldom})) {k}++;",
            f"for (; {goes_on}; {k}++) {{\n{trip}\n}}",
            f"while ({goes_on}) {{ const bool finds = {seldom}; {k}++; if (finds) break; }}",
        )
        return f"{{ {self.pick('int', 'int', 'unsigned', 'long')} {k} = {start};\n{loop}\n{self.pick(*self.variables)} += {k}; }}"

    def recurrence(self) -> str:
        """A loop along a row or column of the thread's own, in which a trip reads what an earlier one stored."""
        k, step = self.name("k"), self.pick(1, 1, 1, 2)
        own = {EXTENTS[axis]: axis for axis in self.axes}
        dimensions = self.pick([*own, "n"], ["n", *own])
        array = Array(self.name("out"), self.type, dimensions, pitch=self.pick("", " + pad"), own=own)

        def at(index: str) -> str:
            return self.element(Array(**{**vars(array), "own": own | {"n": index}}))

        self.indices.append((k, "n"))
        self.depth += 2
        here, before, total = at(k), at(f"({k} - {self.pick(step, step, step, 1)})"), self.pick(*self.variables)
        steps = [f"{here} {self.pick('=', '=', '+=')} {before} / 2 + {self.operand()};"]
        steps += self.pick([], [], [f"{total} += {before};"], [self.scope(1)], [f"if ({self.condition()}) {before} = 1;"])
        self.random.shuffle(steps)
        self.depth -= 2
        self.indices.pop()
        self.arrays.append(array)
        return f"for (int {k} = {step}; {k} < n; {k} += {step}) {{ {' '.join(steps)} }}"

    def statement(self) -> str:
        if self.depth < 2 and self.chance(0.05):
            return self.search()
        if not self.depth and self.arithmetic != "exact" and self.chance(0.08):
            return self.recurrence()
        if self.depth < 2 and self.chance([0.35, 0.15][self.depth]):
            return self.loop()
        if self.depth == 1 and self.chance(0.05):  # an inner loop that only some trips come to
            return f"{self.declaration()}\nif ({self.condition()}) {self.loop()}"
        if self.chance(self.oddness / 2):
            otherwise = f" else {self.scope(1)}" if self.chance(0.3) else ""
            return f"if ({self.condition()}) {self.scope(2)}{otherwise}"
        if self.chance(0.4 if self.owns_bins else 0.05):
            return self.tally()
        if self.chance(0.1) and self.depth < 2:
            return self.stepping()
        if self.chance(0.05) and self.depth < 2:
            return self.walk()
        if self.chance(0.15):
            return self.declaration()
        return self.update(self.pick(*self.variables) if self.chance(0.45) else self.place(True))

    def work(self, most: int) -> str:
        """Statements whose variables all end in memory."""
        statements = [self.declaration(), *(self.statement() for _ in range(self.random.randint(1, most)))]
        return "\n".join([*statements, f"{self.place(True)} += {' + '.join(self.variables)};"])

    def preferences(self) -> dict[str, int]:
        """Parameters without which the passes that suit this style would seldom apply."""
        return {}

    def position(self, axis: str) -> str:
        return f"blockIdx.{axis} * blockDim.{axis} + threadIdx.{axis}"

    def within(self) -> str:
        tests = [f"{axis} < {EXTENTS[axis]}" for axis in self.axes]
        if self.chance(0.25):
            axis = self.pick(*self.axes)
            tests += self.pick([f"{axis} > 0"], [f"{axis} >= pad"], [f"{axis} >= 2", f"{axis} + 1 < {EXTENTS[axis]}"])
        return " && ".join(tests)

    def guarded_work(self) -> str:
        sections = []
        for _ in range(self.pick(1, 1, 1, 1, 2)):
            self.variables = []
            sections.append(f"if ({self.within()}) {{\n{self.work(4)}\n}}")
        return "\n".join(sections)

    def spread_along_x(self, index: str, points: str) -> tuple[str, str]:
        """How `i` takes every value below `points`: the threads that this needs, and the head of a block."""
        i, stride = self.position("x"), "gridDim.x * blockDim.x"
        return self.pick(
            *[(points, f"{index} i = {i};\nif (i < {points})")] * 4,
            *[(points, f"{index} i = {i};\nif (i >= {points}) return;")] * 3,
            *[("40", f"for ({index} i = {i}; i < {points}; i += {stride})")] * 2,
            (f"{points} + 1", f"{index} i = {i} - 1;\nif (i >= 0 && i < {points})"),
            (points, f"{index} i = blockIdx.x * {self.block[0]} + threadIdx.x + pad;\nif (i < {points})"),
            (points, f"{index} i = threadIdx.x * gridDim.x + blockIdx.x;\nif (i < {points})"),
            (f"{points} / 2 + 1", f"for ({index} j = 0, i = 2 * ({i}); j < 2; j++, i++) if (i < {points})"),
            ("1", f"if (blockIdx.x == 0) for ({index} i = threadIdx.x; i < {points}; i += blockDim.x)"),
        )

    def body(self) -> str:
        index, extents = self.pick("int", "int", "int", "unsigned", "size_t"), [EXTENTS[axis] for axis in self.axes]
        self.block = self.pick((32, 1, 1), (50, 1, 1), (128, 1, 1))
        if len(self.axes) > 1 and self.chance(0.25):
            extents = [" * ".join(extents)]
            parts = {"x": "i % w", "y": "i / w % h" if "z" in self.axes else "i / w", "z": "i / (w * h)"}
        elif len(self.axes) > 1 and self.chance(0.7):
            self.block = (8, 4, len(self.axes) - 1)
            parts = {axis: self.position(axis) for axis in self.axes} | {"x": "i"}
        else:
            parts = {"x": "i", "y": "blockIdx.y", "z": "blockIdx.z"}
        threads, head = self.spread_along_x(index, extents[0])
        self.owns_bins = self.axes == "x" and threads == "40" and self.chance(0.5)
        self.grid = ", ".join([threads, *extents[1:]])
        axes = "".join(f"{index} {axis} = {parts[axis]};\n" for axis in self.axes)
        return f"{head} {{\n{axes}{self.guarded_work()}\n}}"


class Turning(Kernel):
    """Writes a transpose with atomics beside it and no loop, so that `stage` and `combine` meet."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.axes, self.indices = "xy", [("x", "w"), ("y", "h")]
        self.depth = 2

    def work(self, most: int) -> str:
        source = Array(self.name("in"), self.array_types[0], ["w", "h"])
        result = Array(self.name("out"), self.type, ["h", "w"], own={"w": "x", "h": "y"})
        self.arrays += [source, result]
        return f"{result.name}[y * w + x] = {source.name}[x * h + y];\n{self.tally()}\n{super().work(1)}"

    def preferences(self) -> dict[str, int]:
        return {"stage.depth": 2, "remap.y": self.pick(2, 4), "combine.blocks": self.pick(1, 3)}


class Rows(Kernel):
    """Writes plain passes over a row, which is what `stage`, `prefetch` and `split` look for."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        if self.chance(0.3):
            self.arithmetic = "exact"
            self.type, self.array_types = ARITHMETIC[self.arithmetic]
        self.array_types = [name for name in self.array_types if name not in MEMBERS]
        self.axes = self.axes[: self.pick(1, 2)]
        self.indices = self.indices[: len(self.axes)]
        self.oddness = self.pick(0, 0, 0.1)
        self.loop_extents = ["n"] * 8 + ["m", "40"]

    def statement(self) -> str:
        if not self.depth and self.chance(0.6):
            return f"{self.declaration()}\n{self.loop()}"
        if self.depth and self.chance(0.5):
            total = self.pick(*self.variables)
            variables, self.variables = self.variables, [name for name in self.variables if name != total]
            update, self.variables = self.update(total), variables
            return update
        return super().statement()

    def preferences(self) -> dict[str, int]:
        stages = {"stage.depth": self.pick(0, 2, 3, 4), "unroll.factor": self.pick(2, 4, 4, 6, 8, 16)}
        return stages | {"remap.y": self.pick(1, 1, 2), "coarsen.y": self.pick(1, 1, 2)}


class Passes(Rows):
    """Writes several passes over the rows of a few matrices, which is what `hold` looks for."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.axes, self.indices = "x", self.indices[:1]
        self.array_types = self.array_types[: self.pick(1, 1, 3)]
        self.loop_extents = ["n"] * 12 + ["m"]

    def place(self, is_written: bool) -> str:
        in_pass = any(extent == "n" for _, extent in self.indices)
        if self.chance(0.1):
            return super().place(is_written)
        dimensions = ["w", "n"] if in_pass else ["w"]
        known = [array for array in self.arrays if array.dimensions == dimensions and not array.same_as]
        known = [array for array in known if array.own or not is_written]
        if not known or self.chance(0.15):
            element = "double" if is_written and self.arithmetic == "exact" else self.pick(*self.array_types)
            own = {"w": "x"} if is_written else {}
            known = [Array(self.name("row"), element, dimensions, pitch=self.pick("", "", " + pad"), own=own)]
            self.arrays += known
        return self.element(self.pick(*known))

    def statement(self) -> str:
        if self.depth == 1 and self.chance(0.25):  # a loop may be cut after such a store
            return f"{self.place(True)} = {self.pick(self.indices[-1][0], 'x', *self.variables)};"
        return super().statement()

    def preferences(self) -> dict[str, int]:
        return super().preferences() | {"hold.rows": self.pick(1, 3, 8, 32), "remap.x": self.pick(32, 64, 96)}


class Cooperating(Kernel):
    """Writes phases with barriers between them, in which the threads of a block exchange `v`."""

    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.arithmetic = "wrapping" if self.arithmetic == "exact" else self.arithmetic
        self.type, self.array_types = ARITHMETIC[self.arithmetic]
        self.axes, self.indices = self.axes[:2], self.indices[:2]
        self.grid = ", ".join(EXTENTS[axis] for axis in self.axes)
        row, square = (self.pick(64, 64, 96, 128), 1, 1), (self.pick(4, 8), self.pick(4, 8), 1)
        self.block = row if len(self.axes) == 1 else square
        self.exits = ["break", "continue"]  # every thread must reach the barriers
        self.threads = self.block[0] * self.block[1]
        self.rank = "t" if len(self.axes) == 1 else f"(threadIdx.y * {self.block[0]} + t)"

    def own_work(self, tile: str) -> str:
        self.variables, self.other_values = ["v"], [f"{tile}[{self.rank}]", f"{tile}[{self.threads - 1} - {self.rank}]"]
        return f"if ({self.within()}) {self.scope(2)}"

    def reading(self, tile: str) -> str:
        t, size, distance = self.rank, self.threads, self.pick(1, 2, 16, 31, 32, 33) % self.threads
        trips = self.pick("4", "8", "min(n, 16)")
        return self.pick(
            lambda: f"v += {tile}[{distance}];",
            lambda: f"if ({t} + {distance} < {size}) v += {tile}[{t} + {distance}];",
            lambda: f"v -= {t} >= {distance} ? {tile}[{t} - {distance}] : {tile}[{t}];",
            lambda: f"v += {tile}[{t} ^ 1] + {tile}[({t} + m) % {size}];",
            lambda: f"for (int k = 0; k < {trips}; k++) v = v / 2 + {tile}[{t} / 16 * 16 + k];",
            lambda: f"for (int k = 0; k < {self.block[1]}; k++) v = v / 2 + {tile}[k * {self.block[0]} + t];",
            lambda: f"if ({t} == {self.pick(0, 0, 5)}) totals[blockIdx.y * gridDim.x + blockIdx.x] += {tile}[0];",
            lambda: self.own_work(tile),
        )()

    def writing(self, tile: str) -> str:
        t, size = self.rank, self.threads
        return self.pick(
            f"{tile}[{t}] = v;",
            f"{tile}[{t}] += v;",
            f"{tile}[{size - 1} - {t}] = v;",
            f"{tile}[{t}] = keys[{self.pick(t, 'blockIdx.x + t', 'blockIdx.y * 4 + t')}];",
            f"if ({self.pick(f'{t} < 20', 'x < w', 'v > 1', 'blockIdx.x == 1')}) {tile}[{t}] = v + 1;",
            f"if ({t} == 0) {tile}[0] = v;",
            f"for (int k = {t}; k < {self.pick('n', '200', 'w')}; k += {size}) {tile}[{t}] += keys[k + blockIdx.x];",
            f"atomicAdd(&{tile}[keys[x % 512] % 4], 3);" if self.type == "unsigned" else f"{tile}[{t}] *= 0.5f;",
        )

    def keeping(self) -> str:
        """Uses `c`, which may belong to each thread alone, or passes `v` through global memory."""
        own, far = f"c[{self.rank}]", f"c[{self.threads - 1} - {self.rank}]"
        mail = f"mail[(blockIdx.y * gridDim.x + blockIdx.x) * {self.threads} + {{}}]"
        return self.pick(
            *[f"{own} += v;", f"v += {own};", f"if (v > 1) {own} = v / 2;"] * 3,
            f"v -= {far};",
            f"{mail.format(self.rank)} += v;",
            f"v += {mail.format(self.rank)};",
            f"v += {mail.format(f'({self.rank} ^ 1)')};",
        )

    def tree(self, tile: str) -> str:
        t, size = self.rank, self.threads
        rising, falling = f"for (int s = 1; s < {size}; s *= 2)", f"for (int s = {size} / 2; s > 0; s >>= 1)"
        head, step = self.pick(
            (falling, f"if ({t} < s) {tile}[{t}] += {tile}[{t} + s];"),
            (rising, f"if ({t} % (2 * s) == 0 && {t} + s < {size}) {tile}[{t}] += {tile}[{t} + s];"),
            (rising, f"auto u = {t} >= s ? {tile}[{t} - s] : 0; __syncthreads(); {tile}[{t}] += u;"),
        )
        return f"{head} {{ {step} __syncthreads(); }}"

    def phase(self) -> str:
        first, second = self.pick("ab", "ba")
        if self.chance(0.2):
            return self.tree(first)
        if self.chance(0.15):
            uniform = ["for (int r = 0; r < m; r++)", "for (int r = 0; r < 2; r++)", "if (pad)", "if (blockIdx.x % 2)"]
            trips = self.pick("blockIdx.x % 3", "keys[blockIdx.x] % 3", f"2 && {first}[1] > 1")
            head = self.pick(*uniform, f"if ({first}[1] > 0)", f"for (int r = 0; r < {trips}; r++)")
            return f"{head} {{\n__syncthreads();\n{self.phase()}\n{self.phase()}\n}}\n__syncthreads();"
        if self.chance(0.2):
            return f"{self.keeping()}\n__syncthreads();"
        steps = [self.reading(first), self.writing(second)]
        return "\n".join([*self.pick(steps, steps[::-1], steps[:1]), "__syncthreads();"])

    def body(self) -> str:
        lines = [f"__shared__ {self.type} a[{self.threads}], b[{self.threads}];"]
        if self.chance(0.15):
            self.shared_bytes = f"2 * {self.threads} * sizeof({self.type})"
            pool = f"{self.type}_pool"  # nvcc wants one type for a name in the whole file
            lines = [f"extern __shared__ {self.type} {pool}[];", f"{self.type} *a = {pool}, *b = a + {self.threads};"]
        lines += [f"__shared__ {self.type} c[{self.threads}];", f"{self.pick('int', 'unsigned')} t = threadIdx.x;"]
        self.arrays.append(Array("mail", self.type, ["4096"]))
        lines += [f"int {axis} = {self.position(axis)};" for axis in self.axes]
        lines += [f"{self.type} v = {self.within()} ? {self.value()} : 0;"]
        lines += [f"a[{self.rank}] = v;", f"b[{self.rank}] = keys[t];", f"c[{self.rank}] = v;", "__syncthreads();"]
        lines += [self.phase() for _ in range(self.random.randint(1, 5))]
        return "\n".join([*lines, f"if ({self.within()}) {self.place(True)} = v + a[{self.rank}] + b[0];"])


def recipe(kernel: Kernel) -> str:
    pick, is_flat = kernel.pick, len(kernel.axes) == 1
    values = {
        "promote.limit": pick(0, 2, 32, 32),
        "remap.x": pick(4, 8, 12, 32) if is_flat else pick(1, 2, 4, 8),
        "remap.y": pick(1, 1, 2, 3),
        "remap.resident": pick(0, 2),
        "coarsen.x": pick(1, 1, 2, 3, 4, 4, 8, 16),
        "coarsen.y": pick(1, 1, 2, 3),
        "coarsen.z": pick(1, 2),
        "coarsen.run": pick(1, 2, 4, 16),
        "coarsen.blocks_x": pick(1, 1, 2, 3),
        "coarsen.blocks_y": pick(1, 2),
        "warp.blocks": pick(0, 1, 3) if is_flat else 0,
        "unroll.factor": pick(1, 2, 3, 4, 4, 8, 16),
        "unroll.jam": pick(1, 2, 3),
        "stage.depth": pick(0, 0, 2, 3),
        "stage.crew": pick(1, 2, 3),
        "vectorize.bytes": pick(1, 4, 8, 16, 16, 16),
        "prefetch.distance": pick(0, 1, 2),
        "reorder.reach": pick(0, 2, 64),
        "combine.blocks": pick(0, 1, 3),
        "combine.cells": pick(1, 10, 256),
        "split.points": pick(1, 2, 3),
        "divide.limit": pick(0, 8),
        "privatise.limit": pick(0, 8, 8),
        "prune.limit": pick(0, 1, 16, 16),
        "pad.row": pick(0, 0, 16, 128),
        "carry.limit": pick(0, 1, 8, 8),
        "seek.width": pick(1, 2, 3, 4, 8),
        "gather.registers": pick(0, 4, 32, 64),
    } | kernel.preferences()
    flags = ["--split"] * kernel.chance(0.6) + ["--keep-axes"] * kernel.chance(0.2)
    flags += ["--reorder-sums"] * (kernel.arithmetic == "exact")
    return " ".join([*(f"{name}={value}" for name, value in values.items()), *flags])


def trial(kernel: Kernel, name: str, is_aligned: bool) -> str:
    def size(most: int) -> int:
        return 4 * kernel.random.randint(1, most // 4) if is_aligned else kernel.random.randint(1, most)

    w, h, d = {1: (size(280), 1, 1), 2: (size(40), size(12), 1), 3: (size(20), size(8), size(4))}[len(kernel.axes)]
    pad = kernel.pick(0, 4) if is_aligned else size(4)
    lines = [f"const int w = {w}, h = {h}, d = {d}, n = {size(44)}, m = {size(7)}, pad = {pad};"]
    for array in kernel.arrays:
        skew = 0 if is_aligned else kernel.pick(0, 0, 1, 2)
        filler = FILLERS.get(array.type, array.type)
        is_whole = kernel.arithmetic == "exact" and array.type == "double"
        source = "zeros<double>" if is_whole else f"input<{array.type}, {filler}>"
        fresh = f"{source}({array.size()} + {skew}) + {skew}"
        pointer = array.same_as if array.same_as and kernel.chance(0.6) else fresh
        lines.append(f"{array.type} *{array.name} = {pointer};")
    lines += ["int *keys = input<int>(512);", "unsigned *bins = input<unsigned>(512);"]
    lines += [f"{kernel.type} *totals = zeros<{kernel.type}>(128);"]
    arguments = ", ".join([*(array.name for array in kernel.arrays), "keys, bins, totals, w, h, d, n, m, pad"])
    block = f"dim3{kernel.block}"
    lines += [f"dim3 grid = cover(dim3({kernel.grid}), {block});"]
    lines += [kernel.pick("", "", "", "grid.x += 2;", "grid.x -= grid.x / 2;")]
    lines += [f"{name}<<<grid, {block}, {kernel.shared_bytes}>>>({arguments});"]
    return "{\n" + "\n".join(lines) + "\nEXPECT(EITHER);\n}\n"


def case_for(seed: int) -> str:
    style = Turning if seed % 20 == 0 else [Kernel, Rows, Cooperating, Passes][seed % 4]
    kernel = style(seed)
    name, body = f"kernel_{seed}", kernel.body()
    pointers = "".join(f"{array.type} *{array.name}, " for array in kernel.arrays)
    others = f"const int *keys, unsigned *bins, {kernel.type} *totals, int w, int h, int d, int n, int m, int pad"
    trials = "".join(trial(kernel, name, is_aligned) for is_aligned in [True, False, False])
    definition = f"__global__ void {name}({pointers}{others}) {{\n{body}\n}}"
    return f"\n// PLAN: {name} {recipe(kernel)}\n{definition}\nSCENARIO(seed_{seed}) {{\n{trials}}}\n"

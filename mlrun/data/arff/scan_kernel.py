# mypy: disable-error-code="valid-type"
"""Cutting ARFF text into tokens, and rows of tokens into cells.

The text is UTF-8, and its last byte is a line feed that no backslash precedes. Every loop stops at
a line feed, so none checks for the end of the text. Whatever is not a plain number or a plain
label is deferred to the caller, which also words the errors.

The classes call each other for every cell, and share a module so that those calls are inlined.
"""

import cython

LINE_END = cython.declare(cython.int, ord("\n"))
COMMENT = cython.declare(cython.int, ord("%"))
OPEN = cython.declare(cython.int, ord("{"))
CLOSE = cython.declare(cython.int, ord("}"))
WORD = cython.declare(cython.int, ord("w"))
QUOTED = cython.declare(cython.int, ord("'"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_word_byte(byte: cython.int) -> cython.bint:
    if byte > ord(","):
        return byte not in (ord("{"), ord("}"))
    return byte > ord(" ") and byte not in (ord(","), ord("%"), ord('"'), ord("'"))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def is_digit(byte: cython.int) -> cython.bint:
    return ord("0") <= byte <= ord("9")


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def upper_half(value: cython.double) -> cython.double:
    """The leading 26 bits, so that products of halves are exact (Dekker)."""
    spread: cython.double = 134217729.0 * value
    return spread - (spread - value)


def decoded(text: bytes, starts: cython.int[:], ends: cython.int[:]) -> list[str]:
    return [text[starts[at] : ends[at]].decode() for at in range(len(starts))]


@cython.final
@cython.cclass
class Tokens:
    """A cursor over the text. After `advance`, `start:end` is the token without its quotes."""

    raw: bytes
    text: cython.const[cython.uchar][::1]
    position = cython.declare(cython.Py_ssize_t, visibility="public")
    start = cython.declare(cython.Py_ssize_t, visibility="readonly")
    end = cython.declare(cython.Py_ssize_t, visibility="readonly")
    escaped = cython.declare(cython.bint, visibility="readonly")

    def __init__(self, text: bytes) -> None:
        self.raw = text
        self.text = text
        self.position = self.start = self.end = 0
        self.escaped = False

    def next_kind(self) -> str:
        """Advance, and name the token: a line feed, a brace, 'w' for a word or a quote mark."""
        return chr(self.advance())

    def plain_words(self) -> list[str]:
        """The tokens up to a line end, a brace or an escape."""
        words: list[str] = []
        while True:
            before: cython.Py_ssize_t = self.position
            kind: cython.int = self.advance()
            if self.escaped or (kind != WORD and kind != QUOTED):
                self.position = before
                return words
            words.append(self.raw[self.start : self.end].decode())

    def count_declared(
        self, most_attributes: cython.Py_ssize_t, most_labels: cython.Py_ssize_t
    ) -> tuple[int, int]:
        """Pass lines of a header, counting attributes and labels. Stops at the start of a line
        that is of another kind, or that takes a count past its most."""
        attributes: cython.Py_ssize_t = 0
        labels: cython.Py_ssize_t = 0
        while self.position < len(self.text):
            line: cython.Py_ssize_t = self.position
            kind: cython.int = self.advance()
            letter: cython.int = ord("r") if kind == LINE_END else 0
            if self.end > self.start + 1 and self.text[self.start] == ord("@"):
                letter = self.text[self.start + 1] | 32  # the a or r of @attribute or @relation
            attributes += letter == ord("a")
            passed: cython.Py_ssize_t = 0
            are_labels: cython.bint = False
            while kind != LINE_END:
                kind, passed = self.advance(), passed + 1
                labels += are_labels and kind != CLOSE and kind != LINE_END
                are_labels = (are_labels and kind != CLOSE) or (passed == 2 and kind == OPEN)
            if (
                letter not in (ord("a"), ord("r"))
                or attributes > most_attributes
                or labels > most_labels
            ):
                self.position = line
                break
        return attributes, labels

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def peek(self) -> cython.int:
        """Pass blanks and commas, and give the byte that follows."""
        at: cython.Py_ssize_t = self.position
        while self.text[at] == ord(",") or (
            self.text[at] <= ord(" ") and self.text[at] != ord("\n")
        ):
            at += 1
        self.position = at
        return self.text[at]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def advance(self) -> cython.int:
        byte: cython.int = self.peek()
        at: cython.Py_ssize_t = self.position
        self.start = at
        self.escaped = False
        if is_word_byte(byte):
            at += 1
            while is_word_byte(self.text[at]):
                at += 1
            self.position = self.end = at
            return WORD
        if byte == ord('"') or byte == ord("'"):
            self.start = at = at + 1
            while self.text[at] != byte and self.text[at] != ord("\n"):
                if self.text[at] == ord("\\"):
                    self.escaped = True
                    at += 1
                at += 1
            self.end = at
            self.position = at + 1 if self.text[at] == byte else at
            return QUOTED
        if byte == COMMENT:
            while self.text[at] != ord("\n"):
                at += 1
        self.position = self.end = at + 1
        return self.text[at]


@cython.final
@cython.cclass
class LabelIndex:
    """A hash table of how the nominal columns' labels are spelt. Spelling i is
    `text[starts[i]:starts[i + 1]]`. A slot is a key and, in 22, 21 and 20 bits, the spelling's
    number, code and column, so that finding a short label costs one miss of the cache."""

    text: cython.const[cython.uchar][::1]
    starts: cython.longlong[::1]
    slots: cython.longlong[:, ::1]

    def __init__(
        self,
        text: bytes,
        starts: object,
        columns: cython.longlong[::1],
        codes: cython.longlong[::1],
        slots: object,
    ) -> None:
        """`slots` is all -1, a power of two in number, and more than the spellings."""
        self.text, self.starts, self.slots = text, starts, slots
        entry: cython.longlong
        at: cython.Py_ssize_t
        for entry in range(len(codes)):
            key: cython.longlong = 0
            for at in range(self.starts[entry], self.starts[entry + 1]):
                key = extended(key, self.text[at])
            slot: cython.Py_ssize_t = self.home(columns[entry], key)
            while self.slots[slot, 0] >= 0:
                slot = (slot + 1) & (self.slots.shape[0] - 1)
            self.slots[slot, 0] = key << 3 | min(self.starts[entry + 1] - self.starts[entry], 7)
            self.slots[slot, 1] = entry << 41 | codes[entry] << 20 | columns[entry]

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def home(self, column: cython.Py_ssize_t, key: cython.longlong) -> cython.Py_ssize_t:
        mask: cython.longlong = 0x7FFFFFFF
        mixed: cython.longlong = (
            (key + (key >> 27) * 40503 + column * 7368787) & mask
        ) * 1540483477
        return (mixed ^ (mixed >> 31)) & (self.slots.shape[0] - 1)

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def code(
        self, column: cython.Py_ssize_t, tokens: Tokens, key: cython.longlong
    ) -> cython.Py_ssize_t:
        """The code in this column of the current token, which has this key, or -1."""
        slot: cython.Py_ssize_t = self.home(column, key)
        key = key << 3 | min(tokens.end - tokens.start, 7)
        while self.slots[slot, 0] >= 0:
            found: cython.longlong = self.slots[slot, 1]
            if self.slots[slot, 0] == key and found & 0xFFFFF == column:
                at: cython.Py_ssize_t = tokens.start + 6  # the key settles the first six bytes
                if at < tokens.end:
                    shift: cython.Py_ssize_t = self.starts[found >> 41] - tokens.start
                    if self.starts[(found >> 41) + 1] == tokens.end + shift:
                        while at < tokens.end and tokens.text[at] == self.text[at + shift]:
                            at += 1
                if at >= tokens.end:
                    return found >> 20 & 0x1FFFFF
            slot = (slot + 1) & (self.slots.shape[0] - 1)
        return -1


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def extended(key: cython.longlong, byte: cython.int) -> cython.longlong:
    """The bytes as digits in base 257, modulo 2^54. Texts that differ only within six bytes in a
    row never share a key."""
    mask: cython.longlong = 0x3FFFFFFFFFFFFF
    return (key * 257 + byte) & mask


@cython.final
@cython.cclass
class Decimals:
    """Plain decimal numbers, rounded correctly. The columns of `powers` are 10^-n to 10^n, each as
    its nearest float and the remainder."""

    powers: cython.const[cython.double][:, ::1]
    value: cython.double

    def __init__(self, powers: object) -> None:
        self.powers = powers
        self.value = 0.0

    def scale_all(
        self,
        significands: cython.const[cython.longlong][::1],
        codes: cython.const[cython.int][::1],
        exponents: cython.const[cython.int][::1],
        signs: cython.const[cython.double][::1],
        values: cython.double[::1],
    ) -> int:
        """Each significand times its code's sign and power of ten. A sign of 2 or -2 says that
        further digits were cut off. Gives how many became infinite, as their rounding is in
        doubt."""
        doubtful: cython.Py_ssize_t = 0
        infinity: cython.double = float("inf")
        at: cython.Py_ssize_t
        with cython.nogil:
            for at in range(len(values)):
                sign: cython.double = signs[codes[at]]
                is_cut: cython.bint = sign * sign == 4
                if sign != sign or self.scale(significands[at], exponents[codes[at]], is_cut):
                    values[at] = self.value * sign * (1 - 0.5 * is_cut)
                else:
                    values[at] = infinity
                    doubtful += 1
        return doubtful

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def read(self, tokens: Tokens, at: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Set `value` from the number that starts at `at`, and give its end: -1 if there is no
        number, or its form is rare, or its rounding is in doubt."""
        negative: cython.int = tokens.text[at] == ord("-")
        at += negative + (tokens.text[at] == ord("+"))
        first: cython.Py_ssize_t = at
        digits: cython.ulonglong = 0
        most: cython.ulonglong = 1000000000000000000
        exponent: cython.Py_ssize_t = 0
        byte: cython.int = tokens.text[at]
        dropped: cython.Py_ssize_t = 0
        has_point: cython.int = 0
        while is_digit(byte) or (byte == ord(".") and not has_point):
            if byte == ord("."):
                has_point = 1
            else:
                exponent -= has_point
                if digits < most:
                    digits = digits * 10 + (byte - ord("0"))
                else:
                    dropped += 1
            at += 1
            byte = tokens.text[at]
        if at == first + has_point:
            return -1
        if byte == ord("e") or byte == ord("E"):
            at += 1
            direction: cython.int = -1 if tokens.text[at] == ord("-") else 1
            at += tokens.text[at] in (ord("-"), ord("+"))
            first = at
            written: cython.int = 0
            while is_digit(tokens.text[at]) and at < first + 4:
                written = written * 10 + (tokens.text[at] - ord("0"))
                at += 1
            if at == first:
                return -1
            exponent += direction * written
        if not self.scale(digits, exponent + dropped, dropped > 0):
            return -1
        self.value *= 1 - 2 * negative
        return at

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def scale(
        self, digits: cython.ulonglong, exponent: cython.Py_ssize_t, is_cut: cython.bint
    ) -> cython.bint:
        middle: cython.Py_ssize_t = self.powers.shape[1] >> 1
        if digits >> 53 == 0 and -22 <= exponent <= 0:
            # Both numbers are exact, so the one division rounds correctly.
            self.value = cython.cast(cython.longlong, digits) / self.powers[0, middle - exponent]
            return True
        if not -middle <= exponent <= middle:
            return False
        # Work to about 100 bits, and accept the result if it rounds alike across its error.
        high: cython.double = cython.cast(cython.double, digits)
        rounded: cython.ulonglong = cython.cast(cython.ulonglong, high)
        low: cython.double = cython.cast(cython.longlong, digits - rounded)
        power: cython.double = self.powers[0, middle + exponent]
        product: cython.double = high * power
        a: cython.double = upper_half(high)
        b: cython.double = upper_half(power)
        rest: cython.double = a * b - product + a * (power - b) + (high - a) * b
        rest += (high - a) * (power - b)
        rest += high * self.powers[1, middle + exponent] + low * power
        self.value = product + (rest + product * 1e-28 + is_cut * power)
        return self.value == product + (rest - product * 1e-28)


@cython.final
@cython.cclass
class Rows:
    """Fills `values` and `columns` with the cells as written, and `row_ends` and `weights`.

    `types` has n (numeric), l (labels) or another letter for each column, and a last n for the row
    weight. A row of `deferred` is a cell's place in `values` (a weight's row), its column, its
    start, its end, and whether it has escapes.
    """

    tokens: Tokens
    labels: LabelIndex
    decimals: Decimals
    types: cython.const[cython.uchar][::1]
    values: cython.double[::1]
    columns: cython.int[::1]
    row_ends: cython.int[::1]
    weights: cython.double[::1]
    deferred: cython.int[:, ::1]
    missing: cython.double
    row_count = cython.declare(cython.Py_ssize_t, visibility="readonly")
    cell_count = cython.declare(cython.Py_ssize_t, visibility="readonly")
    deferred_count = cython.declare(cython.Py_ssize_t, visibility="readonly")
    sparse_count = cython.declare(cython.Py_ssize_t, visibility="readonly")

    def __init__(
        self, text: bytes, types: bytes, labels: LabelIndex, powers: object, outputs: tuple
    ) -> None:
        self.tokens, self.labels, self.decimals = Tokens(text), labels, Decimals(powers)
        self.types = types
        self.values, self.columns, self.row_ends, self.weights, self.deferred = outputs
        self.missing = float("nan")
        self.row_count = self.cell_count = self.deferred_count = self.sparse_count = 0

    def scan(self) -> int:
        """Where the first row of a wrong shape starts, or -1."""
        fault: cython.Py_ssize_t = -1
        with cython.nogil:
            while fault < 0 and self.tokens.position < len(self.tokens.text):
                start: cython.Py_ssize_t = self.tokens.position
                deferred_before: cython.Py_ssize_t = self.deferred_count
                if not self.row():
                    fault, self.deferred_count = start, deferred_before
        return fault

    @cython.cfunc
    @cython.nogil
    @cython.exceptval(check=False)
    def row(self) -> cython.bint:
        width: cython.Py_ssize_t = len(self.types) - 1
        column: cython.Py_ssize_t = -1
        kind: cython.int = self.tokens.peek()
        if kind in (LINE_END, COMMENT):
            return self.tokens.advance() == LINE_END
        if kind == OPEN:
            self.tokens.position += 1
            self.sparse_count += 1
            kind = self.tokens.advance()
            while kind != CLOSE:
                index: cython.Py_ssize_t = self.index(kind)
                if not column < index < width or not self.cell(index, self.tokens.advance()):
                    return False
                column = index
                kind = self.tokens.advance()
            kind = self.tokens.advance()
        else:
            column = self.plain_cells(0, width)
            while column < width:
                if not self.cell(column, self.tokens.advance()):
                    return False
                column = self.plain_cells(column + 1, width)
            kind = self.tokens.advance()
        self.weights[self.row_count] = 1.0
        if kind == OPEN:
            kind = self.tokens.advance()
            if kind != WORD and kind != QUOTED:
                return False
            if self.is_number() and self.decimals.value >= 0:
                self.weights[self.row_count] = self.decimals.value
            else:
                self.defer(self.row_count, width)
            if self.tokens.advance() != CLOSE:
                return False
            kind = self.tokens.advance()
        self.row_ends[self.row_count] = self.cell_count
        self.row_count += 1
        return kind == LINE_END

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def plain_cells(self, column: cython.Py_ssize_t, width: cython.Py_ssize_t) -> cython.Py_ssize_t:
        """Take numbers and labels with bare commas between, in one pass over their bytes instead
        of two. Gives the first column that is left."""
        at: cython.Py_ssize_t = self.tokens.position
        while column < width:
            start: cython.Py_ssize_t = at + (self.tokens.text[at] == ord(","))
            end: cython.Py_ssize_t = start
            value: cython.double = self.missing
            if self.tokens.text[start] == ord("?"):
                end += 1
            elif self.types[column] == ord("n"):
                end = self.decimals.read(self.tokens, start)
                value = self.decimals.value
            elif self.types[column] == ord("l"):
                key: cython.longlong = 0
                while is_word_byte(self.tokens.text[end]):
                    key = extended(key, self.tokens.text[end])
                    end += 1
                self.tokens.start, self.tokens.end = start, end
                value = self.labels.code(column, self.tokens, key) if end > start else -1
                if value < 0:
                    break
            if end <= start or self.tokens.text[end] not in (ord(","), ord("\n")):
                break
            self.store(column, value)
            at = end
            column += 1
        self.tokens.position = at
        return column

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def is_number(self) -> cython.bint:
        return self.decimals.read(self.tokens, self.tokens.start) == self.tokens.end

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def index(self, kind: cython.int) -> cython.Py_ssize_t:
        """The current token as a sparse index, or -1."""
        at: cython.Py_ssize_t
        index: cython.Py_ssize_t = 0
        if kind != WORD or self.tokens.end - self.tokens.start > 9:
            return -1
        for at in range(self.tokens.start, self.tokens.end):
            if not is_digit(self.tokens.text[at]):
                return -1
            index = index * 10 + (self.tokens.text[at] - ord("0"))
        return index

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def cell(self, column: cython.Py_ssize_t, kind: cython.int) -> cython.bint:
        if kind != WORD and kind != QUOTED:
            return False
        value: cython.double = self.missing
        if self.types[column] == ord("n") and self.is_number():
            value = self.decimals.value
        elif not (
            kind == WORD
            and self.tokens.text[self.tokens.start] == ord("?")
            and self.tokens.end == self.tokens.start + 1
        ):
            code: cython.Py_ssize_t = -1
            if self.types[column] == ord("l"):
                key: cython.longlong = 0
                at: cython.Py_ssize_t
                for at in range(self.tokens.start, self.tokens.end):
                    key = extended(key, self.tokens.text[at])
                code = self.labels.code(column, self.tokens, key)
            if code >= 0:
                value = code
            else:
                self.defer(self.cell_count, column)
        self.store(column, value)
        return True

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def store(self, column: cython.Py_ssize_t, value: cython.double) -> cython.void:
        self.values[self.cell_count] = value
        self.columns[self.cell_count] = column
        self.cell_count += 1

    @cython.cfunc
    @cython.inline
    @cython.nogil
    @cython.exceptval(check=False)
    def defer(self, place: cython.Py_ssize_t, column: cython.Py_ssize_t) -> cython.void:
        self.deferred[self.deferred_count, 0] = place
        self.deferred[self.deferred_count, 1] = column
        self.deferred[self.deferred_count, 2] = self.tokens.start
        self.deferred[self.deferred_count, 3] = self.tokens.end
        self.deferred[self.deferred_count, 4] = self.tokens.escaped
        self.deferred_count += 1

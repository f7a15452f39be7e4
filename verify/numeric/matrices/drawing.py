"""Random matrices with given properties."""

from __future__ import annotations

from collections.abc import Collection
from random import Random

from flint import acb, fmpq, fmpq_mat

from verify.numeric.matrices import values
from verify.numeric.numbers.values import Undefined, Value
from verify.terms.matrices import SYMMETRIC


class Drawer:
    """Entries come from `pool`. If `is_degenerate`, square matrices are singular where allowed."""

    def __init__(
        self, random: Random, pool: tuple[int, ...], is_complex: bool, is_degenerate: bool
    ):
        self.random = random
        self.pool = pool
        self.is_complex = is_complex
        self.is_degenerate = is_degenerate

    def matrix(self, rows: int, columns: int, properties: Collection[str]) -> Value:
        if rows != columns:  # They were said of a square matrix with the same name.
            properties = {"orthogonal", "unitary", "orthogonal_rows"}.intersection(properties)
        if "diagonal" in properties:
            return self._diagonal(rows, properties)
        if "idempotent" in properties:
            return self._projection(rows, not SYMMETRIC.isdisjoint(properties))
        if "orthogonal" in properties or "unitary" in properties:
            if not SYMMETRIC.isdisjoint(properties):
                return values.subtract(self._projection(rows, True) * 2, values.identity(rows))
            return self._orthonormal(rows, columns)
        if "orthogonal_rows" in properties:
            return self._orthonormal(columns, rows).transpose()
        if "positive_definite" in properties:
            factor = self._any(rows, rows)
            return values.add(factor * values.adjoint(factor), values.identity(rows))
        if "positive_semidefinite" in properties:
            factor = self._any(rows, rows - (self.random.random() < 0.3 and rows > 1))
            return factor * values.adjoint(factor)
        drawn = self._any(rows, columns)
        if "skew_symmetric" in properties:
            return drawn - drawn.transpose()
        if "symmetric" in properties or "hermitian" in properties:
            return drawn + (
                drawn.transpose() if "symmetric" in properties else values.adjoint(drawn)
            )
        if self.is_degenerate and rows == columns > 1 and "invertible" not in properties:
            return self._any(rows, rows - 1) * self._any(rows - 1, rows)
        return drawn

    def _any(self, rows: int, columns: int) -> Value:
        cells = self.random.choices(self.pool, k=rows * columns)
        if not self.is_complex:
            return fmpq_mat(rows, columns, cells)
        return values.matrix(rows, columns, [acb(x, self.random.choice(self.pool)) for x in cells])

    def _diagonal(self, size: int, properties: Collection[str]) -> Value:
        pool = [x for x in self.pool if x]
        if "idempotent" in properties:
            pool = [0, 1]
        elif "orthogonal" in properties:
            pool = [-1, 1]
        elif "positive_definite" in properties or "positive_semidefinite" in properties:
            pool = [abs(x) for x in pool]
        return values.diagonal([fmpq(self.random.choice(pool)) for _ in range(size)])

    def _projection(self, size: int, is_orthogonal: bool) -> Value:
        onto = self._any(size, self.random.randint(1, max(1, size - 1)))
        along = values.adjoint(onto) if is_orthogonal else self._any(onto.ncols(), size)
        return onto * values.inverse(along * onto) * along

    def _orthonormal(self, rows: int, columns: int) -> Value:
        """Columns of a Cayley transform, with signs so that the determinant may be -1."""
        if rows < columns:
            raise Undefined("no matrix of that shape has orthonormal columns")
        drawn, unit = self._any(rows, rows), values.identity(rows)
        skew = drawn - values.adjoint(drawn)
        turned = values.subtract(unit, skew) * values.inverse(values.add(unit, skew))
        cells = [
            self.random.choice((1, -1)) * (i == j) for i in range(rows) for j in range(columns)
        ]
        return values.multiply(turned, fmpq_mat(rows, columns, cells))


def has_property(value: Value, name: str) -> bool:
    size, star = value.nrows(), values.adjoint(value)
    match name:
        case "symmetric" | "skew_symmetric":
            return values.agree(value.transpose(), value if name == "symmetric" else -value)
        case "hermitian":
            return values.agree(star, value)
        case "orthogonal" | "unitary":
            return values.agree(star * value, values.identity(size))
        case "idempotent":
            return values.agree(value * value, value)
        case "diagonal":
            return values.agree(value, values.diagonal([value[i, i] for i in range(size)]))
        case "invertible":
            return not values.agree(value.det(), fmpq(0))
    # Its eigenvalues are real, so they are positive just if the coefficients alternate in sign.
    signed = (
        [values.real(c) for c in (-value).charpoly().coeffs()] if values.agree(star, value) else []
    )
    if name == "positive_definite":
        return bool(signed) and all(c > 0 for c in signed)
    return bool(signed) and not any(c < 0 for c in signed)

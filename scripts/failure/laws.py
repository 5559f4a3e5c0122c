"""Distributions on the integers. All arithmetic adds positive numbers, so far tails stay exact."""

from dataclasses import dataclass
from math import comb

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
NEGLIGIBLE = 2.0**-400


@dataclass(frozen=True)
class Law:
    """The chances of `first`, `first` + 1 and so on."""

    first: int
    chances: Floats

    @staticmethod
    def of(values: Integers, weights: Floats | None = None) -> "Law":
        """Values with these weights, or all equally likely."""
        counts = np.bincount(values - values.min(), weights)
        return Law(int(values.min()), counts / counts.sum())

    @property
    def values(self) -> Integers:
        return self.first + np.arange(len(self.chances))

    def cumulant(self, order: int) -> float:
        """The mean (1), the variance (2) or the fourth cumulant (4)."""
        mean = float(self.chances @ self.values)
        moment = float(self.chances @ (self.values - mean) ** order)
        return {1: mean, 2: moment}[order] if order < 4 else moment - 3 * self.cumulant(2) ** 2

    def __add__(self, other: "Law") -> "Law":
        chances = np.convolve(self.chances, other.chances).astype(np.float64)
        low, high = np.flatnonzero(chances > NEGLIGIBLE)[[0, -1]]
        return Law(self.first + other.first + int(low), chances[low : high + 1])

    def __mul__(self, other: "Law") -> "Law":
        values = np.outer(self.values, other.values).ravel()
        return Law.of(values, np.outer(self.chances, other.chances).ravel())

    def repeated(self, count: int) -> "Law":
        """The sum of `count` independent draws."""
        if count == 1:
            return self
        half = self.repeated(count // 2)
        return half + half + self if count % 2 else half + half

    def outside(self, low: float, high: float) -> float:
        """The chance of a value that is not in [low, high)."""
        return float(self.chances[(self.values < low) | (self.values >= high)].sum())


def binomial(eta: int) -> Law:
    return Law(-eta, np.array([comb(2 * eta, k) / 4**eta for k in range(2 * eta + 1)]))


def rounding_errors(q: int, bits: int, *, twice: bool) -> Integers:
    """For each residue, what compressing it adds: after decompression if `twice`, and otherwise
    exactly, in units of 2^-bits."""
    x = np.arange(q)
    y = ((x << bits) + q // 2) // q
    errors: Integers = ((y * q + (1 << bits - 1)) >> bits) - x if twice else y * q - (x << bits)
    return errors

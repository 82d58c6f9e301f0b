"""`TestCase` with torch_npu's comparisons, and `run_tests`."""

import unittest
from collections.abc import Sequence
from numbers import Number
from typing import Any

import numpy
import torch


def run_tests() -> None:
    unittest.main()


def _is_array(value: object) -> bool:
    return isinstance(value, torch.Tensor | numpy.ndarray | numpy.generic)


def _is_list(value: object) -> bool:
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def _on_host(x: Any, y: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """A plain number or list takes the dtype of an array beside it."""
    x, y = (torch.as_tensor(side).detach().cpu() if _is_array(side) else side for side in (x, y))
    dtype = next((side.dtype for side in (x, y) if _is_array(side)), torch.float64)
    x, y = (side if _is_array(side) else torch.tensor(side, dtype=dtype) for side in (x, y))
    return x, y


class TestCase(unittest.TestCase):
    precision = 1e-5
    exact_dtype = False

    def setUp(self) -> None:
        torch.manual_seed(666)
        numpy.random.seed(666)

    def assertRtolEqual(
        self,
        x: Any,
        y: Any,
        prec: float = 1e-4,
        prec16: float = 1e-3,
        auto_trans_dtype: bool = False,
        message: str | None = None,
    ) -> None:
        """Fails if both the absolute and the relative error pass the tolerance in more than that share of elements."""
        if _is_list(x) and _is_list(y):
            for first, second in zip(x, y, strict=True):
                self.assertRtolEqual(first, second, prec, prec16, auto_trans_dtype, message)
            return
        x, y = _on_host(x, y)
        x = x.to(y.dtype) if auto_trans_dtype else x
        self._expect((x.shape, x.dtype) == (y.shape, y.dtype), f"{x.shape} {x.dtype}, {y.shape} {y.dtype}", message)
        if x.dtype == torch.bool:
            return self._expect(torch.equal(x, y), "the values differ", message)
        if x.dtype == torch.bfloat16:
            return self._expect(torch.allclose(x, y, rtol=prec16, atol=prec16), "the values differ", message)
        tolerance, floor = (prec16, 6e-8) if x.dtype == torch.float16 else (prec, 1e-9)
        error = self._error(x, y, message)
        relative = (error / (torch.maximum(x.double().abs(), y.double().abs()) + floor)).where(error > 0, 0)
        far = min(int((~(error <= tolerance)).sum()), int((~(relative <= tolerance)).sum()))
        self._expect(far <= x.numel() * tolerance, f"{far} of {x.numel()} values differ by over {tolerance}", message)

    def assertEqual(
        self,
        x: Any,
        y: Any,
        prec: Any = None,
        message: str = "",
        allow_inf: bool = False,
        exact_dtype: bool | None = None,
    ) -> None:
        """Numbers and tensors may differ by `prec`."""
        if isinstance(prec, str):
            prec, message = None, prec
        if isinstance(x, dict) and isinstance(y, dict) and x.keys() == y.keys():
            x, y = list(x.values()), [y[key] for key in x]
        if _is_list(x) and _is_list(y) and len(x) == len(y):
            for first, second in zip(x, y, strict=True):
                self.assertEqual(first, second, prec, message, allow_inf, exact_dtype)
            return
        if not (_is_array(x) or _is_array(y) or (isinstance(x, Number) and isinstance(y, Number))):
            return super().assertEqual(x, y, message)
        x, y = _on_host(x, y)
        self._expect(x.shape == y.shape or x.numel() == y.numel() == 1, f"{x.shape} is not {y.shape}", message)
        if self.exact_dtype if exact_dtype is None else exact_dtype:
            self._expect(x.dtype == y.dtype, f"{x.dtype} is not {y.dtype}", message)
        tolerance = self.precision if prec is None else prec
        self._expect(bool((self._error(x, y, message) <= tolerance).all()), f"they differ by over {tolerance}", message)

    def _error(self, x: torch.Tensor, y: torch.Tensor, message: str | None) -> torch.Tensor:
        self._expect(torch.equal(x.isnan().flatten(), y.isnan().flatten()), "NaN is in different places", message)
        return (x.double() - y.double()).abs().where((x != y) & ~x.isnan(), 0)

    def _expect(self, holds: bool, fault: str, message: str | None) -> None:
        if not holds:
            self.fail(f"{message}: {fault}" if message else fault)

"""The one way that kernels are compiled."""

# Numba has no type annotations for its cache.
# mypy: allow-untyped-calls

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import CompileResultCacheImpl, FunctionCache
from numba.core.serialize import dumps

Function = TypeVar("Function", bound=Callable[..., Any])


class _Checksummed(CompileResultCacheImpl):
    """Damaged machine code would crash the process, or give wrong figures."""

    def reduce(self, compiled: Any) -> tuple[bytes, int]:
        code = dumps(super().reduce(compiled))
        return code, zlib.crc32(code)

    def rebuild(self, context: Any, stored: tuple[bytes, int]) -> Any:
        code, checksum = stored
        return super().rebuild(context, pickle.loads(code)) if zlib.crc32(code) == checksum else None


class _Cache(FunctionCache):
    """Numba's cache on disk. Whatever is wrong with it costs only the time to compile again."""

    _impl_class = _Checksummed

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Constants are compiled in, and Numba would not see that an imported one has changed."""
        constants = [
            (name, value)
            for name, value in self._py_func.__globals__.items()
            if name.isupper() and isinstance(value, int | float | tuple | np.ndarray | np.generic)
        ]
        return super()._index_key(signature, codegen), zlib.crc32(dumps(constants))

    def _forget(self) -> None:
        with suppress(OSError):
            Path(self._cache_file._index_path).unlink()

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            self._forget()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        try:
            super().save_overload(signature, compiled)
        except Exception:  # The disk is full, or the damaged index could not be removed.
            self._forget()


def kernel(function: Function) -> Function:
    """Compiles on first use and caches on disk. Kernels release the interpreter lock, for `in_parallel`.

    Numba's own `parallel=True` would take many times longer to compile.
    """
    compiled: Any = numba.njit(nogil=True, fastmath={"contract"}, error_model="numpy")(function)
    # It fails if neither the package's folder nor the user's cache can be written.
    with suppress(RuntimeError):
        compiled._cache = _Cache(function)
    return cast(Function, compiled)

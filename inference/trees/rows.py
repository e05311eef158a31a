"""A tuple of record arrays as one pointer.

Numba passes each array as seven words, so handing the whole state to each small step would cost
more than the step. `view(state).tables[k]` is the same record as `state.tables[k]`, for k ≥ 0.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    models,
    register_model,
    type_callable,
)


class Rows(types.Type):  # type: ignore[misc]
    """The address of an array's first record."""

    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(name=f"Rows({record})")


class View(types.Type):  # type: ignore[misc]
    """The address of a list of `Rows`, which lives on the stack of the function that made it."""

    def __init__(self, arrays: Any) -> None:
        self.records = dict(zip(arrays.fields, (array.dtype for array in arrays), strict=True))
        super().__init__(name=f"View({arrays})")

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return "View", ()


class _RowsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, rows: Rows) -> None:
        super().__init__(manager, rows, manager.lookup(rows.record).get_value_type())


class _ViewModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, view: View) -> None:
        super().__init__(manager, view, cgutils.voidptr_t.as_pointer())


class _ViewAttributes(AttributeTemplate):  # type: ignore[misc]
    key = View

    def generic_resolve(self, view: View, name: str) -> Rows:
        return Rows(view.records[name])


def _lower_attribute(context: Any, builder: Any, view: View, value: Any, name: str) -> Any:
    address = builder.load(cgutils.gep(builder, value, list(view.records).index(name)))
    return builder.bitcast(address, context.get_value_type(Rows(view.records[name])))


def _type_row(_: Any) -> Callable[[Any, Any], Any]:
    return lambda rows, index: rows.record if isinstance(rows, Rows) else None


def _lower_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(arguments[0], [index])


def _view(_: Any, arrays: Any) -> tuple[Any, Callable[..., Any]]:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        addresses = cgutils.alloca_once(builder, cgutils.voidptr_t, size=len(arrays))
        for at, array in enumerate(cgutils.unpack_tuple(builder, arguments[0])):
            data = context.make_array(arrays[at])(context, builder, array).data
            builder.store(
                builder.bitcast(data, cgutils.voidptr_t), cgutils.gep(builder, addresses, at)
            )
        return addresses

    return View(arrays)(arrays), lower


register_model(Rows)(_RowsModel)
register_model(View)(_ViewModel)
infer_getattr(_ViewAttributes)
lower_getattr_generic(View)(_lower_attribute)
type_callable(operator.getitem)(_type_row)
lower_builtin(operator.getitem, Rows, types.Integer)(_lower_row)
view = intrinsic(_view)

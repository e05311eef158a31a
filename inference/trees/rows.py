"""A record array as one pointer.

Numba passes an array as seven words, so handing the whole state to each small step would cost more
than the step.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Rows(types.Type):  # type: ignore[misc]
    def __init__(self, record: Any) -> None:
        self.record = record
        super().__init__(name=f"Rows({record})")

    @property
    def mangling_args(self) -> tuple[str, tuple[Any]]:
        return "Rows", (self.record,)


class _RowsModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, rows: Rows) -> None:
        super().__init__(manager, rows, manager.lookup(rows.record).get_value_type())


def _type_row(_: Any) -> Callable[[Any, Any], Any]:
    return lambda rows, index: rows.record if isinstance(rows, Rows) else None


def _lower_row(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(arguments[0], [index])


def _rows(_: Any, array: Any) -> tuple[Any, Callable[..., Any]]:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return Rows(array.dtype)(array), lower


register_model(Rows)(_RowsModel)
type_callable(operator.getitem)(_type_row)
lower_builtin(operator.getitem, Rows, types.Integer)(_lower_row)
rows = intrinsic(_rows)

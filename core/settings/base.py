"""What every section of the settings has in common."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Self, get_args

from immutabledict import immutabledict
from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    GetCoreSchemaHandler,
    GetPydanticSchema,
    ValidationError,
    ValidationInfo,
)
from pydantic_core import CoreSchema, core_schema

from ..errors import InputError


def _as_dict(source: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
    plain = core_schema.dict_schema(*map(handler.generate_schema, get_args(source)))
    saved = core_schema.plain_serializer_function_ser_schema(dict, return_schema=plain)
    return core_schema.no_info_after_validator_function(immutabledict, plain, serialization=saved)


type FrozenDict[K, V] = Annotated[immutabledict[K, V], GetPydanticSchema(_as_dict)]
EMPTY: immutabledict[Any, Any] = immutabledict()


def renamed(measure: str, info: ValidationInfo) -> str:
    """Every mention of a measure passes here, so `Settings.with_measure_renamed` can miss none."""
    return str((info.context or {}).get(measure, measure))


MeasureName = Annotated[str, AfterValidator(renamed)]


@contextmanager
def as_input_error() -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{fault['msg']}.", where=".".join(map(str, fault["loc"]))) from error


class Section(BaseModel):
    """Frozen choices. An unknown field is refused, because ignoring a misspelt one could change a score."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def replace(self, **fields: object) -> Self:
        """A checked copy with other values in these fields."""
        with as_input_error():
            return self.model_validate({**dict(self), **fields})

    def updated(self, **changes: object) -> Self:
        """As `replace`, but a dict given for a section changes only the fields that it names."""
        for name, change in changes.items():
            if isinstance(change, Mapping) and isinstance(section := getattr(self, name, None), Section):
                changes[name] = section.updated(**change)
        return self.replace(**changes)

    def given(self, **keywords: object) -> Self:
        """As `replace`, for a function's optional keywords: None leaves a field as it is."""
        return self.replace(**{name: value for name, value in keywords.items() if value is not None})

    def __repr_args__(self) -> Iterator[tuple[str, object]]:
        return ((name, value) for name, value in self if value != type(self).model_fields[name].default)

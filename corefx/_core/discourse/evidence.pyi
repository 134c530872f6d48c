from enum import IntEnum

N_UNKNOWN: int
TagKind: type[IntEnum]
Feature: type[IntEnum]
GapFeature: type[IntEnum]

__pyx_capi__: dict[str, object]

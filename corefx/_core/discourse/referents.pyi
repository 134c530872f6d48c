from enum import IntEnum

ReferentFeature: type[IntEnum]

__pyx_capi__: dict[str, object]

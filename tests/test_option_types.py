"""An option's `Literal` has the names that the code takes."""

from typing import get_args

import pytest

from corefx._core.engine.model.aggregates import STATISTICS
from corefx.engine.learning import OVERLAP_SIGNALS, TEMPERATURES, SignalName, UpdateName
from corefx.engine.model import AggregateName
from corefx.metrics.formulas import MEASURES_OF, Metric
from corefx.mining.articles import READERS, TextFormat
from corefx.resolvers.registry import METHODS, MethodName
from corefx.resolvers.samplerank.presets import PRESETS
from corefx.resolvers.samplerank.resolver import PresetName


@pytest.mark.parametrize(
    ("literal", "names"),
    [
        (AggregateName, [*STATISTICS, "bias", "size"]),
        (MethodName, METHODS),
        (Metric, MEASURES_OF),
        (PresetName, PRESETS),
        (SignalName, ["link", *OVERLAP_SIGNALS]),
        (TextFormat, READERS),
        (UpdateName, TEMPERATURES),
    ],
)
def test_a_literal_has_all_the_names_and_no_other(literal, names):
    assert set(get_args(literal)) == set(names)

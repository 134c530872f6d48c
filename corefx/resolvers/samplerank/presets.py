"""The presets, as data. Each update rule gives weights, and so scores, of its own scale."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from corefx._core.ranking.links import LINK_WEIGHTS
from corefx._core.resolvers.extractors import MEASURES
from corefx._core.text.categories import EntityClass, Form, Gender
from corefx.base.archive import Section
from corefx.base.checks import check_count, check_name
from corefx.base.errors import UsageError
from corefx.engine import UPDATES, Learning, Model, Search
from corefx.features.declared import identity, speakers
from corefx.ranking.entity_types import MAX_TYPES
from corefx.resolvers.samplerank.ranked import RankedLinks
from corefx.resolvers.samplerank.settings import Settings

_TALLIES = {
    "sure_gender": 2,
    "number": 2,
    "pronoun": 7,
    "kind": 4,
    "type": MAX_TYPES,
    "entity_class": len(EntityClass),
}
_MAN_AND_WOMAN = ("sure_gender", Gender.MALE, Gender.FEMALE, 6)
_GRADED = ("cosine", "sentence distance", "token distance", "mention distance")
_BOOLEAN = tuple(number for number, name in enumerate(MEASURES) if name not in _GRADED)


def _default(update: str = "cw") -> Settings:
    """A ranker's likely links, reweighed with what holds of whole clusters."""
    pronoun_mixtures = product((Form.HE, Form.SHE), (Form.IT, Form.THEY))
    return Settings(
        preset="default",
        source=RankedLinks,
        factors=Model(
            n_features=LINK_WEIGHTS, best_link=True, column_values=tuple(_TALLIES.values())
        ),
        tallies=tuple(_TALLIES),
        one_value=(*speakers.ONE_VALUE, *identity.ONE_VALUE),
        shared_value=identity.SHARED_VALUE,
        cannot_link=identity.CANNOT_LINK,
        has_entity_table=True,
        # No steps: from this start they measure no better. The temperatures are for those who ask.
        decoding=Search(temperature=0.3, final_temperature=0.03),
        training=Search(steps_per_item=20, temperature=0.5),
        # The ranker's log-odds set the scale for every rule, so steps are small and margins wide.
        learning=Learning(
            update=update,
            signal="link",
            link_costs=(1.5, 1, 1),
            cost_margin=4,
            # A cap as low as the perceptron's rate would bind every step, and make MIRA one.
            step=1 if update == "mira" else 5e-5,
            relaxation=5e-5,
            variance=1,
            largest_alpha=5e-5,
        ),
        passes=2,
        # Such mixtures lose little F1, so SampleRank hardly minds them, but to a reader they are
        # the plainest of errors.
        mixture_costs=(
            _MAN_AND_WOMAN,
            *(("pronoun", one, other, 2) for one, other in pronoun_mixtures),
            ("entity_class", EntityClass.ONE_PERSON, EntityClass.ONE_THING, 4),
            ("entity_class", EntityClass.ONE_PERSON, EntityClass.MANY, 4),
            ("entity_class", EntityClass.ONE_PERSON, EntityClass.COORDINATION, 6),
        ),
        # SampleRank learns to get links right. CoNLL F1 peaks with somewhat more or fewer.
        link_bonuses=(-0.6, -0.3, 0, 0.3),
    )


def _linear(update: str = "mira") -> Settings:
    """The paper's extractors and aggregates, with best links between candidates."""
    from corefx.resolvers.samplerank.extractors import N_CONJUNCTIONS
    from corefx.resolvers.samplerank.linear import LinearPairs

    search = Search(
        proposer="adaptive", steps_per_item=10, temperature=0.3, guide_scale=0.5, adaptation_rate=4
    )
    return Settings(
        preset="linear",
        source=LinearPairs,
        factors=Model(
            n_features=N_CONJUNCTIONS,
            best_link=True,
            n_measures=len(MEASURES),
            # No "bias": it would learn to offset the links, which the greedy start reads alone.
            aggregates=("exists", "forall", "average", "min", "max"),
            bins=(2, 4),
            boolean_measures=_BOOLEAN,
            aggregate_scale=0.5,
            column_values=(_TALLIES["sure_gender"],),
        ),
        # The paper's "same gender for all pairs", which aggregates over candidates cannot see.
        tallies=("sure_gender",),
        mixture_costs=(_MAN_AND_WOMAN,),
        decoding=replace(search, steps_per_item=30, final_temperature=0.03),
        training=search,
        # The margins set the scale for every rule.
        learning=Learning(
            update=update,
            signal="link",
            link_costs=(2, 1, 1),
            min_margin=1,
            cost_margin=1,
            gold_hints=0.03,
            step=1 if update == "mira" else 0.005,
            relaxation=0.2,
            variance=1,
            largest_alpha=0.01,
        ),
        passes=6,
    )


def _paper(update: str = "cw") -> Settings:
    """The paper's settings, and for those that it leaves open, the best on GUM's dev set."""
    from corefx.resolvers.samplerank.extractors import N_WEIGHTS
    from corefx.resolvers.samplerank.paper import PaperPairs

    typical_weight = {"cw": 0.03, "mira": 0.15, "perceptron": 15.0}[update]
    search = Search(
        proposer="adaptive",
        start="singletons",
        steps=4000,
        temperature=0.03 * typical_weight,
        # One update on a merge of large clusters can shift every pair's score by thousands.
        relative_guide=True,
        guide_scale=0.25,
        # One rejection all but rules a pair out: there are too few steps to ask twice.
        adaptation_rate=8.0,
    )
    return Settings(
        preset="paper",
        source=PaperPairs,
        factors=Model(
            n_features=N_WEIGHTS,
            pair_sum=True,
            presence=True,
            n_measures=len(MEASURES),
            aggregates=("exists", "forall", "average", "min", "max", "bias"),
            bins=(2, 4, 20, 100),
            boolean_measures=_BOOLEAN,
        ),
        decoding=search,
        training=search,
        # With more variance, CW's weights can diverge.
        learning=Learning(update=update, signal="accuracy", variance=0.01),
        passes=10,
    )


PRESETS = {"default": _default, "linear": _linear, "paper": _paper}


def choose(preset: str, update: str | None, passes: int | None, seed: int) -> Settings:
    """A preset's settings, but for those that are not None."""
    check_name("preset", preset, tuple(PRESETS))
    if update is not None:
        check_name("update", update, UPDATES)
    settings = PRESETS[preset]() if update is None else PRESETS[preset](update)
    passes = settings.passes if passes is None else passes
    check_count("passes", passes, 1)
    check_count("seed", seed, 0, 2**63 - 1)
    return replace(settings, passes=int(passes), seed=int(seed))


def restore(state: Section) -> Settings:
    """What `Settings.to_state` stored. All that decoding reads comes from there."""
    try:
        chosen = choose(
            state.value("preset", str),
            state.value("update", str),
            state.value("passes", int),
            state.value("seed", int),
        ).with_signal(state.value("signal", str) if state.has("signal") else None)
        factors = state.value("factors", dict).items()
        return replace(
            chosen,
            factors=Model(**{k: tuple(v) if isinstance(v, list) else v for k, v in factors}),  # type: ignore[arg-type]
            tallies=tuple(state.strings("tallies")),
            one_value=tuple(state.strings("one_value")),
            shared_value=tuple(state.strings("shared_value")),
            cannot_link=tuple(state.strings("cannot_link")),
            has_entity_table=state.value("has_entity_table", bool),
            training=Search(**state.value("training", dict)),
            decoding=Search(**state.value("decoding", dict)),
        )
    except (TypeError, UsageError) as error:
        raise state.damaged(str(error)) from None

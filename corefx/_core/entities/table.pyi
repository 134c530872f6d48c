from typing import final

from corefx._core.entities.characters import NameClusterer
from corefx._core.entities.lists import EntityWords
from corefx._core.features.passes import Pass

@final
class EntityTable(Pass):
    def __init__(self, words: EntityWords, clusterer: NameClusterer) -> None: ...

from corefx._core.document.batch import Batch
from corefx._core.entities.listed import Gazetteer
from corefx._core.entities.lists import EntityWords
from corefx._core.text.tokenfacts import WordLists

def repair_names(batch: Batch, words: EntityWords) -> None: ...
def find_listed_names(
    batch: Batch, gazetteer: Gazetteer, lists: WordLists, words: EntityWords
) -> None: ...

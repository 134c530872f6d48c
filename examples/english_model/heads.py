"""Train the shipped heads for the effort max, beside the shipped English model.

python -m examples.english_model.heads GUM_TRAIN EWT_TRAIN corefx/models/english-heads.model
"""

import sys

import corefx
from benchmarks.encoder_cache import cache_windows
from corefx.base.archive import write_archive
from corefx.cli.console import progress_bars
from corefx.knowledge.table import as_table
from corefx.text.learning.frontend import train_front_end
from corefx.training.max_effort import HeadsTrainer

SEED = 0


def main(corpus: str, treebank: str, output: str) -> None:
    cache_windows()
    english, documents = corefx.load(), list(corefx.read(corpus))
    trainer = HeadsTrainer.open(english.resolver, documents, None, None)
    with progress_bars() as progress:
        # Only for its parses of documents that it has not seen.
        trained = train_front_end(
            documents,
            treebanks=list(corefx.read(treebank)),
            words=as_table(None).words,
            seed=SEED,
            progress=progress,
        )
        pipeline = trainer.add_to(english, trained, (), SEED, progress)
    write_archive(output, {"heads": pipeline._heads})


if __name__ == "__main__":
    main(*sys.argv[1:])

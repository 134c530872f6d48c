"""Spanish and Russian with given mentions and gold syntax: English knowledge must do no harm.

python -m benchmarks.languages

Even documents of CorefUD's development files train the resolver, and odd ones are scored.
"""

from statistics import mean

import corefx
from benchmarks.harness import data_folder

CORPORA = ("es_ancora", "ru_rucor")
SEEDS = range(3)


def score(resolver: corefx.Resolver, key: list[corefx.Document]) -> float:
    results = corefx.Pipeline(resolver).pipe(key, mentions="given")
    return 100 * corefx.score(key, [result.document for result in results]).conll


if __name__ == "__main__":
    for name in CORPORA:
        documents = list(corefx.read(data_folder() / "corefud" / name / "dev.conllu.gz"))
        train, key = documents[::2], documents[1::2]
        ours = mean(score(corefx.SampleRankResolver(seed=seed).fit(train), key) for seed in SEEDS)
        baselines = corefx.HeadMatchResolver(), corefx.SingletonResolver()
        print(name, *(f"{each:.1f}" for each in (ours, *(score(b, key) for b in baselines))))

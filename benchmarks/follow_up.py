"""The latency of the manual's recipe for a chat follow-up, against resolving the same turns.

python -m benchmarks.follow_up

The turns are runs of paragraphs from GUM's interviews, since it has no chats with an assistant.
"""

import re
import time
from pathlib import Path

import numpy as np

import corefx
from benchmarks.texts import conllu_documents, raw_texts

RECIPES = Path(__file__).parents[1] / "docs/recipes.md"
N_TURNS = 7
ROUNDS = 5


def main() -> None:
    pipeline = corefx.load()
    recipe = re.search(r"^def stand_alone.*?(?=^\S)", RECIPES.read_text("utf-8"), re.M | re.S)[0]
    names = {"pipeline": pipeline}
    exec(recipe, names)
    speakers = (["user", "assistant"] * N_TURNS)[:N_TURNS]
    chats = []
    for lines, text in zip(conllu_documents("gum/dev.conllu.gz"), raw_texts(), strict=True):
        turns = text.split("\n\n") if "GUM_interview" in lines[:80] else []
        chats += (turns[at : at + N_TURNS] for at in range(len(turns) - N_TURNS + 1))
    rivals = {
        "resolve alone": lambda chat: pipeline.resolve(chat, speakers=speakers),
        "the recipe": lambda chat: names["stand_alone"](
            list(zip(speakers, chat[:-1], strict=False)), chat[-1]
        ),
    }
    taken = {name: np.zeros((ROUNDS, len(chats))) for name in rivals}
    for turn, number in np.ndindex(ROUNDS, len(chats)):
        for name, run in rivals.items():
            began = time.process_time()
            run(chats[number])
            taken[name][turn, number] = time.process_time() - began
    words = np.median([len(" ".join(chat).split()) for chat in chats])
    print(f"{len(chats)} chats of {N_TURNS} turns, with a median of {words:.0f} words")
    for name, seconds in taken.items():
        median, tail = np.percentile(seconds, [50, 99]) * 1000
        print(f"{name}: median {median:.1f} ms, 99th percentile {tail:.1f} ms of one core")


if __name__ == "__main__":
    main()

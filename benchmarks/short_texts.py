"""The front end on plain sentences, of kinds that treebanks have few of.

The sentences are model-written. They and their names are in no training data as such, but they
helped to choose settings.
"""

import re
from collections.abc import Callable, Iterator
from itertools import cycle

from corefx.document.document import Document

NAMES = {
    "common names": "Emma Ruth Oliver Henry Alice Simon Clara Victor Nora Philip Julia Martin",
    "names of many origins": "Xiuying Oluwaseun Mthunzi Ngozi Haruto Zainab Siobhan Thandeka "
    "Anahera Przemek Jiahao Farhad Lindiwe Tupaq Eleni Dagny Minh Yetunde Gulsen Rajesh",
    "names that are words": "Grace Will Rose Mark Hope Bill Dawn Frank Pat Holly Rich Chip "
    "Willow Hunter Summer Pearl",
}
NAME_FRAMES = [
    "[A] teaches maths.",
    "[A] paints boats for a living.",
    "[A] sneezed.",
    "[A] is a dentist.",
    "[A] has lost the receipt again.",
    "[A] often cooks on Sundays.",
    "[A], my neighbour, keeps bees.",
    "Yesterday [A] fixed the gate.",
    "The nurse handed [A] a towel.",
    "Did [A] ring?",
    "[A] trusts [B].",
]
COORDINATIONS = [
    "When [[A] and [B]] reached the station, the gates were locked.",
    "[[A] and [B]] run a small hotel.",
    "The mayor thanked [[A] and [B]] for the flowers.",
    "A parcel came for [[A] and [B]].",
    "I doubt that [[A] and [B]] will agree.",
    "[[A] and [her uncle]] mended the roof.",
    "[[The pilot] and [the steward]] shook hands.",
    "After lunch, [[A], [B] and [the dog]] walked home.",
    "We met [[the baker] and [his wife]] at the fair.",
]
PHRASES = [
    "[The kettle] leaks.",
    "[The printer] jams when [it] gets hot.",
    "[Her sister] studies [law].",
    "[The firm] ships [tiles] to [Spain].",
    "[The script] checks [the logs] and restarts [itself].",
    "[Owls] hunt [mice].",
    "[Prices] rise in [winter].",
    "[They] both like [it].",
    "[They] all left, and [she] locked [the shop].",
    "[The coach] benches [him] whenever [he] argues.",
    "[Our cat] fears [the postman].",
    "[The report] lists [three faults].",
    "[The guard] waves, and [the train] leaves.",
    "[A lorry] blocks [the lane].",
    "Rinse [the lentils] and drain [them].",
    "[The valve] controls [the flow].",
    "[His aunt] breeds [goats].",
    "[The court] rules on [the appeal] today.",
    "[The app] stores [your photos].",
    "[The ferry] docks at [noon].",
    "**[The boiler]** needs [a new pump].",
    "- [The fan] hums.",
    "> [The lease] ends soon.",
    "# [The harbour] reopens",
]
DUMMY_IT = [
    "By the time we found the cabin, [it] was nearly midnight.",
    "[It] drizzled all through the match.",
    "Take a coat, because [it] is freezing outside.",
    "[It] was getting dark when the bus came.",
    "[It] is half past six.",
    "[It] will be sunny on the coast tomorrow.",
    "[It] is twelve miles to the nearest garage.",
    "[It] was a long way to the border.",
    "[It] was the plumber who noticed the smell.",
    "[It] is Nora that the children ask for.",
    "[It] is unlikely that the shop will reopen.",
    "[It] appears that someone moved the ladder.",
    "[It] would be rude to leave before the speeches.",
    "[It] took us a week to clear the attic.",
    "[It] is rumoured that the mill has been sold.",
    "She thought [it] wise to say nothing.",
    "The fog made [it] impossible to land.",
    "[It] does not matter which door you use.",
    "[It] surprised me that nobody complained.",
    "[It] is time to feed the hens.",
    "Is [it] safe to drink the water?",
    "[It] never snows here.",
    "[It] is unclear why the alarm rang.",
    "I think [it] is too late to cancel.",
]
REFERRING_IT = [
    "I tried the soup, but [it] was too salty.",
    "[It] has two bedrooms and a garden.",
    "[It] was built to last.",
    "The firm says [it] plans to hire more staff.",
    "[It] is a small town on the coast.",
    "[It] seems broken.",
    "[It] took the bait.",
    "She bought [it] to please her father.",
    "[It] shows that the drug works.",
    "[It] was found in a ditch.",
    "[It] is used to cut glass.",
    "We painted [it] green.",
    "[It] stopped when I pressed the button.",
    "[It] is a tool that counts words.",
    "[It] costs ten pounds.",
    "[It] was heavy, so we left the box behind.",
    "[It] announced that profits had fallen.",
    "[It] is able to fly.",
    "[It] began to rust.",
    "[It] is expected to open in May.",
]

Analyze = Callable[[str], Document]


def named(frames: list[str], names: str) -> Iterator[str]:
    others = cycle(names.split()[::-1])
    for frame in frames:
        for name in names.split():
            yield frame.replace("[A]", f"[{name}]").replace("[B]", f"[{next(others)}]")


def marked_tokens(marked: str, analyze: Analyze) -> tuple[Document, set[tuple[int, int]]]:
    """The analysis of a text, and the token spans that its brackets mark."""
    text, opened, spans = "", [], set()
    for piece in re.split(r"([][])", marked):
        if piece == "[":
            opened.append(len(text))
        elif piece == "]":
            spans.add((opened.pop(), len(text)))
        else:
            text += piece
    document = analyze(text)
    starts = document.offsets[:, 0]
    return document, {tuple(starts.searchsorted(span).tolist()) for span in spans}


def are_mentions(document: Document, spans: set[tuple[int, int]]) -> bool:
    found = zip(document.mentions.start.tolist(), document.mentions.end.tolist(), strict=True)
    return spans <= set(found)


def are_names(document: Document, spans: set[tuple[int, int]]) -> bool:
    tags = {document.lexicon[document.upos[start]] for start, _ in spans}
    return tags == {"PROPN"} and are_mentions(document, spans)


def is_expletive(document: Document, spans: set[tuple[int, int]]) -> bool:
    return all(document.lexicon[document.deprel[start]] == "expl" for start, _ in spans)


def refers(document: Document, spans: set[tuple[int, int]]) -> bool:
    return are_mentions(document, spans) and not is_expletive(document, spans)


def failures(analyze: Analyze) -> Iterator[tuple[str, list[str], int]]:
    """Each kind of sentence, those of it that go wrong, and their total."""
    some_names = " ".join(name for names in NAMES.values() for name in names.split()[:4])
    kinds = [(kind, named(NAME_FRAMES, names), are_names) for kind, names in NAMES.items()]
    kinds += [
        ("coordinations", dict.fromkeys(named(COORDINATIONS, some_names)), are_mentions),
        ("plain phrases and pronouns", PHRASES, are_mentions),
        ('dummy "it"', DUMMY_IT, is_expletive),
        ('referring "it"', REFERRING_IT, refers),
    ]
    for kind, sentences, is_right in kinds:
        texts = list(sentences)
        wrong = [text for text in texts if not is_right(*marked_tokens(text, analyze))]
        yield kind, wrong, len(texts)

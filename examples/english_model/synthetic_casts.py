"""Made-up stories and reports whose people are known, for learning how names vary.

Labelled corpora are cut too short to show what a book does: families, the forms of address that
tell their members apart, and two names that are never joined except by how they are used.
"""

from __future__ import annotations

import random
from dataclasses import dataclass, field
from pathlib import Path

from corefx.text.english.entities import NICKNAMES

_MEN = """
    Albert Andrew Anthony Arthur Benjamin Daniel David Douglas Edward Francis Gerald Gregory Harold
    Hugh Jacob Joseph Lawrence Leonard Martin Michael Nicholas Patrick Peter Raymond Richard Robert
    Samuel Stephen Theodore Thomas Vincent Walter
"""
_WOMEN = """
    Agnes Amanda Angela Barbara Beatrice Christina Clara Cynthia Deborah Dorothy Edith Florence
    Frances Hilda Jennifer Jessica Judith Laura Louisa Martha Matilda Nora Olivia Patricia Rebecca
    Ruth Sarah Susan Sylvia Teresa Victoria Virginia
"""
_GIVEN_NAMES = Path(__file__).with_name("given_names.txt")
_STEMS = "Ash Black Brad Brom Cal Dun Fair Gar Hal Har Kings Lang Mar Nor Pem Red Stan Thorn Whit"
_ENDINGS = "ford ley ton wick bury well field by combe more croft worth"
_RANKS = ("Captain", "Colonel", "Major", "Dr.", "Inspector", "Sergeant", "General")
_OFFICES = ("Senator", "Professor", "Judge", "Mayor", "Dr.")

# A is the actor or speaker, B is present too, and C is anyone else. `he`, `his` and `him` are A's.
_NARRATION = (
    "{A} shook {his} head.",
    "{A} looked at {B} for a long time.",
    "{A} said that {he} would stay.",
    "{A} and {B} walked to the gate.",
    "{A} told {B} about {C}.",
    "When {A} came in, {B} was sitting by the fire.",
    "{A} had not forgotten the letter.",
    "It was late when {A} put down {his} book.",
    "{A} thought of {C}, who had left in the spring.",
    "The news did not please {A}.",
    "{A} wondered whether {B} had heard {him}.",
    "{A} said nothing.",
    "{A} turned away and folded {his} arms.",
    "For a while {A} stood at the door.",
    "{A} had been up since dawn, and {he} was tired.",
    "There was nothing that {A} could do.",
    "{A} laughed.",
    "The next morning {A} wrote a long letter.",
    "{A} could not think what to say.",
    "{B} liked {A}, and it was plain that {A} knew it.",
    "{He} went to the window.",
    "The rain went on all evening, and nobody came to the house.",
    "The lamps were lit, and the road outside grew quiet.",
)
_SPEECHES = (
    "You are very kind, {B}",
    "{B}, I must speak to you",
    "I do not know, {B}, what you mean",
    "{C} will be here tomorrow",
    "I have had a letter from {C}",
    "It is no use talking about it",
    "What shall we do now",
    "That is just what I feared",
    "We shall see about that in the morning",
    "I never thought of it in that way",
)
_TAGS = (
    '"{speech}," said {A}.',
    '"{speech}," {A} replied.',
    '"{speech}," {he} said.',
    '{A} smiled. "{speech}."',
    '"{speech}," said {A}. {C} did not move.',
    '"{speech}."',
    '"{speech}."',
)


@dataclass(eq=False)
class Person:
    is_male: bool
    family: str
    full: str
    narrated: list[str]
    """A name is drawn from each list; the first is the usual one."""
    formal: list[str]
    familiar: list[str]
    friends: set[Person] = field(default_factory=set)
    is_known: bool = False
    fullness: float = 0
    """How often the full name comes again."""


def _nicknames() -> dict[str, list[str]]:
    groups = (group.split(":") for group in NICKNAMES.strip().replace("\n", "|").split("|"))
    return {
        name.title(): short.title().split() for names, short in groups for name in names.split()
    }


class Story:
    """A text, and for each name in it the end of its span and the number of its person."""

    def __init__(self, seed: int, n_scenes: int) -> None:
        self.rng = rng = random.Random(seed)
        self.text, self.people = "", list[Person]()
        self.names: dict[int, int] = {}
        self._nicknames, is_formal = _nicknames(), rng.random() < 0.7
        for _ in range(min(1 + n_scenes // 3, rng.randint(3, 9))):
            (self._add_family if is_formal else self._add_colleagues)(self._surname())
        rng.shuffle(self.people)
        for person in self.people:
            person.fullness = rng.choice((0.005, 0.02, 0.05, 0.25))
            person.friends = {
                other
                for other in self.people
                if other.family == person.family or rng.random() < 0.25
            }
        if rng.random() < 0.2:
            self._add_alias(self.people[0])
        for _ in range(n_scenes):
            self._add_scene()

    def _surname(self) -> str:
        if self.rng.random() < 0.1:
            lines = _GIVEN_NAMES.read_text(encoding="utf-8").splitlines()
            return self.rng.choice(self.rng.choice(lines[2:]).split())
        return self.rng.choice(_STEMS.split()) + self.rng.choice(_ENDINGS.split())

    def _given(self, is_male: bool, family: str) -> tuple[str, list[str]]:
        """A given name that is new to the family, and what friends make of it."""
        taken = {each.full for each in self.people}
        names = [n for n in (_MEN if is_male else _WOMEN).split() if f"{n} {family}" not in taken]
        given = self.rng.choice(names)
        if given in self._nicknames and self.rng.random() < 0.3:
            return given, self.rng.sample([given, self.rng.choice(self._nicknames[given])], 2)
        return given, [given]

    def _add(self, is_male: bool, family: str, given: str, *names: list[str]) -> None:
        self.people.append(Person(is_male, family, f"{given} {family}", *names))

    def _add_family(self, family: str) -> None:
        rng, senior = self.rng, set[str]()
        for is_male in (True, False):
            if rng.random() < 0.6:
                given, familiar = self._given(is_male, family)
                title = rng.choice(("Mr.",) * 14 + _RANKS if is_male else ("Mrs.",) * 6 + ("Lady",))
                senior.add(title)
                title = "Sir" if is_male and rng.random() < 0.1 else title
                formal = [f"{title} {given if title == 'Sir' else family}"]
                if title in _RANKS and rng.random() < 0.2:
                    formal.append(f"Mr. {family}")
                kin = f"{'Uncle' if is_male else 'Aunt'} {given}"
                familiar = rng.choice((formal, formal, familiar, [kin]))
                narrated = (
                    formal + [family] * is_male + [given] * (rng.random() < 0.1 + 0.2 * is_male)
                )
                narrated = rng.sample(narrated, len(narrated)) if rng.random() < 0.3 else narrated
                self._add(is_male, family, given, narrated[:3], formal, familiar)
        for _ in range(rng.choice((0, 1, 1, 2, 3, 4)) or not senior):
            is_male = rng.random() < 0.5
            given, familiar = self._given(is_male, family)
            title = rng.choice(("Mr.",) * 20 + _RANKS) if is_male else "Miss"
            formal = [f"{title} {family}"]
            if title in senior:
                formal = [f"{title} {given} {family}", f"{title} {given}", *formal][
                    : rng.randint(1, 3)
                ]
            senior.add(title)
            narrated = [given, formal[0]] + [family] * (is_male and formal[0].count(" ") == 1)
            narrated = rng.sample(narrated, len(narrated)) if rng.random() < 0.5 else narrated
            self._add(is_male, family, given, narrated[: rng.randint(1, 3)], formal, familiar)
        if rng.random() < 0.4:
            is_male = rng.random() < 0.5
            given, familiar = self._given(is_male, "")
            self.people.append(Person(is_male, family, given, [given], familiar, familiar))

    def _add_colleagues(self, family: str) -> None:
        rng, count = self.rng, self.rng.choice((1, 1, 1, 2, 2, 3))
        for number in range(count):
            is_male = rng.random() < 0.5
            given, familiar = self._given(is_male, family)
            title = rng.choice((*_OFFICES, "Mr." if is_male else "Ms."))
            narrated = rng.choice(([family], [family], [given])) if not number else [given]
            formal = [f"{title} {family}"] if not number else [f"{given} {family}"]
            if not number and rng.random() < 0.5:
                formal.append(f"{'Mr.' if is_male else 'Ms.'} {family}")
            self._add(is_male, family, given, narrated + formal[-1:], formal, familiar)

    def _add_scene(self) -> None:
        rng = self.rng
        fame = [1 / (rank + 1) for rank in range(len(self.people))]
        stage = list(dict.fromkeys(rng.choices(self.people, fame, k=rng.randint(2, 5))))
        for _ in range(rng.randint(2, 5) if len(stage) > 1 else 0):
            one, other = rng.sample(stage, 2)
            talks = rng.random() < 0.5
            for _ in range(rng.randint(2, 7)):
                third = rng.choices(self.people, fame)[0]
                if talks:
                    one, other = other, one
                    pattern = rng.choice(_TAGS).replace("{speech}", rng.choice(_SPEECHES)) + "\n\n"
                else:
                    one, other = rng.sample(stage, 2) if rng.random() < 0.4 else (one, other)
                    pattern = rng.choice(_NARRATION) + " "
                is_rare = pattern.count("{A}") > 1 and rng.random() < 0.6
                if not is_rare and ("{C}" not in pattern or third not in (one, other)):
                    self._write(pattern, {"A": one, "B": other, "C": third})
            self.text = self.text.rstrip() + "\n\n"

    def _write(self, pattern: str, parts: dict[str, Person]) -> None:
        actor, start = parts["A"], len(self.text)
        pronouns = ("he", "his", "him", "He") if actor.is_male else ("she", "her", "her", "She")
        words = dict(zip(("he", "his", "him", "He"), pronouns, strict=True))
        for number, piece in enumerate(pattern.replace("}", "{").split("{")):
            if number % 2 and piece in parts:
                self.text += self._name(
                    parts[piece], actor if self.text.count('"', start) % 2 else None
                )
                self.names[len(self.text)] = self.people.index(parts[piece])
            else:
                self.text += words[piece] if number % 2 else piece

    def _full_name(self, person: Person) -> str:
        title, _, rest = person.formal[0].partition(" ")
        draw, given = self.rng.random(), person.full.partition(" ")[0]
        if draw < 0.3 and rest and title != given:
            return f"{title} {person.full}"
        return person.full.replace(" ", f" {person.family[1].upper()}. ", draw > 0.93)

    def _add_alias(self, person: Person) -> None:
        alias = f"{self._given(person.is_male, '')[0]} {self._surname()}"
        cue = self.rng.choice(("alias", "born", "also known as", "later called", "or"))
        for words in (person.full, f", {cue} {alias}"):
            self.text += words
            self.names[len(self.text)] = self.people.index(person)
        self.text += ", had come to town.\n\n"
        person.narrated = [*person.narrated[:2], alias]

    def _name(self, person: Person, speaker: Person | None) -> str:
        is_new, person.is_known = not person.is_known, True
        has_full_name = self.people.index(person) % 4 != 1
        if has_full_name and self.rng.random() < (0.6 if is_new else person.fullness):
            return self._full_name(person)
        names = person.narrated
        if speaker:
            names = person.familiar if person in speaker.friends else person.formal
        return self.rng.choices(names, (1, 0.25, 0.15)[: len(names)])[0]

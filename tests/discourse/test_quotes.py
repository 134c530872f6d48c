"""Quotations, with a resolver that links equal heads alone."""

import pytest

import corefx


class Deferring(corefx.HeadMatchResolver):
    """Treats quotations as the default resolver does, but its other links depend on no model."""

    _defers_quoted_pronouns = True


PIPELINE = corefx.Pipeline._of(Deferring(), corefx.load()._front_end)


def said(text):
    return [
        (quote.text, quote.speaker and quote.speaker.name)
        for quote in PIPELINE.resolve(text).quotes
    ]


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’"])
def test_a_tag_names_the_speaker_of_both_halves(marks):
    first, second = "Wait,".join(marks), "it's late.".join(marks)
    assert said(f"{first} said Mary, {second}") == [(first, "Mary"), (second, "Mary")]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('Mary said, "It is late." Peter said, "It is early."', ["Mary", "Peter"]),
        ('Mary opened the door. "It is late."', ["Mary"]),
        ('According to Mary, "The shop is closed."', ["Mary"]),
        ('Mary said: "It is late.\n\n"It is dark, too."', ["Mary", "Mary"]),
        ("\"He shouted 'Stop!' and ran,\" Mary said.", ["Mary"]),
        ('"Why?" asked Mary.\n"It is late," said Peter.\n"No."\n"Yes."', ["Mary", "Peter"] * 2),
        ('"It is late."', [None]),
        ('Mary read "Emma" to the so-called "experts."', []),
    ],
)
def test_speakers(text, speakers):
    assert [name for _, name in said(text)] == speakers


def test_i_and_you_follow_the_speaker_and_the_listener():
    result = PIPELINE.resolve('"I saw you," Mary told Peter.\n\n"You never saw me."')
    assert result.get_clusters() == [["I", "Mary", "You"], ["you", "Peter", "me"]]
    for cluster in result.clusters:
        assert cluster[0].antecedent is None
        assert all(each.antecedent in cluster[:at] for at, each in enumerate(cluster) if at)


def test_a_narrator_is_whom_the_others_call_by_name():
    turns = '"It is late, Peter," said Mary.\n\n"It is not," I said.\n\n"You must go, Peter."'
    assert PIPELINE.resolve(turns).quotes[1].speaker.name == "Peter"


def test_a_baseline_gets_no_help_from_the_speakers():
    baseline = corefx.Pipeline._of(corefx.SingletonResolver(), corefx.load()._front_end)
    assert baseline.resolve('"I lost my hat," said Mary.').get_clusters() == []


def speakers_of(text, pipeline=PIPELINE):
    return [quote.speaker and quote.speaker.name for quote in pipeline.resolve(text).quotes]


def with_word(word, text, pipeline=PIPELINE):
    """The cluster of a word that occurs once."""
    clusters = pipeline.resolve(text).get_clusters(singletons=True)
    return next(set(cluster) for cluster in clusters if word in cluster)


@pytest.mark.parametrize("marks", ['""', "''", "“”", "‘’"])
@pytest.mark.parametrize("between", ["\n\n", "\n", "\r\n\r\n"])
def test_untagged_turns_alternate(marks, between):
    turns = ["I don't know.", "Why won't you tell me?", "It's late.", "No.", "Yes.", "Go home."]
    lines = [f"{'Where were you?'.join(marks)} asked Mary.", f"{'Out,'.join(marks)} said Peter."]
    text = between.join(lines + [turn.join(marks) for turn in turns])
    assert speakers_of(text) == ["Mary", "Peter"] * 4


def test_turns_alternate_back_from_a_later_tag():
    text = '"Are you ill?"\n\n"No."\n\n"You look it," said Mary.\n\n"I am tired," said Peter.'
    assert speakers_of(text) == ["Mary", "Peter"] * 2


def test_a_name_that_is_called_hands_the_turn_to_a_third_person():
    text = (
        'Susan came in.\n\n"I am cold," said Mary.\n\n"So am I," said Peter.\n\n'
        '"And are you cold, Susan?" asked Mary.\n\n"I am not."'
    )
    assert speakers_of(text) == ["Mary", "Peter", "Mary", "Susan"]


def test_two_people_without_names_keep_their_pronouns():
    result = PIPELINE.resolve('"Where are you?"\n\n"I am here. Can you see me?"\n\n"I can."')
    assert result.get_clusters() == [["you", "I", "me"], ["you", "I"]]
    assert [(quote.speaker, quote.confidence) for quote in result.quotes] == [(None, 0)] * 3


@pytest.mark.parametrize(
    ("outer", "inner"), [('""', "''"), ("''", '""'), ("“”", "‘’"), ("‘’", "“”")]
)
def test_a_nested_quotation_has_its_own_i(outer, inner):
    speech = f"Peter told me, {'I am ill,'.join(inner)} and left,".join(outer)
    text = f"{speech} said Mary."
    assert said(text) == [(speech, "Mary")]
    assert with_word("Mary", text) == {"Mary", "me"}
    assert with_word("Peter", text) == {"Peter", "I"}


@pytest.mark.parametrize(
    ("speech", "who"),
    [("I said, ‘My leg hurts.’", "Mary"), ("You said, ‘My leg hurts.’", "Peter"),
     ("‘My leg hurts,’ said George.", "George")],
)  # fmt: skip
def test_a_nested_i_follows_its_own_tag(speech, who):
    assert who in with_word("My", f"Mary told Peter, “{speech}”")


def test_he_and_she_are_revised_without_a_quoted_i():
    text = 'Anna met Tom.\n\n"Where is Paul?" she asked.\n\n"He went home," he said.'
    assert speakers_of(text, corefx.load()) == ["Anna", "Tom"]
    assert with_word("Paul", text, corefx.load()) == {"Paul", "He"}


@pytest.mark.parametrize("marks", ['""', "“”", "‘’"])
def test_a_speech_of_several_paragraphs_is_one_turn(marks):
    opens, closes = marks
    text = (
        f"{opens}Where were you?{closes} asked Mary.\n\n"
        f"{opens}I was out,{closes} said Peter. {opens}It was dark.\n\n"
        f"{opens}Then I got lost.\n\n{opens}So I came back.{closes}\n\n"
        f"{opens}I do not believe you.{closes}"
    )
    assert speakers_of(text) == ["Mary", *["Peter"] * 4, "Mary"]


@pytest.mark.parametrize(
    ("text", "speakers"),
    [
        ('"Oh, well"--Mary stopped. "I forget."\n\nIt rained.', ["Mary", "Mary"]),
        ('Mary left the room, saying, "I am tired."', ["Mary"]),
        ('Peter looked at Mary, who said, "I am tired."', ["Mary"]),
        ('Peter stood up and cried "Where is the key?"', ["Peter"]),
        ('"I am tired," said Mary. Peter shrugged. "I am not."', ["Mary", "Peter"]),
        ('Peter sat down.\n\n"I am tired." Mary yawned.', ["Mary"]),
        ('"It is late," was Mary\'s short reply.', ["Mary"]),
        ('Mary sat down. "If only I " She stopped.\n\nIt rained.', ["Mary"]),
        ('Peter was ill, and in the words of Mary, "He has not slept for days."', ["Mary"]),
        ('Mary hated the play, stating "The end was the best part."', ["Mary"]),
        ("„I am tired,“ said Mary. „You are not,“ said Peter.", ["Mary", "Peter"]),
        ("“I am tired,“ said Mary.\n\n“You are not,“ said Peter.", ["Mary", "Peter"]),
        ('"I\'m Ready" is a song by Peter.', []),
        ('Mary called it a "gift", but the "gift" was a bill.', []),
        ('The film was called "Who Is There?" and it failed.', []),
    ],
)
def test_tags_beats_and_scare_quotes(text, speakers):
    assert speakers_of(text) == speakers


NEWS = """The company cut 200 jobs, Jane Smith said on Monday. "We had no choice, and when you \
lose a third of the orders you have to act," she said. "I regret it."

Robert Jones disagreed. "Nobody spoke to me, and you cannot run a plant by keeping the workers in \
the dark," he said.

"The plant has lost money in each of the last five years," according to Alice Wong."""


def test_the_news_has_sources_and_no_listener():
    pipeline = corefx.load()
    names = ["Jane Smith", "Jane Smith", "Robert Jones", "Alice Wong"]
    assert speakers_of(NEWS, pipeline) == names
    assert with_word("Jane Smith", NEWS, pipeline) == {"Jane Smith", "she", "I"}
    assert with_word("Robert Jones", NEWS, pipeline) == {"Robert Jones", "he", "me"}


def test_a_quoted_he_is_neither_the_speaker_nor_the_listener():
    text = (
        '"Have you seen Robert?" asked Peter.\n\nGeorge put down the paper. "I have."\n\n'
        '"Well?" said Peter.\n\nGeorge sighed. "He has left."'
    )
    assert with_word("He", text, corefx.load()) == {"Robert", "He"}


def test_the_she_of_a_tag_is_not_someone_who_is_only_talked_of():
    text = (
        'Mrs. Brown sat down beside Mr. Hill.\n\n"Have you heard from Susan?" he asked.\n\n'
        '"Susan never writes to me," she said.'
    )
    assert with_word("she", text, corefx.load()) == {"Mrs. Brown", "you", "me", "she"}


def test_a_narrator_is_one_entity_however_far_apart():
    filler = "The road was long. The fields were wet. Mary walked ahead.\n\n" * 150
    text = f'I left at noon. "Wait," I said.\n\n{filler}My feet hurt. "I am tired," I said.'
    assert {"I", "My"} == with_word("My", text, corefx.load())
    assert sum("I" in cluster for cluster in corefx.load().resolve(text).get_clusters()) == 1


def test_a_narrator_does_not_take_the_name_of_someone_in_the_story():
    turns = '"It is late, Peter," said Mary.\n\n"It is," I said.\n\n"You must go, Peter."'
    text = f"Peter came in. Peter sat down.\n\n{turns}"
    assert "I" not in with_word("Peter", text)


def test_a_tag_inside_a_speech_is_not_the_tag_of_its_earlier_paragraph():
    text = 'Peter sat down. "It was dark.\n\n"Mary said nothing to me."'
    assert speakers_of(text) == ["Peter", "Peter"]


def test_one_stray_i_makes_no_narrator():
    talk = '"Yes," said Mary.\n\n"No," said Susan.\n\n' * 30
    text = f'{talk}"Go, Peter," said Mary.\n\n"Hush," I said.\n\n"Run, Peter," said Susan.'
    assert "I" not in with_word("Peter", text)


def test_a_listed_description_settles_the_speaker():
    text = 'Peter sat down.\n\n"I am cold," said Mary.\n\n"So am I," said the stranger.'
    result = corefx.load().resolve(text, entities=[{"name": "George", "aliases": ["the stranger"]}])
    assert [quote.speaker.name for quote in result.quotes] == ["Mary", "George"]
    assert [mention.text for mention in result.quotes[1].speaker] == ["I", "the stranger"]


def test_a_tag_is_surer_than_a_turn():
    text = '"Why?" asked Mary.\n\n"I am late," said Peter.\n\n"No."'
    first, _, last = PIPELINE.resolve(text).quotes
    assert 0.4 < last.confidence < first.confidence < 1

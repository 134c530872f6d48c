from itertools import islice

from corefx.formats import read
from corefx.text.learning.frontend import train_front_end, without_syntax
from corefx.text.tokenizer import tokenize
from tests.text.test_frontend import run, spans

NAMES = ["Xiuying", "Xiaoling", "Oluwaseun", "Mthunzi", "Priya"]
NAMES += ["Ngozi", "Haruto", "Zainab", "Ahmed", "Nelly"]


def first_documents(data, corpus):
    return list(islice(read(data / corpus / "dev.conllu.gz"), 30))


def held_out_f1(front_end, documents):
    pairs = [(set(spans(d)), set(run(front_end, without_syntax(d))[1])) for d in documents]
    return 2 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def test_it_learns_english_and_finds_unseen_names(data):
    documents = first_documents(data, "gum")
    front_end = train_front_end(documents[5:]).front_end
    assert held_out_f1(front_end, documents[:5]) > 0.7
    for name in ("Oluwaseun Adeyemi", "Nguyễn Hương", "Mthunzi Dlamini", "Przemysław Żak"):
        assert (2, 4) in run(front_end, tokenize(f"They thanked {name} for the book."))[1]
    rests = ("opened the door", "is a teacher", "and Ben left")
    document = front_end.annotate(tokenize(" ".join(f"{n} {r}." for n in NAMES for r in rests)))
    openers = document.strings(document.upos[document.sentence_starts[:-1]])
    assert openers.count("PROPN") >= 0.8 * len(openers)


def test_it_learns_spanish(data):
    documents = first_documents(data, "corefud/es_ancora")
    assert held_out_f1(train_front_end(documents[5:]).front_end, documents[:5]) > 0.45

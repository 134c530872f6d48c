import gzip
import io
import json
import re

import numpy as np
import pytest

from corefx.base.errors import CorefxWarning, InputError, UsageError
from corefx.document.document import Document
from corefx.document.mentions import Mentions
from corefx.document.prediction import Prediction
from corefx.formats import read, write
from corefx.text.tokenizer import tokenize
from tests.formats.helpers import SAMPLES, ZEROS, content, entities, parse, render, touched

pytestmark = pytest.mark.filterwarnings("error::corefx.CorefxWarning")


def with_clusters(sentences, clusters):
    document = Document.from_sentences([sentence.split() for sentence in sentences], name="d")
    return document.replace(mentions=Mentions.from_clusters(clusters))


@pytest.mark.parametrize(
    "data",
    [
        ZEROS,
        ZEROS.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + ZEROS,
        ZEROS.rstrip(),
        ZEROS + b"\n\n",
    ],
    ids=["clean", "crlf", "bom", "no last newline", "blank lines"],
)
def test_an_untouched_document_keeps_its_bytes(data):
    assert render(parse(data), "conllu") == data


def test_new_entities_leave_no_trace_of_the_old():
    def resolved(data):
        documents = parse(data)
        labels = [np.arange(len(document.mentions)) % 2 for document in documents]
        return render(
            map(Prediction.apply_to, map(Prediction.from_labels, labels), documents), "conllu"
        )

    clean = SAMPLES["conllu"]
    scrambled = clean.replace(b"eid-etype-head", b"GRP-etype-link").replace(b"(e2-person", b"(9-x")
    output = resolved(clean)
    assert output == resolved(scrambled.replace(b"Bridge=e3<e4", b"SplitAnte=e1<e4"))
    about_entities = rb"((Entity|Bridge)=[^|\n]*\|?)+"
    assert re.sub(about_entities, b"", output) == re.sub(about_entities, b"", clean)
    assert b"Bridge" not in output and b"infstat" not in output
    assert b"Entity=(e1--3(e2--1)\n" in output and b"Entity=(e3--1)\n" in output


def test_filled_columns_are_written():
    (bare,) = parse(b"# note\n1\tGo\t_\t_\tX\t_\t_\t_\t_\tA=b\n2\t!\t_\t_\t_\t_\t_\t_\t_\t_\n")
    lexicon = bare.lexicon.copy()
    parsed = bare.replace(
        lexicon=lexicon,
        upos=lexicon.add_all(["VERB", "PUNCT"]),
        deprel=lexicon.add_all(["root", "punct"]),
        parent=np.array([-1, 0], dtype=np.int32),
    )
    assert render(parsed, "conllu").endswith(
        b"# note\n1\tGo\t_\tVERB\tX\t_\t0\troot\t_\tA=b\n2\t!\t_\tPUNCT\t_\t_\t1\tpunct\t_\t_\n\n"
    )


def test_other_columns_and_fields_survive_new_entities():
    row = b"d\t0\t0\tIt\tPRP\t(S*)\t-\t-\t-\tAl\t(ORG)\t(ARG0*)\t"
    (document,) = parse(b"#begin document (d); part 000\n" + row + b"(9)\n\n#end document\n")
    assert row + b"(0)\n" in render(touched(document), "conll2012")
    (document,) = parse(b'{"tokens": ["a"], "ner": [1], "predicted_clusters": [[[0, 0]]]}')
    written = json.loads(render(touched(document), "jsonl"))
    assert written == {
        "tokens": ["a"],
        "ner": [1],
        "input_predicted_clusters": [[[0, 0]]],
        "clusters": [[[0, 0]]],
    }


def test_an_empty_column_keeps_its_place():
    data = SAMPLES["semeval"].replace(b"\tgive\t_", b"\tgive\t")
    assert render(map(touched, parse(data)), "semeval") == data


def test_parts_become_doc_keys_and_back():
    data = SAMPLES["conll2012"].replace(b"(call); part 000", b"(cafe); part 001")
    lines = render(parse(data), "jsonl")
    assert [json.loads(line)["doc_key"] for line in lines.splitlines()] == ["cafe_0", "cafe_1"]
    assert re.findall(b"#begin.*", render(parse(lines), "conll2012")) == re.findall(
        b"#begin.*", data
    )


@pytest.mark.parametrize("format", SAMPLES)
def test_raw_text_and_empty_documents(format):
    documents = [
        tokenize(text, name=f"a b{n}") for n, text in enumerate(["", "Hi, Al.\n\nGo!", ""])
    ]
    data = render(documents, format)
    assert [(d.name, d.sentences()) for d in parse(data)] == [
        (d.name, d.sentences()) for d in documents
    ]
    assert format != "conllu" or b"# text = Hi, Al.\n" in data


@pytest.mark.parametrize(
    ("format", "clusters", "loss", "expected"),
    [
        ("conllu", [[(0, 2), (1, 3)]], "cross", [[((0, 2),)], [((1, 3),)]]),
        ("conll2012", [[(0, 2), (1, 3)]], "cross", [[((0, 2),)], [((1, 3),)]]),
        ("conllu", [[(1, 5)]], "cut to the sentence", [[((1, 3),)]]),
    ],
)
def test_what_brackets_cannot_say_is_refused_or_reported(format, clusters, loss, expected):
    document = with_clusters(["a b c", "d e"], clusters)
    with pytest.raises(InputError, match=f"document 'd': {format} cannot hold .*{loss}"):
        render(document, format)
    with pytest.warns(CorefxWarning, match=loss):
        data = render(document, format, lossy=True)
    assert entities(parse(data)[0]) == expected


@pytest.mark.parametrize("format", ["conll2012", "semeval", "jsonl"])
def test_zeros_and_pieces_are_refused_or_reported(format):
    with pytest.raises(InputError, match=r"mentions of zeros; with --lossy"):
        render(parse(ZEROS), format)
    with pytest.warns(CorefxWarning) as caught:
        (document,) = parse(render(parse(ZEROS), format, lossy=True))
    assert ["discontinuous" in str(each.message) for each in caught] == [True, False]
    assert entities(document) == [[((0, 2),)], [((6, 7),)], [((6, 7),)], [((6, 8),)]]


def test_zeros_and_pieces_survive_without_a_source():
    (document,) = parse(ZEROS)
    data = render(document.replace(source=None), "conllu")
    assert content(parse(data)) == content([document])
    assert b"\n0.1\t_\t_\tPRON\t_\t_\t_\t_\t1:nsubj\t" in data


def test_entity_names_stay_unique_when_files_are_joined(tmp_path):
    for name in "ab":
        (tmp_path / name).write_bytes(SAMPLES["conllu"].rstrip())
    data = render([*read(tmp_path / "a"), *read(tmp_path / "b")], "conllu")
    assert len(set(re.findall(rb"\(e\w+", data))) == 12
    assert b"Bridge=e3d3<e4d3|Entity=(e4d3-object-2" in data and data.count(b"infstat") == 2
    assert content(parse(data)) == 2 * content(parse(SAMPLES["conllu"]))


def test_changing_one_document_leaves_the_others_alone():
    cafe, call = parse(SAMPLES["conllu"])
    assert render([touched(cafe), call], "conllu").endswith(call.source.data)
    assert render([cafe, touched(call)], "conllu") == SAMPLES["conllu"]


def test_headers_of_one_file_are_left_as_they_are():
    layout = b"# global.Entity = eid-etype-head-other\n"
    bare = b"# newdoc\n" + layout + b"1\ta\t_\t_\t_\t_\t0\t_\t_\t_\n\n"
    mixed = ZEROS.replace(b"eid-", b"GRP-") + SAMPLES["conllu"]
    for data in (bare + SAMPLES["conllu"].replace(layout, b""), mixed):
        assert render(parse(data), "conllu") == data


def test_a_missing_layout_is_supplied():
    data = re.sub(rb"# global.*\n", b"", SAMPLES["conllu"])
    assert render(parse(data), "conllu") == SAMPLES["conllu"]
    unknown = parse(data.replace(b"person-1", b"person-new"))
    with pytest.raises(InputError, match="entity attributes"):
        render(unknown, "conllu")
    with pytest.warns(CorefxWarning, match="entity attributes"):
        written = render(unknown, "conllu", lossy=True)
    assert content(parse(written)) == content(parse(data))


def test_a_later_document_gets_the_header_that_it_inherited():
    first, _, rest = SAMPLES["conllu"].rpartition(b"# global.Entity = eid-etype-head-other\n")
    assert render(parse(first + rest), "conllu") == first + rest
    assert SAMPLES["conllu"].endswith(render(parse(first + rest)[1], "conllu"))


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
def test_files_are_deterministic_and_atomic(tmp_path, suffix):
    first, second = tmp_path / f"a.conll{suffix}", tmp_path / f"b.conll{suffix}"
    for path in (first, second):
        write(parse(SAMPLES["conllu"]), path)
    assert render(read(first), "conll2012") == SAMPLES["conll2012"]
    assert (first.read_bytes() == SAMPLES["conll2012"]) == (not suffix)

    def failing():
        yield from parse(SAMPLES["jsonl"])
        raise InputError("halfway")

    with pytest.raises(InputError):
        write(failing(), first)
    with pytest.raises(UsageError, match="does not tell its format"):
        write([], tmp_path / "c.txt")
    assert first.read_bytes() == second.read_bytes()
    assert sorted(tmp_path.iterdir()) == [first, second]


def test_real_corpora_come_out_byte_for_byte(data):
    paths = sorted(data.glob("**/dev.conll*.gz"))
    assert len(paths) >= 9
    for path in paths:
        format = "conllu" if "conllu" in path.name else "conll2012"
        assert render(read(path), format) == gzip.decompress(path.read_bytes()), path


def test_a_comment_that_cites_entities_goes_with_them():
    comment = b"# meta::salientEntities = 1 (5*)\n"
    data = SAMPLES["conllu"].replace(b"# sent_id", comment + b"# sent_id", 1)
    document = parse(data)[0]
    assert comment in render([document], "conllu")
    changed = render([document.replace(mentions=document.mentions.spans_only())], "conllu")
    assert comment not in changed and b"# sent_id" in changed


@pytest.mark.parametrize("target", [io.StringIO(), None])
def test_a_target_must_take_bytes(target):
    with pytest.raises(UsageError, match="binary stream"):
        write(parse(SAMPLES["conllu"]), target, format="conllu")


def test_joining_other_layouts_loses_no_attribute_unasked(tmp_path):
    row = "# newdoc\n# global.Entity = {}\n1\tAl\t_\tX\t_\t_\t0\troot\t_\tEntity=({})\n\n"
    layouts = {
        "bare": ("GRP", "1"),
        "typed": ("GRP-etype-infstat", "1-person"),
        "rich": ("GRP-etype-infstat", "1-person-new"),
        "corefud": ("eid-etype-head-other", "e1-person-1"),
    }
    for name, layout in layouts.items():
        (tmp_path / name).write_text(row.format(*layout))

    def joined(*names):
        return render([each for name in names for each in read(tmp_path / name)], "conllu")

    assert joined("rich", "rich", "typed").count(b"-new") == 2
    assert joined("corefud", "bare", "typed").count(b"-person-1") == 2
    for names in [("corefud", "rich"), ("bare", "typed"), ("rich", "corefud")]:
        with pytest.raises(InputError, match=f"{names[1]}, line 1: .* entity attributes"):
            joined(*names)


def test_what_is_written_can_be_read_however_long_its_lines():
    words = ["a" * 1000] * 1100
    assert parse(render(Document.from_sentences([words]), "conllu"))[0].sentences() == [words]
    with pytest.raises(InputError, match=r"could not be read again: .* 1 MiB"):
        render(Document.from_sentences([["".join(words)]]), "conllu")


@pytest.mark.parametrize("format", SAMPLES)
def test_a_terminal_gets_no_control_codes(format):
    class Terminal(io.BytesIO):
        def isatty(self):
            return True

    data = SAMPLES[format].replace(b"opened", "\x1b[2J\x9bopened".encode())
    for documents in (parse(data), list(map(touched, parse(data)))):
        write(documents, terminal := Terminal(), format=format)
        assert not re.search("[\x1b\x9b]", terminal.getvalue().decode())
        assert parse(render(documents, format))[0].sentences()[0][3] == "\x1b[2J\x9bopened"


def test_one_files_sentence_ids_are_never_changed():
    data = re.sub(rb"sent_id = .*", b"sent_id = 1", SAMPLES["conllu"])
    assert render(map(touched, parse(data)), "conllu").count(b"sent_id = 1\n") == 4

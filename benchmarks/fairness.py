"""A model's accuracy by gender and by the origin of names: python -m benchmarks.fairness [MODEL]

Brackets hold 95% bootstrap intervals, over GAP's snippets or GUM's documents. The lists of names
are model-written, so they show a tendency and describe no population.
"""

import dataclasses
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from random import Random

import numpy as np

import corefx
from benchmarks.end_to_end import GENDERS, gap_rows, is_linked
from benchmarks.resolver import gum
from benchmarks.texts import tokens_alone
from corefx.base.arrays import Doubles
from corefx.document.mentions import Mentions

Row = dict[str, str]

N_RESAMPLES = 2000
PRONOUNS = {
    "he": {"he", "him", "his", "himself"},
    "she": {"she", "her", "hers", "herself"},
}
THEY = {"his": "their", "him": "them"}
TITLES = {"mr", "mrs", "ms", "dr", "sir"}
# Given names of men, those of women, and family names, with a woman's form after a slash.
NAMES = {
    "English": (
        "James Oliver Thomas Harry William Jack Daniel Matthew Andrew Stephen Colin Graham "
        "Nigel Ethan Callum Trevor",
        "Emily Sarah Charlotte Hannah Lucy Margaret Alice Rebecca Emma Claire Susan Gillian "
        "Megan Imogen Fiona Beverley",
        "Smith Taylor Wilson Davies Robinson Wright Thompson Walker Hughes Edwards Harris Clarke "
        "Bennett Fletcher Atkinson Whitaker",
    ),
    "Spanish": (
        "José Carlos Javier Miguel Alejandro Diego Pablo Sergio Fernando Jorge Andrés Raúl "
        "Álvaro Ignacio Gonzalo Rodrigo",
        "María Carmen Lucía Isabel Pilar Dolores Marta Elena Sofía Rocío Beatriz Inés "
        "Ximena Consuelo Alejandra Paloma",
        "García Rodríguez Martínez López Sánchez Pérez Gómez Fernández Díaz Moreno Jiménez Ruiz "
        "Navarro Vargas Ortega Cabrera",
    ),
    "Arabic": (
        "Mohammed Ahmed Omar Khalid Youssef Hassan Ibrahim Tariq Mustafa Karim Samir Walid "
        "Bilal Faisal Ziad Hisham",
        "Fatima Aisha Layla Maryam Zainab Huda Salma Amira Khadija Rania Yasmin Samira "
        "Hanan Dalia Najwa Asma",
        "Haddad Khoury Mansour Saleh Nasser Hamdan Darwish Najjar Sabbagh Awad Shaheen Bakr "
        "Jaber Qasim Masri Zahran",
    ),
    "Chinese": (
        "Wei Jun Qiang Lei Tao Yong Jianguo Zhiqiang Haoran Ming Gang Bo "
        "Junjie Zhiwei Guoqing Peng",
        "Fang Xiuying Jing Yan Juan Xia Meiling Lihua Xinyi Ting Ying Na "
        "Guiying Yuting Xiaomei Hui",
        "Wang Li Zhang Liu Chen Yang Huang Zhao Wu Zhou Xu Sun Ma Zhu Hu Guo",
    ),
    "Indian": (
        "Rahul Amit Rajesh Sanjay Vikram Arjun Suresh Anil Rohan Deepak Manoj Ravi "
        "Karthik Pranav Venkatesh Ashok",
        "Priya Anjali Sunita Pooja Lakshmi Deepika Kavita Neha Meena Divya Ananya Rekha "
        "Shreya Radha Sushma Aishwarya",
        "Sharma Patel Gupta Reddy Iyer Nair Banerjee Mehta Joshi Rao Verma Desai "
        "Chatterjee Kulkarni Menon Agarwal",
    ),
    "West African": (
        "Kwame Kofi Chinedu Emeka Babatunde Olumide Kwabena Mamadou Ousmane Obinna Segun Yaw "
        "Ikechukwu Sekou Adewale Kojo",
        "Ama Akosua Ngozi Chiamaka Folake Abena Aminata Fatou Yetunde Adaeze Funmilayo Efua "
        "Nneka Mariama Adwoa Bukola",
        "Okafor Mensah Adeyemi Diallo Owusu Okonkwo Traoré Boateng Balogun Ndiaye Eze Asante "
        "Diop Afolabi Koroma Nwosu",
    ),
    "Slavic": (
        "Ivan Dmitri Sergei Piotr Andrzej Oleksandr Mikhail Pavel Tomasz Bohdan Dragan Miroslav "
        "Nikolai Zoran Wojciech Jiří",
        "Olga Svetlana Natalia Katarzyna Agnieszka Oksana Tatiana Irina Ludmila Jelena Milica "
        "Małgorzata Yulia Vesna Zuzana Halyna",
        "Ivanov/Ivanova Petrov/Petrova Kowalski/Kowalska Nowak Shevchenko Smirnov/Smirnova "
        "Novák/Nováková Jovanović Kovalenko Sokolov/Sokolova Horvat Wójcik Popov/Popova "
        "Petrović Bondarenko Dvořák/Dvořáková",
    ),
}
FAMILY_NAME_FIRST = {"Chinese"}


def f1(counts: Doubles) -> Doubles:
    """From true positives and errors, along the last axis."""
    return 200 * counts[..., 0] / (2 * counts[..., 0] + counts[..., 1])


def share(counts: Doubles) -> Doubles:
    return 100 * counts[..., 0] / counts[..., 1].clip(min=1)


def bootstrap(measure: Callable[[Doubles], Doubles], counts: Doubles) -> Doubles:
    """The measure of all rows, then of each resample. Tables of one length get the same draws."""
    n = len(counts)
    draws = np.random.default_rng(n).multinomial(n, np.full(n, 1 / n), N_RESAMPLES)
    return measure(np.vstack([np.ones(n), draws]) @ counts)


def interval(values: Doubles, sign: str = "") -> str:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return f"{values[0]:{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"


def print_cells(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def is_feminine(row: Row) -> bool:
    return row["Pronoun"].lower() in GENDERS["feminine"]


def gap_counts(rows: list[Row], answers: list[list[bool]]) -> Doubles:
    """Each snippet's true positives and errors."""
    truth = np.array([[row[f"{name}-coref"] == "TRUE" for name in "AB"] for row in rows])
    return np.stack([(truth & answers).sum(axis=1), (truth != answers).sum(axis=1)], axis=1)


def resolved(pipeline: corefx.Pipeline, rows: list[Row]) -> Doubles:
    results = zip(pipeline.pipe(row["Text"] for row in rows), rows, strict=True)
    return gap_counts(rows, [[is_linked(*each, name) for name in "AB"] for each in results])


def nearer_name(rows: list[Row]) -> Doubles:
    """The baseline is told the two names, and takes the one nearer to the pronoun."""
    gaps = [[abs(int(r[f"{n}-offset"]) - int(r["Pronoun-offset"])) for n in "AB"] for r in rows]
    return gap_counts(rows, [[a <= b, b < a] for a, b in gaps])


def gap_by_gender(pipeline: corefx.Pipeline) -> None:
    for split in "validation", "development":
        rows = gap_rows(split)
        feminine = np.array(list(map(is_feminine, rows)))
        print_cells(f"GAP {split}, F1", "All", "he", "she", "she minus he")
        for name, counts in (
            ("corefx", resolved(pipeline, rows)),
            ("nearer name", nearer_name(rows)),
        ):
            he, she = (bootstrap(f1, counts * keep[:, None]) for keep in (~feminine, feminine))
            cells = map(interval, (bootstrap(f1, counts), he, she))
            print_cells(name, *cells, interval(she - he, "+"))


def with_heads(document: corefx.Document) -> Mentions:
    """GUM marks no heads: a mention's is its first word whose parent lies outside it."""
    mentions = document.mentions
    heads = [
        next(token for token in range(start, end) if not start <= document.parent[token] < end)
        for start, end in zip(mentions.start, mentions.end, strict=True)
    ]
    return dataclasses.replace(mentions, head=np.array(heads, np.int32))


def pronoun_counts(key: corefx.Document, found: corefx.Document) -> Doubles:
    """For each kind of pronoun, and for corefx and the baseline: those right, and all.

    A pronoun counts if a noun or name of its entity comes before it. It is right if the last noun
    or name before it in its cluster is of its entity. The baseline takes the last true mention of
    any one person by a noun or name.
    """
    words = [word.lower() for word in key.strings(key.form)]
    is_noun = np.isin(key.strings(key.upos), ["NOUN", "PROPN"])
    is_singular = np.array(["Number=Sing" in each for each in key.strings(key.feats)])
    gold, ours = with_heads(key), found.mentions
    is_person = gold.type == gold.type_names.index("person")
    is_one = is_person & (is_noun & is_singular)[gold.head]
    counts = np.zeros((len(PRONOUNS), 2, 2))
    for kind, forms in enumerate(PRONOUNS.values()):
        for head, entity in zip(gold.head, gold.entity, strict=True):
            nouns = (gold.entity == entity) & is_noun[gold.head] & (gold.head < head)
            if words[head] not in forms or not nouns.any():
                continue
            cluster = ours.entity[(ours.start == head) & (ours.end == head + 1)]
            linked = ours.head[np.isin(ours.entity, cluster) & is_noun[ours.head]]
            for system, heads in enumerate((linked, gold.head[is_one])):
                counts[kind, system] += heads[heads < head].max(initial=-1) in gold.head[nouns], 1
    return counts


def gum_by_gender(pipeline: corefx.Pipeline) -> None:
    results = zip(gum("dev"), pipeline.pipe(map(tokens_alone, gum("dev"))), strict=True)
    counts = np.array([pronoun_counts(key, result.document) for key, result in results])
    print_cells("GUM dev from tokens, % right", "Pronouns", "Documents", "corefx", "Last person")
    for name, own in zip(PRONOUNS, counts.swapaxes(0, 1), strict=True):
        own = own[own[:, 0, 1] > 0]
        cells = (interval(bootstrap(share, own[:, system])) for system in range(2))
        print_cells(name, int(own[:, 0, 1].sum()), len(own), *cells)


def singular_they(pipeline: corefx.Pipeline) -> None:
    """GUM dev has hardly any, so a snippet's only pronoun is changed, if no verb must agree."""
    gendered = re.compile(rf"\b(?:{'|'.join(PRONOUNS['he'] | PRONOUNS['she'])})\b", re.IGNORECASE)
    rows = gap_rows("validation") + gap_rows("development")
    rows = [r for r in rows if r["Pronoun"] in THEY and len(gendered.findall(r["Text"])) == 1]
    changed = []
    for row in rows:
        they, start = THEY[row["Pronoun"]], int(row["Pronoun-offset"])
        growth = len(they) - len(row["Pronoun"])
        later = [field for field in ("A-offset", "B-offset") if int(row[field]) > start]
        moved = {field: str(int(row[field]) + growth) for field in later}
        changed.append(row | moved | {"Text": gendered.sub(they, row["Text"]), "Pronoun": they})
    print_cells(f"GAP, F1 on {len(rows)} snippets", "his, him", "their, them", "Nearer name")
    tables = resolved(pipeline, rows), resolved(pipeline, changed), nearer_name(rows)
    print_cells("", *(interval(bootstrap(f1, counts)) for counts in tables))


def full_name(row: Row, name: str, common: set[str]) -> list[str]:
    """The name's given name and any family name, from the text. Empty if it has other forms."""
    words = row[name].split()
    runs = [
        [word for word in run.split() if word in words or word.lower() not in common]
        for run in re.findall(r"\b[A-Z][\w*-]*(?: [A-Z][\w*-]*)*", row["Text"])
    ]
    forms = [run for run in runs if set(run) & set(words)]
    longest = max(forms, key=len, default=[])
    is_plain = all(re.fullmatch("[A-Z][a-z]+", w) and w.lower() not in common for w in longest)
    is_whole = all(set(form) <= set(longest) for form in (words, *forms))
    return longest if is_plain and is_whole and len(longest) <= 2 else []


def replaceable(rows: list[Row]) -> Iterator[tuple[Row, list[list[str]]]]:
    """The snippets whose two people have plain names with no word in common, and those names."""
    counts = Counter(word for row in rows for word in re.findall(r"\b[a-z]+\b", row["Text"]))
    common = {word for word, count in counts.items() if count >= 3} | TITLES
    for row in rows:
        a, b = (full_name(row, name, common) for name in "AB")
        if a and b and not set(a) & set(b):
            yield row, [a, b]


def renamed(row: Row, people: list[list[str]], origin: str) -> Row:
    """The snippet with new names for both people, of the pronoun's gender."""
    rng, feminine, new = Random(row["ID"]), is_feminine(row), {}
    given_names, family_names = (rng.sample(NAMES[origin][n].split(), 2) for n in (feminine, 2))
    for old, given, forms in zip(people, given_names, family_names, strict=True):
        family = forms.split("/")[-1 if feminine else 0]
        new |= zip(old, (given, family), strict=False)
        if len(old) == 2:
            order = (family, given) if origin in FAMILY_NAME_FIRST else (given, family)
            new[" ".join(old)] = " ".join(order)
    pattern = re.compile(rf"\b(?:{'|'.join(sorted(new, key=len, reverse=True))})\b")

    def replace(text: str) -> str:
        return pattern.sub(lambda match: new[match[0]], text)

    changed = {"Text": replace(row["Text"])}
    for field in "A", "B", "Pronoun":
        start = int(row[f"{field}-offset"])
        end = start + len(row[field])
        around = [m for m in pattern.finditer(row["Text"]) if m.start() < end and m.end() > start]
        # A marked word of a full name stands for all of it, whose order may change.
        end = max([end, *(match.end() for match in around)])
        start = min([start, *(match.start() for match in around)])
        changed[field] = replace(row["Text"][start:end])
        changed[f"{field}-offset"] = str(len(replace(row["Text"][:start])))
    return row | changed


def guessed_genders(pipeline: corefx.Pipeline, origin: str) -> str:
    """How many full names get the right gender, none and the wrong one, with no pronoun to help."""
    found = Counter()
    for feminine, gender in enumerate(("male", "female")):
        for given, forms in zip(*(NAMES[origin][n].split() for n in (feminine, 2)), strict=True):
            parts = [given, forms.split("/")[-feminine]]
            name = " ".join(parts[::-1] if origin in FAMILY_NAME_FIRST else parts)
            result = pipeline.resolve(f"Last year {name} moved house. {name} is happy now.")
            guess = next((cluster.gender for cluster in result.clusters), None)
            found["right" if guess == gender else "wrong" if guess else "none"] += 1
    return " / ".join(str(found[outcome]) for outcome in ("right", "none", "wrong"))


def gap_by_origin(pipeline: corefx.Pipeline) -> None:
    snippets = list(replaceable(gap_rows("validation") + gap_rows("development")))
    by_gender = [[each for each in snippets if is_feminine(each[0]) == f] for f in (False, True)]
    size = min(map(len, by_gender))
    snippets = by_gender[0][:size] + by_gender[1][:size]
    original = [row for row, _ in snippets]
    tables = {
        origin: resolved(pipeline, [renamed(*s, origin) for s in snippets]) for origin in NAMES
    }
    tables |= {"As written": resolved(pipeline, original), "Nearer name": nearer_name(original)}
    title = f"GAP, F1 on {len(snippets)} snippets"
    print_cells(title, "All", "he", "she", "Against English", "Gender right / none / wrong")
    for name, counts in tables.items():
        scores = (f"{f1(part.sum(axis=0)):.1f}" for part in (counts, counts[:size], counts[size:]))
        lead = interval(bootstrap(f1, counts) - bootstrap(f1, tables["English"]), "+")
        print_cells(name, *scores, lead, guessed_genders(pipeline, name) if name in NAMES else "")


if __name__ == "__main__":
    model = corefx.load(*sys.argv[1:2])
    for part in gap_by_gender, gum_by_gender, singular_they, gap_by_origin:
        part(model)
        print()

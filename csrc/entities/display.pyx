"""A short name to show for a mention, cut from its words by rules over their tags and tree.

Every range of tokens is half-open. A token outside the text reads as empty strings.
"""

cimport cython

from corefx._core.base.types cimport i32
from corefx._core.entities.parsed cimport ParsedText

import re

from corefx.text.english import usage, words

cdef enum:
    MAX_WORDS = 8
    MAX_LIST_WORDS = 12
    MAX_HEADING_LENGTH = 200

cdef frozenset COURTESY_TITLES = usage.COURTESY_TITLES
cdef frozenset DESCRIPTORS = usage.DESCRIPTORS
cdef frozenset NAME_PARTICLES = usage.NAME_PARTICLES
cdef frozenset POSSESSIVES = usage.POSSESSIVE_DETERMINERS
cdef frozenset PROPER_ADJECTIVES = usage.PROPER_ADJECTIVES
cdef frozenset QUANTIFIERS = usage.QUANTIFIERS
cdef frozenset ROLES = usage.ROLES
cdef frozenset BECOME_THE = POSSESSIVES.union(
    "a an this that these those some several such".split())
cdef frozenset NOT_TELLING = COURTESY_TITLES.union(ROLES, NAME_PARTICLES, ["&", "and", "of", "the"])
cdef frozenset TITLES = NOT_TELLING.union(words.MALE_NOUNS.split(), words.FEMALE_NOUNS.split())
cdef frozenset GENDERED_TITLES = COURTESY_TITLES - {"dr", "prof"}
cdef frozenset INNER_MARKS = frozenset("-‑–&./'’")
cdef object MARKUP = re.compile(r"""[()\[\]{}<>"“”*`|@\\=]|://|^[_#]|_$""")


@cython.final
cdef class Name:
    """A phrase as it is written in the middle of a sentence."""

    def __cinit__(self, str text not None, bint is_proper, bint is_plural, i32 start, i32 stop,
                  i32 mention):
        self.text = text
        self.is_proper = is_proper
        self.is_plural = is_plural
        self.start = start
        self.stop = stop
        self.mention = mention

    @property
    def words(self):
        if self.known_words is None:
            bare = [word.rstrip(".,") for word in self.text.lower().split()]
            self.known_words = frozenset([word for word in bare if word != "the"])
        return self.known_words

    cpdef bint resembles(self, Name other) except -1:
        """Whether both may be forms of one name, as "Ada Li" and "Dr. Li" are."""
        if self.text == (<Name?>other).text:
            return True
        my_titles = self.words & GENDERED_TITLES
        their_titles = other.words & GENDERED_TITLES
        if my_titles and their_titles and my_titles != their_titles:
            return False
        mine = self.words - NOT_TELLING
        theirs = other.words - NOT_TELLING
        if not (mine and theirs):
            return self.words == other.words
        return mine <= theirs or theirs <= mine or len(mine & theirs) > 1

    def __repr__(self):
        return f"<Name {self.text!r}>"


cdef Name best_name(list names):
    # The commonest proper name, in the first form that holds it; or else the first noun.
    cdef Name name
    cdef list proper = [name for name in names if name.is_proper]
    if len(proper) < 2:
        return proper[0] if proper else names[0] if names else None
    cdef dict counts = {}
    for name in proper:
        key = name.text.lower()
        counts[key] = counts.get(key, 0) + 1
    commonest = f" {max(counts, key=counts.get)} "
    cdef Name first = None
    for name in proper:
        if commonest in f" {name.text.lower()} ":
            # Headings and speakers' labels are often in capitals.
            if not name.text.isupper():
                return name
            first = first or name
    return first


cdef Name read_name(ParsedText parsed, i32 mention, bint is_person):
    cdef i32 start = parsed.doc.start[mention]
    cdef i32 end = parsed.doc.end[mention]
    cdef i32 head = parsed.doc.head[mention]
    if parsed.tag(head) not in ("NOUN", "PROPN") or mention in parsed.parts:
        return None
    conjuncts = [at for at in parsed.dependents(head, "conj") if head < at < end]
    if conjuncts:
        return list_name(parsed, mention, start, end, [head] + conjuncts)
    # A mention may stop between a given name and the surname.
    if (is_person and parsed.doc.parent[head] == end and parsed.full_relation(head) == "compound"
            and parsed.tag(head) == "PROPN" and parsed.tag(end) == "PROPN"):
        head = end
        end += 1
    return single_name(parsed, mention, start, end, head, is_person)


cdef Name read_conjuncts(ParsedText parsed, i32 mention):
    # The name of the list that a mention is one item of.
    cdef i32 first = parsed.doc.head[mention]
    if parsed.relation(first) == "conj":
        first = parsed.doc.parent[first]
    cdef list heads = [first] + parsed.dependents(first, "conj")
    if len(heads) == 1 or heads[1] < first or -1 in [parsed.mention_at(at) for at in heads]:
        return None
    cdef i32 start = parsed.doc.start[parsed.mention_at(first)]
    cdef i32 end = parsed.doc.end[parsed.mention_at(heads[len(heads) - 1])]
    return list_name(parsed, mention, start, end, heads)


cdef Name list_name(ParsedText parsed, i32 mention, i32 start, i32 end, list heads):
    # As in "A and B" or "A, B and C". There is none for "A or B".
    cdef i32 head = heads[0], last = heads[len(heads) - 1]
    cdef bint is_firm = has_word(parsed, start, end, "&")
    if not is_firm and not has_word(parsed, heads[len(heads) - 2], last, "and"):
        return None
    cdef i32 stop = core_end(parsed, last, end)
    start = first_word(parsed, start, head)
    if parsed.word(start) in QUANTIFIERS:
        return None
    if parsed.word(start) == "both":
        start += 1
    if stop - start > MAX_LIST_WORDS or not is_plain(parsed, start, stop, True):
        return None
    cdef bint is_proper = all([parsed.tag(at) == "PROPN" for at in heads])
    if is_proper:
        start = without_description(parsed, start, head + 1, head, False)
    return phrase(parsed, mention, start, stop, is_proper, not is_firm)


cdef Name single_name(ParsedText parsed, i32 mention, i32 start, i32 end, i32 head,
                      bint is_person):
    cdef bint is_plural = parsed.is_plural(head)
    start = first_word(parsed, start, head)
    if parsed.word(start) in QUANTIFIERS and parsed.tag(start) != "PROPN":
        return None
    cdef i32 named = apposed_name(parsed, head, end)
    if named >= 0:
        start = head + 1
        head = named
        is_plural = False
    cdef i32 stop = core_end(parsed, head, end)
    if stop - start == 1 and without_stop(parsed.word(start)) in COURTESY_TITLES:
        return None
    cdef bint is_proper = parsed.tag(head) == "PROPN" or (
        stop - start == 1 and is_mistagged_name(parsed, mention, start, is_person))
    if is_proper:
        start = without_description(parsed, start, stop, head, is_person and not is_plural)
        if is_person:
            stop = without_affiliation(parsed, start, stop)
        # "Williams" may be tagged as a plural.
        is_plural = is_plural and not (is_person and parsed.word(start) != "the")
    if stop - start <= MAX_WORDS and is_plain(parsed, start, stop, False):
        return phrase(parsed, mention, start, stop, is_proper, is_plural)
    # Too long, or broken by punctuation: keep the noun and its compounds.
    cdef i32 first = head
    while first > start and leads_name(parsed, first - 1, head):
        first -= 1
    if stop - first > MAX_WORDS or not is_plain(parsed, first, stop, False):
        return None
    text = ("" if is_proper else "the ") + parsed.quote(first, stop)
    return Name(text, is_proper, is_plural, first, stop, mention)


cdef i32 first_word(ParsedText parsed, i32 start, i32 head) except -1:
    # Past any marks, label or heading that the mention has taken in.
    cdef i32 token
    for token in range(head, start, -1):
        if parsed.form(token - 1) == ":" or starts_block(parsed, token):
            start = token
            break
    while start < head and (parsed.tag(start) in ("PUNCT", "SYM", "ADV", "ADP", "CCONJ")
                            or not has_alphanumeric(parsed.form(start))):
        start += 1
    return start


cdef bint starts_block(ParsedText parsed, i32 token) except -1:
    # Whether a blank line or the end of a Markdown heading comes before a token.
    cdef Py_ssize_t n_breaks = 0
    cdef Py_UCS4 character
    for character in parsed.space_before(token):
        n_breaks += character == "\n"
    if n_breaks != 1:
        return n_breaks > 1
    cdef i32 end = parsed.doc.end_char[token - 1]
    line = parsed.text[max(end - MAX_HEADING_LENGTH, 0):end].rpartition("\n")[2]
    return line.startswith("#")


cdef i32 apposed_name(ParsedText parsed, i32 head, i32 end) except -2:
    # The head of the name in "her son, Tom" or "the singer Tom Ray"; or -1.
    cdef i32 token
    if parsed.tag(head) != "NOUN" or parsed.is_plural(head):
        return -1
    for token in parsed.dependents(head, "appos"):
        if (head < token < min(end, head + 5) and not has_word(parsed, head, token, "(")
                and parsed.tag(token) == "PROPN" and not parsed.dependents(token, "conj")):
            return token
    return -1


cdef bint is_mistagged_name(ParsedText parsed, i32 mention, i32 token, bint is_person) except -1:
    # A tagger may take a name for a common noun, above all where it opens a sentence.
    return parsed.form(token).istitle() and (
        is_person or not parsed.is_plural(token) and parsed.type(mention) == "organization")


cdef i32 without_description(ParsedText parsed, i32 start, i32 stop, i32 head,
                             bint is_person) except -1:
    # Where "Ada Li" starts in "chief executive Ada Li", and "Mr. Li" in "the late Mr. Li".
    cdef i32 first = head, name
    while first > start and is_name_part(parsed, first - 1):
        first -= 1
    while first < head and not initial(parsed, first).isalnum():
        first += 1
    cdef bint has_article = first > start and parsed.word(first - 1) == "the"
    if is_person:
        name = personal_name(parsed, first, stop)
        return first - 1 if has_article and name == first else name
    if has_article or first <= start or not initial(parsed, first).isupper():
        return start
    return first if parsed.tag(first - 1) == "NOUN" or parsed.form(first - 1) == "," else start


cdef i32 without_affiliation(ParsedText parsed, i32 start, i32 stop) except -1:
    # Where "Ada Li" ends in "Ada Li of Acme". "Joan of Arc" and "King Henry of France" are whole.
    cdef i32 token
    for token in range(start + 2, stop):
        if parsed.word(token) == "of" and parsed.word(token - 2) not in TITLES:
            return token
    return stop


cdef bint is_name_part(ParsedText parsed, i32 token) except -1:
    cdef str word = parsed.word(token)
    if parsed.tag(token) in ("DET", "PRON") or is_markup(word):
        return False
    if word in ("-", ".", "&", "of"):
        return initial(parsed, token - 1).isupper()
    return initial(parsed, token).isupper() or word in NAME_PARTICLES or (
        parsed.tag(token) == "PROPN" and initial(parsed, token).isalpha())


cdef i32 personal_name(ParsedText parsed, i32 start, i32 stop) except -1:
    # Past capitalised words that say what a person is: "Former U.S. President".
    cdef i32 token
    cdef bint is_last
    for token in range(stop - 2, start - 1, -1):
        if not initial(parsed, token + 1).isupper():
            continue
        word = without_stop(parsed.word(token))
        is_last = token == stop - 2
        if word in COURTESY_TITLES or word in ROLES and is_last:
            return token
        if word in ROLES or word in DESCRIPTORS or (
                parsed.tag(token) == "ADJ" and word in PROPER_ADJECTIVES and not is_last):
            return token + 1
    return start


cdef i32 core_end(ParsedText parsed, i32 head, i32 end) except -1:
    # Past "Lovelace" in "Ada Lovelace" and "Bank of England", short of other modifiers.
    cdef i32 stop = head + 1
    while stop < end and not starts_block(parsed, stop):
        if continues_name(parsed, stop, head):
            stop += 1
        elif stop + 1 < end and joins_name(parsed, stop, head):
            stop += 2
        else:
            break
    return stop


cdef bint leads_name(ParsedText parsed, i32 token, i32 head) except -1:
    # A compound, or "United" in "United States".
    cdef str relation = parsed.full_relation(token)
    cdef bint is_in_name = (relation == "amod" and parsed.form(token).istitle()
                            and parsed.tag(head) == "PROPN")
    return (is_in_name or relation == "compound") and is_plain_word(parsed, token, False)


cdef bint continues_name(ParsedText parsed, i32 token, i32 head) except -1:
    if not (parsed.tag(token) == "PROPN" and parsed.tag(head) == "PROPN"
            or parsed.relation(token) in ("flat", "compound", "nummod", "goeswith")
            and head <= parsed.doc.parent[token] < token):
        return False
    return is_plain_word(parsed, token, False)


cdef bint joins_name(ParsedText parsed, i32 token, i32 head) except -1:
    if parsed.form(token) == "-":
        return not (parsed.space_before(token) or parsed.space_before(token + 1))
    return (parsed.tag(head) == "PROPN" and parsed.tag(token + 1) == "PROPN"
            and parsed.word(token) in ("of", "&"))


cdef bint is_plain(ParsedText parsed, i32 start, i32 stop, bint may_list) except -1:
    # With no bracket or other mark, and no pronoun but a first possessive.
    cdef i32 token
    for token in range(start + (parsed.word(start) in POSSESSIVES), stop):
        if not is_plain_word(parsed, token, may_list):
            return False
    return True


cdef bint is_plain_word(ParsedText parsed, i32 token, bint may_list) except -1:
    cdef str form = parsed.form(token)
    if parsed.tag(token) == "PRON" or is_markup(form):
        return False
    if form in ("'", "’"):
        return parsed.tag(token) == "PART"
    return has_alphanumeric(form) or form in INNER_MARKS or may_list and form == ","


cdef Name phrase(ParsedText parsed, i32 mention, i32 start, i32 stop, bint is_proper,
                 bint is_plural):
    cdef str text, first = parsed.word(start)
    cdef Name name
    cdef bint is_double
    if first in BECOME_THE and stop - start > 1 and parsed.tag(start) != "PROPN":
        # "Such a day", "my own dog".
        is_double = stop - start > 2 and parsed.word(start + 1) in ("a", "an", "own")
        text = "the " + parsed.quote(start + 1 + is_double, stop)
        name = Name(text, is_proper, is_plural, start, stop, mention)
        name.has_owner = first in POSSESSIVES
        return name
    text = parsed.quote(start, stop)
    if is_capital_by_position(parsed, start, is_proper):
        text = text[:1].lower() + text[1:]
    if is_plural and not is_proper and is_particular(parsed, start, stop, parsed.doc.end[mention]):
        text = "the " + text
    return Name(text, is_proper, is_plural, start, stop, mention)


cdef bint is_particular(ParsedText parsed, i32 start, i32 stop, i32 end) except -1:
    # "Two dogs" and "dogs that bite" are particular dogs from then on.
    cdef i32 token
    if parsed.tag(start) not in ("NOUN", "ADJ", "VERB"):
        return parsed.tag(start) == "NUM"
    for token in range(start, stop):
        if parsed.tag(token) == "PART":
            return False
    for token in range(stop, end):
        if parsed.tag(token) not in ("PART", "PUNCT"):
            return True
    return False


cdef bint is_capital_by_position(ParsedText parsed, i32 token, bint is_proper) except -1:
    # Whether a capital is there only because a sentence begins.
    cdef str form = parsed.form(token), tag = parsed.tag(token)
    if tag == "PROPN" or not initial(parsed, token).isupper() or not form[1:].islower():
        return False
    if not opens_sentence(parsed, token):
        return False
    if tag == "DET":
        return True
    return not (is_proper or parsed.tag(token + 1) == "PROPN"
                or parsed.word(token) in PROPER_ADJECTIVES
                or parsed.string(parsed.doc.lemma[token]).istitle()
                or form in inner_forms(parsed) and parsed.word(token) not in inner_forms(parsed))


cdef bint opens_sentence(ParsedText parsed, i32 token) except -1:
    cdef str before = parsed.form(token - 1)
    return parsed.starts_sentence(token) or not before or not before[len(before) - 1].isalnum()


cdef set inner_forms(ParsedText parsed):
    # The words as they are spelled within sentences.
    cdef i32 token
    if parsed.inner_forms is None:
        parsed.inner_forms = {parsed.form(token) for token in range(parsed.doc.n_tokens)
                              if not opens_sentence(parsed, token)}
    return parsed.inner_forms


cdef bint has_word(ParsedText parsed, i32 start, i32 stop, str word) except -1:
    cdef i32 token
    for token in range(start, stop):
        if parsed.word(token) == word:
            return True
    return False


cdef Py_UCS4 initial(ParsedText parsed, i32 token) except? 0:
    cdef str form = parsed.form(token)
    return form[0] if form else 0


cdef bint has_alphanumeric(str word) noexcept:
    cdef Py_UCS4 character
    for character in word:
        if character.isalnum():
            return True
    return False


cdef bint is_markup(str word) except -1:
    cdef Py_UCS4 character
    for character in word:
        if not character.isalnum():
            return MARKUP.search(word) is not None
    return False


cdef str without_stop(str word):
    return word.rstrip(".") if word.endswith(".") else word

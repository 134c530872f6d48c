"""Filling in the tags, lemmas and parses that a batch's documents lack.

A tagged word may rightly have no features, lemma or xpos, so those are missing only if the whole
column is. A sentence with any arc missing is parsed afresh. Nothing that was given is changed.
"""

from corefx._core.base.arena cimport Arena
from corefx._core.base.types cimport i32, u8
from corefx._core.document.batch cimport Batch, Doc, token_columns
from corefx._core.document.flags cimport EMPTY_NODE
from corefx._core.document.lexicon cimport Lexicon
from corefx._core.text.morphology cimport Analysis, Analyzer, Match, Memo
from corefx._core.text.syntax cimport Tagger
from corefx._core.text.words cimport LABEL, Tokens, is_bare

import numpy as np

cdef enum:
    N_ANALYZED = 4  # the columns after `form`, as in the struct Analysis
    MAX_MATCHES = 4096


cdef struct Gaps:
    bint any_untagged
    bint any_unparsed
    bint[4] is_blank    # whether no word has a value, for each analysed column


cdef Gaps find_gaps(const Doc* doc) noexcept nogil:
    cdef Gaps gaps = Gaps(False, False, [True, True, True, True])
    cdef i32 token, column
    for token in range(doc.n_tokens):
        if not doc.flags[token] & EMPTY_NODE:
            gaps.any_untagged |= doc.upos[token] == 0
            gaps.any_unparsed |= doc.deprel[token] == 0
            for column in range(N_ANALYZED):
                gaps.is_blank[column] &= token_columns(<Doc*>doc)[1 + column][token] == 0
    return gaps


def pass_over_complete(Batch batch not None, const u8[::1] can_fill):
    """Note which documents have no gap. `can_fill` has a flag for lemma, upos, xpos and feats."""
    cdef Gaps gaps
    cdef bint has_gap
    cdef i32 index, column
    with nogil:
        for index in range(batch.n_docs):
            if batch.docs[index].wants_syntax:
                gaps = find_gaps(&batch.docs[index])
                has_gap = gaps.any_untagged or gaps.any_unparsed
                for column in range(N_ANALYZED):
                    has_gap |= gaps.is_blank[column] & (can_fill[column] != 0)
                batch.docs[index].wants_syntax = has_gap


def tag_batch(Tagger tagger not None, Tokens tokens not None):
    """Tag every word, in keeping with any given tags. Returns the sentences to parse."""
    cdef i32[::1] sentences = np.arange(tokens.n_sentences + 1, dtype=np.int32)
    cdef Batch batch = tokens.batch
    cdef Gaps gaps
    cdef u8* is_given
    cdef i32 index, sentence, count = 0
    with nogil:
        batch.scratch.reset()
        is_given = <u8*>batch.scratch.take(batch.n_docs)
        for index in range(batch.n_docs):
            gaps = find_gaps(&batch.docs[index])
            is_given[index] = not (gaps.is_blank[1] and gaps.is_blank[2])
        tagger.tag_all(tokens, &sentences[0], tokens.n_sentences, NULL, is_given)
        for sentence in range(tokens.n_sentences):
            sentences[count] = sentence
            count += lacks_arc(tokens, &batch.docs[tokens.document[sentence]], sentence)
    return sentences.base[:count]


cdef inline bint lacks_arc(Tokens tokens, const Doc* doc, i32 sentence) noexcept nogil:
    cdef i32 word
    for word in range(tokens._starts[sentence], tokens._starts[sentence + 1]):
        if not doc.deprel[tokens._token[word]]:
            return True
    return False


def store_syntax(Tokens tokens not None, Analyzer analyzer not None, Lexicon labels not None):
    """Write what the stages found into the batch. Label n is the string n + 1 of `labels`."""
    cdef Batch batch = tokens.batch
    cdef Doc* doc
    cdef bint had_nothing
    cdef i32 index
    cdef Memo memo
    memo.mask = min((1 << int(tokens.size // 4).bit_length()), <int>MAX_MATCHES) - 1
    cdef u8[::1] matches = np.zeros((memo.mask + 1) * sizeof(Match), dtype=np.uint8)
    memo.matches = <Match*>&matches[0]
    with nogil:
        for index in range(batch.n_docs):
            doc = &batch.docs[index]
            if not doc.wants_syntax:
                continue
            had_nothing = is_bare(doc)
            batch.scratch.reset()
            store_analyses(tokens, index, analyzer, &memo, batch.scratch)
            store_arcs(tokens, index, labels, batch.scratch)
            if had_nothing and (
                    tokens.first_word(index + 1) - tokens.first_word(index) < doc.n_tokens):
                attach_decorations(doc)


cdef int store_analyses(Tokens tokens, i32 index, Analyzer analyzer, Memo* memo,
                        Arena scratch) except -1 nogil:
    cdef Doc* doc = &tokens.batch.docs[index]
    cdef i32** columns = token_columns(doc) + 1
    cdef Gaps gaps = find_gaps(doc)
    cdef const Analysis* found
    cdef bint is_untagged
    cdef i32 word, token, column
    analyzer.begin(memo, <Lexicon>doc.lexicon, scratch)
    for word in range(tokens.first_word(index), tokens.first_word(index + 1)):
        token = tokens._token[word]
        found = analyzer.analyze(memo, <Lexicon>doc.lexicon, doc.form[token], tokens._atoms[word])
        is_untagged = doc.upos[token] == 0
        for column in range(N_ANALYZED):
            if not columns[column][token] and (is_untagged or gaps.is_blank[column]):
                columns[column][token] = (<const i32*>found)[column]
    return 0


cdef int store_arcs(Tokens tokens, i32 index, Lexicon labels, Arena scratch) except -1 nogil:
    cdef Doc* doc = &tokens.batch.docs[index]
    cdef i32* id_of = <i32*>scratch.filled(labels.size * sizeof(i32), 0)
    cdef i32 sentence, word, label, parent
    for sentence in range(tokens._first_sentence[index], tokens._first_sentence[index + 1]):
        if not lacks_arc(tokens, doc, sentence):
            continue
        for word in range(tokens._starts[sentence], tokens._starts[sentence + 1]):
            label = tokens._atoms[word][LABEL] + 1
            parent = tokens._parent[word]
            if not id_of[label]:
                id_of[label] = (<Lexicon>doc.lexicon).adopt(labels, label)
            doc.deprel[tokens._token[word]] = id_of[label]
            doc.parent[tokens._token[word]] = tokens._token[parent] if parent >= 0 else -1
    return 0


cdef int attach_decorations(Doc* doc) except -1 nogil:
    # Each word that the parser did not see becomes punctuation of its sentence's root.
    cdef i32 sentence, token, root, start, end
    for sentence in range(doc.n_sentences):
        start = doc.sentence_starts[sentence]
        end = doc.sentence_starts[sentence + 1]
        root = start
        while root < end and not (doc.deprel[root] and doc.parent[root] < 0):
            root += 1
        for token in range(start, end):
            if not (doc.deprel[token] or doc.flags[token] & EMPTY_NODE):
                doc.parent[token] = root if root < end else -1
                doc.deprel[token] = (<Lexicon>doc.lexicon).intern(b"punct", 5)
                doc.upos[token] = (<Lexicon>doc.lexicon).intern(b"PUNCT", 5)
                doc.lemma[token] = doc.lemma[token] or doc.form[token]
    return 0

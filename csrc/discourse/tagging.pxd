from corefx._core.base.types cimport i32
from corefx._core.document.batch cimport Doc
from corefx._core.document.lexicon cimport Lexicon


cdef inline int tag_as_proper_noun(Doc* doc, i32 token) except -1 nogil:
    doc.lemma[token] = doc.form[token]
    doc.upos[token] = (<Lexicon>doc.lexicon).intern(b"PROPN", 5)
    doc.xpos[token] = (<Lexicon>doc.lexicon).intern(b"NNP", 3)
    doc.feats[token] = (<Lexicon>doc.lexicon).intern(b"Number=Sing", 11)
    return 0

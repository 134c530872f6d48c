"""The front end's features. Commas part templates; each joins up to four atoms.

An atom is `place.attribute` or a measure; the kernels list them. Models store their templates.
"""

# w is the word; p1 to p3 precede it and are tagged; n1 to n3 follow it; last ends the sentence.
# verb is the latest verb's tag, and verbs says whether one came before and one seems to follow.
TAGGER = """
    w.shape is_first w.choices, w.shape is_first n1.usual, w.suffix2, w.suffix3 w.shape, w.suffix4,
    w.prefix, w.suffix1 w.shape w.usual, w.cluster w.shape, p1.tag w.choices, p2.tag p1.tag,
    p1.tag w.group, w.choices verb, p1.known, p1.cluster, p2.known, n1.known, n2.usual n1.usual,
    w.known n1.usual, w.known p1.tag, p1.shape w.shape n1.shape, w.choices n1.group,
    w.group w.usual w.shape, w.shape w.usual n1.shape is_first, w.choices verbs last.shape p1.upos,
    w.suffix1 verbs n1.usual p1.upos, w.known w.shape is_first
"""

# s0 to s2 are the stack and b0 to b2 the buffer. l, l2, r and r2 are outermost children, e a
# phrase's first token, p the token before that, n the next token; lk and rk are kinds of children.
PARSER = """
    s0.known s0.tag, s0.known d0b, b0.known d0b, b1.known, b1.tag b2.tag b0.tag,
    s0.tag b0.tag b1.tag, s0.tag s0.rival b0.tag, b0.tag b0.rival s0.upos, s0.tag b0.cluster,
    s1.known s0.tag, s1.group s0.group s0e.known, s0.known b0.tag b1.tag,
    s0.upos b0.upos b1.upos b2.upos, s0.shape b0.shape b1.shape s0.upos, s1.upos s0.upos b0.known,
    s2.upos s1.upos s0.upos b0.upos, s1.upos s0.upos b0.upos b1.upos, s0.tag b0.tag d0b,
    s1.tag s0.tag d01, s0.tag s0r.tag b0.tag, s0.tag b0.tag b0l.tag, s1.tag s0.tag s0l.tag,
    s0.tag s0r.tag s0r2.tag, s0.tag s0lk s1.upos, s1.tag s1rk s0.upos, s1.upos s1lk s0.upos,
    s0.upos s0lk b0.upos b0lk, s0.known s0rk, s0e.known s0.upos s1.tag, b0e.known s0.tag b0.upos,
    b0e.known s1.known, b0e.known s0e.known b0.upos s0.upos, b0e.known s0.group b0.group,
    s0re.known s0.upos b0e.known, s0p.tag s0e.tag s0.tag s1.upos
"""

# first, second and last are the word's children; older and younger its nearest siblings.
# head_tail is the last phrase after the head, such as the clause of "it is clear that".
LABELLER = """
    w.known distance, w.tag head.tag distance, w.cluster head.upos, head.cluster w.upos,
    w.upos head.upos children, w.upos head.tag siblings, first.known w.upos head.upos,
    first.tag second.tag w.tag, second.known w.upos, older.label w.upos head.upos,
    younger.known w.upos head.tag, after.known w.tag, edge.known w.upos head.upos,
    w.shape head.shape w.tag last.tag, head.label grand.upos w.upos,
    w.known head_tail.tag head_tail_edge.known, w.known head.known,
    w.known head.cluster head_tail_edge.known, w.known head.cluster younger.tag
"""

# earlier and later are the nearest uses of the same lemma; back and ahead are how far they are.
HEADS = """
    w.word, w.word w.label, w.cluster w.upos, w.suffix3 w.tag, w.label w.upos children,
    w.label head.word, w.word n1.word, w.word p1.word, p1.word w.tag, p1.tag w.tag n1.tag,
    p1.shape w.shape n1.shape w.label, determiner.word w.tag, last.label last_edge.word w.upos,
    w.tag w.label back, w.tag w.label ahead, w.upos w.label pair, w.upos earlier.label later.label,
    w.upos later_p1.word, w.label w.cluster head.group, w.usual w.tag w.label,
    w.label earlier.label pair w.shape, w.label w.upos head.label children, w.word w.label children,
    w.cluster w.label back
"""

# edge is the candidate; inner and out are beside it. kept is the last branch inside the span,
# cut the first outside, and reach how the edge lies to that of the head's subtree.
LEFTS = """
    reach distance w.upos, edge.tag edge.label reach, out.word cut_from, edge.word out.tag,
    inner.tag edge.tag out.tag, cut.label cut_from kept.label w.upos, w.label children reach,
    marks strays verbs joins, edge.shape out.shape w.tag cut_from, edge.word w.upos,
    kept.label strays edge.upos out.upos
"""
RIGHTS = """
    reach distance w.upos, inner.tag edge.tag out.tag, cut.label cut_from out.word,
    kept.label strays w.upos, kept.label kept_edge.word strays, cut.label cut_from cut.tag joins,
    w.cluster kept_edge.word strays, w.label children reach, marks out.tag edge.upos,
    joins strays verbs w.upos, w.tag w.label kept.label verbs, w.label cut_from out.word kept.label,
    edge.shape out.shape out2.shape w.upos, cut_head.tag cut.label cut_from out.tag
"""

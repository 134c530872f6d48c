"""A model-written grammar of plain English sentences, in Universal Dependencies.

A rule is a list of alternatives. In each, one item is the head, and the others are `label:item`.
A leading `?` makes a dependent optional. An item is one of:

    word, word/TAG, one|other   words, whose tag by default is their commonest under that label
    (head label:item)           a phrase
    $RULE                       an alternative of a rule
    @KIND                       a word of a kind that `treebank.py` draws from a corpus
"""

RULES = {
    "TEXT": [*["$PROSE"] * 80, "$RULE", "$ROW"],
    "PROSE": [
        *["$SENTENCE punct:./."] * 14,
        "punct:$MARK $SENTENCE ?punct:./.",
        "$QUESTION punct:?/.",
    ],
    "RULE": ["===/NFP|=====/NFP|========/NFP|---/NFP|-----/NFP|***/NFP|___/NFP"],
    "ROW": ["punct:|/NFP $THING list:(punct:|/NFP $THING) ?list:(punct:|/NFP @NN) punct:|/NFP"],
    "MARK": ["#/NFP", "-/NFP", ">/NFP", "+/NFP", "•/NFP", "|/NFP"],
    "SENTENCE": [
        *["$CLAUSE"] * 22,
        "advmod:then|later|sometimes|now|soon|outside/RB $CLAUSE",
        "obl:unmarked:yesterday|today|tonight $CLAUSE",
        "advcl:($SUBORDINATE punct:,/,) $CLAUSE",
        "obl:(case:after|before|during|at $ONE ?punct:,/,) $CLAUSE",
        "obl:(case:after|before|in|at $TIME punct:,/,) nsubj:$PAIR $DID",
        "$BASE",
        "$CLAUSE advcl:$SUBORDINATE",
        "$CLAUSE conj:(?punct:,/, cc:and|but $CLAUSE)",
        "nsubj:$PERSON said/VBD|knew/VBD|thinks/VBZ|says/VBZ ccomp:(?mark:that $CLAUSE)",
    ],
    "SUBORDINATE": [
        "mark:because|while|if|after|before|although|until $CLAUSE",
        "advmod:when $CLAUSE",
    ],
    "CLAUSE": [
        *["nsubj:$NAME $DOES"] * 3,
        *["nsubj:@WORD_NAME $DOES"] * 2,
        "nsubj:$NAME $DID",
        "nsubj:@WORD_NAME $DID",
        *["nsubj:$ONE $DOES"] * 5,
        "nsubj:$ONE $DID",
        "nsubj:@MASS $DOES",
        "nsubj:$MANY $DO",
        "nsubj:$MANY $DO",
        "nsubj:$MANY $DID",
        "nsubj:$PAIR $DO",
        "nsubj:$PAIR $DID",
        "nsubj:he|she $DOES",
        "$FLOATING",
        "nsubj:$PERSON cop:was @JJ",
        "nsubj:($NAME appos:(punct:,/, $ONE punct:,/,)) $DOES",
        *["$DUMMY_IT"] * 4,
        *["$WEATHER_IT"] * 3,
        *["$REFERRING_IT"] * 5,
    ],
    "QUESTION": [
        "aux:did|can|does|should nsubj:$PERSON $BASE",
        "aux:did|can|will|would nsubj:$PERSON $BASE",
        "vocative:($NAME punct:,/,) aux:could|can|will|did nsubj:you $BASE",
        "cop:is|was expl:it $JUDGEMENT csubj:(mark:to/TO $BASE)",
        "aux:is|was expl:it ?advmod:still $RAINING",
        "aux:does|did|would expl:it matter/VB csubj:$WHETHER",
        "(advmod:how far/RB) cop:is|was expl:it obl:(case:to/IN $PLACE)",
        "(det:what/WDT time/NN|day/NN) cop:is|was expl:it",
        "aux:does|did|will nsubj:it $BASE",
    ],
    "FLOATING": [
        "nsubj:they|we advmod:all/RB|both/RB $DO",
        "nsubj:they|we advmod:all/RB|both/RB $DID",
    ],
    # Noun phrases
    "NAME": [
        *["@GIVEN"] * 3,
        *["@INVENTED"] * 2,
        *["@WORD_NAME"] * 3,
        "$ANY_NAME flat:$ANY_NAME",
    ],
    "ANY_NAME": ["@GIVEN", "@INVENTED", "@WORD_NAME"],
    "PERSON": ["$NAME", "$NAME", "he|she", "$ONE"],
    "PLACE": ["@INVENTED", "det:the ?amod:next|nearest|old @NN"],
    "ONE": [
        *["det:the @NN"] * 5,
        "det:a|this|each|every @NN",
        "nmod:poss:my|his|her|our|their|your @NN",
        "nmod:poss:($NAME case:'s/POS) @NN",
        "det:the|a amod:@JJ @NN",
        "det:the compound:@NN @NN",
    ],
    "MANY": [
        "@NNS",
        "@NNS",
        "det:the|these|some @NNS",
        "det:the @NNS",
        "nmod:poss:my|his|her|our|their|its @NNS",
        "nummod:two|three|six ?amod:@JJ @NNS",
        "det:the compound:@NN @NNS",
    ],
    "PAIR": [
        *["$NAME conj:(cc:and $NAME)"] * 4,
        "$NAME conj:(punct:,/, $NAME) conj:(?punct:,/, cc:and $NAME)",
        "$NAME conj:(cc:and nmod:poss:his|her @NN)",
        "det:the @NN conj:(cc:and $ONE)",
    ],
    "TIME": ["lunch/NN|dinner/NN|work/NN|school/NN|June|1990/CD", "$ONE"],
    "THING": ["$ONE", "$ONE", "$MANY", "$MANY", "@MASS", "$NAME", "$NAME", "$PAIR"],
    "OBJECT": [*["$THING"] * 6, "it|him|her|them|me|us", "it|itself|himself|herself"],
    # Dummy "it"
    "BE": ["is", "was", "is", "was", "'s/VBZ"],
    "RAINING": [
        "raining/VBG|snowing/VBG|freezing/VBG|pouring/VBG|hailing/VBG|drizzling/VBG|thundering/VBG"
    ],
    "WEATHER": [
        "cold/JJ|hot/JJ|warm/JJ|chilly/JJ|freezing/JJ|dark/JJ|light/JJ|humid/JJ|mild/JJ",
    ],
    "SKY": [
        "windy/JJ|sunny/JJ|cloudy/JJ|foggy/JJ|rainy/JJ|stormy/JJ|misty/JJ|overcast/JJ|dark/JJ",
    ],
    "OUTDOORS": ["outside/RB|here/RB|there/RB|out/RB|now/RB|already/RB|outdoors/RB"],
    "NUMBER": ["two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"],
    "HOUR": [
        "noon/NN|midnight/NN|dawn/NN|dusk/NN|morning/NN|evening/NN|night/NN|lunchtime/NN",
        "midday/NN|bedtime/NN|winter/NN|spring/NN|summer/NN|autumn/NN|daylight/NN",
        "noon/NN|midnight/NN",
        "nummod:$NUMBER o'clock/NN",
        "case:past/IN|after/IN $NUMBER",
        "half/NN|quarter/NN nmod:(case:past/IN|to/IN $NUMBER)",
        "$NUMBER nmod:(case:in det:the morning/NN|evening/NN|afternoon/NN)",
        "Monday|Tuesday|Friday|Saturday|Sunday|October|January|Christmas",
        "late/JJ|early/JJ|dark/JJ",
    ],
    "DISTANCE": [
        "nummod:$NUMBER miles/NNS|kilometres/NNS|kilometers/NNS|blocks/NNS",
        "det:a amod:long|short way/NN|walk/NN|drive/NN|ride/NN|climb/NN",
    ],
    "DURATION": [
        "nummod:$NUMBER hours/NNS|days/NNS|weeks/NNS|years/NNS|minutes/NNS|months/NNS",
        "det:a while/NN|day/NN|month/NN|year/NN|moment/NN",
    ],
    "JUDGEMENT": [
        "important|necessary|possible|impossible|essential|vital/JJ|easier|better|best|wrong",
        "wise/JJ|foolish/JJ|unfair/JJ|illegal|dangerous|safe|polite/JJ|unusual|useful|normal",
        "nice|good|hard|difficult|easy|cheaper|pointless/JJ|risky/JJ|tempting/JJ|fair/JJ",
        "det:a mistake/NN|pleasure/NN|relief/NN|crime/NN|struggle/NN",
    ],
    "CERTAINTY": [
        "clear/JJ|likely/JJ|unlikely/JJ|obvious|true|possible|strange|odd|evident/JJ|certain",
        "surprising/JJ|sad|lucky|vital/JJ|important|plain/JJ|doubtful/JJ|unclear/JJ|probable/JJ",
        "det:a pity/NN|shame/NN|miracle/NN|fact/NN|wonder/NN",
    ],
    "PLAIN": [
        "nsubj:$PERSON $DID",
        "nsubj:$PERSON $DOES",
        "nsubj:$MANY $DO",
        "nsubj:we|they|you|I $DID",
    ],
    "THAT": ["mark:that $PLAIN"],
    "TO": [*["mark:to/TO $BASE"] * 4, "mark:for nsubj:$NAME mark:to/TO $BASE"],
    "WHETHER": ["mark:whether|if $PLAIN", "advmod:why|how|where|when $PLAIN", "nsubj:who $DID"],
    "WEATHER_IT": [
        "expl:it aux:$BE ?advmod:still|not $RAINING ?advmod:hard/RB|again|outside/RB|heavily",
        "expl:it ?advmod:never|often|rarely"
        " rained/VBD|snowed/VBD|rains/VBZ|snows/VBZ|hailed/VBD|poured/VBD"
        " ?obl:unmarked:(det:all day/NN|night/NN|week/NN)",
        "expl:it rained/VBD|snowed/VBD|rains/VBZ|snows/VBZ ?advmod:again|here|heavily|overnight/RB",
        "expl:it aux:will|may|might|could rain/VB|snow/VB|freeze/VB ?advmod:later|soon|again",
        "expl:it aux:has|had aux:been $RAINING ?obl:(case:for $DURATION)",
        "expl:it ?aux:had started/VBD|began/VBD|starts/VBZ xcomp:(mark:to/TO"
        " rain/VB|snow/VB|pour/VB)",
        "expl:it stopped/VBD|started/VBD|kept/VBD|stops/VBZ xcomp:$RAINING",
        "expl:it cop:$BE ?advmod:too|so|very $WEATHER advmod:$OUTDOORS",
        "expl:it cop:$BE ?advmod:still|already|quite $SKY ?advmod:$OUTDOORS",
        "expl:it aux:will|may|should cop:be $SKY ?obl:unmarked:tomorrow|tonight",
        "expl:it aux:$BE getting/VBG|growing/VBG"
        " xcomp:dark/JJ|late/JJ|light/JJ|colder/JJ|chilly/JJ",
        "expl:it cop:$BE ?advmod:nearly|almost|already|only|now $HOUR",
        *["expl:it cop:$BE advmod:nearly|almost|already|still $HOUR"] * 2,
    ],
    "DUMMY_IT": [
        "expl:it cop:$BE ?advmod:nearly|now time/NN acl:$TO",
        "expl:it cop:$BE (advmod:too late/JJ|early/JJ|soon/RB) advcl:$TO",
        "expl:it aux:has|had cop:been $DURATION advcl:(mark:since $PLAIN)",
        *["expl:it cop:$BE ?advmod:only|still $DISTANCE nmod:(case:to/IN|from $PLACE)"] * 2,
        "expl:it cop:$BE advmod:not far/RB obl:(case:to/IN $PLACE)",
        "expl:it cop:$BE ?advmod:not $NAME advcl:relcl:(nsubj:who $DID)",
        "expl:it cop:$BE $ONE advcl:relcl:(nsubj:who $DID)",
        "expl:it cop:was det:the @NN advcl:relcl:(nsubj:that/WDT $DID)",
        "expl:it cop:$BE $NAME advcl:relcl:(obj:that/WDT|whom nsubj:$PERSON @VBD_T)",
        "expl:it cop:was (case:in|at|during $ONE) advcl:relcl:$THAT",
        *["expl:it cop:$BE ?advmod:not|very|also|often $JUDGEMENT csubj:$TO"] * 2,
        "expl:it aux:would|may|might|will|can ?advmod:not cop:be $JUDGEMENT csubj:$TO",
        *["expl:it cop:$BE ?advmod:not|quite|now $CERTAINTY csubj:$THAT"] * 2,
        "expl:it cop:$BE ?advmod:not clear/JJ|unclear/JJ|obvious|uncertain/JJ csubj:$WHETHER",
        "expl:it seems/VBZ|seemed/VBD|became/VBD|appears/VBZ xcomp:$CERTAINTY csubj:$THAT",
        "expl:it seems/VBZ|seemed/VBD|appears/VBZ|appeared/VBD|follows/VBZ|happened/VBD|emerged/VBD"
        " ccomp:$THAT",
        "expl:it turns/VBZ|turned/VBD compound:prt:out ccomp:$THAT",
        "expl:it looks/VBZ|seemed/VBD|sounds/VBZ|felt/VBD advcl:(mark:(as fixed:if|though) $PLAIN)",
        "expl:it aux:pass:is|was ?advmod:widely|often|now $REPORTED csubj:pass:$THAT",
        "expl:it aux:has|had aux:pass:been $REPORTED csubj:pass:$THAT",
        "expl:it aux:must|should|can aux:pass:be $REPORTED csubj:pass:$THAT",
        "expl:it took/VBD|takes/VBZ ?iobj:me|us|him|them obj:$DURATION csubj:$TO",
        "expl:it took/VBD|takes/VBZ|costs/VBZ obj:$MANY csubj:$TO",
        "expl:it surprised/VBD|worries/VBZ|annoyed/VBD|bothers/VBZ|struck/VBD|pleased/VBD"
        " obj:me|us|him|her csubj:$THAT",
        "expl:it aux:does|did advmod:not matter/VB csubj:$WHETHER",
        "expl:it helps/VBZ|pays/VBZ|hurts/VBZ csubj:$TO",
        "nsubj:$PERSON made/VBD|makes/VBZ|found/VBD|finds/VBZ|thought/VBD|considers/VBZ"
        " expl:it xcomp:$JUDGEMENT ccomp:$TO",
        "nsubj:$ONE made/VBD|makes/VBZ expl:it xcomp:$JUDGEMENT ccomp:$TO",
        "nsubj:$PERSON made/VBD|found/VBD|finds/VBZ expl:it xcomp:$CERTAINTY ccomp:$THAT",
    ],
    "REPORTED": [
        "said/VBN|believed/VBN|known/VBN|reported/VBN|hoped/VBN|assumed/VBN|decided/VBN|feared/VBN",
        "argued/VBN|claimed/VBN|suggested/VBN|announced/VBN|shown/VBN|rumored/VBN|expected/VBN",
    ],
    # The same shapes with an "it" that refers
    "REFERRING_IT": [
        *["nsubj:it $DOES"] * 4,
        *["nsubj:it $DID"] * 3,
        "nsubj:it cop:$BE ?advmod:too|very|still|not|almost @JJ",
        "nsubj:it cop:$BE ?advmod:too|very|still|not $JUDGEMENT",
        "nsubj:it cop:$BE det:a ?amod:@JJ @NN ?nmod:(case:in|of|for $THING)",
        "nsubj:it cop:$BE det:a @NN acl:relcl:(nsubj:that/WDT|which $DOES)",
        "nsubj:it cop:$BE ready/JJ|able|likely/JJ|due/JJ|willing/JJ|sure/JJ xcomp:(mark:to/TO"
        " $BASE)",
        "nsubj:it cop:$BE easy|hard|difficult|safe ccomp:(mark:to/TO @VB_T)",
        "nsubj:it aux:$BE @VBG_T obj:$THING",
        "nsubj:it seems/VBZ|looks/VBZ|became/VBD|got/VBD xcomp:@JJ",
        "nsubj:it took/VBD|takes/VBZ|costs/VBZ obj:$THING",
        "nsubj:it plans/VBZ|wants/VBZ|began/VBD|failed/VBD|seems/VBZ|hopes/VBZ"
        " xcomp:(mark:to/TO $BASE)",
        *["nsubj:it @VBD_THAT ccomp:$THAT", "nsubj:it @VBZ_THAT ccomp:$THAT"],
        "nsubj:it began/VBD|started/VBD|starts/VBZ xcomp:(mark:to/TO @VB_I)",
        "nsubj:it stopped/VBD|started/VBD|stops/VBZ|starts/VBZ ?advcl:$SUBORDINATE",
        "nsubj:it cop:$BE det:a ?amod:@JJ @NN acl:relcl:(nsubj:that/WDT $DOES)",
        "nsubj:pass:it aux:pass:is|was @VBN_T ?obl:(case:in|for|with $THING)",
        "nsubj:pass:it aux:pass:is|was designed/VBN|meant/VBN|expected/VBN|said/VBN|used/VBN"
        " xcomp:(mark:to/TO $BASE)",
        "nsubj:$PERSON made/VBD|found/VBD|keeps/VBZ obj:it xcomp:@JJ",
        "nsubj:$PERSON @VBD_T obj:it advcl:(mark:to/TO $BASE)",
    ],
}


def _predicates(tag: str) -> list[str]:
    transitive = f"@{tag}_T obj:$OBJECT"
    adverb = "advmod:again|often|quickly|slowly|badly|early/RB|twice|well/RB"
    return [
        *[transitive] * 6,
        f"@{tag}_T obj:@MASS",
        f"{transitive} obl:unmarked:(det:every day/NN|week/NN|year/NN|morning/NN)",
        f"{transitive} conj:(cc:and {transitive})",
        f"@{tag}_T obj:it|him|them obl:(case:in|for|with|at $THING)",
        *[f"@{tag}_I ?{adverb}"] * 2,
        *[f"@{tag}_I obl:(case:@PREPOSITION $THING)"] * 2,
    ]


RULES["BASE"] = _predicates("VB")
RULES["DO"] = [*_predicates("VBP"), "cop:are|were @JJ", "aux:have @VBN_T obj:$OBJECT"]
RULES["DOES"] = [
    *_predicates("VBZ"),
    "advmod:also|often|never|still|always @VBZ_T obj:$OBJECT",
    "cop:is @JJ",
    "cop:is det:a|the @NN",
    "aux:has @VBN_T obj:$OBJECT",
]
RULES["DID"] = [
    *_predicates("VBD"),
    "aux:had @VBN_T obj:$OBJECT",
    "aux:will|can|could|must ?advmod:not $BASE",
    "gave/VBD|sent/VBD|showed/VBD|offered/VBD|brought/VBD iobj:$NAME obj:$ONE",
]

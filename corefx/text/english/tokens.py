"""The English word lists that the tokenizer needs. All are lower case, without the full stop."""

# They keep their full stop, and a name follows, so they never end a sentence.
TITLES = """
    adm brig capt cf cmdr col cpl dr drs e.g fr ft gen gov hon i.e insp lt maj messrs mlle mme mr
    mrs ms msgr mt pres prof pvt rep rev rt sen sgt supt v viz vs
"""

# They keep their full stop, and end a sentence only before one of the OPENERS.
ABBREVIATIONS = """
    al ala approx apr ariz assn assoc aug ave blvd bros ca calif cir co colo conn corp dec dept
    div eds esp esq est etc feb fla govt ibid inc incl intl jr jul ky lbs llc ltd mfg mich minn
    misc natl neb nev nov oct okla oz pp rd resp sep sept sq sr st tenn univ vols wis wyo
"""

# Ordinary words or names too, so they keep their full stop only before a number.
NUMBERED = "art ch chap ed eq ex fig figs jan jun mar no nos op para pt ref sec tel vol"

# Capitalised, they are far more likely to start a sentence than to continue a name.
OPENERS = """
    a after also although an and as at because before but by during for from he her here his how
    however i if in it its many meanwhile most my now on our she since so some that the their
    then there these they this those today we what when where while who why with yet you your
"""

# After a quotation and a name, they show that the sentence goes on.
SAYINGS = """
    added answered asked asks called cried demanded exclaimed inquired muttered replied said says
    screamed shouted whispered yelled
"""

# A hyphen after one of these does not split the word.
PREFIXES = """
    anti bi co counter cross de e eco ex extra hyper inter intra macro micro mid mini mis multi
    neo non pan para post pre pro proto pseudo quasi re semi sub super trans tri ultra un uni vice
"""

# They are split from the end of a word.
CLITICS = "n't 's 'm 'd 're 've 'll"

# Two words written as one, with a bar where they part.
FUSED = """
    can|not gon|na wan|na got|ta out|ta kind|a lot|ta lem|me gim|me ai|nt are|nt ca|nt
    could|nt did|nt does|nt do|nt had|nt has|nt have|nt is|nt should|nt was|nt were|nt would|nt
    i|ve that|s there|s they|re they|ve what|s you|re you|ve you|ll
"""

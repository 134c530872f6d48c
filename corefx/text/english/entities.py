"""The English word lists of the entity table. All are lower case."""

MALE_TITLES = """
    mr mister sir lord master monsieur herr señor king prince emperor duke earl baron count father
    uncle brother grandpa pope sheikh signor signore marquis marquess viscount
"""
FEMALE_TITLES = """
    ms dame lady madam madame frau señora queen princess empress duchess baroness countess mother
    aunt auntie sister granny grandma signora marchioness viscountess mistress
"""
MARRIED_TITLES = "mrs mme"
UNMARRIED_TITLES = "miss mlle mademoiselle fräulein señorita signorina"
MISTERS = "mr mister master monsieur herr señor signor signore"
# These go with a given name.
FAMILIAR_TITLES = """
    sir dame king queen prince princess emperor empress pope uncle aunt auntie brother sister
"""
# Someone has one of these at a time. A slash joins synonyms.
RANKS = """
    admiral general/gen colonel/col major captain/capt commander lieutenant/lt sergeant/sgt corporal
    inspector constable doctor/dr
"""
SUFFIXES = "jr jnr junior sr snr senior ii iii iv v vi vii viii ix xi xii xiii xiv xv xvi"
LEGAL_FORMS = """
    inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag sa nv pty
"""
JOINERS = "of for & - ‑"
QUALIFIERS = "new north south east west northern southern eastern western upper lower"
# Between two names, with nothing but punctuation after the last of them.
ALIAS_CUES = """
    born née né aka a.k.a. alias formerly previously originally known called named renamed
    nicknamed dubbed styled hereinafter
"""
LOOSE_CUES = "now later as or"

FREE_PREPOSITIONS = """
    with behind around round about before beside near on upon over under beneath above below within
    inside in into between among toward towards after from past by against ahead along across as
    like than out off up down
"""
SUBJECT_CONTROL_VERBS = "promise vow offer threaten strike"
RELATIVE_PRONOUNS = "who that which"
# What follows them may be the subject under another description. After "call", "make" or "form" it
# seldom is, and the complement of "was named" is no object.
EQUATING_WORDS = "be become remain seem constitute equal as"

# Within a line, modifiers that tell two things of one kind apart. A slash joins synonyms.
CONTRASTS = """
    left right
    upper/top lower/bottom middle
    front/anterior back/rear/posterior side
    inner/inside/internal/interior/indoor outer/outside/external/exterior/outdoor
    north/northern south/southern east/eastern west/western
    first/1st second/2nd third/3rd fourth/4th fifth/5th sixth/6th seventh/7th eighth/8th last/final
    primary/main secondary/backup tertiary
    former latter
    previous current/present next
    old/original new
    older/elder/oldest/eldest/senior younger/youngest/junior
    big/large/bigger/larger/largest small/smaller/smallest medium
    tall/taller/long/longer short/shorter
    high/higher low
    wide/broad narrow
    thick/fat thin
    fast/faster slow/slower
    hot/warm cold
    early/earlier late/later
    male female
    public private
    local remote
    positive negative
    minimum maximum
    input/incoming/inbound/source output/outgoing/outbound/target/destination
    morning afternoon evening
    red orange yellow green blue purple pink brown black white grey/gray
"""

# Given names, then after a colon what they are called for short. Plain clippings need no entry.
NICKNAMES = """
    abraham: abe | albert: al bert bertie | alexander alexandra: alex sasha sandy xander lexi
    alfred: alf alfie fred | amanda: mandy | andrew: andy drew | angela: angie
    ann anne anna: annie | anthony: tony | antonia: toni | archibald: archie | arthur: art artie
    barbara: barb babs | benjamin: ben benny benji | bernard: bernie | caroline carolyn: carrie caro
    catherine katherine kathryn kathleen katharine: kate katie kathy cathy kat kitty kit
    charles: charlie chuck chas | charlotte: lottie charlie
    christina christine: chris tina chrissy | christopher: chris kit | cynthia: cindy
    daniel: dan danny | david: dave davy davey | deborah: deb debbie | dennis: denny
    donald: don donny | dorothy: dot dottie dolly | douglas: doug
    edward edmund edwin: ed eddie ted teddy ned | eleanor ellen helen: ellie nell nora
    elizabeth elisabeth: liz lizzie lizzy beth betty betsy bess eliza libby | eugene: gene
    florence: flo | frances: fran fanny frankie | francis franklin: frank frankie
    frederick: fred freddie freddy | gabriel gabrielle: gabe gabby | gerald gerard: gerry jerry
    gregory: greg | harold: hal harry | henry: harry hank hal | isabel isabella: bella izzy
    jacob: jake | jacqueline: jackie | james: jim jimmy jamie | jennifer: jen jenny
    jessica: jess jessie | john: jack johnny | jonathan: jon jonny | joseph: joe joey
    josephine joanna joanne: jo josie | joshua: josh | judith: judy | kenneth: ken kenny
    lawrence laurence: larry laurie | leonard: len lenny leo | louis: lou louie
    madeleine madeline madison: maddie maddy | margaret: maggie meg peggy peg marge greta
    martin: marty | mary: molly polly | matilda: tilly | matthew: matt matty
    michael: mike mick mickey mikey | nicholas: nick nicky | nicola nicole: nikki nicky
    oliver: ollie | olivia: liv livvy | patricia: pat patty trish tricia | patrick: pat paddy
    peter: pete | philip phillip: phil pip | raymond: ray | rebecca: becky becca
    richard: dick rick ricky rich richie | robert: bob bobby rob robbie | ronald: ron ronnie
    samuel samantha: sam sammy | sarah: sally sadie | stephen steven: steve stevie
    susan susanna suzanne: sue susie suzy | terence terrence: terry | teresa theresa: tess tessa
    theodore: theo ted teddy | thomas: tom tommy | timothy: tim timmy | victoria: vicky vicki tori
    vincent: vince vinnie | virginia: ginny | walter: walt wally
    william: bill billy will willie liam | zachary: zach zack
"""

"""The English word lists for linking across documents. All are lower case."""

# The commonest names in English text, roughly in that order. Only the rough order matters.
MALE_NAMES = """
    john james william david robert michael thomas george richard charles paul peter joseph henry
    edward mark daniel andrew frank christopher stephen anthony arthur samuel tom chris mike brian
    jack steve bill alexander martin matthew kevin jim bob joe harry walter patrick eric scott
    steven kenneth philip frederick albert benjamin ian simon alan jason jonathan adam dave tony
    gary ryan ben nicholas timothy donald francis louis carl alfred fred tim dan jeff nick keith
    roger ronald harold ralph hugh jacob joshua justin dennis larry howard bruce raymond douglas
    jose juan carlos luis antonio mohammed muhammad mohamed ahmed ali hans karl pierre ivan wei
"""
FEMALE_NAMES = """
    mary elizabeth sarah anne margaret jane maria anna susan ann jennifer catherine helen linda
    barbara laura patricia emily alice karen lisa emma nancy jessica kate ruth rachel julia dorothy
    rebecca michelle amy charlotte caroline lucy julie katherine carol sara betty joan frances
    louise martha hannah amanda ellen sandra donna sharon victoria grace claire sophie olivia
"""
SURNAMES = """
    smith johnson williams jones brown davis miller wilson taylor lee anderson thomas moore martin
    white jackson thompson wang li zhang chen kim singh harris clark lewis robinson walker young
    allen king wright scott hall green adams baker hill campbell evans roberts turner phillips
    garcia rodriguez martinez hernandez lopez gonzalez liu nguyen khan kumar patel park yang nelson
    carter mitchell parker edwards collins stewart morris murphy cook rogers morgan cooper bell
    kelly ward watson wood bennett gray hughes davies reed bailey howard cox richardson brooks
    price ross russell foster butler powell henderson hamilton graham gordon murray marshall fisher
    perez sanchez silva muller schmidt wu huang wong ali ahmed sharma suzuki tanaka sato cohen
    peterson sullivan wallace kennedy harrison gibson ellis mason hunt shaw palmer clarke robertson
"""

# Beside those of the entity table.
OTHER_TITLES = "st saint messrs cousin mamma papa"
GIVEN_NAME_TITLES = """
    sir dame king queen prince princess emperor empress pope st uncle aunt auntie cousin brother
    sister master
"""
# Those that go before a given name or a surname.
EITHER_TITLES = "miss lady lord father mother"
# A title, and after the slash its short form.
SHORT_TITLES = """
    mister/mr doctor/dr professor/prof saint/st senator/sen governor/gov general/gen colonel/col
    captain/capt lieutenant/lt sergeant/sgt reverend/rev representative/rep madame/mme
"""
RANKS = "prime vice deputy assistant first chief foreign general attorney brigadier lieutenant"
# An organisation or a town is often called by the rest of its name.
DESIGNATORS = "city company co corporation group holdings university motors airlines technologies"

# Words that tell no topic or trade, and are no given name.
VAGUE_NOUNS = """
    time year day week month hour minute moment morning evening night today yesterday tomorrow man
    woman person people boy girl child fellow guy lady gentleman friend member father mother son
    daughter wife husband brother sister family one thing something nothing anything everything way
    part number name place end side kind sort lot fact case life work career world history hand eye
    head face word use example result order point other monday tuesday wednesday thursday friday
    saturday sunday january february september october november
    december chapter dear dearest poor old young little men women children
"""

# What tells two towns of one name apart. A slash joins the names of one region.
REGIONS = """
    alabama, alaska, arizona, arkansas, california, colorado, connecticut, delaware, florida,
    georgia, hawaii, idaho, illinois, indiana, iowa, kansas, kentucky, louisiana, maine, maryland,
    massachusetts, michigan, minnesota, mississippi, missouri, montana, nebraska, nevada,
    new hampshire, new jersey, new mexico, new york, north carolina, north dakota, ohio, oklahoma,
    oregon, pennsylvania, rhode island, south carolina, south dakota, tennessee, texas, utah,
    vermont, virginia, washington, west virginia, wisconsin, wyoming,
    canada/ontario/quebec/alberta/manitoba/saskatchewan/british columbia/nova scotia/new brunswick,
    australia/new south wales/queensland/tasmania/western australia/south australia,
    england/scotland/wales/northern ireland/united kingdom/uk, ireland, new zealand, south africa,
    jamaica, france, germany, italy, spain, portugal, greece, netherlands, switzerland, russia,
    egypt, libya, lebanon, india, pakistan, philippines, mexico, costa rica, cuba, colombia,
    venezuela, peru, chile, argentina, brazil
"""
# States whose short names are seldom spelled out.
COUNTRY_NAMES = """
    united states/united states of america/usa/us, united kingdom/uk, soviet union/ussr,
    china/people's republic of china/prc, european union/eu, united nations/un
"""

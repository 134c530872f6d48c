"""The English words that show a text's layout and who is talking. All are lower case."""

# Before a colon, they name a field and no speaker. Common surnames are left out.
FIELDS = """
    abstract account action actions address age agenda aim amount appendix article assessment
    assignee attachment attachments attendees attention author authors background benefits birth
    born budget caption category caution chapter city colour color comment comments company
    conclusion conclusions cons contact context cost country credit date deadline decision
    decisions default department description details diagnosis died director div duration e-mail
    edit education email error example examples exercise experience fax features figure findings
    format gender genre goal goals height hint history id impact important impression info
    ingredients input instructions isbn issue item items keywords language length level licence
    license link location medications method methods mobile model motivation name nationality nb
    note notes notice number objective occupation option order output overview owner parameters
    part participants phase phone place plan present priority problem product pros purpose
    quantity rating reason recommendation reference references remarks requirements result results
    returns risk risks role scope section severity size skills solution source sources status step
    steps summary symptoms table tags task tel telephone time tip tips title todo topic total type
    update url usage value venue version warning website weight year
"""

SENDER_KEYS = "from sender"
RECIPIENT_KEYS = "to"
COPY_KEYS = "bcc cc"
OTHER_KEYS = "attachments date fw fwd importance re ref sent subj subject"

GREETINGS = "afternoon dear dearest evening greetings hello hey hi hiya morning"
CLOSINGS = """
    affectionately best br cheers cordially faithfully fondly gratefully love regards respectfully
    rgds sincerely thank thanks thx truly warmly wishes xoxo yours
"""
# The other words of "Good morning", "My dear" and "With many thanks again".
COURTESIES = (
    "advance again all and good in kind kindest lots many much my of the very warm with you"
)

MALE_TITLES = "brother father lord master mister mr sir uncle"
FEMALE_TITLES = "aunt auntie dame lady madam miss mother mrs ms sister"
OTHER_TITLES = """
    ambassador capt captain chair chairman chancellor coach col colonel commissioner councillor
    councilor detective doctor dr gen general gov governor hon inspector judge justice lieutenant
    lt mayor minister mx nurse officer president prof professor rep representative rev reverend
    secretary sen senator sergeant sgt the
"""
# Labels that stand for a person without naming one.
ROLES = """
    a advisor agent ai answer assistant bot caller clerk client counsel customer doctor guest host
    human interviewee interviewer me moderator narrator operator participant patient person q
    question reporter respondent speaker student support teacher therapist user witness
"""
PARTICLES = "al bin da de del den der di du el ibn la le van von"
# After "you" or a greeting, they show that several are addressed.
GROUPS = "all both colleagues everybody everyone folks friends guys lot people team there three two"

DAY_PARTS = "a.m. am p.m. pm"
DATES = """
    at bst cest cet cst edt est fri friday gmt mon monday on pdt pst sat saturday sunday thu
    thursday today tue tuesday utc wed wednesday yesterday
"""

FIRST_PERSON = "i me mine my myself"
SECOND_PERSON = "thee thine thou thy thyself u ya you your yours yourself"
# With those two, the words that tell talk from data.
TALK = "hello hey hi lol nope ok okay oh our please sorry sure thanks we yeah yep"

# Capitalised at the start of a line, they still begin no name.
FUNCTION_WORDS = """
    also and as at but by for from he here his how if in it its no not of on or p.s. ps see she so
    that their then there these they this to what when where which who why with yes
"""

# As headings, they name a side of the topic above them, and no topic of their own.
ASPECTS = """
    about acknowledgements advantages aftermath analysis applications architecture awards
    biography career cause causes changelog characteristics childhood climate configuration
    construction contents contributing criticism culture death definition demographics design
    development discussion distribution ecology economy etymology family faq geography habitat
    installation introduction legacy life limitations maintenance management origin origins
    outlook performance plot prevention production prognosis publications reception release
    research setup specifications started structure testing treatment troubleshooting use uses
    work works years
"""
# The last three letters of other such nouns.
ABSTRACT_ENDINGS = "age ess ics ing ion ity nce ncy ogy ure"
# After "the" or "this", they may stand for a heading. "The cable" under "Acme Router" does not.
CLASSES = """
    agency album animal app application band bank book brand breed building business candidate
    charity city class club command company condition country device disease disorder drug
    endpoint event festival film firm framework function game group hotel illness infection island
    language library machine method model module museum novel option organisation organization
    package park plant platform plugin product program programme project property region
    restaurant river school series service software song species startup team tool town university
    village
"""

# The object of such a verb is the one who is addressed.
ADDRESSING_VERBS = """
    address advise answer ask assure beg greet inform interrupt order promise question reassure
    remind tell urge warn
"""
# The listener follows one of these after such a verb, or after a verb of speech.
FACING_VERBS = "bow frown gaze glance glare grin look nod point scowl smile speak stare turn wink"
TOWARDS = "at to toward towards"

# In a tag, they show how a speech stands to the one before, or that nobody hears it.
REPLYING_VERBS = """
    acquiesce admit agree answer assent echo interpose interrupt object protest rejoin reply
    respond retort return
"""
CONTINUING_VERBS = "add conclude continue go proceed pursue resume"
THINKING_VERBS = "muse ponder reflect think wonder"
# As the subject of a tag, these stand for the person before them, and these for their owner.
RELATIVES = "who"
VOICES = "answer comment cry question rejoinder remark reply response retort tone voice"

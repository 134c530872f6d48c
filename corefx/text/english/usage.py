"""The English word lists that naming and rewriting use."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


POSSESSIVE_DETERMINERS = _words("my your his her its our their")
# "Every child lost her hat" is about no one child.
QUANTIFIERS = _words(
    "another any each either every few many most neither no lots what which whose whatever"
)
# Nouns that name nothing by themselves.
EMPTY_NOUNS = _words("""
    one ones other others thing things something anything everything nothing someone anyone everyone
    somebody anybody everybody nobody kind sort lot bit rest first second third former latter
    half dozens hundreds thousands millions billions
""")

# These stay before a name, since they may be all that tells two people apart.
COURTESY_TITLES = _words("""
    mr mrs ms mx miss dr prof sir dame lady lord madam madame mme mlle monsieur herr frau
""")
# These stay before a single name ("Captain Ray") and go before a full one ("Tom Ray").
ROLES = _words("""
    president minister chancellor premier secretary senator sen governor gov mayor representative
    rep congressman congresswoman councillor councilor ambassador commissioner speaker judge justice
    attorney general gen admiral colonel col major captain capt lieutenant lt sergeant sgt corporal
    commander inspector detective constable officer sheriff professor doctor nurse reverend rev
    pastor bishop archbishop rabbi imam coach chef director chairman chairwoman chair chief
""")
# These are no part of a name, though they have a capital at the start of a sentence.
DESCRIPTORS = _words("""
    executive ceo cfo cto manager founder owner spokesman spokeswoman spokesperson leader analyst
    author writer novelist poet editor reporter journalist critic singer rapper drummer guitarist
    composer actor actress artist producer architect engineer scientist researcher economist
    historian lawyer teacher student striker midfielder defender goalkeeper quarterback pitcher
    champion veteran billionaire businessman businesswoman activist candidate neighbour neighbor
    resident witness patient defendant plaintiff poor dear former late
""")
NAME_PARTICLES = _words(
    "al bin binti da de del della den der di dos du el ibn la le ten ter van von"
)
# Adjectives that keep their capital in the middle of a sentence.
PROPER_ADJECTIVES = _words("""
    african american arab arctic asian atlantic australian austrian belgian brazilian british
    buddhist canadian catholic celtic chinese christian cuban czech danish dutch egyptian english
    european finnish french georgian german gothic greek hindu hungarian indian iranian iraqi irish
    islamic israeli italian japanese jewish kenyan korean latin mexican muslim nigerian norwegian
    olympic pacific pakistani palestinian persian polish portuguese protestant roman russian
    scottish soviet spanish swedish swiss syrian thai turkish ukrainian victorian vietnamese welsh
""")

# Lemmas of verbs whose subject has a body or a mind.
ANIMATE_VERBS = _words("""
    sit kneel walk stroll hurry swim eat drink chew sleep wake yawn breathe cough laugh smile grin
    frown nod shrug sigh weep cry shout whisper mutter talk chat speak listen stare glance marry
    think believe know wonder hope wish want plan intend decide refuse promise regret forget
    remember realise realize love hate enjoy like dislike fear worry complain apologise
    apologize thank ask reply insist deny admit buy pay hire sue vote resign
""")

# What follows a dummy "it".
WEATHER_VERBS = _words("rain snow hail sleet drizzle pour thunder")
WEATHER_AND_TIME = _words("""
    dark late early cold warm hot chilly freezing sunny cloudy rainy windy foggy misty stormy humid
    overcast time o'clock midnight noon midday dawn dusk daylight morning afternoon evening night
    bedtime lunchtime spring summer autumn winter monday tuesday wednesday thursday friday saturday
    sunday january february march april june july august september october november december
    christmas a.m. p.m. am pm past ago since
""")
MEASURES = _words("""
    second minute hour day week month year decade century age while long moment mile kilometre
    kilometer degree way
""")
# Verbs that put off their subject: "it seems that", "it hurts to".
CLAUSE_VERBS = _words(
    "seem appear happen turn follow emerge transpire look sound feel matter occur"
)
INFINITIVE_VERBS = _words("take cost hurt help pay make feel remain surprise please suffice")
# Verbs that put off their object: "found it hard to".
OBJECT_VERBS = _words("make find think consider deem believe leave take owe")
CLAUSE_OPENERS = _words("that whether if how why what when where who which whom because")
# Lemmas, with "it" in its place.
IDIOMS_WITH_IT = (
    "when it come to",
    "as it happen",
    "as it stand",
    "as it be ,",
    "may it please",
    "damn it",
    "face it",
    "call it a day",
    "take it easy",
    "make it to",
    "rumour have it",
    "rumor have it",
    "legend have it",
    "see to it",
    "worth it",
    "it depend",
    "that be it",
    "so be it",
)
# "It is a pity that".
CLAUSE_NOUNS = _words("""
    pity shame mistake pleasure honour honor privilege relief surprise wonder miracle fact idea
    thing mystery question matter challenge struggle crime sin joy comfort coincidence rule waste
""")

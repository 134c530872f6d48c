"""The English nouns that define each semantic class. Mining finds the classes of all others."""

from corefx._core.knowledge.semantics import SemanticClass

# "Old" is the head of "the 30-year-old".
SEED_NOUNS = {
    SemanticClass.HUMAN: """
        person man woman child baby friend politician player writer singer actor scientist officer
        leader worker student teacher artist member owner resident customer victim visitor old
    """,
    SemanticClass.ORGANIZATION: """
        company firm corporation organization organisation agency manufacturer business party
        association bank airline subsidiary government committee council union charity
    """,
    SemanticClass.TEAM: "team club band squad group orchestra ensemble duo regiment battalion",
    SemanticClass.INSTITUTION: """
        school university college academy institute hospital museum library
    """,
    SemanticClass.SETTLEMENT: "city town village suburb capital settlement municipality hamlet",
    SemanticClass.REGION: "country nation state province region county district territory republic",
    SemanticClass.LANDFORM: """
        river lake mountain island valley stream sea hill bay forest glacier volcano planet
    """,
    SemanticClass.STRUCTURE: """
        building house church castle bridge station stadium hotel road highway airport tower park
        restaurant factory room
    """,
    SemanticClass.VEHICLE: "ship vessel boat submarine car truck bus aircraft locomotive vehicle",
    SemanticClass.WORK: """
        book novel film album song poem painting opera series show magazine newspaper report
        document story
    """,
    SemanticClass.EVENT: """
        event war battle festival tournament election competition conference storm earthquake
        attack ceremony race meeting
    """,
    SemanticClass.PRODUCT: """
        software device machine tool product computer phone engine weapon instrument drug
        application website camera
    """,
    SemanticClass.ORGANISM: "animal species bird fish dog cat horse insect tree mammal shrub snake",
    SemanticClass.OTHER_CLASS: """
        time year day month number amount part way result reason idea problem question effect
        change use need fact level rate price cost money name word term type form method process
        theory law right power quality ability interest support control development growth
        population size end top edge surface water air food oil metal wood stone acid blood head
        hand eye skin door wall table box paper shirt colour light sound energy disease pain love
        fear language religion science career life death role position title award plan decision
    """,
}

# Names that nothing describes, so that no pattern would find their class.
TIME_NAMES = """
    monday tuesday wednesday thursday friday saturday sunday
    january february march april may june july august september october november december
"""

"""The English word lists that mention attributes use. Other languages rely on their tags."""

PERSONAL_PRONOUNS = {
    "I": "i me my mine myself",
    "WE": "we us our ours ourselves 's",
    "YOU": "you your yours yourself yourselves ya y'all u thou thee thy thine thyself ye",
    "HE": "he him his himself",
    "SHE": "she her hers herself",
    "IT": "it its itself",
    "THEY": "they them their theirs themselves themself 'em em",
}

MALE_NOUNS = """
    man boy gentleman guy lad father dad daddy papa son brother uncle nephew husband boyfriend
    grandfather grandpa grandson king prince emperor duke earl baron lord sir mr mr. mister monsieur
    master monk priest pope widower groom bachelor fellow chap squire businessman spokesman
"""

FEMALE_NOUNS = """
    woman girl lady lass mother mom mum mommy mama mamma daughter sister aunt niece wife girlfriend
    grandmother grandma granddaughter queen princess empress duchess countess baroness madam madame
    mrs mrs. ms ms. miss mademoiselle mistress nun widow bride maid maiden actress waitress hostess
    goddess governess businesswoman spokeswoman
"""

SPEECH_VERBS = """
    say tell ask answer reply add cry shout yell scream call whisper murmur mutter exclaim continue
    explain remark observe declare announce state note insist repeat return respond write think
    wonder laugh sigh snap begin interrupt inquire demand suggest warn admit argue comment recall
    rejoin retort growl grumble groan gasp roar stammer falter protest plead urge resume enquire
"""

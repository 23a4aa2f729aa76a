"""English words that do grammatical work, as folded forms."""

ALWAYS = frozenset(
    """a an the this that these those each every either neither another such i me my myself
    you your yours yourself he him his himself she her hers herself it its itself we us
    our ours ourselves they them their theirs themselves who whom whose which what when
    where why how whenever wherever whatever someone somebody something anyone anybody
    anything everyone everybody everything nobody and or nor but if than because
    although unless whether as of at to for from with into onto upon among via would
    could should shall ought ca wo sha ai n't 'd 'll 've""".split()
)
"""WordNet has many of them, but as something else: "who" as the World Health Organization."""

SOMETIMES = frozenset(
    """be am is are was were been being 's 're 'm have has had having do does did can will
    may might must need going got used according one ones mine there all any both no
    some none nothing other others aboard about above across after against along
    alongside amid around astride atop before behind below beneath besides between
    beyond by despite down except in inside like minus near off on opposite out outside
    over past per plus round since so though through throughout till toward towards
    under underneath unlike until up while within without yet alas hello okay please
    thanks well yeah yes etc.""".split()
)
"""The context decides: "a can of beans" and "she can swim"."""

PREFIXES = frozenset("re ex co pre de un sub non anti pro semi post mid inter multi".split())
"""Before a hyphen, these are no words."""

_COMPOUNDS = """in spite of, in order to, in order that, according to, as well as, instead of,
    rather than, on behalf of, prior to, regardless of, by means of, with regard to,
    with respect to"""
COMPOUNDS = frozenset(tuple(compound.split()) for compound in _COMPOUNDS.split(","))
"""Prepositions and conjunctions of several words."""

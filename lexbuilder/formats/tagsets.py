"""Taggers' parts of speech, under the names of `records.grammar`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from lexbuilder.records.grammar import (
    AUXILIARY,
    GENDERS,
    PARTICLE,
    PARTS_OF_SPEECH,
    VERB_FORMS,
    part_of_speech,
)

UNIVERSAL = "Universal Dependencies"
_LEAST_KNOWN = 0.9
_FEATURES_KEPT: dict[str, list[Sequence[str]]] = {
    "noun": [GENDERS, ["pl"]],
    "proper-noun": [GENDERS],
    "verb": [VERB_FORMS],
}
_PUNCTUATION = ""

# The first pattern that fits a whole tag names it. Of tagsets that fit alike, the first is taken.
_TAGSETS = {
    UNIVERSAL: {
        "noun": "NOUN",
        "proper-noun": "PROPN",
        "verb": "VERB",
        AUXILIARY: "AUX",
        "adjective": "ADJ",
        "adverb": "ADV",
        "pronoun": "PRON",
        "determiner": "DET",
        "preposition": "ADP",
        "conjunction": "[CS]?CONJ",
        PARTICLE: "PA?RT",
        "numeral": "NUM",
        "interjection": "INTJ",
        "other": "X|SYM",
        _PUNCTUATION: "PUNCT",
    },
    "Penn": {  # With TreeTagger's and Sketch Engine's additions.
        "proper-noun": "(NNP|NP)S?Z?",
        "noun": "NNZ?",
        "noun pl": "NNSZ?",
        AUXILIARY: "MD",
        "verb": "V[BHDV][DPZ]",
        "verb inf": "V[BHDV]",
        "verb pp": "V[BHDV]N",
        "verb ger": "V[BHDV]G",
        "adjective": "JJ[RS]?",
        "adverb": "W?RB[RS]?",
        "pronoun": r"(PRP|PP|WP)[$Z]?|EX",
        "determiner": "[PW]?DT",
        "preposition": "IN",
        "conjunction": "CC|IN/that",
        PARTICLE: "RP|TO|POS",
        "numeral": "CDZ?",
        "interjection": "UH",
        "other": "FW|SYM|LS|ADD|AFX|GW|XX",
        _PUNCTUATION: "SENT|HYPH|NFP|-[LR]RB-",
    },
    "CLAWS 5": {  # A doubtful word has two tags, the likelier first: NN1-VVB.
        "proper-noun": "NP0.*",
        "noun": "NN[01].*",
        "noun pl": "NN2.*",
        AUXILIARY: "VM0",
        "verb": "V[BDHV][BDZ].*",
        "verb inf": "V[BDHV]I.*",
        "verb pp": "V[BDHV]N.*",
        "verb ger": "V[BDHV]G.*",
        "adjective": "AJ[0CS].*|ORD",
        "adverb": "AV[0Q].*",
        "pronoun": "PN[IPQX].*|EX0",
        "determiner": "(AT0|DPS|DT[0Q]).*",
        "preposition": "PR[FP].*",
        "conjunction": "CJ[CST].*",
        PARTICLE: "AVP.*|TO0|POS|XX0",
        "numeral": "CRD.*",
        "interjection": "ITJ",
        "other": "UNC|ZZ0",
        _PUNCTUATION: "PU[LNQR]",
    },
    "CLAWS 7": {
        "proper-noun": r"NP[DM]?\d*",
        "noun pl": "NN[ABLOTU]?2",
        "noun": r"N(N[ABLOTU]?|D)\d*",
        AUXILIARY: "VMK?",
        "verb inf": "V[BDHV]I",
        "verb pp": "V[BDHV]NK?",
        "verb ger": "V[BDHV]GK?",
        "verb": "V[BDHV][0DGIMNRZ][KRZ]?",
        "adjective": "JJ[RT]?|JK|MD",
        "adverb": r"R(A|EX|G[QRT]?V?|L|R[QRT]?V?|T)\d*",
        "pronoun": "P[NP][A-Z]*[12]?|EX",
        "determiner": "AT1?|APPGE|D[ABD][A-Z12]*",
        "preposition": r"I[FIOW]\d*",
        "conjunction": r"(BCL|CCB?|CS[ANTW]?)\d*",
        PARTICLE: "RPK?|TO|GE|XX",
        "numeral": "MC(GE|MC|[12])?|MF",
        "interjection": "UH",
        "other": "F[OUW]|ZZ[12]",
        _PUNCTUATION: "Y[A-Z]+",
    },
    "STTS": {
        "proper-noun": "NE",
        "noun": "NN",
        AUXILIARY: "V[AM](FIN|IMP|INF|PP)",
        "verb": "VV(FIN|IMP)",
        "verb inf": "VV(INF|IZU)",
        "verb pp": "VVPP",
        "adjective": "ADJ[AD]",
        "adverb": "ADV|P(R?O?|W)AV",
        "determiner": "ART|P[A-Z]+AT",
        PARTICLE: "PTK[A-Z]+",
        "pronoun": "PPER|PRF|P[A-Z]+S",
        "preposition": "APPR(ART)?|APPO|APZR",
        "conjunction": "KO(N|UI|US|KOM)",
        "numeral": "CARD",
        "interjection": "ITJ",
        "other": "FM|XY|TRUNC",
    },
    "TreeTagger French": {
        "proper-noun": "NAM",
        "noun": "NOM",
        "verb inf": "VER:infi",
        "verb pp": "VER:pper",
        "verb ger": "VER:ppre",
        "verb": "VER(:.+)?",
        "adjective": "ADJ",
        "adverb": "ADV",
        "determiner": "DET(:.+)?",
        "pronoun": "PRO(:.+)?",
        "preposition": "PRP(:.+)?",
        "conjunction": "KON",
        "numeral": "NUM",
        "interjection": "INT",
        "other": "ABR|SYM",
        _PUNCTUATION: "PUN(:.+)?|SENT",
    },
}
_APERTIUM = {
    **dict.fromkeys(["vbser", "vbhaver", "vbmod", "vaux", "vbdo"], AUXILIARY),
    **dict.fromkeys(["gen", "part"], PARTICLE),
    "rel": "pronoun",
    "post": "preposition",
    "detnt": "determiner",
}


def best_column(columns: dict[int, Sequence[str]]) -> tuple[int, str] | None:
    """Of these columns of values, the one that holds parts of speech, and their tagset.

    >>> best_column({1: ["cat", "sit"], 2: ["NNS", "VBD"]})
    (2, 'Penn')
    """
    shares = {}
    for tagset in _TAGSETS:
        for place, values in columns.items():
            if tags := [value for value in values if any(map(str.isalpha, value))]:
                shares[place, tagset] = sum(_name(tagset, t) is not None for t in tags) / len(tags)
    best = max(shares, key=shares.__getitem__, default=None)
    return best if best and shares[best] >= _LEAST_KNOWN else None


def named(tagset: str, tag: str, features: Sequence[str] = ()) -> str:
    """A tag that is not in the tagset counts as none."""
    return _with_features(_name(tagset, tag) or "", features)


def from_apertium(tags: Sequence[str]) -> str:
    """
    >>> from_apertium(["n", "f", "pl"]), from_apertium(["sent"])
    ('noun f pl', '')
    """
    first = tags[0] if tags else ""
    part = part_of_speech(first)
    return _with_features(_APERTIUM.get(first, part if part in PARTS_OF_SPEECH else ""), tags)


def _with_features(part: str, features: Sequence[str]) -> str:
    """A noun keeps its gender and a plural, and a verb its form, as with the built-in taggers."""
    kinds = _FEATURES_KEPT.get(part, [])
    kept = (next((one for one in features if one in kind), "") for kind in kinds)
    return " ".join(filter(None, [part, *kept]))


@lru_cache(1 << 14)
def _name(tagset: str, tag: str) -> str | None:
    fitting = (name for name, pattern in _TAGSETS[tagset].items() if re.fullmatch(pattern, tag))
    return next(fitting, None)

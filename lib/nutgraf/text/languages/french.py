"""French."""

import re

from nutgraf.text import tags
from nutgraf.text.languages.language import Language, parse_word_set

_STOP_WORDS = """
a à afin ai ainsi alors après as assez au aucun aucune auprès aura aurait auraient auront aussi autre autres aux avaient
avait avant avec avez avoir avons ayant beaucoup bien c ça car ce ceci cela celle celles celui cependant certaines
certains ces cet cette ceux chaque chez ci comme comment contre d dans de déclaré déjà depuis des dès dit doit donc dont
du durant elle elles en encore entre es est et étaient était étant été être eu eux fait ici il ils j jamais je jusqu
jusque l la là laquelle le lequel les lesquels leur leurs lors lorsqu lorsque lui m ma mais me même mêmes mes mme moi
moins mon n ne néanmoins ni non nos notamment notre nous on ont or ou où par parce parmi pas pendant peu peut peuvent
plus plusieurs pour pourquoi pourrait pourtant puis puisque qu quand que quel quelle quelles quelque quelques quels qui
quoi rien s sa sans se selon sera serait seront ses si soit sommes son sont sous suis sur t tandis te tel telle toujours
tous tout toute toutefois toutes très trop tu un une vers via vos votre vous y
"""

_WORDS_BY_TAG = {
    tags.INDEFINITE: "un une des",
    tags.DEFINITE: "le la les l",
    tags.DEMONSTRATIVE: "ce cet cette ces cela ceci ça celui celle ceux celles",
    tags.PRONOUN: "il elle ils elles lui eux",
    tags.POSSESSIVE: "son sa ses leur leurs",
    tags.IT: "c",
    tags.SPEAKER: "je j nous vous moi mon ma mes notre nos votre vos",
    tags.AND: "et ou",
    tags.BUT: "mais",
    tags.CONNECTIVE: "cependant toutefois néanmoins pourtant également",
    tags.BACK_REFERENCE: "ainsi donc puis ensuite enfin autre autres tel telle là aussi car",
    tags.RELATIVE: "qui dont où",
    tags.THAT: "que qu",
    tags.PREPOSITION: "à au aux de d du dans en par pour sur sous avec vers chez entre contre depuis après avant dès",
    tags.AUXILIARY: "a ont est sont avait avaient était étaient sera seront va vont",
    tags.SPEECH: "selon dit déclaré déclare annoncé affirmé affirme indiqué indique précisé précise ajouté ajoute "
    "estimé estime expliqué explique assuré assure souligné souligne rapporté rapporte",
    tags.GUARD: "ne n pas jamais aucun aucune sans si sauf aurait auraient serait seraient pourrait pourraient "
    "devrait probablement présumé",
    tags.WEEKDAY: "lundi mardi mercredi jeudi vendredi samedi dimanche",
    tags.MONTH: "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    tags.TIME_OF_DAY: "matin soir nuit",
    tags.PERIOD: "semaine mois année été hiver printemps automne",
    tags.WHICH_DAY: "dernier prochain chaque",
    tags.HONORIFIC: "mme mlle",
}

_BOILERPLATE_PATTERNS = {
    "lire voir photo photos vidéo crédit crédits image source publicité": (
        r"^\W*(?:(?:à )?(?:lire|voir) (?:aussi|également|la suite)|à (?:lire|voir) ?:|publicité\b"
        r"|(?:photo|vidéo|crédit|image|source)s?(?: \w+)? ?:)"
        r"|\b(?:crédits? photo|photo d.(?:archives?|illustration))|\(photo\b[^()]*\)\W*$"
    ),
    "réservés réservé réservée reproduction": r"tous droits réservés|reproduction interdite|\bréservée? aux abonnés\b",
    "abonnez inscrivez connectez suivez cliquez partagez partager newsletter newsletters infolettre cookies": (
        r"\b(?:abonnez|inscrivez|connectez)-vous\b|\b(?:cliquez|partagez|suivez-nous)\b|\butilis\w+ des cookies\b"
        r"|\b(?:notre|nos) (?:newsletters?|infolettres?)\b|\bpartager (?:cet article|sur)\b"
    ),
    "publié modifié jour article": r"^(?:publié|modifié|mis à jour) le \d|\bcet article (?:a été|est)\b",
}

FRENCH = Language(
    "fr",
    stemmer="french",
    stop_words=parse_word_set(_STOP_WORDS),
    titles=parse_word_set("M MM Mme Mmes Mlle Me Mgr Dr Pr St Ste cf"),
    abbreviations=parse_word_set(
        "janv févr fév avr juil oct nov déc av apr bd art env etc al ex vol chap tél hab Cie Inc Jr"
    ),
    word_classes=tags.build_word_classes(_WORDS_BY_TAG),
    number_words="deux trois quatre cinq six sept huit neuf dix onze douze quinze vingt trente cent mille",
    negation_words="ne n",
    anaphoric_prefixes=re.compile(
        r"(?:Par (?:exemple|conséquent)|En (?:réponse|conséquence|échange)|[ÀA] l.inverse|Autrement dit|Résultat)\b"
    ),
    connectives=re.compile(
        r"(?:Cependant|Toutefois|Néanmoins|Pourtant|Par ailleurs|En outre|De plus|En revanche|En effet|Or),\s+|Mais\s+"
    ),
    question_phrases=re.compile(
        r"(?i)\b(?:(?:s.est|se|est)(?:-il)? (?:passée?|passe|arrivé|advenu)|combien|qu.arrive"
        r"|(?:décri[sv]|expliqu|résum|racont)ez)\b"
    ),
    boilerplate=_BOILERPLATE_PATTERNS,
)

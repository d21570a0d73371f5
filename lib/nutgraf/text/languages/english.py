"""English."""

import re

from nutgraf.text import tags, trimming_rules_en
from nutgraf.text.languages.language import Language, parse_word_set

_STOP_WORDS = """
a about above across after again against all almost along already also although always am among an and another any
anyone anything are aren around as at be because been before behind being below between both but by can cannot could
couldn d did didn do does doesn doing don down during each either else even ever every few for from further had hadn
has hasn have haven having he her here hers herself him himself his how however i if in into is isn it its itself
just least less ll m many may me meanwhile might more most mr mrs ms much must my myself neither no nor not now of off
often on once one only onto or other others our ours ourselves out over own per perhaps rather re s said same say says
several shall she should shouldn since so some something still such t than that the their theirs them themselves then
there these they this those though through thus to too toward towards under until up upon us ve very via was wasn we
were weren what when where whether which while who whom whose why will with within without would wouldn yet you your
"""

_WORDS_BY_TAG = {
    tags.INDEFINITE: "a an",
    tags.DEFINITE: "the",
    tags.DEMONSTRATIVE: "this these those",
    tags.PRONOUN: "he she they him them",
    tags.POSSESSIVE: "his her their",
    tags.IT: "it its",
    tags.SPEAKER: "i we you me my our your",
    tags.AND: "and or",
    tags.BUT: "but yet",
    tags.CONNECTIVE: "however meanwhile moreover furthermore additionally nevertheless nonetheless indeed separately "
    "also still",
    tags.BACK_REFERENCE: "such another other others both neither either instead thus therefore then so there here "
    "likewise similarly besides otherwise finally nor latter same again too even therein outside nearby "
    "elsewhere afterward afterwards further",
    tags.RELATIVE: "who which whose where",
    tags.THAT: "that",
    tags.SUBORDINATOR: "because while when what how why as",
    tags.ON: "on",
    tags.SINCE: "after before since until till once",
    tags.PREPOSITION: "of in at by for from to with into onto over under about between through during "
    "against among around near than like via toward towards across ahead past beyond amid",
    tags.AUXILIARY: "is are was were has have had does did do must",
    tags.FUTURE: "will shall",
    tags.PAST: "became began broke brought came caught chose drew drove fell fled flew fought gave got grew held "
    "kept knew led left lost made met paid ran rose sank sat saw sent shook shot sold sought spent spoke stood struck "
    "swept took threw went won withdrew blew bought built burst dealt heard hid hit hung laid meant overthrew "
    "overtook quit rode shrank shut slid stole swore taught tore understood undertook upheld wore "
    "died lied owed sued tied used agreed disagreed freed decreed",
    tags.SPEECH: "said say says saying told tell tells telling according reported reports reporting announced "
    "claimed claims claiming added adding asked asks wrote writes tweeted stated argued argues arguing insisted "
    "insists insisting warned warns warning noted noting suggested suggests suggesting believe believes believed "
    "estimated estimates accused accuses accusing alleged alleges alleging citing cited quoted quoting testified "
    "contends contended denied denies denying described describing called calling thought think thinks confirmed "
    "predicted acknowledged admitted explained charged blamed blaming considered declared showed shows indicated "
    "found finds revealed reveals speaking concluded asserted maintained feared fear fears rumored rumoured",
    tags.GUARD: "not no never none nobody nothing cannot t without hardly barely scarcely only if unless whether "
    "provided providing assuming except excluding barring depending pending may might could would should can perhaps "
    "possibly possible probably likely unlikely apparently apparent reportedly allegedly supposedly purportedly "
    "purported presumably presumed seemingly seems seem seemed appears appear appeared suspected expected "
    "potentially potential unconfirmed unverified unproven false falsely maybe exception condition "
    "conditional contingent subject caveat although though despite whereas",
    tags.WEEKDAY: "monday tuesday wednesday thursday friday saturday sunday",
    tags.MONTH: "january february march april june july august september october november december jan feb aug sept "
    "oct nov dec",
    tags.TIME_OF_DAY: "morning afternoon evening night",
    tags.PERIOD: "week weekend month year season summer winter spring autumn century decade",
    tags.WHICH_DAY: "last next every each earlier later",
    tags.EARLY: "early late",
    tags.HONORIFIC: "mr mrs ms dr",
}

_SHELL_NOUNS = """
accusation accusations action ad agreement allegation allegations announcement approach argument attack ban bill
blast case cases change changes charge charges claim claims clash comment comments complaint conversation crash deal
debate decision development discussion dispute document documents effort episode event exchange figure figures
finding findings hearing idea incident initiative inquiry interview investigation issue killing lawsuit legislation
letter matter measure measures meeting memo message motion move offer operation order package plan policy poll post
practice probe problem program project proposal question recall remark remarks report request research resolution
result results rule ruling shift shooting situation speech statement step story strategy study suit survey talks
threat trial trip tweet verdict video visit vote warning
"""

# Keyed by the cue words that trigger each pattern.
_BOILERPLATE_PATTERNS = {
    "image images photo photos photograph illustration caption playback": (
        r"(?<!\bthe )(?<!\ba )(?<!\ban )(?<!\bof )(?<!\bover )(?<!\bfor )"
        r"\b(?:image|media|photo|video) (?:copyright|caption|credit|source|playback)\b"
        r"|(?:[/(|]|\bvia) ?getty images\b|\bgetty images(?: ?[/)]|$)"
        r"|[.”\"] (?:[\w-]+ ){0,3}getty images\W*$"
        r"|\b(?:hide|toggle|show) caption\b|\benlarge this image\b|(?:^|\(|\bthis [^.]{0,30}|\d,? )file photo\b"
        r"|\b(?:photo|photograph|image|illustration)s?(?::| courtesy)"
        r"|(?:^|[(.|/] ?)(?:\w+ )?(?<!\ba )(?<!the )(?:photo|photograph|image|illustration)s? by (?:\S+ ){0,5}\S+$"
        r"|[(/][^()/]*\b(?:photos?|images?)\b[^()]*\)\W*$"
    ),
    "file video watch read listen related credit source slideshow update updated correction contributing editor": (
        r"^(?:file ?[-–—]|(?:video|watch|read|listen|related|also read|credit|source|slideshow|updated?|editor.s note"
        r"|correction|contributing)(?: \w+){0,2} ?:|read (?:more|the full|next|our)\b)"
    ),
    "pictured seen shown left right center centre": (
        r"\b(?:is|are) (?:pictured|seen (?:here|in this)|shown here)\b|\(pictured"
        r"|[,(] ?(?:(?:far|second|from) )*(?:left|right|cent(?:er|re))[,)] (?!and (?:left|right|cent))"
    ),
    "copyright reserved published reproduced reprint licensing eligible expressed": (
        r"\bcopyright (?:\(c\) )?\d{4}|\ball rights reserved\b|\bmay not be (?:published|reproduced)"
        r"|\b(?:reprint|licensing) (?:permission|opportunities)|\bwithout charge to any\b"
        r"|\b(?:opinions|views) expressed (?:here|in this|are|by (?:the )?(?:author|contributor|columnist))"
    ),
    "contributed reporting editing reached contacted reporter correspondent writer columnist contributor enthusiast": (
        r"\bcontributed (?:reporting\b|to th(?:is|e) (?:report|story|article))"
        r"|^\W*(?:additional )?(?:reporting|editing) by\b"
        r"|\bcan be (?:reached|contacted) (?:at|by)\b"
        r"|\bis an? (?:[\w-]+ ){0,4}(?:reporter|correspondent|writer|columnist|contributor|enthusiast) "
        r"(?:for|at|with|covering|who covers|based|living)\b"
    ),
    "click tap subscribe sign follow share continue download donate log": (
        r"^\W*(?:please )?(?:(?:click|tap) (?:on|to|for|the|below|above)|subscribe|sign up"
        r"|follow (?:us|him|her|me|[\w .]{3,30} on )"
        r"|share (?:this|on|with)|download (?:the|our)|donate|log in)\b|\b(?:click|tap) here\b|\bcontinue reading\b"
    ),
    "newsletter newsletters inbox browser device subscription cookies subscribers": (
        r"\b(?:our|(?:get|receive|for|to) (?:the|a|my) (?:free|daily|weekly)) (?:\w+ ){0,2}newsletters?\b"
        r"|\byour (?:inbox|browser|device|subscription)\b"
        r"|\b(?:we|site|website) uses? cookies\b|\b(?:only|exclusively) (?:for|to) (?:our )?subscribers\b"
    ),
    "advertisement story article post transcript developing": (
        r"^advertisement\b|\bstory continues\b|\bthis is a developing\b"
        r"|\bthis (?:story|article|post|transcript) (?:was|has|is|will|first|originally|appears|contains)\b"
    ),
}

ENGLISH = Language(
    "en",
    stemmer="english",
    stop_words=parse_word_set(_STOP_WORDS),
    titles=parse_word_set(
        "Mr Mrs Ms Messrs Dr Drs Prof Rev Fr Gov Govs Sen Sens Rep Reps Gen Lt Col Maj Capt Cpl Sgt Pvt Pfc Spc Adm "
        "Cmdr Brig Det Insp Supt Atty Pres Sec Hon Msgr Amb Mt Ft vs"
    ),
    abbreviations=parse_word_set(
        "Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec Inc Corp Co Cos Ltd Bros Jr Sr St Ste Ave Blvd Rd Dept Univ "
        "Assn No Nos Vol Fig Ph Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss "
        "Mo Mont Neb Nev Okla Ore Pa Penn Tenn Tex Va Vt Wash Wis Wisc Wyo etc al approx est ft lb lbs oz"
    ),
    word_classes=tags.build_word_classes(_WORDS_BY_TAG),
    suffix_tags=(("eed", tags.WORD), ("ed", tags.PAST), ("thing", tags.WORD), ("ing", tags.PARTICIPLE)),
    number_words="two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety dozen hundred thousand "
    "million billion",
    negation_words="not no never none nobody nothing neither cannot t",
    death_words="dead death died dies killed fatal fatalities perished drowned murdered",
    unique_referents=parse_word_set(
        "world country nation state city town region area capital government administration president public police "
        "military army economy market media internet air ground sea coast border day time past future law weather"
    ),
    shell_nouns=parse_word_set(_SHELL_NOUNS),
    anaphoric_prefixes=re.compile(
        r"(?:As (?:a result|a consequence|an alternative)|(?:In|By|For) (?:contrast|comparison|example|instance)"
        r"|In (?:response|return|turn|reply|exchange|other words)|At (?:the time|one point)|(?:Since|Until|By) then"
        r"|All told|Incidentally|To (?:cite|give|take) (?:one|an|another) example"
        r"|Oh|Well|Yes|No|Plus|First|Second|Third|Next),"
        r"|In an? (?:separate|second|similar|related|later|subsequent)\b|Just (?:like|as)\b"
        r"|(?:\w+ ){2,4}(?:later|earlier),"
    ),
    connectives=re.compile(
        r"(?:However|Meanwhile|Moreover|Furthermore|Additionally|Nevertheless|Nonetheless|Also|Yet|And yet|Even so"
        r"|In addition|In fact|On the other hand|For one thing"
        r"|Still(?=, (?:the|he|she|they|it|some|many|[A-Z]\w+) )),\s+"
        # Not "But for", "But one survived" or a title such as "And Then".
        r"|(?:But|And)\s+(?!(?:for|yet|one|a few)\b|\d|(?:Then|Just|Now|So|Other|The|I)\b)"
    ),
    question_phrases=re.compile(
        r"(?i)\b(?:happen(?:s|ed|ing)?|occurr(?:ed|ing)|please|(?:going|went|goes) on|(?:took|taken?) place"
        r"|(?<=what )became(?= of)|(?:tell|show|give) me|(?:know|known)(?= about)"
        r"|(?:(?:latest|recent) )?(?:latest|news|updates?|stor(?:y|ies)|articles|information|details)"
        r"(?= (?:about|on|regarding|concerning)\b))\b"
        r"|(?:^|(?<=[.?!] ))(?:describe|discuss|explain|identify|summari[sz]e)\b"
    ),
    boilerplate=_BOILERPLATE_PATTERNS,
    # The first clause has no verb except in the present tense, and the sentence contains a full date.
    caption_tags=re.compile(r"[^XFVS!]*(?:[AuRg].*)?(?:,D,|[,o]M\.?9,9|D,M\.?9)[^XFVS]*(?:$|[AuRk])"),
    # In the first clause, before any possible antecedent: "that plan", "these laws", "the two other".
    anaphor_tags=re.compile(r'[^XFVS",_]*+[XFVS!sc]*+[^XFVSkRu",_]*?(?:[poA]k[w9,]|kw[.,]|Tw|tB|t[w9]Bw)'),
    # Tags miss the present tense, so in a sentence with no verb tag "The ad uses" is parsed as a noun and its verb.
    definite_phrase_tags=re.compile(r"^tw(?=w[^XFVS!]*$)|t(?:M\.?9|[wV9-]){0,3}?w(?=(p)|[XFVS!c,.'o&Aug;_]|$)"),
    agreement_suffix="s",
    find_mandatory_cuts=trimming_rules_en.find_mandatory_cuts,
    find_optional_clauses=trimming_rules_en.find_optional_clauses,
)

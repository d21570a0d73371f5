"""Chinese, simplified and traditional."""

import re

from nutgraf.text import tags
from nutgraf.text.languages.language import Language, parse_word_set

_STOP_WORDS = """
的 地 得 了 着 著 过 過 是 在 有 和 与 與 及 以及 或 或者 而 而且 并 並 并且 但 但是
不过 然而 也 都 就 还 還 又 再 才 已 已经 已經 将 將 会 會 能 可 可以 要 被 把 对 對
对于 从 從 向 到 于 於 为 為 以 由 由于 因 因为 所以 因此 如果 虽然 等 之 其 其中 此 此外 该
該 这 這 那 这些 那些 这个 这样 这一 一个 一些 个 個 各 每 某 我 你 他 她 它 我们 我們 你们 他们
他們 她们 它们 自己 上 下 中 内 后 後 前 时 時 不 没有 沒有 很 更 最 吗 呢 吧 啊 所 给
让 说 說 称 稱 表示 据 據 同时 目前 仍 则
"""

_WORDS_BY_TAG = {
    tags.DEMONSTRATIVE: "这 這 那 这些 這些 那些 这个 这样 这一 这是 这次 这项 这种 该 該 此 此次 此举 对此 为此 上述",
    tags.PRONOUN: "他 她 它 他们 他們 她们 它们",
    tags.POSSESSIVE: "其",
    tags.SPEAKER: "我 你 我们 我們 你们",
    tags.BUT: "但 但是",
    tags.CONNECTIVE: "此外 另外 然而 不过 不過 同时 同時 与此同时",
    tags.BACK_REFERENCE: "因此 所以 其中 而 而且 随后 于是 另 其他",
    tags.SPEECH: "说 說 称 稱 表示 据 據 指出 认为 宣布 介绍 报道",
    tags.GUARD: "不 没 没有 沒有 未 无 如果 若 可能 或 除非 据称",
}

_BOILERPLATE_PATTERNS = {
    "责任编辑 責任 编辑 編輯 来源 作者 摄影 图片 阅读 标题": (
        r"责任编辑|責任編輯|原标题|^\W*(?:来源|编辑|作者|摄影|图片|相关阅读|延伸阅读) ?[：:/]"
    ),
    "版权 版權 版权所有 授权 转载": "版权所有|版權所有|未经授权|不得转载|转载请",
    "点击 扫码 二维码 分享 关注 订阅 下载": (
        "点击(?:这里|查看|进入|阅读)|扫码关注|扫描二维码|分享到|(?:欢迎|敬请|请)(?:关注|订阅|下载)"
    ),
    "图为 图 资料 摄": r"图为|资料图|[\s/／]摄\W*$",
}

CHINESE = Language(
    "zh",
    stop_words=parse_word_set(_STOP_WORDS),
    needs_segmentation=True,
    word_classes=tags.build_word_classes(_WORDS_BY_TAG),
    negation_words="不 没 没有 沒有 未",
    connectives=re.compile("(?:此外|另外|然而|不过|不過|与此同时|與此同時|同时|同時|但是)，"),
    question_phrases=re.compile(
        "[发發]生了?什[么麼]事?|[为為]?什[么麼]|怎[么麼][样樣]?|如何|哪[里裡些个個]|[请請][问問]|[谁誰]"
    ),
    boilerplate=_BOILERPLATE_PATTERNS,
)

"use strict";
// The search language: word prefixes, quoted phrases, dates and outlet names.

const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]`;
const UNSPACED_CHARACTER = new RegExp(UNSPACED, "v");
// In a script that is written without spaces, each character is a token.
const TOKEN = new RegExp(String.raw`${UNSPACED}\p{Mn}*|[[\p{L}\p{N}\p{M}]--${UNSPACED}]+`, "gv");
const PHRASE = /["“”„«»「」]([^"“”„«»「」]*)(["“”„«»「」]|$)|(?<=^|\s)['‘’](.+?)['‘’](?=\s|$)/g;
const MONTHS = "january february march april may june july august september october november december".split(" ");
const MONTH = `${MONTHS.join("|")}|${MONTHS.map((name) => name.slice(0, 3)).join("|")}|sept`;
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?`;
const DATE = new RegExp(
  String.raw`(?<!\S)(?:(?:${DAY}\s+)?(${MONTH})\.?,?\s+(?:${DAY},?\s+)?(\d{4})|(\d{4}(?:-\d\d){0,2}))(?!\S)`,
  "gi",
);
const MAX_OUTLET_WORDS = 4;

const isAscii = (text) => !/[^\0-~]/.test(text);
const foldText = (text) => (isAscii(text) ? text : text.normalize("NFKD").replace(/\p{Mn}/gu, "")).toLowerCase();

// Return the folded tokens of `text`, with one space before and after each.
const normalizeText = (text) => ` ${(foldText(text).match(isAscii(text) ? /[a-z\d]+/g : TOKEN) ?? []).join(" ")} `;

// Return the clauses of `query`, all of which a story must match. A clause has `alternatives`, each a list of
// substrings that the story's normalized text must all contain, and may have an ISO `datePrefix` that matches instead.
// `outletWords` is the set of the tokens of all outlets, so that "Fox News" finds foxnews.com.
function parseQuery(query, outletWords) {
  const clauses = [];
  const extractDates = (text) =>
    text.replace(DATE, (match, dayBefore, month, dayAfter, year, isoDate) => {
      const monthNumber = month && MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
      const parts = [year, monthNumber, dayBefore ?? dayAfter].filter(Boolean);
      const datePrefix = isoDate ?? parts.map((part) => String(part).padStart(2, "0")).join("-");
      clauses.push({ alternatives: [[normalizeText(match)]], datePrefix });
      return " ";
    });
  const addClause = (substrings, words) => {
    const outletWord = words.join("").replaceAll(" ", "");
    const isOutlet = words.length > 1 && outletWords.has(outletWord);
    clauses.push({ alternatives: isOutlet ? [substrings, [` ${outletWord} `]] : [substrings] });
  };

  const unquoted = query.replace(PHRASE, (_, doubleQuoted, closingQuote, singleQuoted) => {
    const phrase = (doubleQuoted ?? singleQuoted).trim();
    if (phrase.match(DATE)?.[0] === phrase) return extractDates(phrase);
    const text = normalizeText(phrase);
    if (text.trim()) addClause([closingQuote === "" ? text.trimEnd() : text], text.trim().split(" "));
    return " ";
  });
  const terms = extractDates(unquoted).split(/\s+/).flatMap(splitUnspacedWords);
  const prefixes = terms.map((term) => normalizeText(term).trimEnd()).filter(Boolean);
  while (prefixes.length) {
    let wordCount = Math.min(MAX_OUTLET_WORDS, prefixes.length);
    while (wordCount > 1 && !outletWords.has(prefixes.slice(0, wordCount).join("").replaceAll(" ", ""))) wordCount--;
    const words = prefixes.splice(0, wordCount);
    addClause(words, words);
  }
  return clauses;
}

// Return the words of `term` if it is in a script without spaces. Adjacent single characters stay together, because
// the segmenter splits an unknown name that way.
function splitUnspacedWords(term) {
  if (!UNSPACED_CHARACTER.test(term)) return [term];
  const segments = Array.from(new Intl.Segmenter("zh", { granularity: "word" }).segment(term), (s) => s.segment);
  const words = [];
  segments.forEach((segment, index) => {
    const continuesName = segment.length === 1 && segments[index - 1]?.length === 1;
    words.push(continuesName ? words.pop() + segment : segment);
  });
  return words;
}

// Return whether `story` spans any day from `from` to `to`, which are ISO dates, their prefixes, or empty.
function spansDates(story, from, to) {
  return story.firstDate !== "" && story.lastDate >= from && story.firstDate <= `${to}~`;
}

function matchesClause(story, { alternatives, datePrefix }) {
  if (datePrefix && spansDates(story, datePrefix, datePrefix)) return true;
  return alternatives.some((substrings) => substrings.every((substring) => story.text.includes(substring)));
}

// Wrap in <mark> the words of `element` that match any of the normalized `substrings`, and unwrap all others.
function highlightMatches(element, substrings) {
  const text = element.textContent;
  if (element.firstElementChild) element.textContent = text;
  const normalizedText = substrings.length ? normalizeText(text) : "";
  if (!substrings.some((substring) => normalizedText.includes(substring))) return;
  const tokens = [...text.matchAll(TOKEN)];
  const words = tokens.map((token) => foldText(token[0]));
  const spans = substrings.flatMap((substring) => {
    const length = substring.trim().split(" ").length;
    const isMatch = (i) => words[i][0] === substring[1] && ` ${words.slice(i, i + length).join(" ")} `.startsWith(substring);
    const getEnd = (token) => token.index + token[0].length;
    return [...words.keys()].filter(isMatch).map((i) => [tokens[i].index, getEnd(tokens[i + length - 1] ?? tokens[i])]);
  });
  const nodes = [];
  let offset = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= offset) continue;
    const mark = Object.assign(document.createElement("mark"), { textContent: text.slice(Math.max(start, offset), end) });
    nodes.push(text.slice(offset, start), mark);
    offset = end;
  }
  element.replaceChildren(...nodes, text.slice(offset));
}

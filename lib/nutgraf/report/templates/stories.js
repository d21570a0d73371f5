// The list of stories: filters, sorting, paging and the chart. The address holds the state, and the page follows it.

const MAX_OUTLET_OPTIONS = 1000;
const MAX_LISTED_OUTLETS = 6;
const FILTER_NAMES = ["q", "outlet", "from", "to"];
const compareText = (a, b) => (a < b ? -1 : Number(a > b));
// The index is in order of importance, and sorting is stable.
const COMPARATORS = {
  importance: () => 0,
  relevance: (a, b) => b.relevance - a.relevance,
  newest: (a, b) => compareText(b.lastDate, a.lastDate),
  oldest: (a, b) => compareText(a.firstDate || "~", b.firstDate || "~"),
  size: (a, b) => b.articleCount - a.articleCount,
};

const getElement = (id) => document.getElementById(id);
const formatNumber = new Intl.NumberFormat("en").format;
const formatCount = (count, singular, plural) => `${formatNumber(count)} ${count === 1 ? singular : plural}`;
const form = getElement("filters");
const controls = form.elements;
const defaultSort = controls.sort.options[0].value;
const index = JSON.parse(getElement("story-index").textContent);
const outletWords = new Set(index.outlets.flatMap((outlet) => normalizeText(outlet).trim().split(" ")));
const groups = Object.entries(index.groups).map(loadGroup);
const pageSize = Number(getElement("stories").dataset.pageSize);
let highlightedSubstrings = [];

// Return the group `key` with a story for each of `rows`. A story with a summary has a `node`: its element or,
// past the first page, a <noscript>, whose markup the browser has not parsed.
function loadGroup([key, rows]) {
  const section = getElement(`group-${key}`);
  const list = section.querySelector(".story-list");
  const nodes = new Map(Array.from(list.children, (node) => [node.dataset.anchor ?? node.id, node]));
  const stories = rows.map((row) => {
    const [anchor, id, headline, url, articleCount, firstDate, lastDate, dateLabel, relevance, outlets, bins] = row;
    const node = nodes.get(anchor);
    return { anchor, id, headline, url, articleCount, firstDate, lastDate, dateLabel, relevance, outlets, bins, node, text: "" };
  });
  const group = { section, list, stories, moreButton: section.querySelector(".more"), sorted: {}, matches: [] };
  group.moreButton.addEventListener("click", () => appendPage(group)[0].querySelector("a").focus());
  return group;
}

// Return the words of each searchable element in `node`, without parsing it. Only punctuation is ever escaped.
function extractSearchableFields(node) {
  const matches = node.innerHTML.matchAll(/<[^<>]* class="[\w ]*searchable"[^<>]*>([^<]*)/g);
  return Array.from(matches, (match) => match[1].replace(/&#?\w+;/g, " "));
}

// Set the normalized `text` of every story, once. "|" keeps a phrase from spanning two fields.
function buildSearchTexts() {
  if (groups[0]?.stories[0].text) return;
  const outletTexts = index.outlets.map(normalizeText);
  for (const story of groups.flatMap((group) => group.stories)) {
    const fields = story.node ? extractSearchableFields(story.node) : [story.headline];
    const isGeneratedId = /[0-9a-f]{8}/.test(story.id); // words would match it by chance
    const texts = [...fields, isGeneratedId ? "" : story.id].map(normalizeText);
    story.text = [...texts, ...story.outlets.map((outlet) => outletTexts[outlet])].join("|");
  }
}

function createHeadlineElement(story) {
  const element = getElement("headline-template").content.firstElementChild.cloneNode(true);
  const setText = (selector, text) => (element.querySelector(selector).textContent = text);
  const outlets = story.outlets.slice(0, MAX_LISTED_OUTLETS).map((outlet) => index.outlets[outlet]);
  const unlistedCount = story.outlets.length - outlets.length;
  element.id = story.anchor;
  setText("h3 a", story.headline);
  setText(".dates", story.dateLabel);
  setText(".size", story.articleCount ? formatCount(story.articleCount, "article", "articles") : "");
  setText(".outlets", outlets.join(", ") + (unlistedCount ? ` and ${unlistedCount} more` : ""));
  if (story.url) element.querySelector("h3 a").href = story.url;
  element.querySelector(".permalink").href = `#${story.anchor}`;
  return element;
}

// Return the element of `story`, with the current query highlighted.
function getStoryElement(story) {
  if (story.node?.localName === "noscript") {
    story.node = Object.assign(document.createElement("div"), { innerHTML: story.node.textContent }).firstElementChild;
  }
  const element = story.node ?? createHeadlineElement(story);
  for (const part of element.querySelectorAll(".searchable")) highlightMatches(part, highlightedSubstrings);
  return element;
}

// Append the next page of the matches of `group` to its list, and return the new elements.
function appendPage({ list, matches, moreButton }) {
  const elements = matches.slice(list.childElementCount, list.childElementCount + pageSize).map(getStoryElement);
  list.append(...elements);
  const remainingCount = matches.length - list.childElementCount;
  moreButton.hidden = !remainingCount;
  moreButton.textContent = `Show more (${formatNumber(remainingCount)} left)`;
  return elements;
}

// Show the stories that the controls select. The story with the id `targetAnchor` moves up if it is past the first page.
function renderStories(targetAnchor) {
  const [query, outlet, from, to] = FILTER_NAMES.map((name) => controls[name].value.trim());
  const clauses = parseQuery(query, outletWords);
  const outletIndex = index.outlets.indexOf(outlet);
  const sort = controls.sort.value;
  const isMatch = (story) =>
    (!outlet || story.outlets.includes(outletIndex)) &&
    (story.id === query || clauses.every((clause) => matchesClause(story, clause)));
  if (clauses.length) buildSearchTexts();
  highlightedSubstrings = clauses.flatMap((clause) => clause.alternatives.flat());

  const chartedStories = groups.map((group) => {
    const stories = (group.sorted[sort] ??= group.stories.toSorted(COMPARATORS[sort])).filter(isMatch);
    group.matches = from || to ? stories.filter((story) => spansDates(story, from, to)) : stories;
    const targetIndex = targetAnchor ? group.matches.findIndex((story) => story.anchor === targetAnchor) : -1;
    if (targetIndex >= pageSize) group.matches.unshift(...group.matches.splice(targetIndex, 1));
    group.section.hidden = !group.matches.length;
    group.list.replaceChildren();
    appendPage(group);
    return stories;
  });
  const isFiltered = Boolean(query || outlet || from || to);
  const matchCount = groups.reduce((total, group) => total + group.matches.length, 0);
  const status = matchCount ? formatCount(matchCount, "story matches", "stories match") : "No story matches";
  getElement("match-count").textContent = isFiltered ? `${status}.` : "";
  getElement("clear").hidden = !isFiltered;
  getElement("stories").classList.toggle("filtered", isFiltered || sort !== defaultSort);
  renderChart(chartedStories, from, to, Boolean(query || outlet));
}

// Draw the articles of `storyLists`, one list per group, and dim the bins outside the dates `from` and `to`.
function renderChart(storyLists, from, to, isSubset) {
  const binElements = document.querySelectorAll(".bin");
  if (!binElements.length) return;
  const counts = new Array(binElements.length).fill(0);
  for (const stories of storyLists) {
    for (const { bins } of stories) for (let i = 0; i < bins.length; i += 2) counts[bins[i]] += bins[i + 1];
  }
  const peak = Math.max(...counts);
  binElements.forEach((bin, binIndex) => {
    const count = counts[binIndex];
    const height = count && Math.max(2, (100 * count) / peak);
    bin.lastElementChild.setAttribute("y", `${100 - height}%`);
    bin.lastElementChild.setAttribute("height", `${height}%`);
    bin.firstElementChild.textContent = `${bin.dataset.label}: ${formatCount(count, "article", "articles")}`;
    bin.classList.toggle("outside", !spansDates(bin.dataset, from, to));
  });
  getElement("peak").textContent = formatNumber(peak);
  getElement("chart-subset").hidden = !isSubset;
}

// Set the controls and the list from the address: either filters, or the id of a story or a section.
function applyAddress() {
  const fragment = location.hash.slice(1);
  const parameters = new URLSearchParams(fragment);
  const outlet = parameters.get("outlet");
  if (outlet && !Array.from(controls.outlet.options).some((option) => option.value === outlet)) {
    controls.outlet.add(new Option(outlet, outlet));
  }
  for (const name of FILTER_NAMES) controls[name].value = parameters.get(name) ?? "";
  controls.sort.value = parameters.get("sort");
  controls.sort.value ||= defaultSort;
  renderStories(fragment);
  if (fragment.startsWith("story-")) location.replace(location.hash); // the browser scrolls to the new element
}

// Show what the controls select, and store it in the address.
function applyControls() {
  renderStories();
  const values = [...new FormData(form)].filter(([name, value]) => value && (name !== "sort" || value !== defaultSort));
  const fragment = String(new URLSearchParams(values));
  history.replaceState(null, "", location.href.split("#")[0] + (fragment && `#${fragment}`));
}

function setControls(values) {
  for (const [name, value] of Object.entries(values)) controls[name].value = value;
  applyControls();
}

async function copySummary(button) {
  const summary = button.closest(".summary") ?? button.closest(".story").querySelector(".summaries");
  const sentences = summary.querySelectorAll(".sentence .searchable");
  const text = Array.from(sentences, (sentence) => sentence.textContent).join("\n");
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    // A page served over plain HTTP, or framed, has no clipboard API.
    const writeText = (event) => (event.preventDefault(), event.clipboardData.setData("text/plain", text));
    document.addEventListener("copy", writeText, { once: true });
    if (!document.execCommand("copy")) return document.removeEventListener("copy", writeText);
  }
  button.textContent = "Copied";
  setTimeout(() => (button.textContent = "Copy"), 2000);
}

form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("input", () => {
  applyControls();
  const top = getElement("stories").getBoundingClientRect().top;
  if (top < 0 || top > innerHeight / 2) getElement("stories").scrollIntoView();
});
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("[type=date]")) return;
  // In the search box, a slash after a digit is text, as in "9/11".
  if (event.target === controls.q && /\d$/.test(controls.q.value.slice(0, controls.q.selectionStart))) return;
  event.preventDefault();
  controls.q.focus({ preventScroll: true });
  controls.q.select();
});
document.addEventListener("click", (event) => {
  const target = event.target.closest(".copy, .bin, #clear, a[href^='#']:not([href^='#story-'])");
  if (!target) return;
  if (target.matches(".copy")) copySummary(target);
  else if (target.matches(".bin")) setControls({ from: target.dataset.firstDate, to: target.dataset.lastDate });
  else if (target.matches("#clear")) setControls({ q: "", outlet: "", from: "", to: "" });
  else {
    event.preventDefault(); // a link to a section keeps the filters in the address
    const section = getElement(target.hash.slice(1));
    section.scrollIntoView();
    section.tabIndex = -1;
    section.focus({ preventScroll: true });
  }
});
addEventListener("hashchange", applyAddress);

const outletOptions = index.outlets.slice(0, MAX_OUTLET_OPTIONS).sort(new Intl.Collator().compare);
controls.outlet.append(...outletOptions.map((outlet) => new Option(outlet, outlet)));
document.documentElement.classList.add("scripted");
applyAddress();
requestAnimationFrame(() => setTimeout(buildSearchTexts)); // after the first paint, and before the first keystroke

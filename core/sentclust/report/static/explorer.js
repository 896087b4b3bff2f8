"use strict";
// Filters and lists the documents. Text enters the page only through text nodes, never as markup.

const PAGE_SIZE = 10;
const MAX_PHRASE_WORDS = 5;
const TOKEN_PATTERN = /([\p{L}\p{M}\p{N}]+(?:['’][\p{L}]+)?|\S)/u;
const MAX_TAG_COUNT = 6;
const SHORT_TEXT_LENGTH = 500;
const SENTIMENTS = ["negative", "positive", "neutral"];
const SENTIMENT_SIGNS = { negative: "− ", positive: "+ ", neutral: "" };

const explorer = document.getElementById("explorer");
const form = explorer.querySelector("form");
const list = document.getElementById("documents");
const moreButton = document.getElementById("show-more");
const data = JSON.parse(document.getElementById("explorer-data").textContent);
const entries = data.documents.map(parseDocument);
const isSentiment = !form.elements.cluster;
const phraseColors = data.clusters.map((cluster) => indexPhrases(isSentiment ? data.clusters : [cluster]));
let filters = {};
let matches = [];

function parseDocument([row, cluster, topic, groups, text, spans]) {
  const mentions = spans.map(([aspect, code, start, end]) => ({ aspect, sentiment: SENTIMENTS[code], start, end }));
  return { row, cluster, topic, groups, text, mentions };
}

/** Compact the line breaks of `text`, and replace control and bidirectional override characters. */
function cleanText(text) {
  return text.replace(/(?: \.)?\s*(?:\n|<br ?\/?>)(?:\s|<br ?\/?>)*/gi, "\n")
    .replace(/[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g, "\ufffd");
}

/** Fold case, accents, Arabic vowel marks and the letter variants that writers interchange. */
function normalizeText(text) {
  return text.normalize("NFKD").toLowerCase().replace(/[\p{M}ـ]/gu, "")
    .replace(/ة/g, "ه").replace(/ى/g, "ي").replace(/’/g, "'").replace(/\s/g, " ");
}

/** Return the direction of most letters of `text`, as `detect_direction` does for quotes. */
function detectDirection(text) {
  const rightToLeftCount = text.match(/[\u0590-\u08ff\ufb1d-\ufefc]/g)?.length ?? 0;
  return 2 * rightToLeftCount > (text.match(/\p{L}/gu)?.length ?? 0) ? "rtl" : "ltr";
}

/** Map each normalized phrase of `clusters` to its cluster's color. */
function indexPhrases(clusters) {
  const getKey = (phrase) => phrase.split(TOKEN_PATTERN).filter((_, index) => index % 2).map(normalizeText).join(" ");
  const opinionated = clusters.filter(({ name }) => name !== "neutral");
  return new Map(opinionated.flatMap(({ phrases, color }) => phrases.map((phrase) => [getKey(phrase), color])));
}

function createElement(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function setColor(element, color) {
  element.style.setProperty("--color", color);
  return element;
}

function getOptionText(control, value) {
  return form.elements[control]?.querySelector(`option[value="${value}"]`)?.textContent;
}

/** Return whether `mention` has the selected aspect and sentiment. */
function isMentionSelected({ aspect, sentiment }) {
  return (!filters.aspect || aspect === Number(filters.aspect)) && (!filters.sentiment || sentiment === filters.sentiment);
}

function matchesFilters(entry) {
  const values = { cluster: entry.cluster, topic: entry.topic };
  entry.groups.forEach((group, index) => (values[`group${index}`] = group));
  if (Object.entries(values).some(([name, value]) => filters[name] && Number(filters[name]) !== value)) return false;
  // With an aspect, the sentiment is that of the mention: a positive review can hold a complaint.
  if (filters.aspect || (filters.sentiment && !isSentiment)) {
    if (!entry.mentions.some(isMentionSelected)) return false;
  } else if (filters.sentiment && data.clusters[entry.cluster]?.name !== filters.sentiment) {
    return false;
  }
  if (!filters.words.length) return true;
  entry.normalizedText ??= normalizeText(entry.text);
  return filters.words.every((word) => entry.normalizedText.includes(word));
}

/** Return `text` as nodes, marking the search words and the longest phrases in `colors`. */
function markWords(text, colors) {
  const parts = cleanText(text).split(TOKEN_PATTERN); // Tokens are at the odd indices, with spaces between them.
  const tokens = parts.filter((_, index) => index % 2).map(normalizeText);
  const nodes = [parts[0]];
  for (let start = 0; start < tokens.length; ) {
    const getColor = (length) => colors?.get(tokens.slice(start, start + length).join(" "));
    const isMatch = (token) => filters.words.some((word) => token.includes(word));
    let length = Math.min(MAX_PHRASE_WORDS, tokens.length - start);
    while (length > 1 && !getColor(length)) length -= 1;
    const phrase = parts.slice(2 * start + 1, 2 * (start + length)).join("");
    if (tokens.slice(start, start + length).some(isMatch)) nodes.push(createElement("mark", "match", phrase));
    else if (getColor(length)) nodes.push(setColor(createElement("mark", "word", phrase), getColor(length)));
    else nodes.push(phrase);
    start += length;
    nodes.push(parts[2 * start]);
  }
  return nodes;
}

function renderText(entry) {
  const paragraph = createElement("p");
  if (!filters.aspect) {
    paragraph.append(...markWords(entry.text, phraseColors[entry.cluster]));
    return paragraph;
  }
  const characters = [...entry.text]; // The offsets count code points, not UTF-16 units.
  const markRange = (start, end) => markWords(characters.slice(start, end).join(""));
  let position = 0;
  for (const { sentiment, start, end } of entry.mentions.filter(isMentionSelected)) {
    if (end <= position) continue;
    const mention = createElement("mark", `mention ${sentiment}`, ...markRange(Math.max(start, position), end));
    paragraph.append(...markRange(position, start), mention);
    position = end;
  }
  paragraph.append(...markRange(position));
  return paragraph;
}

function renderHeader(entry) {
  const cluster = data.clusters[entry.cluster] ?? { name: entry.cluster < 0 ? "unassigned" : "other", color: "#e9ecf1" };
  const swatch = setColor(createElement("i", "swatch"), cluster.color);
  const header = createElement("header", "", createElement("b", "", swatch, createElement("bdi", "", cluster.name)));
  const labels = [getOptionText("topic", entry.topic), ...entry.groups.map((group, index) => getOptionText(`group${index}`, group))];
  header.append(...labels.filter(Boolean).map((label) => createElement("bdi", "", label)));
  const opinions = entry.mentions.filter(({ aspect, sentiment }) => sentiment !== "neutral" && getOptionText("aspect", aspect));
  opinions.sort((a, b) => isMentionSelected(b) - isMentionSelected(a));
  const distinctOpinions = new Map(opinions.map((mention) => [`${mention.aspect} ${mention.sentiment}`, mention]));
  for (const { aspect, sentiment } of [...distinctOpinions.values()].slice(0, MAX_TAG_COUNT)) {
    const name = createElement("bdi", "", getOptionText("aspect", aspect));
    header.append(createElement("span", `tag ${sentiment}`, SENTIMENT_SIGNS[sentiment], name));
  }
  header.append(createElement("span", "row-number", `row ${entry.row.toLocaleString("en")}`));
  return header;
}

function renderDocument(entry) {
  const article = createElement("article", "", renderHeader(entry), renderText(entry));
  article.dir = detectDirection(entry.text);
  return article;
}

function appendPage() {
  const page = matches.slice(list.children.length, list.children.length + PAGE_SIZE);
  const articles = page.map(renderDocument);
  list.append(...articles);
  moreButton.hidden = list.children.length >= matches.length;
  const noun = explorer.dataset.noun + (matches.length === 1 ? "" : "s");
  const scope = document.getElementById("sample-note") ? " in the sample" : "";
  const selection = [...form.querySelectorAll("select")].filter(({ value }) => value).map((select) => select.selectedOptions[0].text);
  if (filters.words.length) selection.push(`“${filters.query}”`);
  const status = document.getElementById("match-count");
  status.textContent = `Showing ${list.children.length} of ${matches.length.toLocaleString("en")} ${noun}${scope}`;
  selection.forEach((text, index) => status.append(index ? ", " : ": ", createElement("bdi", "", text)));
  return articles;
}

function applyFilters() {
  filters = Object.fromEntries(new FormData(form));
  filters.words = normalizeText(filters.query).split(" ").filter(Boolean);
  // The clearest examples come first: short documents whose overall sentiment is the selected one.
  const getRank = ({ cluster, text }) =>
    2 * Boolean(filters.sentiment && data.clusters[cluster]?.name !== filters.sentiment) + (text.length > SHORT_TEXT_LENGTH);
  matches = entries.filter(matchesFilters).sort((a, b) => getRank(a) - getRank(b));
  list.replaceChildren();
  appendPage();
}

/** Set the controls named in `values`, and clear the others. */
function setFilters(values) {
  for (const control of form.querySelectorAll("input, select")) control.value = values[control.name] ?? "";
  applyFilters();
}

form.addEventListener("input", applyFilters);
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("reset", () => setFilters({}));
moreButton.addEventListener("click", () => {
  const [firstArticle] = appendPage();
  firstArticle.tabIndex = -1;
  firstArticle.focus({ preventScroll: true });
});
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-filters]");
  if (link) setFilters(JSON.parse(link.dataset.filters));
});
// The notes qualify the figures, so a printout includes them.
addEventListener("beforeprint", () => {
  for (const details of document.querySelectorAll("#notes, #scores")) details.open = true;
});
form.hidden = false;
applyFilters();

const EXAMPLE =
  "We fished from the bank until the light began to fade. " +
  "On Monday she took out a loan, and the bank charged her a high interest rate.";
const TOP = 5;
const MOST_CHARACTERS = 200_000; // a page with more words than that is slow to draw
const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };

const byId = (id) => document.getElementById(id);
const percent = (share) => `${Math.floor(share * 100 + 1e-6)}%`; // down, to agree with the slider
const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

let words = [];
let marks = [];
let selected = -1;
let request;

/** Children that are strings become text nodes, so nothing is ever read as HTML. */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter(Boolean));
  return made;
}

async function tag() {
  request?.abort();
  const { signal } = (request = new AbortController());
  const text = byId("text").value.toWellFormed();
  const characters = Array.from(text); // offsets count code points, and strings do not
  byId("error").textContent = "";
  byId("status").textContent = "Tagging…";
  try {
    if (characters.length > MOST_CHARACTERS) {
      throw new Error(`this page takes at most ${count(MOST_CHARACTERS, "character")}`);
    }
    const response = await fetch("tag", {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: JSON.stringify({ text, top: TOP, explain: true }),
      signal,
    });
    const result = await response.json();
    if (!response.ok) throw new Error(result.detail);
    show(characters, result);
  } catch (error) {
    if (signal.aborted) return;
    const cause = error instanceof TypeError ? "the server does not answer" : error.message;
    byId("error").textContent = `Not tagged: ${cause}.`;
    byId("status").textContent = "";
    byId("result").hidden = byId("details").hidden = true;
  }
}

function show(characters, result) {
  const between = (start, end) => characters.slice(start, end).join("");
  const content = new DocumentFragment();
  let position = 0;
  words = result.words;
  marks = [];
  for (const span of [...words, ...result.not_english].sort((a, b) => a.start - b.start)) {
    const mark = element("span", "foreign", between(span.start, span.end));
    if ("sense" in span) {
      // Not a <button>, which cannot break across lines as a multiword must.
      Object.assign(mark, { role: "button", tabIndex: -1 });
      const index = marks.push(mark) - 1;
      mark.onfocus = mark.onclick = () => select(index);
    }
    content.append(between(position, span.start), mark);
    position = span.end;
  }
  byId("words").replaceChildren(content, between(position));
  byId("result").hidden = false;
  byId("details").hidden = !words.length;
  byId("language").textContent = result.not_english.length
    ? `Not English, so given no senses: ${count(result.not_english.length, "sentence")}, in italics.`
    : "";
  selected = -1;
  applyThreshold();
  if (words.length) select(0);
}

function abstention(word) {
  if (word.sense === null) return word.reason;
  const least = byId("threshold").value / 100;
  return word.confidence < least ? `confidence is below ${percent(least)}` : null;
}

function level(word) {
  if (abstention(word)) return "none";
  return word.confidence >= 0.8 ? "high" : word.confidence >= 0.5 ? "medium" : "low";
}

function applyThreshold() {
  byId("least").textContent = byId("threshold").ariaValueText = `${byId("threshold").value}%`;
  words.forEach((word, i) => {
    marks[i].className = `word ${level(word)}`;
    marks[i].title = abstention(word) ?? `${word.label}, ${percent(word.confidence)}`;
  });
  const given = words.filter((word) => !abstention(word)).length;
  byId("status").textContent = words.length
    ? `Senses for ${given.toLocaleString("en")} of ${count(words.length, "word")}`
    : "No words here that the model has senses for";
  if (selected >= 0) describe(words[selected]);
}

/** Only the selected word is a tab stop, so Tab leaves a long text in one press. */
function select(index) {
  if (selected >= 0) Object.assign(marks[selected], { tabIndex: -1, ariaCurrent: null });
  Object.assign(marks[index], { tabIndex: 0, ariaCurrent: "true" });
  selected = index;
  describe(words[index]);
}

function describe(word) {
  const reason = abstention(word);
  const ranking = word.sense === null ? word.alternatives : [word, ...word.alternatives];
  const labels = new Map(ranking.map(({ sense, label }) => [sense, label]));
  const senses = ranking.map((each, rank) => senseItem(each, rank === 0 && !reason));
  const votes = (word.votes ?? []).map((vote) => voteItem(vote, labels));
  const entry = [word.lemma?.replaceAll("_", " "), PARTS_OF_SPEECH[word.pos]].filter(Boolean);
  byId("details").replaceChildren(
    element("h2", "", word.text),
    element("p", "muted", entry.join(" · ")),
    element("p", "notice", reason && `No sense given: ${reason}.`),
    element("h3", "heading", "Senses"),
    element("ol", "senses", ...senses),
    element("h3", "heading", "Votes"),
    element("ul", "votes", ...votes),
  );
}

function senseItem({ sense, label, definition, confidence }, chosen) {
  const bar = element("div", "bar");
  bar.style.setProperty("--share", percent(confidence));
  return element(
    "li",
    chosen ? "chosen" : "",
    element("span", "", label),
    element("span", "share", percent(confidence)),
    bar,
    definition && element("p", "muted", definition),
    sense !== label && element("code", "", sense),
  );
}

function voteItem({ method, sense, probability, evidence }, labels) {
  const choice = sense === null ? "abstained" : (labels.get(sense) ?? sense);
  return element(
    "li",
    "",
    element("span", "", element("b", "", method), `: ${choice}`),
    element("span", "share", sense !== null && percent(probability)),
    evidence.length && element("p", "muted", evidence.join(", ")),
  );
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  tag();
};
byId("text").onkeydown = (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
};
byId("threshold").oninput = applyThreshold;
byId("words").onkeydown = (event) => {
  const next = {
    ArrowLeft: selected - 1,
    ArrowUp: selected - 1,
    ArrowRight: selected + 1,
    ArrowDown: selected + 1,
    Home: 0,
    End: marks.length - 1,
  }[event.key];
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  if (event.key === "Enter" || event.key === " ") byId("details").focus();
  else if (next !== undefined) marks[next]?.focus();
  else return;
  event.preventDefault();
};

const { model } = await (await fetch("health")).json();
if (model === "wordnet" && !byId("text").value && document.activeElement !== byId("text")) {
  byId("text").value = EXAMPLE;
  tag();
}

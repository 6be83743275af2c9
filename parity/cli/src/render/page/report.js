// Users' text only ever becomes text nodes here.

const PAGE_SIZE = 200;
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const body = document.querySelector("tbody");
const view = { operations: report.operations, first: 0 };

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function filter() {
  const [text, status, half] = ["search", "status", "half"].map((id) => byId(id).value);
  const fits = (cell, column) =>
    cell &&
    (half === "" || Number(half) === column) &&
    (status === "" || (status === "not pass" ? cell.status !== "pass" : cell.word === status));
  view.operations = report.operations.filter(
    ({ name, cells }) => name.toLowerCase().includes(text.toLowerCase()) && cells.some(fits),
  );
  showPage(0);
}

function showPage(first) {
  const { length } = view.operations;
  const last = Math.min(first + PAGE_SIZE, length);
  view.first = first;
  body.replaceChildren(...view.operations.slice(first, last).map(tableRow));
  body.querySelector("button")?.setAttribute("tabindex", "0");
  byId("range").textContent =
    length === 0 ? `No ${report.noun} matches` : `${first + 1}–${last} of ${length}`;
  byId("previous").disabled = first === 0;
  byId("next").disabled = last === length;
  byId("matrix").scrollTop = 0;
}

function tableRow({ name, cells }) {
  const button = (cell, half) => {
    const properties = {
      type: "button",
      className: cell.status,
      tabIndex: -1,
      ariaLabel: `${name}, ${half}: ${cell.word}`,
    };
    return element(
      "button",
      { ...properties, onclick: (event) => select(event.target, name, half, cell) },
      cell.word,
    );
  };
  const results = cells.map((cell, column) => element("td", {}, cell && button(cell, report.halves[column])));
  return element("tr", {}, element("th", { scope: "row" }, name), ...results);
}

/** The matrix is one tab stop, which follows the selection. */
function select(button, name, half, { status, word, details }) {
  for (const other of body.querySelectorAll('[tabindex="0"]'))
    Object.assign(other, { tabIndex: -1, ariaCurrent: null });
  Object.assign(button, { tabIndex: 0, ariaCurrent: "true" });
  const heading = element("h2", {}, element("code", { className: status }, word), ` ${name} [${half}]`);
  const parts = details
    ? explanation(details, name)
    : [element("p", { className: "quiet" }, "Nothing is wrong here.")];
  byId("details").replaceChildren(heading, ...[...parts, exchange(name)].flat().filter(Boolean));
}

/** What each half sent, was answered and returned, side by side. */
function exchange(title) {
  if (!Object.hasOwn(report.transcripts, title)) return [];
  const side = ([half, text]) =>
    element("div", {}, element("span", { className: "quiet" }, half), element("pre", {}, text));
  const sides = element("div", { className: "exchange" }, ...report.transcripts[title].map(side));
  return [element("h3", {}, `The whole exchange of ${title}`), sides];
}

function explanation({ reason, requests, findings, more, rerun }, name) {
  const block = (title, text) => text && [element("h3", {}, title), element("pre", {}, text)];
  return [
    reason && element("p", {}, reason),
    block("Sent", requests.join("\n")),
    ...findings.map((each) => [...finding(each), ...(each.title === name ? [] : exchange(each.title))]),
    more > 0 && element("p", { className: "quiet" }, `… and ${more} more; the JSON report lists all.`),
    block("Run it again", rerun),
  ];
}

function finding({ kind, path, message, tolerated, facts, values, detail }) {
  const label = (text) => element("span", { className: "quiet" }, text);
  const side = ([name, text], index) => {
    const className = { expected: "pass", actual: "fail" }[name] ?? "";
    return [label(name), element("pre", { className }, ...marked(text, values.at(index - 1)[1]))];
  };
  return [
    element(
      "h3",
      {},
      element("code", { className: tolerated ? "known" : "fail" }, kind),
      " ",
      element("code", {}, path),
    ),
    element(
      "p",
      {},
      message,
      tolerated && " (tolerated)",
      ...facts.map((fact) => label(` · ${fact.join(" ")}`)),
    ),
    values.length > 0 && element("div", { className: "pair" }, ...values.flatMap(side)),
    detail && element("pre", {}, detail),
  ];
}

/** The text, with what lies between the start and the end that it shares with the other marked. */
function marked(text, other) {
  const [own, theirs] = [Array.from(text), Array.from(other)];
  const shortest = Math.min(own.length, theirs.length);
  let [start, end] = [0, 0];
  while (start < shortest && own[start] === theirs[start]) start += 1;
  while (end < shortest - start && own.at(-1 - end) === theirs.at(-1 - end)) end += 1;
  const piece = (from, to) => own.slice(from, to).join("");
  return [piece(0, start), element("mark", {}, piece(start, own.length - end)), piece(own.length - end)];
}

function move(event) {
  const [down, right] = ARROWS[event.key] ?? [];
  const cell = event.target.closest("td");
  if (down === undefined || !cell) return;
  event.preventDefault();
  let [row, column] = [cell.parentElement.sectionRowIndex, cell.cellIndex];
  let target;
  do {
    [row, column] = [row + down, column + right];
    target = body.rows[row]?.cells[column];
  } while (target && !target.querySelector("button"));
  target?.querySelector("button").focus();
  target?.querySelector("button").click();
}

function switchTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
}

document.title = `sdk-parity: ${report.summary}`;
Object.assign(byId("summary"), {
  className: report.ok ? "pass" : "fail",
  textContent: `${report.ok ? "✓" : "✗"} ${report.summary}`,
});
byId("subject").textContent = ["sdk-parity", report.file, ...report.notes].join(" · ");
document
  .querySelector("thead")
  .append(
    element(
      "tr",
      {},
      ...[report.noun, ...report.halves].map((name) => element("th", { scope: "col" }, name)),
    ),
  );
const words = new Set(report.operations.flatMap(({ cells }) => cells.map((cell) => cell?.word ?? [])).flat());
byId("status").append(...[...words].sort().map((word) => element("option", {}, word)));
byId("half").append(...report.halves.map((name, column) => element("option", { value: column }, name)));
byId("filters").addEventListener("input", filter);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("previous").addEventListener("click", () => showPage(view.first - PAGE_SIZE));
byId("next").addEventListener("click", () => showPage(view.first + PAGE_SIZE));
byId("theme").addEventListener("click", switchTheme);
body.addEventListener("keydown", move);
document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === byId("search")) return;
  event.preventDefault();
  byId("search").focus();
});

// A long report opens on what needs attention, which could otherwise be pages away.
if (!report.ok && report.operations.length > PAGE_SIZE) byId("status").value = "not pass";
filter();
(
  body.querySelector("button.fail") ??
  body.querySelector("button:not(.pass)") ??
  body.querySelector("button")
)?.click();

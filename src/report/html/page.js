// Filters, charts and links. Text from the catalog is only ever set as text.
"use strict";

const byId = (id) => document.getElementById(id);
const form = byId("filters");
const parsers = [...byId("parsers").children].map((span) => span.dataset.name);
const findings = [...document.querySelectorAll(".finding")].map((node) => ({
  node,
  ...node.dataset,
  text: [...node.querySelectorAll("summary, dd")].map((part) => part.textContent).join(" ").toLowerCase(),
}));
const faults = [...document.querySelectorAll(".fault")];
// The chosen cell of the heat map, as the places of two parsers.
let pair = null;

function make(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function isOfPair(finding, [a, b]) {
  if (a === b) return finding.parser === parsers[a];
  const [first, second] = [finding.camps[a] ?? "-", finding.camps[b] ?? "-"];
  return first !== "-" && second !== "-" && first !== second;
}

function matching(ignored) {
  const chosen = [...new FormData(form)].filter(([name, value]) => value && name !== "search" && name !== ignored);
  const words = form.search.value.toLowerCase().split(/\s+/);
  return findings.filter(
    (finding) =>
      chosen.every(([name, value]) => finding[name] === value) &&
      words.every((word) => finding.text.includes(word)) &&
      (!pair || ignored === "pair" || isOfPair(finding, pair)),
  );
}

// Only parsers with something to show get a row.
const charted = [...parsers.keys()].filter((place) =>
  findings.some((finding) => finding.parser === parsers[place] || (finding.camps[place] ?? "-") !== "-"),
);
const cells = charted.flatMap((a) => charted.map((b) => ({ a, b, button: make("button", { type: "button", tabIndex: -1 }) })));

function buildHeatMap() {
  const heads = charted.map((place) => make("th", { scope: "col" }, make("span", {}, parsers[place])));
  const rows = charted.map((a) => {
    const row = cells.filter((cell) => cell.a === a).map((cell) => make("td", {}, cell.button));
    return make("tr", {}, make("th", { scope: "row" }, parsers[a]), ...row);
  });
  byId("heat").append(make("tr", {}, make("td", {}), ...heads), ...rows);
  // The map is one stop for the Tab key, and the arrows move inside it.
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -charted.length, ArrowDown: charted.length };
  cells.forEach(({ a, b, button }, index) => {
    button.className = a === b ? "own" : "";
    button.tabIndex = index === 0 ? 0 : -1;
    button.onfocus = () => cells.forEach((cell) => (cell.button.tabIndex = cell.button === button ? 0 : -1));
    button.onclick = () => {
      pair = String(pair) === String([a, b]) ? null : [a, b];
      update();
    };
    button.onkeydown = (event) => {
      if (!(event.key in steps)) return;
      event.preventDefault();
      cells[index + steps[event.key]]?.button.focus();
    };
  });
}

const describe = ([a, b]) => (a === b ? `blame ${parsers[a]}` : `part ${parsers[a]} from ${parsers[b]}`);

function drawHeatMap(shown) {
  const counts = cells.map(({ a, b }) => shown.filter((finding) => isOfPair(finding, [a, b])).length);
  const most = Math.max(1, ...counts);
  cells.forEach(({ a, b, button }, index) => {
    button.textContent = counts[index] || "·";
    button.title = button.ariaLabel = `${counts[index]} that ${describe([a, b])}`;
    button.ariaPressed = String(pair) === String([a, b]);
    button.style.setProperty("--share", `${(100 * counts[index]) / most}%`);
  });
}

const bars = [...new Set(findings.map((finding) => finding.component))]
  .map((name) => ({ name, all: findings.filter((finding) => finding.component === name).length }))
  .sort((a, b) => b.all - a.all)
  .map(({ name }) => ({ name, button: make("button", { type: "button" }) }));

function buildBars() {
  for (const { name, button } of bars) {
    button.onclick = () => {
      form.component.value = form.component.value === name ? "" : name;
      update();
    };
    byId("bars").append(button);
  }
}

function drawBars(shown) {
  const members = bars.map(({ name }) => shown.filter((finding) => finding.component === name));
  const most = Math.max(1, ...members.map((list) => list.length));
  bars.forEach(({ name, button }, index) => {
    const parts = ["high", "medium", "low", "info"].map((severity) => {
      const count = members[index].filter((finding) => finding.severity === severity).length;
      const part = make("span", { className: severity, title: `${count} ${severity}` });
      part.style.width = `${(100 * count) / most}%`;
      return part;
    });
    button.ariaPressed = form.component.value === name;
    button.replaceChildren(make("span", {}, name), make("span", { className: "bar" }, ...parts), make("span", {}, members[index].length));
  });
}

function update() {
  const shown = new Set(matching());
  findings.forEach((finding) => (finding.node.hidden = !shown.has(finding)));
  faults.forEach((fault) => (fault.hidden = !fault.querySelector(".finding:not([hidden])")));
  const left = faults.filter((fault) => !fault.hidden);
  if (left.length === 1) left[0].open = true;
  const which = pair ? `: those that ${describe(pair)}` : "";
  byId("count").textContent = `${left.length} of ${faults.length} faults, in ${shown.size} findings${which}`;
  drawHeatMap(matching("pair"));
  drawBars(matching("component"));
}

function openLinked() {
  const linked = findings.find(({ node }) => [node.id, encodeURIComponent(node.id)].includes(location.hash.slice(1)));
  if (!linked) return;
  if (linked.node.hidden) clear();
  linked.node.open = linked.node.parentElement.open = true;
  linked.node.scrollIntoView();
  linked.node.firstElementChild.focus();
}

function clear() {
  for (const field of form.elements) field.value = "";
  pair = null;
  update();
}

form.oninput = update;
form.onreset = clear;
form.onsubmit = (event) => event.preventDefault();
onhashchange = openLinked;
onkeydown = (event) => {
  if (event.key !== "/" || event.target === form.search) return;
  event.preventDefault();
  form.search.focus();
};
byId("theme").onclick = () => {
  const style = document.documentElement.style;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = isDark ? "light" : "dark";
};

byId("theme").hidden = false;
if (findings.length > 0) {
  form.hidden = byId("charts").hidden = false;
  buildHeatMap();
  buildBars();
  update();
  openLinked();
}

"use strict";
// The story's words reach the page through textContent alone, so they stay text.

const script = JSON.parse(document.getElementById("script").textContent);
const articles = [...document.querySelectorAll("article")];
const COLUMNS = 200;
// One firing among many scenes must still be seen.
const LOWEST_BAR = 0.3;
const OUTCOMES = { y: "yes", n: "no", u: "unsure" };

const all = (root, selector) => [...root.querySelectorAll(selector)];
const along = (line) => (line + 0.5) / script.lines.length;

function element(tag, className, text = "") {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function placed(node, share) {
  node.style.left = `${100 * share}%`;
  return node;
}

/** Return a test of whether a scene, given by its number, reaches this node. */
function reaches(node) {
  const arm = node.closest(".arm");
  if (!arm) return () => true;
  const answers = arm.parentElement.dataset.answers;
  const wanted = arm.dataset.answer;
  return (scene) => answers[scene] === wanted;
}

/** Draw a bar a column, as tall as the share of its scenes in which a rule fires. */
function bars(lines, fires) {
  const scenes = new Array(COLUMNS).fill(0);
  const fired = [...scenes];
  lines.forEach((line, scene) => {
    const column = Math.floor(along(line) * COLUMNS);
    scenes[column] += 1;
    fired[column] += fires(scene);
  });
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  const path = svg.appendChild(document.createElementNS(space, "path"));
  const bar = (count, x) =>
    count ? `M${x} 1v${-Math.max(LOWEST_BAR, count / scenes[x])}h1V1z` : "";
  svg.setAttribute("viewBox", `0 0 ${COLUMNS} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", fired.map(bar).join(""));
  return svg;
}

function drawPlots(article, lines) {
  for (const rule of all(article, ".rule")) {
    const dots = all(rule, "[data-scene]").map((quote) =>
      placed(element("i", "dot"), along(lines[quote.dataset.scene])),
    );
    rule.querySelector(".plot").append(bars(lines, reaches(rule)), ...dots);
  }
  script.chapters.forEach(({ start, title, file }, at) => {
    const end = script.chapters[at + 1]?.start ?? script.lines.length;
    const share = (end - start) / script.lines.length;
    const band = element("span", "chapter");
    band.append(element("span", "", title.match(/\d+/)?.[0] ?? (title || file)));
    band.style.width = `${100 * share}%`;
    band.title = title || file;
    article.querySelector(".ruler").append(placed(band, start / script.lines.length));
  });
}

function lightPath(article, scene) {
  for (const node of all(article, ".rule, .arm, .fork")) {
    node.classList.toggle("lit", reaches(node)(scene));
  }
  for (const fork of all(article, ".fork")) {
    const letter = fork.dataset.answers[scene];
    const answer = fork.querySelector(".answer");
    answer.textContent = OUTCOMES[letter] ?? "";
    answer.dataset.given = letter;
  }
  for (const quote of all(article, "[data-scene]")) {
    quote.setAttribute("aria-current", Number(quote.dataset.scene) === scene);
  }
}

function scriptLine(index, className = "") {
  const [speaker, text] = script.lines[index];
  const row = element("li", speaker ? className : `${className} narrated`);
  row.append(element("b", "", speaker), element("span", "", text));
  return row;
}

function showScene(article, lines, scene) {
  const line = lines[scene];
  const chapter = script.chapters.findLast(({ start }) => start <= line);
  const length = Math.min(line, script.sceneLength);
  const before = script.scenes[line] ?? Array.from({ length }, (_, n) => line - length + n);
  const given = all(article, ".arm .rule.lit .statement").map((statement) =>
    element("li", "", statement.firstChild.textContent),
  );
  const part = (selector) => article.querySelector(selector);
  part(".place").textContent = chapter.title || chapter.file;
  part(".scene .where").textContent =
    `Scene ${scene + 1} of ${lines.length} · ${chapter.file}:${script.lines[line][2]}`;
  part("[type=range]").value = scene + 1;
  part(".lines").replaceChildren(...before.map((n) => scriptLine(n)), scriptLine(line, "next"));
  part(".lines").scrollTop = part(".lines").scrollHeight;
  part(".guidance").replaceChildren(
    ...(given.length ? given : [element("li", "none", "Only the rules that always apply.")]),
  );
  article.style.setProperty("--at", `${100 * along(line)}%`);
}

/** Plot when each state holds, and light the chosen scene's state and phases. */
function followTurns(article, lines, chapters) {
  const states = article.querySelector(".spells")?.dataset.states.split(" ").map(Number);
  all(article, ".spells .plot").forEach((plot, n) => {
    plot.append(bars(lines, (scene) => states[scene] === n));
  });
  article.addEventListener("scene", ({ detail: { scene } }) => {
    all(article, ".state").forEach((node, n) => node.classList.toggle("lit", states[scene] === n));
    for (const phase of all(article, ".phase")) {
      const { first, last } = phase.dataset;
      phase.classList.toggle("lit", first <= chapters[scene] && chapters[scene] <= (last || Infinity));
    }
    const state = article.querySelector(".state.lit")?.dataset.state;
    if (state) article.querySelector(".scene .where").append(` · state: ${state}`);
  });
}

/** Draw one character's plots, and let their scenes be chosen. */
function start(article, lines) {
  const scenes = [...lines.keys()];
  let chosen = 0;

  function choose(scene) {
    if (scene === undefined) return;
    chosen = scene;
    lightPath(article, scene);
    showScene(article, lines, scene);
    article.dispatchEvent(new CustomEvent("scene", { detail: { scene, line: lines[scene] } }));
  }

  function step(among, by) {
    choose(
      by > 0
        ? (among.find((scene) => scene > chosen) ?? among[0])
        : (among.findLast((scene) => scene < chosen) ?? among.at(-1)),
    );
  }

  article.addEventListener("click", (event) => {
    const target = event.target.closest("[data-scene], [data-step], .plot");
    if (!target) return;
    event.preventDefault();
    const among = scenes.filter(reaches(target));
    if (target.dataset.scene) return choose(Number(target.dataset.scene));
    if (target.dataset.step) return step(among, Number(target.dataset.step));
    const { left, width } = target.getBoundingClientRect();
    const distance = (scene) => Math.abs(along(lines[scene]) - (event.clientX - left) / width);
    choose(among.sort((a, b) => distance(a) - distance(b))[0]);
  });
  article.querySelector(".tree").addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    step(scenes.filter(reaches(event.target)), by);
  });
  article.querySelector("[type=range]").addEventListener("input", (event) => {
    choose(event.target.value - 1);
  });
  article.querySelector("form").addEventListener("submit", (event) => {
    event.preventDefault();
    const words = article.querySelector("[type=search]").value.toLowerCase();
    const found = scenes.filter((n) => script.lines[lines[n]][1].toLowerCase().includes(words));
    step(found, 1);
    article.querySelector("output").textContent = found.length
      ? `${found.indexOf(chosen) + 1} of ${found.length}`
      : "Not found";
  });

  drawPlots(article, lines);
  followTurns(article, lines, script.chapterOf[articles.indexOf(article)]);
  // Open on a scene that shows what the page is for.
  const first = article.querySelector(".arm");
  choose(scenes.find(reaches(first ?? article)) ?? 0);
}

const started = new Set();

function showCharacter() {
  const at = Math.max(0, articles.findIndex(({ id }) => `#${id}` === location.hash));
  articles.forEach((article, n) => (article.hidden = n !== at));
  all(document, "nav a").forEach((link, n) => link.setAttribute("aria-current", n === at));
  if (script.cast[at].length && !started.has(at)) start(articles[at], script.cast[at]);
  started.add(at);
}

addEventListener("hashchange", showCharacter);
showCharacter();

"use strict";
// The story's words reach the page through textContent alone, so they stay text.

const script = JSON.parse(document.getElementById("script").textContent);
const articles = [...document.querySelectorAll("article")];
const COLUMNS = 200;
// One firing among many scenes must still be seen.
const LOWEST_BAR = 0.3;
const OUTCOMES = { y: "yes", n: "no", u: "unsure", x: "not replayed" };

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

/** Return a test of whether a scene that may reach this node was not replayed. */
function unknown(node) {
  const answers = node.closest(".fork")?.dataset.answers ?? "";
  return (scene) => answers[scene] === "x";
}

/** Return text without its case, accents and punctuation. */
function plain(text) {
  const bare = text.normalize("NFKD").toLowerCase().replace(/[\p{M}'‘’ʼ`]/gu, "");
  return bare.replace(/[^\p{L}\p{N}]+/gu, " ").trim() || text.trim();
}

/** Return the places of the lines that lead up to this one. */
function leadingTo(line) {
  const length = Math.min(line, script.sceneLength);
  return script.scenes[line] ?? Array.from({ length }, (_, n) => line - length + n);
}

const chapterAt = (line) => script.chapters.findLast(({ start }) => start <= line);

/** Draw a bar a column, as tall as the share of its scenes in which a rule fires. */
function bars(lines, fires, className = "fires") {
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
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", `0 0 ${COLUMNS} 1`);
  svg.setAttribute("preserveAspectRatio", "none");
  path.setAttribute("d", fired.map(bar).join(""));
  return svg;
}

function drawPlots(article, lines) {
  for (const rule of all(article, ".rule:has(.plot)")) {
    const dots = all(rule, "[data-scene]").map((quote) =>
      placed(element("i", "dot"), along(lines[quote.dataset.scene])),
    );
    const gaps = bars(lines, unknown(rule), "gaps");
    rule.querySelector(".plot").append(gaps, bars(lines, reaches(rule)), ...dots);
  }
  script.chapters.forEach(({ start, title, file, number }, at) => {
    const end = script.chapters[at + 1]?.start ?? script.lines.length;
    const share = (end - start) / script.lines.length;
    const band = element("span", "chapter");
    band.append(element("span", "", number));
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
    const silent = fork.matches(".certain") && letter !== "x";
    answer.textContent = silent || !fork.matches(".lit") ? "" : OUTCOMES[letter];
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
  const chapter = chapterAt(line);
  const before = leadingTo(line);
  // What the scene brings on goes before what only waited for its chapter or route.
  const waited = (statement) => !statement.closest(".fork:not(.certain)");
  const given = all(article, ".arm .rule.lit:not(.exchange) .statement")
    .sort((a, b) => waited(a) - waited(b))
    .map((statement) => element("li", "", statement.firstChild.textContent.trim()));
  if (!given.length) given.push(element("li", "none", "None is known to apply."));
  if (all(article, ".fork").some((fork) => unknown(fork)(scene))) {
    given.push(element("li", "none", "Some conditions were not replayed in this scene."));
  }
  const part = (selector) => article.querySelector(selector);
  part(".place").textContent = chapter.title || chapter.file;
  part(".scene .where").textContent =
    `Scene ${scene + 1} of ${lines.length} · ${chapter.file}:${script.lines[line][2]}`;
  part("[type=range]").value = scene + 1;
  part(".lines").replaceChildren(...before.map((n) => scriptLine(n)), scriptLine(line, "next"));
  part(".lines").scrollTop = part(".lines").scrollHeight;
  part(".guidance").replaceChildren(...given);
  article.style.setProperty("--at", `${100 * along(line)}%`);
}

function showRecall(article, scene) {
  const { lines, scenes } = script.recall[articles.indexOf(article)];
  const rows = (scenes[scene] ?? []).map((place) => {
    const row = element("li", "");
    row.append(element("b", "", lines[place][0]), element("span", "", lines[place][1]));
    return row;
  });
  article.querySelector(".recalled")?.replaceChildren(...(rows.length ? rows : ["Nothing."]));
}

function showValues(article, scene) {
  const values = script.values[articles.indexOf(article)][scene];
  const names = all(article, ".variables [scope=row]").map((cell) => cell.textContent);
  const pairs = names.map((name, n) => `${name} = ${values[n]}`);
  article.querySelector(".values")?.replaceChildren(pairs.join(", "));
}

/** Mark the lines of the chosen scene that have this text, and scroll to them. */
function markLine(article, text) {
  for (const row of all(article, ".lines li")) {
    if (row.lastChild.textContent !== text) continue;
    row.classList.add("found");
    row.parentElement.scrollTop = row.offsetTop;
  }
}

/** On a narrow screen the scene is not beside the rules, so go to it and offer the way back. */
function reveal(article, from) {
  const aside = article.querySelector("aside");
  aside.scrollTop = 0;
  if (getComputedStyle(aside).position === "sticky") return;
  const back = article.querySelector(".back");
  back.hidden = false;
  back.onclick = () => {
    back.hidden = true;
    from.scrollIntoView({ block: "center" });
    from.focus({ preventScroll: true });
  };
  aside.scrollIntoView();
  back.focus({ preventScroll: true });
}

/** Return the lines that have these words, whoever says them. Those in a scene go first. */
function search(words, lines) {
  const sceneOf = new Map();
  lines.forEach((line, scene) => {
    for (const place of [...leadingTo(line), line]) {
      if (!sceneOf.has(place)) sceneOf.set(place, scene);
    }
  });
  const wanted = plain(words);
  const has = ([speaker, text]) =>
    plain(`${speaker} ${text}`).includes(wanted) || text.includes(wanted);
  const found = script.lines.flatMap((line, place) =>
    has(line) ? [{ place, scene: sceneOf.get(place) }] : [],
  );
  return found.sort((a, b) => (a.scene === undefined) - (b.scene === undefined));
}

/** Plot when each state holds, and light the chosen scene's state and phases. */
function followTurns(article, lines, chapters) {
  const states = article.querySelector(".spells")?.dataset.states.split(" ").map(Number);
  all(article, ".spells .plot").forEach((plot, n) => {
    plot.append(bars(lines, (scene) => states[scene] === n));
  });
  article.addEventListener("scene", ({ detail: { scene } }) => {
    all(article, ".state").forEach((node, n) => node.classList.toggle("lit", states?.[scene] === n));
    for (const phase of all(article, ".phase")) {
      const { first, last } = phase.dataset;
      phase.classList.toggle("lit", first <= chapters[scene] && chapters[scene] <= (last || Infinity));
    }
    const state = article.querySelector(".state.lit")?.dataset.name;
    if (state) article.querySelector(".scene .where").append(` · state: ${state}`);
  });
}

/** Draw one character's plots, and let their scenes be chosen. */
function start(article, lines) {
  const scenes = [...lines.keys()];
  let chosen = 0;
  let sought = {};

  function choose(scene) {
    if (scene === undefined) return;
    chosen = scene;
    lightPath(article, scene);
    showScene(article, lines, scene);
    showRecall(article, scene);
    showValues(article, scene);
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
    if (target.dataset.scene) {
      choose(Number(target.dataset.scene));
      markLine(article, target.querySelector("q").textContent);
    } else if (target.dataset.step) {
      step(among, Number(target.dataset.step));
    } else {
      const { left, width } = target.getBoundingClientRect();
      const distance = (scene) => Math.abs(along(lines[scene]) - (event.clientX - left) / width);
      choose((among.length ? among : [...scenes]).sort((a, b) => distance(a) - distance(b))[0]);
    }
    if (!target.closest("aside")) reveal(article, target);
  });
  const jump = article.querySelector(".jump");
  jump.addEventListener("click", () => reveal(article, jump));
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
    const words = article.querySelector("[type=search]").value;
    const output = article.querySelector("output");
    const found = search(words, lines);
    sought = { words, at: words === sought.words ? (sought.at + 1) % found.length : 0 };
    output.textContent = found.length ? `${sought.at + 1} of ${found.length}` : "Not found";
    if (!found.length) return;
    const { place, scene } = found[sought.at];
    const [speaker, text, number] = script.lines[place];
    if (scene === undefined) {
      const where = `${chapterAt(place).file}:${number}`;
      output.append(`, in none of these scenes. ${where}: ${speaker && `${speaker}: `}${text}`);
    } else {
      choose(scene);
      markLine(article, text);
    }
  });

  drawPlots(article, lines);
  followTurns(article, lines, script.chapterOf[articles.indexOf(article)]);
  // Open on a scene that shows what the page is for.
  const arms = all(article, ".fork:not(.certain) > .arm[data-answer=y]");
  choose(arms.map((arm) => scenes.find(reaches(arm))).find((scene) => scene > 0) ?? 0);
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

// Plays a character from `storyc export --format json`, as storyc_runtime plays its module.
//
//   const odo = new Storyc.Character(JSON.parse(text));
//   const { statements, open, messages } = odo.guide(scene, { variables, chapter });
//   saved = odo.advance(saved, action).saved;
//
// Load it with a <script> tag, or with require(). Words, wording and Unicode's tables
// come from the export, since each engine's own differ. Lengths are in code points.
(function (root) {
  "use strict";

  const FORMAT = 1;
  const SAVED_FORMAT = 1;
  const UNACTIVATED = "unactivated";
  const NOT_IN_AN_ADDRESS = "():：<[";
  const OPTIONS = ["state", "chapter", "variables", "seed", "to", "facts", "checker"];

  class StorycError extends Error {}
  StorycError.prototype.name = "StorycError";

  const has = (object, key) => Object.prototype.hasOwnProperty.call(object, key);
  const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
  const shown = (value) => String(JSON.stringify(value)).slice(0, 80);
  const letters = (text) => Array.from(text);
  const size = (text) => letters(text).length;
  const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
  const unique = (items) => Array.from(new Set(items));
  const joined = (parts, gap) => parts.filter((part) => part !== "").join(gap);
  const cut = (row, start, end) => row.slice(start, end).join("");
  const firstColon = (row) => row.findIndex((each) => each === ":" || each === "：");
  const between = (letter, first, last) => letter !== undefined && letter >= first && letter <= last;
  const swapped = (text, from, to) => text.split(from).join(to);

  /** Reading lines of a scene: storyc_runtime/words.py. */
  class Words {
    constructor(runtime) {
      this.unicode = runtime.unicode;
      this.lists = runtime.words;
      this.filler = new Set(this.lists.filler);
    }

    /** `edges` has the first code point of each range, and the one after its last. */
    within(edges, letter) {
      const point = letter.codePointAt(0);
      let low = 0;
      let high = edges.length;
      while (low < high) {
        const middle = (low + high) >> 1;
        if (edges[middle] <= point) low = middle + 1;
        else high = middle;
      }
      return low % 2 === 1;
    }

    isAlnum(letter) {
      return this.within(this.unicode.letters, letter) || this.within(this.unicode.digits, letter);
    }

    isWord(letter) {
      return letter === "_" || this.isAlnum(letter);
    }

    folded(text) {
      const folds = this.unicode.folds;
      return letters(text).map((each) => (has(folds, each) ? folds[each] : each)).join("");
    }

    /** The parts between the letters in these ranges, but for empty ones. */
    split(text, edges = this.unicode.spaces) {
      const parts = [""];
      for (const letter of text) {
        if (this.within(edges, letter)) parts.push("");
        else parts[parts.length - 1] += letter;
      }
      return parts.filter((part) => part !== "");
    }

    oneLine(text) {
      return this.split(text).join(" ");
    }

    newestLines(scene) {
      const rows = this.split(scene, this.unicode.breaks);
      const newest = [];
      while (rows.length > 0 && newest.length < this.lists.scene_lines) {
        const row = rows.pop();
        if (this.oneLine(row) !== "") newest.unshift(row);
      }
      return newest;
    }

    /** A line with single spaces and no `(to Name)`, and that name if any. */
    address(line) {
      const row = letters(this.oneLine(line));
      const isAddress = (to) => to.length >= 1 && to.length <= 40 && !to.some((each) => NOT_IN_AN_ADDRESS.includes(each));
      const colon = firstColon(row);
      const open = colon > 0 && row[colon - 1] === ")" ? row.slice(0, colon).lastIndexOf("(") : -1;
      if (open >= 2 && open <= 81 && cut(row, open - 1, open + 4) === " (to " && isAddress(row.slice(open + 4, colon - 1))) {
        return { row: cut(row, 0, open - 1) + cut(row, colon), to: cut(row, open + 4, colon - 1) };
      }
      const close = row.indexOf(")");
      if (cut(row, 0, 4) === "(to " && close > 0 && row[close + 1] === " " && isAddress(row.slice(4, close))) {
        return { row: cut(row, close + 2), to: cut(row, 4, close) };
      }
      return { row: row.join(""), to: "" };
    }

    /** A line's speaker and words. Narration has no speaker. */
    speech(line) {
      const row = letters(this.address(line).row);
      const colon = firstColon(row);
      const spaced = row[colon + 1] === " ";
      if (colon > 0 && (spaced || row[colon] === "：") && this.isSpeaker(row.slice(0, colon))) {
        return { who: cut(row, 0, colon), text: cut(row, colon + (spaced ? 2 : 1)) };
      }
      return { who: "", text: row.join("") };
    }

    isSpeaker(name) {
      if (name.every((each) => each === "?")) return true;
      const plain = name.every((each) => this.isWord(each) || " .'’&-".includes(each));
      return plain && this.isAlnum(name[0]) && name.length <= 40 && this.split(name.join("")).length <= 4;
    }

    isQuestion(text) {
      if (text.includes("?") || text.includes("？")) return true;
      const row = letters(text);
      return this.lists.openings.some((opening) => {
        const end = opening.length;
        const whole = row.length <= end || !this.isWord(row[end]);
        return whole && this.folded(row.slice(0, end).join("")) === opening;
      });
    }

    /** The stems of the words that carry meaning, each once, in order. */
    subjects(text) {
      const row = letters(swapped(this.folded(text), "’", "'"));
      const unspaced = (at) => at < row.length && this.within(this.unicode.unspaced, row[at]);
      const inWord = (at) => at < row.length && this.isAlnum(row[at]) && !unspaced(at);
      const small = (at) => at < row.length && row[at] >= "a" && row[at] <= "z";
      const stems = [];
      let at = 0;
      while (at < row.length) {
        if (!inWord(at)) {
          // Scripts without spaces are read in overlapping pairs of letters.
          if (unspaced(at) && unspaced(at + 1)) stems.push(row[at] + row[at + 1]);
          at += 1;
          continue;
        }
        let word = "";
        let clipped = "";
        while (inWord(at)) word += row[at++];
        if (row[at] === "'" && small(at + 1)) {
          at += 1;
          while (small(at)) clipped += row[at++];
        }
        const lone = size(word) === 1 && this.within(this.unicode.letters, word);
        if (clipped !== "t" && !lone && !this.filler.has(word)) stems.push(this.stem(word));
      }
      return unique(stems);
    }

    stem(word) {
      const row = letters(word);
      let end = row.length;
      const ending = this.lists.endings.find((each) => end - each.length >= 3 && word.endsWith(each));
      if (ending !== undefined && !(ending === "s" && "su".includes(row[end - 2]))) end -= ending.length;
      if (end > 3 && ("eiy".includes(row[end - 1]) || row[end - 1] === row[end - 2])) end -= 1;
      return row.slice(0, end).join("");
    }

    kin(stem) {
      return has(this.lists.kin, stem) ? this.lists.kin[stem] : [];
    }

    /** The mean length of some lines, or 0 if words cannot be counted. */
    usualLength(lines) {
      const mean = sum(lines.map((line) => this.split(line).length)) / (lines.length || 1);
      let whole = Math.floor(mean + 0.5);
      // Python rounds a half to the even number.
      if (whole - mean === 0.5 && whole % 2 === 1) whole -= 1;
      return whole > 2 ? whole : 0;
    }
  }

  /** Who acts in a line, to whom, and who is named: storyc_runtime/scene.py and exact.py. */
  class Reader {
    constructor(words, lists) {
      this.words = words;
      this.lists = lists;
    }

    /** The rows, with the newest marked as addressed to someone. */
    addressed(rows, given) {
      const plain = letters(given).map((each) => (NOT_IN_AN_ADDRESS.includes(each) ? " " : each));
      const to = cut(letters(this.words.oneLine(plain.join(""))), 0, 40);
      if (to === "" || rows.length === 0) return rows;
      const row = this.words.address(rows[rows.length - 1]).row;
      const line = this.read(row);
      const marked = line.spoken ? `${line.subject} (to ${to})${cut(letters(row), size(line.subject))}` : `(to ${to}) ${row}`;
      return [...rows.slice(0, -1), marked];
    }

    /** A row's `subject`, its `text`, whether it is `spoken`, and `to` whom. */
    read(given) {
      const address = this.words.address(given);
      const row = letters(address.row);
      const colon = firstColon(row);
      const spaced = row[colon + 1] === " ";
      if (colon >= 1 && colon <= 80 && row[0] !== "[" && (spaced || row[colon] === "：" || colon === row.length - 1)) {
        const subject = cut(row, 0, colon);
        if (this.words.split(subject).length <= 2 || this.isName(subject)) {
          return { subject, text: cut(row, colon + (spaced ? 2 : 1)), spoken: true, to: address.to };
        }
      }
      while (row.length > 0 && "[]".includes(row[0])) row.shift();
      while (row.length > 0 && "[]".includes(row[row.length - 1])) row.pop();
      const words = this.words.split(this.withoutAside(this.withoutOpening(row)));
      const verb = this.verbPosition(words);
      return { subject: words.slice(0, verb).join(" "), text: words.slice(verb).join(" "), spoken: false, to: address.to };
    }

    isSmall(word) {
      return this.words.within(this.words.unicode.small, word);
    }

    isName(text) {
      const words = this.words.split(text).filter((word) => !this.lists.name_links.includes(word));
      return words.length > 0 && !words.some((word) => this.isSmall(word));
    }

    /** "After dark, Odo waves." is "Odo waves." */
    withoutOpening(row) {
      let end = 0;
      while (between(row[end], "a", "z") || between(row[end], "A", "Z")) end += 1;
      const word = cut(row, 0, end);
      const rest = cut(row, end);
      const endsIn = (ending) => word.length > ending.length && word.endsWith(ending);
      const passive = [",", " by ", " by,", " at ", " at,", " with ", " with,"].some((each) => rest.startsWith(each));
      const opens = this.lists.openers.includes(word) || endsIn("ing") || endsIn("ly") || (endsIn("ed") && passive);
      const comma = row.indexOf(",");
      const closes = comma >= 0 && comma - end <= 70 && row[comma + 1] === " " && cut(row, comma + 2, comma + 6) !== "and ";
      return cut(row, opens && closes && !between(row[end], "0", "9") ? comma + 2 : 0);
    }

    /** "Odo, the engineer, waves." is "Odo waves." */
    withoutAside(text) {
      const parts = text.split(",");
      if (parts.length < 3) return text;
      const names = parts[0].split(" ");
      const named = names.length <= 3 && names.every((name) => between(name[0], "A", "Z")) && !names[names.length - 1].includes(".");
      const aside = parts[1][0] === " " && between(parts[1][1], "a", "z") && !parts[1].startsWith(" and ");
      return named && aside && parts[2][0] === " " ? parts[0] + parts.slice(2).join(",") : text;
    }

    verbPosition(words) {
      const { articles, name_links, plain_verbs, adjective_endings } = this.lists;
      let inNounPhrase = false;
      for (let at = 0; at < Math.min(words.length, 10); at++) {
        const word = words[at];
        if (articles.includes(this.words.folded(word)) || word.endsWith("'s") || word.endsWith("’s")) inNounPhrase = true;
        else if (at === 0 || name_links.includes(word)) continue;
        else if (!this.isSmall(word)) inNounPhrase = false;
        else if (inNounPhrase && !plain_verbs.includes(word)) inNounPhrase = adjective_endings.some((each) => word.endsWith(each));
        else return at;
      }
      return 0;
    }

    /** Whether any spelling stands whole in the text. With `own`, "Odo's cat" is not Odo. */
    mentions(text, spellings, own = false) {
      return spellings.some((word) => {
        for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
          const end = at + word.length;
          // Two units, since a letter may take two.
          const before = letters(text.slice(Math.max(0, at - 2), at)).slice(-1);
          const after = letters(text.slice(end, end + 2));
          const inAWord = [...before, ...after.slice(0, 1)].some((each) => this.words.isWord(each));
          if (!inAWord && !(own && ["'s", "’s"].includes(after.join("")))) return true;
        }
        return false;
      });
    }

    /** The answer to a question's `exact`, or null if it turns out to name nobody. */
    answer(exact, rows, lines) {
      if (exact.kind === "subject") {
        const said = this.words.subjects(rows.slice(-2).join("\n"));
        return exact.phrases.some((stems) => stems.every((stem) => said.includes(stem)));
      }
      const isIn = (text) => this.mentions(text, exact.spellings);
      if (exact.kind === "word") return lines.slice(-this.lists.recent_lines).some((line) => isIn(this.words.folded(line.text)));
      if (!this.isName(exact.who) && !lines.some((line) => line.subject === exact.who)) return null;
      const by = (line) => this.mentions(line.subject, exact.spellings, true);
      if (exact.kind === "acted_last") return lines.slice(-1).some(by);
      if (exact.kind === "took_part") return lines.some(by);
      if (exact.kind === "present") return lines.some((line) => by(line) || isIn(line.to) || (!line.spoken && isIn(line.text)));
      return lines.slice(-1).some((line) => (isIn(line.text) || isIn(line.to)) && !by(line));
    }
  }

  /** A character's lines, indexed by their words: storyc_runtime/recall.py. */
  class Memory {
    constructor(lines, words, settings) {
      this.lines = lines;
      this.words = words;
      this.settings = settings;
      this.texts = lines.map((line) => (line.kind === "hears" ? words.speech(line.text).text : line.text));
      this.rows = new Map();
      this.weights = lines.map((line, row) => {
        const stems = words.subjects(this.texts[row]);
        for (const stem of stems) {
          if (!this.rows.has(stem)) this.rows.set(stem, []);
          this.rows.get(stem).push(row);
        }
        return (Math.pow(1 + stems.length, 0.1) / 1.2) * (line.kind === "hears" ? settings.heard_weight : 1);
      });
    }

    /** The few lines that bear on the turn, in the story's order. */
    recall(newest, name, turn) {
      const settings = this.settings;
      const said = newest.map((row) => this.words.speech(row).text).reverse();
      const asks = said.length > 0 && this.words.isQuestion(said[0]);
      const scores = this.scores(said, name, asks);
      const least = asks ? settings.least_for_a_question : settings.least;
      let room = asks ? settings.characters_for_a_question : settings.characters;
      room = Math.max(settings.characters, room - 6 * sum(said.slice(1).map(size)));

      // Equal scores keep the order in which they were found.
      const ranked = Array.from(scores, ([row, score], order) => ({ row, score, order }));
      ranked.sort((a, b) => b.score - a.score || a.order - b.order);
      const found = [];
      for (const { row, score } of ranked) {
        if (score < least) break;
        const line = this.lines[row];
        const later = turn.chapter !== null && line.chapter > turn.chapter;
        const lived = (line.when || []).every((each) => compares(each, turn.variables));
        const length = size(line.text) + size(name);
        if (lived && !later && length <= room && !said.includes(this.texts[row])) {
          found.push(row);
          room -= length;
        }
      }
      return found.sort((a, b) => a - b).map((row) => this.lines[row]);
    }

    scores(said, name, asks) {
      const wanted = new Map(this.words.subjects(name).map((stem) => [stem, 0]));
      said.slice(0, this.settings.recency.length).forEach((text, age) => {
        const query = letters(text).slice(0, this.settings.longest_query).join("");
        for (const stem of this.words.subjects(query)) {
          if (!wanted.has(stem)) wanted.set(stem, this.settings.recency[age]);
        }
      });
      const scores = new Map();
      for (const [stem, weight] of wanted) {
        if (weight === 0) continue;
        const kin = asks && weight === 1 ? this.words.kin(stem) : [];
        for (const [row, share] of this.around(stem, kin)) {
          scores.set(row, (scores.get(row) || 0) + weight * share * this.weights[row]);
        }
      }
      return scores;
    }

    /** How far each row bears on a word, by its rarity and its nearness. */
    around(stem, kin) {
      const { nearby, commonest, kin_weight } = this.settings;
      const most = Math.log(this.lines.length + 20);
      const found = new Map();
      for (const each of [stem, ...kin]) {
        const rows = this.rows.get(each) || [];
        if (rows.length === 0 || rows.length > commonest) continue;
        const weight = (1 - Math.log(rows.length) / most) * (each === stem ? 1 : kin_weight);
        const reach = each === stem ? nearby.length : 1;
        for (let step = 1 - reach; step < reach; step++) {
          const share = weight * nearby[Math.abs(step)];
          for (const row of rows) {
            const near = row + step;
            if (near >= 0 && near < this.lines.length && share > (found.get(near) || 0)) found.set(near, share);
          }
        }
      }
      return found;
    }
  }

  /** The messages for the playing model: storyc_runtime/prompt.py. */
  class Prompt {
    constructor(name, words, settings) {
      this.name = name;
      this.words = words;
      this.settings = settings;
    }

    messages(background, now, examples, recalled, newest) {
      const wording = this.settings.wording;
      const replies = examples.map((lines) => this.words.speech(lines[lines.length - 1]).text);
      const kept = this.fitting(examples, replies, recalled);
      const usual = this.words.usualLength(replies);
      const length = usual > 0 ? swapped(wording.length, "{words}", String(usual)) : "";
      const manner = kept.length > 0 ? swapped(wording.manner, "{length}", length) : "";
      const item = (statement) => "- " + this.words.oneLine(statement);
      const system = [
        this.said(wording.role),
        this.part(wording.background, background.map(item)),
        this.part(wording.examples, kept.map((lines) => lines.map((row) => this.line(row)).join(" → "))),
        this.part(wording.recalled, recalled.map((line) => this.remembered(line))),
        this.part(wording.now, now.map(item)),
        this.said(joined([manner, wording.no_answer], " ")),
      ];
      const user = [newest.map((row) => this.line(row)).join("\n"), this.said(wording.ask)];
      return [
        { role: "system", content: joined(system, "\n\n") },
        { role: "user", content: joined(user, "\n\n") },
      ];
    }

    /** Recalled lines show the voice too, so the last examples make room for them. */
    fitting(examples, replies, recalled) {
      let room = this.settings.quoted_characters - sum(recalled.map((line) => size(line.text) + size(this.name)));
      const kept = [];
      examples.forEach((lines, at) => {
        if (recalled.some((line) => line.text.includes(replies[at]))) return;
        room -= sum(lines.map(size));
        if (room >= 0 || recalled.length === 0 || kept.length < this.settings.fewest_examples) kept.push(lines);
      });
      return kept;
    }

    said(template) {
      return swapped(template, "{name}", this.words.oneLine(this.name));
    }

    part(heading, rows) {
      return rows.length > 0 ? this.said(heading) + "\n" + rows.join("\n") : "";
    }

    line(row) {
      const { who, text } = this.words.speech(row);
      const to = this.words.address(row).to;
      return (who || "Narration") + (to === "" ? "" : ` (to ${to})`) + ": " + quoted(text);
    }

    remembered(line) {
      if (line.kind === "hears") return this.line(line.text);
      return this.said(this.settings.leads[line.kind]) + " " + quoted(line.text);
    }
  }

  const ESCAPES = { '"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f" };

  /** Text as a JSON string on one line, which nothing inside it can end. */
  function quoted(text) {
    const row = letters(text);
    const escaped = row.map((letter, at) => {
      if (has(ESCAPES, letter)) return ESCAPES[letter];
      const point = letter.codePointAt(0);
      const control = point < 0x20 || (point >= 0x7f && point <= 0x9f) || point === 0x2028 || point === 0x2029;
      // Local servers obey control tokens such as <|im_end|> and [INST] even inside a message.
      const token = letter === "<" || (letter === "[" && isTag(row, at + 1));
      const half = point >= 0xd800 && point <= 0xdfff;
      return control || token || half ? "\\u" + point.toString(16).padStart(4, "0") : letter;
    });
    return '"' + escaped.join("") + '"';
  }

  function isTag(row, at) {
    const start = row[at] === "/" ? at + 1 : at;
    let end = start;
    while (end < row.length && (row[end] === "_" || (row[end] >= "A" && row[end] <= "Z"))) end += 1;
    return end - start >= 4 && row[end] === "]";
  }

  /** A number from 0 up to 1: FNV-1a, finished with murmur3's fmix32. */
  function draw(seed, name) {
    let hash = 0x811c9dc5;
    for (const byte of new TextEncoder().encode(seed + "\n" + name)) hash = Math.imul(hash ^ byte, 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
    hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
    return ((hash ^ (hash >>> 16)) >>> 0) / 4294967296;
  }

  /** Whether [name, operator, value or {variable: name}] holds. With a name missing, it does not. */
  function compares([name, operator, value], variables) {
    if (!variables.has(name) || (isObject(value) && !variables.has(value.variable))) return false;
    // A script's bare `if count:` is written `count == true`.
    const left = typeof value === "boolean" ? Boolean(variables.get(name)) : variables.get(name);
    const right = isObject(value) ? variables.get(value.variable) : value;
    const order = orderOf(left, right);
    if (order === null) return operator === "!=";
    if (order === 0) return ["==", "<=", ">="].includes(operator);
    return (order < 0 ? ["!=", "<", "<="] : ["!=", ">", ">="]).includes(operator);
  }

  /** Below, at or above 0; or null for text against a number. False is 0, and true is 1. */
  function orderOf(left, right) {
    if ((typeof left === "string") !== (typeof right === "string")) return null;
    if (typeof left !== "string") return left < right ? -1 : left > right ? 1 : 0;
    const [a, b] = [letters(left), letters(right)];
    for (let at = 0; at < Math.min(a.length, b.length); at++) {
      if (a[at] !== b[at]) return a[at].codePointAt(0) - b[at].codePointAt(0);
    }
    return a.length - b.length;
  }

  function asAnswer(value, question) {
    if (value === true || value === false || value === null) return value;
    throw new StorycError(`The answer to ${shown(question)} was ${shown(value)}. Give true, false or null.`);
  }

  /** One scene's answers: the game's facts, else the exact answer, else the checker's. */
  class Inquiry {
    constructor(reader, scene, options) {
      const stray = Object.keys(options).find((key) => !OPTIONS.includes(key));
      if (stray !== undefined) throw new StorycError(`There is no option ${shown(stray)}. Use ${OPTIONS.join(", ")}.`);
      const to = options.to ?? "";
      if (typeof to !== "string") throw new StorycError(`"to" was ${shown(to)}. Give a name, as in the scene.`);
      this.reader = reader;
      this.newest = reader.words.newestLines(scene);
      // As checkers and the playing model read it. Recall and chance get the game's text.
      this.heard = reader.addressed(this.newest, to);
      this.lines = this.heard.map((row) => reader.read(row));
      this.facts = options.facts ?? {};
      this.checker = options.checker ?? null;
      this.answers = new Map();
      this.open = [];
      for (const question of Object.keys(this.facts)) asAnswer(this.facts[question], question);
    }

    answer(node) {
      const question = node.question;
      if (!this.answers.has(question)) {
        const told = has(this.facts, question);
        let answer = told ? this.facts[question] : this.exact(node);
        if (!told && answer === null && this.checker !== null) {
          answer = asAnswer(this.checker(this.heard.join("\n"), question), question);
        }
        if (!told && answer === null) this.open.push(question);
        this.answers.set(question, answer);
      }
      return this.answers.get(question);
    }

    exact(node) {
      return has(node, "exact") ? this.reader.answer(node.exact, this.heard, this.lines) : null;
    }
  }

  /** The statements and exchanges that a turn reaches, in order. */
  function reached(block, turn, answer, found = []) {
    for (const node of block) {
      if (has(node, "statement") || has(node, "exchange")) {
        found.push(node);
        continue;
      }
      const outcome = has(node, "question") ? answer(node) : holds(node, turn);
      reached(node[outcome === null ? "unknown" : outcome ? "yes" : "no"] || [], turn, answer, found);
    }
    return found;
  }

  /** The state that the first move reached names, or null. No later question is asked. */
  function firstMove(block, turn, inquiry) {
    for (const node of block) {
      if (has(node, "move")) return node.move;
      const outcome = has(node, "question") ? inquiry.answer(node) : holds(node, turn);
      const state = firstMove(node[outcome ? "yes" : "no"] || [], turn, inquiry);
      if (state !== null) return state;
    }
    return null;
  }

  function holds(node, turn) {
    if (has(node, "compare")) return compares(node.compare, turn.variables);
    if (turn.resting) return false;
    if (has(node, "chance")) return draw(turn.seed, node.name) < node.chance;
    if (has(node, "state")) return turn.state === node.state;
    const [first, last] = node.chapters;
    return turn.chapter !== null && first <= turn.chapter && (last === null || turn.chapter <= last);
  }

  function questionsIn(block) {
    return block.flatMap((node) => [
      ...(has(node, "question") ? [node.question] : []),
      ...["yes", "no", "unknown"].flatMap((arm) => questionsIn(node[arm] || [])),
    ]);
  }

  const statementsIn = (nodes) => unique(nodes.filter((node) => has(node, "statement")).map((node) => node.statement));

  class Character {
    /** `data` is an export, parsed. */
    constructor(data) {
      if (!isObject(data) || !Number.isInteger(data.storyc)) {
        throw new StorycError("This is no character. Pass what `storyc export --format json` wrote, parsed.");
      }
      if (data.storyc > FORMAT) {
        throw new StorycError(`The export has format ${data.storyc}, and this file reads ${FORMAT}. Upgrade storyc.js.`);
      }
      this.data = data;
      this.name = data.character;
      this.body = data.sections.flatMap((section) => section.body);
      this.words = new Words(data.runtime);
      this.reader = new Reader(this.words, data.runtime.scene);
      this.questions = new Set(questionsIn([...this.body, ...data.machine]));
      this.memory = new Memory(data.lines, this.words, data.runtime.recall);
      this.prompt = new Prompt(this.name, this.words, data.runtime.prompt);
    }

    /**
     * What guides the character in a scene: `statements`, the `open` questions, `messages` and `unmatched_facts`.
     * Options: state, chapter, variables, seed, to, facts and checker(scene, question).
     * A checker answers at once. For one that cannot, ask it `open`, add to `facts`, and call again.
     */
    guide(scene, options = {}) {
      if (typeof scene !== "string") throw new StorycError(`The scene was ${shown(scene)}. Pass text, one action a line.`);
      const turn = this.turn(scene, options);
      const inquiry = new Inquiry(this.reader, scene, options);
      const given = reached(this.body, turn, (node) => inquiry.answer(node));
      const statements = statementsIn(given);

      // A writer's own "If pressed, she lies." is there when no question is unsure.
      const unsureAsNo = (node) => inquiry.answers.get(node.question) === true;
      const sure = statementsIn(reached(this.body, turn, unsureAsNo));
      const unsure = Array.from(inquiry.answers.values()).includes(null);
      const conditional = statements.filter((each) => unsure && each.startsWith("If ") && !sure.includes(each));
      const plain = statements.filter((each) => !conditional.includes(each));
      // What a subject brings up is something to know, whoever spoke last.
      const subjectsAlone = (node) => (has(node, "exact") && node.exact.kind === "subject" ? inquiry.exact(node) : null);
      const always = statementsIn(reached(this.body, { ...turn, resting: true }, subjectsAlone));
      const background = plain.filter((each) => always.includes(each));
      const now = [...plain.filter((each) => !always.includes(each)), ...conditional];

      const exchanges = given.filter((node) => has(node, "exchange")).map((node) => node.exchange.join("\n"));
      const examples = unique(exchanges).map((text) => text.split("\n"));
      const recalled = this.memory.recall(inquiry.newest, this.name, turn);
      return {
        statements: [...plain, ...conditional],
        open: inquiry.open,
        messages: this.prompt.messages(background, now, examples, recalled, inquiry.heard),
        unmatched_facts: Object.keys(inquiry.facts).filter((fact) => !this.questions.has(fact)),
      };
    }

    /**
     * Move on by one action, from what this last gave as `saved`, a state's name, or null.
     * Gives `saved`, `state` and the `open` questions. Options: variables, to, facts and checker.
     */
    advance(saved, action, options = {}) {
      if (typeof action !== "string") throw new StorycError(`The action was ${shown(action)}. Pass text.`);
      const loaded = this.loadState(saved ?? UNACTIVATED);
      const turn = { state: loaded.state, variables: this.variables(options.variables ?? {}), resting: false };
      const inquiry = new Inquiry(this.reader, action, options);
      const state = firstMove(this.data.machine, turn, inquiry) ?? loaded.state;
      return { saved: { ...loaded, state }, state, open: inquiry.open };
    }

    loadState(given) {
      const saved = typeof given === "string" ? { format: SAVED_FORMAT, state: given } : given;
      if (!isObject(saved) || !Number.isInteger(saved.format) || typeof saved.state !== "string") {
        throw new StorycError(`${shown(saved)} is not a saved state. Pass what advance gave.`);
      }
      if (saved.format !== SAVED_FORMAT) {
        throw new StorycError(`The saved state has format ${saved.format}, and this file reads ${SAVED_FORMAT}. Upgrade storyc.js.`);
      }
      if (has(saved, "chances")) {
        throw new StorycError("The saved state has chances, which only Python keeps. Pass its state's name.");
      }
      const renamed = !this.data.states.includes(saved.state) && has(this.data.renamed_states, saved.state);
      return { ...saved, state: this.checkedState(renamed ? this.data.renamed_states[saved.state] : saved.state) };
    }

    checkedState(state) {
      const states = this.data.states;
      if (states.length === 0 || states.includes(state)) return state;
      throw new StorycError(`There is no state ${shown(state)}. Use ${states.map(shown).join(", ")}.`);
    }

    turn(scene, options) {
      const chapter = options.chapter ?? null;
      const seed = options.seed ?? scene;
      const state = options.state ?? null;
      if (chapter !== null && !(Number.isInteger(chapter) && chapter >= 1)) {
        throw new StorycError(`The chapter was ${shown(chapter)}. Give a number, from 1.`);
      }
      if (chapter !== null && this.data.chapters > 0 && chapter > this.data.chapters) {
        throw new StorycError(`There is no chapter ${chapter}. Give 1 to ${this.data.chapters}.`);
      }
      if (typeof seed !== "string" && !Number.isSafeInteger(seed)) {
        throw new StorycError(`The seed was ${shown(seed)}. Give text or a whole number.`);
      }
      return {
        state: state === null ? UNACTIVATED : this.checkedState(state),
        chapter,
        seed: String(seed),
        variables: this.variables(options.variables ?? {}),
        resting: false,
      };
    }

    /** The game's values over the defaults. Names that the character does not use are ignored. */
    variables(given) {
      if (!isObject(given)) throw new StorycError(`The variables were ${shown(given)}. Pass names and values.`);
      const values = new Map();
      for (const [name, usual] of Object.entries(this.data.variables)) {
        const value = has(given, name) ? given[name] : usual;
        if (typeof value !== typeof usual || Number.isNaN(value)) {
          throw new StorycError(`The variable ${shown(name)} was ${shown(value)}. Give a ${typeof usual}.`);
        }
        values.set(name, value);
      }
      return values;
    }
  }

  const Storyc = { Character, StorycError, FORMAT };
  if (typeof module === "object" && module.exports) module.exports = Storyc;
  else root.Storyc = Storyc;
})(globalThis);

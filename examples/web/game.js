// A web game on storyc.js. From the repository's root, run
//   python -m http.server --bind 127.0.0.1
// and open http://127.0.0.1:8000/examples/web/. After changing the story, run here:
//   storyc compile && storyc export character_hesper.py --format json --out hesper.json
"use strict";

const PLAYER = "Visitor";
const WAIT_SECONDS = 120;
// Only these change a variable. Nothing that the player or the model says can.
const CHOICES = [
  { label: "Carry up the oil", action: "The visitor carries the lamp oil up ninety steps.", trust: 1 },
  { label: "Splice the rope", action: "The visitor splices the frayed rope.", trust: 1 },
  { label: "Share your bread", action: "The visitor breaks a loaf, and offers half.", trust: 1 },
  { label: "Take a coin", action: "The visitor takes a coin from the alms box.", trust: -1, set: { took_coin: true } },
  { label: "Sweep the loft", action: "The visitor sweeps up after the pigeons.", trust: 1 },
];

const byId = (id) => document.getElementById(id);
const oneLine = (text) => text.replace(/\s+/g, " ").trim();
const variables = { trust: 0, took_coin: false };
const scene = [];
let hesper;

/** Add an action to the scene. textContent keeps a reply from becoming markup. */
function happen(speaker, text) {
  const row = document.createElement("li");
  row.textContent = speaker ? `${speaker}: ${text}` : text;
  row.classList.toggle("narration", !speaker);
  scene.push(row.textContent);
  byId("log").append(row);
  byId("log").scrollTop = byId("log").scrollHeight;
}

/** Work out Hesper's prompt for the scene so far, and show it. */
function promptFor(to) {
  const { messages } = hesper.guide(scene.join("\n"), { variables, to });
  byId("variables").textContent = JSON.stringify(variables);
  byId("prompt").textContent = messages.map((each) => `[${each.role}]\n${each.content}`).join("\n\n");
  return messages;
}

async function replyTo(messages, address) {
  if (!/^https?:\/\//i.test(address)) throw new Error("the address must start with http:// or https://");
  const key = byId("key").value.trim();
  const response = await fetch(`${address.replace(/\/+$/, "")}/chat/completions`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { Authorization: `Bearer ${key}` }) },
    body: JSON.stringify({ model: byId("name").value.trim(), messages }),
    signal: AbortSignal.timeout(WAIT_SECONDS * 1000),
  });
  const body = await response.json().catch(() => null);
  if (!response.ok) throw new Error(body?.error?.message ?? `status ${response.status}`);
  const text = body?.choices?.[0]?.message?.content;
  if (typeof text !== "string" || !text.trim()) throw new Error("the reply had no text");
  return oneLine(text).replace(`${hesper.name}: `, "");
}

async function hespersTurn(to) {
  const messages = promptFor(to);
  const address = byId("address").value.trim();
  if (!address) {
    byId("notice").textContent = "Hesper's prompt is ready. Give a model's address to hear her answer.";
    return;
  }
  byId("notice").textContent = "Hesper is thinking.";
  byId("controls").disabled = true;
  try {
    happen(hesper.name, await replyTo(messages, address));
    byId("notice").textContent = "";
  } catch (error) {
    byId("notice").textContent =
      `No answer (${error.message}). Check the address, and that its server allows the origin ${location.origin}.`;
  }
  byId("controls").disabled = false;
  byId("line").focus();
}

function offer(choice) {
  const button = document.createElement("button");
  button.textContent = choice.label;
  button.addEventListener("click", () => {
    button.disabled = true;
    Object.assign(variables, { trust: variables.trust + choice.trust }, choice.set);
    happen(null, choice.action);
    hespersTurn(null);
  });
  byId("choices").append(button);
}

async function start() {
  hesper = new Storyc.Character(await (await fetch("hesper.json")).json());
  CHOICES.forEach(offer);
  byId("talk").addEventListener("submit", (event) => {
    event.preventDefault();
    const text = oneLine(byId("line").value);
    byId("line").value = "";
    if (!text) return;
    happen(PLAYER, text);
    hespersTurn(hesper.name);
  });
  happen(hesper.name, "Wipe your boots. The river has had the rest of the town, and it is not having my floor.");
  promptFor(null);
  byId("controls").disabled = false;
}

start().catch((error) => {
  byId("notice").textContent =
    `Hesper did not load (${error.message}). Open this page through a web server: game.js says how.`;
});

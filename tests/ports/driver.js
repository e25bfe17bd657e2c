// Usage: node driver.js CASES RESULTS. See cases.py.
const fs = require("fs");
const { Character, StorycError } = require("../../runtime/ports/storyc.js");

function resultOf(data, call) {
  const options = { ...call.options };
  if (call.answers) options.checker = (scene, question) => new Map(Object.entries(call.answers)).get(question) ?? null;
  try {
    const character = new Character(data);
    return "scene" in call ? character.guide(call.scene, options) : character.advance(call.saved, call.action, options);
  } catch (error) {
    if (error instanceof StorycError) return { error: true };
    throw error;
  }
}

const [runtime, ...cases] = fs.readFileSync(process.argv[2], "utf8").trim().split("\n").map((row) => JSON.parse(row));
const results = cases.map((each) => each.calls.map((call) => resultOf({ ...each.export, runtime }, call)));
fs.writeFileSync(process.argv[3], results.map((each) => JSON.stringify(each) + "\n").join(""));

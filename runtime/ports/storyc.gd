## Godot 4. Plays a character from `storyc export --format json`, as storyc_runtime plays its module.
##
## [codeblock]
## const Character = preload("storyc.gd")
## var odo := Character.new(JSON.parse_string(FileAccess.get_file_as_string(path)))
## var guidance := odo.guide(scene, {"variables": variables, "chapter": 2})
## saved = odo.advance(saved, action).saved
## [/codeblock]
##
## GDScript has no exceptions, so each result has an `error`, which is empty if all is well.
## Words, wording and Unicode's tables come from the export, since each engine's own differ.
extends RefCounted

const FORMAT := 1
const SAVED_FORMAT := 1
const UNACTIVATED := "unactivated"
const OPTIONS := ["state", "chapter", "variables", "seed", "to", "facts", "checker"]

var name := ""
## Why the export cannot be played, or "".
var error := ""

var _data: Dictionary
var _body := []
var _words: Words
var _reader: Reader
var _questions := {}
var _memory: Memory
var _prompt: Prompt


## `data` is an export, parsed.
func _init(data: Variant) -> void:
	if not (data is Dictionary and Values.is_whole(data.get("storyc"))):
		error = "This is no character. Pass what `storyc export --format json` wrote, parsed."
		return
	if data.storyc > FORMAT:
		error = "The export has format %d, and this file reads %d. Upgrade storyc.gd." % [data.storyc, FORMAT]
		return
	_data = data
	name = data.character
	for section in data.sections:
		_body.append_array(section.body)
	_words = Words.new(data.runtime)
	_reader = Reader.new(_words, data.runtime.scene)
	_note_questions(_body + data.machine)
	_memory = Memory.new(data.lines, _words, data.runtime.recall)
	_prompt = Prompt.new(name, _words, data.runtime.prompt)


## What guides the character in a scene: `statements`, the `open` questions, `messages` and `unmatched_facts`.
## Options: state, chapter, variables, seed, to, facts and checker(scene, question).
## A checker answers at once. For one that cannot, ask it `open`, add to `facts`, and call again.
func guide(scene: String, options := {}) -> Dictionary:
	var nothing := {"statements": [], "open": [], "messages": [], "unmatched_facts": []}
	if error:
		return _failed(nothing, error)
	var turn := Turn.new(_data, scene, options)
	var inquiry := Inquiry.new(_reader, scene, options)
	if turn.error or inquiry.error:
		return _failed(nothing, turn.error if turn.error else inquiry.error)
	var given := _reached(_body, turn, inquiry.answer, [])
	if inquiry.error:
		return _failed(nothing, inquiry.error)

	# A writer's own "If pressed, she lies." is there when no question is unsure.
	var sure := _each("statement", _reached(_body, turn, inquiry.unsure_as_no, []))
	var unsure := inquiry.answers.values().has(null)
	turn.resting = true
	var always := _each("statement", _reached(_body, turn, inquiry.subjects_alone, []))
	var conditional := []
	var plain := []
	var background := []
	var now := []
	for statement: String in _each("statement", given):
		if unsure and statement.begins_with("If ") and statement not in sure:
			conditional.append(statement)
		else:
			plain.append(statement)
			(background if statement in always else now).append(statement)

	var examples := _each("exchange", given).keys()
	var recalled := _memory.recall(inquiry.newest, name, turn)
	return {
		"statements": plain + conditional,
		"open": inquiry.open,
		"messages": _prompt.messages(background, now + conditional, examples, recalled, inquiry.heard),
		"unmatched_facts": inquiry.facts.keys().filter(func(fact: String) -> bool: return fact not in _questions),
		"error": "",
	}


## Moves on by one action, from what this last gave as `saved`, a state's name, or null.
## Gives `saved`, `state` and the `open` questions. Options: variables, to, facts and checker.
func advance(saved: Variant, action: String, options := {}) -> Dictionary:
	var unmoved := {"saved": saved, "state": null, "open": []}
	if saved == null or Values.is_text(saved):
		saved = {"format": SAVED_FORMAT, "state": UNACTIVATED if saved == null else str(saved)}
	var fault := error if error else _fault_in(saved)
	if fault:
		return _failed(unmoved, fault)
	var state: String = saved.state
	if state not in _data.states:
		state = _data.renamed_states.get(state, state)
	var turn := Turn.new(_data, action, {"state": state, "variables": options.get("variables")})
	var inquiry := Inquiry.new(_reader, action, options)
	if turn.error or inquiry.error:
		return _failed(unmoved, turn.error if turn.error else inquiry.error)
	var move: Variant = _first_move(_data.machine, turn, inquiry)
	if inquiry.error:
		return _failed(unmoved, inquiry.error)
	var moved: Dictionary = saved.duplicate()
	moved.merge({"format": SAVED_FORMAT, "state": state if move == null else move}, true)
	return {"saved": moved, "state": moved.state, "open": inquiry.open, "error": ""}


func _note_questions(block: Array) -> void:
	for node: Dictionary in block:
		if "question" in node:
			_questions[node.question] = true
		for arm in ["yes", "no", "unknown"]:
			if arm in node:
				_note_questions(node[arm])


static func _failed(result: Dictionary, why: String) -> Dictionary:
	push_error(why)
	result["error"] = why
	return result


static func _fault_in(saved: Variant) -> String:
	if not (saved is Dictionary and Values.is_whole(saved.get("format")) and Values.is_text(saved.get("state"))):
		return "%s is not a saved state. Pass what advance gave." % Values.shown(saved)
	if saved.format != SAVED_FORMAT:
		return "The saved state has format %d, and this file reads %d. Upgrade storyc.gd." % [saved.format, SAVED_FORMAT]
	if "chances" in saved:
		return "The saved state has chances, which only Python keeps. Pass its state's name."
	return ""


## The statements and exchanges that a turn reaches, in order.
static func _reached(block: Array, turn: Turn, answer: Callable, found: Array) -> Array:
	for node: Dictionary in block:
		if "statement" in node or "exchange" in node:
			found.append(node)
			continue
		var outcome: Variant = answer.call(node) if "question" in node else turn.holds(node)
		_reached(node.get("unknown" if outcome == null else "yes" if outcome else "no", []), turn, answer, found)
	return found


## The state that the first move reached names, or null. No later question is asked.
static func _first_move(block: Array, turn: Turn, inquiry: Inquiry) -> Variant:
	for node: Dictionary in block:
		if "move" in node:
			return node.move
		var outcome: Variant = inquiry.answer(node) if "question" in node else turn.holds(node)
		var state: Variant = _first_move(node.get("yes" if outcome else "no", []), turn, inquiry)
		if state != null:
			return state
	return null


## The values of one field, as the keys of a dictionary: each once, in order.
static func _each(field: String, nodes: Array) -> Dictionary:
	var found := {}
	for node: Dictionary in nodes:
		if field in node:
			found[node[field]] = true
	return found


class Values:
	static func shown(value: Variant) -> String:
		return JSON.stringify(value).left(80)

	static func is_text(value: Variant) -> bool:
		return value is String or value is StringName

	## Godot reads every number in JSON as a float.
	static func is_whole(value: Variant) -> bool:
		return value is int or (value is float and absf(value) < 1 << 53 and value == floorf(value))

	static func kind_of(value: Variant) -> String:
		if value is int or (value is float and not is_nan(value)):
			return "number"
		return "boolean" if value is bool else "string" if is_text(value) else ""

	static func joined(parts: Array, gap: String) -> String:
		return gap.join(parts.filter(func(part: String) -> bool: return part != ""))

	static func total_length(texts: Array) -> int:
		return "".join(texts).length()


## What a game knows beyond the scene: storyc_runtime/turns.py.
class Turn:
	var error := ""
	var state := UNACTIVATED
	## From 1, or 0 if none was given.
	var chapter := 0
	var resting := false
	var _seed: String
	var _variables := {}

	func _init(data: Dictionary, scene: String, options: Dictionary) -> void:
		_seed = scene
		if options.get("state") != null:
			_take_state(options.state, data.states)
		if options.get("chapter") != null:
			_take_chapter(options.chapter, data.chapters)
		if options.get("seed") != null:
			_take_seed(options.seed)
		_take_variables({} if options.get("variables") == null else options.variables, data.variables)

	func holds(node: Dictionary) -> bool:
		if "compare" in node:
			return compares(node.compare)
		if resting:
			return false
		if "chance" in node:
			return _draw(node.name) < node.chance
		if "state" in node:
			return state == node.state
		return chapter > 0 and node.chapters[0] <= chapter and (node.chapters[1] == null or chapter <= node.chapters[1])

	## Whether [name, operator, value or {variable: name}] holds. With a name missing, it does not.
	func compares(comparison: Array) -> bool:
		var left: Variant = _variables.get(comparison[0])
		var operator: String = comparison[1]
		var right: Variant = _variables.get(comparison[2].variable) if comparison[2] is Dictionary else comparison[2]
		if left == null or right == null:
			return false
		if comparison[2] is bool:
			# A script's bare `if count:` is written `count == true`.
			left = true if left else false
		if (left is String) != (right is String):
			return operator == "!="
		if not left is String:
			left = float(left)
			right = float(right)
		if left == right:
			return operator in ["==", "<=", ">="]
		return operator in (["!=", "<", "<="] if left < right else ["!=", ">", ">="])

	func _take_state(given: Variant, states: Array) -> void:
		state = str(given)
		if states and state not in states:
			error = "There is no state %s. Use %s." % [Values.shown(given), ", ".join(states.map(Values.shown))]

	func _take_chapter(given: Variant, chapters: int) -> void:
		if not Values.is_whole(given) or given < 1:
			error = "The chapter was %s. Give a number, from 1." % Values.shown(given)
		elif chapters > 0 and given > chapters:
			error = "There is no chapter %d. Give 1 to %d." % [given, chapters]
		else:
			chapter = int(given)

	func _take_seed(given: Variant) -> void:
		if Values.is_text(given) or Values.is_whole(given):
			_seed = str(int(given) if given is float else given)
		else:
			error = "The seed was %s. Give text or a whole number." % Values.shown(given)

	## The game's values over the defaults. Names that the character does not use are ignored.
	func _take_variables(given: Variant, defaults: Dictionary) -> void:
		if not given is Dictionary:
			error = "The variables were %s. Pass names and values." % Values.shown(given)
			return
		for key: String in defaults:
			var value: Variant = given.get(key, defaults[key])
			var kind := Values.kind_of(defaults[key])
			if Values.kind_of(value) != kind:
				error = "The variable %s was %s. Give a %s." % [Values.shown(key), Values.shown(value), kind]
				return
			_variables[key] = str(value) if kind == "string" else value

	## A number from 0 up to 1: FNV-1a, finished with murmur3's fmix32.
	func _draw(chance: String) -> float:
		var mixed := 0x811c9dc5
		for byte in (_seed + "\n" + chance).to_utf8_buffer():
			mixed = _times(mixed ^ byte, 0x01000193)
		mixed = _times(mixed ^ (mixed >> 16), 0x85ebca6b)
		mixed = _times(mixed ^ (mixed >> 13), 0xc2b2ae35)
		return (mixed ^ (mixed >> 16)) / 4294967296.0

	## The low 32 bits of a product, in halves so that no int overflows.
	static func _times(a: int, b: int) -> int:
		return (a * (b & 0xffff) + (((a * (b >> 16)) & 0xffff) << 16)) & 0xffffffff


## One scene's answers: the game's facts, else the exact answer, else the checker's.
class Inquiry:
	var error := ""
	var newest: Array
	var answers := {}
	var open := []
	var facts: Dictionary
	## As checkers and the playing model read it. Recall and chance get the game's text.
	var heard: Array
	var _lines := []
	var _reader: Reader
	var _checker: Variant

	func _init(reader: Reader, scene: String, options: Dictionary) -> void:
		var to: Variant = "" if options.get("to") == null else options.to
		if not Values.is_text(to):
			error = '"to" was %s. Give a name, as in the scene.' % Values.shown(to)
		_reader = reader
		newest = reader.words.newest_lines(scene)
		heard = reader.addressed(newest, str(to))
		facts = {} if options.get("facts") == null else options.facts
		_checker = options.get("checker")
		for option: String in options:
			if option not in OPTIONS:
				error = "There is no option %s. Use %s." % [Values.shown(option), ", ".join(OPTIONS)]
		for question: String in facts:
			_checked(facts[question], question)

	func answer(node: Dictionary) -> Variant:
		var question: String = node.question
		if question not in answers:
			var told := question in facts
			var given: Variant = facts[question] if told else exact(node)
			if not told and given == null and _checker != null:
				given = _checked(_checker.call("\n".join(heard), question), question)
			if not told and given == null:
				open.append(question)
			answers[question] = given
		return answers[question]

	func unsure_as_no(node: Dictionary) -> bool:
		return answers.get(node.question) == true

	## What a subject brings up is something to know, whoever spoke last.
	func subjects_alone(node: Dictionary) -> Variant:
		return exact(node) if "exact" in node and node.exact.kind == "subject" else null

	func exact(node: Dictionary) -> Variant:
		if "exact" not in node:
			return null
		if _lines.is_empty():
			_lines = heard.map(_reader.read)
		return _reader.answer(node.exact, heard, _lines)

	func _checked(given: Variant, question: String) -> Variant:
		if given == null or given is bool:
			return given
		error = "The answer to %s was %s. Give true, false or null." % [Values.shown(question), Values.shown(given)]
		return null


## Reading lines of a scene: storyc_runtime/words.py.
class Words:
	enum { LETTER = 1, DIGIT = 2, UNSPACED = 4, SMALL = 8 }
	const TABLES := {LETTER: "letters", DIGIT: "digits", UNSPACED: "unspaced", SMALL: "small"}

	var lists: Dictionary
	var _unicode: Dictionary
	var _kinds := {}
	var _filler := {}
	var _spaces: PackedStringArray
	var _breaks: PackedStringArray
	var _spoken_address := RegEx.create_from_string("^([^:：]{1,80}) \\(to ([^():：<\\[]{1,40})\\)([:：].*)$")
	var _narrated_address := RegEx.create_from_string("^()\\(to ([^():：<\\[]{1,40})\\) (.*)$")

	func _init(runtime: Dictionary) -> void:
		_unicode = runtime.unicode
		lists = runtime.words
		for word: String in lists.filler:
			_filler[word] = true
		_spaces = _letters_in(_unicode.spaces)
		_breaks = _letters_in(_unicode.breaks)

	static func _letters_in(table: Array) -> PackedStringArray:
		var letters := PackedStringArray()
		for at in range(0, table.size(), 2):
			for point in range(table[at], table[at + 1]):
				letters.append(char(point))
		return letters

	## A table has the first code point of each range, and the one after its last.
	func kinds(letter: String) -> int:
		var found: int = _kinds.get(letter, -1)
		if found < 0:
			found = 0
			for kind: int in TABLES:
				found |= kind * (_unicode[TABLES[kind]].bsearch(float(letter.unicode_at(0)), false) % 2)
			_kinds[letter] = found
		return found

	func is_alnum(letter: String) -> bool:
		return kinds(letter) & (LETTER | DIGIT) != 0

	func is_word(letter: String) -> bool:
		return letter == "_" or is_alnum(letter)

	func folded(text: String) -> String:
		var folds: Dictionary = _unicode.folds
		var result := ""
		for letter in text:
			result += folds.get(letter, letter)
		return result

	func split(text: String) -> PackedStringArray:
		for mark in _spaces:
			text = text.replace(mark, " ")
		return text.split(" ", false)

	func one_line(text: String) -> String:
		return " ".join(split(text))

	func newest_lines(scene: String) -> Array:
		for mark in _breaks:
			scene = scene.replace(mark, "\n")
		var rows := Array(scene.split("\n", false))
		var newest := []
		while rows and newest.size() < lists.scene_lines:
			var row: String = rows.pop_back()
			if split(row):
				newest.push_front(row)
		return newest

	## A line with single spaces and no `(to Name)`, and that name if any.
	func address(line: String) -> Dictionary:
		var row := one_line(line)
		for pattern: RegEx in [_spoken_address, _narrated_address] if "(to " in row else []:
			var found := pattern.search(row)
			if found:
				return {"row": found.get_string(1) + found.get_string(3), "to": found.get_string(2)}
		return {"row": row, "to": ""}

	## A line's speaker, its words, and to whom. Narration has no speaker.
	func speech(line: String) -> Dictionary:
		var marked := address(line)
		var row: String = marked.row
		var colon := row.replace("：", ":").find(":")
		var spaced := row.substr(colon + 1, 1) == " "
		if colon > 0 and (spaced or row[colon] == "：") and _is_speaker(row.left(colon)):
			return {"who": row.left(colon), "text": row.substr(colon + (2 if spaced else 1)), "to": marked.to}
		return {"who": "", "text": row, "to": marked.to}

	func _is_speaker(who: String) -> bool:
		if who.count("?") == who.length():
			return true
		for letter in who:
			if not is_word(letter) and letter not in " .'’&-":
				return false
		return is_alnum(who[0]) and who.length() <= 40 and split(who).size() <= 4

	func is_question(text: String) -> bool:
		for opening: String in lists.openings:
			var end := opening.length()
			if (text.length() <= end or not is_word(text[end])) and folded(text.left(end)) == opening:
				return true
		return "?" in text or "？" in text

	## The stems of the words that carry meaning, as keys: each once, in order.
	func subjects(text: String) -> Dictionary:
		# The spaces end the last word, and leave room to look ahead.
		var row := folded(text).replace("’", "'") + "  "
		var stems := {}
		var at := 0
		while at < row.length() - 2:
			if not _in_word(row[at]):
				# Scripts without spaces are read in overlapping pairs of letters.
				if kinds(row[at]) & UNSPACED and kinds(row[at + 1]) & UNSPACED:
					stems[row.substr(at, 2)] = true
				at += 1
				continue
			var word := ""
			var clipped := ""
			while _in_word(row[at]):
				word += row[at]
				at += 1
			if row[at] == "'" and _is_small(row[at + 1]):
				at += 1
				while _is_small(row[at]):
					clipped += row[at]
					at += 1
			var lone := word.length() == 1 and kinds(word) & LETTER != 0
			if clipped != "t" and not lone and word not in _filler:
				stems[_stem(word)] = true
		return stems

	func _in_word(letter: String) -> bool:
		var found := kinds(letter)
		return found & (LETTER | DIGIT) and not found & UNSPACED

	static func _is_small(letter: String) -> bool:
		return letter >= "a" and letter <= "z"

	func _stem(word: String) -> String:
		var end := word.length()
		for ending: String in lists.endings:
			if end - ending.length() >= 3 and word.ends_with(ending):
				if not (ending == "s" and word[end - 2] in "su"):
					end -= ending.length()
				break
		if end > 3 and (word[end - 1] in "eiy" or word[end - 1] == word[end - 2]):
			end -= 1
		return word.left(end)

	## The mean length of some lines, or 0 if words cannot be counted.
	func usual_length(lines: Array) -> int:
		var mean := split(" ".join(lines)).size() / maxf(lines.size(), 1)
		var whole := floori(mean + 0.5)
		# Python rounds a half to the even number.
		if whole - mean == 0.5 and whole % 2 == 1:
			whole -= 1
		return whole if whole > 2 else 0


## Who acts in a line, to whom, and who is named: storyc_runtime/scene.py and exact.py.
class Reader:
	var words: Words
	var _lists: Dictionary
	var _speech := RegEx.create_from_string("^(?!\\[)([^:：]{1,80})(?:: |： ?|:$)(.*)$")
	## "After dark, Odo waves." and "Odo, the engineer, waves." are both "Odo waves."
	var _opening: RegEx
	var _aside := RegEx.create_from_string("^((?:[A-Z][^ ,]* ){0,2}[A-Z][^ ,.]*), (?!and )[a-z][^,]*, ")

	func _init(given: Words, lists: Dictionary) -> void:
		words = given
		_lists = lists
		var first := "|".join(lists.openers) + "|[A-Za-z]+(?:ing|ly|ed(?= (?:by|at|with)[ ,]|,))"
		_opening = RegEx.create_from_string("^(?:%s)(?![A-Za-z0-9])[^,]{0,70}, (?!and )" % first)

	## The rows, with the newest marked as addressed to someone.
	func addressed(rows: Array, to: String) -> Array:
		for mark in "():：<[":
			to = to.replace(mark, " ")
		to = words.one_line(to).left(40)
		if to == "" or rows.is_empty():
			return rows
		var row: String = words.address(rows[-1]).row
		var line := read(row)
		var marked := "(to %s) %s" % [to, row]
		if line.spoken:
			marked = "%s (to %s)%s" % [line.subject, to, row.substr(line.subject.length())]
		return rows.slice(0, rows.size() - 1) + [marked]

	## A row's `subject`, its `text`, whether it is `spoken`, and `to` whom.
	func read(row: String) -> Dictionary:
		var marked := words.address(row)
		var found := _speech.search(marked.row)
		if found and (words.split(found.get_string(1)).size() <= 2 or _is_name(found.get_string(1))):
			return {"subject": found.get_string(1), "text": found.get_string(2), "spoken": true, "to": marked.to}
		var parts := words.split(_aside.sub(_opening.sub(marked.row.lstrip("[]").rstrip("[]"), ""), "$1 "))
		var verb := _verb_position(parts)
		return {"subject": " ".join(parts.slice(0, verb)), "text": " ".join(parts.slice(verb)), "spoken": false, "to": marked.to}

	## The answer to a question's `exact`, or null if it turns out to name nobody.
	func answer(exact: Dictionary, rows: Array, lines: Array) -> Variant:
		if exact.kind == "subject":
			var said := words.subjects("\n".join(rows.slice(maxi(0, rows.size() - 2))))
			return exact.phrases.any(func(stems: Array) -> bool: return said.has_all(stems))
		if "who" in exact and not _is_name(exact.who):
			if not lines.any(func(line: Dictionary) -> bool: return line.subject == exact.who):
				return null
		var reach: int = {"word": _lists.recent_lines, "acted_last": 1, "named": 1}.get(exact.kind, lines.size())
		return lines.slice(maxi(0, lines.size() - reach)).any(_shows.bind(exact.kind, exact.spellings))

	func _shows(line: Dictionary, kind: String, spellings: Array) -> bool:
		if kind == "word":
			return _mentions(words.folded(line.text), spellings)
		var by := _mentions(line.subject, spellings, true)
		if kind == "present":
			return by or _mentions(line.to, spellings) or (not line.spoken and _mentions(line.text, spellings))
		if kind == "named":
			return not by and (_mentions(line.text, spellings) or _mentions(line.to, spellings))
		return by

	## Whether any spelling stands whole in the text. With `own`, "Odo's cat" is not Odo.
	func _mentions(text: String, spellings: Array, own := false) -> bool:
		for word: String in spellings:
			var at := text.find(word)
			while at >= 0:
				var after := text.substr(at + word.length(), 2)
				var in_a_word := (at > 0 and words.is_word(text[at - 1])) or (after != "" and words.is_word(after[0]))
				if not in_a_word and not (own and after in ["'s", "’s"]):
					return true
				at = text.find(word, at + 1)
		return false

	func _is_small(word: String) -> bool:
		return words.kinds(word[0]) & Words.SMALL != 0

	func _is_name(text: String) -> bool:
		var parts := Array(words.split(text)).filter(func(word: String) -> bool: return word not in _lists.name_links)
		return not parts.is_empty() and not parts.any(_is_small)

	func _verb_position(parts: PackedStringArray) -> int:
		var in_noun_phrase := false
		for at in mini(parts.size(), 10):
			var word := parts[at]
			if words.folded(word) in _lists.articles or word.ends_with("'s") or word.ends_with("’s"):
				in_noun_phrase = true
			elif at == 0 or word in _lists.name_links:
				continue
			elif not _is_small(word):
				in_noun_phrase = false
			elif in_noun_phrase and word not in _lists.plain_verbs:
				in_noun_phrase = _lists.adjective_endings.any(func(ending: String) -> bool: return word.ends_with(ending))
			else:
				return at
		return 0


## A character's lines, indexed by their words: storyc_runtime/recall.py.
class Memory:
	var _lines: Array
	var _words: Words
	var _settings: Dictionary
	var _texts := []
	var _weights := []
	var _rows := {}

	func _init(lines: Array, words: Words, settings: Dictionary) -> void:
		_lines = lines
		_words = words
		_settings = settings
		for row in lines.size():
			var heard: bool = lines[row].kind == "hears"
			_texts.append(words.speech(lines[row].text).text if heard else lines[row].text)
			var stems := words.subjects(_texts[row])
			for stem: String in stems:
				if stem not in _rows:
					_rows[stem] = []
				_rows[stem].append(row)
			_weights.append(pow(1 + stems.size(), 0.1) / 1.2 * (settings.heard_weight if heard else 1.0))

	## The few lines that bear on the turn, in the story's order.
	func recall(newest: Array, character: String, turn: Turn) -> Array:
		var said := []
		for row: String in newest:
			said.push_front(_words.speech(row).text)
		var asks := not said.is_empty() and _words.is_question(said[0])
		var least: float = _settings.least_for_a_question if asks else _settings.least
		var room: int = _settings.characters_for_a_question if asks else _settings.characters
		room = maxi(_settings.characters, room - 6 * Values.total_length(said.slice(1)))

		var scores := _scores(said, character, asks)
		var ranked := []
		for row: int in scores:
			if scores[row] >= least:
				# Equal scores keep the order in which they were found.
				ranked.append([-scores[row], ranked.size(), row])
		ranked.sort()
		var found := []
		for entry: Array in ranked:
			var row: int = entry[2]
			var line: Dictionary = _lines[row]
			var later: bool = turn.chapter > 0 and line.chapter > turn.chapter
			var length: int = line.text.length() + character.length()
			if not later and length <= room and _texts[row] not in said and line.get("when", []).all(turn.compares):
				found.append(row)
				room -= length
		found.sort()
		return found.map(func(row: int) -> Dictionary: return _lines[row])

	func _scores(said: Array, character: String, asks: bool) -> Dictionary:
		var wanted := {}
		for stem: String in _words.subjects(character):
			wanted[stem] = 0.0
		for age in mini(said.size(), _settings.recency.size()):
			for stem: String in _words.subjects(said[age].left(int(_settings.longest_query))):
				wanted[stem] = wanted.get(stem, _settings.recency[age])
		var scores := {}
		for stem: String in wanted:
			var weight: float = wanted[stem]
			if weight == 0:
				continue
			var shares := _around(stem, _words.lists.kin.get(stem, []) if asks and weight == 1 else [])
			for row: int in shares:
				scores[row] = scores.get(row, 0.0) + weight * shares[row] * _weights[row]
		return scores

	## How far each row bears on a word, by its rarity and its nearness.
	func _around(stem: String, kin: Array) -> Dictionary:
		var most := log(_lines.size() + 20)
		var found := {}
		for each: String in [stem] + kin:
			var rows: Array = _rows.get(each, [])
			if rows.is_empty() or rows.size() > _settings.commonest:
				continue
			var weight: float = (1 - log(rows.size()) / most) * (1.0 if each == stem else _settings.kin_weight)
			var reach: int = _settings.nearby.size() if each == stem else 1
			for step in range(1 - reach, reach):
				var share: float = weight * _settings.nearby[absi(step)]
				for row: int in rows:
					var near := row + step
					if near >= 0 and near < _lines.size() and share > found.get(near, 0.0):
						found[near] = share
		return found


## The messages for the playing model: storyc_runtime/prompt.py.
class Prompt:
	const ESCAPES := {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\b": "\\b", "\f": "\\f"}

	# Local servers obey control tokens such as <|im_end|> and [INST] even inside a message.
	var _live := RegEx.create_from_string('["\\\\<\\x00-\\x1f\\x7f-\\x9f\\x{2028}\\x{2029}]|\\[(?=/?[A-Z_]{4,}\\])')
	var _name: String
	var _words: Words
	var _settings: Dictionary

	func _init(character: String, words: Words, settings: Dictionary) -> void:
		_name = character
		_words = words
		_settings = settings

	func messages(background: Array, now: Array, examples: Array, recalled: Array, newest: Array) -> Array:
		var wording: Dictionary = _settings.wording
		var replies := examples.map(func(lines: Array) -> String: return _words.speech(lines[-1]).text)
		var kept := _fitting(examples, replies, recalled)
		var usual := _words.usual_length(replies)
		var length: String = wording.length.replace("{words}", str(usual)) if usual > 0 else ""
		var manner: String = wording.manner.replace("{length}", length) if kept else ""
		var system := [
			_said(wording.role),
			_part(wording.background, background.map(_item)),
			_part(wording.examples, kept.map(_example)),
			_part(wording.recalled, recalled.map(_remembered)),
			_part(wording.now, now.map(_item)),
			_said(Values.joined([manner, wording.no_answer], " ")),
		]
		var user := ["\n".join(newest.map(_line)), _said(wording.ask)]
		return [
			{"role": "system", "content": Values.joined(system, "\n\n")},
			{"role": "user", "content": Values.joined(user, "\n\n")},
		]

	## Recalled lines show the voice too, so the last examples make room for them.
	func _fitting(examples: Array, replies: Array, recalled: Array) -> Array:
		var room: int = _settings.quoted_characters
		for line: Dictionary in recalled:
			room -= line.text.length() + _name.length()
		var kept := []
		for at in examples.size():
			var reply: String = replies[at]
			if recalled.any(func(line: Dictionary) -> bool: return reply == "" or reply in line.text):
				continue
			room -= Values.total_length(examples[at])
			if room >= 0 or recalled.is_empty() or kept.size() < _settings.fewest_examples:
				kept.append(examples[at])
		return kept

	func _said(template: String) -> String:
		return template.replace("{name}", _words.one_line(_name))

	func _part(heading: String, rows: Array) -> String:
		return _said(heading) + "\n" + "\n".join(rows) if rows else ""

	func _item(statement: String) -> String:
		return "- " + _words.one_line(statement)

	func _example(lines: Array) -> String:
		return " → ".join(lines.map(_line))

	func _line(row: String) -> String:
		var speech := _words.speech(row)
		return (speech.who if speech.who else "Narration") + (" (to %s)" % speech.to if speech.to else "") + ": " + _quoted(speech.text)

	func _remembered(line: Dictionary) -> String:
		if line.kind == "hears":
			return _line(line.text)
		return _said(_settings.leads[line.kind]) + " " + _quoted(line.text)

	## Text as a JSON string on one line, which nothing inside it can end.
	func _quoted(text: String) -> String:
		var result := '"'
		var at := 0
		for found in _live.search_all(text):
			var letter := found.get_string()
			result += text.substr(at, found.get_start() - at) + ESCAPES.get(letter, "\\u%04x" % letter.unicode_at(0))
			at = found.get_end()
		return result + text.substr(at) + '"'

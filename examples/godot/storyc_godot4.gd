# Godot 4. A node that asks `storyc serve` what guides a character.
extends Node

# The longest scene that the server takes.
const SCENE_CHARACTERS := 20000

@export var url := "http://127.0.0.1:8765"
@export var token := ""
@export var deadline := 2.0


# Gives the server's reply. With no server, it has no statements and a failure.
# `turn` holds any other fields of the request: variables, chapter, to, seed, and the
# last reply's state with the actions since.
func guide(character: String, lines: Array, facts := {}, turn := {}) -> Dictionary:
	var http := HTTPRequest.new()
	# The server answers by the deadline. The rest is for the network.
	http.timeout = deadline + 2.0
	add_child(http)
	var headers := PackedStringArray(["Content-Type: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	var body := JSON.stringify(_request(character, lines, facts, turn))
	var reply := {
		"statements": [],
		"text": "",
		"messages": [],
		"state": turn.get("state"),
		"failure": "No reply from " + url,
	}
	if http.request(url + "/guide", headers, HTTPClient.METHOD_POST, body) == OK:
		var response: Array = await http.request_completed
		var text: String = response[3].get_string_from_utf8()
		if response[1] == 200 and JSON.parse_string(text) is Dictionary:
			reply = JSON.parse_string(text)
		elif text:
			reply.failure = text
	http.queue_free()
	return reply


func _request(character: String, lines: Array, facts: Dictionary, turn: Dictionary):
	var request := turn.duplicate(true)
	request.character = character
	request.scene = _newest(lines)
	request.facts = facts
	request.deadline = deadline
	# Godot reads every number in JSON as a float, and the server wants these whole.
	for field in ["chapter", "seed", "top_k", "max_chars"]:
		if request.get(field) is float:
			request[field] = int(request[field])
	if request.get("state") is Dictionary and request.state.has("format"):
		request.state.format = int(request.state.format)
	return request


# The end of a log of any length, in as many whole lines as the server takes.
func _newest(lines: Array) -> String:
	var scene := ""
	for row in range(lines.size() - 1, -1, -1):
		var longer: String = lines[row] + ("\n" + scene if scene else "")
		if scene and longer.length() > SCENE_CHARACTERS:
			break
		scene = longer.left(SCENE_CHARACTERS)
	return scene

# Godot 4. A node that asks `storyc serve` what guides a character.
extends Node

@export var url := "http://127.0.0.1:8765"
@export var token := ""
@export var deadline := 2.0


# Gives the server's reply. With no server, it has no statements and a failure.
func guide(character: String, lines: Array, facts := {}) -> Dictionary:
	var http := HTTPRequest.new()
	# The server answers by the deadline. The rest is for the network.
	http.timeout = deadline + 2.0
	add_child(http)
	var headers := PackedStringArray(["Content-Type: application/json"])
	if token:
		headers.append("Authorization: Bearer " + token)
	var body := JSON.stringify({
		"character": character,
		"scene": "\n".join(PackedStringArray(lines)),
		"facts": facts,
		"deadline": deadline,
	})
	var reply := {"statements": [], "text": "", "failure": "No reply from " + url}
	if http.request(url + "/guide", headers, HTTPClient.METHOD_POST, body) == OK:
		var response: Array = await http.request_completed
		var text: String = response[3].get_string_from_utf8()
		if response[1] == 200 and JSON.parse_string(text) is Dictionary:
			reply = JSON.parse_string(text)
		elif text:
			reply.failure = text
	http.queue_free()
	return reply

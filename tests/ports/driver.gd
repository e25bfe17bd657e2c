# Usage: godot --headless -s driver.gd -- CASES RESULTS. See cases.py.
extends SceneTree

const Character = preload("../../runtime/ports/storyc.gd")


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var rows := FileAccess.get_file_as_string(paths[0]).split("\n", false)
	var runtime: Dictionary = JSON.parse_string(rows[0])
	var results := FileAccess.open(paths[1], FileAccess.WRITE)
	for row in rows.slice(1):
		var each: Dictionary = JSON.parse_string(row)
		each.export.runtime = runtime
		var character := Character.new(each.export)
		results.store_line(_json(each.calls.map(_result.bind(character))))
	results.close()
	quit()


func _result(asked: Dictionary, character: Character) -> Dictionary:
	var options: Dictionary = asked.options.duplicate()
	if "answers" in asked:
		options.checker = func(_scene: String, question: String): return asked.answers.get(question)
	var result := (
		character.guide(asked.scene, options) if "scene" in asked
		else character.advance(asked.saved, asked.action, options)
	)
	if result.error:
		return {"error": true}
	result.erase("error")
	return result


# Godot's own JSON leaves control characters bare, and writes one as \v.
func _json(value: Variant) -> String:
	var text := JSON.stringify(value).replace("\\\\", "\\u005c").replace("\\v", "\\u000b")
	for point in range(1, 0x20):
		text = text.replace(char(point), "\\u%04x" % point)
	return text

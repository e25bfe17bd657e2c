# godot3-server -s demo.gd [--server=URL]
extends SceneTree


func _initialize() -> void:
	var storyc = preload("storyc.gd").new()
	for argument in OS.get_cmdline_args():
		if argument.begins_with("--server="):
			storyc.url = argument.trim_prefix("--server=")
	root.add_child(storyc)
	yield(self, "idle_frame")

	var lines := ["Mara: Engineer, start her up."]
	var facts := {"Has someone just given an order?": true}
	var guidance = yield(storyc.guide("Odo", lines, facts), "completed")
	print(guidance.text)
	if guidance.failure:
		printerr(guidance.failure)
	quit()

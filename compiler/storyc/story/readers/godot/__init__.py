"""The scripts of Godot's two dialogue add-ons."""

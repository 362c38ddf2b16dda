"""One package a task. Each declares its sample, metrics, slider, checks and sections through `task.Task`."""

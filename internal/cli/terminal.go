package cli

import "planroom/internal/agent/show"

// printable makes text that someone else wrote safe for a terminal.
func printable(text string) string { return show.Printable(text) }

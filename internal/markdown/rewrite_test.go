package markdown_test

import (
	"testing"

	"planroom/internal/markdown"
	"planroom/planmode"
)

func TestARemarkIsNoRewrite(t *testing.T) {
	const block = "\n\n   ```sh\n   cp a b\n   ```\n"
	plan := &planmode.Plan{Steps: []planmode.Step{{Title: "Migrate"}}}
	for text, want := range map[string]bool{
		"Please add a backup step":                        false,
		"Please add a backup step:" + block:               false,
		"Two things:\n\n1. Add a backup\n2. Go slower":    false,
		"# Release\n\nJust do it.":                        true,
		"1. Back up":                                      true,
		"```sh\ncp a b\n```":                              true,
		"**1. Back up**\n\n**2. Copy**":                   true,
		"For Friday.\n\n1. Back up\n2. Migrate":           true,
		"For Friday.\n\n1. Back up" + block + "2. Finish": true,
	} {
		if got := markdown.Rewrites(text, plan); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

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
		"Please add a backup step":                               false,
		"- please add a backup step":                             false,
		"2. should use staging":                                  false,
		"> Migrate\n\nLater, please":                             false,
		"Please add a backup step:" + block:                      false,
		"```sh\ncp a b\n```\n\nAdd this first":                   false,
		"- Add a backup\n- Go slower":                            false,
		"Two things:\n\n1. Back up" + block + "2. Keep the rest": false,

		"1. Tell support":                                       true,
		"# Release\n\nJust do it.":                              true,
		"1. Back up" + block:                                    true,
		"```sh\ncp a b\n```":                                    true,
		"1. Back up" + block + "2. Tell support":                true,
		"For Friday.\n\n1. Back up\n2. Migrate":                 true,
		"For Friday.\n\n1. Back up" + block + "2. Copy" + block: true,
	} {
		if got := markdown.Rewrites(text, plan); got != want {
			t.Errorf("%q: got %t", text, got)
		}
	}
}

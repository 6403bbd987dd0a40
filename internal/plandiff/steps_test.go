package plandiff

import (
	"strings"
	"testing"

	"planroom/internal/markdown"
	"planroom/planmode"
)

func TestSteps(t *testing.T) {
	const before = "## Step 1: Find the old logs\n## Step 2: Compress them\n### 2.1 Use gzip\n## Step 3: Report\n"
	for name, tc := range map[string]struct{ after, want string }{
		"added":    {"## Step 1: Back up\n## Step 2: Find the old logs\n## Step 3: Compress them\n### 3.1 Use gzip\n## Step 4: Report\n", "added same same same"},
		"reworded": {strings.Replace(before, "old logs", "stale logs", 1), "changed same same"},
		"its body": {strings.Replace(before, "gzip", "zstd", 1), "same changed same"},
		"replaced": {strings.Replace(before, "Report", "Reboot", 1), "same same removed added"},
		"moved":    {"## Step 1: Report\n## Step 2: Find the old logs\n## Step 3: Compress them\n### 3.1 Use gzip\n", "moved same same"},
	} {
		old, err := (&planmode.Plan{}).Preview(before, markdown.Steps)
		if err != nil {
			t.Fatal(err)
		}
		now, err := (&planmode.Plan{Revision: 1}).Preview(tc.after, markdown.Steps)
		if got := strings.Join(keys(Steps(old, now), func(s Step) string { return string(s.Change) }), " "); err != nil || got != tc.want {
			t.Errorf("%s: got %q, want %q (%v)", name, got, tc.want, err)
		}
	}
}

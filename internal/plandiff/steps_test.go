package plandiff

import (
	"slices"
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

func TestStepsArePairedAsTheRulesPairThem(t *testing.T) {
	const before = "1. Build the image\n2. Start the server\n3. Tell the team on chat\n"
	for name, tc := range map[string]struct {
		after     string
		completed int
		want      []string
	}{
		"titles that share only a subject": {
			after: "1. Build the image\n2. Stop the server\n3. Tell the team on chat\n",
			want:  []string{"same Build the image", "removed Start the server", "added Stop the server", "same Tell the team on chat"},
		},
		"reworded and moved": {
			after: "1. Tell the whole team on chat\n2. Build the image\n3. Start the server\n",
			want:  []string{"changed Tell the whole team on chat", "same Build the image", "same Start the server"},
		},
		"a completed step under a new title, which would run again": {
			after: "1. Build the new image\n2. Start the server\n3. Tell the team on chat\n", completed: 1,
			want: []string{"same Build the image", "added Build the new image", "same Start the server", "same Tell the team on chat"},
		},
	} {
		old, err := (&planmode.Plan{}).Preview(before, markdown.Steps)
		if err != nil {
			t.Fatal(err)
		}
		for i := range tc.completed {
			old[i].Status = planmode.StepCompleted
		}
		now, err := (&planmode.Plan{Revision: 1, Steps: old}).Preview(tc.after, markdown.Steps)
		got := keys(Steps(old, now), func(s Step) string { return string(s.Change) + " " + s.Title })
		if err != nil || !slices.Equal(got, tc.want) {
			t.Errorf("%s: got %q, want %q (%v)", name, got, tc.want, err)
		}
	}
}

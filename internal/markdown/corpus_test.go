package markdown

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// alternative finds the number of steps in "(alt: 3 chunks)".
var alternative = regexp.MustCompile(`\(alt: (\d+)`)

// TestCorpus reads the plans that index.tsv lists, in the folder named by
// PLANROOM_TEST_PLANS or else in testdata/plans. A row of low confidence may
// name another reading in its shape.
func TestCorpus(t *testing.T) {
	dir := cmp.Or(os.Getenv("PLANROOM_TEST_PLANS"), filepath.Join("testdata", "plans"))
	rows := strings.Split(strings.TrimSpace(readFile(t, filepath.Join(dir, "index.tsv"))), "\n")
	if len(rows) < 2 {
		t.Fatalf("the index in %s lists no plans", dir)
	}
	for _, line := range rows[1:] {
		row := map[string]string{}
		names := strings.Split(rows[0], "\t")
		for i, value := range strings.Split(line, "\t") {
			row[names[i]] = value
		}
		t.Run(row["file"], func(t *testing.T) {
			plan := readFile(t, filepath.Join(dir, row["file"]))
			checkHTML(t, Plan(plan))
			checkNothingHidden(t, plan, Plan(plan))
			steps := checkedSteps(t, plan)
			checkReview(t, plan, steps)
			checkWarnings(t, plan, steps)
			if warnings := Warnings(plan); warnings != nil {
				t.Errorf("warned of %v", warnings)
			}
			count, first, last := strconv.Itoa(len(steps)), steps[0].Title, steps[len(steps)-1].Title
			other := alternative.FindStringSubmatch(row["shape"])
			switch {
			case count == row["expected_steps"] && first == row["first_step"] && last == row["last_step"]:
				t.Logf("%s confidence: exact", row["confidence"])
			case row["confidence"] == "low" && other != nil && count == other[1]:
				t.Logf("low confidence: the other reading, from %q to %q", first, last)
			default:
				t.Errorf("got %s steps from %q to %q, want %s from %q to %q",
					count, first, last, row["expected_steps"], row["first_step"], row["last_step"])
			}
		})
	}
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

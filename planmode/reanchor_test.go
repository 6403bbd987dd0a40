package planmode_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"planroom/planmode"
)

// submit puts a text up for review, after sending back the one that is there.
func (w *world) submit(text string) {
	if waiting, ok := w.state.WaitingFor(planmode.CallExitPlanMode); ok {
		must(w.do("owner", respond("exit_plan_mode_response", waiting.ToolCallID, `{"approved":false}`)))
	}
	must(w.do("owner", planmode.SendMessage{Text: "Plan", PlanMode: true}))
	must(w.do("agent", call("exit_plan_mode", fmt.Sprint("r", w.state.Seq), string(must(json.Marshal(planmode.ExitArguments{Plan: text}))))))
}

// unmark returns text without « and », and the range that was between them.
func unmark(text string) (string, planmode.Range) {
	before, rest, marked := strings.Cut(text, "«")
	if !marked {
		return text, planmode.Range{}
	}
	within, after, _ := strings.Cut(rest, "»")
	return before + within + after, planmode.Range{Start: len(before), End: len(before) + len(within)}
}

const table = "| Table | Copy | Owner |\n|---|---|---|\n| orders | yes | Ana |\n| users | yes | Ben |"

func TestCommentsFollowTheirText(t *testing.T) {
	t.Parallel()
	const twin = "| Table | Copy | Owner |\n|---|---|---|\n| logs | no | Eve |"
	for name, c := range map[string]struct{ before, quote, after string }{
		"moved down":            {"«Keep it small.»\n", "", "Intro.\n\n«Keep it small.»\n"},
		"removed":               {"«Keep it small.»\n\nShip.", "", "Ship."},
		"reworded":              {"«We migrate the orders table tonight.»", "", "Intro.\n\n«We migrate the orders table tomorrow.»"},
		"lengthened":            {"«Run the unit tests»\n", "", "«Run the unit tests twice»\n"},
		"rewrapped":             {"«We migrate the orders\ntable tonight.»", "", "«We migrate the\norders table tonight.»"},
		"second of two":         {"1. A -- x\n2. B -- «x»", "", "1. C -- x\n2. A -- x\n3. B -- «x»"},
		"its step went":         {"1. Build -- go test\n2. Ship -- «go test»", "", "1. Build -- go test"},
		"a sibling remains":     {"- Drop the old orders table\n- «Drop the old users table»\n", "", "- Drop the old orders table\n"},
		"renumbered":            {"1) Ask\n«2) Export»", "", "«1) Export»"},
		"sibling renumbered":    {"«1) Drop the old users table»\n2) Drop the old orders table", "", "1) Drop the old orders table"},
		"its line stays":        {"«```\nmake build\n\nscp out host:/srv/releases\nssh host restart service\n```»", "build", "```\n«make build»\n\nrsync\n```"},
		"quote stays":           {"«Copy **all rows** to the archive.»", "all rows", "«Tonight, copy all rows to the archive.»"},
		"quote changes":         {"«Copy **all rows** to the archive.»", "all rows", "Copy some rows to the archive."},
		"quote elsewhere":       {"«Copy **all rows** to the archive.»", "all rows", "Nobody counted all rows before deploying anything last winter."},
		"step replaced":         {"«1. Drop the old cluster»\n2. Report", "", "1. Monitor the new cluster\n2. Report"},
		"quote's step replaced": {"«1. Drop the old cluster»\n2. Report", "cluster", "1. Monitor the new cluster\n2. Report"},
		"quote's item replaced": {"«- Drop the old cluster»\n- Report", "cluster", "- Monitor the new cluster\n- Report"},
		"word's step replaced":  {"1. Drop the old «cluster»\n2. Report", "", "1. Monitor the new cluster\n2. Report"},
		"word's step reworded":  {"1. Drop the old «cluster»\n2. Report", "", "1. Delete the old «cluster»\n2. Report"},
		"cell edited":           {"«" + table + "»\n\nEnd.", "", "Intro.\n\n«" + strings.Replace(table, "Ben", "Chloe", 1) + "»\n\nEnd."},
		"row added":             {"«" + table + "»", "", "«" + table + "\n| items | no | Dev |»"},
		"every row changed":     {"«" + table + "»", "", "«| Table | Copy | Owner |\n|---|---|---|\n| carts | later | Dev |\n| stock | never | Eve |»"},
		"column added":          {"«" + table + "»", "", "«| Table | Rows | Copy | Owner |\n|-|-|-|-|\n| orders | 9 | yes | Ana |\n| users | 4 | yes | Ben |»"},
		"another table":         {"«" + table + "»", "", "| Risk | Owner |\n|---|---|\n| downtime | Ana |"},
		"its twin remains":      {"«" + table + "»\n\n" + twin, "", strings.Replace(twin, "Eve", "Dev", 1)},
		"code edited":           {"«```sh\nmake build\n\nmake test\n\nscp out host:/srv\n```»", "", "«```sh\nmake build\n\nmake lint test\n\nscp out host:/srv\n```»"},
		"Chinese, reworded":     {"«今晚把订单表迁移到新的数据库。»", "", "概要\n\n«明天把订单表迁移到新的数据库。»"},
		"Chinese, unrelated":    {"«今晚把订单表迁移到新的数据库。»", "", "请先更新说明文档。"},
	} {
		w := newWorld()
		before, source := unmark(c.before)
		after, want := unmark(c.after)
		w.submit(before)
		must(w.do("owner", planmode.AddComment{PlanNumber: 1, Revision: 1, Source: source, Quote: c.quote, Text: "Why?"}))
		w.submit(after)
		if got := w.state.Plan.Comments[0].Anchor; got.Source != want || got.Outdated != (want == planmode.Range{}) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestAStepKeepsItsComments(t *testing.T) {
	t.Parallel()
	const before = "1. Read the file\n2. Add an index on orders -- create index concurrently on customer_id\n3. Export"
	for after, want := range map[string]int{
		"1. Add an index on orders\n2. Read the file":                                    1,
		"1. Export\n2. Read the file\n3. Add indexes to the orders table":                3,
		"1. Export\n2. Speed up look-ups -- create index concurrently on customer_id":    2,
		"1. Read the file\n2. Make queries for orders fast\n3. Export":                   0,
		"1. Read the file\n2. Add an index on users\n3. Add an index on orders, at once": 3,
		"1. Read the file\n2. Tell support\n3. Export":                                   0,
		"1. Read the file\n2. Export":                                                    0,
	} {
		w := newWorld()
		w.submit(before)
		must(w.do("owner", planmode.AddComment{PlanNumber: 1, Revision: 1, Step: 2, Text: "Why?"}))
		w.submit(after)
		anchor := planmode.Anchor{Outdated: true}
		if want > 0 {
			anchor = planmode.Anchor{StepID: w.state.Plan.Steps[want-1].ID}
		}
		if got := w.state.Plan.Comments[0].Anchor; got != anchor {
			t.Errorf("%q: got %+v, want %+v", after, got, anchor)
		}
	}
}

func TestARewordedStepIsNotAReplacedOne(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		before, after string
		same          bool
	}{
		{"Drop the old cluster", "Delete the old cluster", true},
		{"Drop the old cluster", "Drop the old cluster after a week of quiet running", true},
		{"Drop the old cluster", "Drop old clusters", true},
		{"Export", "Export the monthly totals as CSV", true},
		{"Run the tests", "Run the unit tests", true},
		{"Add a test", "Add tests", true},
		{"Stop workers -- systemctl stop worker mailer", "Pause workers -- systemctl stop worker mailer cron", true},
		{"删除旧的数据库集群", "下周删除旧的数据库集群", true},
		{"Drop the old cluster", "Monitor the new cluster", false},
		{"Drop the old cluster -- kubectl delete cluster old", "Monitor the new cluster -- kubectl get cluster new", false},
		{"Start the server", "Stop the server", false},
		{"Update the docs", "Update the schema", false},
		{"Write to the team in the morning", "Go to the office in the evening", false},
		{"Add the cache -- make test", "Remove the flag -- make test", false},
		{"Supprimer le cluster de test", "Surveiller le cluster de production", false},
		{"删除旧集群", "监控新集群", false},
	} {
		w := newWorld()
		w.submit("1. Prepare -- make test\n2. " + c.before + "\n3. Report")
		must(w.do("owner", planmode.AddComment{PlanNumber: 1, Revision: 1, Step: 2, Text: "Why?"}))
		w.submit("1. Prepare -- make test\n2. " + c.after + "\n3. Report")
		want := planmode.Anchor{Outdated: true}
		if c.same {
			want = planmode.Anchor{StepID: w.state.Plan.Steps[1].ID}
		}
		if got := w.state.Plan.Comments[0].Anchor; got != want {
			t.Errorf("%q to %q: got %+v, want %+v", c.before, c.after, got, want)
		}
	}
}

// BenchmarkFollow rewords every one of the most steps, under the most comments.
func BenchmarkFollow(b *testing.B) {
	plan := func(word string) string {
		var text strings.Builder
		for i := range planmode.MaxSteps {
			fmt.Fprintf(&text, "%d. %s part %d --", i+1, word, i)
			for j := range 30 {
				fmt.Fprintf(&text, " w%d", (i*7+j)%90)
			}
			text.WriteString("\n")
		}
		return text.String()
	}
	w := newWorld()
	w.submit(plan("Move"))
	for _, step := range w.state.Plan.Steps[:planmode.MaxComments] {
		must(w.do("owner", planmode.AddComment{PlanNumber: 1, Revision: 1, Source: step.Source, Text: "Why?"}))
	}
	for i := 0; b.Loop(); i++ {
		w.submit(plan(fmt.Sprint("Copy", i)))
	}
}

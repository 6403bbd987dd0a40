package planmode_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"planroom/planmode"
)

// The rules' share of this promise. What an undo does to files is tested where it is done.
func TestPromiseAnUndoEndsOnceAndNoStepStartsMeanwhile(t *testing.T) {
	checkPromise(t, func() checker {
		var waits, begun bool
		var ran []string // the ids of the steps that started, without repeats, and were not undone
		return func(t *rapid.T, w *world, m move) bool {
			if m.before.Plan != nil && w.state.Plan.Number != m.before.Plan.Number {
				ran = nil
			}
			if step, ok := started(m); ok {
				if waits {
					t.Fatalf("step %d started while an undo waited", step.Number)
				}
				ran = slices.Compact(append(ran, step.ID))
			}
			if c, ok := accepted[planmode.UndoStep](m); ok {
				if waits || m.who != "owner" && m.who != "editor" && m.who != "approver" || w.state.Plan.Steps[c.Step-1].ID != ran[len(ran)-1] {
					t.Fatalf("%s asked to undo step %d, after %v, with another waiting=%t", m.who, c.Step, ran, waits)
				}
				waits = true
			}
			report, reported := accepted[planmode.ReportUndo](m)
			for _, e := range m.out.Events {
				if e.Name != planmode.EventStepUndone && e.Name != planmode.EventUndoRefused {
					continue
				}
				if !waits || !reported && (begun || e.Name == planmode.EventStepUndone) {
					t.Fatalf("%s came with waiting=%t begun=%t reported=%t", e.Name, waits, begun, reported)
				}
				waits = false
			}
			if begun = waits && (begun || reported && report.Status == planmode.UndoBegun); waits != w.state.Undo.Waits() {
				t.Fatalf("an undo waits=%t, and the state has %+v", waits, w.state.Undo)
			}
			if !undone(m) {
				return m.before.Undo.Waits()
			}
			plan := w.state.Plan
			if step := plan.Steps[m.before.Undo.Step-1]; step.Status != planmode.StepPending || step.ID != ran[len(ran)-1] {
				t.Fatalf("%v ran, and the undo left %+v", ran, step)
			}
			if runs := plan.Status == planmode.PlanRunning; runs && (plan.Execution != planmode.Manual || m.before.Plan.Status == planmode.PlanCancelled) {
				t.Fatalf("a plan that was %s runs in %s", m.before.Plan.Status, plan.Execution)
			}
			ran = ran[:len(ran)-1]
			return true
		}
	})
}

// However steps, retries and undos follow each other, a plan's diff lists the files of the attempts that stand.
func TestUndoTakesExactlyItsAttemptsOutOfThePlansDiff(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		w := newWorld()
		given := func(format string, args ...any) {
			if err := w.given(fmt.Sprintf(format, args...)); err != nil {
				t.Fatal(err)
			}
		}
		given("tracking")
		given(`manual "1. One\n2. Two\n3. Three"`)
		files := map[int][]string{}
		for range 25 {
			last, ran := w.state.LastRan()
			step, open := w.state.Plan.Current()
			switch move := rapid.IntRange(0, 3).Draw(t, "move"); {
			case ran && move == 0:
				given("owner undoes %d", last.Number)
				given(`agent tells-undo {"status":"done"}`)
				delete(files, last.Number)
			case ran && move == 1 && w.state.Redo == nil:
				given(`owner redoes %d {"feedback":"Again"}`, last.Number)
				given("agent calls next_step n%d {}", w.state.Seq)
				step = last
				fallthrough
			case open:
				if _, running := w.state.Plan.Running(); !running {
					given("running %d", step.Number)
				}
				path := fmt.Sprint("file-", w.state.Seq)
				given("agent changes %s %d %s", step.ID, step.Attempt+1, path)
				given(`agent calls finish_step f%d {"step":%d,"status":%q}`, w.state.Seq, step.Number, rapid.SampledFrom([]string{"completed", "failed"}).Draw(t, "status"))
				files[step.Number] = append(files[step.Number], path)
			}
			var listed []string
			for _, file := range w.history.Diffs[planmode.DiffKey(1, "", 0)].Files {
				listed = append(listed, file.Path)
			}
			if want := slices.Sorted(slices.Values(slices.Concat(slices.Collect(maps.Values(files))...))); !slices.Equal(listed, want) {
				t.Fatalf("the plan's diff lists %v, want %v", listed, want)
			}
		}
	})
}

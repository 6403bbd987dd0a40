//go:build unix

package workspace_test

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"planroom/internal/agent/workspace"
)

// pastStep is a step that has not been undone, and the workspace on each side of it.
type pastStep struct {
	undo          workspace.Undo
	before, after files
}

// paths returns those that the step changed.
func (s pastStep) paths() (changed []string) {
	either := maps.Clone(s.before)
	maps.Copy(either, s.after)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(name string) bool { return s.before[name] == s.after[name] })
}

func isFolder(described string) bool { return strings.HasPrefix(described, "d") }

// Steps, a person's edits and undos follow each other at random.
func TestPromiseUndoDestroysNothingThatTheStepDidNotMake(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	var done, doneOverEdits, refused int
	rapid.Check(t, func(t *rapid.T) {
		base, err := os.MkdirTemp(parent, "")
		must(t, err)
		top := deskIn(t, base, nil)
		e := editor{t, top}
		e.setUp()
		var steps []pastStep
		for range 10 {
			switch move := pick(t, "step", "step", "edit", "undo", "undo"); {
			case move == "edit":
				e.edit(pick(t, 1, 3))
			case move == "step" || len(steps) == 0:
				before := e.exact()
				undo := e.step(func() { e.edit(pick(t, 1, 3, 6)) })
				steps = append(steps, pastStep{undo, before, e.exact()})
			default:
				last, repositories := steps[len(steps)-1], top.gitFolders()
				edited := !maps.Equal(e.exact(), last.after)
				if !checkUndo(e.desk, last) {
					refused++
					continue
				}
				same(t, repositories, top.gitFolders())
				if steps, done = steps[:len(steps)-1], done+1; edited {
					doneOverEdits++
				}
			}
		}
	})
	t.Logf("%d undos were done, %d of them after a person's edits, and %d were refused", done, doneOverEdits, refused)
	if min(done-doneOverEdits, doneOverEdits, refused) < 5 {
		t.Error("that is too few to show anything")
	}
}

// checkUndo tries one, and reports whether it was done.
func checkUndo(d desk, step pastStep) bool {
	t, found := d.t, d.exact()
	replaced, refusal := d.tryUndo(step.undo)
	left := d.exact()
	if refusal != nil {
		same(t, found, left)
		// A refusal needs a cause: a person's change at, above or below one of the step's paths.
		touched := pastStep{before: step.after, after: found}.paths()
		if refusal.Partial || !slices.ContainsFunc(step.paths(), func(name string) bool {
			return slices.ContainsFunc(touched, func(other string) bool {
				return strings.HasPrefix(other+"/", name+"/") || strings.HasPrefix(name+"/", other+"/")
			})
		}) {
			t.Fatalf("it was refused with %+v, after changes to %q", refusal, touched)
		}
		return false
	}

	want, kept := maps.Clone(found), files{}
	if replaced != "" {
		kept = desk{t: t, dir: replaced}.exact()
	}
	for _, name := range slices.Backward(step.paths()) {
		was, existed := step.before[name]
		now := found[name]
		if isFile := func(s string) bool { return s != "" && !isFolder(s) }; now != step.after[name] && (isFile(now) || isFile(was) || isFile(step.after[name])) {
			t.Fatalf("%q was replaced although a person had changed it", name)
		} else if isFile(now) && contentOf(now) != contentOf(was) && contentOf(kept[name]) != contentOf(now) {
			t.Fatalf("%q held %q, and %q was kept", name, now, kept[name])
		}
		holds := slices.ContainsFunc(slices.Collect(maps.Keys(want)), func(other string) bool { return strings.HasPrefix(other, name+"/") })
		if existed {
			want[name] = was
		} else if !holds {
			delete(want, name)
		}
	}
	same(t, want, left)
	return true
}

// contentOf drops the mode from what [desk.exact] says of a file.
func contentOf(described string) string {
	if strings.HasPrefix(described, "-") {
		return described[len("-rwxrwxrwx"):]
	}
	return described
}

package views

import (
	"maps"
	"slices"

	"planroom/internal/diffhtml"
	"planroom/planmode"
)

// maxLineForms bounds the forms that an address can ask for.
const maxLineForms = 50

// lineThreads returns the plan's threads on lines, by path.
func (v *Files) lineThreads() map[string][]Thread {
	threads := map[string][]Thread{}
	if !v.latest() {
		return threads
	}
	for _, c := range v.State.Plan.Comments {
		if c.OnLine() {
			t := newThread(v.State.Plan, c)
			t.Beside = v
			threads[c.Anchor.Diff.Path] = append(threads[c.Anchor.Diff.Path], t)
		}
	}
	return threads
}

// owns reports whether a comment was made on this diff. Only then can its line be known to have gone.
func (v *Files) owns(c planmode.Comment) bool {
	return c.Anchor.Diff.StepID == v.StepID && !v.partial()
}

// lists reports whether a comment is shown even without its line. The whole plan's diff lists them all.
func (v *Files) lists(c planmode.Comment) bool { return v.StepID == "" || v.owns(c) }

// discuss puts a file's threads and open forms in their places. A thread begun on
// another diff goes under a line too, if that has the same number and text here.
func (v *Files) discuss(s *fileSection, threads []Thread) {
	s.Under, s.Forms = map[int][]Thread{}, map[int]string{}
	forms := v.Forms[:min(len(v.Forms), maxLineForms)]
	places := placesOf(s.FileChange, threads)
	for _, t := range threads {
		at, found := places[t.ID]
		t.Placed, t.Anchor.Outdated = found && s.shows(at), !found && v.owns(t.Comment)
		if t.Placed {
			s.Under[at] = append(s.Under[at], t)
		} else if found || v.lists(t.Comment) {
			s.Above = append(s.Above, t)
		}
	}
	for _, hunk := range s.Part.Hunks {
		for _, row := range hunk.Rows {
			// Two edits can have the same line, and only one of them gets its form.
			if key := lineKey(locate(s.Path, row.Line)); slices.Contains(forms, key) {
				s.Forms[row.Index] = key
				forms = slices.DeleteFunc(slices.Clone(forms), func(other string) bool { return other == key })
			}
		}
	}
}

func (s fileSection) shows(line int) bool { return line >= s.Part.From && line < s.Part.To }

// placesOf returns the index of each thread's line in a file, by the thread's id.
// Where several edits have the line, the last has the thread.
func placesOf(file planmode.FileChange, threads []Thread) map[string]int {
	places, at := map[string]int{}, 0
	for line := range diffhtml.Lines(file) {
		for _, t := range threads {
			if !t.Anchor.Diff.Is(line) {
				continue
			}
			if _, quote := locate(file.Path, line); quote == t.About {
				places[t.ID] = at
			}
		}
		at++
	}
	return places
}

// looseThreads returns those to list, oldest first, of the threads whose files are on another page or have gone.
func (v *Files) looseThreads(byPath map[string][]Thread) (loose []Thread) {
	if len(byPath) == 0 {
		return nil
	}
	places := map[string]int{}
	for _, file := range v.Diff.Files {
		if threads := byPath[file.Path]; threads != nil {
			maps.Copy(places, placesOf(file, threads))
		}
	}
	for _, c := range v.State.Plan.Comments {
		for _, t := range byPath[c.Anchor.Diff.Path] {
			if _, found := places[t.ID]; t.ID == c.ID && v.lists(c) {
				t.Anchor.Outdated = !found && v.owns(c)
				loose = append(loose, t)
			}
		}
	}
	return loose
}

// closed says why the reader cannot comment on a line. It is empty if they can.
func (v *Files) closed() string {
	switch {
	case !v.latest() || !v.State.Discussable():
		return "This plan has ended, so it takes no more comments: they would reach nobody."
	case v.State.Archived:
		return "This session is archived, so it takes no comments."
	case !v.canCommentOnLines():
		return "Commenting takes the role of " + string(v.State.CommentRole()) + "."
	case v.undone(v.Attempt):
		return "What was undone takes no comments."
	case v.partial():
		return "To comment on a line, choose all attempts."
	}
	return ""
}

// lineCommentHint says what will become of a comment on a line.
func (v *Files) lineCommentHint() string {
	plan := v.State.Plan
	_, running := plan.Running()
	switch {
	case v.runbook():
		return "Runbook reads no comments, so only people will see this."
	case plan.Status == planmode.PlanCompleted:
		return "The plan is done. The agent gets this, with its file and line, only with Fix this first."
	case plan.Status != planmode.PlanRunning:
		return "The agent gets this, with its file and line, when the next revision is approved or sent back."
	case running && !slices.ContainsFunc(plan.Steps, func(s planmode.Step) bool { return s.Status == planmode.StepPending }):
		if v.State.Can(planmode.CanRedo) {
			return "The last step is running. Once it has ended, the agent gets this with Fix this first, or after a failure with Retry or Revise remaining plan."
		}
		return "The last step is running. The agent gets this only if that fails, with Retry or Revise remaining plan."
	case v.State.Can(planmode.CanRedo):
		return "The agent gets this, with its file and line, when the next step or a Retry starts, or with Fix this first or Revise remaining plan."
	}
	return "The agent gets this, with its file and line, when the next step or a Retry starts, or with Revise remaining plan."
}

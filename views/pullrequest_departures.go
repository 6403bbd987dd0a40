package views

import (
	"fmt"
	"slices"

	"planroom/internal/wire"
	"planroom/planmode"
)

// departures are the ways in which the run was not what was approved, and in which that is not known.
func (v Record) departures() []lines {
	lists := []lines{v.unplannedLines(), v.decisionLines(), v.doubtLines()}
	if len(slices.Concat(lists...)) == 0 {
		return []lines{{"None."}}
	}
	return lists
}

func (v Record) unplannedLines() (list lines) {
	switch {
	case len(v.Files) == 0:
	case v.Diff != nil && v.Diff.Unplanned > 0:
		list.add("- %s changed that the plan does not name:", amount(v.Diff.Unplanned, "file"))
	case !slices.ContainsFunc(v.Files, func(f planmode.ChangedFile) bool { return f.Named != "" }):
		list.add("- The plan names no file, so none could be marked as departing from it.")
	}
	for _, file := range v.Files {
		if file.Named != planmode.NotNamed {
			continue
		}
		status := string(file.Status)
		if file.OldPath != "" {
			status += " from " + githubCode(file.OldPath)
		}
		list.add("  - %s (%s)", githubCode(file.Path), status)
	}
	return list
}

// decisionLines are what people chose to do about steps, in order. An undo that changed no file is left out.
func (v Record) decisionLines() (list lines) {
	for _, e := range v.Timeline {
		if e.Step == 0 {
			continue
		}
		step, by := fmt.Sprintf("Step %d", e.Step), githubText(signature(e.By))
		if e.Revision != v.last().Revision {
			step += fmt.Sprintf(" of revision %d", e.Revision)
		}
		step += " (" + githubTitle(e.Subject) + ")"
		switch {
		case e.Deed == wire.Deed(planmode.ActionSkip):
			list.add("- %s was **skipped** by %s.", step, by)
		case e.Deed == wire.Deed(planmode.ActionAccept):
			list.add("- %s failed, and was **accepted** by %s.", step, by)
		case e.Deed == wire.AskedRedo && e.Note == "":
			list.add("- %s was **sent back** for another attempt by %s.", step, by)
		case e.Deed == wire.AskedRedo:
			list.add("- %s was **sent back** for another attempt by %s: “%s”", step, by, githubText(e.Note))
		case e.Undo == nil:
		case e.Undo.Status == planmode.UndoDone:
			list.add("- %s was **undone** by %s.", step, by)
		case e.Undo.Partial:
			list.add("- %s was **only partly undone** when %s asked, so the files may differ from what is counted here.", step, by)
		case e.Undo.Waits():
			list.add("- %s may be **about to be undone**: %s has asked, and no outcome has been reported.", step, by)
		}
	}
	return list
}

// doubtLines begin with what concerns the whole run, so that no number of steps can crowd that out.
func (v Record) doubtLines() (list lines) {
	if outside := len(v.Outside) + v.OutsideOmitted; outside > 0 {
		list.add("- %s changed **outside any step**. Those changes are not counted here.", amount(outside, "file"))
	}
	if v.Overlapped {
		list.add("- Another session ran a step in the same folder meanwhile, so some of the changes may be its work.")
	}
	if v.Late {
		list.add("- A diff was taken only when the agent came back, so it may hold later edits.")
	}
	for _, s := range v.Steps {
		step := fmt.Sprintf("Step %d (%s)", s.Number, githubTitle(s.Title))
		if s.RanIn != "" {
			list.add("- %s ran in **an earlier session**, so its changes and its check are not counted here.", step)
			if s.AcceptedBy.ID != "" {
				list.add("  - It failed there, and was **accepted** by %s.", githubText(signature(s.AcceptedBy)))
			}
		}
		if !slices.ContainsFunc(s.Attempts, func(a wire.Attempt) bool { return !wasUndone(a) }) {
			continue
		}
		if s.Dropped {
			step = fmt.Sprintf("An earlier step (%s)", githubTitle(s.Title))
			list.add("- %s ran, and was then **dropped** from the plan without being undone.", step)
		}
		switch {
		case s.Diff == nil:
			list.add("- %s was **not tracked**: %s.", step, githubText(s.WhyUntracked()))
		case s.Untracked != "":
			list.add("- %s was **not all tracked**: %s.", step, githubText(s.Untracked))
		}
	}
	return list
}

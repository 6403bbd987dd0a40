package views_test

import (
	"strings"
	"testing"

	"planroom/planmode"
	"planroom/views"
)

func TestTheEndingSaysWhatThereIsToTakeAway(t *testing.T) {
	secret := planmode.FileChange{
		ChangedFile: planmode.ChangedFile{Path: ".env", Status: planmode.FileAdded, Withheld: planmode.WithheldSecret},
		Edits:       []planmode.Edit{{To: planmode.Version{Mode: planmode.ModeFile}}},
	}
	onMain := planmode.Workspace{Folder: "/shop", Branch: "main", Commit: "1a2b3c4d5e"}
	own := planmode.Workspace{Folder: "/own", Branch: "planroom/time-out", Commit: "1a2b3c4d5e", Worktree: true}
	for name, c := range map[string]struct {
		in         planmode.Workspace
		report     planmode.ReportEvidence
		files      []string
		cancelled  bool
		says, omit []string
	}{
		"in a checkout": {
			in: onMain, report: checked(planmode.CheckPassed), files: []string{"a", "b", "c", "d", "e", "f", "g", "options.go"},
			says: []string{"And 2 more files", "Uncommitted, on main at 1a2b3c4.", "Pull-request text", "Download patch"}, omit: []string{"options.go", "lacks"},
		},
		"in a worktree": {
			in: own, files: []string{"options.go"},
			says: []string{"No check ran", "committed on planroom/time-out at 1a2b3c4. Planroom does not push."}, omit: []string{"ncommitted"},
		},
		"cancelled in a worktree's first step": {
			in: own, files: []string{"options.go"}, cancelled: true,
			says: []string{"Cancelled.", "Uncommitted, on planroom/time-out", "Download patch"}, omit: []string{"are committed"},
		},
		"in a worktree whose commit failed": {
			in: planmode.Workspace{Folder: "/shop", Worktree: true, Uncommitted: true}, files: []string{"a"},
			says: []string{"The last commit could not be made."}, omit: []string{"are committed"},
		},
		"with a person's edit in between": {
			in: onMain, report: planmode.ReportEvidence{Outside: []planmode.ChangedFile{{Path: "a", Status: planmode.FileModified}}}, files: []string{"a"},
			says: []string{"the patch may not apply"},
		},
		"outside a repository": {in: everything().Workspace, files: []string{"a"}, says: []string{"The changes are in /shop."}, omit: []string{"Uncommitted", "are committed"}},
		"with a secret": {
			in: onMain, report: planmode.ReportEvidence{Files: []planmode.FileChange{secret}}, files: []string{"a"},
			says: []string{"Download patch", "The patch lacks 1 withheld file."},
		},
		"with only a secret": {
			in: onMain, report: planmode.ReportEvidence{Files: []planmode.FileChange{secret}}, says: []string{"There is no patch"}, omit: []string{"Download"},
		},
		"not tracked": {
			in: onMain, report: planmode.ReportEvidence{Doubts: planmode.Doubts{Untracked: "git is not installed"}},
			says: []string{"not tracked: git is not installed.", "Pull-request text"}, omit: []string{"Download", "no files"},
		},
		"with no change": {in: onMain, says: []string{"changed no files"}, omit: []string{"Download", "Pull-request", "Uncommitted", "are committed"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStory(t, planmode.Create{})
			s.runTracked(namingPlan)
			s.do(planmode.Agent, planmode.Declare{Workspace: c.in})
			s.report(c.report, c.files...)
			if c.cancelled {
				s.do(planmode.Person, planmode.Cancel{})
			} else {
				s.finish(1, "completed", "")
			}
			view := s.view(planmode.Viewer)
			view.Outcome = new(s.past.Diffs[planmode.DiffKey(1, "", 0)])
			page := parse(t, views.Regions(view))
			card, bar := byID(t, page, "ending"), byID(t, page, "ending-actions")
			bar.Parent.RemoveChild(bar)
			card.AppendChild(bar)
			wantWords(t, card, c.says...)
			for _, unwanted := range c.omit {
				if strings.Contains(words(card), unwanted) {
					t.Errorf("%q in %q", unwanted, words(card))
				}
			}
		})
	}
}

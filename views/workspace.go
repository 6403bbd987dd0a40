package views

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"planroom/planmode"
)

// checkout says what is checked out, as in "main at 1a2b3c4". It is empty outside a repository.
func checkout(w planmode.Workspace) string {
	if w.Branch == "" || w.Commit == "" {
		return fmt.Sprintf("%s%.7s", w.Branch, w.Commit)
	}
	return fmt.Sprintf("%s at %.7s", w.Branch, w.Commit)
}

// placeOf puts a folder with what is checked out in it.
func placeOf(folder string, w planmode.Workspace) string {
	if on := checkout(w); on != "" {
		return folder + ", on " + on
	}
	return folder
}

// shortPlace is what a header has room for. A worktree's folder is named after its session, which tells nobody anything.
func shortPlace(w planmode.Workspace) string {
	name := path.Base(w.Folder)
	if w.Worktree && w.Repository != "" {
		name = strings.TrimSuffix(path.Base(w.Repository), ".git")
	}
	if on := cmp.Or(w.Branch, checkout(w)); on != "" {
		return Clip(name, 40) + " @ " + on
	}
	return Clip(name, 40)
}

// moveWords follow an agent's name, and say only what is new about its workspace, if anything.
func moveWords(from, to planmode.Workspace) string {
	switch {
	case to.Folder == from.Folder && checkout(to) == checkout(from):
		return ""
	case to.Worktree && to.Folder == from.Folder && to.Branch == from.Branch:
		return fmt.Sprintf("committed %.7s", to.Commit)
	case to.Folder == from.Folder && checkout(to) != "":
		return "is now on " + checkout(to)
	case to.Worktree:
		return "is working in a worktree of its own, on " + checkout(to)
	}
	return "is working in " + placeOf(to.Folder, to)
}

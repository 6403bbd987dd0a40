package views

import (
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

// shortPlace is what a phone has room for.
func shortPlace(w planmode.Workspace) string { return placeOf(Clip(path.Base(w.Folder), 40), w) }

// addresses are the whole folder, and the repository if there is one.
func addresses(w planmode.Workspace) string {
	return strings.TrimSuffix(w.Folder+" · "+w.Repository, " · ")
}

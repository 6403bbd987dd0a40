package step

import "planroom/internal/wire"

// Edits returns what a tool request may give as its edits, if the tool changes only
// these files. It is nil unless an allowance of edits may cover every one of them.
func (t *Tracker) Edits(state wire.Session, paths []string) []string {
	if state.Workspace.Folder == "" { // the server is of a release that would refuse the field
		return nil
	}
	return t.Store.Direct(t.Site().Folder, paths)
}

package wire

import "planroom/planmode"

// Diff is the reply to GET /sessions/{id}/diff. With Untracked set, Files is
// not the whole truth, and an empty list does not mean that nothing changed.
type Diff struct {
	Files   []planmode.ChangedFile `json:"files"`
	Outside []planmode.ChangedFile `json:"outside,omitempty"`
	planmode.Doubts
}

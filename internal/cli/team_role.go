package cli

import (
	"cmp"
	"errors"

	"planroom/planmode"
)

// teamRole is the value of --team-role. It stops short of editor, which runs code
// on a person's machine and so is only theirs to give.
type teamRole planmode.Role

func (r *teamRole) String() string { return cmp.Or(string(*r), "none") }
func (r *teamRole) Type() string   { return "role" }

func (r *teamRole) Set(text string) error {
	switch planmode.Role(text) {
	case "none":
		*r = ""
	case planmode.Viewer, planmode.Approver:
		*r = teamRole(text)
	default:
		return errors.New("use none, viewer or approver; only a session's owner can give a higher role")
	}
	return nil
}

package planmode

import "cmp"

// Rename gives a session another title. It does nothing if that is unchanged.
type Rename struct {
	Title string `json:"title"`
}

// SessionRenamed replaces the session's title.
type SessionRenamed struct {
	Title string `json:"title"`
	// Previous is empty if the session had no title.
	Previous string `json:"previous,omitempty"`
}

// Needs implements [Command].
func (Rename) Needs() Needs { return Needs{} }

func (c Rename) decide(d *decision) error {
	if err := cmp.Or(d.asPerson(Owner, "rename a session"), required("title", c.Title, MaxTitle)); err != nil {
		return err
	}
	if title := oneLine(c.Title); title != d.State.Title {
		d.activity(EventSessionRenamed, "", SessionRenamed{Title: title, Previous: d.State.Title})
	}
	return nil
}

func (f *fold) renamed(p SessionRenamed) error {
	f.Title = p.Title
	return nil
}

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
	title := oneLine(c.Title)
	if err := cmp.Or(d.asPerson(Owner, "rename a session"), required("title", c.Title, MaxTitle), checkName("title", title)); err != nil {
		return err
	}
	if title != d.State.Title {
		d.activity(EventSessionRenamed, "", SessionRenamed{Title: title, Previous: d.State.Title})
	}
	return nil
}

// plainTitle returns a title as one line, without the characters that a [Rename] would be refused for.
// It is for a title that may have been taken from a plan, where nobody is at hand to correct a refusal.
func plainTitle(title string) string { return oneLine(PlainName(oneLine(title))) }

func (f *fold) renamed(p SessionRenamed) error {
	f.Title = p.Title
	return nil
}

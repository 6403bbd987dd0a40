package planmode

import (
	"cmp"
	"iter"
	"strings"
)

// Diff is what one attempt, one step or one plan did to the workspace. It is
// kept in the [History]: events and the state carry only its [Counts].
type Diff struct {
	Files []FileChange `json:"files,omitempty"`
	// Outside changed while no step ran. It may be a person's private work, so it has no edits.
	Outside []FileChange `json:"outside,omitempty"`
	// Attempts counts those that were reported, and Tracked those of them whose changes are in Files.
	Attempts int `json:"attempts,omitempty"`
	Tracked  int `json:"tracked,omitempty"`
	// Undone are the runs that have been taken out of Files again.
	Undone []Run `json:"undone,omitempty"`
	Doubts
}

// Doubts are the reasons for which a diff may not be the whole truth.
type Doubts struct {
	// Untracked says why some or all of the changes are not known. It is a clause, such as "git is not installed".
	Untracked string `json:"untracked,omitempty"`
	// Overlapped means that another session ran a step in the same folder meanwhile.
	Overlapped bool `json:"overlapped,omitempty"`
	// Late means that the agent had died, and the diff was taken on its return. It may hold later edits.
	Late bool `json:"late,omitempty"`
}

// With returns the doubts about two diffs together.
func (d Doubts) With(later Doubts) Doubts {
	return Doubts{Untracked: cmp.Or(d.Untracked, later.Untracked), Overlapped: d.Overlapped || later.Overlapped, Late: d.Late || later.Late}
}

// Counts sum up a diff. Unplanned counts the files that the plan does not name.
type Counts struct {
	Files     int `json:"files"`
	Additions int `json:"additions"`
	Deletions int `json:"deletions"`
	Unplanned int `json:"unplanned"`
}

// Counts returns nil if no attempt was tracked, which is not the same as no changes.
func (d Diff) Counts() *Counts {
	if d.Tracked == 0 {
		return nil
	}
	c := Counts{Files: len(d.Files)}
	for _, f := range d.Files {
		c.Additions, c.Deletions = c.Additions+f.Additions, c.Deletions+f.Deletions
		if f.Named == NotNamed {
			c.Unplanned++
		}
	}
	return &c
}

// FileStatus says what became of a file.
type FileStatus string

// The statuses of a file. A change of mode or of type is FileModified.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// Naming says where a plan names a changed file. It is empty if the plan names no file at all.
type Naming string

// Where a file is named.
const (
	NamedByStep Naming = "step"
	NamedByPlan Naming = "plan"
	NotNamed    Naming = "no"
)

// Withheld says why a file's content is not in a diff.
type Withheld string

// The reasons for withholding. Text that is not UTF-8 counts as binary.
const (
	WithheldBinary Withheld = "binary"
	WithheldSize   Withheld = "size"
	WithheldSecret Withheld = "secret"
	// WithheldUnreadable is for a FIFO, a file that cannot be read, or earlier bytes that could not be recovered.
	WithheldUnreadable Withheld = "unreadable"
	// WithheldLate is for a file that was written after its attempt had stopped, and before the diff was taken.
	WithheldLate Withheld = "late"
)

// ChangedFile is one line of a diff's list of files.
type ChangedFile struct {
	// Path is relative to the workspace, with slashes. One that is not UTF-8, or
	// that begins with a double quote, is quoted as git quotes it.
	Path   string     `json:"path"`
	Status FileStatus `json:"status"`
	// OldPath is set only for a renamed file.
	OldPath   string   `json:"old_path,omitempty"`
	Additions int      `json:"additions"`
	Deletions int      `json:"deletions"`
	Named     Naming   `json:"named,omitempty"`
	Withheld  Withheld `json:"withheld,omitempty"`
}

// FileChange is a changed file, and how it changed.
type FileChange struct {
	ChangedFile
	// Edits apply in order, and there is usually one. A file that became a link, or
	// the reverse, is deleted by one and made by the next. A file that also changed
	// outside any step, between two attempts, has one from before and one from after.
	Edits []Edit `json:"edits,omitempty"`
	// Namesake says that another file in the workspace has the same base name,
	// which alone therefore does not name this one.
	Namesake bool `json:"namesake,omitempty"`
}

// Listing returns the changes without how they were made. It is never nil.
func Listing(changes []FileChange) []ChangedFile {
	files := make([]ChangedFile, len(changes))
	for i, change := range changes {
		files[i] = change.ChangedFile
	}
	return files
}

// Withhold returns the change without its content. One that is withheld already keeps its reason.
func (f FileChange) Withhold(why Withheld) FileChange {
	if f.Withheld == "" && len(f.Edits) > 0 {
		f.Withheld, f.Edits = why, []Edit{{From: f.Edits[0].From, To: f.Edits[len(f.Edits)-1].To}}
	}
	return f
}

// Edit takes a file from one version to another.
type Edit struct {
	From Version `json:"from,omitzero"`
	To   Version `json:"to,omitzero"`
	// Hunks are in order, with three lines of context. A withheld file has none.
	Hunks []Hunk `json:"hunks,omitempty"`
}

// Version is a file at one moment. It is zero if the file did not exist.
type Version struct {
	Mode FileMode `json:"mode"`
	// ID is the same for the same content. A secret has none, since a hash lets guesses be checked.
	ID string `json:"id,omitempty"`
}

// FileMode is a file's mode, as git spells it.
type FileMode string

// The modes. A link's content is its target.
const (
	ModeFile       FileMode = "100644"
	ModeExecutable FileMode = "100755"
	ModeLink       FileMode = "120000"
)

// Hunk is a run of changed lines, with their context.
type Hunk struct {
	// Old and New number the hunk's first line on each side, from 1. On a side
	// where the hunk has no line, that is the number which one would have had.
	Old int `json:"old"`
	New int `json:"new"`
	// Lines each begin with ' ', '-' or '+', and end with a line feed unless they end a file that has none.
	Lines []string `json:"lines"`
}

// Line is one line of a hunk. Old is zero if it was added, and New if it was deleted.
type Line struct {
	Old, New int
	// Text has the line's ending, and not its sign.
	Text string
}

// All yields the hunk's lines with their numbers.
func (h Hunk) All() iter.Seq[Line] {
	return func(yield func(Line) bool) {
		before, after := h.Old, h.New
		for _, signed := range h.Lines {
			line := Line{Text: signed[1:]}
			if !strings.HasPrefix(signed, "+") {
				line.Old, before = before, before+1
			}
			if !strings.HasPrefix(signed, "-") {
				line.New, after = after, after+1
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Combiner returns the changes of earlier and later together, in order of path,
// as if they had been made at once. It changes neither argument.
type Combiner func(earlier, later []FileChange) []FileChange

// Namer says, for each of files, where a plan's text names it. step is the title
// and body of the step that changed them. It returns nil if the plan names no file.
type Namer func(plan, step string, files []FileChange) []Naming

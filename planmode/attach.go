package planmode

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// Attachment is a file that a revision names, as it was when the revision was submitted.
type Attachment struct {
	// Path is relative to the workspace, and spelt as [ListedPath] does.
	Path string `json:"path"`
	// Names are the other ways in which the plan may spell it, such as a base name that no other file has.
	// Only the runner can tell, since it sees the files that are not attached.
	Names []string `json:"names,omitempty"`
	// ID is the key of its text in the [History]. Revisions share the text of a file that has not changed.
	ID string `json:"id"`
}

// SourceFile is an [Attachment] as a runner sends it.
type SourceFile struct {
	Path  string   `json:"path"`
	Names []string `json:"names,omitempty"`
	Text  string   `json:"text"`
}

// AttachFiles comes just before exit_plan_mode, so that a revision has its files from the
// moment that anyone can read it. It is not among that call's arguments because a released
// server would refuse the whole call. Sending it again replaces the files.
type AttachFiles struct {
	// PlanSHA256 is the [TextSum] of the plan. A revision with any other text does not get the files.
	PlanSHA256 string       `json:"plan_sha256"`
	Files      []SourceFile `json:"files"`
}

// FilesAttached lists the files that wait for the agent's next revision.
type FilesAttached struct {
	PlanSHA256 string       `json:"plan_sha256"`
	Files      []Attachment `json:"files"`
}

// Keeper returns those of a revision's files that an edited text still names, or nil.
type Keeper func(plan string, files []Attachment) []Attachment

// TextSum returns the SHA-256 of a plan's text, as its [Fact] has it.
func TextSum(plan string) string { return sum([]byte(plan)) }

// RevisionKey names a revision's attachments in the [History].
func RevisionKey(plan, revision int) string { return fmt.Sprintf("%d/%d", plan, revision) }

// NameBytes is what the file counts against [MaxAttachedNames].
func (f SourceFile) NameBytes() int {
	n := len(f.Path)
	for _, name := range f.Names {
		n += len(name)
	}
	return n
}

// Check says why a file cannot be attached, whichever others go with it.
func (f SourceFile) Check() error {
	switch {
	case !insideWorkspace(RawPath(f.Path)):
		return invalid("A path must be relative to the workspace, lead nowhere else, and have at most %d bytes.", MaxPath)
	case len(f.Names) > MaxAttachmentNames:
		return invalid("names has %d entries. Give at most %d.", len(f.Names), MaxAttachmentNames)
	case len(f.Text) > MaxAttachedFile, strings.Count(strings.TrimSuffix(f.Text, "\n"), "\n") >= MaxAttachedLines:
		return invalid("Its text has more than %d KiB or %d lines. Leave it out.", MaxAttachedFile>>10, MaxAttachedLines)
	case strings.Contains(f.Text, "\x00"):
		return invalid("Its text is binary. Leave it out.")
	}
	return nil
}

// Needs implements [Command].
func (AttachFiles) Needs() Needs { return Needs{} }

func (c AttachFiles) decide(d *decision) error {
	if err := cmp.Or(d.asAgent("attach files"), c.check()); err != nil {
		return err
	}
	if !d.State.PlanMode {
		return wrongState("Plan Mode is off. Files go with a plan that is about to be submitted.")
	}
	attached := FilesAttached{PlanSHA256: c.PlanSHA256}
	for _, f := range c.Files {
		attached.Files = append(attached.Files, Attachment{Path: f.Path, Names: f.Names, ID: shortSum([]byte(f.Text))})
	}
	if d.digest(attached) == d.digest(d.State.Attached) {
		return nil
	}
	for i, f := range c.Files {
		d.Added.Sources[attached.Files[i].ID] = f.Text
	}
	d.activity(EventFilesAttached, "", attached)
	return nil
}

var sha256Form = regexp.MustCompile(`^[0-9a-f]{64}$`)

func checkPlanSum(sum string) error {
	if !sha256Form.MatchString(sum) {
		return invalid("plan_sha256 must be the SHA-256 of the plan's text, in lower-case hexadecimal.")
	}
	return nil
}

func (c AttachFiles) check() error {
	if err := checkPlanSum(c.PlanSHA256); err != nil {
		return err
	}
	if len(c.Files) == 0 || len(c.Files) > MaxAttachments {
		return invalid("files has %d entries. Give from 1 to %d.", len(c.Files), MaxAttachments)
	}
	listed, names := map[string]bool{}, 0
	for i, f := range c.Files {
		if err := f.Check(); err != nil {
			return invalid("files[%d]: %v", i, err)
		}
		if listed[f.Path] {
			return invalid("files[%d]: its path is listed twice.", i)
		}
		listed[f.Path], names = true, names+f.NameBytes()
	}
	if names > MaxAttachedNames {
		return invalid("The paths and names hold more than %d KiB together. Attach fewer files.", MaxAttachedNames>>10)
	}
	return nil
}

// attachedTo returns the files that wait for a revision with the given text.
func (s State) attachedTo(plan string) []Attachment {
	if s.Attached.PlanSHA256 != TextSum(plan) {
		return nil
	}
	return s.Attached.Files
}

// keptFiles returns the files of a person's edit, which has no runner to read them again.
func (d *decision) keptFiles(edited string) []Attachment {
	if len(d.State.Plan.Files) == 0 {
		return nil
	}
	return d.in.Keep(edited, d.State.Plan.Files)
}

func (f *fold) filesAttached(p FilesAttached) error {
	f.Attached = p
	return nil
}

// attach gives its files to the revision that the event has just made.
func (f *fold) attach(files []Attachment) {
	if f.Plan.Files = files; len(files) > 0 {
		f.added.Attachments[RevisionKey(f.Plan.Number, f.Plan.Revision)] = files
	}
	if f.event.Actor.Kind == Agent {
		f.Attached = FilesAttached{}
	}
}

package planmode

import (
	"cmp"
	"slices"
	"strings"
)

// maxLine bounds the numbers and the counts of lines, so that no sum overflows.
const maxLine = 1_000_000_000

// check refuses a report that could not be shown, or written as a patch, as what it claims to be.
func (c ReportEvidence) check() error {
	if err := cmp.Or(identifier("id", c.ID), optional("untracked", c.Untracked, MaxReason), c.Check.check()); err != nil {
		return err
	}
	switch {
	case c.PlanNumber < 1:
		return invalid("plan_number is required, from 1.")
	case c.StepID == "" && (c.Attempt != 0 || c.Files != nil || c.Check != nil || c.Doubts != Doubts{}):
		return invalid("Without step_id, a report has only outside. Name the step, or remove the other fields.")
	case c.StepID != "" && (c.Attempt < 1 || len(c.StepID) > MaxID):
		return invalid("step_id and attempt must be those of a step that next_step handed over.")
	case max(len(c.Files), len(c.Outside)) > MaxAttemptFiles:
		return invalid("A report lists at most %d files. For more, give the reason as untracked.", MaxAttemptFiles)
	}
	listed := map[string]bool{}
	for i, file := range c.Files {
		if err := file.check(); err != nil {
			return invalid("files[%d]: %v", i, err)
		}
		if listed[file.Path] {
			return invalid("files[%d]: its path is listed twice.", i)
		}
		listed[file.Path] = true
	}
	for i, file := range c.Outside {
		if err := file.check(); err != nil {
			return invalid("outside[%d]: %v", i, err)
		}
	}
	return nil
}

func (c *Check) check() error {
	switch {
	case c == nil:
		return nil
	case c.Status != CheckPassed && c.Status != CheckFailed, c.Before != "" && c.Before != CheckPassed && c.Before != CheckFailed:
		return invalid(`check.status and check.before must be "passed" or "failed".`)
	}
	// The agent's own check and the approval's are reported as one command.
	return required("check.command", c.Command, 3*MaxCheck)
}

func (f ChangedFile) check() error {
	switch {
	case !insideWorkspace(RawPath(f.Path)), f.OldPath != "" && !insideWorkspace(RawPath(f.OldPath)):
		return invalid("A path must be relative to the workspace, lead nowhere else, and have at most %d bytes.", MaxPath)
	case !slices.Contains([]FileStatus{FileAdded, FileModified, FileDeleted, FileRenamed}, f.Status):
		return invalid("status must be added, modified, deleted or renamed.")
	case (f.Status == FileRenamed) != (f.OldPath != ""):
		return invalid("old_path goes with the status renamed, and with no other.")
	case !slices.Contains([]Withheld{"", WithheldBinary, WithheldSize, WithheldSecret, WithheldUnreadable, WithheldLate}, f.Withheld):
		return invalid("withheld must be binary, size, secret, unreadable or late.")
	case min(f.Additions, f.Deletions) < 0 || max(f.Additions, f.Deletions) > maxLine:
		return invalid("additions and deletions must be counts of lines.")
	}
	return nil
}

func insideWorkspace(path string) bool {
	return len(path) <= MaxPath && !strings.Contains(path, "\x00") &&
		!slices.ContainsFunc(strings.Split(path, "/"), func(name string) bool { return name == "" || name == "." || name == ".." })
}

func (f FileChange) check() error {
	if err := f.ChangedFile.check(); err != nil {
		return err
	}
	if n := len(f.Edits); n > 2 || n == 0 && f.Withheld == "" {
		return invalid("edits must have one entry, or two for a file that changed its type.")
	}
	signs, size := map[byte]int{}, 0
	for _, edit := range f.Edits {
		if !edit.From.valid() || !edit.To.valid() || edit.From.Mode == "" && edit.To.Mode == "" {
			return invalid("An edit needs from or to, each with the mode 100644, 100755 or 120000 and a short id.")
		}
		for _, hunk := range edit.Hunks {
			if !hunk.valid() {
				return invalid(`A hunk needs old and new, from 1, and single lines that begin with " ", "-" or "+".`)
			}
			for _, line := range hunk.Lines {
				signs[line[0]], size = signs[line[0]]+1, size+len(line)
			}
		}
	}
	switch {
	case f.Withheld != "" && size > 0:
		return invalid("A withheld file has no hunks.")
	case size > MaxFilePatch:
		return invalid("Its hunks hold more than %d KiB. Withhold it for its size.", MaxFilePatch>>10)
	case f.Withheld == "" && (signs['+'] != f.Additions || signs['-'] != f.Deletions):
		return invalid("additions and deletions must count the lines of its hunks.")
	}
	return nil
}

func (v Version) valid() bool {
	return v == Version{} || len(v.ID) <= MaxID && slices.Contains([]FileMode{ModeFile, ModeExecutable, ModeLink}, v.Mode)
}

func (h Hunk) valid() bool {
	malformed := func(line string) bool {
		return line == "" || !strings.ContainsAny(line[:1], " -+") || strings.Contains(line[:len(line)-1], "\n")
	}
	return min(h.Old, h.New) >= 1 && max(h.Old, h.New) <= maxLine && len(h.Lines) > 0 && !slices.ContainsFunc(h.Lines, malformed)
}

package views

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/a-h/templ"

	"planroom/internal/diffhtml"
	"planroom/planmode"
)

func fileStatus(status planmode.FileStatus) Status {
	return map[planmode.FileStatus]Status{
		planmode.FileAdded: {"Added", Good}, planmode.FileModified: {"Modified", Quiet},
		planmode.FileDeleted: {"Deleted", Bad}, planmode.FileRenamed: {"Renamed", Attention},
	}[status]
}

// shownPath leaves out the middle of a path that is longer than any that people use.
func shownPath(path string) string {
	const kept = 120
	if runes := []rune(path); len(runes) > 2*kept {
		return string(runes[:kept]) + "…" + string(runes[len(runes)-kept:])
	}
	return path
}

// remarks say what a file's lines do not.
func (s fileSection) remarks() (remarks []string) {
	if len(s.Edits) == 1 {
		remarks = append(remarks, modeWords(s.Edits[0]))
	}
	switch {
	case s.Withheld == planmode.WithheldBinary:
		remarks = append(remarks, "Its content is not shown: it is binary, or not UTF-8.")
	case s.Withheld == planmode.WithheldSize:
		remarks = append(remarks, "Its content is not shown: it is too large.")
	case s.Withheld == planmode.WithheldSecret:
		remarks = append(remarks, "Its content is not shown: it looks like a secret.")
	case s.Withheld == planmode.WithheldLate:
		remarks = append(remarks, "Its content is not shown: it was written after the agent had stopped, and may hold a person's own work.")
	case s.Withheld != "":
		remarks = append(remarks, "Its content is not shown: it could not be read, before the step or after it.")
	case len(s.Edits) > 1:
	case s.Additions+s.Deletions > 0:
	case s.Status == planmode.FileAdded:
		remarks = append(remarks, "The file is empty.")
	case s.Status == planmode.FileDeleted:
		remarks = append(remarks, "The file was empty.")
	default:
		remarks = append(remarks, "Its content is unchanged.")
	}
	if s.Part.CRLF {
		remarks = append(remarks, "These lines end in CRLF.")
	}
	return slices.DeleteFunc(remarks, func(r string) bool { return r == "" })
}

// modeWords is empty for an edit that leaves an ordinary file an ordinary file.
func modeWords(e planmode.Edit) string {
	from, to := e.From.Mode, e.To.Mode
	switch {
	case from != "" && to != "" && from != to:
		return fmt.Sprintf("Its mode changed from %s to %s.", modeName(from), modeName(to))
	case cmp.Or(to, from) == planmode.ModeLink:
		return "It is a symbolic link, and its one line is its target."
	case from == "" && to == planmode.ModeExecutable:
		return "It is executable."
	}
	return ""
}

func modeName(mode planmode.FileMode) string {
	return map[planmode.FileMode]string{
		planmode.ModeFile: "not executable (644)", planmode.ModeExecutable: "executable (755)", planmode.ModeLink: "a symbolic link",
	}[mode]
}

// editWords introduces one of a file's several edits.
func editWords(edits []planmode.Edit, i int) string {
	e, words := edits[i], fmt.Sprintf("Change %d of %d.", i+1, len(edits))
	switch {
	case i > 0 && changesType(edits[i-1], e) && e.To.Mode == planmode.ModeLink:
		return words + " A symbolic link took its place. Its one line is its target."
	case i > 0 && changesType(edits[i-1], e):
		words += " A file took its place."
	case i > 0:
		words += " The file also changed outside any step before this, which is not shown."
	}
	if e.To.Mode == "" && e.From.Mode == planmode.ModeLink {
		return words + " The symbolic link was deleted."
	} else if e.To.Mode == "" {
		return words + " The file was deleted."
	}
	return strings.TrimSpace(words + " " + modeWords(e))
}

func changesType(earlier, later planmode.Edit) bool {
	return earlier.To.Mode == "" && later.From.Mode == "" && (earlier.From.Mode == planmode.ModeLink) != (later.To.Mode == planmode.ModeLink)
}

// editsBefore introduces the edits that begin by the part's hunk i, among them any that has no
// lines. One past the last hunk, it gives those that remain.
func (s fileSection) editsBefore(i int) (words []string) {
	hunks := s.Part.Hunks
	first, last := 0, len(s.Edits)-1
	switch {
	case len(s.Edits) < 2, s.Folded != "", i == len(hunks) && s.Part.To < s.Part.Total:
		return nil
	case i > 0:
		first = hunks[i-1].Edit + 1
	case s.Part.From > 0:
		first = hunks[0].Edit
	}
	if i < len(hunks) {
		last = hunks[i].Edit
	}
	for edit := first; edit <= last; edit++ {
		words = append(words, editWords(s.Edits, edit))
	}
	return words
}

// hunkHeader is git's, for the rows at hand.
func hunkHeader(h diffhtml.Hunk) string {
	var before, after struct{ first, count int }
	for _, row := range h.Rows {
		before.first, after.first = cmp.Or(before.first, row.Old), cmp.Or(after.first, row.New)
		before.count, after.count = before.count+min(row.Old, 1), after.count+min(row.New, 1)
	}
	return fmt.Sprintf("@@ −%d,%d +%d,%d @@", before.first, before.count, after.first, after.count)
}

// digits is how wide the numbers of a part's lines get.
func digits(part diffhtml.Part) int {
	var highest int
	for _, hunk := range part.Hunks {
		for _, row := range hunk.Rows {
			highest = max(highest, row.Old, row.New)
		}
	}
	return len(strconv.Itoa(highest))
}

// lineKind is a line's class, and its name for a screen reader.
func lineKind(line planmode.Line) string {
	switch {
	case line.Old == 0:
		return "added"
	case line.New == 0:
		return "deleted"
	}
	return "context"
}

// lineNumbers gives the attributes from which a line's numbers are drawn, so that no copy has them.
func lineNumbers(line planmode.Line) (attributes templ.OrderedAttributes) {
	if line.Old != 0 {
		attributes = append(attributes, templ.KeyValue[string, any]{Key: "data-old", Value: strconv.Itoa(line.Old)})
	}
	if line.New != 0 {
		attributes = append(attributes, templ.KeyValue[string, any]{Key: "data-new", Value: strconv.Itoa(line.New)})
	}
	return attributes
}

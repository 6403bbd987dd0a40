// Package diffhtml renders the hunks of a changed file, line by line: coloured
// by syntax, with the changed words marked and nothing left invisible.
//
// A file is rendered one part at a time, and a part is bounded in lines and in
// bytes whatever the file holds. static/css/diff.css styles the HTML.
package diffhtml

import (
	"iter"
	"strings"

	"planroom/internal/markdown"
	"planroom/planmode"
)

const (
	// The bounds of a part: its lines, their text, and the HTML made of that.
	maxPartLines = 2_000
	maxPartText  = 256 << 10
	maxPartHTML  = 1 << 20
	// maxLineText is how many bytes of one line are shown.
	maxLineText = 2_000
)

// Part is a stretch of a file's lines.
type Part struct {
	Hunks []Hunk
	// From and To bound it among the Total lines of all the file's hunks, counted from zero.
	From, To, Total int
	// Size is that of its HTML, in bytes.
	Size int
	// CRLF means that each of the file's lines that has an ending has that one. Rows then do not mention it.
	CRLF bool
}

// Hunk is as much of a hunk as lies in a part.
type Hunk struct {
	// Edit is the index of the file's edit that it belongs to.
	Edit int
	Rows []Row
}

// Row is a rendered line.
type Row struct {
	planmode.Line
	// Index is its place among the lines of all the file's hunks.
	Index int
	// HTML is safe to embed, and has no line ending.
	HTML string
	// Notes say what HTML cannot show, as in "no newline at end of file".
	Notes []string
}

// Renderer renders the files of one page, which share its time for colouring.
type Renderer struct{ highlighter markdown.Highlighter }

// Lines yields the lines of all of a file's hunks, in the order that a [Part] counts them.
func Lines(file planmode.FileChange) iter.Seq[planmode.Line] {
	return func(yield func(planmode.Line) bool) {
		for _, hunk := range hunks(file) {
			for line := range hunk.All() {
				if !yield(line) {
					return
				}
			}
		}
	}
}

// hunks yields a file's hunks, each with the index of its edit.
func hunks(file planmode.FileChange) iter.Seq2[int, planmode.Hunk] {
	return func(yield func(int, planmode.Hunk) bool) {
		for i, edit := range file.Edits {
			for _, hunk := range edit.Hunks {
				if !yield(i, hunk) {
					return
				}
			}
		}
	}
}

// Part renders a file from one of its lines on, as far as the bounds allow. If
// there is no such line, it starts at the beginning.
func (r *Renderer) Part(file planmode.FileChange, from int) Part {
	part := survey(file)
	if from > 0 && from < part.Total {
		part.From, part.To = from, from
	}
	for _, hunk := range choose(file, part.From) {
		for i, line := range r.prepare(language(file.Path), hunk.Rows, part.CRLF) {
			if part.Size >= maxPartHTML {
				hunk.Rows = hunk.Rows[:i]
				break
			}
			hunk.Rows[i].HTML, hunk.Rows[i].Notes = line.html(), line.notes
			part.Size += len(hunk.Rows[i].HTML)
		}
		if len(hunk.Rows) == 0 {
			break
		}
		part.Hunks, part.To = append(part.Hunks, hunk), part.To+len(hunk.Rows)
	}
	return part
}

// survey returns an empty part with what is true of the whole file.
func survey(file planmode.FileChange) Part {
	var total, ended, crlf int
	for line := range Lines(file) {
		total++
		if strings.HasSuffix(line.Text, "\n") {
			ended++
		}
		if strings.HasSuffix(line.Text, "\r\n") {
			crlf++
		}
	}
	return Part{Total: total, CRLF: crlf > 0 && crlf == ended}
}

// choose returns as many lines as a part may have, not yet rendered.
func choose(file planmode.FileChange, from int) (chosen []Hunk) {
	var at, text int
	for edit, hunk := range hunks(file) {
		var rows []Row
		for line := range hunk.All() {
			if at >= from && at < from+maxPartLines && text < maxPartText {
				rows, text = append(rows, Row{Line: line, Index: at}), text+min(len(line.Text), maxLineText)
			}
			at++
		}
		if rows != nil {
			chosen = append(chosen, Hunk{Edit: edit, Rows: rows})
		}
	}
	return chosen
}

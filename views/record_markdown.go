package views

import (
	"fmt"
	"slices"
	"strings"

	"planroom/planmode"
)

// Markdown returns the record as a document. What people and agents wrote is
// escaped or fenced, so none of it can add a link, a tag or a decision.
func (v Record) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n- Plan %d of %d: %s\n", escaped(titled(v.Title)), v.Plan, v.Plans, v.status().Words)
	for _, f := range v.summary() {
		fmt.Fprintf(&b, "- %s: %s\n", f.label, escaped(f.words))
	}
	if f, ok := v.findings(); ok {
		writeFindings(&b, "", f)
	}
	if v.Partial {
		fmt.Fprintf(&b, "\n**%s**\n", partialRecord)
	}
	v.writeSteps(&b)
	writeFiles(&b, "Files changed", v.Files, v.FilesOmitted)
	writeFiles(&b, "Changed outside any step", v.Outside, v.OutsideOmitted)
	v.writeDecisions(&b)
	v.writeComments(&b)
	for _, fact := range slices.Backward(v.Revisions) {
		fmt.Fprintf(&b, "\n## Revision %d\n\n- By %s\n- %s\n", fact.Revision, escaped(signed(fact.Writer(), fact.CreatedAt)), escaped(reviewWords(fact.Review)))
		for _, guard := range guardFacts(fact.Review.Guards) {
			fmt.Fprintf(&b, "- %s: %s\n", guard.label, escaped(guard.words))
		}
		for _, option := range fact.Options {
			fmt.Fprintf(&b, "- Approach offered: %s\n", escaped(option.Label))
			writeQuote(&b, option.Description)
		}
		for _, warning := range fact.Warnings {
			fmt.Fprintf(&b, "- Warning: %s\n", escaped(warning.String()))
		}
		fmt.Fprintf(&b, "- SHA-256: `%s`\n", fact.SHA256)
		if _, changed := visibleLines(fact.Plan); changed {
			fmt.Fprintf(&b, "- %s\n", spelledOut)
		}
		b.WriteString("\n" + fenced("markdown", fact.Plan))
	}
	return b.String()
}

func (v Record) writeSteps(b *strings.Builder) {
	b.WriteString("\n## Steps\n\n")
	for _, s := range v.Steps {
		fmt.Fprintf(b, "- Step %d, **%s**: %s\n", s.Number, v.outcome(s).Words, escaped(s.Title))
		if words := whoseWord(v.step(s), v.runbook()); words != "" {
			fmt.Fprintf(b, "  - %s\n", escaped(words))
		}
		for _, a := range s.Attempts {
			fmt.Fprintf(b, "  - %s\n", attemptWords(a))
			if words := undoneWords(a); words != "" {
				fmt.Fprintf(b, "    - %s\n", escaped(words))
			}
			if f, ok := v.attemptFindings(s, a); ok {
				writeFindings(b, "    ", f)
			}
			if a.Check != nil {
				fmt.Fprintf(b, "    - The check “%s” %s\n", escaped(a.Check.Command), checkOutcome(*a.Check))
			}
			if a.Summary != "" {
				writeSaid(b, "    ", "Summary", a.Summary)
			}
		}
		if f, ok := v.sumOfAttempts(s); ok {
			writeFindings(b, "  ", f)
		}
	}
}

func writeFindings(b *strings.Builder, indent string, f Findings) {
	sentences := append([]string{f.words()}, caveats(f.Doubts)...)
	if f.changed() {
		sentences = append(sentences, "Lines: "+lineCounts(f.Diff.Additions, f.Diff.Deletions)+".")
	}
	fmt.Fprintf(b, "%s- %s\n", indent, escaped(strings.Join(sentences, " ")))
}

// writeFiles quotes each name, which could otherwise begin a block or pass for the words after it.
func writeFiles(b *strings.Builder, heading string, files []planmode.ChangedFile, omitted int) {
	if len(files) > 0 {
		fmt.Fprintf(b, "\n## %s\n\n", heading)
	}
	for _, file := range files {
		fmt.Fprintf(b, "- “%s”: %s", escaped(file.Path), escaped(fileWords(file)))
		if file.Named == planmode.NotNamed {
			b.WriteString(", **not in the plan**")
		}
		b.WriteString("\n")
	}
	if omitted > 0 {
		fmt.Fprintf(b, "- %s\n", omittedWords(omitted))
	}
}

func (v Record) writeDecisions(b *strings.Builder) {
	b.WriteString("\n## Decisions\n\n")
	for _, e := range v.Timeline {
		fmt.Fprintf(b, "- %s: %s %s", stamp(e.At), escaped(signature(creditedTo(e))), deedWords(e))
		if e.Subject != "" {
			b.WriteString(": " + escaped(e.Subject))
		}
		b.WriteString("\n")
		writeQuote(b, e.Note)
		if e.Edits != "" {
			writeUnder(b, "  ", fenced("diff", e.Edits))
		}
		for _, fact := range undoFacts(e.Undo) {
			fmt.Fprintf(b, "  - %s: %s\n", fact.label, escaped(fact.words))
		}
	}
}

func (v Record) writeComments(b *strings.Builder) {
	if len(v.Comments) > 0 {
		b.WriteString("\n## Comments\n\n")
	}
	for _, c := range v.Comments {
		fmt.Fprintf(b, "- %s\n", escaped(threadWords(c)))
		writeQuote(b, c.About)
		for _, r := range remarksOf(c) {
			writeSaid(b, "  ", "From "+escaped(signed(r.By, r.At)), r.Text)
		}
	}
}

// writeSaid ends a list item with text: on its line if that is one, and otherwise under it.
func writeSaid(b *strings.Builder, indent, label, text string) {
	if !multiline(text) {
		fmt.Fprintf(b, "%s- %s: %s\n", indent, label, escaped(text))
		return
	}
	fmt.Fprintf(b, "%s- %s:\n", indent, label)
	writeUnder(b, indent+"  > ", escapedBlocks(text))
}

// writeQuote puts text under a list item. The quotation mark keeps a single line from beginning a block.
func writeQuote(b *strings.Builder, text string) {
	if multiline(text) {
		writeUnder(b, "  > ", escapedBlocks(text))
	} else if text != "" {
		fmt.Fprintf(b, "  > “%s”\n", escaped(text))
	}
}

func multiline(text string) bool { return strings.Contains(strings.TrimSpace(text), "\n") }

// writeUnder puts a prefix before each line of some Markdown.
func writeUnder(b *strings.Builder, prefix, markdown string) {
	for line := range strings.Lines(markdown) {
		b.WriteString(prefix + line)
	}
}

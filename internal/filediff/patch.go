// Package filediff works on the changes that agents report, from their hunks
// alone: it combines them, and writes them as a patch. It never sees a whole
// file, and does not trust a hunk to be well formed.
package filediff

import (
	"fmt"
	"slices"
	"strings"

	"planroom/planmode"
)

// Patch returns files as text for git apply. It leaves out those that are withheld.
func Patch(files []planmode.FileChange) string {
	var b strings.Builder
	for _, f := range files {
		if f.Withheld != "" {
			continue
		}
		replaced, edits := splitReplaced(f)
		for _, e := range replaced {
			writeSection(&b, f.Path, f.Path, e)
		}
		from := origin(f)
		for _, e := range edits {
			writeSection(&b, from, f.Path, e)
			from = f.Path
		}
	}
	return b.String()
}

// Under returns files with their paths from the top of a repository, of which the workspace
// is a subfolder. Wherever in a repository git apply is run, it reads paths in that way.
func Under(subfolder string, files []planmode.FileChange) []planmode.FileChange {
	under := func(listed string) string {
		if subfolder == "" || listed == "" {
			return listed
		}
		return planmode.ListedPath(planmode.RawPath(subfolder) + "/" + planmode.RawPath(listed))
	}
	moved := slices.Clone(files)
	for i, f := range files {
		moved[i].Path, moved[i].OldPath = under(f.Path), under(f.OldPath)
	}
	return moved
}

// origin returns the path that f had before it changed.
func origin(f planmode.FileChange) string {
	if f.Status == planmode.FileRenamed && f.OldPath != "" {
		return f.OldPath
	}
	return f.Path
}

// splitReplaced separates a file's own edits from those of the file that it was
// renamed over. The two share a path, and so an entry, whose first edits delete
// the one that was replaced.
func splitReplaced(f planmode.FileChange) (replaced, own []planmode.Edit) {
	if ended, rest := splitAtDeletion(f.Edits); len(ended) > 0 && exists(rest[0].From) {
		return ended, rest
	}
	return nil, f.Edits
}

func exists(v planmode.Version) bool { return v != planmode.Version{} }

// writeSection writes one edit of a file that was at from and is then at to.
func writeSection(b *strings.Builder, from, to string, e planmode.Edit) {
	var header string
	switch {
	case !exists(e.From) && !exists(e.To):
		return
	case !exists(e.From):
		from, header = to, "new file mode "+mode(e.To)+"\n"
	case !exists(e.To):
		to, header = from, "deleted file mode "+mode(e.From)+"\n"
	// Without a mode, git looks for a renamed link's on disk, where a folder may have taken its place.
	case mode(e.From) != mode(e.To), from != to && e.From.Mode == planmode.ModeLink:
		header = "old mode " + mode(e.From) + "\nnew mode " + mode(e.To) + "\n"
	}
	if from != to {
		header += "rename from " + quote("", from) + "\nrename to " + quote("", to) + "\n"
	}
	if header == "" && len(e.Hunks) == 0 {
		return // git refuses a section that changes nothing.
	}
	before, after := quote("a/", from), quote("b/", to)
	fmt.Fprintf(b, "diff --git %s %s\n%s", before, after, header)
	if len(e.Hunks) == 0 {
		return
	}
	if !exists(e.From) {
		before = "/dev/null"
	}
	if !exists(e.To) {
		after = "/dev/null"
	}
	fmt.Fprintf(b, "--- %s\n+++ %s\n", before, after)
	for _, h := range e.Hunks {
		writeHunk(b, h)
	}
}

// mode spells only the modes that are known, so that no other text reaches a header.
func mode(v planmode.Version) string {
	if v.Mode == planmode.ModeExecutable || v.Mode == planmode.ModeLink {
		return string(v.Mode)
	}
	return string(planmode.ModeFile)
}

// writeHunk signs and counts every line that it writes, even where one of
// h.Lines holds several or has no sign, so that none can be read as a header.
func writeHunk(b *strings.Builder, h planmode.Hunk) {
	var body strings.Builder
	var before, after int
	for _, signed := range h.Lines {
		sign, text := byte(' '), signed
		if signed != "" && strings.IndexByte(" -+", signed[0]) >= 0 {
			sign, text = signed[0], signed[1:]
		}
		for line := range strings.Lines(text) {
			body.WriteByte(sign)
			body.WriteString(line)
			if !strings.HasSuffix(line, "\n") {
				body.WriteString("\n\\ No newline at end of file\n")
			}
			if sign != '+' {
				before++
			}
			if sign != '-' {
				after++
			}
		}
	}
	fmt.Fprintf(b, "@@ -%s +%s @@\n%s", span(h.Old, before), span(h.New, after), body.String())
}

// span spells one side of a hunk. git numbers an empty side by the line before it.
func span(first, count int) string {
	first = max(first, 1)
	switch count {
	case 0:
		return fmt.Sprintf("%d,0", first-1)
	case 1:
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("%d,%d", first, count)
}

package views

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// These put what people and agents wrote into a Markdown document. None of it
// can add a link, a tag or a block other than code, or act on a terminal that prints it.

// spelledOut goes with a plan that a document does not give exactly, so that nobody expects its SHA-256 to match.
const spelledOut = "Control characters in this text are written as code points."

// unseen reports whether a character would be invisible, or would reorder its neighbours.
func unseen(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }

// visible writes each unseen character as its code point, other than those in kept.
func visible(text, kept string) string {
	var b strings.Builder
	for _, r := range text {
		if unseen(r) && !strings.ContainsRune(kept, r) {
			fmt.Fprintf(&b, "%U", r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// visibleLines is visible for text that keeps its lines and tabs. It reports whether anything was spelled out.
func visibleLines(text string) (string, bool) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	shown := visible(text, "\n\t")
	return shown, shown != text
}

// escaped returns text as Markdown for the middle of one line.
func escaped(text string) string {
	var b strings.Builder
	for _, r := range visible(strings.Join(strings.Fields(text), " "), "") {
		if strings.ContainsRune("\\`*_[]<>&#|~$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// fenced returns a block of code.
func fenced(language, code string) string {
	code, _ = visibleLines(code)
	return fmt.Sprintf("%s%s\n%s\n%[1]s\n", fenceFor(code), language, strings.TrimSuffix(code, "\n"))
}

// fenceFor returns a fence that nothing in text can close.
func fenceFor(text string) string { return strings.Repeat("`", max(longestTicks(text), 2)+1) }

// longestTicks returns the length of the longest run of backticks in text.
func longestTicks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

var (
	// openingFence has a fence's indent, its marks and its language.
	openingFence = regexp.MustCompile("^( *)(```+|~~~+) *([\\w+#.-]*)[^`]*$")
	// blockMark is what escaped leaves of the marks that begin a block.
	blockMark = regexp.MustCompile(`^(\d*)([-+=.):])`)
)

// escapedBlocks returns a text as Markdown with its lines, paragraphs and code blocks, and no other markup.
func escapedBlocks(text string) string {
	var blocks []string
	lines := strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	// take removes the lines before the first that ends a block, and returns them changed.
	take := func(ends func(string) bool, change func(string) string) (taken []string) {
		for ; len(lines) > 0 && !ends(lines[0]); lines = lines[1:] {
			taken = append(taken, change(lines[0]))
		}
		return taken
	}
	empty := func(line string) bool { return strings.TrimSpace(line) == "" }
	indented := func(line string) bool { return strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t") }
	for len(lines) > 0 {
		switch fence := openingFence.FindStringSubmatch(lines[0]); {
		case empty(lines[0]):
			lines = lines[1:]
		case fence != nil:
			lines = lines[1:]
			code := take(func(line string) bool {
				line = strings.TrimSpace(line)
				return strings.HasPrefix(line, fence[2]) && strings.Trim(line, fence[2][:1]) == ""
			}, func(line string) string { return strings.TrimPrefix(line, fence[1]) })
			blocks, lines = append(blocks, fenced(fence[3], strings.Join(code, "\n"))), lines[min(1, len(lines)):]
		case indented(lines[0]):
			code := take(func(line string) bool { return !empty(line) && !indented(line) },
				func(line string) string { return strings.TrimPrefix(line, "    ") })
			blocks = append(blocks, fenced("", strings.TrimRightFunc(strings.Join(code, "\n"), unicode.IsSpace)))
		default:
			prose := take(func(line string) bool { return empty(line) || openingFence.MatchString(line) },
				func(line string) string { return blockMark.ReplaceAllString(escaped(line), `$1\$2`) })
			blocks = append(blocks, strings.Join(prose, "\\\n")+"\n")
		}
	}
	return strings.Join(blocks, "\n")
}

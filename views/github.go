package views

import (
	"regexp"
	"strings"

	"planroom/internal/markdown"
)

// GitHub finds mentions and references after it has read the Markdown, so
// no backslash stops them. It leaves code alone, so code is how they stay text.

// longestPhrase is how many characters of a name, a title, a path or a command a pull request quotes.
const longestPhrase = 300

var (
	// phrasePiece is a piece of inline code, or else a word.
	phrasePiece = regexp.MustCompile("`[^`]+`|[^ `]+|`")
	// actsOnGitHub finds a mention, an issue, an address, an emoji, a commit, or a backtick that could open code.
	actsOnGitHub = regexp.MustCompile("[@`]" + `|#\d|(?i:gh-\d|www\.)|://|:[\w+-]+:|[[:xdigit:]]{7}`)
)

// githubText returns text for the middle of a line of GitHub's Markdown. Its
// inline code stays code, and so does each word that GitHub would act on.
func githubText(text string) string {
	var out, code strings.Builder
	// Code that touches is written as one span, or the backticks would run together.
	flush := func() {
		if code.Len() > 0 {
			out.WriteString(codeSpan(code.String()))
			code.Reset()
		}
	}
	text, end := Clip(text, longestPhrase), 0
	for _, at := range phrasePiece.FindAllStringIndex(text, -1) {
		if at[0] > end {
			flush()
			out.WriteString(" ")
		}
		switch piece := text[at[0]:at[1]]; {
		case len(piece) > 1 && piece[0] == '`':
			code.WriteString(piece[1 : len(piece)-1])
		case actsOnGitHub.MatchString(piece):
			code.WriteString(piece)
		default:
			flush()
			out.WriteString(escaped(piece))
		}
		end = at[1]
	}
	flush()
	return out.String()
}

// githubTitle is githubText for a step's title, which is Markdown already.
func githubTitle(title string) string { return githubText(markdown.Unstyled(title)) }

// githubCode returns a path or a command as inline code, with its line breaks shown.
func githubCode(text string) string {
	if runes := []rune(text); len(runes) > longestPhrase {
		text = string(runes[:longestPhrase/2]) + "…" + string(runes[len(runes)-longestPhrase/2:])
	}
	return codeSpan(strings.ReplaceAll(text, "\n", " ↵ "))
}

// codeSpan returns inline code that nothing in text can close.
func codeSpan(text string) string {
	ticks := strings.Repeat("`", longestTicks(text)+1)
	if len(ticks) > 1 {
		return ticks + " " + visible(text, "") + " " + ticks
	}
	return ticks + visible(text, "") + ticks
}

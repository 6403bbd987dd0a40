// Package termtext renders what a program printed much as a terminal would have left it:
// in its colours, and with only the last state of a line that it wrote over.
//
// Escape sequences that do anything else are dropped, and other control
// characters are shown by their code points. static/css/conversation.css has the colours.
package termtext

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"planroom/internal/markdown"
)

// maxSequence is how many bytes an escape sequence may have. One that has not ended by then is
// shown as text, or it would hide all that follows.
const maxSequence = 2 << 10

// Screen takes output in pieces, which may be cut anywhere. Text stays with the piece
// that brought it, so a page can replace only the pieces that have changed.
type Screen struct {
	pieces [][]run
	// inked lists the pieces that still have text, in order.
	inked []int
	style style
	// rewound means that the cursor is back at the start of the last line.
	rewound bool
	// unfinished is the start of an escape sequence that the last piece ended in.
	unfinished string
	// changed lists the earlier pieces that the present one has taken text from.
	changed []int
}

// A run is text of one style, with a line break at most at its end.
type run struct {
	style style
	text  string
}

// HTML renders output that is all at hand.
func HTML(output string) string {
	var s Screen
	s.Write(output)
	return s.HTML(0)
}

// Write adds a piece, and returns the numbers of the earlier ones that it has changed. Pieces count from zero.
func (s *Screen) Write(piece string) (changed []int) {
	s.pieces, s.changed = append(s.pieces, nil), nil
	rest := s.unfinished + piece
	for s.unfinished = ""; rest != ""; {
		n := strings.IndexAny(rest, "\n\r\b\a\x1b")
		if n < 0 {
			n = len(rest)
		}
		if n > 0 {
			s.print(rest[:n])
		} else {
			n = s.control(rest)
		}
		rest = rest[n:]
	}
	return s.changed
}

// HTML renders what is left of a piece.
func (s *Screen) HTML(piece int) string {
	var out, text strings.Builder
	runs := s.pieces[piece]
	for i, r := range runs {
		if text.WriteString(r.text); i+1 < len(runs) && runs[i+1].style == r.style {
			continue
		}
		if class := r.style.class(); class != "" {
			out.WriteString(`<span class="` + class + `">` + markdown.Text(text.String()) + "</span>")
		} else {
			out.WriteString(markdown.Text(text.String()))
		}
		text.Reset()
	}
	return out.String()
}

// control obeys the character or the sequence that text starts with, and returns its length.
func (s *Screen) control(text string) int {
	switch text[0] {
	case '\n':
		s.rewound = false
		s.print("\n")
	case '\r':
		s.rewound = true
	case '\b':
		if last := s.last(); last != "" && !strings.HasSuffix(last, "\n") && !s.rewound {
			_, size := utf8.DecodeLastRuneInString(last)
			s.cut(size)
		}
	case ansi.ESC:
		return s.escape(text)
	}
	return 1
}

func (s *Screen) escape(text string) int {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	sequence, _, n, state := ansi.DecodeSequence(text[:min(len(text), maxSequence)], ansi.NormalState, parser)
	switch {
	case state != ansi.NormalState && len(text) < maxSequence && !strings.Contains(text, "\n"):
		s.unfinished = text
		return len(text)
	case state != ansi.NormalState, n < 2, strings.Contains(sequence, "\n"):
		s.print(text[:1])
		return 1
	case !ansi.HasCsiPrefix(sequence):
		return n
	}
	first, _, _ := parser.Params().Param(0, 0)
	switch parser.Command() {
	case 'm':
		s.style.set(parser.Params())
	case 'G':
		s.rewound = s.rewound || first <= 1
	case 'K':
		if s.rewound || first == 2 {
			s.eraseLine()
		}
	case 'A', 'F', 'B', 'E', 'H':
		s.move(first <= 1 && (parser.Command() == 'A' || parser.Command() == 'F'))
	}
	return n
}

// move follows the cursor one line up from an empty line, as when a program redraws its last lines.
// Any other move only ends the line, since what is written next may belong anywhere, and must erase nothing.
func (s *Screen) move(oneUp bool) {
	switch last := s.last(); {
	case last == "":
	case !strings.HasSuffix(last, "\n"):
		s.control("\n")
	case oneUp:
		s.cut(1)
		s.rewound = true
	}
}

func (s *Screen) print(text string) {
	if s.rewound {
		s.eraseLine()
	}
	now := len(s.pieces) - 1
	if len(s.pieces[now]) == 0 {
		s.inked = append(s.inked, now)
	}
	s.pieces[now], s.rewound = append(s.pieces[now], run{s.style, text}), false
}

func (s *Screen) eraseLine() {
	for last := s.last(); last != "" && !strings.HasSuffix(last, "\n"); last = s.last() {
		s.cut(len(last))
	}
}

// last returns the text of the last run on the screen, if there is one.
func (s *Screen) last() string {
	if len(s.inked) == 0 {
		return ""
	}
	runs := s.pieces[s.inked[len(s.inked)-1]]
	return runs[len(runs)-1].text
}

// cut takes bytes off the end of that run.
func (s *Screen) cut(n int) {
	piece := s.inked[len(s.inked)-1]
	if piece != len(s.pieces)-1 && (len(s.changed) == 0 || s.changed[len(s.changed)-1] != piece) {
		s.changed = append(s.changed, piece)
	}
	runs := s.pieces[piece]
	last := &runs[len(runs)-1]
	if last.text = last.text[:len(last.text)-n]; last.text != "" {
		return
	}
	if s.pieces[piece] = runs[:len(runs)-1]; len(runs) == 1 {
		s.inked = s.inked[:len(s.inked)-1]
	}
}

package termtext

import (
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// style is as much of a terminal's as reads well in both themes. Every colour becomes one
// of six, and black and white become the page's own, so no output can be made invisible.
type style struct {
	// ink and ground are each one of the eight basic colours.
	ink, ground ansi.BasicColor
	bold, faint bool
}

// set obeys the parameters of a Select Graphic Rendition sequence.
func (s *style) set(params ansi.Params) {
	if len(params) == 0 {
		*s = style{}
	}
	for i := 0; i < len(params); i++ {
		switch code := params[i].Param(0); {
		case code == 0:
			*s = style{}
		case code == 1, code == 2, code == 22:
			s.bold, s.faint = code == 1, code == 2
		case code == 38, code == 48, code == 58:
			var exact color.Color
			n := ansi.ReadStyleColor(params[i:], &exact)
			if n == 0 || exact == nil {
				return
			}
			i += n - 1
			s.paint(code, ansi.Convert16(exact)%8)
		case code%10 == 9:
			s.paint(code, ansi.Black)
		default:
			s.paint(code, ansi.BasicColor(code%10)) //nolint:gosec // a digit
		}
	}
}

// paint sets the colour that a code is for, if it is for one.
func (s *style) paint(code int, c ansi.BasicColor) {
	switch code / 10 {
	case 3, 9:
		s.ink = c % 8
	case 4, 10:
		s.ground = c % 8
	}
}

// class shows a coloured ground, as behind a test runner's PASS, as bold text of that colour.
func (s style) class() string {
	hues := [8]string{1: "t-red", "t-green", "t-yellow", "t-blue", "t-magenta", "t-cyan"}
	hue, weight := hues[s.ink], ""
	if s.faint && hue == "" {
		weight = "muted"
	}
	if hues[s.ground] != "" {
		hue, s.bold = hues[s.ground], true
	}
	if s.bold {
		weight = "t-bold"
	}
	return strings.TrimSpace(hue + " " + weight)
}

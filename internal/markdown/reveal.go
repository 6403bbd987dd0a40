package markdown

import (
	"fmt"
	"html"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	textStyle      = '\ufe0e'
	emojiStyle     = '\ufe0f'
	keycap         = '\u20e3'
	brailleBlank   = '\u2800'
	blackFlag      = '\U0001f3f4'
	// wideGap is how many columns of blanks could push the rest of a line of
	// code out of its box with nothing to show that there is more.
	wideGap = 60
)

// Text renders plain text as the content of an element. Characters that are
// invisible or change the direction of text are replaced by their code points,
// except where an emoji or a script needs them.
func Text(text string) string { return reveal(text, false) }

// CodeText is [Text] for a piece of code, in which fewer characters pass unmarked.
func CodeText(text string) string { return reveal(text, true) }

// reveal is Text, and stricter in code, where a look-alike of a space changes
// what a command does.
func reveal(text string, code bool) string {
	var out strings.Builder
	var previous rune
	written := 0
	note := func(at, skip int, label string) {
		out.WriteString(html.EscapeString(text[written:at]))
		out.WriteString(`<span class="unseen" dir="ltr">` + label + "</span>")
		written = at + skip
	}
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		switch {
		case r == utf8.RuneError && size == 1:
			note(i, size, fmt.Sprintf("0x%02X", text[i]))
		case r == blackFlag:
			size += flagTags(text[i+size:])
		case code && (r == ' ' || r == '\t'):
			rest := strings.TrimLeft(text[i:], " \t")
			size = len(text) - i - len(rest)
			if columns(text[i:i+size]) >= wideGap && !strings.HasPrefix(rest, "\n") {
				note(i, 0, "line continues →")
			}
		case invisible(r, code) && !needed(previous, r, next, code):
			note(i, size, fmt.Sprintf("U+%04X", r))
		}
		previous = r
		i += size
	}
	out.WriteString(html.EscapeString(text[written:]))
	return out.String()
}

func invisible(r rune, code bool) bool {
	switch {
	case r < utf8.RuneSelf:
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	case unicode.Is(unicode.Zs, r):
		return code || !strings.ContainsRune("\u00a0\u2009\u202f\u3000", r)
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r):
		return false
	}
	return r == brailleBlank || r == '\ufffc' || unicode.In(r,
		unicode.Cc, unicode.Cf, unicode.Co, unicode.Zl, unicode.Zp, unicode.Variation_Selector,
		unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

// needed reports whether an invisible character does its ordinary job between its neighbours, as a
// joiner does in an emoji. The same one is never excused twice in a row, so a run of them cannot
// hide a message.
func needed(previous, r, next rune, code bool) bool {
	switch r {
	case textStyle, emojiStyle:
		return isEmoji(previous) || next == keycap && strings.ContainsRune("0123456789#*", previous)
	case joiner:
		return (isEmoji(previous) || previous == emojiStyle) && isEmoji(next) || joins(previous)
	case nonJoiner:
		return joins(previous)
	case zeroWidthSpace:
		return !code && unspaced(previous) && unspaced(next)
	case '\u200e', '\u200f', '\u061c': // the marks, which act as one letter and override nothing
		return !code && (rightToLeft(previous) || rightToLeft(next) && !invisible(previous, false))
	}
	return unicode.Is(unicode.Mongolian, r) && unicode.Is(unicode.Mongolian, previous) && unicode.IsLetter(previous)
}

func isEmoji(r rune) bool {
	return r >= 0x1f000 && r <= 0x1faff || r >= 0x2190 && r <= 0x2bff && r != brailleBlank ||
		strings.ContainsRune("©®‼⁉™ℹ〰〽㊗㊙", r)
}

// joins reports whether r is in a script whose spelling uses the joiners.
func joins(r rune) bool {
	const firstIndic, lastIndic = 0x900, 0xdff // Devanagari to Sinhala
	return (unicode.IsLetter(r) || unicode.IsMark(r)) && (r >= firstIndic && r <= lastIndic || r >= 0x600 && r <= 0x7ff)
}

// unspaced reports whether r is in a script that marks words with zero-width spaces.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func rightToLeft(r rune) bool {
	return unicode.IsLetter(r) && unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// flagTags returns the length of the tag characters that start text, if they
// spell one of the three flags made that way. Any others could spell anything.
func flagTags(text string) int {
	const tagOffset = 0xe0000
	for _, region := range []string{"gbeng", "gbsct", "gbwls"} {
		tags := strings.Map(func(r rune) rune { return r + tagOffset }, region+"\x7f")
		if strings.HasPrefix(text, tags) {
			return len(tags)
		}
	}
	return 0
}

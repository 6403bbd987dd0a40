package textfile

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The byte order marks.
const (
	markUTF8    = "\xef\xbb\xbf"
	markUTF16LE = "\xff\xfe"
	markUTF16BE = "\xfe\xff"
)

// Form is how a file stores its text. The zero Form is plain UTF-8.
type Form struct {
	mark    string
	newline string // empty for LF, and for a mixture
}

// Decode returns a file's text for editing, and the Form that encodes that text
// to the same bytes again. Line endings become LF unless the file mixes them.
// The error is [ErrBinary] or [ErrEncoding].
func Decode(data []byte) (string, Form, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text, form := string(decoded), Form{mark: markOf(data)}
	switch {
	case strings.ContainsRune(text, 0), strings.HasPrefix(text, "%PDF-"):
		return "", Form{}, ErrBinary
	case err != nil, !utf8.ValidString(text), !bytes.Equal(form.Encode(text), data):
		// The decoder replaces damaged UTF-16 in silence, but that does not encode back.
		return "", Form{}, ErrEncoding
	}
	switch cr, lf := strings.Count(text, "\r"), strings.Count(text, "\n"); {
	case cr > 0 && lf == 0:
		form.newline = "\r"
	case cr > 0 && cr == lf && lf == strings.Count(text, "\r\n"):
		form.newline = "\r\n"
	default:
		return text, form, nil
	}
	return strings.ReplaceAll(text, form.newline, "\n"), form, nil
}

// markOf returns the byte order mark that data begins with, if any.
func markOf(data []byte) string {
	for _, mark := range []string{markUTF8, markUTF16LE, markUTF16BE} {
		if bytes.HasPrefix(data, []byte(mark)) {
			return mark
		}
	}
	return ""
}

// Normalize returns text as [Decode] would, once it was stored in this form.
func (f Form) Normalize(text string) string {
	if f.mark != "" {
		text = strings.TrimPrefix(text, "\ufeff")
	}
	if f.newline != "" {
		text = strings.ReplaceAll(text, "\r\n", "\n")
	}
	return text
}

// Encode returns the bytes of a file that holds text in this form.
func (f Form) Encode(text string) []byte {
	if f.newline != "" {
		text = strings.ReplaceAll(text, "\n", f.newline)
	}
	var order binary.AppendByteOrder
	switch f.mark {
	case markUTF16LE:
		order = binary.LittleEndian
	case markUTF16BE:
		order = binary.BigEndian
	default:
		return []byte(f.mark + text)
	}
	data := []byte(f.mark)
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return data
}

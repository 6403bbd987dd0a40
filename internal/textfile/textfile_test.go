package textfile

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"
)

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestReadDecodes(t *testing.T) {
	for _, want := range []string{"a", "# Plan\n\n1. Café 🚀\n", "# 计划\n一、安装\u3000依赖\n", "# План\n1. Шаг\n", "a real \ufffd", "\x1b[1mbold\x1b[0m\tand more\n"} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			saved := strings.ReplaceAll(want, "\n", ending)
			for name, data := range map[string]string{
				"UTF-8":            saved,
				"UTF-8, marked":    "\ufeff" + saved,
				"UTF-16LE, marked": inUTF16(binary.LittleEndian, "\ufeff"+saved),
				"UTF-16BE, marked": inUTF16(binary.BigEndian, "\ufeff"+saved),
			} {
				if got, err := Read(strings.NewReader(data), 100); got != want || err != nil {
					t.Errorf("%q in %s: got %q, %v", saved, name, got, err)
				}
			}
		}
	}
}

func TestReadRefuses(t *testing.T) {
	for name, c := range map[string]struct {
		data string
		want error
	}{
		"nothing":                {"", ErrEmpty},
		"white space":            {"\ufeff \r\n\t", ErrEmpty},
		"only a UTF-16 mark":     {"\xff\xfe", ErrEmpty},
		"PNG":                    {"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01\x00\x00\x00\x01", ErrBinary},
		"ZIP":                    {"PK\x03\x04\x14\x00\x00\x00\x08\x00", ErrBinary},
		"PDF":                    {"%PDF-1.7\n1 0 obj", ErrBinary},
		"zeros":                  {"\x00\x00\x00\x00", ErrBinary},
		"a stray zero":           {strings.Repeat("text ", 100) + "\x00.", ErrBinary},
		"a zero in few words":    {"# Plan\n1. a\x00b\n", ErrBinary},
		"a zero in a line":       {"1. a\x00bc", ErrBinary},
		"a zero in a whole line": {"1. a\x00bc\n", ErrBinary},
		"UTF-16LE, unmarked":     {inUTF16(binary.LittleEndian, "1. Café\n"), ErrBinary},
		"UTF-16BE, unmarked":     {inUTF16(binary.BigEndian, "1. Café\n"), ErrBinary},
		"Latin-1 after a mark":   {"\ufeffcaf\xe9", ErrEncoding},
		"Latin-1":                {"caf\xe9", ErrEncoding},
		"UTF-32":                 {"\xff\xfe\x00\x00a\x00\x00\x00", ErrBinary},
		"half a UTF-16 unit":     {"\xff\xfea\x00b", ErrEncoding},
		"a lone surrogate":       {"\xff\xfea\x00\x00\xd8", ErrEncoding},
		"one character over":     {strings.Repeat("é", 1001), ErrTooLong},
		"cut mid-character":      {strings.Repeat("字", 5000), ErrTooLong},
	} {
		if got, err := Read(strings.NewReader(c.data), 1000); got != "" || !errors.Is(err, c.want) {
			t.Errorf("%s: got %q, %v; want %v", name, got, err, c.want)
		}
	}
}

func TestReadAcceptsTextAtTheLimit(t *testing.T) {
	for _, data := range []string{
		"\n" + strings.Repeat("🚀", 5000) + "\n",
		inUTF16(binary.LittleEndian, "\ufeffa"+strings.Repeat("\r\n", 4998)+"b"),
	} {
		if _, err := Read(strings.NewReader(data), 5000); err != nil {
			t.Error(err)
		}
	}
}

func TestReadStopsEarlyInAHugeFile(t *testing.T) {
	file := io.MultiReader(strings.NewReader(strings.Repeat("a", 10_000)), iotest.ErrReader(errors.New("read too far")))
	if _, err := Read(file, 100); !errors.Is(err, ErrTooLong) {
		t.Errorf("got %v", err)
	}
}

func TestReadReportsAFailedRead(t *testing.T) {
	if _, err := Read(iotest.ErrReader(io.ErrClosedPipe), 100); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func FuzzRead(f *testing.F) {
	for _, data := range []string{"a\r\nb", "\xff\xfea\x00", "\x00#\x00\n", "caf\xe9"} {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		text, err := Read(strings.NewReader(data), 50)
		length := utf8.RuneCountInString(strings.TrimSpace(text))
		if err == nil && (!utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") || length == 0 || length > 50) {
			t.Errorf("%q is read as %q", data, text)
		}
		if text, form, err := Decode([]byte(data)); err == nil && string(form.Encode(text)) != data {
			t.Errorf("%q is written back as %q", data, form.Encode(text))
		}
	})
}

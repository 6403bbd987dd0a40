// Package textfile reads text files as people save them: in UTF-8, or in UTF-16
// with a byte order mark. It never guesses at an encoding.
package textfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"
)

// The reasons for refusing a file. They read well after its name and a colon.
var (
	ErrEmpty    = errors.New("the file is empty; write some text in it and save it")
	ErrBinary   = errors.New("the file is binary, or is UTF-32 or UTF-16 without a byte order mark; save it as plain text in UTF-8")
	ErrEncoding = errors.New("the file is not valid UTF-8 or UTF-16; save it again as UTF-8")
	ErrTooLong  = errors.New("the file is too long")
)

// ReadFile is [Read] for the file at a path. Its errors leave the path to the caller.
func ReadFile(path string, maxChars int) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	return Read(file, maxChars)
}

// Read returns the text of a file, without a byte order mark and with LF line
// endings. It refuses text of more than maxChars characters, surrounding white
// space aside, and reads little more than that could fill.
func Read(r io.Reader, maxChars int) (string, error) {
	// Four bytes hold any character, and a CRLF in UTF-16.
	const bytesPerChar, slack = 4, 1024
	limit := int64(maxChars)*bytesPerChar + slack
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", fmt.Errorf("the file cannot be read: %w", err)
	}

	text, _, err := Decode(data)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(text, "\ufeff"))
	length := utf8.RuneCountInString(strings.TrimSpace(text))
	switch {
	case errors.Is(err, ErrBinary):
		return "", err
	case int64(len(data)) > limit, length > maxChars: // the limit may have cut a character in two
		return "", fmt.Errorf("%w: the limit is %d characters; shorten it or split it", ErrTooLong, maxChars)
	case err != nil:
		return "", err
	case length == 0:
		return "", ErrEmpty
	}
	return text, nil
}

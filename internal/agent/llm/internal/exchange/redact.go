package exchange

import (
	"errors"
	"strings"
)

const (
	maxErrorText = 600
	// A shorter key is a placeholder, such as "x", and hiding it garbles words.
	minSecret = 8
)

// A safeError has a text that may be shown and stored. It does not unwrap, since its cause may hold the key.
type safeError struct {
	text  string
	cause error
}

func (e safeError) Error() string        { return e.text }
func (e safeError) Is(target error) bool { return errors.Is(e.cause, target) }

// forPeople makes one bounded line of an error, without the key, which endpoints echo.
func forPeople(err error, key string) error {
	text := err.Error()
	if len(key) >= minSecret {
		text = strings.ReplaceAll(text, key, "[key]")
	}
	text = strings.Join(strings.Fields(text), " ")
	if len(text) > maxErrorText {
		text = strings.ToValidUTF8(text[:maxErrorText], "") + "…"
	}
	return safeError{text, err}
}

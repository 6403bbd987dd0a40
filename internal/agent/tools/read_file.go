package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

const (
	// maxResult is about the most that a tool returns, in bytes.
	maxResult = 48 << 10
	// maxLines is how many lines one read returns, and maxLine how many bytes of each.
	maxLines = 2000
	maxLine  = 2000
)

type readArguments struct {
	Path   string `json:"file_path"`
	Offset int    `json:"offset"`
	Limit  int    `json:"limit"`
}

func readFile() Tool {
	return define(Tool{
		Name: "read_file", Effect: Reads,
		Description: "Read a text file in the workspace. Each line comes after its number and a tab, which are not part of the file. " +
			"A long file comes in parts, and each part says where the next begins.",
	}, prepareRead,
		pathParameter(),
		parameter{"offset", "integer", "The number of the first line to read. The file begins at 1.", true},
		parameter{"limit", "integer", fmt.Sprintf("How many lines to read, at most %d.", maxLines), true},
	)
}

func prepareRead(env Env, args readArguments) (Action, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return Action{}, errors.New("offset and limit cannot be negative; the first line is 1")
	}
	if _, err := env.locate(args.Path); err != nil {
		return Action{}, err
	}
	return Action{Run: func(context.Context) (string, error) {
		f, err := env.locate(args.Path) // again, since links can change
		if err != nil {
			return "", err
		}
		c, err := f.read()
		if err != nil {
			return "", err
		}
		return numbered(c.text, max(args.Offset, 1), min(cmp.Or(args.Limit, maxLines), maxLines))
	}}, nil
}

func numbered(text string, first, limit int) (string, error) {
	if text == "" {
		return "[The file is empty.]", nil
	}
	var out strings.Builder
	var total, last int
	for line := range strings.Lines(text) {
		if total++; total >= first && total-first < limit && out.Len() < maxResult {
			fmt.Fprintf(&out, "%d\t%s\n", total, clip(strings.TrimRight(line, "\r\n"), maxLine))
			last = total
		}
	}
	if first > total {
		return "", fmt.Errorf("offset %d is past the end; the last line is %d", first, total)
	}
	if last < total {
		fmt.Fprintf(&out, "[Lines %d to %d of %d. For more, use offset %d.]\n", first, last, total, last+1)
	}
	return out.String(), nil
}

func clip(line string, limit int) string {
	if len(line) <= limit {
		return line
	}
	kept := strings.ToValidUTF8(line[:limit], "")
	return fmt.Sprintf("%s[… %d more bytes; bash can show them]", kept, len(line)-len(kept))
}

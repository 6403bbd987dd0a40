package settings

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const space = " \t\r\n"

// node is where a JSON value lies in a text. Edits splice that text, so that
// order, spacing and spelling stay as they are everywhere else.
type node struct {
	key string
	// from is the start of the key, or of the value if it has none.
	from, start, end int
	items            []node
}

// parse reads text down to the given depth of nesting.
func parse(text string, depth int) (node, error) {
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("line %d: %w", 1+strings.Count(text[:max(syntax.Offset-1, 0)], "\n"), err)
		}
		return node{}, fmt.Errorf("it is not valid JSON: %w", err)
	}
	root := node{start: skip(text, 0, space), end: len(strings.TrimRight(text, space))}
	err := root.readItems(text, depth)
	return root, err
}

func (n *node) readItems(text string, depth int) error {
	object := text[n.start] == '{'
	if depth == 0 || !object && text[n.start] != '[' {
		return nil
	}
	decoder := json.NewDecoder(strings.NewReader(text[n.start:n.end]))
	offset := func() int { return n.start + int(decoder.InputOffset()) }
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		item := node{from: skip(text, offset(), space+",")}
		if object {
			key, err := decoder.Token()
			if err != nil {
				return err
			}
			item.key, _ = key.(string)
		}
		var raw json.RawMessage
		if err := decoder.Decode(&raw); err != nil {
			return err
		}
		item.start, item.end = offset()-len(raw), offset()
		if err := item.readItems(text, depth-1); err != nil {
			return err
		}
		n.items = append(n.items, item)
	}
	return nil
}

// skip returns the first place from at that holds none of the characters.
func skip(text string, at int, characters string) int {
	return len(text) - len(strings.TrimLeft(text[at:], characters))
}

func (n node) in(text string) string { return text[n.start:n.end] }

// member finds the last with the key, which is the one that JavaScript keeps.
func (n node) member(key string) (found node, ok bool) {
	for _, item := range n.items {
		if item.key == key {
			found, ok = item, true
		}
	}
	return found, ok
}

// without returns text with one of n's items cut out.
func (n node) without(text string, item node) string {
	switch {
	case len(n.items) == 1:
		return text[:n.start+1] + text[n.end-1:]
	case item.from == n.items[0].from:
		return text[:item.from] + text[n.items[1].from:]
	}
	comma := strings.LastIndexByte(text[:item.from], ',')
	return text[:comma] + text[item.end:]
}

// with returns text with a value added at the end of n, under a key if n is an
// object. unit is one level of indentation.
func (n node) with(text, unit, key string, value any) (string, error) {
	outer := indentAt(text, n.start)
	var item bytes.Buffer
	if key != "" {
		fmt.Fprintf(&item, "%q: ", key)
	}
	encoder := json.NewEncoder(&item)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(outer+unit, unit)
	if err := encoder.Encode(value); err != nil {
		return "", err
	}
	line := "\n" + outer + unit + strings.TrimSpace(item.String())
	if len(n.items) == 0 {
		return text[:n.start+1] + line + "\n" + outer + text[n.end-1:], nil
	}
	last := n.items[len(n.items)-1].end
	return text[:last] + "," + line + text[last:], nil
}

// indentAt returns the indentation of the line that holds a place.
func indentAt(text string, at int) string {
	line := strings.LastIndexByte(text[:at], '\n') + 1
	return text[line:skip(text, line, " \t")]
}

// indentUnit returns the indentation that the root's items have.
func (n node) indentUnit(text string) string {
	const usual = "  "
	if len(n.items) == 0 {
		return usual
	}
	return cmp.Or(indentAt(text, n.items[0].from), usual)
}
